"""The lines under a delimited file's header, parsed by pandas."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from rocdesk.data.readers.headers import Record, filled
from rocdesk.data.table.cells import Cells
from rocdesk.errors import ImportDoubt


def text_lines(content: bytes | memoryview) -> Iterator[str]:
    """The lines of UTF-8 text, each with its own line end."""
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def split(lines: Iterable[str], separator: str) -> Any:
    """A `csv` reader of those lines."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def unclosed(name: str) -> ImportDoubt:
    return ImportDoubt(
        f"{name} cannot be read as a table: a quotation mark is opened and never closed."
    )


@dataclass(frozen=True)
class Body:
    """The UTF-8 `content` that follows `lines_above` lines, in `width` columns.

    `text_types` has pandas's type for each column that is not expected to hold numbers. `path` is
    a file with the same lines, if there is one: pandas reads only a path on all cores.
    `emptied` has, by place, the words such as "NA" that pandas is to read as empty cells. Any
    other arrives as a word, which is slower but lets the column record it.
    """

    name: str
    content: memoryview
    path: Path | None
    lines_above: int
    width: int
    separator: str
    text_types: Mapping[int, str]
    emptied: Mapping[int, tuple[str, ...]]

    def cells(self, sample: Iterable[Record], decimal: str) -> list[Cells]:
        """Numbers where pandas reads them as such, and otherwise the text as it stands."""
        try:
            columns = self._columns(self._widest(sample), decimal)
        except pd.errors.ParserError:  # a later line is longer; pandas gives its place only in text
            records = split(text_lines(self.content), self.separator)
            columns = self._columns(self._widest(records), decimal)
        surplus = (each.reworded(str.strip).filled.nonzero()[0] for each in columns[self.width :])
        if rows := [int(found[0]) for found in surplus if found.size]:
            raise self._ragged(min(rows))
        return columns[: self.width]

    def _ragged(self, row: int) -> ImportDoubt:
        return ImportDoubt(
            f"{self.name} cannot be read as a table: line {self.lines_above + row + 1:,} has more "
            f"cells than the header's {self.width}. Look there for a stray separator or an "
            "unquoted decimal comma, or choose another separator (--separator) or header row "
            "(--header-row)."
        )

    def _widest(self, records: Iterable[Record]) -> int:
        """The most cells in a line. Those beyond the header must be empty."""
        widest = self.width
        for row, record in enumerate(records):
            if filled(record[self.width :]):
                raise self._ragged(row)
            widest = max(widest, len(record))
        return widest

    def _columns(self, count: int, decimal: str) -> list[Cells]:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            frame = pd.read_csv(
                self.path or io.BytesIO(self.content),
                skiprows=self.lines_above if self.path else 0,
                compression=None,
                sep=r"\s+" if self.separator == " " else self.separator,
                decimal=decimal,
                header=None,
                names=range(count),
                dtype=dict(self.text_types),
                skipinitialspace=True,
                skip_blank_lines=False,
                keep_default_na=False,
                na_values={place: ["", *self.emptied.get(place, ())] for place in range(count)},
            )
        return [_cells(series) for _, series in frame.items()]


def _cells(series: pd.Series) -> Cells:
    """pandas types a long column stretch by stretch, so it may hold both numbers and words."""
    if series.dtype != object:
        return Cells.of_series(series)
    index, values = pd.factorize(series)
    contents = (each if type(each) in (int, float) else str(each) for each in values.tolist())
    return Cells.of(contents).take(index)
