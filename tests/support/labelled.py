"""Labelled columns, built as the readers of SPSS and Stata files build them."""

from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset

GRADES = {0: "none", 1: "mild", 2: "moderate", 3: "severe"}


def labelled(name, codes, labels, kind="category", **settings):
    cells = Cells.of(labels.get(code, float(code)) for code in codes)
    pairs = tuple((label, float(code)) for code, label in labels.items())
    return Column(name, cells, kind, levels=tuple(labels.values()), codes=pairs, **settings)


def numeric(name, values, **settings):
    return Column(name, Cells.of_numbers(values), **settings)


def study():
    """Four controls, then four cases."""
    return Dataset.of(
        "study",
        [
            numeric("x", [1, 2, 3, 6, 4, 5, 7, 8]),
            labelled("d", [0, 0, 0, 0, 1, 1, 1, 1], {0: "No disease", 1: "Disease"}),
            labelled("sex", [1, 2, 1, 2, 1, 2, 1, 2], {1: "male", 2: "female"}),
            labelled("grade", [0, 0, 1, 2, 1, 2, 3, 3], GRADES, "ordered"),
        ],
    )
