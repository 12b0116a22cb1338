"""From a dataset to its subjects: exclusions, the filter, counts and groups side by side.

They are settled here, before any analysis, so that all treat and report them alike.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from rocdesk.arrays import Integers
from rocdesk.data.formula.computed import passes_filter
from rocdesk.data.samples.coding import plain_positive
from rocdesk.data.table import size
from rocdesk.data.table.cells import Cells, Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import COUNTED_GROUPS, Dataset, free_name
from rocdesk.data.table.interpret import retyped
from rocdesk.data.table.table import Table
from rocdesk.data.text.formula_syntax import inputs_of
from rocdesk.data.text.lists import listed, shortened
from rocdesk.data.text.numbers import plain_number
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.results.formats import counted, exact


def stacked_names(dataset: Dataset) -> tuple[str, str]:
    """The names of the columns that hold the stacked values, and the group of each."""
    return free_name("Value", dataset.by_name), free_name("Group", dataset.by_name)


def _made_columns(dataset: Dataset, rows: int) -> list[Column]:
    """The columns that stacking makes of the first `rows` rows."""
    if dataset.shape not in ("groups", "counts"):
        return []
    value, group = stacked_names(dataset)
    names = dataset.shape_columns
    labels = Cells.of(names).take(np.repeat(np.arange(len(names)), rows))
    if dataset.shape == "counts" and names == COUNTED_GROUPS:
        return [Column(group, labels, "category")]
    if dataset.shape == "counts":
        are_numbers = None not in map(plain_number, names)
        levels = sorted(names, key=lambda name: plain_number(name) or 0) if are_numbers else names
        return [Column(group, labels, "ordered", levels=tuple(levels))]
    parts = [dataset.column(name).part(slice(rows)) for name in names]
    model = next((part for part in parts if part.kind == "ordered"), parts[0])
    cells = Cells.joined([retyped(part, model.kind).present for part in parts])
    limits = next((part.limits for part in parts if part.limits), "")
    emptied = tuple(dict.fromkeys(code for part in parts for code in part.missing))
    codes = model.codes if all(part.codes == model.codes for part in parts) else ()
    values = Column(
        value, cells, model.kind, levels=model.levels, limits=limits, codes=codes, emptied=emptied
    )
    return [values, Column(group, labels, "category")]


def _kept_columns(dataset: Dataset) -> list[Column]:
    stacked = dataset.shape_columns if dataset.shape in ("groups", "counts") else ()
    return [column for column in dataset.columns if column.name not in stacked]


def implied_roles(dataset: Dataset) -> dict[str, str]:
    """The marker and the status, where the arrangement of the data leaves no doubt of them."""
    value, group = stacked_names(dataset)
    if dataset.shape == "groups":
        return {"marker": value, "status": group}
    others = _kept_columns(dataset)
    if dataset.shape == "counts" and len(others) == 1 and plain_positive([*dataset.shape_columns]):
        return {"marker": others[0].name, "status": group}
    return {}


def outline(dataset: Dataset) -> Table:
    """The columns and categories that an analysis can pick. It is quick, and never fails."""
    made = _made_columns(dataset, 0)
    if made:
        made[-1] = replace(made[-1], cells=Cells.of(dataset.shape_columns))
    return Table(dataset.name, [*made, *_kept_columns(dataset)])


def _frequencies(dataset: Dataset, name: str, included: Flags) -> Integers:
    table = Table(dataset.name, dataset.columns).subset(included)
    counts = table.numbers(name)
    if dataset.shape == "counts":
        counts = np.nan_to_num(counts, posinf=np.inf, neginf=-np.inf)  # an empty cell is nobody
    wrong = np.flatnonzero(~((counts >= 0) & (counts == np.floor(counts))))
    if wrong.size:
        value = "nothing" if np.isnan(counts[wrong[0]]) else exact(counts[wrong[0]])
        raise InputError(
            f"The column “{name}” counts subjects, but has {value} in {table.place(wrong)}. "
            "Each count must be a whole number, zero or more.",
            column=name,
        )
    everywhere = np.zeros(len(dataset), np.int64)
    everywhere[included] = np.minimum(counts, size.MOST_ROWS + 1)
    return everywhere


def _picks(dataset: Dataset, included: Flags) -> tuple[Integers | None, list[str]]:
    names = dataset.shape_columns
    if dataset.shape == "subjects":
        return None if included.all() else np.flatnonzero(included), []
    if dataset.shape == "groups":
        columns = [dataset.column(name) for name in names]
        _check_alike(columns)
        filled = np.concatenate([included & column.cells.filled for column in columns])
        plain = [replace(column, limits="", levels=()) for column in columns]
        remarks = [remark for column in plain for remark in column.remarks()]
        if emptied := list(dict.fromkeys(word for column in columns for word in column.emptied)):
            remarks.append(f"Cells that read {listed(emptied)} in the file were taken as empty.")
        if lost := sum(int(column.cells.filled[~included].sum()) for column in columns):
            remarks.insert(0, f"The rows left out hold {counted(lost, 'value')} of theirs.")
        return np.flatnonzero(filled), [f"The groups are the columns {listed(names)}.", *remarks]
    counts = np.concatenate([_frequencies(dataset, name, included) for name in names])
    if dataset.shape == "counts" and not counts.any():
        raise ChoiceNeeded(f"Type the counts of subjects under {listed(names)}.")
    if counts.sum() > size.MOST_ROWS:
        raise InputError(
            f"The counts in {listed(names)} add up to more than {size.MOST_ROWS:,} subjects, "
            "the most that rocdesk takes."
        )
    remark = f"The counts in {listed(names)} stand for {counted(int(counts.sum()), 'subject')}."
    return np.repeat(np.arange(counts.size), counts), [remark]


def _check_alike(columns: list[Column]) -> None:
    for setting, values in (
        ("order of categories", {c.levels for c in columns if c.kind == "ordered"}),
        ("treatment of detection limits", {c.limits for c in columns if c.limits}),
    ):
        if len(values) > 1:
            raise InputError(
                f"The columns {listed([c.name for c in columns])} are groups of one marker, and "
                f"so need the same {setting}. Set it under Data > Column settings."
            )


def included_rows(dataset: Dataset) -> Flags:
    return passes_filter(dataset, is_new=False) & ~dataset.excluded


def subjects(dataset: Dataset) -> Table:
    included = included_rows(dataset)
    by_hand = np.flatnonzero(dataset.excluded) + 1
    filtered = len(dataset) - int(included.sum()) - by_hand.size
    remarks, left_out = [], {}
    if by_hand.size:
        rows = shortened(by_hand.tolist(), 20)
        remarks.append(f"Marked as excluded: {counted(by_hand.size, 'row')} ({rows}).")
        left_out["rows_marked_excluded"] = by_hand.size
    if dataset.filter:
        remarks.append(f"The filter {dataset.filter} leaves out {counted(filtered, 'row')}.")
        left_out["rows_filtered_out"] = filtered
    if not len(dataset):
        raise ChoiceNeeded("Type or paste the data into the grid.")
    if not included.any():
        raise InputError(" ".join([f"No row of {dataset.name} is left to analyse.", *remarks]))
    picks, shaping = _picks(dataset, included)
    columns = [*_made_columns(dataset, len(dataset)), *_kept_columns(dataset)]
    return Table(dataset.name, columns, picks, len(dataset), (*remarks, *shaping), left_out)


def basis(dataset: Dataset, names: Iterable[str]) -> tuple[object, ...]:
    """All that an analysis of those columns depends on. It is quick to compare."""
    wanted = [*names, *dataset.shape_columns, *inputs_of(dataset.filter)]
    columns = [dataset.by_name.get(name) for name in wanted]
    return (
        stacked_names(dataset) if dataset.shape != "subjects" else None,
        (dataset.filter, dataset.shape, dataset.shape_columns),
        np.flatnonzero(dataset.excluded).tobytes(),
        [
            c and (c.cells, c.kind, c.missing, c.levels, c.limits, c.formula, c.codes)
            for c in columns
        ],
    )
