"""The options that analyses of rules share: the prevalence, and what makes a cut-off the best."""

from dataclasses import dataclass

from rocdesk.analyses.framework.settings import Design, Intervals
from rocdesk.analyses.shared.curves.options import replicates_option
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.intervals.proportions import COHORT, Prevalence
from rocdesk.options import option

CRITERIA = "Criteria"
FEWEST_REPLICATES = 200


@dataclass(frozen=True, kw_only=True)
class PrevalenceOptions(Design):
    prevalence: float | None = option(
        "number",
        "Prevalence",
        "The share with the disease where the test will be used, such as 0.05. A cohort needs "
        "none; on the command line, “sample” says that the study is one.",
        limits=(1e-6, 0.999),
        unset="not given",
    )

    @property
    def predictive(self) -> Prevalence:
        """What predictive values rest on, if anything."""
        return self.prevalence or (COHORT if self.design == "cohort" else None)

    def require_prevalence(self) -> None:
        """For an analysis that would otherwise take the sample's share of cases."""
        if self.design == "case-control" and not self.prevalence:
            raise ChoiceNeeded(
                "A case-control study does not show how common the disease is. Give the "
                "Prevalence (--prevalence)."
            )


@dataclass(frozen=True, kw_only=True)
class CriterionOptions(Intervals, PrevalenceOptions):
    sensitivity: float = option(
        "number",
        "Rule-out sensitivity",
        "The sensitivity that the rule-out cut-off must reach.",
        default=0.9,
        limits=(0.01, 0.999),
        group=CRITERIA,
    )
    specificity: float = option(
        "number",
        "Rule-in specificity",
        "The specificity that the rule-in cut-off must reach.",
        default=0.9,
        limits=(0.01, 0.999),
        group=CRITERIA,
    )
    cost_ratio: float | None = option(
        "number",
        "Cost of a missed case",
        "How many false alarms are as bad as one missed case. It needs the prevalence.",
        limits=(1e-6, 1e6),
        unset="none",
        group=CRITERIA,
    )
    replicates: int = replicates_option(fewest=0)

    def check_criteria(self) -> None:
        if self.cost_ratio and self.predictive is None:
            raise InputError(
                "The cheapest cut-off depends on how common the disease is. Give the Prevalence "
                "(--prevalence), or clear the cost of a missed case (--cost-ratio)."
            )
        if 0 < self.replicates < FEWEST_REPLICATES:
            raise InputError(
                f"Replicates (--replicates) must be at least {FEWEST_REPLICATES}, or 0 for no "
                "bootstrap."
            )
