"""From a grid of cells, as a workbook or a web page has them, to columns."""

import itertools
from collections.abc import Sequence

from rocdesk.data.readers.headers import Span, filled
from rocdesk.data.readers.import_options import MARK_NAMES, ImportOptions, Parsed
from rocdesk.data.readers.layout import SAMPLE_ROWS, Layout, find_layout, table_columns
from rocdesk.data.table.cells import Cells, Content
from rocdesk.errors import ImportDoubt
from rocdesk.results.formats import counted, exact

Grid = list[list[Content]]


def layout_of(name: str, rows: Grid, merged: Sequence[Span], options: ImportOptions) -> Layout:
    top = next((index for index, row in enumerate(rows) if any(cell != "" for cell in row)), 0)
    records = [
        [cell if isinstance(cell, str) else exact(cell) for cell in row]
        for row in rows[: top + SAMPLE_ROWS]
    ]
    if not any(map(filled, records)):
        raise ImportDoubt(f"That sheet of {name} is empty. Choose another (--sheet).")
    return find_layout(name, records, options, [span for span in merged if span.top < len(records)])


def fill_merged(rows: Grid, merged: Sequence[Span], first_row: int) -> list[str]:
    """Gives a merged cell's value to each of its rows that holds data, and returns a note."""
    targets = [
        (row, span)
        for span in merged
        if first_row <= span.top < len(rows) and 0 <= span.left < len(rows[0])
        for row in rows[span.top + 1 : span.bottom + 1]
        if rows[span.top][span.left] != "" and any(cell != "" for cell in row)
    ]
    for row, span in targets:
        row[span.left] = rows[span.top][span.left]
    if not targets:
        return []
    count = len({span for _, span in targets})
    return [f"Gave the value of {counted(count, 'merged cell')} to every row that it covers."]


def parsed(
    name: str, rows: Grid, layout: Layout, options: ImportOptions, notes: Sequence[str]
) -> Parsed:
    body = rows[layout.first_row :]
    raw = [Cells.of(row[place] for row in body) for place in range(len(rows[0]))]
    spelling = options.spelling(name, itertools.chain.from_iterable(each.words for each in raw))
    columns, layout_notes = table_columns(name, layout, raw, spelling, options.kinds)
    understood = {
        "header_row": layout.header_row,
        "header_lines": layout.header_lines,
        "decimal": MARK_NAMES[spelling.decimal],
        "dates": options.dates,
    }
    return Parsed(columns, understood, (*layout_notes, *notes))
