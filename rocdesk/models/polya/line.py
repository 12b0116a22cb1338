"""The line on which Polya trees live, common to all groups.

A tree cannot resolve a spike, and would spill it over the neighbouring values. So such a value is
an atom with a probability of its own, and is cut out of the line.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri

from rocdesk.arrays import Floats
from rocdesk.data.samples.ties import large_ties
from rocdesk.models.core.scale import Scale, choose_scale, spread_ties

# With fewer other values than this there is no shape to fit, and every value is an atom.
_FEWEST_FREE_VALUES = 4
_MOST_RATINGS = 10
_MOST_ATOMS = 100
_SPIKE_RATIO = 4
_TAIL_WIDTH = 0.1
_QUANTILES = np.linspace(0, 1, 64)


@dataclass(frozen=True)
class TreeLine:
    """From the user's values to positions: cut out the `atoms`, each of its width in `holes`;
    apply `scale`; and draw in what lies beyond `fence`, lest a wild value widen a tree's centre.

    The trees' mass lies inside `free`, the range that atoms at the ends leave. It is empty if
    all values are atoms. `edges` are rising values, close enough for areas to be taken from
    polygons through them.
    """

    scale: Scale
    fence: float
    atoms: Floats
    holes: Floats
    free: tuple[float, float]
    edges: Floats

    @property
    def has_trees(self) -> bool:
        return self.free[0] < self.free[1]

    def closed(self, values: Floats) -> Floats:
        for atom, hole in zip(self.atoms[::-1], self.holes[::-1], strict=True):
            values = values - np.clip(values - atom + hole / 2, 0, hole)
        return values

    def positions(self, values: Floats) -> Floats:
        scores = self.scale.scores(self.closed(values))
        inside = np.clip(scores, -self.fence, self.fence)
        beyond = _TAIL_WIDTH * np.log1p(np.abs(scores - inside) / _TAIL_WIDTH)
        ends = [values <= self.free[0], values >= self.free[1]]
        return np.select(ends, [-np.inf, np.inf], inside + np.sign(scores) * beyond)

    def values(self, positions: Floats) -> Floats:
        """The way back, for a line without atoms."""
        inside = np.clip(positions, -self.fence, self.fence)
        beyond = _TAIL_WIDTH * np.expm1(np.minimum(np.abs(positions - inside) / _TAIL_WIDTH, 10))
        return self.scale.values(inside + np.sign(positions) * beyond)


def _spikes(groups: Sequence[Floats]) -> tuple[Floats, np.ndarray]:
    """The distinct values, and which are large ties that run from either end or tower over both
    neighbours. Other ties come of rounding a smooth distribution.
    """
    distinct, large = large_ties(groups)
    counts = np.pad(np.unique(np.concatenate(groups), return_counts=True)[1], 1)
    towers = counts[1:-1] >= _SPIKE_RATIO * np.maximum(counts[:-2], counts[2:])
    from_low, from_high = (np.logical_and.accumulate(each) for each in (large, large[::-1]))
    return distinct, large & (towers | from_low | from_high[::-1])


def _is_rating(pooled: Floats, distinct: Floats) -> bool:
    """Whether the values are so few and so well filled that each can be counted by itself."""
    few = max(_MOST_RATINGS, min(np.sqrt(pooled.size) / 2, _MOST_ATOMS))
    return bool(distinct.size <= min(few, pooled.size / 4))


def _edges_between(distinct: Floats, atom: np.ndarray, groups: Sequence[Floats]) -> Floats:
    """Halfway between values: beside every atom, and throughout each group's other values."""
    picks = [np.flatnonzero(atom), np.flatnonzero(atom) - 1]
    levels = (1 - np.cos(np.linspace(0, np.pi, 128))) / 2  # closest in the tails
    for values in groups:
        if values.size:
            own = np.searchsorted(distinct, np.quantile(values, levels, method="nearest"))
            picks += [own, own - 1]
    below = np.unique(np.concatenate(picks).clip(0, distinct.size - 2))
    return (distinct[below] + distinct[below + 1]) / 2


def _edges_around(positions: Sequence[Floats]) -> Floats:
    """Positions that are close together wherever any group has mass, and reach into its tails."""
    reach = np.sinh(np.linspace(-3, 3, 96))
    quantiles = [np.quantile(each, _QUANTILES) for each in positions]
    return np.concatenate([*quantiles, *(each.mean() + each.std() * reach for each in positions)])


def lay_out(groups: Sequence[Floats]) -> tuple[TreeLine, list[Floats]]:
    """The line for these sorted groups, and the positions of their subjects, NaN at an atom.

    Other ties are spread over their rounding interval.
    """
    pooled = np.concatenate(groups)
    distinct, atom = _spikes(groups)
    if (~atom).sum() < _FEWEST_FREE_VALUES or _is_rating(pooled, distinct):
        middles = (distinct[:-1] + distinct[1:]) / 2
        line = TreeLine(Scale(), np.inf, distinct, np.zeros(distinct.size), (0, 0), middles)
        return line, [np.full(each.size, np.nan) for each in groups]
    spread, widths, _ = spread_ties(groups)
    atoms, others = distinct[atom], np.flatnonzero(~atom)
    bounds = np.concatenate([[-np.inf], (distinct[:-1] + distinct[1:]) / 2, [np.inf]])
    free = float(bounds[others[0]]), float(bounds[others[-1] + 1])
    holes = np.concatenate(widths)[(pooled == atoms[:, None]).argmax(axis=1)]
    holes *= (atoms > free[0]) & (atoms < free[1])
    loose = [~np.isin(each, atoms) for each in groups]
    line = TreeLine(Scale(), np.inf, atoms, holes, free, distinct)
    closed = line.closed(np.concatenate(spread)[np.concatenate(loose)])
    fence = max(-float(ndtri(1 / closed.size)), 2.0)
    line = replace(line, scale=choose_scale(closed), fence=fence)
    positions = [
        np.where(own, line.positions(values), np.nan)
        for values, own in zip(spread, loose, strict=True)
    ]
    if atoms.size:
        rest = [values[own] for values, own in zip(groups, loose, strict=True)]
        edges = _edges_between(distinct, atom, rest)
    else:
        edges = np.unique(line.values(_edges_around(positions)))
    return replace(line, edges=edges), positions
