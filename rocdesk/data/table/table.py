"""The table that an analysis sees: one row for each subject."""

import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from rocdesk.arrays import Floats, Integers
from rocdesk.data.table.cells import Cells, Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.missing_values import missing_remarks
from rocdesk.data.table.remedies import remedy
from rocdesk.data.text.formula_syntax import inputs_of
from rocdesk.data.text.lists import listed
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import InputError
from rocdesk.results.formats import counted


def find_name(owner: str, names: Sequence[str], name: str, noun: str = "column") -> str:
    """The one of that name, in any letter case if that leaves no doubt."""
    if name in names:
        return name
    alike = [column for column in names if category_key(column) == category_key(name)]
    if len(alike) == 1:
        return alike[0]
    close = alike or difflib.get_close_matches(name, names, 1)
    hint = f"Did you mean {listed(close)}?" if close else f"Its {noun}s are {listed(names, 12)}."
    raise InputError(f"{owner} has no {noun} “{name}”. {hint}")


def _from_series(name: str, series: pd.Series) -> Column:
    kind = "continuous" if series.dtype.kind in "iuf" else "category"
    return Column(name, Cells.of_series(series), kind)


@dataclass(frozen=True, eq=False)
class Fitted:
    """A saved score's predictors, and the rows of the grid that it was fitted to."""

    inputs: Sequence[str]
    rows: Integers


@dataclass(frozen=True, eq=False)
class Table:
    """`picks` has a place in the columns for each subject, unless each row is one.

    A column of stacked groups is several times as long as the grid, and the others repeat
    alongside it. `remarks` and `left_out` tell how the subjects were picked.

    `companion` has the other data in which a rule is to be validated. `fitted` has the columns
    that are saved scores. A score fitted here holds for the rows of the grid in `scope`, or all.
    """

    name: str
    frame: pd.DataFrame | Sequence[Column]
    picks: Integers | None = None
    grid_rows: int = 0
    remarks: tuple[str, ...] = ()
    left_out: Mapping[str, int] = field(default_factory=dict)
    companion: "Table | None" = None
    fitted: Mapping[str, Fitted] = field(default_factory=dict)
    scope: Flags | None = None
    _picked: dict[str, Column] = field(default_factory=dict, init=False)

    @cached_property
    def _sources(self) -> dict[str, Column]:
        if isinstance(self.frame, pd.DataFrame):
            return {name: _from_series(name, series) for name, series in self.frame.items()}
        return {column.name: column for column in self.frame}

    @property
    def columns(self) -> list[str]:
        return list(self._sources)

    def has(self, name: str) -> bool:
        return name in self._sources

    def __len__(self) -> int:
        if self.picks is not None:
            return len(self.picks)
        return len(next(iter(self._sources.values())).cells)

    def column(self, name: str) -> Column:
        source = self._sources[name]
        if self.picks is None:
            return source
        if name not in self._picked:
            cells = source.cells.take(self.picks % max(len(source.cells), 1))
            self._picked[name] = replace(source, cells=cells)
        return self._picked[name]

    def whole_column(self, name: str) -> Column:
        """With the rows that were left out too."""
        return self._sources[name]

    def with_settings(self, name: str, **settings: Any) -> "Table":
        """`settings` are fields of that column."""
        sources = self._sources | {name: replace(self._sources[name], **settings)}
        return replace(self, frame=list(sources.values()))

    def subset(self, chosen: Flags) -> "Table":
        if self.picks is None:
            return replace(self, picks=np.flatnonzero(chosen), grid_rows=len(self))
        return replace(self, picks=self.picks[chosen])

    def to_score(self, names: Sequence[str]) -> "Table | None":
        """A subject for each row that a score of those columns holds for, even one left out.

        None if a row has several values of one of them, as of stacked groups.
        """
        size = len(self) if self.picks is None else self.grid_rows
        if any(len(self._sources[name].cells) != size for name in names):
            return None
        picks = np.arange(size) if self.scope is None else np.flatnonzero(self.scope[:size])
        return replace(self, picks=picks, grid_rows=size)

    def rows(self, subjects: Integers) -> Integers:
        """Those subjects' rows in the grid."""
        return subjects if self.picks is None else self.picks[subjects] % self.grid_rows

    def place(self, subjects: Integers) -> str:
        """Where those subjects are in the grid, as in "row 3 (and in 2 more rows)"."""
        rows = self.rows(subjects)
        more = np.unique(rows).size - 1
        others = f" (and in {counted(more, 'more row')})" if more else ""
        return f"row {rows[0] + 1:,}{others}"

    def remarks_on(self, names: Sequence[str], also: Sequence[str] = ()) -> list[str]:
        """What must be said of those columns, and of the ones that they are computed from.

        The columns under `also` only pick the rows, so their missing values go unremarked.
        """
        wanted = [*names, *also]
        for name in wanted:
            inputs = dict.fromkeys(inputs_of(self._sources[name].formula))
            wanted += [each for each in inputs if each in self._sources and each not in wanted]
        columns = list(map(self.column, wanted))
        remarks = [remark for column in columns for remark in column.remarks()]
        return remarks + missing_remarks(columns[: len(names)], columns[len(names) :])

    def is_numeric(self, column: str) -> bool:
        return self._sources[column].is_numeric

    def find(self, name: str) -> str:
        return name if name in self._sources else find_name(self.name, self.columns, name)

    def numbers(self, column: str) -> Floats:
        """NaN where missing. Text is refused, never turned into a missing value."""
        found = self.column(column)
        cells = found.measured
        if not cells.has_words or not (rows := np.flatnonzero(cells.codes)).size:
            return cells.numbers
        text = str(cells[rows[0]])
        wanted = {"date": "dates", "ordered": "its ordered categories"}.get(found.kind, "numbers")
        raise InputError(
            f"The column “{column}” must hold {wanted}, but has the text “{text}” in "
            f"{self.place(rows)}. {remedy(found, text)}",
            column=column,
        )

    def categories(self, column: str) -> tuple[Integers, list[str]]:
        """Each row's category (-1 where missing), and the categories as first spelt."""
        found = self.column(column)
        if (rows := found.failures).size:
            raise InputError(
                f"The column “{column}” is undefined in {self.place(rows)}. {remedy(found, '')}",
                column=column,
            )
        return found.categories

    def few_categories(self, column: str, most: int = 20) -> list[str]:
        """The categories, or none if there are too many to choose from."""
        found = self.column(column) if column in self._sources else None
        if found is None or len(found.part(slice(50 * most)).categories[1]) > most:
            return []
        if len(found.categories[1]) > most:
            return []
        return found.ordered_categories()
