"""Numbers and captions tables and figures, and sets figures side by side where they fit."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocdesk.report.content.parts import (
    NARROW_MM,
    PAGE_MM,
    FigureRow,
    NumberedFigure,
    NumberedTable,
)
from rocdesk.report.figures import drawing
from rocdesk.results.figures import Figure, Panels
from rocdesk.results.tree import Table

_HALF_MM, _LARGE_MM = 82.0, 95.0
# Longer names on an axis leave a half-width figure too little room.
_SHORT_NAME = 18


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) or not text else f"{text}."


def _can_pair(figure: Figure) -> bool:
    names = [*figure.x.categories, *figure.y.categories]
    return not figure.x.hidden and max(map(len, names), default=0) <= _SHORT_NAME


class Numbering:
    """Tables and figures are numbered through the whole report, after a `prefix` such as "S"."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._counts: Counter[str] = Counter()
        self.mark = ""  # ends every title, so that a table copied out of the report keeps it

    def _label(self, noun: str) -> str:
        self._counts[noun] += 1
        return f"{noun} {self._prefix}{self._counts[noun]}"

    def table(self, table: Table, fallback: str = "") -> NumberedTable:
        title = _sentence((table.title or fallback) + self.mark)
        return NumberedTable(self._label("Table"), replace(table, title=title))

    def figure(self, figure: Figure | Panels, width_mm: float) -> NumberedFigure:
        texts = [_sentence(figure.title + self.mark), figure.full_caption]
        return NumberedFigure(self._label("Figure"), " ".join(texts).strip(), figure, width_mm)

    def rows(self, figures: Sequence[Figure]) -> Iterator[FigureRow]:
        for can_pair, run in itertools.groupby(figures, _can_pair):
            alike = list(run)
            if can_pair and len(alike) > 1:
                for start in range(0, len(alike), 2):
                    yield FigureRow([self.figure(f, _HALF_MM) for f in alike[start : start + 2]])
            else:
                yield from map(self.alone, alike)

    def alone(self, figure: Figure | Panels, is_large: bool = False) -> FigureRow:
        if isinstance(figure, Panels):
            width = PAGE_MM if drawing.has_columns(figure) else _HALF_MM
        else:
            square = _LARGE_MM if is_large else _HALF_MM
            width = square if figure.square and _can_pair(figure) else NARROW_MM
        return FigureRow([self.figure(figure, width)])
