"""Changes to a dataset. Each returns a new one, which shares the columns that it left alone."""

import itertools
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocdesk.arrays import Integers
from rocdesk.data.formula.computed import passes_filter, recomputed, with_column
from rocdesk.data.table import size
from rocdesk.data.table.cells import Cells, Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset, free_name
from rocdesk.data.table.interpret import Spelling, guess_kind, retyped, typed_cells
from rocdesk.data.table.named_values import with_order_settled
from rocdesk.data.text.formula_syntax import inputs_of, parse, with_names
from rocdesk.data.text.lists import listed
from rocdesk.data.text.numbers import category_key, decimal_mark
from rocdesk.errors import InputError


def _with_rows(dataset: Dataset, rows: Integers) -> Dataset:
    """The rows in that order; -1 is a new one."""
    size.check_shape(dataset.name, len(rows), len(dataset.columns))
    columns = tuple(replace(column, cells=column.cells.take(rows)) for column in dataset.columns)
    excluded = np.append(dataset.excluded, False)[rows]
    return recomputed(replace(dataset, columns=columns, excluded=excluded))


def insert_rows(dataset: Dataset, at: int, count: int) -> Dataset:
    size.check_shape(dataset.name, len(dataset) + count, len(dataset.columns))
    return _with_rows(dataset, np.insert(np.arange(len(dataset)), at, np.full(count, -1)))


def delete_rows(dataset: Dataset, rows: Integers) -> Dataset:
    return _with_rows(dataset, np.delete(np.arange(len(dataset)), rows))


def sort_rows(dataset: Dataset, name: str, descending: bool = False) -> Dataset:
    """Numbers come first, then words, then missing values; ties keep their order."""
    column = dataset.column(name)
    cells, sign = column.measured, -1 if descending else 1
    ranks = np.unique(np.array(list(map(category_key, cells.words)), object), return_inverse=True)
    keys = (sign * ranks[1][cells.codes], sign * cells.numbers, ~cells.filled)
    return _with_rows(dataset, np.lexsort(keys))


def exclude_rows(dataset: Dataset, rows: Integers, excluded: bool = True) -> Dataset:
    flags = dataset.excluded.copy()
    flags[rows] = excluded
    return replace(dataset, excluded=flags)


def insert_columns(dataset: Dataset, at: int, count: int) -> Dataset:
    size.check_shape(dataset.name, len(dataset), len(dataset.columns) + count)
    taken, blank, new = set(dataset.names), Cells.blank(len(dataset)), []
    for number in range(at + 1, at + count + 1):
        new.append(Column(free_name(f"Column {number}", taken), blank))
        taken.add(new[-1].name)
    return replace(dataset, columns=(*dataset.columns[:at], *new, *dataset.columns[at:]))


def delete_columns(dataset: Dataset, names: Collection[str]) -> Dataset:
    kept = tuple(column for column in dataset.columns if column.name not in names)
    if not kept:
        raise InputError("A table needs at least one column.")
    users = {f"The formula of “{c.name}”": inputs_of(c.formula) for c in kept if c.formula}
    users |= {"The filter": inputs_of(dataset.filter), "The layout": list(dataset.shape_columns)}
    for user, inputs in users.items():
        if needed := [name for name in inputs if name in names]:
            raise InputError(f"{user} uses {listed(needed[:1])}. Change that first.")
    return replace(dataset, columns=kept)


def entered(column: Column, rows: Integers | slice | Flags, raw: Cells, how: Spelling) -> Column:
    if column.formula:
        raise InputError(
            f"“{column.name}” is computed. Change its inputs, or its formula under "
            "Data > Column settings."
        )
    # A column with nothing in it takes its type from what is first entered.
    is_new = column.kind == "continuous" and not column.cells.filled.any()
    kind = guess_kind(raw) if is_new else column.kind
    cells = column.cells.put(rows, typed_cells(raw, kind, how))
    return replace(column, kind=kind, cells=cells, origin="")


