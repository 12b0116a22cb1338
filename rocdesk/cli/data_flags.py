"""The command line's flags for reading a file and preparing its table."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from rocdesk.data.editing import edits
from rocdesk.data.editing.holdout import Holdout, with_holdout
from rocdesk.data.readers.import_options import ImportOptions
from rocdesk.data.readers.reading import read
from rocdesk.data.table.dataset import Dataset, free_name
from rocdesk.data.table.detection import TREATMENTS
from rocdesk.data.table.table import find_name
from rocdesk.data.text.lists import split_list
from rocdesk.data.text.numbers import DASHES
from rocdesk.errors import InputError
from rocdesk.options import Kind, Option, build, declared
from rocdesk.paths import user_path
from rocdesk.project.format import file
from rocdesk.project.history import History
from rocdesk.project.model import Project, new_key

_SHAPES = {"frequency": "frequency", "group_columns": "groups", "count_columns": "counts"}
_PREPARATIONS: list[tuple[str, Kind, str]] = [
    ("dataset", "category", "Which dataset of a project to use."),
    ("category_order", "columns", "COLUMN=low,medium,high makes a column ordered."),
    ("detection_limits", "category", f"How values such as <0.01 count: {', '.join(TREATMENTS)}."),
    ("compute", "columns", "NAME=FORMULA adds a computed column."),
    ("filter", "category", "A condition that rows must meet, such as 'age >= 18'."),
    ("exclude_rows", "category", "Rows to leave out, such as 3,17."),
    ("frequency", "column", "The column that says how many subjects a row stands for."),
    ("group_columns", "category", "A,B stacks one column per group as Value and Group."),
    ("count_columns", "category", "A,B stacks columns of counts as Group."),
]
FLAGS = [
    *declared(ImportOptions),
    *(Option(kind, "", text, name=name) for name, kind, text in _PREPARATIONS),
    *(replace(each, default=None) for each in declared(Holdout)),
]


def _assignment(flag: str, text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise InputError(f"{flag} takes NAME=…, not “{text}”.")
    return name.strip(), value


def _source(given: argparse.Namespace) -> tuple[Project, str, file.Stamp | None]:
    path: Path = given.file
    values = {option.name: getattr(given, option.name) for option in declared(ImportOptions)}
    if not file.is_project(path):
        key = new_key()
        return Project({key: read(path, values).dataset}), key, None
    if any(value is not None for value in values.values()):
        raise InputError("Import options do not apply to a project, whose data are already read.")
    opened = file.load(path)
    keys = {dataset.name: key for key, dataset in opened.project.datasets.items()}
    if len(keys) != 1 and not given.dataset:
        raise InputError(f"{path.name} has {len(keys)} datasets. Name one (--dataset).")
    name = find_name(path.name, list(keys), given.dataset or next(iter(keys)), "dataset")
    return opened.project, keys[name], opened.stamp


def _prepared(dataset: Dataset, given: argparse.Namespace) -> Dataset:
    for text in given.category_order or ():
        name, order = _assignment("--category-order", text)
        levels = split_list(order)
        results = set(DASHES) & set(levels)  # a dash with a place in the order is not missing
        missing = tuple(code for code in dataset.column(name).missing if code not in results)
        dataset = edits.configure_column(
            dataset, name, kind="ordered", levels=levels, missing=missing
        )
    if given.detection_limits:
        if (treatment := given.detection_limits.lower()) not in TREATMENTS:
            raise InputError(f"--detection-limits must be one of {', '.join(TREATMENTS)}.")
        for name in [column.name for column in dataset.columns if column.has_limits]:
            dataset = edits.configure_column(dataset, name, limits=treatment)
    for text in given.compute or ():
        dataset = edits.add_computed(dataset, *_assignment("--compute", text))
    if given.filter:
        dataset = edits.set_filter(dataset, given.filter)
    if rows := split_list(given.exclude_rows or ""):
        if not all(row.isdecimal() and 0 < float(row) <= len(dataset) for row in rows):
            raise InputError(f"--exclude-rows takes row numbers from 1 to {len(dataset):,}.")
        dataset = edits.exclude_rows(dataset, np.array([int(row) - 1 for row in rows]))
    shapes = {shape: text for flag, shape in _SHAPES.items() if (text := getattr(given, flag))}
    if len(shapes) > 1:
        raise InputError("Give only one of --frequency, --group-columns and --count-columns.")
    for shape, text in shapes.items():
        dataset = edits.set_shape(
            dataset, shape, [text] if shape == "frequency" else split_list(text)
        )
    values = {each.name: getattr(given, each.name) for each in declared(Holdout)}
    if given.holdout:
        by = given.holdout_by or getattr(given, "status", None)
        return with_holdout(dataset, build(Holdout, values | {"holdout_by": by}))
    if any(values.values()):
        raise InputError("Give the share of the rows to hold out too, as in --holdout 0.5.")
    return dataset


def with_companion(project: Project, given: argparse.Namespace) -> tuple[Project, str]:
    """With the data that --validate-with names, and their name in the project.

    A file is read and prepared as FILE is, but for the flags that point at places in FILE.
    """
    names = [dataset.name for dataset in project.datasets.values()]
    if file.is_project(given.file) and given.validate_with in names:
        return project, given.validate_with
    own = ("sheet", "header_row", "exclude_rows", "dataset", *vars(Holdout()))
    flags = vars(given) | dict.fromkeys(own) | {"file": user_path(given.validate_with)}
    other, key, _ = opened(argparse.Namespace(**flags))
    name = free_name(other.datasets[key].name, names)
    return project.with_dataset(new_key(), replace(other.datasets[key], name=name)), name


def opened(given: argparse.Namespace) -> tuple[Project, str, file.Stamp | None]:
    """The project that FILE is or becomes, its dataset's key, and a project file's stamp."""
    project, key, stamp = _source(given)
    history = History(project)  # it marks the results that the flags put out of date
    history.apply("Prepare", project.with_dataset(key, _prepared(project.datasets[key], given)))
    return history.project, key, stamp
