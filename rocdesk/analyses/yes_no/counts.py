"""The result of a yes/no test from its counts, whether they were typed or came from data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Level
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared.figures.post_test import post_test_figure
from rocdesk.analyses.shared.rules import sentences
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.rules.options import PrevalenceOptions
from rocdesk.arrays import Integers
from rocdesk.data.samples.verdicts import INDETERMINATE, NEGATIVE, POSITIVE
from rocdesk.models.intervals.proportions import COHORT, Counted
from rocdesk.results import vocabulary
from rocdesk.results.tree import Block, Branch, Crosstab, Estimate, Note, Result, Section, Table
from rocdesk.results.vocabulary import stard_groups

QUESTION = "How good is a yes/no test?"
MAIN = ("Accuracy of the test", "Subjects in this sample")
ROWS = {POSITIVE: "Positive", NEGATIVE: "Negative", INDETERMINATE: "Indeterminate"}
BOTH_WAYS = (
    "Accuracy is given for the conclusive results, and with indeterminate ones counted as positive "
    "and as negative (Simel et al., 1987)."
)
BACKWARDS = Note("Controls test positive more often than cases. Check which result is positive.")
TREATMENTS = {
    "": "Left out",
    "[indeterminate=positive]": "Counted as positive",
    "[indeterminate=negative]": "Counted as negative",
}


@dataclass(frozen=True, kw_only=True)
class CountOptions(Intervals, Level, PrevalenceOptions):
    """The test is as it is, so there is little to choose."""


def branches(counts: Integers) -> list[Branch]:
    """`counts` has a row for each verdict, and a column for each of the controls and the cases.

    Any third column counts those who were not verified.
    """
    names = (*stard_groups()[::-1], "No reference standard")
    return [
        Branch(
            f"Index test {name.lower()}",
            int(counts[verdict].sum()),
            {names[x]: int(counts[verdict, x]) for x in (1, 0, 2)[: counts.shape[1]]},
        )
        for verdict, name in ROWS.items()
        if verdict < len(counts) and counts[verdict].any()
    ]


def _tables(counts: Integers) -> Iterator[tuple[int, int, int, int]]:
    """As `Crosstab` counts, under each of the `TREATMENTS` that there is a call for."""
    positive, unclear, everyone = counts[POSITIVE], counts[INDETERMINATE], counts.sum(axis=0)
    ways = [(positive, everyone - unclear), (positive + unclear, everyone), (positive, everyone)]
    for called, sizes in ways if unclear.any() else ways[:1]:
        (false, found), (controls, cases) = called.tolist(), sizes.tolist()
        yield found, false, cases, controls


def measures(counts: Integers, options: CountOptions) -> dict[str, dict[str, Estimate]]:
    """By the keys of the `TREATMENTS`."""
    counted = Counted(options.level, options.classical)
    return {
        ending: rule_tables.counted_estimates(*table, options.predictive, counted)
        for ending, table in zip(TREATMENTS, _tables(counts), strict=False)
    }


def both_ways(ways: Mapping[str, Mapping[str, Estimate]]) -> str:
    return writeup.paragraph(
        *(
            f"With indeterminate results {TREATMENTS[ending].lower()}, sensitivity was "
            f"{rule_tables.rate_text(own['sensitivity'])} and specificity "
            f"{rule_tables.rate_text(own['specificity'])}."
            for ending, own in ways.items()
            if ending
        )
    )


def treatments_table(ways: Mapping[str, Mapping[str, Estimate]], note: str) -> Table:
    columns = {TREATMENTS[ending]: own for ending, own in ways.items()}
    note = writeup.paragraph("The columns differ in how indeterminate results count.", note)
    return rule_tables.side_by_side(MAIN[0], columns, note, MAIN[0])


def counts_table(counts: Integers) -> Table:
    shown = [1, 0, 2][: counts.shape[1]]
    rows = {ROWS[x]: counts[x, shown] for x in ROWS if x != INDETERMINATE or counts[x].any()}
    columns = [*vocabulary.groups()[::-1], "Not verified"][: len(shown)]
    return rule_tables.crossed(MAIN[1], "Test", rows, columns)


def result_of(counts: Integers, rule: str, options: CountOptions) -> Result:
    """It lacks its title, and the sentences on who was studied. `counts` are as for `branches`."""
    ways, conclusive = measures(counts, options), next(_tables(counts))
    estimates = {name + ending: x for ending, own in ways.items() for name, x in own.items()}
    (found, false, cases, controls), plain = conclusive, ways[""]
    unclear, note = (
        int(counts[INDETERMINATE].sum()),
        rule_tables.prevalence_note(options.predictive),
    )
    summary = (
        f"The test finds {found:,} of {cases:,} cases, and clears {controls - false:,} of "
        f"{controls:,} controls: a specificity of {rule_tables.rate_text(plain['specificity'])}."
    )
    accuracy, told = rule_tables.measures_table(MAIN[0], plain, note), ""
    if unclear:
        share = Counted(options.level, options.classical).estimate(
            "Indeterminate", unclear, int(counts.sum())
        )
        estimates["indeterminate"] = share
        estimates["sensitivity"] = replace(plain["sensitivity"], label="Sensitivity if conclusive")
        told = writeup.paragraph(
            f"A further {writeup.was(unclear, 'result')} indeterminate, a share of "
            f"{rule_tables.rate_text(share)}.",
            both_ways(ways),
        )
        summary += f" {told}"
        accuracy = treatments_table(ways, note)
    estimates["sensitivity"] = rule_tables.rate_headline(estimates["sensitivity"])
    prevalence = cases / (cases + controls) if options.predictive == COHORT else options.prevalence
    blocks: list[Block] = [
        post_test_figure(plain, prevalence, bool(unclear)),
        counts_table(counts),
        replace(accuracy, wide=True),
    ]
    return Result(
        title="",
        summary=summary,
        estimates=estimates,
        headline="sensitivity",
        sections=[Section("The 2 × 2 table", blocks)],
        crosstabs=[Crosstab(rule, *conclusive)],
        branches=branches(counts) if unclear else (),
        warnings=[BACKWARDS] if found * controls < false * cases else [],
        methods=writeup.paragraph(
            unclear and BOTH_WAYS,
            sentences.predictive_values(options.predictive),
        ),
        findings=writeup.paragraph(
            f"The test gave {sentences.crosstab(*conclusive)}.",
            sentences.accuracy(plain, "Among these, sensitivity" if unclear else "Sensitivity"),
            told,
        ),
    )


def has_both_groups(counts: Integers) -> bool:
    """Among the conclusive results."""
    return bool(np.all(counts[NEGATIVE] + counts[POSITIVE]))
