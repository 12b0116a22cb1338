"""The options that are set once for a whole project: its study, its words and its style."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rocdesk.data.table.column import Column
from rocdesk.models.intervals import wald
from rocdesk.options import declared, option
from rocdesk.results.tree import Estimate
from rocdesk.results.vocabulary import Vocabulary


def _setting(kind: Any, label: str, help: str, **details: Any) -> Any:
    return option(kind, label, help, project_wide=True, **details)


@dataclass(frozen=True, kw_only=True)
class Intervals:
    """For an analysis that has classical counterparts of its intervals."""

    intervals: str = _setting(
        "choice",
        "Intervals",
        "Classical ones are what pROC, MedCalc and SPSS print: DeLong's, and Clopper and "
        "Pearson's.",
        default="recommended",
        choices={"recommended": "Recommended", "classical": "Classical"},
    )

    @property
    def classical(self) -> bool:
        return self.intervals == "classical"

    def area(self, estimate: Estimate, largest: float = 1.0) -> Estimate:
        """An empirical area with the chosen kind of interval, if its variance allows that."""
        is_wald = self.classical and estimate.standard_error
        return wald.of_area(estimate, largest) if is_wald else estimate


@dataclass(frozen=True, kw_only=True)
class Design:
    """For an analysis that needs a prevalence."""

    design: str | None = _setting(
        "choice",
        "Study design",
        "In a cohort or a consecutive series, the share of cases is the prevalence. In a "
        "case-control study it is not. The answer holds for the whole project.",
        choices={"cohort": "Cohort", "case-control": "Case-control"},
        unset="not stated",
    )


@dataclass(frozen=True, kw_only=True)
class GroupNames:
    """They hold for all analyses with the same cases and controls, and for no other."""

    cases_name: str | None = _setting(
        "text", "Name of the cases", "For tables and figures, such as Poor outcome.", unset="Cases"
    )
    controls_name: str | None = _setting(
        "text", "Name of the controls", "Such as Good outcome.", unset="Controls"
    )


@dataclass(frozen=True, kw_only=True)
class Style:
    condition: str = _setting(
        "choice",
        "Cases have",
        "What sentences call the condition that the test is to find.",
        default="disease",
        choices={"disease": "A disease", "outcome": "An outcome"},
    )
    rates: str = _setting(
        "choice",
        "Rates as",
        "How sensitivity, specificity and predictive values are written, but not an AUC.",
        default="proportion",
        choices={"proportion": "Proportions", "percent": "Per cent"},
    )
    digits: str = _setting(
        "choice",
        "Digits",
        "The decimals of a proportion. A percentage has two fewer.",
        default="3",
        choices={"2": "2 (0.73; 63%)", "3": "3 (0.731; 63.4%)", "4": "4 (0.7314; 63.41%)"},
    )


@dataclass(frozen=True, kw_only=True)
class Words(Style, GroupNames):
    """They reach every analysis, by way of its `Vocabulary`."""

    def vocabulary(self, columns: Sequence[Column]) -> Vocabulary:
        """A label that would not tell its column from another is passed over."""
        uses = Counter(each.label or each.name for each in columns)
        return Vocabulary(
            self.controls_name or "",
            self.cases_name or "",
            "disease" if self.condition == "disease" else "the outcome",
            int(self.digits),
            self.rates == "percent",
            {each.name: each.label for each in columns if each.label and uses[each.label] == 1},
            {each.name: each.unit for each in columns if each.unit},
        )


@dataclass(frozen=True, kw_only=True)
class Page:
    """They act only when a document is written, and so put no result out of date."""

    decimal_mark: str = _setting(
        "choice",
        "Decimal mark",
        "In manuscripts, reports and exported figures.",
        default="point",
        choices={"point": "Point (0.73)", "comma": "Comma (0,73)", "raised": "Raised point (0·73)"},
    )
    paper: str = _setting(
        "choice",
        "Paper",
        "The page size of PDF and Word documents.",
        default="a4",
        choices={"a4": "A4", "letter": "US Letter"},
    )


@dataclass(frozen=True, kw_only=True)
class Settings(Page, Style, Intervals, Design):
    """All of them."""


(INTERVALS,), (DESIGN,) = declared(Intervals), declared(Design)
NAMES, WORDS, SETTINGS = declared(GroupNames), declared(Words), declared(Settings)
