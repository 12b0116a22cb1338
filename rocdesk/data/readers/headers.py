"""Headers that are more than one row of words: two tiers, a line of units, numeric headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rocdesk.data.text.dates import is_date
from rocdesk.data.text.numbers import DASHES, is_missing, is_numeral

Record = Sequence[str]
_SAMPLED_ROWS = 50
_MOST_ROWS_OF_COUNTS = 30
_BRACKETED = re.compile(r"[(\[](?![-\d.,]+[)\]]).*[)\]]")
_UNIT = re.compile(
    r"[^/]{1,10}/ ?[\d.,]* ?([munpdckµμ]?(l|g|mol|m[23²³]?)|s|min|h|hr|day|hpf)(/.+)?"
    r"|[munpfkµμ]?(g|l|m[23²³]?|mol|i?u|pa|v|s)|%|‰|°[cf]?|mm ?hg|bpm|au|od|hu|ct|ratio|score"
    r"|(year|yr|month|week|day|hour|minute|min|second|sec|point|unit)s?|y|h",
    re.IGNORECASE,
)
_OCCASION = re.compile(
    r"(day|week|month|year|visit|time|reader|[tdwv]) ?\d+|\d+ ?(h|d|min|(day|week|month)s?)"
    r"|pre|post|before|after|baseline|follow.?up|admission|discharge",
    re.IGNORECASE,
)


class Span(NamedTuple):
    """Merged cells, by their first and last rows and columns."""

    top: int
    left: int
    bottom: int
    right: int


def filled(record: Record) -> int:
    return len([cell for cell in record if cell and not cell.isspace()])


def has_values(record: Record) -> bool:
    return any(is_numeral(cell) or is_date(cell) for cell in record)


def recurs(record: Record, place: int, below: Sequence[Record]) -> bool:
    wanted = record[place].strip().lower()
    return any(len(other) > place and other[place].strip().lower() == wanted for other in below)


def _cells(record: Record) -> dict[int, str]:
    """The filled ones, by their places."""
    return {place: cell.strip() for place, cell in enumerate(record) if cell.strip()}


def _column(rows: Sequence[Record], place: int) -> list[str]:
    return [row[place].strip() if place < len(row) else "" for row in rows[:_SAMPLED_ROWS]]


def _is_measured(rows: Sequence[Record], place: int) -> bool:
    """Whether the column is mostly numbers or dates."""
    cells = [cell for cell in _column(rows, place) if not is_missing(cell)]
    return 2 * sum(has_values([cell]) for cell in cells) > len(cells)


def heads_counts(record: Record, below: Sequence[Record]) -> bool:
    """Whether this is a blank corner and distinct headings, above named rows of counts."""
    headings = _cells(record)
    rows = [row for row in below[: 2 * _MOST_ROWS_OF_COUNTS] if filled(row) > 1]
    if 0 in headings or not 1 < len(set(headings.values())) == len(headings):
        return False
    corner = min(headings) - 1
    names = _column(rows, corner)
    counts = (cell for place in headings for cell in _column(rows, place))
    return (
        1 < len(rows) <= _MOST_ROWS_OF_COUNTS
        and len(set(names) - {""}) == len(rows)
        and all(cell.isdigit() or is_missing(cell) for cell in counts)
    )


def units(rows: Sequence[Record]) -> list[str]:
    """The first row's cells if it gives units, such as "mg/L" or "(years)", and is no subject."""
    if not rows or has_values(rows[0]):
        return []
    cells, below = _cells(rows[0]), rows[1:]
    words = {place: cell for place, cell in cells.items() if cell not in DASHES}
    if not cells or not any(map(has_values, below)):
        return []
    if any(recurs(rows[0], place, below) for place in words or cells):
        return []
    # One letter, such as "L" or "H", may be a laboratory's flag in place of a value.
    is_unit = (
        _BRACKETED.fullmatch(word)
        or (_UNIT.fullmatch(word) and _is_measured(below, place) and word not in ("L", "H"))
        for place, word in words.items()
    )
    if words and not any(is_unit):
        return []
    return [_bare(words.get(place, "")) for place in range(len(rows[0]))]


def _bare(unit: str) -> str:
    return unit[1:-1] if _BRACKETED.fullmatch(unit) else unit


def are_tiers(
    records: Sequence[Record], row: int, merged: Sequence[Span], is_upper_sure: bool
) -> bool:
    """Whether that row and the next are one header, as "CRP" is above "Day 1" and "Day 3".

    One of the two is known to be in the header. The upper must be no title, the lower no subject.
    """
    below = records[row + 2 :]
    if not below:
        return False
    upper, lower = _cells(records[row]), _cells(records[row + 1])
    if not lower or upper.keys() <= {min(lower)}:
        return False
    spans = [span for span in merged if span.top == row]
    is_merged = any(span.right > span.left and span.left + 1 in lower for span in spans)
    is_repeated = len(set(lower.values())) < len(lower)
    # Each tier is blank where the other has a name, over a column of data.
    is_interlocked = bool(lower.keys() - upper.keys()) and any(
        all(_column(below, place)[:2]) for place in upper.keys() - lower.keys()
    )
    if not is_upper_sure:
        # Names that are whole by themselves, such as "CRP" under "Laboratory", stay as they are.
        is_heading = any(
            _OCCASION.fullmatch(lower.get(place, "")) for place in upper.keys() - {min(lower)}
        )
        is_tier = is_interlocked or is_heading or (is_repeated and len(upper) > 1)
        return is_tier and not has_values(records[row])
    if any(span.bottom == row + 1 for span in spans) and not units(records[row + 1 :]):
        return True
    is_spanned = is_merged or is_interlocked or len(set(upper.values())) < len(upper)
    if has_values(records[row + 1]):  # numbers are headings only if nothing else is in their row
        grouped = {place for each in lower.keys() - upper.keys() for place in (each - 1, each)}
        return is_interlocked and lower.keys() == grouped and all(map(is_numeral, lower.values()))
    words = [place for place, cell in lower.items() if not is_missing(cell)]
    if any(recurs(records[row + 1], place, below) for place in words):
        return False
    above_numbers = {lower[place] for place in words if _is_measured(below, place)}
    if is_spanned and lower.keys() - upper.keys():
        return bool(above_numbers)
    return len(above_numbers) > 1 and not units(records[row + 1 :])


def joined(records: Sequence[Record], row: int, lines: int, merged: Sequence[Span]) -> list[str]:
    """The names that several lines make. A heading covers the blanks to its right."""
    tiers = records[row : row + lines]
    if len(tiers) == 1:
        return list(tiers[0])
    width = max(map(len, tiers))
    parts = [[*map(str.strip, tier), *[""] * (width - len(tier))] for tier in tiers]
    last = parts[-1]
    for index, tier in enumerate(parts[:-1], row):
        spans = [span for span in merged if span.top == index]
        for place in range(1, width):
            if spans:
                is_covered = any(span.left < place <= span.right for span in spans)
            else:  # a name that stands alone in the last line, such as "Status", needs no heading
                name = last[place]
                is_needed = not all(last) or last.count(name) > 1 or bool(_OCCASION.fullmatch(name))
                is_covered = is_needed and bool(last[place - 1])
            if is_covered and last[place] and not tier[place]:
                tier[place] = tier[place - 1]
    return [" ".join(dict.fromkeys(filter(None, name))) for name in zip(*parts, strict=True)]
