"""The options of the `surface` analysis."""

from dataclasses import dataclass

from rocdesk.analyses.framework.analysis import ADVANCED, Level, Seed
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared.checks.priors import PriorOptions
from rocdesk.analyses.shared.sampling import ChainOptions
from rocdesk.data.samples.classes import ClassRoles
from rocdesk.data.samples.partly_verified.sample import VerificationRoles
from rocdesk.models.three_classes.fits import DRAWS, RESAMPLES
from rocdesk.options import option

METHODS = {
    "empirical": "Empirical",
    "polya-tree": "Polya tree mixture",
    "bayesian-bootstrap": "Bayesian bootstrap",
    "trinormal": "Trinormal",
}


@dataclass(frozen=True, kw_only=True)
class Options(PriorOptions, Intervals, ChainOptions, Seed, Level, VerificationRoles, ClassRoles):
    method: str = option(
        "choice",
        "Surface",
        "How each class's distribution is estimated. Only the trinormal assumes a shape.",
        default="empirical",
        choices=METHODS,
    )
    draws: int | None = option(
        "integer",
        "Draws",
        f"Posterior draws, or the empirical surface's resamples. If not given: {DRAWS:,} draws or "
        f"{RESAMPLES:,} resamples, and Polya trees, which alone use chains, run until converged.",
        limits=(100, 200_000),
        group=ADVANCED,
    )
