"""Where a table sits among titles and footnotes, in a text file or on a sheet."""

import itertools
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.data.readers import headers
from rocdesk.data.readers.headers import Record, Span, filled, has_values, recurs
from rocdesk.data.readers.import_options import ImportOptions
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import unique_names
from rocdesk.data.table.interpret import Spelling, has_plus_grades, imported_column, trimmed
from rocdesk.data.text.lists import listed
from rocdesk.data.text.numbers import fits, is_missing, is_numeral
from rocdesk.errors import ImportDoubt
from rocdesk.results.formats import counted

SAMPLE_ROWS = 1000
_MOST_REMARKS = 30


@dataclass(frozen=True)
class Layout:
    """`header_row` counts from 1, and is 0 without a header. `first_row` indexes the data."""

    names: list[str]
    header_row: int
    first_row: int
    titles: int
    header_lines: int = 1
    units: Sequence[str] = ()


def _is_data(record: Record, below: Sequence[Record]) -> bool:
    """Whether every cell is a value, is missing or recurs in its column, as no name does."""
    if record in below and not has_values(record) and any(map(has_values, below)):
        return False  # a header, repeated on each page
    if headers.heads_counts(record, below):
        return False
    return all(
        has_values([cell]) or is_missing(cell) or recurs(record, place, below)
        for place, cell in enumerate(record)
    )


def _header_index(records: Sequence[Record]) -> int:
    """The first record that fills over half of the usual width, unless that is a wide title."""
    counts = list(map(filled, records))
    widths = Counter(filter(None, counts))
    usual = max(widths, key=lambda width: widths[width] * width)
    wide = [index for index, count in enumerate(counts) if count > usual / 2]
    header = wide[0]
    if header and has_values(records[header]) and filled(records[header - 1]) > 1:
        return header - 1  # most columns have no name
    values_follow = any(has_values(records[index]) for index in wide[1:20])
    for index in wide[1:10]:
        record, below = records[index], records[index + 1 :]
        if has_values(record):
            if _is_data(record, below) or filled(records[header]) >= usual:
                break
            continue
        set_apart = not filled(records[index - 1]) and not _is_data(record, below)
        fuller = filled(record) > filled(records[header]) and not any(
            cell.strip() and (is_missing(cell) or recurs(record, place, below))
            for place, cell in enumerate(record)
        )
        if values_follow and (fuller or (set_apart and filled(record) >= filled(records[header]))):
            header = index
    return header


def find_layout(
    name: str, records: Sequence[Record], options: ImportOptions, merged: Sequence[Span] = ()
) -> Layout:
    """`merged` are a sheet's merged cells, in the rows and columns of `records`."""
    header_row = options.header_row
    if header_row and not filled((records[header_row - 1 : header_row] or [[]])[0]):
        raise ImportDoubt(f"Row {header_row} of {name} is empty. Choose another (--header-row).")
    if header_row == 0:
        return Layout([""] * max(map(len, records)), 0, 0, 0)
    header = header_row - 1 if header_row else _header_index(records)
    is_free = not (header_row or options.header_lines == 1)
    if is_free and header and headers.are_tiers(records, header - 1, merged, is_upper_sure=False):
        header, lines = header - 1, 2
    elif not header_row and _is_data(records[header], records[header + 1 :]):
        return Layout([""] * len(records[header]), 0, header, _count_filled(records[:header]))
    else:
        lines = 2 if headers.are_tiers(records, header, merged, is_upper_sure=True) else 1
    lines = min(options.header_lines or lines, len(records) - header)
    names = list(map(trimmed, headers.joined(records, header, lines, merged)))
    first_row = header + lines
    units = headers.units(records[first_row:])
    first_row += bool(units)
    return Layout(names, header + 1, first_row, _count_filled(records[:header]), lines, units)


def _count_filled(records: Sequence[Record]) -> int:
    return sum(1 for record in records if filled(record))


