"""Options that several analyses of a curve share."""

from dataclasses import dataclass
from typing import Any

from rocdesk.analyses.framework.analysis import ADVANCED
from rocdesk.errors import InputError
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks.resampling import REPLICATES
from rocdesk.options import option

PART = "Part of the curve"


def _end_option(label: str, help: str, low: float, high: float) -> Any:
    return option("number", label, help, limits=(low, high), group=PART, unset="none")


@dataclass(frozen=True, kw_only=True)
class SpanOptions:
    min_specificity: float | None = _end_option(
        "Specificity from", "Give the partial AUC over specificities from this value.", 0, 0.999
    )
    max_specificity: float | None = _end_option(
        "Specificity to", "The end of that range, if it is not 1.", 0.001, 1
    )
    min_sensitivity: float | None = _end_option(
        "Sensitivity from", "Give the partial AUC over sensitivities from this value.", 0, 0.999
    )
    max_sensitivity: float | None = _end_option(
        "Sensitivity to", "The end of that range, if it is not 1.", 0.001, 1
    )

    def __post_init__(self) -> None:
        _ = self.span  # a bad range is refused before any long work

    @property
    def span(self) -> Span | None:
        ends = {
            "specificity": (self.min_specificity, self.max_specificity),
            "sensitivity": (self.min_sensitivity, self.max_sensitivity),
        }
        spans = [
            Span(focus, low or 0.0, high or 1.0)
            for focus, (low, high) in ends.items()
            if (low, high) != (None, None)
        ]
        if len(spans) > 1:
            raise InputError(
                "A partial AUC covers a range of specificity or of sensitivity, not of both. "
                "Clear one of the two ranges."
            )
        if spans and spans[0].width <= 0:
            raise InputError(f"The range of {spans[0]} is empty. It must start below its end.")
        return spans[0] if spans else None


def replicates_option(fewest: int = 200) -> Any:
    return option(
        "integer",
        "Replicates",
        "How many times the subjects are resampled.",
        default=REPLICATES,
        limits=(fewest, 100_000),
        group=ADVANCED,
    )
