"""The options of `small-sample`, and what it shares with `coverage`."""

from dataclasses import dataclass
from typing import Any

from rocdesk.analyses.framework.analysis import Level
from rocdesk.data.samples.roles import TwoGroupRoles
from rocdesk.errors import InputError
from rocdesk.models.likelihood import families
from rocdesk.models.likelihood.families import MODELS
from rocdesk.models.likelihood.inference import WHOLE
from rocdesk.options import option

QUESTION = "My sample is very small"
METHOD_NAMES = {"rstar": "r*", "exact": "Exact", "rp": "Likelihood ratio", "wald": "Wald"}
# A method keeps its colour and dashes in every figure.
METHOD_STYLES = {"rstar": 0, "rp": 1, "wald": 2}

_TEST, _PARTIAL, _TRUNCATION = "Test", "Partial AUC", "Truncation"
_NARROWEST_RANGE = 0.001


def model_option() -> Any:
    return option(
        "choice",
        "Model",
        "The distribution of the marker in each group. The result is only as good as this choice.",
        default="normal",
        choices={name: spec.label for name, spec in MODELS.items()},
    )


@dataclass(frozen=True, kw_only=True)
class SpecificityRange:
    min_specificity: float | None = option(
        "number",
        "From specificity",
        "The lowest specificity of a partial AUC.",
        limits=(0, 0.999),
        group=_PARTIAL,
        unset="none",
    )
    max_specificity: float = option(
        "number",
        "To specificity",
        "The highest specificity of a partial AUC.",
        default=1.0,
        limits=(0.001, 1),
        group=_PARTIAL,
    )

    def specificities(self, model: str) -> tuple[float, float]:
        start, stop = self.min_specificity or 0.0, self.max_specificity
        if round(stop - start, 12) < _NARROWEST_RANGE:
            raise InputError(
                f"A partial AUC needs its lowest specificity (--min-specificity), here {start:g}, "
                f"to be at least {_NARROWEST_RANGE} below its highest (--max-specificity), "
                f"here {stop:g}."
            )
        if (start, stop) != WHOLE and MODELS[model].family == families.POISSON:
            raise InputError(
                "Counts have no smooth ROC curve, so the Poisson model has no partial AUC. Clear "
                "the range of specificity (--min-specificity), or use the empirical curve."
            )
        return start, stop


@dataclass(frozen=True, kw_only=True)
class _ModelAndTest(TwoGroupRoles):
    model: str = model_option()
    lower_limit: float | None = option(
        "number",
        "Lower limit",
        "For a truncated model: subjects below this value could not have been in the sample.",
        group=_TRUNCATION,
        unset="none",
    )
    upper_limit: float | None = option(
        "number",
        "Upper limit",
        "For a truncated model: subjects above this value could not have been in the sample.",
        group=_TRUNCATION,
        unset="none",
    )
    null_auc: float = option(
        "number",
        "Test against AUC",
        "The AUC under the null hypothesis.",
        default=0.5,
        limits=(0.0001, 0.9999),
        group=_TEST,
    )
    alternative: str = option(
        "choice",
        "Alternative",
        "A one-sided alternative makes both the tests and the intervals one-sided.",
        default="two-sided",
        choices={
            "two-sided": "The area differs (two-sided)",
            "greater": "The area is greater",
            "less": "The area is less",
        },
        group=_TEST,
    )


@dataclass(frozen=True, kw_only=True)
class Options(Level, SpecificityRange, _ModelAndTest):
    null_pauc: float | None = option(
        "number",
        "Test against partial AUC",
        "The raw partial area under the null hypothesis; if not given, that of a useless test.",
        limits=(0, 1),
        group=_PARTIAL,
        unset="useless test",
    )

    def unused(self) -> list[str]:
        family = MODELS[self.model].family
        is_truncated = family in (families.TRUNCATED_NORMAL, families.TRUNCATED_EXPONENTIAL)
        return [
            *(["lower_limit", "upper_limit"] if not is_truncated else []),
            *(
                ["min_specificity", "max_specificity", "null_pauc"]
                if family == families.POISSON
                else []
            ),
        ]

    def partial_null(self) -> float | None:
        """None if no partial area is wanted."""
        start, stop = self.specificities(self.model)
        if self.null_pauc is None:
            return None if (start, stop) == WHOLE else (stop - start) * (1 - (start + stop) / 2)
        if (start, stop) == WHOLE:
            raise InputError(
                "A test of the partial AUC (--null-pauc) needs a range of specificity "
                "(--min-specificity). Give one, or clear the value to test against."
            )
        if not 0 < self.null_pauc < round(stop - start, 12):
            raise InputError(
                f"The partial AUC to test against (--null-pauc) is a raw area, so it must lie "
                f"between 0 and {stop - start:.6g}, the width of the range of specificity."
            )
        return self.null_pauc
