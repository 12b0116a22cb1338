"""The user's own words and way of writing numbers, which hold while a result is put into words.

Like a locale, the vocabulary is ambient, since nearly every sentence, label and cell needs it.
`Job.run` sets it, and the result keeps it for whatever is worded later.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Vocabulary:
    """`controls` and `cases` are the groups' names, if the user gave any. `condition` is what cases
    have, as in "indicates disease". Proportions have `digits` decimals, and rates may be in
    `percent`. `labels` and `units` are by the name of the column.
    """

    controls: str = ""
    cases: str = ""
    condition: str = "disease"
    digits: int = 3
    percent: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)


_PLAIN = Vocabulary()
_CURRENT = ContextVar("vocabulary", default=_PLAIN)


def current() -> Vocabulary:
    return _CURRENT.get()


@contextmanager
def using(vocabulary: Vocabulary) -> Iterator[None]:
    token = _CURRENT.set(vocabulary)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def label(column: str) -> str:
    """What a sentence calls a column, such as "Serum S100B"."""
    return current().labels.get(column, column)


def label_and_unit(column: str) -> str:
    """What an axis or a table calls a column, such as "Serum S100B, µg/L"."""
    return ", ".join(filter(None, (label(column), current().units.get(column))))


def with_unit(value: str, column: str) -> str:
    """A value of a column, such as "0.22 µg/L"."""
    return " ".join(filter(None, (value, current().units.get(column))))


def groups() -> tuple[str, str]:
    """What headings and legends call the controls and the cases."""
    return current().controls or "Controls", current().cases or "Cases"


def condition() -> str:
    """Either "disease" or "the outcome"."""
    return current().condition


def stard_groups() -> tuple[str, str]:
    """The cases and the controls, as a flow diagram names them."""
    words = current()
    return words.cases or "Target condition present", words.controls or "Target condition absent"
