"""The options of `coverage`, and the values of them that mimic a fitted sample."""

from dataclasses import dataclass
from typing import Any

from rocdesk.analyses.framework.analysis import ADVANCED, Seed
from rocdesk.analyses.small_sample.options import SpecificityRange, model_option
from rocdesk.errors import InputError
from rocdesk.models.intervals.normal import to_probit
from rocdesk.models.likelihood import coverage, families
from rocdesk.models.likelihood.coverage import Shape
from rocdesk.models.likelihood.families import MODELS
from rocdesk.models.likelihood.inference import Profile, share_of
from rocdesk.options import build, option
from rocdesk.results import formats
from rocdesk.results.tree import Suggestion

_MOST_EXTREME_AUC = 0.9999


def _size_option(group: str) -> Any:
    help = f"The number of {group.lower()} in each sample."
    return option("integer", group, help, default=10, limits=(2, 10_000))


def _shape_option(name: str, label: str, help: str, limits: tuple[float, float]) -> Any:
    default = getattr(Shape, name)
    return option(
        "number", label, help, default=default, limits=limits, group="Populations", unset="none"
    )


@dataclass(frozen=True, kw_only=True)
class _Scenario:
    model: str = model_option()
    auc: float = option(
        "number",
        "True AUC",
        "The whole area under the populations' ROC curve.",
        default=0.8,
        limits=(0.0001, _MOST_EXTREME_AUC),
    )
    controls: int = _size_option("Controls")
    cases: int = _size_option("Cases")
    levels: tuple[float, ...] = option(
        "numbers",
        "Interval levels",
        "The stated coverages of the two-sided intervals to try.",
        default=(0.9, 0.95),
        limits=(0.5, 0.999),
    )
    replicates: int = option(
        "integer",
        "Replicates",
        "The number of samples to simulate.",
        default=10_000,
        limits=(100, 1_000_000),
    )
    sd_ratio: float = _shape_option(
        "sd_ratio",
        "Ratio of standard deviations",
        "Unequal variances: the cases' standard deviation over the controls'.",
        (0.001, 1000),
    )
    control_shape: float = _shape_option(
        "control_shape", "Controls' shape", "Gamma: the controls' shape parameter.", (0.05, 1e6)
    )
    case_shape: float = _shape_option(
        "case_shape", "Cases' shape", "Gamma: the cases' shape parameter.", (0.05, 1e6)
    )
    control_mean: float = _shape_option(
        "control_mean", "Controls' mean count", "Poisson: the controls' mean.", (0.01, 1e6)
    )
    lower_limit: float | None = _shape_option(
        "lower_limit",
        "Lower limit, in SDs",
        "Truncated normal: in standard deviations from the controls' mean before truncation.",
        (-1000, 1000),
    )
    upper_limit: float | None = _shape_option(
        "upper_limit",
        "Upper limit, in SDs",
        "Truncated normal: on the same scale as the lower limit.",
        (-1000, 1000),
    )
    decay: float = _shape_option(
        "decay",
        "Controls' decay",
        "Truncated exponential: the controls' rate times the distance between the limits.",
        (-1e6, 1e6),
    )
    direction: str = option(
        "choice",
        "Direction",
        "Which values of the simulated marker point to disease.",
        default="higher",
        choices={"higher": "Higher values", "lower": "Lower values"},
        group=ADVANCED,
    )


@dataclass(frozen=True, kw_only=True)
class Options(Seed, SpecificityRange, _Scenario):
    """With a range of specificity, the intervals are those of the partial area."""

    def unused(self) -> set[str]:
        shapes, family = coverage.SHAPE_FIELDS, MODELS[self.model].family
        partial = {"min_specificity", "max_specificity"} if family == families.POISSON else set()
        return {name for each in shapes.values() for name in each} - {
            *shapes.get(family, ())
        } | partial


def suggestion(model: str, whole: Profile, area: Profile, level: float) -> Suggestion | None:
    """A simulation of the fit at the r* estimate, unless that lies beyond the options' limits."""
    bound = to_probit(_MOST_EXTREME_AUC)
    probit = min(max(whole.solve("rstar", 0), -bound), bound)
    shape = coverage.fitted_shape(whole, probit)
    values = {
        "model": "exponential" if whole.model.family == families.EXPONENTIAL else model,
        "auc": round(share_of(probit), 4),
        "controls": int(whole.data.size[0]),
        "cases": int(whole.data.size[1]),
        "levels": (level,),
        "direction": "higher" if whole.sign > 0 else "lower",
        "min_specificity": area.specificities[0] or None,
        "max_specificity": area.specificities[1],
        **{name: float(formats.general(value)) for name, value in shape.items()},
    }
    try:
        build(Options, values)
    except InputError:
        return None
    return Suggestion("Simulate coverage", values, "coverage")
