"""How markers enter a combination: as they are or by a logarithm, within limits, standardised.

Unlike `scale`, this keeps to forms that a reader can put in a formula, and looks at the shape
within each group, so that it does not undo the very separation that makes a marker useful.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from rocdesk.arrays import Floats

_QUANTILES = 19
# The side of each shifted logarithm, and its origin's distance from the data's edge as a share
# of the distance from that edge to their middle.
_SHIFTS = ((1, 0.3), (-1, 0.3), (1, 0.03), (-1, 0.03), (1, 0.003))
# The share cut from each tail, and how many times the remaining range a limit lies beyond it: both
# about four standard deviations, if normal. The last whose range is not zero applies.
_FENCES = ((0.025, 0.5), (0.1, 1.0))


def _bent(values: Floats, sides: Floats, origins: Floats) -> Floats:
    distances = np.maximum(sides * (values - origins), np.finfo(float).tiny)
    return np.where(sides == 0, values, sides * np.log(distances))


@dataclass(frozen=True)
class Terms:
    """An entry for each marker. x is held from `lows` to `highs`, and enters as itself where its
    side is 0, as log(x - origin) where it is 1, and as -log(origin - x) where it is -1.
    """

    sides: Floats
    origins: Floats
    lows: Floats
    highs: Floats
    centres: Floats
    spreads: Floats

    def scores(self, values: Floats) -> Floats:
        """`values` has a row for each subject."""
        bent = _bent(values.clip(self.lows, self.highs), self.sides, self.origins)
        return (bent - self.centres) / self.spreads


def _central(values: Floats, tail: float = 0.025) -> tuple[Floats, Floats]:
    """Order statistics without each `tail` or the most extreme value, and normal ones."""
    size = len(values)
    outer = max(int(tail * size), 1)
    places = np.linspace(outer, size - 1 - outer, _QUANTILES).round().astype(int)
    return np.sort(values, axis=0)[places], ndtri((places + 0.5) / size)


def _misfits(shapes: Floats, normal: Floats) -> Floats:
    """One minus the squared correlation of a normal Q-Q plot, by candidate and marker."""
    ranges = np.ptp(shapes, axis=1, keepdims=True)
    centred = (shapes - shapes.mean(axis=1, keepdims=True)) / np.where(ranges > 0, ranges, np.inf)
    squares = np.maximum(np.square(centred).sum(axis=1), 1e-30)
    return 1 - np.einsum("cqm,q->cm", centred, normal) ** 2 / (squares * (normal @ normal))


def _logarithms(groups: list[tuple[Floats, Floats]], sizes: list[int]) -> tuple[Floats, Floats]:
    """The side and origin of the plainest form that is nearly as normal as any."""
    both = np.concatenate([quantiles for quantiles, _ in groups])
    low, middle, high = both.min(axis=0), both.mean(axis=0), both.max(axis=0)
    edges = {1: low, -1: high}
    sides = np.array([0, 1, *(side for side, _ in _SHIFTS)], float)[:, None]
    shifted = [edges[side] - share * (middle - edges[side]) for side, share in _SHIFTS]
    origins = np.array([0 * low, 0 * low, *shifted])
    misfits = np.average(
        [_misfits(_bent(q, sides[:, None], origins[:, None]), normal) for q, normal in groups],
        axis=0,
        weights=sizes,
    )
    misfits[(sides > 0) & (origins >= low) | (sides < 0) & (origins <= high)] = np.inf
    best = np.argmax(misfits <= misfits.min(axis=0) + 0.01 + 0.5 / sum(sizes), axis=0)
    return sides[best, 0], origins[best, np.arange(low.size)]


def _limits(groups: list[Floats], sides: Floats, origins: Floats) -> Floats:
    """A finding that is rare in both groups has no central range, and keeps its own."""
    values = np.concatenate(groups)
    limits = np.array([values.min(axis=0), values.max(axis=0)])
    for tail, times in _FENCES:
        bent = _bent(np.concatenate([_central(each, tail)[0] for each in groups]), sides, origins)
        reach = times * np.ptp(bent, axis=0)
        ends = np.array([bent.min(axis=0) - reach, bent.max(axis=0) + reach])
        ends = np.where(sides == 0, ends, origins + sides * np.exp(np.minimum(sides * ends, 700)))
        limits = np.where(reach > 0, ends, limits)
    return limits


def choose_terms(values: Floats, is_case: np.ndarray, transform: bool) -> Terms:
    zeros = np.zeros(values.shape[1])
    terms = Terms(zeros, zeros, zeros - np.inf, zeros + np.inf, zeros, zeros + 1)
    if transform:
        groups = [values[is_case == case] for case in (False, True)]
        sides, origins = _logarithms(list(map(_central, groups)), list(map(len, groups)))
        lows, highs = _limits(groups, sides, origins)
        terms = replace(terms, sides=sides, origins=origins, lows=lows, highs=highs)
    bent = terms.scores(values)
    ranges = np.where(np.ptp(bent, axis=0) > 0, np.ptp(bent, axis=0), np.inf)
    spreads = (bent / ranges).std(axis=0)
    spreads = np.multiply(spreads, ranges, out=ranges.copy(), where=spreads > 0)
    return replace(terms, centres=bent.mean(axis=0), spreads=spreads)
