"""A dataset as CSV or as an Excel workbook. Missing codes are written as empty cells."""

import csv
import io
import math
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np

from rocdesk.atomic import replacing
from rocdesk.data.subjects import included_rows
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset, free_name
from rocdesk.data.table.interpret import defused
from rocdesk.errors import InputError
from rocdesk.task import Progress, batches

_BATCH_CELLS = 20_000
_EXCEL_ROWS = 1_048_575
_EXCEL_CHARACTERS = 32_767
_EXCEL_EPOCH = 25_569  # its number for 1970-01-01
_EXCEL_FIRST_DATE = 61  # it miscounts the days before March 1900


def _columns(dataset: Dataset) -> list[Column]:
    columns = [replace(column, cells=column.present) for column in dataset.columns]
    if dataset.filter or dataset.excluded.any():
        flags = Cells.of(["no", "yes"]).take(included_rows(dataset).astype(np.int8))
        columns.append(Column(free_name("Included", dataset.by_name), flags, "category"))
    return columns


def _batches(columns: list[Column], progress: Progress) -> Iterator[list[Column]]:
    rows = len(columns[0].cells)
    for batch in batches(rows, max(1, _BATCH_CELLS // len(columns))):
        progress.report(batch.start / rows, "Exporting")
        yield [replace(column, cells=column.cells.part(batch)) for column in columns]


def write_csv(dataset: Dataset, stream: IO[str], progress: Progress) -> None:
    columns = [replace(c, cells=c.cells.reworded(defused)) for c in _columns(dataset)]
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(defused(column.name) for column in columns)
    for batch in _batches(columns, progress):
        writer.writerows(zip(*(column.texts() for column in batch), strict=True))


def _write_workbook(dataset: Dataset, stream: IO[bytes], progress: Progress) -> None:
    import xlsxwriter

    columns = _columns(dataset)
    longest = max(len(word) for column in columns for word in (column.name, *column.cells.words))
    if len(dataset) > _EXCEL_ROWS or longest > _EXCEL_CHARACTERS:
        raise InputError(
            f"Excel holds {_EXCEL_ROWS:,} rows, and {_EXCEL_CHARACTERS:,} characters in a cell, "
            "at most. Export this table as CSV."
        )
    with (
        tempfile.TemporaryDirectory() as scratch,
        xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": scratch}) as book,
    ):
        sheet, row = book.add_worksheet("Data"), 0
        day, moment = (book.add_format({"num_format": f"yyyy-mm-dd{t}"}) for t in ("", " hh:mm:ss"))
        sheet.set_column(0, len(columns) - 1, 14)
        for place, column in enumerate(columns):
            sheet.write_string(0, place, column.name, book.add_format({"bold": True}))
        for batch in _batches(columns, progress):
            for index in range(len(batch[0].cells)):
                row += 1
                for place, column in enumerate(batch):
                    value = column.cells[index]
                    is_number = not isinstance(value, str) and math.isfinite(value)
                    if is_number and column.kind != "date":
                        sheet.write_number(row, place, value)
                    elif is_number and (serial := float(value) + _EXCEL_EPOCH) >= _EXCEL_FIRST_DATE:
                        sheet.write_number(row, place, serial, moment if serial % 1 else day)
                    elif text := column.spell(value):
                        sheet.write_string(row, place, text)


def export(dataset: Dataset, path: Path, progress: Progress) -> None:
    """The suffix .xlsx gives a workbook, and any other CSV."""
    with replacing(path) as stream:
        if path.suffix.lower() == ".xlsx":
            _write_workbook(dataset, stream, progress)
        else:
            text = io.TextIOWrapper(stream, "utf-8-sig", newline="")  # Excel needs the mark
            write_csv(dataset, text, progress)
            text.detach()
