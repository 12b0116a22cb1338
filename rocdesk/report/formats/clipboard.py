"""A table for the clipboard, so that it pastes into Word and Excel as a table."""

import csv
import html
import io
import math
from collections.abc import Sequence

from rocdesk.data.table.interpret import defused
from rocdesk.report.content.cells import numeric_columns, sheet_rows, spreadsheet_format
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Number, Table
from rocdesk.results.user_text import for_spreadsheet
from rocdesk.task import Progress, batches

# A longer table is copied as text alone, which spreadsheets read far faster.
MOST_HTML_ROWS = 5000
# Excel reads x:num, x:str and mso-number-format; LibreOffice reads sdval and sdnum.
_AS_TEXT = 'x:str sdnum="1033;0;@" style="mso-number-format:\'\\@\'"'
_OPENING = (
    '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8">'
    "<style>br {mso-data-placement: same-cell}</style></head><body>"
    '<table border="1" cellspacing="0" cellpadding="3" style="border-collapse: collapse">'
)


def _number(cell: Cell) -> float | None:
    value = cell.value if isinstance(cell, Number) else None
    return float(value) if value is not None and math.isfinite(value) else None


def _text(cell: Cell) -> str:
    return for_spreadsheet(formats.cell(cell))


def _html_cell(tag: str, cell: Cell, right: bool) -> str:
    marks = _AS_TEXT
    if isinstance(cell, Number) and (value := _number(cell)) is not None:
        code = spreadsheet_format(cell)
        style = html.escape(f"mso-number-format:'{code}'")
        marks = (
            f'x:num="{value!r}" sdval="{value!r}" sdnum="1033;1033;{html.escape(code)}" '
            f'style="{style}"'
        )
    text = html.escape(_text(cell)).replace("\n", "<br>")
    return f'<{tag} align="{"right" if right else "left"}" {marks}>{text}</{tag}>'


def _plain_cell(cell: Cell, decimal: str) -> str:
    if _number(cell) is None:
        return defused(_text(cell))
    return _text(cell).replace(",", "").replace(".", decimal)


def copied(
    table: Table, progress: Progress, decimal: str = ".", order: Sequence[int] | None = None
) -> tuple[str, str]:
    """Tab-separated text, and HTML unless the table is very long.

    `decimal` is the mark that the user's spreadsheet expects. `order` picks rows of a long table.
    """
    size, right = len(table.rows if order is None else order), numeric_columns(table)
    stream, lines = io.StringIO(), []
    writer = csv.writer(stream, "excel-tab", lineterminator="\n")

    def add(tag: str, row: Sequence[Cell]) -> None:
        writer.writerow(_plain_cell(cell, decimal) for cell in row)
        if size <= MOST_HTML_ROWS:
            cells = (_html_cell(tag, *pair) for pair in zip(row, right, strict=True))
            lines.append(f"<tr>{''.join(cells)}</tr>\n")

    add("th", table.columns)
    for batch in batches(size, 200):
        progress.report(batch.start / size, "Copying")
        for row in table.rows[batch] if order is None else sheet_rows(table, order[batch]):
            add("td", row)
    page = f"{_OPENING}\n{''.join(lines)}</table></body></html>" if lines else ""
    return stream.getvalue(), page
