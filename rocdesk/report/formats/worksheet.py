"""Writes rows of text and numbers down a sheet. Text is never a formula."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from rocdesk.report.content.cells import spreadsheet_format
from rocdesk.results.tree import Number
from rocdesk.results.user_text import for_spreadsheet, without_controls
from rocdesk.task import Progress, batches

_TEXT_COLUMNS, _FIRST_WIDTH, _WIDTH = 7, 34, 19
_LINE_LETTERS, _LINE_POINTS, _TALLEST_ROW = 135, 15, 409
_ROW_LETTERS = 2000  # a row cannot be made tall enough for much more
_LOOKS: dict[str, dict[str, Any]] = {
    "body": {},
    "lead": {},
    "notes": {},
    "reference": {},
    "title": {"bold": True, "font_size": 14},
    "heading": {"bold": True, "font_size": 12},
    "headline": {"bold": True, "font_size": 12},
    "caption": {"bold": True},
    "note": {"font_color": "#5A5A5A"},
    "warning": {"bg_color": "#FFF4DC"},
    "stale": {"bold": True, "font_color": "#A40000", "bg_color": "#FDE7E7"},
}


class Book:
    def __init__(self, workbook: Any, progress: Progress) -> None:
        self.workbook, self.progress = workbook, progress
        self._formats: dict[object, Any] = {}

    def look(self, **properties: Any) -> Any:
        if (key := tuple(properties.items())) not in self._formats:
            self._formats[key] = self.workbook.add_format(properties)
        return self._formats[key]


class Sheet:
    """Written from the top down, which lets each row go to disk at once."""

    def __init__(self, book: Book, name: str, wide_columns: int = 1) -> None:
        self._book, self._row = book, 0
        self._sheet = book.workbook.add_worksheet(name)
        self._wide_columns = wide_columns
        self._sheet.set_column(0, wide_columns - 1, _FIRST_WIDTH)
        self._sheet.set_column(wide_columns, 60, _WIDTH)

    def _fit_height(self, cells: Sequence[str | Number]) -> None:
        lines = [
            len(textwrap.wrap(cell, _FIRST_WIDTH if column < self._wide_columns else _WIDTH))
            for column, cell in enumerate(cells)
            if isinstance(cell, str)
        ]
        if max(lines, default=1) > 1:
            self._sheet.set_row(self._row, min(max(lines) * _LINE_POINTS, _TALLEST_ROW))

    def _put(
        self, column: int, value: str | float | None, look: Any = None, is_notes: bool = False
    ) -> None:
        if isinstance(value, str):
            words = without_controls(value) if is_notes else for_spreadsheet(value)
            self._sheet.write_string(self._row, column, words[:32_767], look)
        elif value is not None and math.isfinite(value):
            self._sheet.write_number(self._row, column, value, look)
        elif value is not None and math.isinf(value):
            self._put(column, "∞" if value > 0 else "−∞", self._book.look(align="right"))

    def gap(self) -> None:
        self._row += self._row > 0

    def text(self, text: str, kind: str = "body") -> None:
        look = self._book.look(text_wrap=True, valign="top", **_LOOKS[kind])
        scale = _LOOKS[kind].get("font_size", 11) / 11
        for piece in (text[each] for each in batches(len(text), _ROW_LETTERS)):
            # Excel does not fit the height of a row to merged cells.
            lines = sum(1 + len(line) * scale // _LINE_LETTERS for line in piece.split("\n"))
            self._sheet.set_row(self._row, min(lines * scale * _LINE_POINTS + 2, _TALLEST_ROW))
            self._sheet.merge_range(self._row, 0, self._row, _TEXT_COLUMNS - 1, "", look)
            self._put(0, piece, look, kind == "notes")
            self._row += 1

    def header(self, names: Sequence[str], right: Sequence[bool], freeze: bool = False) -> None:
        self._fit_height(names)
        for column, name in enumerate(names):
            side = "right" if right[column] else "left"
            self._put(
                column, name, self._book.look(bold=True, bottom=1, text_wrap=True, align=side)
            )
        self._row += 1
        if freeze:
            self._sheet.freeze_panes(self._row, 1)

    def values(self, values: Iterable[str | float | None]) -> None:
        for column, value in enumerate(values):
            self._put(column, value)
        self._row += 1

    def cells(self, cells: Sequence[str | Number]) -> None:
        self._fit_height(cells)
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                self._put(column, cell, self._book.look(text_wrap=True, valign="top"))
            else:
                look = self._book.look(num_format=spreadsheet_format(cell), valign="top")
                self._put(column, cell.value, look)
        self._row += 1
