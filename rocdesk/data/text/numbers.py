"""Numbers and missing values as people write them."""

import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

from rocdesk.errors import ImportDoubt
from rocdesk.results.formats import exact

MISSING = frozenset({"", "na", "n/a", "nan", "#n/a", "null", "#null!", ".", "-", "–", "?"})
DASHES = ("-", "–")
LONG_INTEGER = re.compile(r"\d{17,}")

_CLEAR_LEAD = 200
_PLAIN_SIGNS = str.maketrans("−\uff0d\uff0e", "--.")  # the last two are full-width
_LIMIT = re.compile(r"([<>]=?|[≤≥])\s*(.+)")
_SPACES = re.compile(r"[ \u00a0\u202f']")


class AmbiguousDecimal(ImportDoubt):
    """A text is one number under a decimal point and another under a decimal comma."""


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}([{grouping} \u00a0\u202f']\d{{3}})+)"
    digits = rf"({whole}([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?"
    return re.compile(rf"[+-]?({digits}|inf|infinity)", re.IGNORECASE)


OTHER_MARK = {".": ",", ",": "."}
_PATTERNS = {decimal: _pattern(decimal, grouping) for decimal, grouping in OTHER_MARK.items()}


def is_missing(text: str) -> bool:
    return text.strip().lower() in MISSING


def parse_number(text: str, decimal: str) -> float | None:
    """The number, NaN for a missing value, or None for any other text."""
    if is_missing(text):
        return math.nan
    text = text.strip().translate(_PLAIN_SIGNS)
    if not _PATTERNS[decimal].fullmatch(text):
        return None
    return float(_SPACES.sub("", text).replace(OTHER_MARK[decimal], "").replace(",", "."))


def parse_limit(text: str, decimal: str = ".") -> tuple[str, float] | None:
    """The side, "<" or ">", and the bound of a detection limit such as "<0.01"."""
    found = _LIMIT.fullmatch(text.strip())
    bound = parse_number(found[2], decimal) if found else None
    if not found or bound is None or not math.isfinite(bound):
        return None
    return "<" if found[1][0] in "<≤" else ">", bound


def is_numeral(text: str) -> bool:
    """Whether this is a number or a detection limit under either decimal mark."""
    return not is_missing(text) and any(
        parse_number(text, mark) is not None or parse_limit(text, mark) for mark in ".,"
    )


def _without_side(text: str) -> str:
    return text.strip().lstrip("<>≤≥=")


def decimal_mark(name: str, texts: Iterable[str], usual: str = ".") -> str:
    """The mark under which more of the texts are numbers."""
    marked = (_without_side(text) for text in texts if "." in text or "," in text)
    readings, lead = [], 0
    for text in itertools.islice(marked, 20_000):
        point, comma = parse_number(text, "."), parse_number(text, ",")
        readings.append((text, point, comma))
        lead += (comma is None) - (point is None)
        if abs(lead) > _CLEAR_LEAD:
            break
    if lead:
        return "." if lead > 0 else ","
    # "1.234" and "1,234" fit both. Each is taken at face value only where that is the custom.
    for text, point, comma in readings:
        if None not in (point, comma) and not is_missing(text) and usual not in text:
            raise AmbiguousDecimal(
                f"In {name}, “{text}” could be {text.replace(',', '.')} or "
                f"{re.sub('[.,]', '', text)}, and no other number settles it. "
                "Choose the decimal mark, point or comma (--decimal)."
            )
    return usual


def fits(text: str, decimal: str) -> bool:
    """Whether this is a number or a detection limit under that decimal mark."""
    return parse_number(_without_side(text), decimal) is not None


def column_mark(name: str, words: Sequence[str], has_fractions: bool, usual: str) -> str:
    """A column's own decimal mark, which may differ from the `usual` one of its file.

    `has_fractions` says that some of its cells, not among `words`, were read with the usual one.
    """
    other = OTHER_MARK[usual]
    marked = [word for word in words if ("." in word or "," in word) and is_numeral(word)]
    if all(fits(word, usual) for word in marked):
        return usual
    if not has_fractions and all(fits(word, other) for word in marked):
        return other
    for word in marked:
        if fits(word, usual) and fits(word, other):
            raise _mixed_marks(name, word)
    return usual


def _mixed_marks(name: str, word: str) -> AmbiguousDecimal:
    small, large = sorted((parse_number(_without_side(word), mark) or 0 for mark in ".,"), key=abs)
    return AmbiguousDecimal(
        f"In the column “{name}”, “{word}” could be {exact(small)} or {exact(large)}: the file "
        "mixes decimal points and commas. Choose the decimal mark, point or comma (--decimal)."
    )


def check_thousands(name: str, words: Sequence[str], largest: float, decimal: str) -> None:
    """Refuses "1.250" as 1250 on the word of other columns, unless its own column agrees.

    It does if it has a number of 100 or more that can be read one way only.
    `largest` is the size of its largest number that is not among `words`.
    """
    doubtful, other = [], OTHER_MARK[decimal]
    for word in map(_without_side, words):
        own, rival = parse_number(word, decimal), parse_number(word, other)
        if own is None or math.isnan(own):
            continue
        if rival is not None and abs(rival) < abs(own):
            doubtful.append(word)
        else:
            largest = max(largest, abs(own))
    if doubtful and largest < 100:
        raise _mixed_marks(name, doubtful[0])


def category_key(text: str) -> str:
    """Spellings with the same key are one category: "Yes" and "yes ", or "1" and "1.0"."""
    number = plain_number(text)
    if number is not None:
        return exact(number)
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def plain_number(text: str) -> float | None:
    """The number, if it reads the same anywhere and a float keeps its digits."""
    number = None if "," in text or LONG_INTEGER.fullmatch(text) else parse_number(text, ".")
    return None if number is None or math.isnan(number) else number
