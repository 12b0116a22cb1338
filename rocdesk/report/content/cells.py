"""What every format must know of text and of table cells."""

import re
from collections.abc import Iterable, Iterator, Sequence

from rocdesk.results import formats
from rocdesk.results.tree import Cell, Number, Table
from rocdesk.results.user_text import visible

_NUMERAL = re.compile(r"-?[\d,]+(?:\.(\d+))?")
_FIGURES = re.compile(r"(?:[-−–∞\d.,·%<>≤≥()/ \xa0\n]|to|e[-+]){0,36}")


def is_figures(text: str) -> bool:
    """Whether it is such as "0.75 (0.55 to 0.90)", which is set as a number is."""
    return bool(_FIGURES.fullmatch(text))


def shown(content: Cell) -> str:
    return visible(formats.cell(content))


def _mostly_figures(texts: Sequence[str]) -> bool:
    """A few may have a unit, or a word such as "fixed"."""
    return 3 * sum(map(is_figures, texts)) >= 2 * len(texts)


def numeric_columns(table: Table) -> list[bool]:
    """Which columns hold numbers, and so are set to the right. The first names its rows."""
    columns = [[row[place] for row in table.rows] for place in range(len(table.columns))]
    return [
        any(not isinstance(cell, str) for cell in cells)
        or (place > 0 and _mostly_figures([str(cell) for cell in cells if cell]))
        for place, cells in enumerate(columns)
    ]


def sheet_rows(table: Table, rows: Iterable[int]) -> Iterator[Sequence[Cell]]:
    return ([formats.column_cell(column, row) for column in table.sheet] for row in rows)


def spreadsheet_format(number: Number) -> str:
    """The format in which a spreadsheet shows the unrounded number as a report does."""
    text = formats.cell(number)
    if numeral := _NUMERAL.fullmatch(text):
        return ("#,##0" if "," in text else "0") + (
            f".{'0' * len(numeral[1])}" if numeral[1] else ""
        )
    return f'[{text}]"{text}";General' if text[0] in "<>" else "0.000E+00"
