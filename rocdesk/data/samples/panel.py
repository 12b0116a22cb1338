"""Column roles to several markers, or one marker in several groups, with rows kept aligned."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.coding import Coding, read_coding
from rocdesk.data.samples.roles import (
    SIGNS,
    chosen_columns,
    finite_numbers,
    require_one_role_each,
    require_variation,
    role,
)
from rocdesk.data.samples.two_groups import (
    GROUP_NAMES,
    TwoGroups,
    exclusion_text,
    named_levels,
    value_text,
)
from rocdesk.data.table.missing_values import missing_remarks
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import listed, series
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import Categories, option
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted

MOST_COMPARED = 12


@dataclass(frozen=True, kw_only=True)
class PanelRoles:
    marker: tuple[str, ...] = option(
        "columns", "Markers", "The columns with the tests' results.", default=()
    )
    status: str | None = role("status")
    positive: str | tuple[str, ...] | None = role("positive")
    negative: str | tuple[str, ...] | None = role("negative")
    direction: str = role("direction")
    opposite: tuple[str, ...] = option(
        "columns",
        "Direction reversed for",
        "Markers that point to disease the other way.",
        default=(),
        among="marker",
    )


@dataclass(frozen=True)
class Status:
    """`codes` has 0 for a control, 1 for a case and -1 where the status is missing or left out."""

    column: str
    codes: Integers
    coding: Coding = field(default_factory=Coding)

    @staticmethod
    def read(
        table: Table, column: str | None, positive: Categories, negative: Categories = None
    ) -> "Status":
        (column,) = chosen_columns(table, status=column)
        coding = read_coding(table, column, positive, negative)
        return Status(column, coding.groups(table.column(column)), coding)

    @property
    def control_value(self) -> str:
        return self.coding.control_value

    @property
    def case_value(self) -> str:
        return self.coding.case_value

    def n(self, controls: int, cases: int) -> dict[str, int]:
        """The counts of the JSON output, when that many are analysed."""
        excluded = self.codes.size - self.coding.others - controls - cases
        return self.coding.n(controls, cases, excluded)

    def rows(self, kept: np.ndarray, having: str) -> tuple[Integers, Integers]:
        """The controls and the cases among the rows that are `kept`, which `having` words."""
        found = np.flatnonzero(kept & (self.codes == 0)), np.flatnonzero(kept & (self.codes == 1))
        for name, value, rows in zip(
            GROUP_NAMES, (self.control_value, self.case_value), found, strict=True
        ):
            if rows.size < 2:
                raise InputError(
                    f"Fewer than two {name} ({self.column} = {value}) have {having}. Each group "
                    "needs at least two: add data, or check the columns."
                )
        return found

    def sample(self, marker: str, groups: Sequence[Floats], sign: int) -> TwoGroups:
        controls, cases = map(np.sort, groups)
        excluded = self.n(controls.size, cases.size)["excluded"]
        return TwoGroups(controls, cases, sign, marker, self.column, self.coding, excluded)

    def describe(self, controls: int, cases: int) -> str:
        return self.coding.describe(self.column, controls, cases)


@dataclass(frozen=True)
class Series:
    """One curve's data. `values` are the controls' and the cases', in the order of the rows.

    Keys have its `name`, and readers see its `label`.
    """

    name: str
    sample: TwoGroups
    values: tuple[Floats, ...]
    label: str = ""


@dataclass(frozen=True)
class Panel:
    """Series share their rows, unless `group` split them. `subjects` numbers each row's subject.

    `rows` are the shared ones' places in the grid. `constant` markers were left out.
    """

    series: Sequence[Series]
    status: Status
    subjects: tuple[Integers, Integers] | None = None
    group: str | None = None
    rows: tuple[Integers, ...] = ()
    constant: tuple[str, ...] = ()

    @property
    def paired(self) -> bool:
        return self.group is None

    @property
    def labels(self) -> dict[str, str]:
        """Of the series, by name."""
        return {each.name: each.label for each in self.series}

    @property
    def n(self) -> dict[str, int]:
        samples = [each.sample for each in self.series[: 1 if self.paired else None]]
        controls, cases = (sum(each.groups[g].size for each in samples) for g in range(2))
        n = self.status.n(controls, cases)
        if self.subjects:
            n["subjects"] = int(max(each.max() for each in self.subjects)) + 1
        return n

    def describe(self) -> str:
        n = self.n
        signs = {each.sample.marker: each.sample.sign for each in self.series}
        text = f"{self.status.describe(n['controls'], n['cases'])} {directions_text(signs)}"
        if self.subjects:
            text += f" These rows come from {counted(n['subjects'], 'subject')}."
        text += exclusion_text("value", n["excluded"])
        if n["excluded"] and len(signs) > 1:
            text += " Every estimate uses only the rows that have all the markers."
        return text


def markers_by_sign(signs: Mapping[str, int]) -> dict[int, str]:
    """The markers of each direction in use, by label or else by their number."""
    found = {}
    for sign in (1, -1):
        if names := [vocabulary.label(name) for name in signs if signs[name] == sign]:
            many = ("all " if len(names) == len(signs) else "") + counted(len(names), "marker")
            found[sign] = series(names) if len(names) <= 6 else many
    return found


def directions_text(signs: Mapping[str, int]) -> str:
    return " ".join(
        f"{'Higher' if sign > 0 else 'Lower'} values of {which} indicate {vocabulary.condition()}."
        for sign, which in markers_by_sign(signs).items()
    )


def _uses(markers: Iterable[str], status: str) -> list[tuple[str, str]]:
    return [*(("a marker", name) for name in markers), ("the status", status)]


class _Directions(Protocol):
    @property
    def direction(self) -> str: ...
    @property
    def opposite(self) -> tuple[str, ...]: ...


def marker_signs(
    table: Table, roles: _Directions, markers: Sequence[str], status: str
) -> dict[str, int]:
    sign = SIGNS[roles.direction]
    signs = dict.fromkeys(map(table.find, markers), sign)
    require_one_role_each(_uses(signs, status))
    for name in map(table.find, roles.opposite):
        if name not in signs:
            raise InputError(
                f"“{name}” is listed under “Direction reversed for” (--opposite), but is not among "
                f"the "
                "markers. Add it to them, or remove it there.",
                column=name,
            )
        signs[name] = -sign
    return signs


def _series(
    name: str, label: str, marker: str, groups: list[Floats], sign: int, status: Status
) -> Series:
    where = " in the rows used" if name == marker else f" in the group “{name}”"
    require_variation(marker, np.concatenate(groups), where)
    return Series(name, status.sample(marker, groups, sign), tuple(groups), label)


def _subjects(column: str, codes: Sequence[Integers]) -> tuple[Integers, Integers]:
    for name, own in zip(GROUP_NAMES, codes, strict=True):
        if own.min() == own.max():
            raise InputError(
                f"All the {name} have the same value of “{column}”, so they are one subject. Each "
                "group needs at least two: check that this column identifies the subjects.",
                column=column,
            )
    numbers = np.unique(np.concatenate(codes), return_inverse=True)[1]
    return numbers[: codes[0].size], numbers[codes[0].size :]


def paired(
    table: Table, roles: PanelRoles, subject: str | None = None, skip_constant: bool = False
) -> Panel:
    if not roles.marker:
        raise ChoiceNeeded("Choose a marker column (--marker).")
    status = Status.read(table, roles.status, roles.positive, roles.negative)
    signs = marker_signs(table, roles, roles.marker, status.column)
    columns = {name: finite_numbers(table, name) for name in signs}
    kept = np.all([~np.isnan(values) for values in columns.values()], axis=0)
    needed = list(columns)
    if subject:
        needed.append(table.find(subject))
        require_one_role_each([*_uses(signs, status.column), ("the subject", needed[-1])])
        codes = table.categories(needed[-1])[0]
        kept &= codes >= 0
    rows = status.rows(kept, f"values of {listed(needed)}")
    used = np.concatenate(rows)
    constant = tuple(name for name in columns if skip_constant and np.ptp(columns[name][used]) == 0)
    series = [
        _series(
            name, vocabulary.label(name), name, [values[own] for own in rows], signs[name], status
        )
        for name, values in columns.items()
        if name not in constant
    ]
    series = [
        replace(x, sample=replace(x.sample, levels=named_levels(table, x.name))) for x in series
    ]
    subjects = _subjects(needed[-1], [codes[own] for own in rows]) if subject else None
    return Panel(series, status, subjects, rows=tuple(map(table.rows, rows)), constant=constant)


def by_group(table: Table, roles: PanelRoles, group: str) -> Panel:
    """One series for each category of `group`, in numeric or else alphabetical order."""
    if len(roles.marker) != 1:
        kind = InputError if roles.marker else ChoiceNeeded
        raise kind("To compare groups (--group), choose exactly one marker (--marker).")
    status = Status.read(table, roles.status, roles.positive, roles.negative)
    ((marker, sign),) = marker_signs(table, roles, roles.marker, status.column).items()
    group = table.find(group)
    require_one_role_each([*_uses([marker], status.column), ("the group", group)])
    values, (codes, names) = finite_numbers(table, marker), table.categories(group)
    if not 2 <= len(names) <= MOST_COMPARED:
        raise InputError(
            f"The column “{group}” has {counted(len(names), 'different value')}, but a comparison "
            f"needs 2 to {MOST_COMPARED} groups. Pick another column, or merge some groups.",
            column=group,
        )
    numbers = table.numbers(group) if table.is_numeric(group) else np.zeros(codes.size)
    series = []
    for code in sorted(
        range(len(names)), key=lambda i: (numbers[(codes == i).argmax()], names[i].casefold())
    ):
        name = f"{group} = {names[code]}"
        rows = status.rows((codes == code) & ~np.isnan(values), f"{name} and a value of “{marker}”")
        groups = [values[own] for own in rows]
        if table.is_numeric(group):
            label = value_text(group, names[code])
        else:
            name = label = names[code]
        series.append(_series(name, label, marker, groups, sign, status))
    return Panel(series, status, group=group)


@dataclass(frozen=True)
class Screen:
    """Many markers, each to be used in all the rows that have it. NaN is missing.

    `remarks` tell of missing values in markers that the user did not name.
    """

    columns: dict[str, Floats]
    signs: dict[str, int]
    status: Status
    remarks: Sequence[str] = ()

    @property
    def n(self) -> dict[str, int]:
        _, controls, cases = np.bincount(self.status.codes + 1, minlength=3).tolist()
        return self.status.n(controls, cases)

    def describe(self) -> str:
        n = self.n
        text = (
            f"{self.status.describe(n['controls'], n['cases'])} {directions_text(self.signs)} Each "
            f"marker uses all the rows that have it.{exclusion_text('status', n['excluded'])}"
        )
        return " ".join([text, *self.remarks])


def screened(table: Table, roles: PanelRoles) -> Screen:
    """With no markers chosen, every numeric column is one."""
    status = Status.read(table, roles.status, roles.positive, roles.negative)
    markers = roles.marker or [
        name for name in table.columns if name != status.column and table.is_numeric(name)
    ]
    if not markers:
        raise InputError(f"{table.name} has no column of numbers to use as a marker.")
    signs = marker_signs(table, roles, markers, status.column)
    columns = {name: finite_numbers(table, name) for name in signs}
    remarks = [] if roles.marker else missing_remarks(list(map(table.column, signs)))
    return Screen(columns, signs, status, remarks)
