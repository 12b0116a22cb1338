"""Datasets, and the analyses set up on each. A project never changes: an edit makes a new one."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from rocdesk.analyses.framework.settings import NAMES, SETTINGS, WORDS, Settings
from rocdesk.data.formula.computed import recomputed, with_column
from rocdesk.data.samples.coding import plain_positive
from rocdesk.data.samples.sets import VALIDATE_WITH
from rocdesk.data.subjects import basis, outline, stacked_names
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset, free_name
from rocdesk.data.table.size import check_shape
from rocdesk.data.text.formula_syntax import inputs_of
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import InputError
from rocdesk.options import as_tuple, build
from rocdesk.project.entry import Entry
from rocdesk.project.manuscript import Manuscript
from rocdesk.project.renaming import rekeyed, renamings
from rocdesk.project.saved_columns import SavedColumn, following, offered_cells, offers, out_of_date
from rocdesk.results.decimal_marks import MARKS, DecimalMark
from rocdesk.results.editing import Edits
from rocdesk.results.tree import NewColumn, Result


@dataclass(frozen=True)
class Outcome:
    """Who an analysis's cases and controls are. With no `controls`, they are all the others."""

    dataset: str | None
    status: str
    cases: tuple[str, ...]
    controls: tuple[str, ...]

    @property
    def key(self) -> tuple[object, ...]:
        """The same, however the categories are spelt or ordered."""
        groups = (frozenset(map(category_key, each)) for each in (self.cases, self.controls))
        return self.dataset, self.status, *groups


@dataclass(frozen=True)
class Source:
    """The figure with the key `figure` in the entry `owner`, or else the user's figure `owner`.

    `curve` is the label of the one curve to take, `at` sets the controls of the figure's explorer,
    and `edits` hold only where it is a panel.
    """

    owner: str
    figure: str = ""
    curve: str = ""
    at: Mapping[str, Any] = field(default_factory=dict)
    edits: Edits = field(default_factory=dict)

    def with_column_renamed(self, old: str, new: str) -> "Source":
        """A control keeps its old name until the rerun."""
        at = {**self.at, new: self.at[old]} if old in self.at else self.at
        return replace(self, figure=rekeyed(self.figure, old, new), at=at)


