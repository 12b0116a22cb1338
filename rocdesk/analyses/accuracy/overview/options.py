"""The options of `accuracy`, and the markers that they ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rocdesk.analyses.shared.rules import optimal
from rocdesk.analyses.shared.rules.options import CRITERIA
from rocdesk.data.samples.markers import Markers, markers
from rocdesk.data.samples.panel import PanelRoles
from rocdesk.data.table.named_values import score_of
from rocdesk.data.table.table import Table, find_name
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import Option, option

CRITERION_NAMES = {
    "youden": "Youden index",
    "corner": "Closest to the corner",
    "rule-out": "A sensitivity to reach",
    "rule-in": "A specificity to reach",
    "cost": "Least cost",
}
_NUMBER = Option("number", "A fixed cut-off", "", name="cutoff")


@dataclass(frozen=True, kw_only=True)
class Options(optimal.Options, PanelRoles):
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
    cutoff: tuple[str, ...] = option(
        "texts",
        "Fixed cut-offs",
        "Cut-offs that were fixed before seeing these data, such as “s100b=0.2; wfns=4”. With one "
        "marker, the value alone will do.",
        default=(),
        unset="none",
    )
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

    markers: Markers
    fixed: Mapping[str, float]

    @property
    def n(self) -> dict[str, int]:
        return self.markers.n

    def describe(self) -> str:
        return self.markers.describe()


def _fixed_cutoffs(table: Table, names: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    fixed: dict[str, float] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.rpartition("="))
        if name.endswith(("<", ">")) or (not name and any(sign in value for sign in "<>≤≥")):
            raise InputError(
                f"Write the cut-off “{text}” (--cutoff) as a marker, =, and a value. The direction "
                "and “Positive if” (--positive-if) say which side of it is positive."
            )
        if not name and len(names) > 1:
            raise InputError(
                f"Say which marker the cut-off “{text}” (--cutoff) is for, as in {names[0]}={text}."
            )
        name = find_name("This analysis", names, name or names[0], "marker")
        if name in fixed or not value:
            raise InputError(f"Give “{name}” one fixed cut-off (--cutoff), or none.")
        column = table.whole_column(name)
        fixed[name] = score_of(column, value) if column.kind == "ordered" else _NUMBER.parse(value)
    return fixed


def prepare(table: Table, options: Options) -> Study:
    found = markers(table, options, options.group)
    if options.criterion == "cost" and not options.cost_ratio:
        raise ChoiceNeeded("Give the cost of a missed case (--cost-ratio), under Criteria.")
    options.check_criteria()
    return Study(found, _fixed_cutoffs(table, list(found.samples), options.cutoff))
