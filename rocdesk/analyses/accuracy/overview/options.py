"""The options of `accuracy`, and the markers that they ask for."""

from collections.abc import Mapping
from dataclasses import dataclass

from rocdesk.analyses.shared.rules import optimal
from rocdesk.analyses.shared.rules.fixed import fixed_cutoffs, fixed_cutoffs_option
from rocdesk.analyses.shared.rules.options import CRITERIA
from rocdesk.data.samples.markers import Markers, markers
from rocdesk.data.samples.panel import PanelRoles
from rocdesk.data.samples.partly_verified.sample import VerificationRoles
from rocdesk.data.samples.sets import Sets, ValidationRoles, sets
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded
from rocdesk.options import option

CRITERION_NAMES = {
    "youden": "Youden index",
    "corner": "Closest to the corner",
    "rule-out": "A sensitivity to reach",
    "rule-in": "A specificity to reach",
    "cost": "Least cost",
}


@dataclass(frozen=True, kw_only=True)
class Options(optimal.Options, VerificationRoles, ValidationRoles, PanelRoles):
    overlay: tuple[str, ...] = option(
        "choices",
        "Compare with",
        "Beside a model, also draw the curve of the data as they are, and give its AUC.",
        default=(),
        choices={"empirical": "The empirical curve"},
    )
    criterion: str = option(
        "choice",
        "Cut-off chosen by",
        "How to choose each cut-off that was not fixed in advance.",
        default="youden",
        choices=CRITERION_NAMES,
    )
    group: str | None = option(
        "column",
        "Compare subgroups of",
        "Also give the accuracy in each group of this column, and test whether it differs.",
        optional=True,
        unset="none",
    )
    cutoff: tuple[str, ...] = fixed_cutoffs_option()
    positive_if: str = option(
        "choice",
        "Positive if",
        "Whether a result that equals the cut-off is positive.",
        default="at-or-beyond",
        choices={"at-or-beyond": "At or beyond the cut-off (≥)", "beyond": "Beyond it (>)"},
        group=CRITERIA,
    )

    @property
    def is_strict(self) -> bool:
        return self.positive_if == "beyond"

    @property
    def criterion_key(self) -> str:
        """As `optimal` names it."""
        return self.criterion.replace("-", "_")


def unused(options: Options) -> list[str]:
    needed = {"sensitivity": "rule-out", "specificity": "rule-in", "cost_ratio": "cost"}
    idle = [name for name, criterion in needed.items() if options.criterion != criterion]
    return [*idle, "overlay"] if options.method == "empirical" else idle


@dataclass(frozen=True)
class Study:
    """The markers, and the cut-offs that were `fixed` for some of them."""

    sets: Sets[Markers]
    fixed: Mapping[str, float]

    @property
    def markers(self) -> Markers:
        """In the subjects from whom cut-offs are derived."""
        return self.sets.derivation

    @property
    def n(self) -> dict[str, int]:
        return self.sets.n

    def describe(self) -> str:
        return self.sets.describe()


def prepare(table: Table, options: Options) -> Study:
    found = sets(
        table,
        options,
        list(options.marker),
        lambda part: markers(part, options, options.group),
        lambda part, _: markers(part, options, None),
    )
    if options.criterion == "cost" and not options.cost_ratio:
        raise ChoiceNeeded("Give the cost of a missed case (--cost-ratio), under Criteria.")
    options.check_criteria()
    return Study(found, fixed_cutoffs(table, list(found.derivation.samples), options.cutoff))
