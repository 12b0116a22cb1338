"""A random division of the rows into a derivation and a validation set."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.data.subjects import included_rows
from rocdesk.data.table import size
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset, free_name
from rocdesk.data.text.formula_syntax import quoted
from rocdesk.errors import InputError
from rocdesk.options import option
from rocdesk.results.formats import percent

SETS = ("derivation", "validation")
_MOST_STRATA = 50


@dataclass(frozen=True, kw_only=True)
class Holdout:
    holdout: float = option(
        "number",
        "Share for validation",
        "Adds the column “set”, which holds out this share of the rows at random, such as 0.5.",
        default=0.5,
        limits=(0.05, 0.95),
    )
    holdout_by: str | None = option(
        "column",
        "Alike in",
        "Each value of this column, by default the status, is divided in the same shares.",
    )
    holdout_seed: int = option(
        "integer",
        "Seed",
        "The same seed and rows give the same division.",
        default=1,
        limits=(0, 2**32 - 1),
    )


def with_holdout(dataset: Dataset, how: Holdout) -> Dataset:
    """With a last column that names each row's set. It stays as it is when rows are sorted."""
    if dataset.shape != "subjects":
        raise InputError("Only a table with one row for each subject can be divided at random.")
    size.check_shape(dataset.name, len(dataset), len(dataset.columns) + 1)
    strata, within = np.zeros(len(dataset), int), ""
    if how.holdout_by:
        column = dataset.column(how.holdout_by)
        (strata, values), within = column.categories, f", within each value of “{column.name}”"
        if len(values) > _MOST_STRATA:
            raise InputError(
                f"“{column.name}” has {len(values):,} different values. Make the sets alike in "
                f"(--holdout-by) a column with {_MOST_STRATA} at most, such as the status."
            )
    shuffled = np.random.default_rng(how.holdout_seed).permutation(len(dataset))
    order = np.lexsort([shuffled, strata, ~included_rows(dataset)])
    held = np.empty(len(dataset), np.int64)
    held[order] = np.diff(np.floor(how.holdout * np.arange(len(dataset) + 1) + 1e-9))
    origin = (
        f"assigned {percent(how.holdout)} of the rows to validation at random{within} "
        f"(seed {how.holdout_seed})"
    )
    name = free_name("set", dataset.by_name)
    new = Column(name, Cells.of(SETS).take(held), "category", origin=origin)
    return replace(dataset, columns=(*dataset.columns, new))


def held_out(dataset: Dataset) -> str | None:
    """The condition that picks the validation set of the latest division, if there is one."""
    made = [column.name for column in dataset.columns if column.origin]
    return f'{quoted(made[-1])} = "{SETS[1]}"' if made else None
