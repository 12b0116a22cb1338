"""The ROC curve of two groups that each follow a mixture of finite Polya trees."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.kernels.polya.tree import tree_cdfs, tree_quantiles
from rocdesk.models.core.curves import (
    INNER_FPR,
    Fit,
    Roc,
    closed_roc,
    posterior_curve,
    posterior_distributions,
)
from rocdesk.models.core.polygons import polygon_areas, polygon_heights, positive_rates
from rocdesk.models.mcmc.driver import Schedule, Watch, seen_as, unwatched
from rocdesk.models.mcmc.estimates import chain_estimate
from rocdesk.models.polya.trees import TreePosterior, Trees, TreeSettings, sample_trees
from rocdesk.task import Progress


@dataclass(frozen=True)
class TreeFit(Fit):
    posterior: TreePosterior


def areas(tabulated: Sequence[Floats], sign: int) -> Floats:
    """Each draw's AUC, from the controls' and the cases' `Trees.tabulated` draws."""
    return polygon_areas(*(positive_rates(below, sign) for below in tabulated)).clip(0, 1)


def roc_draws(controls: Floats, cases: Floats, sign: int) -> tuple[Floats, Floats]:
    """From trees' rows: sensitivities, and the cut-offs' positions, on `INNER_FPR`."""
    if sign < 0:
        cutoffs = tree_quantiles(controls, INNER_FPR)
        return tree_cdfs(cases, cutoffs), cutoffs
    cutoffs = tree_quantiles(controls, 1 - INNER_FPR[::-1])
    return 1 - tree_cdfs(cases, cutoffs)[::-1], cutoffs[::-1]


def polygon_roc(tabulated: Sequence[Floats], edges: Floats, sign: int, level: float) -> Roc:
    """The curve with corners at `edges`. It is straight across a tie, which no test sees inside."""
    fpr, sensitivity = (positive_rates(below, sign) for below in tabulated)
    cutoffs = np.interp(INNER_FPR, fpr[1:-1].mean(axis=1), edges[::-sign], np.nan, np.nan)
    return closed_roc(posterior_curve(INNER_FPR, polygon_heights(fpr, sensitivity), level), cutoffs)


def posterior_roc(draws: Sequence[Trees], sign: int, level: float) -> Roc:
    controls, cases = draws
    line = controls.line
    if line.atoms.size:
        return polygon_roc([trees.tabulated() for trees in draws], line.edges, sign, level)
    heights, positions = roc_draws(controls.rows, cases.rows, sign)
    return closed_roc(
        posterior_curve(INNER_FPR, heights, level), line.values(positions.mean(axis=1))
    )


def fit(
    sample: TwoGroups,
    level: float,
    seed: int,
    progress: Progress,
    settings: TreeSettings | None = None,
    watch: Watch[tuple[Floats, Roc]] = unwatched,
) -> TreeFit:
    """`watch` is offered a function that gives the AUC's traces and the curve so far."""

    def roc(posterior: TreePosterior) -> Roc:
        return posterior_roc(posterior.draws, sample.sign, level)

    offer = seen_as(lambda posterior: (posterior.run.traces[0], roc(posterior)), watch)

    def watched(tabulated: list[Floats]) -> Floats:
        return areas(tabulated, sample.sign)[None]

    posterior = sample_trees(sample.groups, watched, seed, progress, settings, offer)
    progress.report(1.0, "Computing the curves")
    distributions = partial(posterior_distributions, posterior, level, progress)
    auc, draws = chain_estimate(posterior.run, 0, level), posterior.run.pooled(0)
    return TreeFit(auc, roc(posterior), distributions, posterior, auc_draws=draws, draws=posterior)


def rehearse() -> None:
    sample = TwoGroups(np.array([1.0, 2.0, 4.0]), np.array([3.0, 5.0, 6.0]))
    fit(sample, 0.95, 1, Progress(), TreeSettings(schedule=Schedule(1, 1, 20)))
