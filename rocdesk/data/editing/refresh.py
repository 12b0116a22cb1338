"""Carries a dataset's settings over to a newer file of the same data."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from rocdesk.data.editing import edits
from rocdesk.data.editing.row_matching import earlier_rows
from rocdesk.data.formula.computed import recomputed
from rocdesk.data.table import size
from rocdesk.data.table.cells import Cells, Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset, free_name
from rocdesk.data.table.interpret import retyped
from rocdesk.data.text.formula_syntax import inputs_of
from rocdesk.data.text.lists import listed, shortened
from rocdesk.errors import InputError
from rocdesk.results.formats import counted


def _like(old: Column, new: Column) -> Column:
    return replace(
        retyped(new, old.kind),
        name=old.name,
        label=old.label or new.label,
        unit=old.unit,
        missing=tuple(dict.fromkeys(old.missing + new.missing)),
        levels=old.levels or new.levels,
        limits=old.limits,
        codes=new.codes or old.codes,
    )


def _same_rows(pairs: list[tuple[Column, Column]], excluded: Flags, rows: int) -> Flags:
    """The new rows that equal an excluded one in every column that both files have."""
    found = np.zeros(rows, bool)
    if not pairs or not excluded.any():
        return found
    wanted = Counter(zip(*(old.part(excluded).texts() for old, _ in pairs), strict=True))
    for row, texts in enumerate(zip(*(new.texts() for _, new in pairs), strict=True)):
        if wanted[texts] > 0:
            wanted[texts] -= 1
            found[row] = True
    return found


def _carried(
    columns: list[Column], pairs: list[tuple[Column, Column]], rows: int, saved: Collection[str]
) -> tuple[list[Column], list[str]]:
    """Columns that the newer file lacks, on its rows, and what the user must know of them."""
    if not columns:
        return [], []
    earlier = earlier_rows(pairs) if pairs else np.full(rows, -1)
    carried = [replace(column, cells=column.cells.take(earlier)) for column in columns]
    if not (own := [column for column in columns if column.name not in saved]):
        return carried, []
    names = listed([column.name for column in own])
    notes = [f"Kept from the earlier data, though not in the newer file: {names}."]
    unplaced = np.any([column.cells.filled for column in own], axis=0)
    unplaced[earlier[earlier >= 0]] = False
    if lost := (np.flatnonzero(unplaced) + 1).tolist():
        notes.append(
            f"The values of {counted(len(lost), 'earlier row')} ({shortened(lost, 20)}) were not "
            "carried over, since no row of the newer file is clearly the same."
        )
    return carried, notes


def _check_needed(old: Dataset, lacking: list[Column]) -> None:
    """A formula, the filter or the layout must not go on with a column of the earlier file."""
    formulas = [old.filter, *(column.formula for column in old.columns)]
    used = {*old.shape_columns, *(name for each in formulas for name in inputs_of(each))}
    if needed := [c.imported_as for c in lacking if c.imported_as and c.name in used]:
        raise InputError(f"The newer file has no column {listed(needed)}.")


def refreshed(old: Dataset, new: Dataset, saved: Collection[str] = ()) -> Dataset:
    """Names, types, codes, formulas, the filter, the layout and excluded rows are kept.

    So is every column: one that the newer file lacks keeps its values in the rows that are still
    there. Those that were `saved` from results need no note, since they will be computed anew.
    """
    entered = [column for column in old.columns if not column.formula]
    earlier = {c.name: c for c in entered if not c.imported_as}
    earlier |= {c.imported_as: c for c in entered if c.imported_as}
    columns, pairs, taken = [], [], set(old.names)
    for column in new.columns:
        if match := earlier.get(column.imported_as or column.name):
            columns.append(_like(match, column))
            pairs.append((match, columns[-1]))
        else:
            columns.append(replace(column, name=free_name(column.name, taken)))
            taken.add(columns[-1].name)
    matched = {match for match, _ in pairs}
    lacking = [column for column in entered if column not in matched]
    size.check_shape(new.name, len(new), len(taken))
    carried, notes = _carried(lacking, pairs, len(new), saved)
    columns += carried
    columns += [replace(c, cells=Cells.blank(len(new))) for c in old.columns if c.formula]
    excluded = _same_rows(pairs, old.excluded, len(new))
    if lost := int(old.excluded.sum() - excluded.sum()):
        notes.append(
            f"Check the exclusions: the newer file has changed or lacks {counted(lost, 'row')} "
            "that you had excluded."
        )
    merged = replace(
        new, columns=tuple(columns), excluded=excluded | new.excluded, notes=(*new.notes, *notes)
    )
    try:
        _check_needed(old, lacking)
        merged = edits.set_filter(recomputed(merged), old.filter)
        # Without a layout of the user's, that of the newer file holds, such as its case weights.
        laid_out = merged if old.shape == "subjects" else old
        return edits.set_shape(merged, laid_out.shape, laid_out.shape_columns)
    except InputError as error:
        raise InputError(
            f"The data were not replaced, because a formula, the filter or the layout would "
            f"break. {error}"
        ) from None
