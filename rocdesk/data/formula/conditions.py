"""The subjects who meet a condition that one of an analysis's options holds."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.formula.evaluation import evaluate
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.table import Table
from rocdesk.data.text.formula_syntax import inputs_of, parse
from rocdesk.errors import InputError
from rocdesk.options import Option

SUBSET = Option(
    "condition",
    "Subset",
    'Use only the rows that meet this condition, such as age >= 18 or site = "north". Unlike the '
    "filter, it holds for this analysis alone.",
    unset="all rows",
    name="subset",
)


@contextmanager
def _blamed_on(option: Option) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{option.label} ({option.flag}): {error}") from None


def columns_in(table: Table, option: Option, condition: str) -> list[str]:
    with _blamed_on(option):
        parse(condition)
        if not (names := inputs_of(condition)):
            raise InputError(f"{condition} names no column. Write a condition such as age >= 18.")
        return list(dict.fromkeys(map(table.find, names)))


def verdicts(table: Table, option: Option, condition: str) -> Floats:
    """For each subject 1 or 0, or NaN if a missing value leaves the condition open."""
    columns = list(map(table.column, columns_in(table, option, condition)))
    with _blamed_on(option):
        cells = evaluate(condition, Dataset.of(table.name, columns)).measured
        if (unclear := np.flatnonzero(cells.filled & ~np.isin(cells.numbers, (0, 1)))).size:
            raise InputError(
                f"{condition} is neither true nor false in {table.place(unclear)}. It must be a "
                "condition, such as age >= 18, on columns that have no stray text."
            )
    return cells.numbers


def restricted(table: Table, subset: str | None) -> Table:
    """The subjects of the subset, here and in any companion."""
    if not (subset := SUBSET.parse(subset)):
        return table
    kept = verdicts(table, SUBSET, subset) == 1
    if not kept.any():
        raise InputError(
            f"The subset (--subset) is empty: none of the {len(table):,} subjects of {table.name} "
            f"has {subset}."
        )
    remark = f"This analysis is of the {kept.sum():,} of {len(table):,} subjects with {subset}."
    return replace(
        table.subset(kept),
        remarks=(*table.remarks, remark),
        left_out={**table.left_out, "outside_subset": int((~kept).sum())},
        companion=None if table.companion is None else restricted(table.companion, subset),
    )
