"""A report as an Excel workbook. Numbers are unrounded."""

import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from rocdesk.report.content.cells import numeric_columns
from rocdesk.report.content.coordinates import coordinates
from rocdesk.report.content.parts import FigureRow, Heading, NumberedTable, Paragraph, Part, Report
from rocdesk.report.formats.worksheet import Book, Sheet
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Interval, Number, Table
from rocdesk.task import Progress, batches

# Rows of a long table on one sheet, of the 1,048,576 that Excel has.
SHEET_ROWS = 1_000_000
MOST_IN_MEMORY = 300_000  # cells
_BATCH_ROWS = 500
_ESTIMATE_FIELDS = {
    "label": "Label",
    "estimate": "Estimate",
    "lower": "Lower limit",
    "upper": "Upper limit",
    "interval": "Interval",
    "level": "Level",
    "standard_error": "Standard error",
    "p_value": "p",
    "ess": "Effective draws",
    "rhat": "R-hat",
    "mcse": "Monte Carlo error",
    "probability_positive": "Probability positive",
    "text": "In words",
}


def _headings(name: str, is_interval: bool) -> list[str]:
    return [f"{name}, lower", f"{name}, upper"] if is_interval else [name]


def _spread(row: Sequence[Cell], intervals: Sequence[bool]) -> Iterator[str | Number]:
    for cell, is_interval in zip(row, intervals, strict=True):
        if isinstance(cell, Interval):
            yield from (Number(cell.lower, cell.style), Number(cell.upper, cell.style))
        else:
            yield from [cell, *([""] if is_interval else [])]


def _write_table(sheet: Sheet, table: Table) -> None:
    """Each limit of an interval has a column."""
    places = range(len(table.columns))
    intervals = [any(isinstance(row[i], Interval) for row in table.rows) for i in places]
    names = [_headings(*pair) for pair in zip(table.columns, intervals, strict=True)]
    right = [side for side, own in zip(numeric_columns(table), names, strict=True) for _ in own]
    sheet.header([name for own in names for name in own], right)
    for row in table.rows:
        sheet.cells([*_spread(row, intervals)])
    sheet.text(table.note, "note")


def _write_long(book: Book, label: str, table: Table) -> None:
    names: list[str] = []
    columns: list[Any] = []
    for name, column in zip(table.columns, table.sheet, strict=True):
        names += _headings(name, column.upper is not None)
        columns += [column.texts if column.values is None else column.values]
        columns += [] if column.upper is None else [column.upper]
    size = len(table.sheet[0])
    for page, rows in enumerate(batches(size, SHEET_ROWS), 1):
        sheet = Sheet(book, label if page == 1 else f"{label} ({page})")
        sheet.text(f"{label}. {table.title}", "caption")
        sheet.text(table.note, "note")
        sheet.header(names, [not isinstance(each[0], str) for each in columns], freeze=True)
        for start in range(rows.start, rows.stop, _BATCH_ROWS):
            book.progress.report(start / size if size > 20 * _BATCH_ROWS else None, label)
            batch = slice(start, min(start + _BATCH_ROWS, rows.stop))
            for values in zip(*(each[batch] for each in columns), strict=True):
                sheet.values(values)


def _write_parts(
    sheet: Sheet, parts: Iterable[Part], subject_rows: bool
) -> Iterator[tuple[str, Table]]:
    """Yields the tables that need sheets of their own."""
    for part in parts:
        match part:
            case Heading():
                sheet.gap()
                sheet.text(part.text, "title" if part.level == 1 else "heading")
            case Paragraph():
                sheet.text(part.text, part.kind)
            case NumberedTable(label, table):
                sheet.gap()
                sheet.text(f"{label}. {table.title}", "caption")
                if table.sheet and len(table.sheet[0]):
                    size = formats.counted(len(table.sheet[0]), "row")
                    sheet.text(f"The sheet “{label}” has its {size}.", "note")
                    yield label, table
                else:
                    _write_table(sheet, table)
            case FigureRow():
                for each in part.figures:
                    sheet.gap()
                    sheet.text(f"{each.label}. {each.caption}", "caption")
                    for label, numbers, remark in coordinates(each, subject_rows):
                        sheet.text(remark, "note")
                        if numbers:
                            yield label, numbers


def _write_estimates(sheet: Sheet, report: Report) -> None:
    names = ["Analysis", "Name", *_ESTIMATE_FIELDS.values()]
    words = ("Analysis", "Name", "Label", "Interval", "In words")
    sheet.header(names, [name not in words for name in names], freeze=True)
    for chapter in report.chapters:
        for key, each in chapter.result.estimates.items():
            fields = {name: getattr(each, name) for name in _ESTIMATE_FIELDS}
            if each.lower is None and each.upper is None:
                fields |= {"interval": None, "level": None}
            sheet.values([chapter.title, key, *fields.values()])


def _fill(book: Book, report: Report) -> None:
    first = Sheet(book, "Report")
    first.text(report.title, "title")
    first.text(report.byline, "note")
    long = list(_write_parts(first, report.opening, report.subject_rows))
    _write_estimates(Sheet(book, "Estimates", 3), report)
    for place, chapter in enumerate(report.chapters, 1):
        sheet = Sheet(book, f"Analysis {place}") if report.opening else first
        long += _write_parts(sheet, chapter.parts, report.subject_rows)
    long += _write_parts(first, report.closing, report.subject_rows)
    for label, table in long:
        _write_long(book, label, table)


def write(report: Report, progress: Progress) -> bytes:
    stream = io.BytesIO()
    sheets = [part.table.sheet for part in report.parts if isinstance(part, NumberedTable)]
    # Writing through the disk keeps a file open for every sheet, so only a large book does it.
    is_large = sum(len(column) for sheet in sheets for column in sheet) > MOST_IN_MEMORY
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        mode = "constant_memory" if is_large else "in_memory"
        options = {mode: True, "tmpdir": scratch, "use_zip64": is_large}
        try:
            with xlsxwriter.Workbook(stream, options) as workbook:
                _fill(Book(workbook, progress), report)
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, such as a full disk, that it wraps
    return stream.getvalue()
