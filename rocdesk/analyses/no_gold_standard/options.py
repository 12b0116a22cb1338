"""The options of the analysis without a gold standard."""

from dataclasses import dataclass
from typing import Any

from rocdesk.analyses.framework.analysis import ADVANCED, Level, Seed
from rocdesk.analyses.no_gold_standard.beliefs import belief
from rocdesk.analyses.shared.checks.priors import PriorOptions
from rocdesk.analyses.shared.sampling import ChainOptions
from rocdesk.data.samples.unverified import REFERENCE, UnverifiedRoles
from rocdesk.errors import InputError
from rocdesk.models.latent.beliefs import Belief
from rocdesk.models.latent.model import WEIGHT, WEIGHT_BY_SHAPE, LatentSettings
from rocdesk.options import option

_PREVALENCE = "What you know of the prevalence"


def _likely(label: str, what: str, example: float, group: str) -> Any:
    help = f"Your best guess at {what} before seeing these data, such as {example}."
    return option("number", label, help, limits=(0, 1), group=group, unset="no opinion")


def _bound(label: str, example: str, group: str) -> Any:
    help = f"You are 95% sure that it does not lie beyond this value: {example}."
    return option("number", label, help, limits=(0.0001, 0.9999), group=group, unset="no opinion")


@dataclass(frozen=True, kw_only=True)
class Options(PriorOptions, ChainOptions, Seed, Level, UnverifiedRoles):
    likely_prevalence: float | None = _likely(
        "Likely prevalence", "the share of these subjects with the disease", 0.3, _PREVALENCE
    )
    prevalence_bound: float | None = _bound(
        "Prevalence bound", "0.5 for “most likely 30%, 95% sure below 50%”", _PREVALENCE
    )
    likely_sensitivity: float | None = _likely(
        "Likely sensitivity", "the reference test's sensitivity", 0.9, REFERENCE
    )
    sensitivity_bound: float | None = _bound(
        "Sensitivity bound", "0.8 for “most likely 90%, 95% sure above 80%”", REFERENCE
    )
    likely_specificity: float | None = _likely(
        "Likely specificity", "the reference test's specificity", 0.95, REFERENCE
    )
    specificity_bound: float | None = _bound(
        "Specificity bound", "0.9 for “most likely 95%, 95% sure above 90%”", REFERENCE
    )
    levels: int = option(
        "integer",
        "Tree levels",
        "How many times each class's distribution is halved.",
        default=LatentSettings.levels,
        limits=(1, 6),
        group=ADVANCED,
    )
    tree_weight: float | None = option(
        "number",
        "Tree weight",
        "The trees' c: the larger, the closer each class keeps to a skewed bell shape.",
        unset=f"{WEIGHT:g}, or {WEIGHT_BY_SHAPE:g} by shape alone",
        limits=(0.25, 1000),
        group=ADVANCED,
    )

    def __post_init__(self) -> None:
        settings = self.settings
        accuracies = [each for each in (settings.sensitivity, settings.specificity) if each]
        if accuracies and not self.reference:
            raise InputError(
                "The priors on sensitivity and specificity are about the reference test, but none "
                "is chosen. Choose it (--reference), or clear them."
            )
        if len(accuracies) == 2 and sum(each.mode for each in accuracies) <= 1:
            raise InputError(
                "The reference test's likely sensitivity and specificity add up to 1 or less, "
                "which is no better than tossing a coin. Check them."
            )

    def _belief(self, name: str) -> Belief | None:
        return belief(name, getattr(self, f"likely_{name}"), getattr(self, f"{name}_bound"))

    @property
    def settings(self) -> LatentSettings:
        beliefs = (self._belief(name) for name in ("prevalence", "sensitivity", "specificity"))
        prevalence, sensitivity, specificity = beliefs
        return LatentSettings(
            prevalence, sensitivity, specificity, self.levels, self.tree_weight, self.schedule
        )
