"""The ROC surface of three ordered classes, from their distribution functions.

`below` is indexed by class, then by rising cut-off, then by any draw. It is the share of the class
below the cut-off, and runs from 0 to 1. Subjects between neighbouring cut-offs count as tied.
"""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.polygons import polygon_areas
from rocdesk.models.intervals import scaled_score
from rocdesk.models.ranks import empirical
from rocdesk.results.tree import Estimate

CHANCE = 1 / 6
PAIRS = ((0, 1), (1, 2), (0, 2))
MOST_OPTIMA = 10
_SAME_SUM = 1e-14


@dataclass(frozen=True)
class Shares:
    """`cutoffs` are oriented, so that higher means worse; the first and last exclude nobody."""

    cutoffs: Floats
    below: Floats

    def spread(self, most: int) -> Integers:
        """All cut-offs, or about `most` at even steps of the three classes' pooled share."""
        return empirical.thinned(self.below[1], (self.below[0] + self.below[2]) / 2, most)


def observed(sample: ThreeClasses) -> Shares:
    """At each observed value, and beyond the last."""
    pooled = np.concatenate(sample.oriented)
    # A stable sort merges the sorted classes in linear time.
    order = np.argsort(pooled, kind="stable")
    values, classes = pooled[order], np.repeat(np.arange(3, dtype=np.int8), sample.sizes)[order]
    ends = np.flatnonzero(np.append(values[1:] != values[:-1], True))
    below = np.zeros((3, ends.size + 1))
    for index, size in enumerate(sample.sizes):
        below[index, 1:] = np.cumsum(classes == index)[ends] / size
    return Shares(np.append(values[ends], np.inf), below)


def _mirrored(below: Floats) -> Floats:
    """For the negated marker, with the classes in reverse order."""
    return 1 - below[::-1, ::-1]


def _middle_placements(below: Floats) -> Floats:
    """The chance that a triple is in order, given where its middle subject lies."""
    first, third = np.diff(below[::2], axis=1)
    return (below[0, :-1] + first / 2) * (1 - below[2, 1:] + third / 2) - first * third / 12


def volumes(below: Floats) -> Floats:
    """A tie between neighbouring classes counts 1/2, and a tie among all three 1/6."""
    return (np.diff(below[1], axis=0) * _middle_placements(below)).sum(axis=0).clip(0, 1)


def areas(below: Floats) -> Floats:
    """The AUC of each of `PAIRS`."""
    return np.array([polygon_areas(below[worse], below[milder]) for milder, worse in PAIRS])


def _first_placements(below: Floats) -> Floats:
    """The chance that a triple is in order, given where its first subject lies."""
    middle, third = np.diff(below[1:], axis=1)
    above = 1 - below[2, 1:]
    from_here = np.cumsum((middle * (above + third / 2))[::-1])[::-1]
    return from_here - middle * (above / 2 + third / 3)


def weakest_pair(sample: ThreeClasses) -> TwoGroups:
    """The neighbouring classes with the fewest subjects, where disorder is likeliest missed."""
    return sample.pair(0, 1) if sample.sizes[0] <= sample.sizes[2] else sample.pair(1, 2)


def volume_estimate(shares: Shares, sample: ThreeClasses, level: float) -> Estimate:
    """The scaled score interval of an AUC, with the variance of the triples' placement values."""
    below, sizes = shares.below, np.array(sample.sizes)
    volume = float(volumes(below))
    mirrored = _first_placements(_mirrored(below))[::-1]
    placements = (_first_placements(below), _middle_placements(below), mirrored)
    squares = [np.diff(own) @ (x - volume) ** 2 for own, x in zip(below, placements, strict=True)]
    design = replace(empirical.design(empirical.segments(weakest_pair(sample))), chance=CHANCE)
    estimate = scaled_score.estimate(
        volume, float(np.sum(squares / (sizes - 1))), design, level, "scaled-score-volume"
    )
    return replace(estimate, label="VUS", p_value=None)


def correct_rates(below: Floats, lower: Integers | int, upper: Integers | int) -> Floats:
    """The share of each class that the pair of cut-offs gets right. Draws may have their own."""
    draws = (np.arange(below.shape[2]),) if below.ndim == 3 else ()
    low, high = below[:, lower, *draws], below[:, upper, *draws]
    return np.array([low[0], high[1] - low[1], 1 - high[2]])


def _gains(below: Floats) -> tuple[Floats, Floats]:
    """What each lower cut-off adds to the sum of the rates; and the best sum, less 1, by upper."""
    lower = below[0] - below[1]
    return lower, np.maximum.accumulate(lower) + below[1] - below[2]


def best_pairs(below: Floats) -> tuple[Integers, Integers]:
    """For each draw, the lowest two cut-offs with the highest sum of correct rates."""

    def first_best(gains: Floats) -> Integers:
        return (gains >= gains.max(axis=0) - _SAME_SUM).argmax(axis=0)

    lower, total = _gains(below)
    upper = first_best(total)
    return first_best(np.where(np.arange(len(lower))[:, None] <= upper, lower, -np.inf)), upper


def last_best_pairs(below: Floats) -> tuple[Integers, Integers]:
    """The highest such pair. A resample has many equally good ones."""
    upper, lower = best_pairs(_mirrored(below))
    return below.shape[1] - 1 - lower, below.shape[1] - 1 - upper


def optima(below: Floats) -> list[tuple[int, int]]:
    """Equally good pairs, up to one more than `MOST_OPTIMA`. Those using all classes go first."""
    lower, total = _gains(below)
    pairs = []
    for upper in np.flatnonzero(total >= total.max() - _SAME_SUM)[: 2 * MOST_OPTIMA].tolist():
        gains = lower[: upper + 1]
        tied = np.flatnonzero(gains >= gains.max() - _SAME_SUM)[: 2 * MOST_OPTIMA]
        pairs += [(each, upper) for each in tied.tolist()]
    pairs.sort(key=lambda pair: -len({0, *pair, lower.size - 1}))
    return pairs[: MOST_OPTIMA + 1]


def outline(below: Floats, steps: int) -> Floats:
    """`below` at even steps of the pooled share, with straight lines across ties."""
    path = below.sum(axis=0)
    return np.array([np.interp(np.linspace(0, 3, steps + 1), path, own) for own in below])
