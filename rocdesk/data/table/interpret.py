"""From text as it was written to typed cells. Importing, typing and pasting all end here."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.data.table.cells import Cells, Content
from rocdesk.data.table.column import Column
from rocdesk.data.text.dates import date_order, is_date, parse_date
from rocdesk.data.text.numbers import (
    DASHES,
    LONG_INTEGER,
    OTHER_MARK,
    check_thousands,
    column_mark,
    decimal_mark,
    is_missing,
    is_numeral,
    parse_limit,
    parse_number,
)
from rocdesk.results.formats import exact

_FORMULA_START = re.compile(r"[=@]|[+-]+[^+-]")
_PADDED_CODE = re.compile(r"0\d\d+")
_DIGIT = re.compile(r"\+?\d")
_SAMPLED_WORDS = 2000
# Beside one of these, a dash is the negative result and not a missing one.
_PLUS_GRADE = re.compile(r"\(?(\++|\+\d|\d ?\++|±|\+/?-|-/\+|\+ ?ve)\)?", re.I)
_POSITIVE = re.compile(r"traces?|pos(itive?)?\.?", re.I)
_NEGATIVE = re.compile(r"neg(ative?)?\.?|- ?ve|\(-\)|nil|none", re.I)


@dataclass(frozen=True)
class Spelling:
    """The decimal mark, and the order of day and month unless the dates themselves show it.

    `is_guess` says that the user did not choose the mark.
    """

    decimal: str = "."
    dates: str | None = None
    is_guess: bool = False


def defused(word: str) -> str:
    """With a leading apostrophe if a spreadsheet would take the word for a formula."""
    is_formula = _FORMULA_START.match(word) and parse_number(word, ".") is None
    return "'" + word if is_formula else word


def trimmed(word: str) -> str:
    word = word.strip()
    return word[1:] if word[:1] == "'" and defused(word[1:]) == word else word


def guess_kind(raw: Cells) -> str:
    """A column that is mostly numbers stays continuous, so that its stray words get noticed."""
    counts = np.bincount(raw.codes, minlength=len(raw.words)) if raw.has_words else np.zeros(1)
    used = np.flatnonzero(counts[1:])[:_SAMPLED_WORDS] + 1
    words = [(raw.words[i].strip(), counts[i]) for i in used if not is_missing(raw.words[i])]
    if not words:
        return "continuous"
    numbers = raw.numbers[~np.isnan(raw.numbers)]
    numerals = [count for word, count in words if is_numeral(word)]
    total = numbers.size + sum(count for _, count in words)
    if any(dash in raw.words for dash in DASHES) and has_plus_grades(raw):
        are_digits = all(_DIGIT.fullmatch(word) for word, _ in words if is_numeral(word))
        if are_digits and np.isin(numbers, range(10)).all():
            return "category"  # "+1" beside "-" is a grade, though it reads as a number
    if not numbers.size and _are_identifiers([word for word, _ in words]):
        return "category"
    if 2 * sum(numerals) < total < 2 * sum(count for word, count in words if is_date(word)):
        return "date"
    mostly = 2 * (numbers.size + sum(numerals)) >= total
    varied = np.unique(numbers[:_SAMPLED_WORDS]).size + len(numerals) > len(words) - len(numerals)
    return "continuous" if mostly or varied else "category"


def has_plus_grades(raw: Cells) -> bool:
    """Whether these are results such as "+" or "2+", or "positive" with no word for negative."""
    words = list(map(trimmed, raw.words[1:_SAMPLED_WORDS]))
    if any(word.startswith(("+", "\uff0b")) or _PLUS_GRADE.fullmatch(word) for word in words):
        return True
    return any(map(_POSITIVE.fullmatch, words)) and not any(map(_NEGATIVE.fullmatch, words))


def _are_identifiers(words: list[str]) -> bool:
    """Codes such as 007, which would lose digits as numbers."""
    return all(map(LONG_INTEGER.fullmatch, words)) or (
        all(word.isdigit() and len(word) == len(words[0]) for word in words)
        and any(map(_PADDED_CODE.fullmatch, words))
    )


def typed_cells(raw: Cells, kind: str, spelling: Spelling) -> Cells:
    """What cannot be read as the kind stays a word."""
    order = spelling.dates or (date_order(raw.words) if kind == "date" else None)

    def read(word: str) -> Content:
        word = trimmed(word)
        if is_missing(word):
            return word if word in DASHES and kind in ("category", "ordered") else ""
        if kind == "date":
            return word if (days := parse_date(word, order)) is None else days
        if kind != "continuous":
            return word
        if (number := parse_number(word, spelling.decimal)) is not None:
            return number
        limit = parse_limit(word, spelling.decimal)
        return word if limit is None else re.split(r"[^<>≤≥=]", word)[0] + exact(limit[1])

    if kind == "date" and not np.isnan(raw.numbers).all():
        raw = Cells.of(Column("", raw).texts())  # a bare number is no date
    return raw.reworded(read)


def _with_dashes(raw: Cells, typed: Cells) -> Cells:
    dashes = raw.where_word(DASHES.__contains__)
    return typed.put(dashes, raw.part(dashes).compact()) if dashes.any() else typed


def _measurements(name: str, raw: Cells, spelling: Spelling) -> Cells:
    """A number that can be read with only one of the decimal marks is read with that one."""
    if not raw.has_words:
        return raw
    if spelling.is_guess:
        words, has_fractions = (
            raw.words[:_SAMPLED_WORDS],
            bool((np.floor(raw.numbers) < raw.numbers).any()),
        )
        spelling = Spelling(column_mark(name, words, has_fractions, spelling.decimal))
        largest = float(np.fmax.reduce(np.abs(raw.numbers), initial=0))
        check_thousands(name, words, largest, spelling.decimal)
    cells = typed_cells(raw, "continuous", spelling)
    return typed_cells(cells, "continuous", Spelling(OTHER_MARK[spelling.decimal]))


def emptied_words(words: Iterable[str]) -> tuple[str, ...]:
    """Those of the words that are read as empty cells."""
    return tuple(sorted({word.strip() for word in words if is_missing(word)} - {"", *DASHES}))


def imported_column(name: str, raw: Cells, spelling: Spelling, kind: str | None = None) -> Column:
    """A dash stays in its cell: as a result beside "+", and otherwise as a missing code."""
    kind = kind or guess_kind(raw)
    if kind == "continuous":
        cells = _measurements(name, raw, spelling)
    else:
        cells = typed_cells(raw, kind, spelling)
    column = Column(name, cells, kind, imported_as=name, emptied=emptied_words(raw.words))
    if not (dashes := tuple(dash for dash in DASHES if dash in raw.words)):
        return column
    is_result = kind in ("category", "ordered") and has_plus_grades(raw)
    cells = _with_dashes(raw, cells).compact()
    return replace(column, cells=cells, missing=() if is_result else dashes)


def retyped(column: Column, kind: str, spelling: Spelling | None = None) -> Column:
    """No cell is lost: one that does not fit the new type stays as text."""
    if kind == column.kind and spelling is None:
        return column
    raw = Cells.of(column.texts()) if column.kind == "date" else column.cells.compact()
    if kind == "continuous" and column.labels:
        raw = column.labels.coded(raw)
    if kind in ("continuous", "date"):
        spelling = spelling or Spelling(decimal_mark(f"“{column.name}”", raw.words))
        raw = _with_dashes(raw, typed_cells(raw, kind, spelling))
    return replace(column, cells=raw, kind=kind)
