"""Keeps single subjects' values out of a report, unless they are asked for.

Whatever is not known to be a summary is kept out, so an analysis that says nothing is safe.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rocdesk.report.content.printed import Printed
from rocdesk.results.figures import Figure, Line, Mark, Plotted
from rocdesk.results.tree import Note, Table

WITHHELD = "can reveal single subjects' values, which a report lists only on request"


def without_subject_tables(blocks: Iterable[Printed]) -> Iterator[Printed]:
    """A note stands in for each table that is left out."""
    for block in blocks:
        if isinstance(block, Table) and block.sheet and not block.is_summary:
            yield Note(f"The table “{block.title}” is left out: it {WITHHELD}.")
        else:
            yield block


def summary_marks(figure: Figure) -> list[Mark]:
    """A ROC curve loses its cut-offs: with them, each step is a subject's value and status."""
    return [
        replace(mark, cutoffs=None) if isinstance(mark, Line) else mark
        for mark in figure.marks
        if isinstance(mark, Plotted) and mark.is_summary
    ]
