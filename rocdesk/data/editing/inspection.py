"""What the editor marks in a dataset: stray text, missing codes and rows left out."""

from dataclasses import dataclass, field

import numpy as np

from rocdesk.data.subjects import included_rows, stacked_names
from rocdesk.data.table.cells import Flags
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.strays import stray_text
from rocdesk.data.table.tallies import COUNT_NAMES
from rocdesk.errors import InputError
from rocdesk.results.formats import counted


@dataclass(frozen=True)
class Inspection:
    """The mappings are by column name. `facts` describe the whole dataset, in sentences."""

    included: Flags = field(default_factory=lambda: np.zeros(0, bool))
    strays: dict[str, Flags] = field(default_factory=dict)
    coded_missing: dict[str, Flags] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    facts: str = ""


def inspect(dataset: Dataset) -> Inspection:
    facts = [f"{counted(len(dataset), 'row')}, {counted(len(dataset.columns), 'column')}."]
    included = ~dataset.excluded
    if marked := int(dataset.excluded.sum()):
        facts.append(f"{counted(marked, 'row')} excluded.")
    if dataset.filter:
        try:
            included = included_rows(dataset)
            facts.append(f"The filter {dataset.filter} keeps {int(included.sum()):,}.")
        except InputError as error:
            facts.append(error.advice)
    shaping = ", ".join(dataset.shape_columns)
    value, group = stacked_names(dataset)
    facts += {
        "groups": [f"Analyses see {shaping} stacked, as {value} and {group}."],
        "frequency": [f"Each row counts as often as {shaping} says."],
        "counts": [f"{shaping} hold counts; analyses see their names as {group}."],
        "subjects": [
            f"If “{name}” counts subjects, say so under Data > Table shape."
            for name in dataset.names
            if name.lower() in COUNT_NAMES
        ],
    }[dataset.shape]
    strays, problems = {}, {}
    for column in dataset.columns:
        if text := stray_text(column):
            problems[column.name], strays[column.name] = text, np.zeros(len(dataset), bool)
            strays[column.name][column.strays] = True
    coded = {column.name: column.coded_missing for column in dataset.columns if column.missing}
    return Inspection(included, strays, coded, problems, " ".join([*facts, *dataset.notes]))
