"""The options of the `conditional` analysis, and the model that they describe."""

from dataclasses import dataclass
from typing import Any

from rocdesk.analyses.framework.analysis import ADVANCED, Level, Seed
from rocdesk.analyses.shared.mixtures.options import MixtureOptions
from rocdesk.data.samples.covariates import (
    COVARIATE_FOLD,
    CovariateRoles,
    CovariateSample,
    columns_option,
)
from rocdesk.errors import InputError
from rocdesk.models.covariates.design import Shape
from rocdesk.models.covariates.regression import CURVES, PRIOR, Model
from rocdesk.models.covariates.semiparametric import REPLICATES
from rocdesk.models.mixtures.posterior import Prior
from rocdesk.options import option

MODELS = {
    "spline": "Mixture of splines",
    "gp-mixture": "Mixture of Gaussian processes",
    "gp": "Gaussian-process mean and variance",
    "polya-tree": "Polya tree regression",
    "semiparametric": "Semiparametric (not Bayesian)",
    "linear": "Normal linear regression",
}
_CURVES = "Shape of the curves"
_MOST_TARGETS = 4
_SAMPLING = ("chains", "burn_in", "draws", "prior_sensitivity")
_MIXTURE_PRIORS = ("priors", *(f"prior_{name}" for name in Prior._fields))


def _targets_option(focus: str, other: str) -> Any:
    return option(
        "numbers",
        f"At {focus}",
        f"Give the cut-off that has this {focus} at each covariate value, and its {other}.",
        default=(),
        limits=(0.001, 0.999),
        group="Cut-offs at a fixed rate",
    )


@dataclass(frozen=True, kw_only=True)
class Options(MixtureOptions, Seed, Level, CovariateRoles):
    at: tuple[str, ...] = option(
        "texts",
        "Report at",
        "Covariate values for the tables and figures: 40, 55, 70 for the first covariate, or "
        "age=40,55,70; sex=female.",
        default=(),
        unset="typical values",
    )
    model: str = option(
        "choice",
        "Model",
        "How the marker's distribution depends on the covariates in each group.",
        default="spline",
        choices=MODELS,
    )
    by: str | None = option(
        "column",
        "Curves differ by",
        "A categorical covariate, each of whose categories gets its own curves.",
        group=_CURVES,
        unset="none",
        optional=True,
    )
    linear: tuple[str, ...] = columns_option(
        "Straight line for", "Continuous covariates that enter as a line, not a curve.", _CURVES
    )
    choose: str | None = option(
        "choice",
        "Choose the shape",
        "Compare 0 to 4 knots, or three length scales, and keep the best for each group.",
        choices={"waic": "By WAIC", "lpml": "By LPML"},
        group=_CURVES,
        unset="no",
    )
    degree: int = option(
        "integer",
        "Spline degree",
        "3 is cubic.",
        default=Shape.degree,
        limits=(1, 5),
        group=_CURVES,
    )
    knots: int | None = option(
        "integer",
        "Knots",
        "Interior knots of each spline, at the group's quantiles. If not given, each curve gets "
        "one "
        "more than the BIC prefers.",
        limits=(0, 20),
        unset="as the data need",
        group=_CURVES,
    )
    case_knots: int | None = option(
        "integer",
        "Knots for cases",
        "If they differ from the controls'.",
        limits=(0, 20),
        group=_CURVES,
        unset="the same",
    )
    length_scale: float = option(
        "number",
        "Length scale",
        "Of a Gaussian process, as a share of the covariate's range. Shorter is wigglier.",
        default=Shape.length,
        limits=(0.05, 2),
        group=_CURVES,
    )
    transform: str = option(
        "choice",
        "Transform the marker",
        "Whether the semiparametric model may change the scale where the residuals have uneven "
        "spread or long tails.",
        default="auto",
        choices={"auto": "If needed", "none": "Never"},
        group=_CURVES,
    )
    at_specificity: tuple[float, ...] = _targets_option("specificity", "sensitivity")
    at_sensitivity: tuple[float, ...] = _targets_option("sensitivity", "specificity")
    contrast: str | None = option(
        "text",
        "Compare",
        "Two covariate values whose AUCs to compare, such as 40, 70 or sex=female,male.",
        group=COVARIATE_FOLD,
        unset="first and last",
    )
    min_specificity: float = option(
        "number",
        "Partial AUC from specificity",
        "The partial area covers specificities from this value to 1.",
        default=0.8,
        limits=(0, 0.99),
        group=ADVANCED,
    )

    replicates: int = option(
        "integer",
        "Replicates",
        "How many times the semiparametric model resamples the subjects.",
        default=REPLICATES,
        limits=(200, 10_000),
        group=ADVANCED,
    )

    @property
    def prior_set(self) -> Prior:
        return PRIOR if self.priors == "default" else super().prior_set

    def unused(self) -> list[str]:
        model, curves = self.model, CURVES[self.model]
        has_own_priors = model in ("polya-tree", "semiparametric")
        return [
            *(["degree", "knots", "case_knots"] if curves != "spline" else []),
            *(["length_scale"] if curves != "process" else []),
            *(["linear", "prior_sensitivity"] if model == "linear" else []),
            *(["choose"] if has_own_priors or model == "linear" else []),
            *(["sampler", "components"] if model not in ("spline", "gp-mixture") else []),
            *(_MIXTURE_PRIORS if has_own_priors else []),
            *(_SAMPLING if model == "semiparametric" else ["transform", "replicates"]),
        ]

    def _shape(self, knots: int | None, linear: tuple[str, ...], by: str | None) -> Shape:
        """The published priors belong with the published, plain cubic."""
        curve = CURVES[self.model]
        adapts = knots is None and curve == "spline" and self.priors == "default"
        return Shape(curve, self.degree, knots or 0, self.length_scale, linear, by, adapts)

    def model_for(self, sample: CovariateSample) -> Model:
        by = sample.find(self.by, "Curves differ by (--by)") if self.by else None
        if by and not by.levels:
            raise InputError(
                f"Curves can differ only by a category, and “{by.name}” is continuous."
            )
        if self.priors == "published" and self.model != "spline":
            raise InputError(
                "The published priors belong to the mixture of splines. Use the default set."
            )
        if self.model == "linear" and (self.choose or self.prior_sensitivity == "yes"):
            raise InputError(
                "Normal linear regression has no curves to choose and no priors to vary. Turn off "
                "Choose the shape (--choose) and Try other priors (--prior-sensitivity)."
            )
        if self.model in ("polya-tree", "semiparametric") and self.choose:
            raise InputError(
                "This model chooses its knots by the BIC. Turn off Choose the shape (--choose)."
            )
        if self.model == "semiparametric" and self.prior_sensitivity == "yes":
            raise InputError(
                "The semiparametric model has no priors. Turn off Try other priors "
                "(--prior-sensitivity)."
            )
        for name in ("specificity", "sensitivity"):
            if len(getattr(self, f"at_{name}")) > _MOST_TARGETS:
                raise InputError(f"At {name} (--at-{name}) takes {_MOST_TARGETS} values at most.")
        linear = tuple(
            sample.find(name, "Straight line for (--linear)").name for name in self.linear
        )
        knots = self.knots, self.knots if self.case_knots is None else self.case_knots
        shapes = [self._shape(each, linear, by.name if by else None) for each in knots]
        return Model(self.model, shapes, self.settings)
