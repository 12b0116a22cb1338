"""A report as neutral parts, which each format writes in its own way. All text is plain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rocdesk.results.figures import Figure, Panels
from rocdesk.results.tree import Result, Table
from rocdesk.results.user_text import visible, without_controls

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
# The text's width on either paper.
PAGE_MM = 170.0
# The least width of a table or a caption, each of which is centred on the page.
NARROW_MM = 120.0
STALE_MARK = " (out of date)"


@dataclass(frozen=True)
class Heading:
    """Level 1 starts a new page."""

    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    """A "lead" stays on the page of what follows it. "notes" are wholly the user's."""

    text: str
    kind: Literal["body", "lead", "headline", "warning", "stale", "reference", "notes"] = "body"

    @property
    def shown(self) -> str:
        """Notes may be right-to-left prose, whose clauses must not be set from left to right."""
        return without_controls(self.text) if self.kind == "notes" else visible(self.text)


@dataclass(frozen=True)
class NumberedTable:
    """`label` is such as "Table 3"."""

    label: str
    table: Table


@dataclass(frozen=True)
class NumberedFigure:
    """The figure's title belongs in `caption`, not in the picture."""

    label: str
    caption: str
    figure: Figure | Panels
    width_mm: float


@dataclass(frozen=True)
class FigureRow:
    figures: Sequence[NumberedFigure]


Part = Heading | Paragraph | NumberedTable | FigureRow


@dataclass(frozen=True)
class Chapter:
    """One analysis."""

    title: str
    result: Result
    parts: Sequence[Part]


@dataclass(frozen=True)
class Report:
    """`subject_rows` says that single subjects' values were asked for.

    One that `is_final` goes to a journal: it has true minus signs, and in Word vector figures,
    which take longer.
    """

    title: str
    byline: str
    opening: Sequence[Part]
    chapters: Sequence[Chapter]
    closing: Sequence[Part]
    subject_rows: bool
    paper: str = "a4"
    is_final: bool = False

    @property
    def parts(self) -> Iterator[Part]:
        yield from self.opening
        for chapter in self.chapters:
            yield from chapter.parts
        yield from self.closing

    @property
    def figures(self) -> list[NumberedFigure]:
        return [each for part in self.parts if isinstance(part, FigureRow) for each in part.figures]

    @property
    def texts(self) -> Iterator[str]:
        """All that is written outside the pictures."""
        yield self.title
        yield from (each.caption for each in self.figures)
        for part in self.parts:
            if isinstance(part, Heading | Paragraph):
                yield part.text
            elif isinstance(part, NumberedTable):
                table = part.table
                yield from (table.title, table.note, *table.columns)
                yield from (cell for row in table.rows for cell in row if isinstance(cell, str))


def stale_mark(is_out_of_date: bool) -> str:
    return STALE_MARK if is_out_of_date else ""
