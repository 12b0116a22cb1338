"""The scale on which a mixture is fitted.

A ROC curve is the same under any rising transformation of the marker, but a mixture of
normals fits some scales far better than others. Everything here looks at the pooled values
only, and gives the same scores after any change of unit or origin.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from rocdesk.arrays import Floats
from rocdesk.data.samples.ties import large_ties

# Scores beyond this many standard deviations are drawn in logarithmically.
FENCE = 4.0
# Scales whose misfit is within this of the best count as equally good; the gentlest wins.
GENTLE_ALLOWANCE = 0.02
# The same for a regression, whose stiff curves cannot make up for skewness that is left.
CLOSE_ALLOWANCE = 0.0005


@dataclass(frozen=True)
class Scale:
    """score = (asinh((value - origin) / width) - centre) / spread, with far tails drawn in.

    The inverse hyperbolic sine is linear near `origin` and logarithmic away from it, so the
    family runs from no change to a shifted logarithm on either side. Unless `bent`, it is
    left out. The way back explodes far beyond the data, so it stops at `floor` and `ceiling`.
    The default is the identity.
    """

    origin: float = 0.0
    width: float = 1.0
    bent: bool = False
    centre: float = 0.0
    spread: float = 1.0
    fence: float = np.inf
    floor: float = -np.inf
    ceiling: float = np.inf

    def plain(self) -> dict[str, Any]:
        """The fields as JSON values; those left out have their defaults."""
        return {name: value for name, value in asdict(self).items() if np.isfinite(value)}

    def _standardised(self, values: Floats) -> Floats:
        moved = (values - self.origin) / self.width
        return ((np.arcsinh(moved) if self.bent else moved) - self.centre) / self.spread

    def scores(self, values: Floats) -> Floats:
        z = self._standardised(values)
        inside = np.clip(z, -self.fence, self.fence)
        return inside + np.sign(z) * np.log1p(np.log1p(np.abs(z - inside)))

    def log_slope(self, values: Floats) -> Floats:
        """The log derivative of `scores`, which turns densities to the user's units."""
        moved = (values - self.origin) / self.width
        beyond = np.maximum(np.abs(self._standardised(values)) - self.fence, 0)
        bend = np.log(np.hypot(1, moved)) if self.bent else 0
        drawn_in = np.log1p(beyond) + np.log1p(np.log1p(beyond))
        return -np.log(self.width * self.spread) - bend - drawn_in

    def values(self, scores: Floats) -> Floats:
        inside = np.clip(scores, -self.fence, self.fence)
        with np.errstate(over="ignore"):
            z = inside + np.sign(scores) * np.expm1(np.expm1(np.abs(scores - inside)))
            moved = z * self.spread + self.centre
            values = self.origin + self.width * (np.sinh(moved) if self.bent else moved)
        return np.clip(values, self.floor, self.ceiling)

    def typical(self, scores: Floats) -> Floats:
        """One value for each row of posterior draws."""
        return self.values(scores.mean(axis=1))


