"""The Bayesian bootstrap: flat Dirichlet weights on each group's subjects."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.special import betaincinv

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.kernels.resampling.bayesian_bootstrap import bootstrap_rocs
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.core.curves import (
    INNER_FPR,
    Curve,
    Distribution,
    Fit,
    Grid,
    Roc,
    closed_roc,
    posterior_curve,
)
from rocdesk.models.intervals.credible import posterior_estimate
from rocdesk.models.intervals.separation import few_out_of_order
from rocdesk.models.ranks import empirical
from rocdesk.models.ranks.resampling import in_batches, redrawn_rates, seeded_calls
from rocdesk.task import Progress, batches

DRAWS = 5000
_SEGMENTS_PER_CALL = 1_000_000
_MOST_DRAWS_PER_CALL = 625


def _straight_runs(curve: empirical.Segments) -> tuple[Integers, Integers]:
    """Join neighbouring segments of one group alone: only their total weight matters."""
    kind = np.sign(curve.controls) - np.sign(curve.cases)
    starts = np.flatnonzero(np.append(True, (kind[1:] != kind[:-1]) | (kind[1:] == 0)))
    return np.add.reduceat(curve.controls, starts), np.add.reduceat(curve.cases, starts)


def _distribution(values: Floats, grid: Grid, level: float) -> Distribution:
    """Exact: where k of n values lie at or below x, F(x) is Beta(k, n - k)."""
    x, counts = empirical.staircase(values, grid)
    distinct, which = np.unique(counts, return_inverse=True)
    shares = distinct / values.size
    inner = (shares > 0) & (shares < 1)
    lower, upper = (
        np.where(inner, betaincinv(distinct, values.size - distinct, tail), shares)[which]
        for tail in ((1 - level) / 2, (1 + level) / 2)
    )
    return Distribution(Curve(x, shares[which], lower, upper))


def posterior(
    sample: TwoGroups, level: float, seed: int, progress: Progress, draws: int = DRAWS
) -> Fit:
    curve = empirical.segments(sample)
    controls, cases = _straight_runs(curve)
    calls = batches(draws, min(max(_SEGMENTS_PER_CALL // controls.size, 1), _MOST_DRAWS_PER_CALL))
    areas, sensitivities = np.empty(draws), np.empty((INNER_FPR.size, draws), np.float32)

    def draw(batch: slice, rng: Generator) -> None:
        areas[batch], sensitivities[:, batch] = bootstrap_rocs(
            controls, cases, INNER_FPR, rng, batch.stop - batch.start
        )

    seeded_calls(draw, calls, seed, progress, "Drawing weights")

    # The posterior mean is the empirical area exactly, so it carries no Monte Carlo error.
    auc = posterior_estimate("AUC", areas, level, empirical.area_and_variance(curve)[0])
    reached = np.searchsorted(curve.fpr, INNER_FPR) - 1
    roc = closed_roc(posterior_curve(INNER_FPR, sensitivities, level), curve.cutoffs[reached])
    roc.cutoffs[1:-1, 1] = np.append(curve.cutoffs, -sample.sign * np.inf)[reached + 1]

    def measured(measure: Callable[[Curves], Floats]) -> Floats:
        """Fresh draws keep the steps that a grid of rates would blur."""

        def work(rng: Generator, size: int) -> Floats:
            rates = (
                redrawn_rates(
                    np.append(0, counts.cumsum()) / counts.sum(), counts.sum(), True, rng, size
                )
                for counts in (controls, cases)
            )
            return measure(Curves(*rates))

        return in_batches(work, draws, controls.size, seed, progress)

    return Fit(
        auc=replace(auc, ess=draws),
        roc=roc,
        distributions=lambda grid: [_distribution(each, grid, level) for each in sample.groups],
        auc_draws=areas,
        measured=measured,
    )


def dependable(found: Fit, sample: TwoGroups, level: float) -> Fit:
    """The `posterior`, with the empirical curve's limits where its own would be too narrow."""
    if not few_out_of_order(found.auc, (each.size for each in sample.groups)):
        return found
    ranked, mean = empirical.fit(sample, level), found.roc.curve
    heights = ranked.segments.sensitivity_at(mean.x)
    lower, upper = empirical.band(ranked.segments, mean.x, heights, level)
    band = Curve(
        mean.x, mean.estimate, np.minimum(lower, mean.estimate), np.maximum(upper, mean.estimate)
    )
    return Fit(
        ranked.auc, Roc(band, found.roc.cutoffs), ranked.distributions, auc_draws=found.auc_draws
    )


def fit(sample: TwoGroups, level: float, seed: int, progress: Progress) -> Fit:
    return dependable(posterior(sample, level, seed, progress), sample, level)
