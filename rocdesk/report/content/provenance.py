"""Where a result came from: its data, the flow of its subjects and its settings."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from rocdesk.analyses.framework.split import SPLIT_BY
from rocdesk.data.editing.holdout import SETS
from rocdesk.data.readers.import_options import ImportOptions
from rocdesk.data.samples.classes import PLACES
from rocdesk.data.samples.coding import read_coding
from rocdesk.data.samples.two_groups import GROUP_NAMES
from rocdesk.data.subjects import subjects
from rocdesk.data.table import table as data
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.text.lists import shortened
from rocdesk.options import Option, declared
from rocdesk.project.entry import Entry
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Number, Result, Table

_LEFT_OUT = {
    "rows_marked_excluded": "Rows marked as excluded",
    "rows_filtered_out": "Rows left out by the filter",
}
_OF_SUBJECTS = {
    "outside_subset": "Outside the subset",
    "external": "Subjects in the validation data",
}
_UNSET: tuple[object, ...] = (None, "", (), [])
# Counts that add up to all who were analysed. The first set that a result has applies.
_GROUPS = (GROUP_NAMES, PLACES, ("subjects",))
_COUNTS = {
    "subjects": "Distinct subjects",
    "competing": "Of those, competing events",
    **{f"{x}_{group}": f"{group.capitalize()} for {x}" for x in SETS for group in GROUP_NAMES},
    **{place: f"Of those, in the {place} class" for place in PLACES},
}
_CHANGED = "Not known: the data or options have changed since this result was computed"


def analysed(n: Mapping[str, int]) -> int | None:
    """How many a result's counts add up to."""
    groups = next((each for each in _GROUPS if n.keys() >= set(each)), None)
    return None if groups is None else sum(n.get(key, 0) for key in (*groups, "not_verified"))


def fingerprint(table: data.Table, names: list[str]) -> str:
    """A digest of those columns' values. Their names and the file's format play no part."""
    digest = hashlib.sha256()
    for name in names:
        cells = table.column(table.find(name)).measured.compact()
        # One bit pattern for every NaN, and for both zeros.
        numbers = np.where(np.isnan(cells.numbers), np.nan, cells.numbers + 0.0)
        words = sorted(set(cells.words))
        rank = {word: place for place, word in enumerate(words)}
        digest.update(json.dumps([len(cells), words]).encode())
        digest.update(numbers.astype("<f8").tobytes())
        digest.update(np.array([rank[w] for w in cells.words], "<i4")[cells.codes].tobytes())
    return digest.hexdigest()[:32]


class Provenance:
    """The dataset speaks for a result only while that is up to date."""

    def __init__(self, entry: Entry, result: Result, dataset: Dataset | None) -> None:
        self._entry, self._result, self._dataset = entry, result, dataset
        self._subjects = None if dataset is None or entry.out_of_date else subjects(dataset)

    def source(self) -> str:
        if (dataset := self._dataset) is None:
            return ""
        if self._subjects is None:
            return (
                f"Source: the data now called {dataset.name}, as they were at the time of the run."
            )
        return " ".join([f"Source: {dataset.name}.", *dataset.notes])

    def flow(self) -> Table | None:
        if self._dataset is None:
            return None
        n, table = dict(self._result.n), self._subjects
        steps = [] if table is None else [("Rows read", len(self._dataset))]
        steps += [(label, count) for key, label in _LEFT_OUT.items() if (count := n.pop(key, 0))]
        if table is not None and self._dataset.shape != "subjects":
            steps.append(
                (f"Subjects in the {'remaining ' if len(steps) > 1 else ''}rows", len(table))
            )
        steps += [(label, n.pop(key)) for key, label in _OF_SUBJECTS.items() if key in n]
        excluded, is_split = n.pop("excluded", 0), SPLIT_BY.name in self._result.options
        why = "missing values, or with their group" if is_split else "missing values"
        steps.append((f"Excluded for {why}", excluded))
        for key in [key for key in n if key.startswith("missing_")]:
            steps.append((f"Of those, for a {key.replace('_', ' ')}", n.pop(key)))
        if others := n.pop("other_classes", 0):
            steps.append((self._other_classes(), others))
        if (total := analysed(n)) is not None:
            steps.append(("Analysed", total))
            if "cases" not in n:
                n.pop("subjects", None)
        for key, count in n.items():
            steps.append((_COUNTS.get(key, f"Of those, {key.replace('_', ' ')}"), count))
        rows: list[list[Cell]] = [[label, Number(count, "count")] for label, count in steps]
        return Table("Flow of subjects", ["", "Number"], rows)

    def _other_classes(self) -> str:
        """The flow's words for the subjects who were left out for their status."""
        options: Mapping[str, Any] = self._result.options
        table = self._subjects
        if table is None or not (options.get("positive") and options.get("negative")):
            return "Excluded as another class"
        status = table.find(options["status"])
        coding = read_coding(table, status, options["positive"], options["negative"])
        return f"Left out: {status} = {shortened(list(coding.left_out), 6)}"

    def settings(self) -> Table:
        """The options that played a part in the result, which may no longer be the entry's."""
        analysis, ran = self._entry.analysis, self._result.options
        options = [each for each in analysis.settings if each.name in ran]
        idle = analysis.idle({o.name: ran[o.name] for o in options if ran[o.name] != o.default})
        rows, unset = [], defaultdict(list)
        for option in (each for each in options if each.name not in {*idle, "seed"}):
            if decided := self._decided(option):
                rows.append([option.label, f"{decided} ({option.unset})"])
            elif (value := ran[option.name]) not in _UNSET:
                rows.append([option.label, option.show(value)])
            else:
                meaning = (
                    option.unset if option.name in ("marker", "variable") else option.show(value)
                )
                unset[meaning].append(f"“{option.label}”")
        left = "; ".join(f"{', '.join(labels)} ({meaning})" for meaning, labels in unset.items())
        note = f"Left unset: {left}." if left else ""
        return Table("Options of the analysis", ["Option", "Value"], rows, note)

    def _decided(self, option: Option) -> str:
        """What the run made of an option that was left to it."""
        value, decided = self._result.options[option.name], self._result.details.get(option.name)
        if value is not None or not isinstance(decided, str | int | float):
            return ""
        return formats.general(decided) if isinstance(decided, float) else option.show(decided)

    def record(self) -> Table:
        result, note = self._result, ""
        rows = [
            ["Analysis", self._entry.analysis.method],
            ["Command", f"rocdesk run {result.analysis}"],
            ["Computed by", f"rocdesk {result.version}"],
            ["Seed", str(result.options.get("seed", "none needed"))],
        ]
        if self._dataset is not None:
            if self._subjects is None:
                rows.append(["Data fingerprint", _CHANGED])
            else:
                rows += [["Data", self._dataset.name], *_reading(self._dataset)]
                names = self._entry.analysis.reads(result.options, self._subjects.columns)
                rows.append(["Data fingerprint", fingerprint(self._subjects, names)])
                note = (
                    "The fingerprint is the first half of a SHA-256 digest of the analysed "
                    "columns, after exclusions and the filter. It changes if any value does."
                )
        return Table("What is needed to reproduce this result", ["Item", "Value"], rows, note)


def _reading(dataset: Dataset) -> list[list[str]]:
    given = dataset.import_options
    return [
        [f"Import: {option.label.lower()}", option.show(given[option.name])]
        for option in declared(ImportOptions)
        if given.get(option.name) not in _UNSET
    ]