def _remark(raw: Sequence[Cells], row: int) -> list[str] | None:
    """The row's words if it looks like no subject: few cells, no value, nothing seen elsewhere."""
    cells = [(each, each[row]) for each in raw if each.codes[row] or each[row] == each[row]]
    words = [content for _, content in cells if isinstance(content, str)]
    if len(words) < len(cells) or len(cells) > max(1, len(raw) / 3) or has_values(words):
        return None
    is_repeated = any(np.count_nonzero(each.codes == each.codes[row]) > 1 for each, _ in cells)
    return None if is_repeated else words


def _footnotes(raw: Sequence[Cells], rows: np.ndarray) -> list[str]:
    """The text of the last rows, where they are remarks under the table."""
    remarks: list[str] = []
    for row, above in itertools.pairwise(rows[::-1][:_MOST_REMARKS]):
        if len(raw) < 2 or (words := _remark(raw, row)) is None:
            break
        remarks.insert(0, " ".join(words))
        if row - above > 1 and any(len(text.split()) > 1 for text in remarks):
            return remarks
    # With no empty row to set them apart, they must read as prose, and not end a lone column.
    last = rows[len(rows) - len(remarks) - 1]
    is_full = sum(each.part(slice(last, last + 1)).filled[0] for each in raw) > 1
    is_prose = any(len(text.split()) > 2 or ":" in text or text[0] in "*#†`" for text in remarks)
    return remarks if is_full and is_prose else []


def table_columns(
    name: str,
    layout: Layout,
    raw: Sequence[Cells],
    spelling: Spelling,
    kinds: dict[str, str],
    emptied: dict[int, tuple[str, ...]] | None = None,
) -> tuple[list[Column], tuple[str, ...]]:
    """The typed columns under a header, without empty rows and footnotes, and notes on those.

    `emptied` has, by place, the words that were already read as empty cells.
    """
    raw = [cells.reworded(str.strip) for cells in raw]
    given = [*layout.names, *[""] * (len(raw) - len(layout.names))]
    used = np.zeros(len(raw[0]), bool)
    for cells in raw:
        if not used.all():
            used |= cells.filled
    rows = np.flatnonzero(used)
    if not rows.size:
        raise ImportDoubt(f"{name} has a header but no rows of data.")
    notes = [f"Skipped {counted(layout.titles, 'line')} above the header."] if layout.titles else []
    if layout.header_lines > 1:
        notes.append(f"Joined {layout.header_lines} lines of the header into names.")
    if layout.units:
        notes.append("Took the line under the header for units.")
    if remarks := _footnotes(raw, rows):
        used[rows[-len(remarks) :]] = False
        shown = listed([text[:40] for text in remarks], 4)
        notes.append(f"Skipped {counted(len(remarks), 'line')} under the table: {shown}.")
    if not used.all():
        raw = [cells.part(used).compact() for cells in raw]
    kept = [place for place, cells in enumerate(raw) if given[place] or cells.filled.any()]
    units = dict(enumerate(layout.units))
    columns = []
    for place, title in zip(kept, unique_names(given[place] for place in kept), strict=True):
        column = imported_column(title, raw[place], spelling, kinds.get(title))
        words = tuple(sorted({*column.emptied, *(emptied or {}).get(place, ())}))
        columns.append(replace(column, unit=units.get(place, ""), emptied=words))
        if word := _with_other_mark(column, raw[place], spelling.decimal):
            notes.append(f"“{title}” has the other decimal mark, as in “{word}”; it was read so.")
    return _with_negative_groups(columns), tuple(notes)


def _with_other_mark(column: Column, raw: Cells, decimal: str) -> str:
    words = raw.words[:SAMPLE_ROWS] if column.kind == "continuous" else ()
    return next((word for word in words if is_numeral(word) and not fits(word, decimal)), "")


def _with_negative_groups(columns: list[Column]) -> list[Column]:
    """A column of nothing but dashes, beside one with such grades as 1+, is all negative."""
    if not any(has_plus_grades(column.cells) for column in columns if column.kind == "category"):
        return columns
    return [
        replace(column, kind="category", missing=())
        if column.missing and not column.present.filled.any()
        else column
        for column in columns
    ]
