"""The markers and covariates that may have decided who was verified."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.two_groups import Levels
from rocdesk.data.table.table import Table

MOST_STEPS, FEW_STEPS = 1000, 10


@dataclass(frozen=True)
class Predictor:
    """A marker or a covariate. `steps` has each subject's, and rises with `sign` × the value.

    `lowest` and `highest` are each step's ends, also multiplied by `sign`. Steps with no order
    have `categories` as their names. `levels` are as in `TwoGroups`.
    """

    name: str
    steps: Integers
    lowest: Floats
    highest: Floats
    sign: int = 1
    levels: Levels = ()
    categories: Sequence[str] = ()

    @staticmethod
    def of_categories(name: str, codes: Integers, names: Sequence[str]) -> "Predictor":
        places = np.arange(float(len(names)))
        return Predictor(name, codes, places, places, categories=names)

    @staticmethod
    def of_numbers(
        name: str, values: Floats, sign: int = 1, levels: Levels = (), cutoffs: Iterable[float] = ()
    ) -> "Predictor":
        """Past `MOST_STEPS` values, neighbours share a step, but never across one of `cutoffs`."""
        distinct, places, counts = np.unique(sign * values, return_inverse=True, return_counts=True)
        starts = np.ones(distinct.size + 1, bool)
        if distinct.size > MOST_STEPS:
            starts[1:-1] = np.diff((counts.cumsum() - counts) * MOST_STEPS // values.size) > 0
            starts[np.searchsorted(distinct, sign * np.array([*cutoffs]))] = True
        steps = starts.cumsum()[places] - 1
        return Predictor(name, steps, distinct[starts[:-1]], distinct[starts[1:]], sign, levels)

    @property
    def size(self) -> int:
        return self.lowest.size

    @property
    def has_few_steps(self) -> bool:
        return bool(self.categories) or self.size <= FEW_STEPS

    @property
    def is_grouped(self) -> bool:
        return bool((self.lowest < self.highest).any())


def plain_values(table: Table, name: str) -> Floats:
    """Numbers, or else the codes of categories; NaN where missing."""
    if table.is_numeric(name):
        return table.numbers(name)
    codes = table.categories(name)[0]
    return np.where(codes < 0, np.nan, codes)


def alike(columns: Iterable[Integers]) -> tuple[Integers, Integers, Integers]:
    """Of the distinct rows, in rising order: the first subject, each subject's, and the counts."""
    places: Any = 0
    for each in columns:
        keys = places * (each.max() + 2) + each + 1
        _, first, places, counts = np.unique(keys, True, True, True)
    return first, places, counts
