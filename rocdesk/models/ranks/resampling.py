"""The bootstrap and the Bayesian bootstrap of empirical curves, and intervals from either."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.resampling import weighted_curves as kernels
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.core.spans import Span
from rocdesk.models.intervals.credible import limits_around
from rocdesk.models.intervals.normal import critical_value
from rocdesk.models.ranks.empirical import Segments
from rocdesk.task import Progress, batches, in_parallel

REPLICATES = 2000
# Rows times replicates that take about a second.
QUICK_WORK = 50_000_000
_CELLS_PER_CALL = 30_000  # more would not stay in the cache
_CALLS_PER_REPORT = 32
# Drawing one count costs about as much as drawing this many subjects.
_SUBJECTS_PER_COUNT = 8

Output = TypeVar("Output")
Pair = tuple[Integers, Integers]


@dataclass(frozen=True)
class Placed:
    """A curve, and the segment of it on which each control and each case lies."""

    curve: Segments
    segments: Pair

    @staticmethod
    def in_order(curve: Segments) -> "Placed":
        """For a lone marker, whose subjects may be numbered in any order."""
        index = np.arange(curve.cutoffs.size)
        return Placed(curve, (np.repeat(index, curve.controls), np.repeat(index, curve.cases)))


@dataclass(frozen=True)
class Units:
    """What is resampled: the unit of each control and each case, and where each stratum ends."""

    members: Pair
    strata: Integers

    @staticmethod
    def independent(controls: int, cases: int) -> "Units":
        members = np.arange(controls), np.arange(controls, controls + cases)
        return Units(members, np.array([controls, controls + cases]))

    @staticmethod
    def clustered(subjects: Pair) -> "Units":
        """Whole subjects, in three strata: controls throughout, cases throughout, and both."""
        count = max(each.max() for each in subjects) + 1
        as_control, as_case = (np.bincount(each, minlength=count) > 0 for each in subjects)
        kinds = as_control + 2 * as_case
        places = np.argsort(np.argsort(kinds, kind="stable"))
        return Units((places[subjects[0]], places[subjects[1]]), np.cumsum(np.bincount(kinds)))


def seeded_calls(
    work: Callable[[slice, Generator], Output],
    calls: Sequence[slice],
    seed: int,
    progress: Progress,
    activity: str = "Resampling",
) -> list[Output]:
    """`work` for each batch of draws, on all cores, each with a generator of its own."""
    parent, parts = np.random.default_rng(seed), []
    for group in batches(len(calls), _CALLS_PER_REPORT):
        progress.report(group.start / len(calls), activity)
        jobs = zip(calls[group], parent.spawn(len(calls[group])), strict=True)
        parts += in_parallel(lambda job: work(*job), jobs, progress)
    return parts


def in_batches(
    work: Callable[[Generator, int], Floats], total: int, cells: int, seed: int, progress: Progress
) -> Floats:
    """The rows that `work` makes for `total` replicates, each of which costs `cells`."""
    calls = batches(total, max(_CELLS_PER_CALL // cells, 1))
    rows = seeded_calls(lambda call, rng: work(rng, call.stop - call.start), calls, seed, progress)
    return np.concatenate(rows)


def redrawn_counts(counts: Integers, rng: Generator, size: int) -> Integers:
    """A row for each resample of the subjects, of whom each cell holds `counts`."""
    n = int(counts.sum())
    if n >= _SUBJECTS_PER_COUNT * counts.size:
        return rng.multinomial(n, counts / n, size)
    cells = np.repeat(np.arange(counts.size), counts).take(rng.integers(n, size=(size, n)))
    cells += counts.size * np.arange(size)[:, None]
    return np.bincount(cells.ravel(), minlength=size * counts.size).reshape(size, -1)


def redrawn_rates(rates: Floats, n: int, bayesian: bool, rng: Generator, size: int) -> Floats:
    """A row for each replicate of the rising shares of `n` subjects, which end at 1."""
    counts = np.rint(np.diff(rates, prepend=0) * n).astype(int)
    used = counts[counts > 0]
    weights = (
        rng.standard_gamma(used, (size, used.size)) if bayesian else redrawn_counts(used, rng, size)
    )
    running, drawn = weights.cumsum(axis=1), np.zeros((size, used.size + 1))
    np.divide(running, running[:, -1:], out=drawn[:, 1:])
    return drawn.take(np.cumsum(counts > 0), axis=1)


def replicate(
    markers: Sequence[Placed],
    units: Units,
    measure: Callable[[Curves], Floats],
    total: int,
    seed: int,
    progress: Progress,
    bayesian: bool = False,
) -> Floats:
    """A row for each replicate: the columns that `measure` gives, for one marker after another.

    All markers share each replicate's weights, which keeps their correlation.
    """

    def work(rng: Generator, size: int) -> Floats:
        weights = kernels.unit_weights(units.strata, bayesian, rng, size)
        columns = []
        for marker in markers:
            progress.check()
            rates = (
                kernels.weighted_rates(weights, members, segments, marker.curve.cutoffs.size)
                for members, segments in zip(units.members, marker.segments, strict=True)
            )
            columns.append(measure(Curves(*rates)))
        return np.column_stack(columns)

    return in_batches(work, total, sum(each.size for each in units.members), seed, progress)


def rehearse() -> None:
    units = Units.independent(1, 1)
    weights = kernels.unit_weights(units.strata, False, np.random.default_rng(1), 2)
    rates = kernels.weighted_rates(weights, units.members[0], units.members[0], 1)
    Curves(rates, rates).areas(Span())
    Curves(rates, rates).heights(np.array([0.5]))


def percentile_limits(
    replicates: Floats, estimate: float, level: float
) -> tuple[float | None, float | None]:
    """None where the replicates do not vary, since that is not certainty."""
    lower, upper = map(float, limits_around(estimate, replicates, level))
    return (lower, upper) if upper - lower > kernels.SAME_RATE else (None, None)


def percentile_p(replicates: Floats, alternative: str) -> float:
    """The test of a difference against 0 that inverts its percentile interval.

    `alternative` is "different", "better" (above 0) or "worse".
    """
    better, worse = (
        (1 + np.count_nonzero(sign * replicates <= kernels.SAME_RATE)) / (1 + replicates.size)
        for sign in (1, -1)
    )
    tails = {"different": min(2 * min(better, worse), 1.0), "better": better, "worse": worse}
    return float(tails[alternative])


def bca_limits(
    replicates: Floats, estimate: float, influences: Floats, level: float
) -> tuple[float | None, float | None]:
    """Efron's bias-corrected and accelerated limits. Each unit's influence is on the estimate."""
    tied = np.abs(replicates - estimate) <= kernels.SAME_RATE
    below = np.mean(np.where(tied, 0.5, replicates < estimate))
    if tied.all() or not 0 < below < 1 or not influences.any():
        return None, None
    acceleration = (influences**3).sum() / (6 * (influences**2).sum() ** 1.5)
    shifted = ndtri(below) + np.array([-1, 1]) * critical_value(level)
    tails = ndtr(ndtri(below) + shifted / np.maximum(1 - acceleration * shifted, 1e-9))
    lower, upper = np.quantile(replicates, tails).tolist()
    return min(lower, estimate), max(upper, estimate)