@dataclass(frozen=True)
class Composition:
    """A figure of the user's own: several curves on one pair of axes, or lettered panels.

    It holds no numbers: `project.figures.composed` draws it. A figure of curves may be a panel.
    """

    name: str
    kind: Literal["curves", "panels"]
    sources: Sequence[Source]
    columns: int = 2
    edits: Edits = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Project:
    """Datasets, entries and figures keep their keys through every edit, and through saving.

    `saved_columns` are by their dataset's key. `settings` are the given values of the options
    that hold for the whole project.
    """

    datasets: Mapping[str, Dataset] = field(default_factory=dict)
    entries: Mapping[str, Entry] = field(default_factory=dict)
    notes: str = ""
    figures: Mapping[str, Composition] = field(default_factory=dict)
    saved_columns: Mapping[str, Sequence[SavedColumn]] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    manuscript: Manuscript = field(default_factory=Manuscript)

    @property
    def chosen(self) -> Settings:
        return build(Settings, self.settings)

    @property
    def decimal_mark(self) -> DecimalMark:
        columns = (column for each in self.datasets.values() for column in each.columns)
        names = (text for column in columns for text in (column.name, column.label, column.unit))
        return DecimalMark(MARKS[self.chosen.decimal_mark], names)

    def entries_of(self, dataset: str | None) -> list[str]:
        return [key for key, entry in self.entries.items() if entry.dataset == dataset]

    def dataset_of(self, entry: Entry) -> Dataset | None:
        return None if entry.dataset is None else self.datasets[entry.dataset]

    def companion_of(self, entry: Entry) -> str | None:
        """The key of the other dataset in which it is validated, if that exists."""
        name = entry.values.get(VALIDATE_WITH.name)
        others = (key for key in self.datasets if key != entry.dataset)
        return next((key for key in others if self.datasets[key].name == name), None)

    def with_dataset(self, key: str, dataset: Dataset) -> "Project":
        """Its saved columns go out of date if their inputs have changed."""
        saved = following(self.saved_columns.get(key, ()), self.datasets.get(key, dataset), dataset)
        return replace(self, datasets={**self.datasets, key: dataset}).with_saved(key, saved)

    def with_saved(self, key: str, columns: Sequence[SavedColumn]) -> "Project":
        saved = {**self.saved_columns, key: tuple(columns)}
        return replace(self, saved_columns={k: each for k, each in saved.items() if each})

    def with_entry(self, key: str, entry: Entry) -> "Project":
        values = self.with_choices(entry)
        entry = entry if values == entry.values else replace(entry, values=values)
        return replace(self, entries={**self.entries, key: entry})

    def with_choices(self, entry: Entry) -> dict[str, Any]:
        """An analysis's options, with those that the project decides. A default is left out."""
        decided = {each.name for each in (*SETTINGS, *NAMES)}
        taken = {each.name for each in (*entry.analysis.settings, *WORDS)}
        own = {name: value for name, value in entry.values.items() if name not in decided}
        shared = {name: value for name, value in self.settings.items() if name in taken}
        return own | shared | self.group_names(entry)

    def outcome(self, entry: Entry) -> Outcome | None:
        """None, until it has a status."""
        status, dataset = entry.values.get("status"), self.dataset_of(entry)
        if not status or dataset is None:
            return None
        cases, controls = (as_tuple(entry.values.get(name)) for name in ("positive", "negative"))
        if not (cases or controls):
            cases = as_tuple(plain_positive(outline(dataset).few_categories(status)))
        return Outcome(entry.dataset, status, cases, controls)

    def group_names(self, entry: Entry) -> dict[str, str]:
        """What the user calls its cases and controls, in any analysis that has the same ones."""
        for other in self.entries.values():
            names = {x.name: other.values[x.name] for x in NAMES if x.name in other.values}
            if names and self._share_groups(entry, other):
                return names
        return {}

    def _share_groups(self, first: Entry, second: Entry) -> bool:
        one, other = self.outcome(first), self.outcome(second)
        return one is not None and other is not None and one.key == other.key

    def with_group_names(self, entry: Entry, changes: Mapping[str, Any]) -> "Project":
        """For every analysis with the same cases and controls as that one."""
        entries = dict(self.entries)
        for key, other in self.entries.items():
            if changes and self._share_groups(entry, other):
                values = {**other.values, **changes}
                kept = {name: x for name, x in values.items() if x or name not in changes}
                entries[key] = other if kept == other.values else replace(other, values=kept)
        return replace(self, entries=entries)

    def with_settings(self, changes: Mapping[str, Any]) -> "Project":
        chosen = build(Settings, {**self.settings, **changes})
        given = {
            x.name: getattr(chosen, x.name)
            for x in SETTINGS
            if getattr(chosen, x.name) != x.default
        }
        project = replace(self, settings=given)
        for key, entry in self.entries.items():
            project = project.with_entry(key, entry)
        return project

    def without_entry(self, key: str) -> "Project":
        return replace(self, entries={k: each for k, each in self.entries.items() if k != key})

    def with_figure(self, key: str, figure: Composition) -> "Project":
        return replace(self, figures={**self.figures, key: figure})

    def without_figure(self, key: str) -> "Project":
        return replace(self, figures={k: each for k, each in self.figures.items() if k != key})

    def without_dataset(self, key: str) -> "Project":
        return replace(
            self.with_saved(key, ()),
            datasets={k: each for k, each in self.datasets.items() if k != key},
            entries={k: each for k, each in self.entries.items() if each.dataset != key},
        )

    def with_edited(self, key: str, dataset: Dataset) -> "Project":
        """The dataset replaced, with its analyses following a new name or layout."""
        old = self.datasets[key]
        entries = {
            k: each.following(old, dataset) if each.dataset == key else each
            for k, each in self.entries.items()
        }
        figures, owners = dict(self.figures), self.entries_of(key)
        items = self.manuscript.items
        for was, now in renamings(old, dataset):
            items = [
                replace(x, key=rekeyed(x.key, was, now))
                if x.owner in owners and x.kind == "figure"
                else x
                for x in items
            ]
            for k, figure in figures.items():
                sources = [
                    each.with_column_renamed(was, now) if each.owner in owners else each
                    for each in figure.sources
                ]
                figures[k] = replace(figure, sources=sources)
        manuscript = replace(self.manuscript, items=items)
        return replace(
            self.with_dataset(key, dataset), entries=entries, figures=figures, manuscript=manuscript
        )

    def with_new_column(self, key: str, offer: NewColumn) -> "Project":
        """The column that an entry's result offers, added to its dataset.

        If it was saved before and is out of date, that column is updated instead. Sorting,
        inserting or deleting rows puts the result out of date, so a fresh one's rows hold.
        """
        entry = self.entries[key]
        result, data_key = entry.result if entry.is_fresh else None, entry.dataset
        sections = [title for title, each in offers(result) if each is offer] if result else []
        if not (result and data_key and sections):
            raise InputError("The data have changed since these values were computed. Run again.")
        dataset = self.datasets[data_key]
        taken = {*dataset.names, *(stacked_names(dataset) if dataset.shape != "subjects" else ())}
        name = free_name(offer.name, taken)
        new = SavedColumn(
            name, entry.analysis, entry.values, offer.name, sections[0], dataset.filter
        )
        if earlier := next(filter(new.is_computed_like, self.stale_columns(data_key)), None):
            return self.with_column_updated(data_key, earlier, result)
        check_shape(dataset.name, len(dataset), len(dataset.columns) + 1)
        column = Column(name, offered_cells(offer, len(dataset)))
        project = self.with_dataset(data_key, replace(dataset, columns=(*dataset.columns, column)))
        return project.with_saved(data_key, [*project.saved_columns.get(data_key, ()), new])

    def with_column_updated(self, key: str, saved: SavedColumn, result: Result) -> "Project":
        """A saved column of the dataset `key`, with the values of a result on the present data."""
        old = self.datasets[key]
        column = replace(old.column(saved.name), cells=saved.cells_from(result, len(old)))
        project = self.with_dataset(key, recomputed(with_column(old, saved.name, column), old))
        columns = [
            replace(each, out_of_date=False) if each.name == saved.name else each
            for each in project.saved_columns[key]
        ]
        return project.with_saved(key, columns)

    def with_values_kept(self, key: str, names: Collection[str]) -> "Project":
        """Those saved columns become ordinary ones, which are never out of date."""
        return self.with_saved(key, [c for c in self.saved_columns[key] if c.name not in names])

    def stale_columns(self, key: str | None) -> list[SavedColumn]:
        """The saved columns of the dataset `key` that are out of date, inputs first."""
        if key is None or not (saved := self.saved_columns.get(key)):
            return []
        return out_of_date(self.datasets[key], saved, [each.name for each in saved])

    def stale_columns_behind(self, entry: Entry) -> list[SavedColumn]:
        """Those that the entry reads, if only by way of a formula or the filter."""
        if entry.dataset is None or not (saved := self.saved_columns.get(entry.dataset)):
            return []
        dataset = self.datasets[entry.dataset]
        names = entry.analysis.reads(entry.values, dataset.names)
        names += [*dataset.shape_columns, *inputs_of(dataset.filter)]
        return out_of_date(dataset, saved, names)

    def inputs(self, key: str) -> object:
        """All that an entry's result depends on, or None if there is no such entry."""
        if (entry := self.entries.get(key)) is None:
            return None
        dataset = self.dataset_of(entry)
        if dataset is None:
            return entry.analysis.name, entry.values
        names = entry.analysis.reads(entry.values, dataset.names)
        stale = [each.name for each in self.stale_columns_behind(entry)]
        words = [(x.label, x.unit) for name in names if (x := dataset.by_name.get(name))]
        own = entry.analysis.name, entry.values, names, basis(dataset, names), stale, words
        if (other := self.companion_of(entry)) is None:
            return own
        companion, wanted = self.datasets[other], set(map(category_key, names))
        alike = [name for name in companion.names if category_key(name) in wanted]
        units = [companion.by_name[name].unit for name in alike]
        return own, alike, basis(companion, alike), units


def new_key() -> str:
    return secrets.token_hex(6)