def choose_scale(
    pooled: Floats, censored: tuple[float, float] = (0.0, 0.0), allowance: float = GENTLE_ALLOWANCE
) -> Scale:
    """The gentlest member of the family that brings the central quantiles close to a normal's.

    The outer 2.5% on each side, and always the most extreme value, have no say. Nor have the
    `censored` shares of the values at the low and the high end. Once a bend is needed, a
    smaller `allowance` makes it fit more closely. An infinite one only standardises.
    """
    outer = min(max(0.025, 1.5 / pooled.size), 0.25)
    low, high = (max(outer, share + 1 / pooled.size) for share in censored)
    levels = np.linspace(*((low, 1 - high) if low + high < 0.9 else (outer, 1 - outer)), 39)
    quantiles = np.quantile(pooled, levels, method="hazen")
    normal = ndtri(levels)
    median, span = quantiles[19], quantiles[-1] - quantiles[0]

    # Origins and widths come from the data's own spacings, however many decades those cover.
    gaps = np.diff(quantiles)
    finest = max(float(gaps.min()), span * 1e-12)
    widths = np.geomspace(finest, span, 24)
    origins = np.concatenate([quantiles[0] - widths, quantiles[::2], quantiles[-1] + widths])
    shapes = np.arcsinh((quantiles - origins[:, None, None]) / widths[:, None])
    misfits = _misfit(shapes, normal)
    scale = Scale(float(median), float(span))
    if _misfit((quantiles - median) / span, normal) > misfits.min() + max(
        allowance, GENTLE_ALLOWANCE
    ):
        # How unevenly each candidate stretches the data: the range of its log slope.
        stretch = np.ptp(np.log(np.hypot(quantiles - origins[:, None, None], widths[:, None])), 2)
        # Rounding keeps the choice between equal candidates from depending on the unit.
        best = np.argmin(np.where(misfits <= misfits.min() + allowance, stretch.round(6), np.inf))
        origin, width = divmod(int(best), widths.size)
        scale = Scale(float(origins[origin]), float(widths[width]), bent=True)
    shape = scale.scores(quantiles)
    spread = float(shape.std() / normal.std())
    low, high = float(pooled.min()), float(pooled.max())
    scale = replace(scale, floor=2 * low - high, ceiling=2 * high - low)
    return replace(
        scale, centre=float(shape.mean() - spread * normal.mean()), spread=spread, fence=FENCE
    )


def _misfit(shapes: Floats, normal: Floats) -> Floats:
    """One minus the squared correlation of a normal Q-Q plot, along the last axis."""
    centred, normal = shapes - shapes.mean(axis=-1, keepdims=True), normal - normal.mean()
    return 1 - (centred * normal).sum(axis=-1) ** 2 / (
        (centred**2).sum(axis=-1) * (normal**2).sum()
    )


def spread_ties(groups: Sequence[Floats]) -> tuple[list[Floats], list[Floats], int]:
    """Sorted groups with tied values spread evenly over their rounding interval.

    Also returns each value's interval width, and how many were tied.

    A normal component would collapse onto a tie. Both groups use the same interval, and no
    two intervals overlap, so a tied pair still counts one half and every other pair keeps
    its order.
    """
    distinct, counts = np.unique(np.concatenate(groups), return_counts=True)
    gaps = np.diff(distinct)
    nearest = np.minimum(np.append(gaps, np.inf), np.append(np.inf, gaps))
    low, high = np.quantile(distinct, [0.25, 0.75])
    widths = np.minimum(nearest, max(np.median(gaps), (high - low) / 10))
    spread, own = [], [widths[np.searchsorted(distinct, values)] for values in groups]
    for values, width in zip(groups, own, strict=True):
        first = np.searchsorted(values, values, side="left")
        ties = np.searchsorted(values, values, side="right") - first
        offsets = (np.arange(values.size) - first + 0.5) / ties - 0.5
        spread.append(values + offsets * width)
    return spread, own, int(counts[counts > 1].sum())


@dataclass(frozen=True)
class Scored:
    """What `spread_ties` returns, and the `scores` of those values on `scale`."""

    values: list[Floats]
    scores: list[Floats]
    scale: Scale
    widths: list[Floats]
    tied: int


def score_groups(
    groups: Sequence[Floats],
    rescale: bool,
    censor: bool = False,
    allowance: float = GENTLE_ALLOWANCE,
) -> Scored:
    """If `censor`, a large tie at either end will be modelled as censored, and shapes no scale."""
    values, widths, tied = spread_ties(groups)
    shares = [0.0, 0.0]
    if censor:
        pooled = np.concatenate(groups)
        distinct, large = large_ties(groups)
        shares = [float(large[end] * np.mean(pooled == distinct[end])) for end in (0, -1)]
    scale = Scale()
    if rescale:
        scale = choose_scale(np.concatenate(values), (shares[0], shares[1]), allowance)
    return Scored(values, [scale.scores(each) for each in values], scale, widths, tied)