def set_block(
    dataset: Dataset, top: int, left: int, block: Sequence[Sequence[str]], decimal: str = ""
) -> Dataset:
    """Text typed or pasted from a corner on. The table grows to hold it."""
    width = max(map(len, block), default=0)
    texts = [[row[i] if i < len(row) else "" for row in block] for i in range(width)]
    numeric = [
        text
        for i, each in enumerate(texts, left)
        if i >= len(dataset.columns) or dataset.columns[i].kind == "continuous"
        for text in each
    ]
    spelling = Spelling(decimal or decimal_mark("what you entered", numeric))
    grown = dataset
    if (extra := left + width - len(dataset.columns)) > 0:
        grown = insert_columns(grown, len(dataset.columns), extra)
    if (extra := top + len(block) - len(dataset)) > 0:
        grown = insert_rows(grown, len(dataset), extra)
    columns, rows = list(grown.columns), slice(top, top + len(block))
    for index, each in enumerate(texts, left):
        columns[index] = entered(columns[index], rows, Cells.of(each), spelling)
    return recomputed(replace(grown, columns=tuple(columns)), grown)


def clear_cells(dataset: Dataset, rows: Integers, names: Collection[str]) -> Dataset:
    """Computed columns are passed over."""
    columns = tuple(
        replace(c, cells=c.cells.put(rows, Cells.blank(1)))
        if c.name in names and not c.formula
        else c
        for c in dataset.columns
    )
    return recomputed(replace(dataset, columns=columns), dataset)


def rename_column(dataset: Dataset, old: str, new: str) -> Dataset:
    """Formulas, the filter and the layout follow."""
    if new == (old := dataset.column(old).name):
        return dataset
    if not new or new in dataset.by_name:
        raise InputError(f"There already is a column “{new}”." if new else "A column needs a name.")

    def rename(name: str) -> str:
        return new if name == old else name

    columns = tuple(
        replace(c, name=rename(c.name), formula=with_names(c.formula, rename))
        if old in (c.name, *inputs_of(c.formula))
        else c
        for c in dataset.columns
    )
    return replace(
        dataset,
        columns=columns,
        filter=with_names(dataset.filter, rename),
        shape_columns=tuple(map(rename, dataset.shape_columns)),
    )


def _checked(formula: str, dataset: Dataset) -> str:
    """The formula with each name spelt as its column is."""
    if formula := formula.strip():
        parse(formula)
    return with_names(formula, lambda name: dataset.column(name).name)


def configure_column(dataset: Dataset, name: str, **settings: Any) -> Dataset:
    """`settings` are fields of `Column`, other than its name and cells."""
    column = dataset.column(name)
    if "formula" in settings:
        settings["formula"] = _checked(settings["formula"], dataset)
    new = replace(retyped(column, settings.get("kind", column.kind)), **settings)
    if "levels" in settings or "kind" in settings:
        new = with_order_settled(new)
    if new.kind == "ordered" and new.missing:  # a missing code takes no place in the order
        coded = replace(new, cells=Cells.of(new.levels)).coded_missing
        new = replace(new, levels=tuple(itertools.compress(new.levels, ~coded)))
    return recomputed(with_column(dataset, column.name, new), dataset)


def add_computed(dataset: Dataset, name: str, formula: str) -> Dataset:
    parse(formula)
    grown = insert_columns(dataset, len(dataset.columns), 1)
    return configure_column(rename_column(grown, grown.names[-1], name), name, formula=formula)


def set_filter(dataset: Dataset, formula: str) -> Dataset:
    filtered = replace(dataset, filter=_checked(formula, dataset))
    passes_filter(filtered)
    return filtered


def set_shape(dataset: Dataset, shape: str, names: Sequence[str]) -> Dataset:
    columns = tuple(dict.fromkeys(dataset.column(name).name for name in names))
    if shape == "frequency" and len(columns) != 1:
        raise InputError("Choose the one column that holds the counts.")
    if shape in ("groups", "counts") and len(columns) < 2:
        raise InputError("Choose at least two columns.")
    return replace(dataset, shape=shape, shape_columns=columns if shape != "subjects" else ())
