"""Brings a project of format version 1, as rocdesk 0.1 and 0.2 saved it, up to version 2.

Version 1 left to its wording much that version 2 records, so this is the one place that reads a
result's sentences. No number changes, and no interval gets a method that it did not name.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.project.entry import Entry
from rocdesk.project.model import Project
from rocdesk.project.saved_columns import SavedColumn, offers
from rocdesk.results.tree import NewColumn

# A record's fields, as the file's JSON has them.
Fields = dict[str, Any]
_DRAG = "Drag it to try another."
_COUNTED_METHODS = {"sensitivity": "wilson", "specificity": "wilson"}
_COUNTED_METHODS |= {"lr_positive": "mover-ratio", "lr_negative": "mover-ratio"}
_COUNTED_METHODS |= {"ppv": "bayes-mover", "npv": "bayes-mover"}


def _items(stored_map: Fields) -> dict[Any, Any]:
    return dict(stored_map["value"])


def _stored_map(items: dict[Any, Any]) -> Fields:
    return {"type": "map", "value": [[*pair] for pair in items.items()]}


def _records(stored: Any, kind: str) -> Iterator[Fields]:
    """The fields of every record of that kind, at any depth."""
    if isinstance(stored, list):
        for item in stored:
            yield from _records(item, kind)
    elif isinstance(stored, dict):
        if stored.get("type") == kind:
            yield stored["value"]
        else:
            yield from _records(list(stored.values()), kind)


def _result(result: Fields) -> None:
    """Release 0.1.0 stored neither its version nor a manuscript's paragraphs."""
    result.setdefault("version", "0.1.0")
    if not result.get("methods"):
        result["methods"] = "The tables below give the method's settings."
    if not result.get("findings"):
        result["findings"] = result["summary"]
    if "split_by" in _items(result["options"]):
        groups = _items(result["details"])
        for section in _records(result["sections"], "Section"):
            named = (each for each in groups if section["title"].startswith(f"{each}: "))
            section["group"] = max(named, key=len, default="")
    if result["analysis"] == "screen":
        for table in _records(result["sections"], "Table"):
            table["is_summary"] = True


def _note(note: Fields) -> None:
    note["is_offer"] = bool(note["suggestion"]) and note["text"].endswith("?")


def _figure(figure: Fields) -> None:
    parts: dict[str, list[str]] = {"caption": [], "about_bands": [], "about_range": [], "hint": []}
    for sentence in re.split(r"(?<=\.) ", figure["caption"]):
        if sentence == _DRAG:
            parts["hint"].append(sentence)
        elif sentence.startswith("Off the axis"):
            parts["about_range"].append(sentence)
        elif re.search(r"\b([Bb]ands?|[Ss]haded)\b", sentence):
            parts["about_bands"].append(sentence)
        else:
            parts["caption"].append(sentence)
    figure |= {name: " ".join(sentences) for name, sentences in parts.items()}


def _explorer(explorer: Fields) -> None:
    """The explorer of `cutoffs` knew only whether its intervals came from a model."""
    state = _items(explorer["state"])
    if "modelled" in state:
        is_modelled = state.pop("modelled")
        methods = (
            dict.fromkeys(_COUNTED_METHODS, "equal-tailed") if is_modelled else _COUNTED_METHODS
        )
        state["methods"] = _stored_map(methods)
        state["caption"] = state["caption"].replace(f" {_DRAG}", "")
        state.setdefault("levels", [])
        explorer["state"] = _stored_map(state)


_UPGRADES: dict[str, Callable[[Fields], None]] = {
    "Result": _result,
    "Note": _note,
    "Figure": _figure,
    "Explorer": _explorer,
}


def upgrade(stored_project: Fields) -> None:
    """Changes the JSON in place. `with_saved_columns_found` does the rest, once it is decoded."""
    for kind, change in _UPGRADES.items():
        for fields in _records(stored_project, kind):
            change(fields)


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
