"""A report as neutral parts, which each format writes in its own way. All text is plain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from rocdesk.results.figures import Figure, Panels
from rocdesk.results.tree import Result, Table

# The text's width on an A4 page with margins of 20 mm.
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
    """A "lead" stays on the page of what follows it."""

    text: str
    kind: Literal["body", "lead", "headline", "warning", "stale", "reference"] = "body"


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
    """`subject_rows` says that single subjects' values were asked for."""

    title: str
    byline: str
    opening: Sequence[Part]
    chapters: Sequence[Chapter]
    closing: Sequence[Part]
    subject_rows: bool

    @property
    def parts(self) -> Iterator[Part]:
        yield from self.opening
        for chapter in self.chapters:
            yield from chapter.parts
        yield from self.closing
