"""A report's figures, drawn to fit the page."""

from dataclasses import dataclass

from rocdesk.report.content.parts import FigureRow, Report
from rocdesk.report.figures import drawing
from rocdesk.results.figures import Figure
from rocdesk.task import Progress

_TALLEST_MM = 195.0  # which leaves room for a caption


@dataclass(frozen=True)
class Picture:
    """One too tall for a page has a `width_mm` that scales it down."""

    content: bytes
    width_mm: float


def _row(row: FigureRow, format: str) -> dict[str, Picture]:
    """Figures side by side are equally tall, unless that would stretch a square one."""
    heights = [drawing.height_mm(each.figure, each.width_mm, titled=False) for each in row.figures]
    drawn = {}
    for each, own in zip(row.figures, heights, strict=True):
        stretches = isinstance(each.figure, Figure) and not each.figure.square
        tall = max(heights) if stretches and own < max(heights) else None
        content = drawing.render(each.figure, format, each.width_mm, titled=False, tall_mm=tall)
        drawn[each.label] = Picture(content, each.width_mm * min(1, _TALLEST_MM / (tall or own)))
    return drawn


def pictures(report: Report, format: str, progress: Progress) -> dict[str, Picture]:
    """Each figure, by its label."""
    rows = [part for part in report.parts if isinstance(part, FigureRow)]
    drawn: dict[str, Picture] = {}
    for done, row in enumerate(rows):
        progress.report(done / (len(rows) + 1), "Drawing the figures")
        drawn |= _row(row, format)
    progress.report(len(rows) / (len(rows) + 1), "Writing the report")
    return drawn
