"""Columns from the files of statistical programs, which declare their own types."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rocdesk.arrays import Floats, Integers
from rocdesk.data.readers.import_options import ImportOptions
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.interpret import imported_column
from rocdesk.data.text.numbers import category_key, plain_number
from rocdesk.results.formats import exact

# The years 1 to 9999, as days since 1970.
FIRST_DAY, LAST_DAY = -719_162, 2_932_896


def typed_column(name: str, series: pd.Series, options: ImportOptions) -> Column:
    cells = Cells.of_series(series)
    if series.dtype.kind == "b":
        cells = cells.reworded(str.upper)
    spelling = options.spelling(f"“{name}”", cells.words)
    return imported_column(name, cells, spelling, options.kinds.get(name))


def category_column(name: str, levels: Sequence[str], index: Integers, is_ordered: bool) -> Column:
    """`index` has each row's place in `levels`, or -1. A blank level is missing."""
    kind, named = (
        "ordered" if is_ordered else "category",
        tuple(dict.fromkeys(filter(None, levels))),
    )
    return Column(name, Cells.of(levels).take(index), kind, levels=named, imported_as=name)


def date_column(name: str, days: Floats) -> Column:
    """From days since 1970. A day that no calendar has becomes stray text."""
    cells = Cells.of_numbers(days)
    is_far = (days < FIRST_DAY) | (days > LAST_DAY)
    if is_far.any():
        cells = cells.put(is_far, Cells.of(f"day {exact(day)}" for day in np.floor(days[is_far])))
    return Column(name, cells, "date", imported_as=name)


def with_value_labels(column: Column, labels: Mapping[Any, str], measure: str = "") -> Column:
    """Codes become their labels, unless the column is a measurement with a few values named."""
    spelt = {column.spell(c if isinstance(c, str) else float(c)): labels[c].strip() for c in labels}
    uses = Counter(map(category_key, spelt.values()))
    names = {
        category_key(code): label
        if label and uses[category_key(label)] == 1
        else f"{label} ({code})"
        for code, label in spelt.items()
    }
    valid = column.ordered_categories() if names else []
    named = [category_key(code) in names for code in valid]
    if not any(named):
        return column
    if column.is_numeric and not all(named) and (measure != "nominal" or len(valid) > 20):
        key = ", ".join(f"{code} = {label}" for code, label in spelt.items())
        return replace(column, label=f"{column.label} ({key})".strip())
    index, contents = column.cells.distinct()
    coded = set(index[column.coded_missing].tolist())  # these stay as their codes
    cells = Cells.of(
        each if place in coded else names.get(category_key(column.spell(each)), each)
        for place, each in enumerate(contents)
    )
    numbered = {label: n for code, label in names.items() if (n := plain_number(code)) is not None}
    is_valid = ~replace(column, cells=Cells.of(numbered.values())).coded_missing
    return replace(
        column,
        codes=tuple(itertools.compress(numbered.items(), is_valid)),
        cells=cells.take(index),
        kind="ordered" if measure == "ordinal" else "category",
        levels=tuple(names.get(category_key(code), code) for code in valid),
    )
