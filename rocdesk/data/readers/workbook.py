"""Excel and OpenDocument workbooks."""

import datetime as dt
import io
import warnings
from collections.abc import Iterable
from dataclasses import replace
from zipfile import ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from rocdesk.data.readers import archives, cell_formats, sheet
from rocdesk.data.readers.headers import Span
from rocdesk.data.readers.import_options import ImportOptions, Parsed, locked, offering
from rocdesk.data.table import size
from rocdesk.data.table.cells import Content
from rocdesk.data.table.dataset import unique_names
from rocdesk.errors import ImportDoubt, InputError
from rocdesk.results.formats import counted, exact

_MAIN_PARTS = {"xl/workbook.xml": "xlsx", "xl/workbook.bin": "xlsb", "content.xml": "ods"}


def _content(value: object) -> Content:
    match value:
        case bool():
            return str(value).upper()
        case float() | int():
            return float(value)
        case CellError():
            return value.value
        case dt.datetime():
            return value.isoformat(" ")
    return str(value)


def _first_table(sheets: Iterable[CalamineSheet]) -> CalamineSheet | None:
    """A sheet of one row or column is likely a cover note, and is taken only for want of others."""
    fallback = None
    for each in sheets:
        if each.height > 1 and each.width > 1:
            return each
        fallback = fallback or (each if each.end else None)
    return fallback


def _as_excel_shows(number: float) -> float:
    """To 15 digits. The old format can decode 0.3 as 0.30000000000000004, and so break a tie."""
    return float(f"{number:.15g}")


def _settle_percentages(
    body: sheet.Grid, places: list[tuple[int, int]], names: list[str], choice: str | None
) -> list[str]:
    """A cell shown as 50% holds 0.5. Beside a plain 60 it could mean either, so it becomes text.

    Returns notes.
    """
    by_column: dict[int, set[int]] = {}
    for row, column in places:
        by_column.setdefault(column, set()).add(row)
    notes = []
    for column, rows in sorted(by_column.items()):
        cells = enumerate(row[column] for row in body)
        values = {row: value for row, value in cells if isinstance(value, float)}
        is_mixed = any(value for row, value in values.items() if row not in rows)
        if choice == "fraction" or not (choice or is_mixed):
            continue
        for row in rows:
            shown = _as_excel_shows(100 * values[row])
            body[row][column] = shown if choice else f"{exact(shown)}%"
        if not choice:
            notes.append(
                f"“{names[column]}” has {counted(len(rows), 'percentage')} among plain numbers. "
                "To analyse it, choose on importing whether 50% is 50 or 0.5."
            )
    return notes


def _kind(name: str, archive: ZipFile) -> str:
    for part, kind in _MAIN_PARTS.items():
        if part in map(str.lower, archive.namelist()):
            return kind
    raise InputError(
        f"{name} is a zip archive that holds no workbook. If it holds a data file, unpack that. "
        "Otherwise save the table as CSV or as an Excel workbook, or from Prism as .pzfx."
    )


def _formats(kind: str, content: bytes, title: str) -> cell_formats.Formats:
    if kind == "xls":
        return cell_formats.of_xls(content, title)
    if kind == "xlsb":
        return cell_formats.Formats()
    of_archive = cell_formats.of_ods if kind == "ods" else cell_formats.of_xlsx
    return of_archive(ZipFile(io.BytesIO(content)), title)


def _table(
    name: str, found: CalamineSheet, kind: str, content: bytes, options: ImportOptions
) -> Parsed:
    size.check_shape(name, found.total_height, found.width)
    margin = found.start[1] if found.start else 0
    cells = found.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [list(map(_content, row[margin:])) for row in cells]
    if kind == "xls":
        rows = [[c if isinstance(c, str) else _as_excel_shows(c) for c in row] for row in rows]
    try:
        formats = _formats(kind, content, found.name)
    except Exception as error:  # the values are read, and must not be refused for their looks
        warnings.warn(f"percentages could not be told from plain numbers ({error})", stacklevel=1)
        formats = cell_formats.Formats()
    spans = formats.merged if kind == "ods" else [(*a, *b) for a, b in found.merged_cell_ranges]
    merged = [
        Span(top, left - margin, bottom, right - margin) for top, left, bottom, right in spans
    ]
    layout = sheet.layout_of(name, rows, merged, options)
    percentages = [
        (row - layout.first_row, column - margin)
        for row, column in formats.percentages
        if layout.first_row <= row < len(rows)
        and 0 <= column - margin < len(rows[0])
        and isinstance(rows[row][column - margin], float)
    ]
    body, names = rows[layout.first_row :], unique_names(layout.names)
    notes = _settle_percentages(body, percentages, names, options.percent)
    choice = options.percent or (None if notes else "fraction")
    notes += sheet.fill_merged(rows, merged, layout.first_row)
    parsed = sheet.parsed(name, rows, layout, options, notes)
    if not percentages:
        return parsed
    return replace(parsed, understood={**parsed.understood, "percent": choice})


def read(name: str, content: bytes, options: ImportOptions) -> Parsed:
    kind = "xls"
    if content.startswith(b"PK"):
        content = archives.repacked(archives.opened(name, content))
        kind = _kind(name, ZipFile(io.BytesIO(content)))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except CalamineError:
        # Office keeps a workbook that has a password in the old format's container.
        if kind == "xls" and "EncryptedPackage".encode("utf-16-le") in content:
            raise locked(name) from None
        raise
    found = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    sheets = tuple(each.name for each in found)
    if chosen := options.sheet_among(name, sheets):
        wanted = [chosen]
    else:
        wanted = [each.name for each in found if each.visible == SheetVisibleEnum.Visible]
    try:
        table = _first_table(
            book.get_sheet_by_name(title, load_merged_cells=kind != "ods") for title in wanted
        )
    except CalamineError as error:
        if type(error) is not CalamineError:  # its subclasses are those of damage
            raise
        raise ImportDoubt(
            f"A sheet of {name} cannot be read ({error}). If it is too large, delete any stray "
            "cells far from the table, or choose another sheet (--sheet).",
            sheets,
        ) from None
    if table is None:
        if len(sheets) > 1:
            raise ImportDoubt(f"That sheet of {name} is empty. Choose another (--sheet).", sheets)
        raise InputError(f"{name} is empty.")
    with offering(sheets):
        return _table(name, table, kind, content, options).one_of(sheets, table.name, "sheet")
