"""Every rule "positive at or beyond a cut-off", and its accuracy under one of several methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.ties import large_ties
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.core.curves import Fit
from rocdesk.models.core.polygons import closed
from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.proportions import COHORT, Counted, Measure, Prevalence
from rocdesk.models.ranks import empirical, resampling
from rocdesk.results.tree import Method
from rocdesk.task import Progress

# Longer curves are resampled at about this many corners.
MOST_RESAMPLED = 1000
_MODEL_CUTOFFS = 500


@dataclass(frozen=True)
class Rules:
    """The corners of a ROC curve, from nobody positive to everybody.

    `cutoffs` has two more entries than there are real ones: an infinite first, for nobody, and
    an infinite last, so that each has a healthier neighbour. A model has posterior `draws`,
    which come from its `fit`. Without a model, `classical` picks the kind of interval.
    """

    sample: TwoGroups
    cutoffs: Floats
    fpr: Floats
    sensitivity: Floats
    draws: Curves | None = None
    fit: Fit | None = None
    classical: bool = False

    @property
    def area(self) -> float:
        return float(
            np.einsum("i,i", np.diff(self.fpr), self.sensitivity[1:] + self.sensitivity[:-1]) / 2
        )

    def is_blind(self, corner: int) -> bool:
        """Whether the rule calls nobody positive, or everybody."""
        return corner in (0, self.fpr.size - 1)

    def corners_at(self, cutoffs: Floats) -> Integers:
        """The corner of the curve that each cut-off gives."""
        sign = self.sample.sign
        return np.searchsorted(-sign * self.cutoffs[:-1], -sign * cutoffs, side="right") - 1

    def measures(
        self, at: Integers, prevalence: Prevalence, level: float, overall: bool = False
    ) -> dict[str, Measure]:
        """With `overall`, also the share classed rightly and the diagnostic odds ratio."""
        controls, cases = (group.size for group in self.sample.groups)
        if not self.draws:
            counted = Counted(level, self.classical)
            rule = self.fpr[at], self.sensitivity[at], controls, cases, prevalence
            return counted.measures(*rule) | (counted.overall(*rule) if overall else {})
        # A cohort's prevalence has Jeffreys's posterior, independently of the curve.
        shares = (
            np.random.default_rng(0).beta(cases + 0.5, controls + 0.5, (len(self.draws.fpr), 1))
            if prevalence == COHORT
            else prevalence
        )
        drawn = self.draws.fpr[:, at], self.draws.sensitivity[:, at], shares, level
        found = proportions.from_draws(*drawn)
        return found | (proportions.overall_from_draws(*drawn) if overall else {})

    def methods(self, prevalence: Prevalence, level: float) -> dict[str, Method]:
        """Those of the intervals of `measures`."""
        if self.draws:
            return proportions.POSTERIOR_METHODS
        return Counted(level, self.classical).methods_at(prevalence)

    def spread(self, most: int, keep: Integers | list[int]) -> Integers:
        """All corners, or about `most` spread evenly along the curve and those in `keep`."""
        if self.fpr.size <= most:
            return np.arange(self.fpr.size)
        return np.union1d(empirical.thinned(self.fpr, self.sensitivity, most), keep).astype(int)

    def replicate(
        self,
        corners: Integers,
        measure: Callable[[Curves], Floats],
        total: int,
        seed: int,
        progress: Progress,
        bayesian: bool = False,
    ) -> Floats:
        """`measure` of each posterior draw, or of stratified bootstrap curves, at `corners`.

        Only the counts between those corners are drawn, so the cost does not grow with the sample.
        """
        if self.draws:
            return measure(Curves(self.draws.fpr[:, corners], self.draws.sensitivity[:, corners]))

        def work(rng: Generator, size: int) -> Floats:
            groups = zip((self.fpr, self.sensitivity), self.sample.groups, strict=True)
            rates = (
                resampling.redrawn_rates(observed[corners], group.size, bayesian, rng, size)
                for observed, group in groups
            )
            return measure(Curves(*rates))

        return resampling.in_batches(work, total, corners.size, seed, progress)


def positives(values: Floats, sign: int, cutoffs: Floats) -> Integers:
    """How many of the sorted values lie at or beyond each cut-off."""
    if sign > 0:
        return values.size - np.searchsorted(values, cutoffs, side="left")
    return np.searchsorted(values, cutoffs, side="right")


def _with_ends(cutoffs: Floats, sign: int) -> Floats:
    return np.concatenate([[sign * np.inf], cutoffs, [-sign * np.inf]])


def observed(sample: TwoGroups) -> Rules:
    curve = empirical.segments(sample)
    return Rules(sample, _with_ends(curve.cutoffs, sample.sign), curve.fpr, curve.sensitivity)


def _model_cutoffs(sample: TwoGroups, wanted: Floats) -> tuple[Floats, Floats]:
    """Cut-offs that include the rules `wanted`, and where to evaluate a smooth distribution.

    A tied value stands for its whole rounding interval, so its rule reaches halfway to the next,
    and no cut-off lies beside it. The last rule calls everybody positive and needs no evaluating:
    it is a tie at the healthy end, such as a detection limit, or else lies beyond the data.
    """
    curve = empirical.segments(sample)
    values, index = curve.cutoffs, np.arange(curve.cutoffs.size)
    if values.size > sample.size / 2:
        tied = large_ties(sample.groups)[1][:: -sample.sign]
        even = np.linspace(0, index[-1], _MODEL_CUTOFFS)
        around = (index[tied, None] + np.array([-1, 0, 1])).clip(0, index[-1])
        places = np.union1d(even[np.interp(even, index, tied) == 0], around)
    else:
        tied = curve.controls + curve.cases > 1
        places = empirical.thinned(curve.fpr[1:], curve.sensitivity[1:], 2 * _MODEL_CUTOFFS) * 1.0
    where = np.interp(-sample.sign * wanted, -sample.sign * values, index)
    beside_tie = np.interp(where, index, tied) > 0
    places = np.union1d(places, np.floor(where[beside_tie]))
    if tied[-1]:
        places = places[places < index[-1]]
    cutoffs = np.append(np.interp(places, index, values), wanted[~beside_tie])
    at = np.interp(places + np.interp(places, index, tied) / 2, index, values)
    order = np.unique(-sample.sign * cutoffs, return_index=True)[1]
    last = values[-1] if tied[-1] else -sample.sign * np.inf
    return np.append(cutoffs[order], last), np.append(at, wanted[~beside_tie])[order]


def modelled(
    fit: Fit, sample: TwoGroups, progress: Progress, wanted: Sequence[float] = ()
) -> Rules:
    """From a model's draws, with a corner for each of the cut-offs `wanted`."""
    assert fit.draws
    cutoffs, at = _model_cutoffs(sample, np.array(wanted, float))
    # A subject at the cut-off is positive, so must not count as below it if higher is abnormal.
    below = fit.draws.cdfs(np.nextafter(at, -np.inf) if sample.sign > 0 else at, progress)
    shares = (cdf.astype(float).clip(0, 1) for cdf in below)
    fpr, sensitivity = (closed(1 - each if sample.sign > 0 else each).T for each in shares)
    means = fpr.mean(axis=0), sensitivity.mean(axis=0)
    return Rules(sample, _with_ends(cutoffs, sample.sign), *means, Curves(fpr, sensitivity), fit)
