"""A dataset as the editor shows it, with the settings that turn its rows into subjects."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from rocdesk.data.table.cells import Cells, Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.table import find_name

COUNTED_GROUPS = ("Cases", "Controls")
SHAPES = {
    "subjects": "One row for each subject",
    "groups": "One column for each group",
    "frequency": "Each row stands for several subjects",
    "counts": "A table of counts, with a column for each group or rating",
}


@dataclass(frozen=True, eq=False)
class Dataset:
    """`excluded` flags rows left out by hand; `filter` is a formula that the others must meet.

    `shape_columns` are the columns that the shape speaks of. `notes` say what the reader left
    out, and `import_options` are those that the user gave it.
    """

    name: str
    columns: tuple[Column, ...]
    excluded: Flags
    filter: str = ""
    shape: str = "subjects"
    shape_columns: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    import_options: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(name: str, columns: Sequence[Column], **settings: Any) -> "Dataset":
        return Dataset(name, tuple(columns), np.zeros(len(columns[0].cells), bool), **settings)

    def __len__(self) -> int:
        return len(self.excluded)

    @cached_property
    def by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self.by_name)

    def column(self, name: str) -> Column:
        return self.by_name.get(name) or self.by_name[find_name(self.name, self.names, name)]

    def alongside(self, name: str) -> list[str]:
        """The other groups' columns, if this one holds a group: they share a type and order."""
        is_group = self.shape == "groups" and name in self.shape_columns
        return [other for other in self.shape_columns if is_group and other != name]


def free_name(wanted: str, taken: Collection[str]) -> str:
    copies = (f"{wanted} ({copy})" for copy in itertools.count(2))
    return next(name for name in itertools.chain([wanted], copies) if name not in taken)


def unique_names(given: Iterable[str]) -> list[str]:
    """Names tidied, with the blank ones numbered and the repeated ones told apart."""
    names: dict[str, None] = {}
    for number, name in enumerate(given, 1):
        names[free_name(" ".join(name.split()) or f"Column {number}", names)] = None
    return list(names)


def empty_counts(name: str, results: Sequence[str]) -> Dataset:
    """A table of counts to type into, with a row for each of a test's `results`."""
    counts = (Column(group, Cells.blank(len(results))) for group in COUNTED_GROUPS)
    kind = "category" if len(results) == 2 else "ordered"
    levels = tuple(results) if kind == "ordered" else ()
    columns = [Column(name, Cells.of(results), kind, levels=levels), *counts]
    return Dataset.of("New table", columns, shape="counts", shape_columns=COUNTED_GROUPS)


def empty_dataset(shape: str) -> Dataset:
    """A table to type into, with a column for each group or a row for each subject."""
    names = ("Controls", "Cases") if shape == "groups" else ("Marker", "Status")
    columns = [Column(name, Cells.blank(0)) for name in names]
    return Dataset.of(
        "New table", columns, shape=shape, shape_columns=names if shape == "groups" else ()
    )
