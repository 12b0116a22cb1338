"""The options of `sample-size`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rocdesk.analyses.framework.analysis import Level
from rocdesk.arrays import Floats
from rocdesk.models.planning.power import MOST_SUBJECTS
from rocdesk.options import option

_DESIGN = "Design"


def _number(label: str, help: str, default: float, low: float, high: float, group: str = "") -> Any:
    return option("number", label, help, default=default, limits=(low, high), group=group)


@dataclass(frozen=True, kw_only=True)
class _Planning:
    goal: str = option(
        "choice",
        "Goal",
        "What the study is to show.",
        default="auc",
        choices={
            "auc": "AUC above a value",
            "auc-width": "AUC to a given width",
            "two-aucs": "Two AUCs differ",
            "accuracy": "Sensitivity, specificity above values",
            "accuracy-width": "Sensitivity, specificity to a width",
            "two-tests": "Two yes/no tests, in the same subjects",
        },
    )
    power: float = _number("Power", "The chance that the test succeeds.", 0.8, 0.5, 0.999)
    width: float = _number("Interval width", "From the lower limit to the upper.", 0.1, 0.002, 0.5)
    cases: int | None = option(
        "integer",
        "Cases",
        "Give a number of cases to find what it achieves, instead of the number needed.",
        limits=(2, MOST_SUBJECTS),
        unset="as needed",
    )
    auc: float = _number("Expected AUC", "What you expect of the test.", 0.8, 0.501, 0.995)
    null_auc: float = _number(
        "AUC to beat", "The value to exceed, or the other test's AUC.", 0.5, 0.5, 0.995
    )
    correlation: float = _number(
        "Correlation",
        "Between two AUCs on the same subjects, with 0 for separate groups; or between two yes/no "
        "tests within the cases and within the controls, where 0 is cautious.",
        0.0,
        0,
        0.99,
    )
    sensitivity: float = _number(
        "Expected sensitivity", "What you expect of the test.", 0.9, 0.01, 0.999
    )
    null_sensitivity: float = _number(
        "Sensitivity to beat",
        "The lowest acceptable value, or the other test's.",
        0.75,
        0.01,
        0.999,
    )
    specificity: float = _number(
        "Expected specificity", "What you expect of the test.", 0.9, 0.01, 0.999
    )
    null_specificity: float = _number(
        "Specificity to beat",
        "The lowest acceptable value, or the other test's.",
        0.75,
        0.01,
        0.999,
    )
    margin: float = _number(
        "Margin",
        "For non-inferiority: by how much the test may fall short of the other.",
        0.0,
        0,
        0.5,
    )
    ratio: float = _number(
        "Controls per case",
        "In a cohort, (1 − prevalence) / prevalence.",
        1.0,
        0.01,
        10_000,
        _DESIGN,
    )
    alpha: float = _number(
        "Significance level", "The chance of a false claim.", 0.05, 1e-6, 0.2, _DESIGN
    )
    sides: str = option(
        "choice", "Test", "Whether that chance is split between two tails.",
        default="two", choices={"two": "Two-sided", "one": "One-sided"}, group=_DESIGN,
    )  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Options(Level, _Planning):
    def unused(self) -> set[str]:
        test, width = {"power", "alpha", "sides"}, {"width", "level"}
        rates = {"sensitivity", "specificity"}
        used = {
            "auc": {"auc", "null_auc", *test},
            "auc-width": {"auc", *width},
            "two-aucs": {"auc", "null_auc", "correlation", *test},
            "accuracy": {"null_sensitivity", "null_specificity", *rates, *test},
            "accuracy-width": rates | width,
        }
        used["two-tests"] = {"correlation", "margin", *used["accuracy"]}
        return set().union(*used.values()) - used[self.goal]

    def controls(self, cases: Floats) -> Floats:
        return np.maximum(np.ceil(np.round(self.ratio * cases, 9)), 2)
