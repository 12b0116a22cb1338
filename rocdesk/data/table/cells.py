"""A run of cells, each empty, a number or a word. Cells are never changed in place."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocdesk.arrays import Floats, Integers

# NaN and "" both stand for an empty cell.
Content = float | str
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Cells:
    """`numbers` is NaN unless the cell is a number. `codes` index `words`; 0 means no word."""

    numbers: Floats
    codes: NDArray[np.int32]
    words: tuple[str, ...] = ("",)

    @staticmethod
    def of_numbers(numbers: Any) -> "Cells":
        return Cells(np.asarray(numbers, float), np.broadcast_to(np.int32(0), len(numbers)))

    @staticmethod
    def blank(size: int) -> "Cells":
        return Cells.of_numbers(np.full(size, np.nan))

    @staticmethod
    def of(contents: Iterable[Content]) -> "Cells":
        known, numbers, codes = {"": 0}, [], []
        for content in contents:
            is_word = isinstance(content, str)
            numbers.append(math.nan if is_word else content)
            codes.append(known.setdefault(content, len(known)) if isinstance(content, str) else 0)
        return Cells(np.array(numbers, float), np.array(codes, np.int32), tuple(known))

    @staticmethod
    def of_series(series: pd.Series) -> "Cells":
        if series.dtype.kind in "iuf":
            return Cells.of_numbers(series.to_numpy(float, na_value=np.nan))
        if isinstance(series.dtype, pd.CategoricalDtype):
            index, values = series.array.codes, series.array.categories
        else:
            index, values = pd.factorize(series)
        words = Cells.of([*map(str, values.tolist()), ""])
        return Cells(np.broadcast_to(np.nan, len(index)), words.codes.take(index), words.words)

    @staticmethod
    def joined(parts: Sequence["Cells"]) -> "Cells":
        numbers = np.concatenate([part.numbers for part in parts])
        if not any(part.has_words for part in parts):
            return Cells.of_numbers(numbers)
        known = {"": 0}
        codes = [
            np.array([known.setdefault(w, len(known)) for w in part.words], np.int32).take(
                part.codes
            )
            for part in parts
        ]
        return Cells(numbers, np.concatenate(codes), tuple(known))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: int) -> Content:
        return self.words[self.codes[row]] or float(self.numbers[row])

    @property
    def has_words(self) -> bool:
        return len(self.words) > 1

    @property
    def filled(self) -> Flags:
        numbered = ~np.isnan(self.numbers)
        return numbered | (self.codes > 0) if self.has_words else numbered

    def part(self, rows: slice | Flags) -> "Cells":
        if not self.has_words:
            return Cells.of_numbers(self.numbers[rows])
        return Cells(self.numbers[rows], self.codes[rows], self.words)

    def take(self, rows: Integers) -> "Cells":
        """The cells at those rows; -1 gives an empty one."""
        numbers = np.append(self.numbers, np.nan)[rows]
        if not self.has_words:
            return Cells.of_numbers(numbers)
        return Cells(numbers, np.append(self.codes, np.int32(0))[rows], self.words)

    def put(self, rows: Integers | slice | Flags, new: "Cells") -> "Cells":
        """`new` has a cell for each of the rows, or one for all."""
        numbers = self.numbers.copy()
        numbers[rows] = new.numbers
        if not (self.has_words or new.has_words):
            return Cells(numbers, self.codes)
        codes = self.codes.copy()
        codes[rows] = np.where(new.codes > 0, new.codes + len(self.words) - 1, 0)
        return Cells(numbers, codes, self.words + new.words[1:])

    def compact(self) -> "Cells":
        """Without the words that no cell holds any longer."""
        if not self.has_words:
            return self
        used = np.zeros(len(self.words), bool)
        used[self.codes] = True
        used[0] = True
        if used.all():
            return self
        words = tuple(word for word, keep in zip(self.words, used, strict=True) if keep)
        return Cells(self.numbers, (used.cumsum(dtype=np.int32) - 1).take(self.codes), words)

    def reworded(self, change: Callable[[str], Content]) -> "Cells":
        """Each word replaced by another word, a number or nothing."""
        if not self.has_words:
            return self
        new = Cells.of(["", *map(change, self.words[1:])])
        numbers = self.numbers
        if new.words == self.words:
            return self
        if not np.isnan(new.numbers).all():
            numbers = np.where(self.codes > 0, new.numbers[self.codes], numbers)
        return Cells(numbers, new.codes[self.codes], new.words)

    def where_word(self, test: Callable[[str], object]) -> Flags:
        return np.array([False, *(bool(test(word)) for word in self.words[1:])])[self.codes]

    def distinct(self) -> tuple[Integers, list[Content]]:
        """Each row's index (-1 if empty) among the contents, in order of first appearance."""
        if not self.has_words:
            index, numbers = pd.factorize(self.numbers)
            return index, numbers.tolist()
        keys = self.codes.astype(np.int64)
        numbered = ~np.isnan(self.numbers)
        places, numbers = pd.factorize(self.numbers[numbered])
        keys[numbered] = places + len(self.words)
        filled = keys > 0
        keys[~filled] = -1
        keys[filled], found = pd.factorize(keys[filled])
        size, values = len(self.words), numbers.tolist()
        return keys, [self.words[k] if k < size else values[k - size] for k in found.tolist()]
