"""Finds each row of a newer file among the earlier data. A doubtful row gets no match."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rocdesk.arrays import Integers
from rocdesk.data.table.column import Column


def earlier_rows(pairs: Sequence[tuple[Column, Column]]) -> Integers:
    """For each new row its earlier one, or -1. `pairs` are the earlier and the new columns."""
    count = len(pairs[0][0].cells)
    texts = (np.array(old.texts() + new.texts(), object) for old, new in pairs)
    codes = np.column_stack([pd.factorize(each)[0] for each in texts])
    old, new = codes[:count], codes[count:]
    earlier = _identical(old, new)
    for new_row, old_row in _corrected(old, new, earlier):
        earlier[new_row] = old_row
    return earlier


def _identical(old: Integers, new: Integers) -> Integers:
    """Repeated rows pair off in their order, unless one has gone: nothing tells which it was."""
    places: dict[bytes, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, table in enumerate((old, new)):
        for row, codes in enumerate(table):
            places[codes.tobytes()][side].append(row)
    earlier = np.full(len(new), -1)
    for old_rows, new_rows in places.values():
        if len(old_rows) <= len(new_rows):
            earlier[new_rows[: len(old_rows)]] = old_rows
    return earlier


def _corrected(old: Integers, new: Integers, earlier: Integers) -> list[tuple[int, int]]:
    """Unmatched rows, new and old, that differ in one cell and share an identifier.

    An identifier is a column in which neither file repeats a value. It may be a mere row number,
    so a row that could be either of two is left out.
    """
    old_left, new_left = np.setdiff1d(np.arange(len(old)), earlier), np.flatnonzero(earlier < 0)
    found: set[tuple[int, int]] = set()
    for old_codes, new_codes in zip(old.T, new.T, strict=True):
        if not (pd.Index(old_codes).is_unique and pd.Index(new_codes).is_unique):
            continue
        _, old_at, new_at = np.intersect1d(
            old_codes[old_left], new_codes[new_left], return_indices=True
        )
        old_rows, new_rows = old_left[old_at], new_left[new_at]
        is_near = (old[old_rows] != new[new_rows]).sum(axis=1) == 1
        found.update(zip(new_rows[is_near].tolist(), old_rows[is_near].tolist(), strict=True))
    new_uses, old_uses = (Counter(pair[side] for pair in found) for side in (0, 1))
    return [pair for pair in found if new_uses[pair[0]] == old_uses[pair[1]] == 1]
