"""Blocks of cells as the tab-separated text that spreadsheets copy and paste."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace

from rocdesk.arrays import Integers
from rocdesk.data.editing import edits
from rocdesk.data.table.dataset import Dataset, unique_names
from rocdesk.data.table.interpret import defused
from rocdesk.data.text.dates import is_date
from rocdesk.data.text.numbers import is_missing, is_numeral
from rocdesk.errors import InputError


def copied(
    dataset: Dataset, rows: Integers, names: Sequence[str], decimal: str = ".", header: bool = False
) -> str:
    """`decimal` is the mark that the user's spreadsheet expects."""
    texts = []
    for column in map(dataset.column, names):
        cells = column.cells.take(rows).compact().reworded(defused)
        spelt = replace(column, cells=cells).texts()
        if decimal != "." and column.kind == "continuous":
            spelt = [text.replace(".", decimal) if is_numeral(text) else text for text in spelt]
        texts.append(([defused(column.name)] if header else []) + spelt)
    stream = io.StringIO()
    # The writer would put a lone empty cell in quotation marks, so each row gets a last field.
    writer = csv.writer(stream, "excel-tab", lineterminator="\0\n")
    writer.writerows([*row, ""] for row in zip(*texts, strict=True))
    return stream.getvalue().replace("\t\0\n", "\n")


def block_of(text: str) -> list[list[str]]:
    """A quotation mark that opens a cell and is not closed is text, as spreadsheets have it."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=None), "excel-tab", strict=True))
    except csv.Error:
        rows = [line.rstrip("\n").split("\t") for line in io.StringIO(text, newline=None)]
    return [row or [""] for row in rows]


def pasted(dataset: Dataset, text: str, area: tuple[range, range], decimal: str = "") -> Dataset:
    """One value fills the whole area; a block starts at its corner.

    In a table that is still empty, a first row of words over numbers names the columns.
    """
    block, (rows, columns) = block_of(text), area
    if not block:
        raise InputError("The clipboard holds no text to paste.")
    if len(block) == len(block[0]) == 1:
        block = [block[0] * len(columns)] * len(rows)
    names = block[0]
    is_header = (
        not len(dataset)
        and any(is_numeral(cell) for row in block[1:10] for cell in row)
        and not any(is_numeral(name) or is_date(name) or is_missing(name) for name in names)
    )
    if not is_header:
        return edits.set_block(dataset, rows.start, columns.start, block, decimal)
    dataset = edits.set_block(dataset, rows.start, columns.start, block[1:], decimal)
    olds = dataset.names[columns.start :][: len(names)]
    others = [name for name in dataset.names if name not in olds]
    news = unique_names([*others, *names])[len(others) :]
    # By way of names that nothing can have, since two columns may swap theirs.
    for old in olds:
        dataset = edits.rename_column(dataset, old, f"\n{old}")
    for old, new in zip(olds, news, strict=False):
        dataset = edits.rename_column(dataset, f"\n{old}", new)
    return dataset
