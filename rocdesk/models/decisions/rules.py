"""Every rule "positive at or beyond a cut-off", and its accuracy under one of several methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.kernels.mixtures.functionals import mixture_cdfs
from rocdesk.models.core.polygons import closed
from rocdesk.models.core.scale import large_ties
from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.proportions import Measure
from rocdesk.models.mixtures import dpm
from rocdesk.models.parametric import binormal
from rocdesk.models.polya import two_groups
from rocdesk.models.ranks import empirical, resampling
from rocdesk.models.ranks.resampling import Curves
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress, batches, in_parallel

# Longer curves are resampled at about this many corners.
MOST_RESAMPLED = 1000
_MODEL_CUTOFFS = 500
_MODEL_DRAWS = 4000


@dataclass(frozen=True)
class Rules:
    """The corners of a ROC curve, from nobody positive to everybody.

    `cutoffs` has two more entries than there are real ones: an infinite first, for nobody, and
    an infinite last, so that each has a healthier neighbour. A model has posterior `draws` and
    its own `auc`, and a mixture its whole fit.
    """

    sample: TwoGroups
    cutoffs: Floats
    fpr: Floats
    sensitivity: Floats
    draws: Curves | None = None
    auc: Estimate | None = None
    mixture: dpm.MixtureFit | two_groups.TreeFit | None = None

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

    def measures(self, at: Integers, prevalence: float | None, level: float) -> dict[str, Measure]:
        if self.draws:
            fpr, sensitivity = self.draws.fpr[:, at], self.draws.sensitivity[:, at]
            return proportions.from_draws(fpr, sensitivity, prevalence, level)
        return proportions.from_rates(
            proportions.proportion(self.sensitivity[at], self.sample.cases.size, level),
            proportions.proportion(1 - self.fpr[at], self.sample.controls.size, level),
            prevalence,
        )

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
        tied = large_ties(np.concatenate(sample.groups))[1][:: -sample.sign]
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
    method: str,
    sample: TwoGroups,
    level: float,
    seed: int,
    progress: Progress,
    wanted: Sequence[float] = (),
) -> Rules:
    """From the posterior of the `binormal` model or of a mixture, `dpm` or `polya-tree`.

    The curve has a corner for each of the cut-offs `wanted`.
    """
    cutoffs, at = _model_cutoffs(sample, np.array(wanted, float))
    mixture: dpm.MixtureFit | two_groups.TreeFit | None
    if method == "dpm":
        fit = dpm.fit(sample, level, seed, progress)
        auc, mixture, scores = fit.auc, fit, fit.scored.scale.scores(at)
        below = []
        for group in (each.thinned(_MODEL_DRAWS) for each in fit.posterior.draws):
            parts = (group[batch] for batch in batches(len(group), 500))
            cdfs = in_parallel(lambda p: mixture_cdfs(p.atoms, p.spans, scores), parts, progress)
            below.append(np.concatenate(cdfs, axis=1).T.astype(float))
    elif method == "polya-tree":
        mixture = two_groups.fit(sample, level, seed, progress)
        # The share below a cut-off must leave out an atom at it if higher values are positive.
        under = np.nextafter(at, -np.inf) if sample.sign > 0 else at
        auc = mixture.auc
        below = [each.thinned(_MODEL_DRAWS).cdfs(under).T for each in mixture.posterior.draws]
    else:
        auc, mixture = binormal.fit(sample, level, seed, _MODEL_DRAWS).auc, None
        groups = binormal.normal_groups(sample, _MODEL_DRAWS, np.random.default_rng(seed))
        below = [ndtr((at - means[1:, None]) / sds[1:, None]) for means, sds in groups]
    rates = (np.clip(1 - cdf if sample.sign > 0 else cdf, 0, 1) for cdf in below)
    fpr, sensitivity = (closed(each.T).T for each in rates)
    cutoffs = _with_ends(cutoffs, sample.sign)
    means = fpr.mean(axis=0), sensitivity.mean(axis=0)
    return Rules(sample, cutoffs, *means, Curves(fpr, sensitivity), auc, mixture)
