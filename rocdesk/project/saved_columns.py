"""Columns that were saved from a result, and whether they still belong to the data."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocdesk.analyses.framework.analysis import Analysis, Job
from rocdesk.analyses.framework.split import SPLIT_BY
from rocdesk.data.editing.edits import rename_column
from rocdesk.data.formula.conditions import SUBSET, restricted
from rocdesk.data.samples.sets import VALIDATE_IN, VALIDATE_WITH, divided
from rocdesk.data.subjects import basis, subjects
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.table import Fitted
from rocdesk.data.text.formula_syntax import inputs_of, with_names
from rocdesk.data.text.lists import series
from rocdesk.errors import InputError
from rocdesk.options import as_tuple
from rocdesk.project.renaming import renamed_values, renamings, retitled
from rocdesk.results.tree import NewColumn, Result


@dataclass(frozen=True, eq=False)
class SavedColumn:
    """How the column `name` is computed. It outlives the entry that it was saved from.

    `offer` is the name under which the result offers it, and in a split result `section` is the
    title of the group's section that does. `filter` picks the rows: it is the dataset's, but for
    a filter that depends on this very column. `out_of_date` speaks of its own inputs only.
    """

    name: str
    analysis: Analysis
    values: Mapping[str, Any]
    offer: str
    section: str = ""
    filter: str = ""
    out_of_date: bool = False

    def inputs(self, dataset: Dataset) -> list[str]:
        return [
            *self.analysis.columns(self.values),
            *dataset.shape_columns,
            *inputs_of(self.filter),
        ]

    def is_computed_like(self, other: "SavedColumn") -> bool:
        return self.analysis is other.analysis and all(
            getattr(self, name) == getattr(other, name)
            for name in ("values", "offer", "section", "filter")
        )

    def job(self, dataset: Dataset) -> Job:
        """Other data for validation have no say in the values."""
        values = {name: x for name, x in self.values.items() if name != VALIDATE_WITH.name}
        return self.analysis.job(subjects(replace(dataset, filter=self.filter)), values)

    def fitted(self, dataset: Dataset) -> Fitted:
        """For a score."""
        table = subjects(replace(dataset, filter=self.filter))
        table = restricted(table, self.values.get(SUBSET.name))
        table = divided(table, self.values.get(VALIDATE_IN.name))[0]
        inputs = (x for role in self.analysis.score_inputs for x in as_tuple(self.values.get(role)))
        return Fitted(list(inputs), table.rows(np.arange(len(table))))

    def cells_from(self, result: Result, rows: int) -> Cells:
        for section, offer in offers(result):
            if (section, offer.name) == (self.section, self.offer):
                return offered_cells(offer, rows)
        raise InputError("For the data as they now are, its analysis gives no such values.")

    def with_column_renamed(self, old: str, new: str) -> "SavedColumn":
        def rename(name: str) -> str:
            return new if name == old else name

        values = self.values
        if old in self.analysis.columns(values):
            values = renamed_values(self.analysis, values, old, new)
        return replace(
            self,
            name=rename(self.name),
            values=values,
            section=retitled(self.section, old, new),
            filter=with_names(self.filter, rename),
        )


def offers(result: Result) -> Iterator[tuple[str, NewColumn]]:
    """The columns that a result offers, each after what `SavedColumn.section` would be."""
    for section in result.sections:
        for block in section.blocks:
            if isinstance(block, NewColumn):
                yield section.title if result.options.get(SPLIT_BY.name) else "", block


def offered_cells(offer: NewColumn, rows: int) -> Cells:
    numbers = np.full(rows, np.nan)
    numbers[offer.rows] = offer.values
    if not np.array_equal(numbers[offer.rows], offer.values, equal_nan=True):
        raise InputError("A row of this table holds several subjects, whose values differ.")
    return Cells.of_numbers(numbers)


def behind(
    dataset: Dataset, saved: Sequence[SavedColumn], names: Iterable[str]
) -> list[SavedColumn]:
    """The saved columns among `names` or among all that those are computed from, inputs first."""
    by_name = {each.name: each for each in saved}
    seen: set[str] = set()

    def visit(name: str) -> Iterator[SavedColumn]:
        if name in seen or name not in dataset.by_name:
            return
        seen.add(name)
        origin = by_name.get(name)
        for needed in origin.inputs(dataset) if origin else inputs_of(dataset.column(name).formula):
            yield from visit(needed)
        if origin:
            yield origin

    return [each for name in names for each in visit(name)] if saved else []


def out_of_date(
    dataset: Dataset, saved: Sequence[SavedColumn], names: Iterable[str]
) -> list[SavedColumn]:
    """Those of `behind` that are out of date, or are computed from one that is."""
    return [
        each
        for each in behind(dataset, saved, names)
        if any(needed.out_of_date for needed in behind(dataset, saved, [each.name]))
    ]


def following(saved: Sequence[SavedColumn], old: Dataset, new: Dataset) -> tuple[SavedColumn, ...]:
    """After an edit. A column that was deleted, or given a formula, is a saved one no longer."""
    if not saved:
        return ()
    for was, now in renamings(old, new):
        saved = [each.with_column_renamed(was, now) for each in saved]
        old = rename_column(old, was, now)
    kept = [c for c in saved if c.name in new.by_name and not new.column(c.name).formula]
    # Fitting a score to the rows that it picks would change the score, and so the rows, for ever.
    in_filter = behind(new, kept, inputs_of(new.filter))
    followed = []
    for before in kept:
        after = before if before in in_filter else replace(before, filter=new.filter)
        has_changed = _state(before, old) != _state(after, new)
        followed.append(replace(after, out_of_date=True) if has_changed else after)
    return tuple(followed)


def _state(saved: SavedColumn, dataset: Dataset) -> object:
    """Its own cells count too: once typed over, they are not what the analysis gave."""
    inputs = basis(replace(dataset, filter=saved.filter), saved.analysis.columns(saved.values))
    return inputs, dataset.column(saved.name).cells


def out_of_date_text(columns: Sequence[SavedColumn]) -> str:
    names = series(f"“{each.name}”" for each in columns)
    subject = f"the column {names} was" if len(columns) == 1 else f"the columns {names} were"
    return f"Out of date: the data have changed since {subject} saved from a result."
