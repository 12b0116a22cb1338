"""Works out what files of earlier releases did not record."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.project.model import Entry, Project
from rocdesk.project.saved_columns import SavedColumn, offers
from rocdesk.results.tree import NewColumn


def with_saved_columns_found(project: Project) -> Project:
    """A column that no file gave is a saved one if it has just the values that a result offers."""
    for key, dataset in project.datasets.items():
        entries = (project.entries[each] for each in project.entries_of(key))
        found = {saved.name: saved for entry in entries for saved in _saved_from(entry, dataset)}
        project = project.with_saved(key, list(found.values()))
    for key, entry in project.entries.items():
        if entry.is_fresh and project.stale_columns_behind(entry):
            project = project.with_entry(key, replace(entry, out_of_date=True))
    return project


def _saved_from(entry: Entry, dataset: Dataset) -> Iterator[SavedColumn]:
    if entry.result is None:
        return
    values = entry.result.options if entry.out_of_date else entry.values
    for section, offer in offers(entry.result):
        for column in dataset.columns:
            if not (column.formula or column.imported_as) and _holds(column, offer):
                yield SavedColumn(
                    column.name,
                    entry.analysis,
                    values,
                    offer.name,
                    section,
                    dataset.filter,
                    entry.out_of_date,
                )


def _holds(column: Column, offer: NewColumn) -> bool:
    """In any order, since rows may have been sorted. Whole numbers could agree by chance."""
    own = np.sort(column.cells.numbers[column.cells.filled])
    return np.array_equal(own, np.sort(offer.values)) and bool((own % 1).any())
