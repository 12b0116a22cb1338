"""What a report says of one analysis, in what order."""

import itertools
import re
from collections.abc import Iterator, Sequence

from rocdesk.project.entry import OUT_OF_DATE, Entry
from rocdesk.project.model import Project
from rocdesk.report.content.numbering import Numbering
from rocdesk.report.content.parts import Heading, Paragraph, Part
from rocdesk.report.content.printed import Printed, printed_sections
from rocdesk.report.content.provenance import Provenance
from rocdesk.report.content.subject_rows import without_subject_tables
from rocdesk.results import formats
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Note, Result, Table

# A longer table goes at the end of its analysis.
_INLINE_ROWS = 40


def _is_long(block: Printed) -> bool:
    return isinstance(block, Table) and len(block.rows) > _INLINE_ROWS


def _section(title: str, printed: Sequence[Printed], numbering: Numbering) -> Iterator[Part]:
    blocks = [block for block in printed if not _is_long(block)]
    if blocks and title not in ("", "Results"):
        yield Heading(title, 3)
    for _, alike in itertools.groupby(blocks, type):
        run = list(alike)
        yield from numbering.rows([block for block in run if isinstance(block, Figure)])
        for block in run:
            if isinstance(block, Table):
                yield numbering.table(block, title)
            elif isinstance(block, Note):
                yield Paragraph(block.text, "body" if run[-1] is blocks[-1] else "lead")


def headline(result: Result) -> str:
    found = formats.headline_of(result)
    return "{} ({})".format(*found) if found else ""


def paragraphs(text: str) -> list[Paragraph]:
    return [Paragraph(each.strip("\n")) for each in re.split(r"\n\s*\n", text) if each.strip()]


def _methods(result: Result) -> str:
    seed = f", with the random seed {result.options['seed']}" if "seed" in result.options else ""
    return f"{result.methods} Calculations were made in rocdesk {result.version}{seed}."


def _labels(project: Project, entry: Entry) -> Iterator[str]:
    """What the analysed columns stand for, which their names alone may not tell a reader."""
    if (dataset := project.dataset_of(entry)) is None or entry.out_of_date:
        return
    for name in entry.analysis.columns(entry.values):
        if (column := dataset.by_name.get(name)) is None:
            continue
        facts = [f"“{column.label}”"] if column.label not in ("", name) else []
        if facts := facts + ([f"in {column.unit}"] if column.unit else []):
            yield f"{name} is {', '.join(facts)}."


def chapter_parts(
    project: Project, entry: Entry, result: Result, number: Numbering, subject_rows: bool
) -> Iterator[Part]:
    origin = Provenance(entry, result, project.dataset_of(entry))
    if entry.out_of_date:
        yield Paragraph(f"{OUT_OF_DATE.text} Run it again before you report it.", "stale")
    if result.headline:
        yield Paragraph(headline(result), "headline")
    if result.summary != result.findings:
        yield from paragraphs(result.summary)
    yield from (Paragraph(f"Warning: {each.text}", "warning") for each in result.warnings)

    flow = origin.flow()
    yield Heading("Data" if flow else "Design")
    yield from paragraphs(
        " ".join([origin.source(), result.coding, *_labels(project, entry)]).strip()
    )
    if flow:
        yield number.table(flow)
    yield Heading("Methods")
    yield from paragraphs(_methods(result))
    yield Heading("Results")
    yield from paragraphs(result.findings)
    tables = []
    for title, blocks in printed_sections(result):
        if not subject_rows:
            blocks = list(without_subject_tables(blocks))
        yield from _section(title, blocks, number)
        tables += [block for block in blocks if isinstance(block, Table)]
    yield Heading("Reproducibility")
    yield number.table(origin.settings())
    yield number.table(origin.record())
    if long := list(filter(_is_long, tables)):
        yield Heading("Long tables")
        yield from map(number.table, long)
