"""Find and replace, in any letter case, on the cells' text."""

import re
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.data.editing.edits import entered
from rocdesk.data.formula.computed import recomputed, with_column
from rocdesk.data.table.cells import Cells, Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.interpret import Spelling
from rocdesk.data.text.numbers import decimal_mark, is_missing
from rocdesk.errors import InputError


@dataclass(frozen=True)
class Search:
    """`column` is the only one to look in; None means all."""

    text: str
    whole_cell: bool = True
    column: str | None = None

    @property
    def _pattern(self) -> re.Pattern[str]:
        text = re.escape(self.text)
        return re.compile(rf"\A{text}\Z" if self.whole_cell or not text else text, re.IGNORECASE)

    def _matches(self, column: Column) -> Flags:
        if self.column not in (None, column.name):
            return np.zeros(0, bool)
        (index, contents), pattern = column.cells.distinct(), self._pattern
        return np.array([bool(pattern.search(column.spell(c))) for c in (*contents, "")])[index]

    def _nothing(self) -> InputError:
        where = f"the column “{self.column}”" if self.column else "any column"
        return InputError(f"“{self.text}” was not found in {where}.")

    def next_after(self, dataset: Dataset, row: int, place: int) -> tuple[int, int, int]:
        """The row and column of the next match, row by row, and how many there are in all."""
        width = len(dataset.columns)
        found = np.concatenate(
            [np.flatnonzero(self._matches(c)) * width + i for i, c in enumerate(dataset.columns)]
        )
        if not found.size:
            raise self._nothing()
        later = found[found > row * width + min(place, width - 1)]
        return *divmod(int((later if later.size else found).min()), width), found.size

    def _relabelled(self, column: Column, new: str) -> Column:
        """A label that is reworded keeps its code and its place, unless it joins another."""
        if column.is_numeric:
            return column
        for old, _ in column.codes:
            label = self._pattern.sub(lambda _: new, old).strip()
            if not (is_missing(label) or column.labels.is_label(label)):
                codes = tuple((label if name == old else name, code) for name, code in column.codes)
                levels = tuple(label if level == old else level for level in column.levels)
                column = replace(column, codes=codes, levels=levels)
        return column

    def replaced(self, dataset: Dataset, new: str) -> tuple[Dataset, int]:
        """The dataset, and the number of cells changed. Computed columns are passed over."""
        changed, count, pattern = dataset, 0, self._pattern
        for column in dataset.columns:
            if not column.formula and (rows := self._matches(column)).any():
                raw = Cells.of(pattern.sub(lambda _: new, t) for t in column.part(rows).texts())
                spelling = Spelling(decimal_mark("the replacement", raw.words * column.is_numeric))
                edited = self._relabelled(entered(column, rows, raw, spelling), new)
                changed = with_column(changed, column.name, edited)
                count += int(rows.sum())
        if not count:
            raise self._nothing()
        return recomputed(changed, dataset), count
