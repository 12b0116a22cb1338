"""What the analyses of one marker in two groups share: their options, and each other's fits.

“Pooled” means without covariates. `pooled_result` lays out their results.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rocdesk.analyses.framework.analysis import ADVANCED, Level, Seed
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared import sampling
from rocdesk.analyses.shared.curves.parts import PartOptions
from rocdesk.analyses.shared.figures.roc import marker_grid, positive_rule, roc_figure
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.arrays import Floats
from rocdesk.data.samples.roles import TwoGroupRoles
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curves import Fit, Roc
from rocdesk.models.mcmc.driver import (
    Schedule,
    Watch,
)
from rocdesk.models.mixtures import checks, dpm
from rocdesk.models.mixtures.group_samplers import SWEEPS
from rocdesk.models.mixtures.posterior import Settings
from rocdesk.models.parametric import binormal
from rocdesk.models.polya import two_groups
from rocdesk.models.ranks import bayesian_bootstrap, empirical, resampling, smoothed
from rocdesk.options import option
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Section
from rocdesk.task import Progress

QUESTION = "How accurate is this test?"
METHODS = {
    "dpm": "Dirichlet process mixture",
    "polya-tree": "Polya tree mixture",
    "empirical": "Empirical",
    "bayesian-bootstrap": "Bayesian bootstrap",
    "binormal": "Binormal",
    "kernel": "Kernel-smoothed",
}
DEFAULT_FITS: dict[str, Callable[[TwoGroups, float, int, Progress], Fit]] = {
    "dpm": dpm.fit,
    "polya-tree": two_groups.fit,
    "empirical": lambda sample, level, seed, progress: empirical.fit(sample, level),
    "bayesian-bootstrap": bayesian_bootstrap.fit,
    "binormal": lambda sample, level, seed, progress: binormal.fit(sample, level, seed),
    "kernel": lambda sample, level, seed, progress: smoothed.fit(sample, level),
}
_QUICK_SWEEPS = 20_000
# The most subjects for which a method takes about a second.
QUICK_SIZES = {"dpm": 5000, "polya-tree": 500_000, "bayesian-bootstrap": 50_000}


@dataclass(frozen=True, kw_only=True)
class PooledOptions(Intervals, PartOptions, Seed, Level, TwoGroupRoles):
    """Each analysis declares `overlay` with `overlay_option`."""

    overlay: tuple[str, ...] = ()

    @property
    def needs_kernels(self) -> bool:
        return bool(self.overlay) or self.reads_curve


def overlay_option(method: str) -> Any:
    return option(
        "choices",
        "Compare with",
        "Other methods to draw in the same figures, each under its default settings.",
        default=(),
        choices={name: label for name, label in METHODS.items() if name != method},
    )


def draws_option(default: int) -> Any:
    return option(
        "integer",
        "Draws",
        "The number of independent posterior draws.",
        default=default,
        limits=(100, 200_000),
        group=ADVANCED,
    )


def is_quick(method: str, sample: TwoGroups, options: PooledOptions) -> bool:
    if isinstance(options, sampling.ChainOptions) and options.fewest_sweeps > _QUICK_SWEEPS:
        return False
    return all(sample.size <= QUICK_SIZES.get(name, np.inf) for name in (method, *options.overlay))


_FEW = TwoGroups(np.array([1.0, 2.0, 4.0]), np.array([3.0, 5.0, 6.0]))


def rehearse_mixture(sampler: str = "marginal") -> None:
    fit = dpm.fit(_FEW, 0.95, 1, Progress(), Settings(sampler=sampler, schedule=Schedule(1, 1, 20)))
    fit.distributions(marker_grid(_FEW))
    checks.both_criteria(fit.posterior, fit.scored, Progress())
    checks.replicated(fit.posterior.draws[0], fit.posterior.groups[0], np.random.default_rng(1))


def rehearse() -> None:
    """Any of them may overlay the others, so they rehearse together."""
    resampling.rehearse()
    two_groups.rehearse()
    bayesian_bootstrap.posterior(_FEW, 0.95, 1, Progress(), draws=20)
    for sampler in SWEEPS:
        rehearse_mixture(sampler)


def previews(sample: TwoGroups, progress: Progress) -> Watch[tuple[Floats, Roc]]:
    """A sampler's `watch`, which shows the curve and the AUC's traces so far."""

    def so_far(snapshot: tuple[Floats, Roc]) -> list[Figure]:
        traces, roc = snapshot
        curve = roc_figure("roc", "ROC curve", positive_rule(sample), {"": roc}, sampling.SO_FAR)
        return [curve, sampling.trace_figure("AUC", traces)]

    return sampling.previews(progress, so_far)


def show_answer(fit: Fit, sample: TwoGroups, progress: Progress) -> None:
    """Draw the curve and its area while the checks are still to come."""

    def answer() -> Section:
        curve = roc_figure("roc", "ROC curve", positive_rule(sample), {"": fit.roc}, "")
        return Section("Accuracy", [curve, estimates_table({"AUC": fit.auc}, "")])

    progress.report(1.0, "Checking the model")
    progress.answer(answer)
