"""A column: its cells as they were entered, and how they are to be understood."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rocdesk.arrays import Floats, Integers
from rocdesk.data.table import detection
from rocdesk.data.table.cells import Cells, Content, Flags
from rocdesk.data.table.value_labels import ValueLabels
from rocdesk.data.text.dates import date_text, parse_date
from rocdesk.data.text.natural_order import natural_order
from rocdesk.data.text.numbers import category_key, parse_limit, parse_number, plain_number
from rocdesk.results.formats import counted, exact

# What a computed column holds where its formula has no value.
UNDEFINED = "#UNDEFINED"
KINDS = {"continuous": "Continuous", "ordered": "Ordered", "category": "Category", "date": "Date"}


def _as_numbers(cells: Cells) -> Cells:
    return cells.reworded(lambda word: word if (number := plain_number(word)) is None else number)


def _coded_number(code: str) -> float | None:
    """A missing code such as 999,9 has a decimal comma, unless that may mark thousands."""
    return plain_number(code if parse_number(code, ".") is not None else code.replace(",", "."))


@dataclass(frozen=True, eq=False)
class Column:
    """`missing` holds codes such as "999" or "90 to 99"; `levels` is the order of categories,
    lowest first; `limits` names a treatment in `detection`. With a `formula`, the cells are its
    outcome. `imported_as` is the column's name in its file. `codes` pairs each label with
    that file's own code for it; the cells hold the labels. `emptied` are the words, such as "NA",
    that the reader turned into empty cells. `origin` says how the program made the cells, if it
    did so once and for all.
    """

    name: str
    cells: Cells
    kind: str = "continuous"
    label: str = ""
    unit: str = ""
    missing: tuple[str, ...] = ()
    levels: tuple[str, ...] = ()
    limits: str = ""
    formula: str = ""
    imported_as: str = ""
    codes: tuple[tuple[str, float], ...] = ()
    emptied: tuple[str, ...] = ()
    origin: str = ""

    @cached_property
    def labels(self) -> ValueLabels:
        return ValueLabels(self.codes)

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("continuous", "date")

    @cached_property
    def shown_kind(self) -> str:
        """Its `kind`, or "binary" if it holds just two values, whether numbers or words."""
        for cells in (self.cells.part(slice(50)), self.cells):
            if (count := len(cells.distinct()[1])) > 2:
                break
        return "binary" if count == 2 and self.kind in ("continuous", "category") else self.kind

    def spell(self, content: Content, with_time: bool = False) -> str:
        if isinstance(content, str):
            return content
        if math.isnan(content):
            return ""
        return date_text(content, with_time) if self.kind == "date" else exact(content)

    def text(self, row: int) -> str:
        return self.spell(self.cells[row])

    def texts(self) -> list[str]:
        index, contents = self.cells.distinct()
        with_time = self.kind == "date" and bool((self.cells.numbers % 1 > 0).any())
        spelt = [self.spell(content, with_time) for content in contents]
        return np.array([*spelt, ""], dtype=object)[index].tolist()

    def part(self, rows: slice | Flags) -> "Column":
        return replace(self, cells=self.cells.part(rows).compact())

    @cached_property
    def coded_missing(self) -> Flags:
        """In a labelled column a number is always the file's code, even if a label reads alike."""
        if not self.missing:
            return np.zeros(len(self.cells), bool)
        cells, missing = self.cells, self.missing
        if self.labels:
            cells = self.labels.coded(cells)
            missing = tuple(map(self._missing_code, missing))
        keys = {category_key(code) for code in missing}
        found = cells.where_word(lambda word: category_key(word) in keys)
        numbers = cells.numbers if self.is_numeric else _as_numbers(cells).numbers
        for code in missing:
            read = parse_date if self.kind == "date" else _coded_number
            ends = [end for part in code.split(" to ") if (end := read(part)) is not None]
            if len(ends) == code.count(" to ") + 1:
                found |= (numbers >= min(ends)) & (numbers <= max(ends))
        return found

    def _missing_code(self, text: str) -> str:
        code = self.labels.code_of(text) if plain_number(text) is None else None
        return text if code is None else exact(code)

    @cached_property
    def present(self) -> Cells:
        """The cells with missing codes emptied, and with any other code as its label."""
        cells = self.cells.put(self.coded_missing, Cells.blank(1)) if self.missing else self.cells
        return (cells if self.is_numeric else self.labels.labelled(cells)).compact()

    @cached_property
    def categories(self) -> tuple[Integers, list[str]]:
        """Each row's category (-1 where missing), and the categories as first spelt."""
        index, contents = self.present.distinct()
        texts = [self.spell(content) for content in contents]
        if not self.present.has_words:
            return index, texts
        merged, _ = pd.factorize(np.array([category_key(text) for text in texts], dtype=object))
        firsts = np.unique(merged, return_index=True)[1]
        return np.append(merged, -1)[index], [texts[first] for first in firsts]

    def ordered_categories(self) -> list[str]:
        """Those of `levels` in their order, then the others by their codes or natural order."""
        places = {category_key(level): place for place, level in enumerate(self.levels)}
        names = natural_order(self.categories[1])
        if self.labels:
            codes = {name: self.labels.code_of(name) for name in names}
            names.sort(key=lambda name: math.inf if (code := codes[name]) is None else code)
        if not places:
            return names
        return sorted(names, key=lambda name: places.get(category_key(name), len(places)))

    @property
    def scores(self) -> dict[str, float]:
        """What each level counts as: its code or own number if those rise, otherwise its rank."""
        own = [
            number for level in self.levels if (number := self.labels.code_of(level)) is not None
        ]
        rising = len(own) == len(self.levels) and own == sorted(own)
        return {level: own[i] if rising else i + 1 for i, level in enumerate(self.levels)}

    @cached_property
    def measured(self) -> Cells:
        """The cells as numbers. Any word that is left has no numeric meaning yet."""
        if self.kind == "ordered":
            scores = {category_key(level): score for level, score in self.scores.items()}
            index, names = self.categories
            return Cells.of(scores.get(category_key(name), name) for name in names).take(index)
        if self.kind == "category":
            return _as_numbers(self.present)
        return detection.treated(self.present, self.limits) if self.limits else self.present

    @property
    def numbers(self) -> Floats:
        return self.measured.numbers

    @property
    def strays(self) -> Integers:
        """The rows whose text does not fit the column's type."""
        if self.kind == "category":
            return self.failures
        if not (self.cells.has_words or self.kind == "ordered"):
            return np.zeros(0, np.int64)
        return np.flatnonzero(self.measured.codes)

    @property
    def failures(self) -> Integers:
        """The rows in which the formula has no value."""
        if not self.formula:
            return np.zeros(0, np.int64)
        return np.flatnonzero(self.present.where_word(UNDEFINED.__eq__))

    @property
    def has_limits(self) -> bool:
        return self.kind == "continuous" and any(map(parse_limit, self.present.words))

    def remarks(self) -> list[str]:
        """What a reader of a result must know of this column."""
        variable = f"The variable “{self.name}”"
        remarks = [f"{variable} was computed as {self.formula}."] if self.formula else []
        if self.origin:
            remarks.append(f"{variable} {self.origin}.")
        if count := int(self.coded_missing.sum()):
            codes = ", ".join(self.missing)
            remarks.append(f"{variable} had a missing code ({codes}) in {counted(count, 'row')}.")
        if self.kind == "ordered":
            order = ", ".join(f"{level} = {exact(score)}" for level, score in self.scores.items())
            if any(level != exact(score) for level, score in self.scores.items()):
                remarks.append(f"The order of {self.name} was {order}.")
        if not self.is_numeric and any(self.labels.rival(label) for label, _ in self.codes):
            remarks.append(
                f"{variable} has labels that are also codes of other labels; its values are "
                "named by their labels."
            )
        if self.limits and self.has_limits:
            remarks.append(detection.describe(variable, self.present, self.limits))
        return remarks
