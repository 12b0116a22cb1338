"""The limits of a test's measuring range, and a sample whose values may lie beyond them.

Everyone at or beyond a limit ties there. A looser bound, such as "<0.05" where others were
measured down to 0.01, leaves a value partly known.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples import ties
from rocdesk.data.samples.roles import TwoGroupRoles
from rocdesk.data.samples.two_groups import TwoGroups, even_shares, two_groups
from rocdesk.data.table import detection
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted, exact

# Past a bound, this many partly known values may lean on each that is better known,
_LEANING = 3
# and this share of a group on none.
_UNSUPPORTED = 0.02
# A stated limit counts only within this many ranges of the measured values.
_FARTHEST = 1e6


@dataclass(frozen=True)
class End:
    """The subjects at one limit are all recorded as `value`. `name` is such as "below 0.01"."""

    value: float
    name: str


@dataclass(frozen=True)
class Limits:
    """`partly` has, for each group, a row (position, low, high) for each partly known value."""

    floor: End | None = None
    ceiling: End | None = None
    partly: Sequence[Floats] = (np.zeros((0, 3)),) * 2

    @property
    def ends(self) -> dict[str, End]:
        both = {"lower": self.floor, "upper": self.ceiling}
        return {side: end for side, end in both.items() if end}

    @property
    def span(self) -> tuple[float, float]:
        return (
            self.floor.value if self.floor else -math.inf,
            self.ceiling.value if self.ceiling else math.inf,
        )

    @property
    def partly_known(self) -> int:
        return sum(map(len, self.partly))

    def __bool__(self) -> bool:
        return bool(self.ends or self.partly_known)

    def known(self, groups: Sequence[Floats]) -> list[Floats]:
        """The groups without their partly known values."""
        pairs = zip(groups, self.partly, strict=True)
        return [np.delete(values, rows[:, 0].astype(int)) for values, rows in pairs]


@dataclass(frozen=True)
class Limited(TwoGroups):
    """A partly known value has a stand-in: one of the better known values past its bound.

    If `substituted`, the column has substitutes for its limits, which are not used.
    """

    limits: Limits = field(default_factory=Limits)
    substituted: bool = False

    def describe(self) -> str:
        sentences = [super().describe()]
        if names := [end.name for end in self.limits.ends.values()]:
            sentences.append(f"Results {' count as tied, as do those '.join(names)}")
            sentences[-1] += " count as tied." if len(names) == 1 else "."
        if count := self.limits.partly_known:
            sentences.append(f"Censored at a looser limit: {counted(count, 'value')}.")
        if self.substituted:
            sentences.append("This analysis reads the limits themselves, not their substitutes.")
        return " ".join(sentences)


def _is_pile(value: float, groups: Sequence[Floats]) -> bool:
    counts = [np.array([np.count_nonzero(values == value)]) for values in groups]
    return bool(ties.is_large(counts, [values.size for values in groups])[0])


def limits_of(sample: TwoGroups) -> Limits:
    """Its own, or else a pile of subjects at its lowest or highest value."""
    if isinstance(sample, Limited):
        return sample.limits
    ends = min(each[0] for each in sample.groups), max(each[-1] for each in sample.groups)
    names = {value: f"“{name}”" for name, value in sample.levels}
    floor, ceiling = (
        End(float(x), f"at {names.get(x) or vocabulary.with_unit(exact(x), sample.marker)}")
        if _is_pile(x, sample.groups)
        else None
        for x in ends
    )
    return Limits(floor, ceiling)


def _supported_from(measured: Floats, bounds: Floats, size: int) -> float:
    """The lowest limit that leaves one group's partly known values enough to lean on."""
    ranks = np.arange(1, bounds.size + 1)
    excess = ranks - _LEANING * np.searchsorted(measured, bounds) - _UNSUPPORTED * size
    # Each bound that joins the tie is one partly known value fewer, and one more to lean on.
    joining = math.ceil(excess.max(initial=0) / (_LEANING + 1))
    return float(bounds[joining - 1]) if joining else -math.inf


def _is_out_of_reach(limit: float, measured: Floats) -> bool:
    """Whether a lower limit is too far below the sorted values to bear on them.

    Distances from it would lose the digits that tell those values apart.
    """
    return measured.size > 1 and measured[0] - limit > _FARTHEST * (measured[-1] - measured[0])


