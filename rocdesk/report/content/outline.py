"""A whole report: its opening, a chapter for each analysis, and its references.

Every format is written from this one outline.
"""

import datetime
from collections.abc import Iterable, Iterator, Sequence

from rocdesk import __version__
from rocdesk.errors import InputError
from rocdesk.project.entry import Entry
from rocdesk.project.figures import composed
from rocdesk.project.model import Project, Source
from rocdesk.report.content.chapter import chapter_parts, headline, paragraphs
from rocdesk.report.content.numbering import Numbering
from rocdesk.report.content.parts import (
    Chapter,
    FigureRow,
    Heading,
    NumberedTable,
    Paragraph,
    Part,
    Report,
    stale_mark,
)
from rocdesk.results import formats, references
from rocdesk.results.tree import Result, Table
from rocdesk.task import Progress


def _contents(project: Project, entries: Sequence[tuple[Entry, Result]]) -> Table:
    rows = []
    for place, (entry, result) in enumerate(entries, 1):
        dataset = project.dataset_of(entry)
        outcome = (headline(result) or formats.ABSENT) + stale_mark(entry.out_of_date)
        name = formats.ABSENT if dataset is None else dataset.name
        rows.append([f"{place}. {result.title}", name, outcome])
    return Table("The analyses in this report", ["Analysis", "Data", "Main result"], rows)


def _notes(project: Project) -> list[Part]:
    written = [Paragraph(each.text, "notes") for each in paragraphs(project.notes)]
    return [Heading("Notes"), *written] if written else []


def _own_figures(project: Project, number: Numbering) -> Iterator[Part]:
    if project.figures:
        yield Heading("Composed figures", 1)
    for key in project.figures:
        number.mark = stale_mark(composed.is_out_of_date(project, key))
        for text in composed.warnings(project, key):
            yield Paragraph(text, "stale" if number.mark else "warning")
        yield number.alone(composed.drawn(project, Source(key)))


def references_in(parts: Iterable[Part], on_new_page: bool) -> list[Part]:
    texts = []
    for part in parts:
        match part:
            case Paragraph():
                texts.append(part.text)
            case NumberedTable():
                texts.append(part.table.note)
                texts += [cell for row in part.table.rows for cell in row if isinstance(cell, str)]
            case FigureRow():
                texts += [each.caption for each in part.figures]
    cited = [Paragraph(each, "reference") for each in references.cited("\n".join(texts))]
    return [Heading("References", 1 if on_new_page else 2), *cited] if cited else []


def outline(
    project: Project,
    key: str | None,
    name: str,
    progress: Progress,
    subject_rows: bool = False,
    number: Numbering | None = None,
    front: Sequence[Part] = (),
) -> Report:
    """The entry of that `key`, or else the whole project under its `name`, after any `front`."""
    begun = [each for each in project.entries.values() if not each.is_blank]
    wanted = begun if key is None else [project.entries[key]]
    entries = [(entry, entry.edited_result) for entry in wanted if entry.edited_result]
    if not entries:
        raise InputError("There is no result to report yet. Run an analysis first.")
    is_whole = key is None and len(wanted) + len(project.figures) + len(front) > 1
    number, chapters = number or Numbering(), []
    opening = [*front]
    notes = _notes(project)
    if is_whole:
        if stale := sum(entry.out_of_date for entry, _ in entries):
            text = f"Out of date: {formats.counted(stale, 'result')} in this report, marked below."
            opening.append(Paragraph(text, "stale"))
        opening.append(number.table(_contents(project, entries)))
        if unrun := [each.name for each in wanted if not each.result]:
            opening.append(Paragraph(f"Not run, and so left out: {'; '.join(unrun)}.", "warning"))
        opening += notes
    for place, (entry, result) in enumerate(entries, 1):
        progress.check()
        number.mark = stale_mark(entry.out_of_date)
        title = (f"{place}. " if is_whole else "") + result.title + number.mark
        parts = [
            *([Heading(title, 1)] if is_whole else []),
            *chapter_parts(project, entry, result, number, subject_rows),
        ]
        chapters.append(Chapter(title, result, parts))
    own = list(_own_figures(project, number)) if is_whole else []
    cited = references_in(
        [*front, *(part for chapter in chapters for part in chapter.parts), *own], is_whole
    )
    byline = f"Written by rocdesk {__version__} on {datetime.date.today().isoformat()}"
    if subject_rows:
        byline += ". As requested, it may list single subjects' values."
    return Report(
        name if is_whole else chapters[0].title,
        byline,
        opening,
        chapters,
        [*(own if is_whole else notes), *cited],
        subject_rows,
    )
