"""The `two-by-two` analysis, which needs no data but a table's counts."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.yes_no.counts import MAIN, QUESTION, CountOptions, has_both_groups, result_of
from rocdesk.arrays import Integers
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import declared, option
from rocdesk.results.tree import Result
from rocdesk.task import Progress

_MOST = 1_000_000_000


def _box(label: str, row: str, column: str, **details: Any) -> Any:
    help = f"The number of {column.lower()} whose test was {row.lower()}."
    return option("integer", label, help, limits=(0, _MOST), box=(row, column), **details)


@dataclass(frozen=True, kw_only=True)
class _Boxes:
    true_positives: int | None = _box("True positives", "Positive", "Cases", unset="count")
    false_positives: int | None = _box("False positives", "Positive", "Controls", unset="count")
    false_negatives: int | None = _box("False negatives", "Negative", "Cases", unset="count")
    true_negatives: int | None = _box("True negatives", "Negative", "Controls", unset="count")
    indeterminate_cases: int = _box("Indeterminate cases", "Indeterminate", "Cases", default=0)
    indeterminate_controls: int = _box(
        "Indeterminate controls", "Indeterminate", "Controls", default=0
    )


@dataclass(frozen=True, kw_only=True)
class Options(CountOptions, _Boxes):
    """The counts are the options."""


@dataclass(frozen=True)
class Typed:
    counts: Integers

    @property
    def n(self) -> dict[str, int]:
        controls, cases = self.counts.sum(axis=0).tolist()
        return {"controls": controls, "cases": cases}

    def describe(self) -> str:
        return f"The counts add up to {writeup.group_sizes(self.n['cases'], self.n['controls'])}."


def prepare(table: None, options: Options) -> Typed:
    for each in declared(_Boxes):
        if getattr(options, each.name) is None:
            raise ChoiceNeeded(f"Type the number of {each.label.lower()} ({each.flag}), even if 0.")
    counts = np.array(
        [
            [options.true_negatives, options.false_negatives],
            [options.false_positives, options.true_positives],
            [options.indeterminate_controls, options.indeterminate_cases],
        ]
    )
    if not has_both_groups(counts):
        absent = "controls" if counts[:2, 1].any() else "cases"
        raise InputError(f"No {absent} have a positive or a negative result. Check the counts.")
    return Typed(counts)


def run(sample: Typed, options: Options, progress: Progress) -> Result:
    result = result_of(sample.counts, "", options)
    return replace(
        result,
        title="Accuracy from a 2 × 2 table",
        methods=writeup.paragraph("Accuracy was computed from the table's counts.", result.methods),
        findings=writeup.paragraph(writeup.included(sample.n), result.findings),
    )


ANALYSIS = Analysis(
    name="two-by-two",
    question=QUESTION,
    method="Type in the four counts",
    options=Options,
    prepare=prepare,
    run=run,
    is_quick=lambda sample, options: True,
    needs_data=False,
    main=MAIN,
)