def _end(
    side: int, values: Sequence[Floats], sides: Sequence[Floats], stated: float | None
) -> tuple[End | None, float]:
    """The end at `side`, -1 or 1, and the nearest measured value that is not part of it."""
    turn, word = -side, "below" if side < 0 else "above"  # `turn` makes it a lower limit
    pairs = list(zip(values, sides, strict=True))
    measured = [np.sort(turn * x[own == 0]) for x, own in pairs]
    bounds = [np.sort(turn * x[own == side]) for x, own in pairs]
    pooled, all_bounds = np.unique(np.concatenate(measured)), np.concatenate(bounds)
    needed = max(map(_supported_from, measured, bounds, map(len, values)))
    if stated is not None and _is_out_of_reach(turn * stated, pooled):
        stated = None
    level = -math.inf if stated is None else turn * stated
    if stated is None and pooled.size and pooled[0] < all_bounds.min(initial=math.inf):
        piled = _is_pile(pooled[0], measured) or (side < 0 and pooled[0] == 0)
        level = pooled[0] if piled else level
    if stated is not None and ((pooled > level) & (pooled < needed)).any():
        raise InputError(
            f"In one group, too few values {word} {exact(turn * needed)} were measured to tell how "
            f"many lie {word} {exact(stated)}. Set that limit to {exact(turn * needed)}, or "
            "clear it."
        )
    first = pooled[(pooled > level) & (pooled >= needed)].min(initial=math.inf)
    bound = all_bounds[all_bounds <= first].max(initial=-math.inf)
    if bound > level:
        value = bound if bound < first else detection.beyond(pooled[pooled >= first])
        return End(float(turn * value), f"{word} {exact(turn * bound)}"), turn * first
    name = f"at {'' if stated is None else f'or {word} '}{exact(turn * level)}"
    return End(float(turn * level), name) if level > -math.inf else None, turn * first


def _with_stand_ins(values: Floats, sides: Floats, others: Floats) -> tuple[Floats, Floats]:
    """One group, sorted, and its rows of `Limits.partly`. `others` are all the known values."""
    own, recorded = np.sort(values[sides == 0]), values.copy()
    for side in (-1, 1):
        subjects = np.flatnonzero(sides == side)
        subjects = subjects[np.argsort(values[subjects])]
        shares = even_shares(subjects.size, 0.5)
        for known in (others, own):
            turned = np.sort(-side * known)
            past = np.searchsorted(turned, -side * values[subjects])
            picks = (shares * past).astype(int)[past > 0]
            recorded[subjects[past > 0]] = -side * turned[picks]
    order = np.lexsort((values, sides, recorded))
    values, sides = values[order], sides[order]
    rows = np.column_stack(
        [
            np.arange(values.size),
            np.where(sides > 0, values, -np.inf),
            np.where(sides < 0, values, np.inf),
        ]
    )
    return recorded[order], rows[sides != 0]


def limited(
    sample: TwoGroups,
    values: Sequence[Floats],
    sides: Sequence[Floats],
    stated: tuple[float | None, float | None] = (None, None),
) -> Limited:
    """`sides` is -1 where a value is known only to lie below its number, and 1 where above."""
    (floor, first), (ceiling, last) = (
        _end(side, values, sides, limit) for side, limit in zip((-1, 1), stated, strict=True)
    )
    floor, ceiling = (
        end and replace(end, name=vocabulary.with_unit(end.name, sample.marker))
        for end in (floor, ceiling)
    )
    low, high = Limits(floor, ceiling).span
    if floor and ceiling and low >= high:
        raise InputError(
            f"The limits of “{sample.marker}” overlap: some results are {floor.name} and some "
            f"{ceiling.name}. The lower limit must lie below the upper one.",
            column=sample.marker,
        )
    tied, left = [], []
    for x, side in zip(values, sides, strict=True):
        if (useless := x[((side < 0) & (x > high)) | ((side > 0) & (x < low))]).size:
            raise InputError(
                f"A value of “{sample.marker}” is known only by the bound {exact(useless[0])}, "
                "which lies past the opposite limit. Check the limits, or exclude that row.",
                column=sample.marker,
            )
        at_floor = np.where(side < 0, x <= first, (side == 0) & (x < first))
        at_ceiling = np.where(side > 0, x >= last, (side == 0) & (x > last))
        tied.append(np.select([at_floor, at_ceiling], [low, high], x))
        left.append(np.where(at_floor | at_ceiling, 0, side))
    known = np.concatenate(tied)[np.concatenate(left) == 0]
    if np.ptp(known) == 0:
        only = next((end.name for end in (floor, ceiling) if end and end.value == known[0]), None)
        raise InputError(
            f"Every known value of “{sample.marker}” is {only or exact(known[0])}, so it cannot "
            "tell the groups apart. Check the limits, or pick another column.",
            column=sample.marker,
        )
    (controls, rows0), (cases, rows1) = map(_with_stand_ins, tied, left, (known, known))
    fields = vars(replace(sample, controls=controls, cases=cases))
    return Limited(**fields, limits=Limits(floor, ceiling, (rows0, rows1)))


def limited_groups(
    table: Table, roles: TwoGroupRoles, stated: tuple[float | None, float | None]
) -> Limited:
    """Text such as "<0.01" is read as a bound, unless the column says that it is missing."""
    column = table.column(table.find(roles.marker)) if roles.marker else None
    if column is None or not column.has_limits or column.limits == "missing":
        sample = two_groups(table, roles)
        return limited(
            sample, sample.groups, [np.zeros(each.size) for each in sample.groups], stated
        )
    sample = two_groups(table.with_settings(column.name, limits="extreme"), roles)
    values, sides = detection.bounds(column.present)
    members = [group & ~np.isnan(values) for group in sample.members(table)]
    found = limited(sample, [values[m] for m in members], [sides[m] for m in members], stated)
    return replace(found, substituted=bool(column.limits))
