"""Recognises a table of counts that is about to be read as one of subjects."""

from collections.abc import Collection

import numpy as np

from rocdesk.data.table.table import Table
from rocdesk.errors import InputError

COUNT_NAMES = ("n", "count", "counts", "freq", "frequency")
_MOST_ROWS, _MOST_COLUMNS = 2000, 15


def _is_tally(table: Table, name: str) -> bool:
    """It holds counts, and the other columns list combinations of their values, once each."""
    counts = table.column(name).measured.numbers
    if not (
        table.is_numeric(name) and (counts % 1 == 0).all() and 0 <= counts.min() < counts.max()
    ):
        return False
    others = [table.column(each).categories for each in table.columns if each != name]
    patterns = np.unique([codes for codes, _ in others], axis=1)
    return patterns.shape[1] == len(table) and all(len(x) < len(table) for _, x in others)


def require_subject_rows(table: Table, used: Collection[str]) -> None:
    if not (used and 0 < len(table) <= _MOST_ROWS and len(table.columns) <= _MOST_COLUMNS):
        return
    for name in table.columns:
        if name.lower() in COUNT_NAMES and name not in used and _is_tally(table, name):
            raise InputError(
                f"“{name}” seems to say how many subjects each row stands for. If so, say that "
                "under Data > Table shape (--frequency). If not, rename the column."
            )
