"""The manuscript as neutral parts, drawn from the results as they now are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from rocdesk.data.text.lists import series
from rocdesk.errors import InputError
from rocdesk.options import Categories, as_tuple
from rocdesk.project.entry import Entry
from rocdesk.project.figures import composed
from rocdesk.project.manuscript import FLOW
from rocdesk.project.model import Project
from rocdesk.report.content.numbering import Numbering
from rocdesk.report.content.outline import references_in
from rocdesk.report.content.parts import (
    FigureRow,
    Heading,
    NumberedTable,
    Paragraph,
    Part,
    Report,
    stale_mark,
)
from rocdesk.report.manuscript import flow, items, prose
from rocdesk.report.manuscript.items import Exhibit
from rocdesk.report.manuscript.prose import Analysed
from rocdesk.results import formats
from rocdesk.results.tree import Result, Table

_MOST_NAMED = 4


def _given(result: Result, option: str) -> tuple[str, ...]:
    return as_tuple(cast(Categories, result.options.get(option)))


def _markers(result: Result) -> str:
    names = [result.vocabulary.labels.get(x, x) for x in _given(result, "marker")]
    return series(names) if len(names) <= _MOST_NAMED else formats.counted(len(names), "marker")


def _outcome(project: Project, entry: Entry, result: Result) -> str:
    """Such as "outcome = Poor"."""
    if not (outcome := project.outcome(replace(entry, values=result.options))):
        return ""
    if result.vocabulary.cases and "cases" in result.n:
        return f"“{result.vocabulary.cases}”"
    label = result.vocabulary.labels.get(outcome.status, outcome.status)
    return f"{label} = {series(outcome.cases, 'or')}" if outcome.cases else label


def _captioned(exhibit: Exhibit, project: Project, entry: Entry, result: Result) -> str:
    """With the markers, the outcome and the number of subjects."""
    title = exhibit.content.title
    if exhibit.subjects is None or entry.dataset is None:
        return title
    markers, outcome = _markers(result), _outcome(project, entry, result)
    if markers and _given(result, "base"):
        markers = f"adding {markers} to the base model"
    about = " for ".join(filter(None, (markers, outcome))) if markers else ""
    return f"{title.rstrip('.')}{': ' + about if about else ''} (n\xa0=\xa0{exhibit.subjects:,})"


def results_in(project: Project, exhibits: Sequence[Exhibit]) -> Analysed:
    """The analyses behind those exhibits, in the order of their first."""
    owners = (each.item.owner for each in exhibits)
    keys = [
        key
        for owner in owners
        for key in (
            composed.entries_behind(project, owner) if owner in project.figures else [owner]
        )
    ]
    entries = {key: project.entries[key] for key in keys if key in project.entries}
    return {key: (entry, entry.result) for key, entry in entries.items() if entry.result}


class _Results:
    """Sets each analysis's paragraph, with its warnings, before the first of its exhibits."""

    def __init__(self, project: Project, exhibits: Sequence[Exhibit], analysed: Analysed) -> None:
        self._project, self._exhibits, self._analysed = project, exhibits, analysed
        self._diagram, number = flow.diagram(project), Numbering()
        self._numbered = [self._with_number(each, number) for each in exhibits]

    def _with_number(self, exhibit: Exhibit, number: Numbering) -> NumberedTable | FigureRow:
        owner, content = exhibit.item.owner, exhibit.content
        if exhibit.item == FLOW and self._diagram:
            number.mark = stale_mark(self._diagram.entry.out_of_date)
            return FigureRow([number.figure(self._diagram.figure, flow.WIDTH_MM)])
        if owner in self._analysed:
            entry, result = self._analysed[owner]
            number.mark = stale_mark(entry.out_of_date)
            content = replace(content, title=_captioned(exhibit, self._project, entry, result))
        else:
            number.mark = stale_mark(composed.is_out_of_date(self._project, owner))
        return number.table(content) if isinstance(content, Table) else number.alone(content, True)

    def _labels(self, key: str) -> list[str]:
        return [
            _label(part)
            for exhibit, part in zip(self._exhibits, self._numbered, strict=True)
            if key in results_in(self._project, [exhibit])
        ]

    def _text(self, key: str, findings: str) -> Iterator[Paragraph]:
        labels = self._labels(key)
        _, result = self._analysed[key]
        pointer = f"{series(labels)} {'gives' if len(labels) == 1 else 'give'} the details."
        yield Paragraph(f"{findings} {pointer}".strip())
        opening = tuple(result.finding_sentences[:1])
        unsaid = (x.text for x in result.warnings if not x.text.startswith(opening))
        yield from (Paragraph(f"Warning: {text}", "warning") for text in unsaid)

    def parts(self) -> Iterator[Part]:
        waiting = prose.findings(self._analysed)
        for exhibit, part in zip(self._exhibits, self._numbered, strict=True):
            owner = exhibit.item.owner
            if exhibit.item == FLOW and self._diagram:
                yield Paragraph(f"{_label(part)} shows the flow of participants.", "lead")
                yield from (Paragraph(x, "warning") for x in self._diagram.warnings)
            elif owner in self._project.figures:
                yield from (
                    Paragraph(x, "warning") for x in composed.warnings(self._project, owner)
                )
            for key in results_in(self._project, [exhibit]):
                if key in waiting:
                    yield from self._text(key, waiting.pop(key))
            yield part


def _label(part: NumberedTable | FigureRow) -> str:
    return part.label if isinstance(part, NumberedTable) else part.figures[0].label


def _notices(project: Project, offered: Sequence[Exhibit], analysed: Analysed) -> Iterator[Part]:
    if stale := [entry.name for entry, _ in analysed.values() if entry.out_of_date]:
        text = (
            f"Out of date: {'; '.join(stale)}. Run these analyses again before you use this text."
        )
        yield Paragraph(text, "stale")
    if lost := [entry.name for entry in items.lost(project, offered)]:
        text = f"Not run, or without a table or figure that was ticked: {'; '.join(lost)}."
        yield Paragraph(text, "warning")


def usual_title(project: Project) -> str:
    results = [entry.result for entry in project.entries.values() if entry.result]
    markers = next(filter(None, map(_markers, results)), "")
    if markers and all("events" in x.n or "brier" in x.estimates for x in results if _markers(x)):
        return f"Predictive performance of {markers}"
    if markers and all(x.analysis == "agreement" for x in results if _markers(x)):
        return f"Agreement of {markers}"
    return f"Diagnostic accuracy of {markers}" if markers else "Diagnostic accuracy study"


def manuscript(project: Project) -> Report:
    offered = items.on_offer(project)
    exhibits = items.chosen(project, offered)
    if not exhibits:
        raise InputError("There is no result to write up yet. Run an analysis first.")
    analysed = results_in(project, exhibits)
    parts: list[Part] = [*_notices(project, offered, analysed)]
    if analysed:
        parts += [Heading("Methods"), *map(Paragraph, prose.methods(analysed))]
    parts += [Heading("Results"), *_Results(project, exhibits, analysed).parts()]
    title = project.manuscript.title or usual_title(project)
    references = references_in(parts, False)
    parts = [
        replace(x, text=prose.tidied(x.text)) if isinstance(x, Paragraph) else x for x in parts
    ]
    return Report(title, "", parts, [], references, False, is_final=True)
