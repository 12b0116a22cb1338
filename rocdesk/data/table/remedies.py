"""What to do about text where a number should be, according to its likely cause."""

import re

import numpy as np

from rocdesk.data.table.column import Column
from rocdesk.data.text.lists import joined_list
from rocdesk.data.text.natural_order import has_plain_order
from rocdesk.data.text.numbers import category_key, is_numeral, parse_limit

_MOST_RATINGS = 20
_SETTINGS = "under Data > Column settings"
_RATING = re.compile(r"\d{1,2}( ?[a-e]\d?|[+-])|\++|±|\+/-|trace")
_OUT_OF_RANGE = re.compile(
    r"[<>≤≥].*|n\.?d\.?|bd?l|bl[odq]+|lo[dq]|[lu]loq|undetect\w+|not detect\w+|(below|above) .*"
)
_NUMBER_WITH_TEXT = re.compile(r"([+-]?[\d.,]*\d)\s*([^\d\s.,]\D*)")


def holds_ratings(column: Column) -> bool:
    """Whether a column that was taken for numbers has a few ratings, such as 3, 4a and 4b."""
    cells = column.present
    if column.kind != "continuous" or not cells.has_words or np.any(cells.numbers % 1 > 0):
        return False
    is_few = len(column.categories[1]) <= _MOST_RATINGS
    return is_few and any(_RATING.fullmatch(category_key(word)) for word in cells.words)


def _order_advice(column: Column) -> str:
    names = column.categories[1]
    is_plain = column.levels or holds_ratings(column) or has_plain_order(names[:_MOST_RATINGS])
    is_shown = is_plain and len(names) <= _MOST_RATINGS
    proposal = f" ({joined_list(column.ordered_categories())})" if is_shown else ""
    return (
        f"make the column Ordered and confirm their order{proposal}, {_SETTINGS} (--category-order)"
    )


def _number_advice(column: Column, text: str) -> str:
    key = category_key(text)
    if parse_limit(text):
        return (
            "Use the analysis of detection limits (detection-limit), which takes such a marker as "
            f"it is, or choose how these values are to count, {_SETTINGS} (--detection-limits)."
        )
    if holds_ratings(column) and _RATING.fullmatch(key):
        return f"These look like ratings: {_order_advice(column)}."
    if is_numeral(text):
        return "Its decimal mark is not that of the other numbers. Retype it in the grid."
    if _OUT_OF_RANGE.fullmatch(key):
        return (
            "If it was too low or too high to measure, replace it with a limit such as <0.01. "
            f"If there was no result, declare it a missing code {_SETTINGS} (--missing)."
        )
    if found := _NUMBER_WITH_TEXT.fullmatch(text):
        return f"If “{found[2]}” is a unit or a footnote, remove it with Find and replace."
    return (
        "Replace it with a number or, if there was no result, declare it a missing code "
        f"{_SETTINGS} (--missing)."
    )


def remedy(column: Column, text: str) -> str:
    """`text` is that of a cell which has no numeric meaning."""
    if column.failures.size:
        return f"Its formula, {column.formula}, has no value there. Correct it or its inputs."
    if column.kind == "ordered" and column.levels:
        return f"Give it a place in the order, {_SETTINGS} (--category-order)."
    if text.endswith("%") and is_numeral(text[:-1]):
        return "Remove the % signs with Find and replace, and make the column Continuous."
    if not column.is_numeric:
        return (
            f"If these are ratings or yes/no results, {_order_advice(column)}. Otherwise pick "
            "another column."
        )
    if column.kind == "date":
        return "Write it as 2024-12-31, or give the order of day and month on importing (--dates)."
    return _number_advice(column, text)
