"""Keeps computed columns in step with their inputs, and applies the filter."""

import graphlib
from dataclasses import replace

import numpy as np

from rocdesk.data.formula.evaluation import evaluate
from rocdesk.data.table.cells import Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.text.formula_syntax import inputs_of
from rocdesk.data.text.lists import listed
from rocdesk.errors import InputError


def with_column(dataset: Dataset, name: str, new: Column) -> Dataset:
    return replace(dataset, columns=tuple(new if c.name == name else c for c in dataset.columns))


def recomputed(dataset: Dataset, before: Dataset | None = None) -> Dataset:
    """With every formula worked out anew whose column or inputs differ from `before`."""
    needs = {c.name: inputs_of(c.formula) for c in dataset.columns if c.formula}
    try:
        order = list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError as error:
        circle = listed(error.args[1][1:])
        raise InputError(f"A formula cannot depend on itself, as that of {circle} would.") from None
    old = before.by_name if before is not None else {}
    for name in filter(needs.__contains__, order):
        if any(dataset.column(each) is not old.get(each) for each in (name, *needs[name])):
            column = dataset.column(name)
            is_new = name in old and old[name].formula != column.formula
            dataset = with_column(dataset, name, _computed(column, dataset, is_new))
    return dataset


def _computed(column: Column, dataset: Dataset, is_new: bool) -> Column:
    outcome = evaluate(column.formula, dataset, is_new)
    column = replace(column, codes=outcome.codes)
    if column.kind == "ordered" and outcome.kind != "ordered":  # the user gave it an order
        return replace(column, cells=outcome.cells)
    are_codes = column.kind == "category" and outcome.kind == "continuous"
    kind = "category" if are_codes else outcome.kind
    return replace(column, cells=outcome.cells, kind=kind, levels=outcome.levels)


def passes_filter(dataset: Dataset, is_new: bool = True) -> Flags:
    """A row in which the condition is missing does not pass. `is_new` is as in `evaluate`."""
    if not dataset.filter:
        return np.ones(len(dataset), bool)
    cells = evaluate(dataset.filter, dataset, is_new).measured
    unclear = np.flatnonzero(cells.filled & ~np.isin(cells.numbers, (0, 1)) & ~dataset.excluded)
    if unclear.size:
        raise InputError(
            f"The filter {dataset.filter} is neither true nor false in row {unclear[0] + 1:,}. "
            "It must be a condition, such as age >= 18, on columns that have no stray text."
        )
    return cells.numbers == 1
