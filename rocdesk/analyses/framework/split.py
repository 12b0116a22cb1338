"""Any analysis, run once for each category of a column, as one result."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import Sample, value_text
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import Option
from rocdesk.results import formats, tree, vocabulary
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Note, Result, Section
from rocdesk.task import Progress

MOST_GROUPS = 20
SPLIT_BY = Option(
    "column",
    "Split by",
    "Run the analysis separately in each category of this column.",
    unset="none",
    optional=True,
    name="split_by",
)


class _Job(Protocol):
    @property
    def sample(self) -> Sample: ...

    @property
    def is_quick(self) -> bool: ...

    def run(self, progress: Progress) -> Result: ...


class _Share(Progress):
    """One group's part of the whole run."""

    def __init__(self, whole: Progress, label: str, done: int, total: int) -> None:
        self._whole, self._label, self._done, self._total = whole, label, done, total

    def check(self) -> None:
        self._whole.check()

    def report(self, fraction: float | None, text: str) -> None:
        self._whole.report((self._done + (fraction or 0)) / self._total, f"{self._label}: {text}")

    def preview(self, build: Callable[[], Section]) -> None:
        self._whole.preview(lambda: replace(build(), title=self._label))


@dataclass(frozen=True)
class Split:
    """`refusals` say why a category has no job; `unplaced` counts subjects without a category."""

    column: str
    jobs: Mapping[str, _Job]
    refusals: Mapping[str, str]
    unplaced: int
    remarks: Sequence[str]

    @property
    def n(self) -> dict[str, int]:
        total: Counter[str] = Counter()
        for job in self.jobs.values():
            total.update(job.sample.n)
        total["excluded"] += self.unplaced
        return dict(total)

    @property
    def label(self) -> str:
        return vocabulary.label(self.column)

    def describe(self) -> str:
        text = f"Split by {self.label} into {formats.counted(len(self.jobs), 'group')}."
        return " ".join([text, *self.remarks])

    def run(self, progress: Progress) -> Result:
        labels = {name: value_text(self.column, name) for name in (*self.jobs, *self.refusals)}
        results = {
            name: job.run(_Share(progress, labels[name], done, len(self.jobs)))
            for done, (name, job) in enumerate(self.jobs.items())
        }
        warnings = [
            Note(f"{labels[n]} was not analysed. {why}") for n, why in self.refusals.items()
        ]
        estimates: dict[str, tree.Estimate] = {}
        draws: dict[str, Floats] = {}
        sections = list(_overview(self.column, results))
        for name, result in results.items():
            tag = f"[{self.column}={name}]"
            estimates |= {key + tag: each for key, each in result.estimates.items()}
            draws |= {key + tag: each for key, each in result.draws.items()}
            warnings += [replace(w, text=f"{labels[name]}: {w.text}") for w in result.warnings]
            sections += _sections(labels[name], f"{self.column} = {name}", tag, result)
        return Result(
            title=f"{next(iter(results.values())).title}, by {self.label}",
            summary="Each group is analysed on its own. This is no test of whether they differ.",
            estimates=estimates,
            headline=None,
            sections=sections,
            warnings=warnings,
            details={
                f"{self.column} = {name}": {**each.details, "n": each.n}
                for name, each in results.items()
            },
            methods=self._methods({labels[name]: each.methods for name, each in results.items()}),
            findings=writeup.paragraph(
                *(
                    f"The results for {labels[name]} were as follows. {each.findings}"
                    for name, each in results.items()
                ),
                *(f"The group {labels[name]} could not be analysed." for name in self.refusals),
            ),
            draws=draws,
        )

    def _methods(self, texts: Mapping[str, str]) -> str:
        return writeup.paragraph(
            f"The analysis was run separately for each value of {self.label}, with no test of "
            "differences between these groups.",
            *self.remarks,
            "What follows holds in each group, unless some are named.",
            writeup.merged(texts),
        )


def _overview(column: str, results: Mapping[str, Result]) -> Iterator[Section]:
    rows = [
        [name, *formats.headline(result.estimates[result.headline])]
        for name, result in results.items()
        if result.headline
    ]
    if rows:
        headings = [vocabulary.label_and_unit(column), "Estimate", "Interval"]
        yield Section("Overview", [tree.Table("", headings, rows, key="overview")])


def _sections(label: str, name: str, tag: str, result: Result) -> Iterator[Section]:
    """`name` is the `label` with the column's real name."""
    yield Section(label, [Note(f"{result.summary} {result.coding}")])
    for section in result.sections:
        blocks = [
            replace(block, key=block.key + tag) if isinstance(block, Figure) else block
            for block in section.blocks
        ]
        # Saved edits of an explorer's figures, and saved columns, find their section by its title.
        is_key = any(isinstance(block, tree.Explorer | tree.NewColumn) for block in blocks)
        heading = name if is_key else label
        title, n = f"{heading}: {section.title}", section.n or result.n
        yield replace(section, title=title, blocks=blocks, group=label, n=n)


def split(table: Table, name: str, used: Sequence[str], job_for: Callable[[Table], _Job]) -> Split:
    column = table.find(name)
    if table.companion:
        raise InputError(
            "An analysis that is validated in other data (--validate-with) cannot be split "
            "(--split-by). Give it a subset (--subset) for each group instead."
        )
    if column in used:
        raise InputError(f"The analysis uses “{column}”. Split by another column (--split-by).")
    index, names = table.categories(column)
    if not 0 < len(names) <= MOST_GROUPS:
        raise InputError(
            f"“{column}” has {len(names):,} different values. Split by (--split-by) a column with "
            f"1 to {MOST_GROUPS}; a computed column such as cut(age, 40, 60) makes groups."
        )
    jobs, refusals, unplaced = {}, {}, int((index < 0).sum())
    remarks = table.remarks_on([column])
    if unplaced:
        count = formats.counted(unplaced, "subject")
        remarks.append(f"Excluded for a missing {vocabulary.label(column)}: {count}.")
    whole = table.whole_column(column).categories[0]
    picks = np.arange(len(table)) if table.picks is None else table.picks % whole.size
    for category in table.column(column).ordered_categories():
        members = index == names.index(category)
        scope = whole == whole[picks[members.argmax()]]
        part = replace(table.subset(members), scope=scope)
        try:
            jobs[category] = job_for(part)
        except ChoiceNeeded:
            raise
        except InputError as error:
            refusals[category] = error.advice
            unplaced += len(part)
    if not jobs:
        category, why = next(iter(refusals.items()))
        raise InputError(f"No group can be analysed. Where {column} = {category}: {why}")
    return Split(column, jobs, refusals, unplaced, remarks)
