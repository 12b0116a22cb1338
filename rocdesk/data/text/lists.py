"""Lists of values as people type them, and as messages show them."""

import csv
from collections.abc import Iterable, Sequence


def split_list(text: str) -> tuple[str, ...]:
    """The items between commas, or else semicolons. One that holds either is in quotation marks."""
    line, separator = " ".join(text.split()), "," if "," in text else ";"
    items = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return tuple(dict.fromkeys(filter(None, map(str.strip, items))))


def joined_list(items: Sequence[str]) -> str:
    return ", ".join('"{}"'.format(i.replace('"', '""')) if {*i} & {*',;"'} else i for i in items)


def series(items: Iterable[str], last: str = "and") -> str:
    """Such as "a, b and c"."""
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def shortened(items: Sequence[object], most: int, joint: str = ", ") -> str:
    """The first few, and an ellipsis for any others."""
    return joint.join([*map(str, items[:most]), *(["…"] if len(items) > most else [])])


def listed(values: Sequence[str], most: int = 6) -> str:
    """Quoted values for a message."""
    return shortened([f"“{value}”" for value in values[: most + 1]], most)
