"""Fits tables to a printed page, alike for PDF and Word."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from rocdesk.report.content.cells import is_figures, numeric_columns, shown
from rocdesk.report.content.parts import NARROW_MM, PAGE_MM
from rocdesk.report.figures.drawing import MM_PER_INCH
from rocdesk.results.tree import Interval, Table
from rocdesk.results.user_text import LEFT_TO_RIGHT_MARK, visible

PADDING_EM = 0.4  # on each side of a cell
_INDENT_EM = 0.8  # of text that follows a column of numbers
_SIZES_PT = (9.0, 8.0, 7.0)
_MM_PER_PT = MM_PER_INCH / 72
_BOLD = 1.08
_LONGEST_WORD_EM = 12.0  # a longer one is broken
_UNBROKEN_LINES = 14


@dataclass(frozen=True)
class Grid:
    """A table, or some of its columns, as text. One that is `whole` stays on one page."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    right: Sequence[bool]
    widths_mm: Sequence[float]
    size_pt: float
    whole: bool

    @property
    def indents_em(self) -> list[float]:
        return _indents(self.right)


def _indents(right: Sequence[bool]) -> list[float]:
    return [_INDENT_EM * (i > 0 and right[i - 1] and not right[i]) for i in range(len(right))]


@cache
def _letter_em(letter: str) -> float:
    """Near its width in Times, and in the like faces that reports use."""
    if letter == LEFT_TO_RIGHT_MARK:
        return 0
    if letter in " .,":
        return 0.25
    if letter in "ijltfr:;()[]'|!-/I":
        return 0.32
    if letter in "mwMW%—@" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter.isupper():
        return 0.7
    return 0.5 if letter.isascii() and letter.isalnum() else 0.62


def _em(text: str) -> float:
    return sum(map(_letter_em, text))


def _word_em(text: str) -> float:
    return min(max(map(_em, text.split()), default=0), _LONGEST_WORD_EM)


def _extent(
    heading: str, texts: Sequence[str], is_numeric: bool, indent: float
) -> tuple[float, float]:
    """The least width of a column, and that at which nothing in it wraps."""
    least, most = _BOLD * _word_em(heading), _BOLD * _em(heading)
    for text in set(texts):
        width = _em(text)
        is_one_line = (is_numeric and width < _LONGEST_WORD_EM) or is_figures(text)
        # Prose needs more than its longest word to be read.
        least = max(least, width if is_one_line else max(_word_em(text), min(width / 3, 10)))
        most = max(most, width)
    edges = 2 * PADDING_EM + indent + 0.1
    return least + edges, most + edges


def _widths(extents: Sequence[tuple[float, float]], size_pt: float, least_mm: float) -> list[float]:
    em = size_pt * _MM_PER_PT
    least, most = (em * sum(each) for each in zip(*extents, strict=True))
    if most <= PAGE_MM:
        total = least_mm if most < least_mm else PAGE_MM
        return [em * high + (total - most) / len(extents) for _, high in extents]
    if least >= PAGE_MM:
        return [em * low * PAGE_MM / least for low, _ in extents]
    # The room to spare goes first to the columns that need little of it.
    wants = sorted(em * (high - low) for low, high in extents)
    spare = PAGE_MM - least
    share = max((spare - sum(wants[:met])) / (len(wants) - met) for met in range(len(wants)))
    return [em * low + min(em * (high - low), share) for low, high in extents]


def _column_sets(table: Table, least: Sequence[float], room: float) -> Iterator[list[int]]:
    """Each set repeats the first column, and an interval stays beside its estimate."""
    picked = [0]
    for place in range(1, len(least)):
        is_tied = [isinstance(each, Interval) for row in table.rows[:1] for each in row[place:]]
        need = least[place] + (least[place + 1] if is_tied[:2] == [False, True] else 0)
        if len(picked) > 1 and sum(least[each] for each in picked) + need > room:
            yield picked
            picked = [0]
        picked.append(place)
    yield picked


def grids(table: Table) -> list[Grid]:
    """Type is made smaller before a table that is too wide is continued below."""
    header = [visible(name) for name in table.columns]
    rows = [[shown(cell) for cell in row] for row in table.rows]
    right = numeric_columns(table)
    extents = [
        _extent(header[i], [row[i] for row in rows], right[i], indent)
        for i, indent in enumerate(_indents(right))
    ]
    least = [low for low, _ in extents]
    room = {size: PAGE_MM / (size * _MM_PER_PT) for size in _SIZES_PT}
    size = next((size for size in _SIZES_PT if sum(least) <= room[size]), _SIZES_PT[1])
    # The least room that needs no more sets shares the columns out evenly.
    tries = [list(_column_sets(table, least, room[size] * k / 10)) for k in range(10, 4, -1)]
    found = []
    sets = [each for each in tries if len(each) == len(tries[0])][-1]
    for places in sets:
        widths = _widths([extents[i] for i in places], size, PAGE_MM if sets[1:] else NARROW_MM)
        texts = [[row[i] for i in places] for row in rows]
        whole = _lines(texts[: _UNBROKEN_LINES + 1], widths, size) <= _UNBROKEN_LINES
        sides = [right[i] for i in places]
        found.append(Grid([header[i] for i in places], texts, sides, widths, size, whole))
    return found


def _lines(rows: Sequence[Sequence[str]], widths_mm: Sequence[float], size_pt: float) -> float:
    em = size_pt * _MM_PER_PT
    return sum(
        max(1 + t.count("\n") + _em(t) * em // w for t, w in zip(row, widths_mm, strict=True))
        for row in rows
    )
