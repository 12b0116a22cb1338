"""A weighted sum as text."""

import re
from collections.abc import Sequence

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.text.lists import series
from rocdesk.results import vocabulary
from rocdesk.results.formats import exact, general


def rounded(numbers: Floats, digits: int) -> Floats:
    return np.array([float(general(x, digits)) for x in numbers.ravel()]).reshape(numbers.shape)


def worded(name: str) -> str:
    """A column's label, in quotation marks if part of it could be read as arithmetic."""
    label = vocabulary.label(name)
    return label if re.fullmatch(r"[^\W\d][\w ]*", label) else f"“{label}”"


def sum_text(weights: Floats, terms: Sequence[str], times: str) -> str:
    """The first weight is the intercept."""
    parts = (
        f"{'-' if weight < 0 else '+'} {exact(abs(weight))} {times} {term}"
        for weight, term in zip(weights[1:], terms, strict=True)
    )
    return " ".join([exact(weights[0]), *parts])


def units_note(names: Sequence[str]) -> str:
    """A sentence to append, if any of the columns has a unit: the weights hold for no other."""
    units = vocabulary.current().units
    known = [f"{vocabulary.label(name)} in {units[name]}" for name in names if name in units]
    return f" The weights are for {series(known)}." if known else ""
