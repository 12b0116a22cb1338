"""The `yes-no` analysis."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis, Level
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared.rules import sentences
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.rules.options import PrevalenceOptions
from rocdesk.data.samples.coding import plain_positive
from rocdesk.data.samples.panel import Status
from rocdesk.data.samples.roles import role
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import listed
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.intervals.proportions import Counted
from rocdesk.options import option
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Crosstab, Estimate, Interval, Note, Result, Section
from rocdesk.results.vocabulary import label
from rocdesk.task import Progress


@dataclass(frozen=True, kw_only=True)
class Roles:
    marker: str | None = role("marker")
    test_positive: str | None = option(
        "category", "Positive result", "The test's value that points to disease.", source="marker"
    )
    status: str | None = role("status")
    positive: str | tuple[str, ...] | None = role("positive")
    negative: str | tuple[str, ...] | None = role("negative")


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, Level, PrevalenceOptions, Roles):
    """The test is as it is, so there is little to choose."""


@dataclass(frozen=True)
class TwoByTwo:
    """`found` cases and `false` controls have the positive `result`."""

    marker: str
    result: str
    status: Status
    found: int
    false: int
    cases: int
    controls: int

    @property
    def n(self) -> dict[str, int]:
        return self.status.n(self.controls, self.cases)

    def describe(self) -> str:
        excluded = self.n["excluded"]
        return (
            f"{self.status.describe(self.controls, self.cases)} Positive if {label(self.marker)} = "
            f"{self.result}."
            + (
                f" Excluded for a missing value: {formats.counted(excluded, 'row')}."
                if excluded
                else ""
            )
        )


def prepare(table: Table, options: Options) -> TwoByTwo:
    if options.marker is None:
        raise ChoiceNeeded("Choose the column with the test's results (--marker).")
    status, marker = (
        Status.read(table, options.status, options.positive, options.negative),
        table.find(options.marker),
    )
    if marker == status.column:
        raise InputError(f"“{marker}” is both the marker and the status. Pick two columns.")
    codes, names = table.categories(marker)
    if len(names) != 2:
        raise InputError(
            f"“{marker}” has {formats.counted(len(names), 'different value')} ({listed(names)}), "
            "but a yes/no test has two. For a graded result, use the analysis of cut-offs."
        )
    keys, chosen = list(map(category_key, names)), options.test_positive or plain_positive(names)
    chosen = chosen and table.column(marker).labels.label_of(chosen)
    if chosen is None or category_key(chosen) not in keys:
        raise (ChoiceNeeded if chosen is None else InputError)(
            f"“{marker}” has the values {listed(names)}. Choose the one that points to disease "
            "under “Positive result” (--test-positive)."
        )
    index = keys.index(category_key(chosen))
    controls, cases = status.rows(codes >= 0, f"a value of “{marker}”")
    found, false = (int(np.count_nonzero(codes[rows] == index)) for rows in (cases, controls))
    return TwoByTwo(marker, names[index], status, found, false, cases.size, controls.size)


def _in_percent(rate: Estimate) -> Estimate:
    """A headline is otherwise written as a proportion."""
    limits = formats.cell(Interval(rate.lower, rate.upper, "rate"))
    text = f"{rate.label} {formats.rate(rate.estimate or 0)}"
    return replace(rate, text=text, limits_text=f"{formats.interval_name(rate)} {limits}")


def run(sample: TwoByTwo, options: Options, progress: Progress) -> Result:
    counts = sample.found, sample.false, sample.cases, sample.controls
    estimates = rule_tables.counted_estimates(
        *counts, options.predictive, Counted(options.level, options.classical)
    )
    if vocabulary.current().percent:
        estimates["sensitivity"] = _in_percent(estimates["sensitivity"])
    note = rule_tables.prevalence_note(options.predictive)
    backwards = sample.found * sample.controls < sample.false * sample.cases
    warning = Note("Controls test positive more often than cases. Check which result is positive.")
    tables = [
        rule_tables.counts_table(*counts),
        rule_tables.measures_table("Accuracy of the test", estimates, note),
    ]
    return Result(
        title=f"{label(sample.marker)}: accuracy as a yes/no test",
        summary=f"The test finds {sample.found:,} of {sample.cases:,} cases, and clears "
        f"{sample.controls - sample.false:,} of {sample.controls:,} controls: a specificity of "
        f"{rule_tables.rate_text(estimates['specificity'])}.",
        estimates=estimates,
        headline="sensitivity",
        sections=[Section("The 2 × 2 table", tables)],
        crosstabs=[Crosstab(f"{label(sample.marker)} = {sample.result}", *counts)],
        warnings=[warning] if backwards else [],
        methods=writeup.paragraph(
            writeup.coding(sample.status),
            f"The test was positive when {label(sample.marker)} had the value “{sample.result}”.",
            writeup.missing(sample.n["excluded"]),
            sentences.predictive_values(options.predictive),
        ),
        findings=writeup.paragraph(
            writeup.included(sample.n),
            f"The test gave {sentences.crosstab(*counts)}.",
            sentences.accuracy(estimates),
        ),
    )


ANALYSIS = Analysis(
    name="yes-no",
    question="How good is a yes/no test?",
    method="Yes/no test (2 × 2 table)",
    options=Options,
    prepare=prepare,
    run=run,
    is_quick=lambda sample, options: True,
    main=("Accuracy of the test",),
)
