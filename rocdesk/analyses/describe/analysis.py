"""The `describe` analysis: a paper's Table 1."""

from collections.abc import Iterator, Sequence

import numpy as np

from rocdesk.analyses.describe import figures, table, text
from rocdesk.analyses.describe.entries import Entry, entry_of, estimates_of, unshown_of
from rocdesk.analyses.describe.options import Options
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.data.samples.characteristics import Characteristics, Continuous, characteristics
from rocdesk.data.text.lists import series, shortened
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Block, Estimate, Note, Result, Section, Suggestion
from rocdesk.task import Progress

_MOST_CODES = 7
_MOST_FAULTS = 5
_QUICK_VARIABLES, _QUICK_CELLS = 100, 2_000_000


def _labels(variables: Sequence[Continuous]) -> str:
    return shortened([vocabulary.label(each.name) for each in variables], 8)


def _may_be_codes(variable: Continuous) -> bool:
    """Whether it has a few small whole numbers, each of them several times over."""
    values = np.concatenate(variable.groups)
    if variable.takes_other_summary or np.abs(values).max() > 10 or np.any(values % 1):
        return False
    return np.unique(values).size <= min(_MOST_CODES, values.size / 3)


def _offer(continuous: Sequence[Continuous], options: Options) -> Iterator[Note]:
    if coded := list(filter(_may_be_codes, continuous)):
        listed = [*options.categorical, *(each.name for each in coded)]
        yield Note(
            f"These have only a few whole values, and may be grades or codes: {_labels(coded)}. "
            "List them under “Numbers that are categories” to count each value.",
            Suggestion("Show them as categories", {"categorical": listed}),
            is_offer=True,
        )


def _plots(sample: Characteristics, entries: Sequence[Entry], options: Options) -> list[Block]:
    drawable = [
        (x.variable, x.summaries[1:]) for x in entries if isinstance(x.variable, Continuous)
    ]
    names = text.group_names(sample)
    blocks: list[Block] = [
        figures.box_plot(variable, summaries, names, options.axis)
        for variable, summaries in drawable[: figures.MOST_PLOTS]
    ]
    if len(drawable) > figures.MOST_PLOTS:
        blocks.append(
            Note(
                f"Only the first {figures.MOST_PLOTS} of the {len(drawable):,} continuous "
                "variables are plotted. To see others, choose them under “Variables”."
            )
        )
    return blocks


def _warnings(
    sample: Characteristics, continuous: Sequence[Continuous], options: Options
) -> Iterator[str]:
    yield from (f"A column was passed over. {fault}" for fault in sample.faults[:_MOST_FAULTS])
    if sample.repeated:
        yield (
            f"Some rows share a value of {series(map(vocabulary.label, sample.repeated))}. Each "
            "row is counted as an independent subject: if subjects have several rows, filter the "
            "data to one each."
        )
    for variable in continuous:
        if variable.beyond_limits:
            yield (
                f"Numbers stand in for {formats.counted(variable.beyond_limits, 'value')} of "
                f"{vocabulary.label(variable.name)} beyond a detection limit. They affect the "
                "mean, the SD and any median or quartile that falls among them."
            )
    linear = [each for each in continuous[: figures.MOST_PLOTS] if not figures.is_positive(each)]
    if options.axis == "log" and linear:
        yield (
            "A logarithmic axis has no place for zero or negative values, so the axis is linear "
            f"for {_labels(linear)}."
        )


def run(sample: Characteristics, options: Options, progress: Progress) -> Result:
    entries: list[Entry] = []
    estimates: dict[str, Estimate] = {}
    for done, variable in enumerate(sample.variables):
        progress.report(done / len(sample.variables), "Summarising")
        entries.append(entry_of(variable, sample, options))
        estimates |= estimates_of(entries[-1], options.comparison)
    continuous = [each for each in sample.variables if isinstance(each, Continuous)]
    main: list[Block] = [table.table_one(sample, entries, options), *_offer(continuous, options)]
    sections = [Section("Characteristics", main)]
    if plots := _plots(sample, entries, options):
        sections.append(Section("Distributions", plots))
    return Result(
        title=text.title(sample),
        summary=f"The table describes {formats.counted(len(entries), 'characteristic')} of "
        f"{sum(sample.sizes):,} subjects, in all and in each group.",
        estimates=estimates,
        headline=None,
        sections=sections,
        warnings=[Note(each) for each in _warnings(sample, continuous, options)],
        details={
            "variables": [each.name for each in sample.variables],
            "passed_over": dict(sample.passed_over),
            "tests": {each.variable.name: each.test.name for each in entries if each.test},
        },
        methods=text.methods(sample, entries, options),
        findings=text.findings(sample, entries),
        unshown=[key for entry in entries for key in unshown_of(entry)],
    )


def _is_quick(sample: Characteristics, options: Options) -> bool:
    count = len(sample.variables)
    return count <= _QUICK_VARIABLES and count * sum(sample.sizes) <= _QUICK_CELLS


ANALYSIS = Analysis(
    name="describe",
    question="Who was in the study?",
    method="Table 1 (characteristics by status)",
    options=Options,
    prepare=characteristics,
    run=run,
    is_quick=_is_quick,
    main=(table.KEY,),
)
