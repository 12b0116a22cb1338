"""The options of the `conditional` analysis, and the model that they describe."""

from dataclasses import dataclass, replace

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
from rocdesk.models.covariates.regression import CURVES, Model
from rocdesk.options import option

MODELS = {
    "spline": "Mixture of splines",
    "gp-mixture": "Mixture of Gaussian processes",
    "gp": "Gaussian-process mean and variance",
    "linear": "Normal linear regression",
}
_CURVES = "Shape of the curves"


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
    knots: int = option(
        "integer",
        "Knots",
        "Interior knots of each spline, at the group's quantiles.",
        default=Shape.knots,
        limits=(0, 20),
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

    def unused(self) -> list[str]:
        curves = CURVES[self.model]
        return [
            *(["degree", "knots", "case_knots"] if curves != "spline" else []),
            *(["length_scale"] if curves != "process" else []),
            *(["choose", "linear", "prior_sensitivity"] if curves == "line" else []),
            *(["sampler", "components"] if self.model in ("gp", "linear") else []),
        ]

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
        linear = tuple(
            sample.find(name, "Straight line for (--linear)").name for name in self.linear
        )
        shape = Shape(
            CURVES[self.model],
            self.degree,
            self.knots,
            self.length_scale,
            linear,
            by.name if by else None,
        )
        cases = shape if self.case_knots is None else replace(shape, knots=self.case_knots)
        return Model(self.model, (shape, cases), self.settings)
