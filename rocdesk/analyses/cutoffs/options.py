"""The options of the analysis of cut-offs."""

from dataclasses import dataclass

from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared.curves.options import prevalence_option, replicates_option
from rocdesk.analyses.shared.rules import source
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.data.table.table import Table as Data
from rocdesk.errors import InputError
from rocdesk.models.intervals.proportions import Counted
from rocdesk.options import option

CRITERIA = "Criteria"
FEWEST_REPLICATES = 200


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, source.SourceOptions):
    prevalence: float | None = prevalence_option()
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
    cutoff: tuple[float, ...] = option(
        "numbers",
        "Own cut-offs",
        "Cut-offs that were fixed before seeing these data. For an ordered marker, name a "
        " category or its code.",
        default=(),
        scale_of="marker",
        group=CRITERIA,
    )
    chosen_cutoff: float | None = option(
        "number",
        "Cut-off chosen on these data",
        "One that you picked after seeing these data, as by dragging. It is the one reported.",
        source="marker",
        scale_of="marker",
        unset="none",
        group=CRITERIA,
    )
    edges: tuple[float, ...] = option(
        "numbers",
        "Interval edges",
        "Where to divide the marker for interval likelihood ratios; by default, at its quintiles.",
        default=(),
        scale_of="marker",
        group=CRITERIA,
    )
    replicates: int = replicates_option(fewest=0)

    @property
    def counted(self) -> Counted:
        return Counted(self.level, self.classical)

    @property
    def given_cutoffs(self) -> list[float]:
        """The one to report comes first."""
        chosen = [] if self.chosen_cutoff is None else [self.chosen_cutoff]
        return list(dict.fromkeys([*chosen, *self.cutoff]))


def prepare(table: Data, options: Options) -> TwoGroups:
    if options.cost_ratio and options.prevalence is None:
        raise InputError(
            "The cheapest cut-off depends on how common the disease is. Give the Prevalence "
            "(--prevalence), or clear the cost of a missed case (--cost-ratio)."
        )
    if 0 < options.replicates < FEWEST_REPLICATES:
        raise InputError(
            f"Replicates (--replicates) must be at least {FEWEST_REPLICATES}, or 0 for no "
            "bootstrap."
        )
    return two_groups(table, options)
