"""Dates, held as days since 1970-01-01 with the time of day as a fraction."""

import datetime as dt
import re
from collections.abc import Iterable

EPOCH = dt.datetime(1970, 1, 1)
DAY = dt.timedelta(days=1)

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_TIME = r"(?:[T ]+(?P<time>\d\d?:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<half>[ap]m)?Z?)?"
_YEAR_FIRST, _DAY_NAME, _NAME_DAY, _EITHER = (
    re.compile(pattern + _TIME, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)[-. ]*(?P<month>[a-z]{3})[a-z]*[-., ]*(?P<year>\d{4})",
        r"(?P<month>[a-z]{3})[a-z]*\.? (?P<day>\d\d?),? (?P<year>\d{4})",
        r"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.](?P<year>\d{4})",
    )
)


def parse_date(text: str, order: str | None = None) -> float | None:
    """`order` is "dmy" or "mdy". Without it, a date such as 01/02/2024 is not read."""
    for pattern in (_YEAR_FIRST, _DAY_NAME, _NAME_DAY, *([_EITHER] if order else [])):
        if found := pattern.fullmatch(text.strip()):
            break
    else:
        return None
    day, month = found["day"], found["month"].lower()
    if pattern is _EITHER and order == "mdy":
        day, month = month, day
    hours, minutes, seconds = [*map(float, (found["time"] or "0:0").split(":")), 0.0][:3]
    if found["half"]:
        hours = hours % 12 + 12 * (found["half"].lower() == "pm")
    try:
        number = int(month) if month.isdigit() else _MONTHS.split().index(month) + 1
        moment = dt.datetime(int(found["year"]), number, int(day), int(hours), int(minutes))
    except ValueError:
        return None
    return (moment - EPOCH + dt.timedelta(seconds=seconds)) / DAY


def is_date(text: str) -> bool:
    return any(parse_date(text, order) is not None for order in ("dmy", "mdy"))


def date_order(texts: Iterable[str]) -> str | None:
    """The order of day and month, if a day past the 12th shows it and nothing contradicts it."""
    found = [each for text in texts if (each := _EITHER.fullmatch(text.strip()))]
    day_first, month_first = (any(int(f[part]) > 12 for f in found) for part in ("day", "month"))
    return None if day_first == month_first else "dmy" if day_first else "mdy"


def date_text(days: float, with_time: bool = False) -> str:
    try:
        moment = EPOCH + dt.timedelta(milliseconds=round(days * 86_400_000))
    except (OverflowError, ValueError):
        return str(days)
    return moment.isoformat(" ") if with_time or days % 1 else moment.date().isoformat()
