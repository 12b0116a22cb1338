"""One analysis of a project: its options, its result, and how they follow a change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.placing import wanting
from rocdesk.data.samples.coding import plain_positive
from rocdesk.data.samples.sets import VALIDATE_IN, VALIDATE_WITH
from rocdesk.data.subjects import implied_roles, stacked_names
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.text.lists import joined_list, split_list
from rocdesk.data.text.numbers import category_key
from rocdesk.options import as_tuple
from rocdesk.project.renaming import rekeyed, renamed_values, renamings, with_figures_rekeyed
from rocdesk.results import editing
from rocdesk.results.editing import Edits
from rocdesk.results.tree import Note, Result

OUT_OF_DATE = Note("Out of date: the data or options have changed since this result was computed.")


@dataclass(frozen=True, eq=False)
class Entry:
    """An analysis and the key of its dataset, if it needs one. `values` are the options as given.

    `figure_edits` maps a figure's key to the user's edits, as in `results.editing`. `title` is
    the user's own name for it, if they gave one.
    """

    dataset: str | None
    analysis: Analysis
    values: Mapping[str, Any] = field(default_factory=dict)
    result: Result | None = None
    out_of_date: bool = False
    figure_edits: Mapping[str, Edits] = field(default_factory=dict)
    title: str = ""

    @property
    def markers(self) -> str:
        marker = self.values.get("marker") or ""
        return ", ".join(marker) if isinstance(marker, list | tuple) else marker

    @property
    def name(self) -> str:
        return self.title or ": ".join(filter(None, (self.markers, self.analysis.method)))

    @property
    def is_blank(self) -> bool:
        """Whether it has never run, and still waits for a column."""
        return not self.result and bool(wanting(self.analysis, self.values))

    @property
    def is_fresh(self) -> bool:
        return self.result is not None and not self.out_of_date

    @property
    def fresh_coding(self) -> str:
        return self.result.coding if self.result and self.is_fresh else ""

    @cached_property
    def edited_result(self) -> Result | None:
        return self.result and editing.edited_result(self.result, self.figure_edits)

    def changed(self, values: Mapping[str, Any]) -> "Entry":
        """A category chosen for one column is forgotten when another column is picked."""
        stale = {
            option.name
            for option in self.analysis.settings
            if option.source in values and values[option.source] != self.values.get(option.source)
        }
        kept = {name: value for name, value in self.values.items() if name not in stale}
        return replace(self, values={**kept, **values})

    def values_for(self, analysis: Analysis) -> dict[str, Any]:
        """The values of those options that mean the same in another analysis."""
        shared = [each.name for each in analysis.settings if each in self.analysis.settings]
        kept = {name: self.values[name] for name in shared if name in self.values}
        return self._marker_for(analysis) | kept

    def _marker_for(self, analysis: Analysis) -> dict[str, Any]:
        """One marker becomes the first of several, and the first of several the only one.

        Markers are also the first variables to describe.
        """
        mine, theirs = (
            next((each for each in owner.settings if each.name == "marker"), None)
            for owner in (self.analysis, analysis)
        )
        marker = mine and mine.parse(self.values.get("marker"))
        if marker and any(each.name == "variable" for each in analysis.settings):
            return {"variable": list(as_tuple(marker))}
        if not (mine and theirs and marker) or theirs.optional:
            return {}
        if mine.repeats == theirs.repeats:
            return {"marker": list(marker)} if mine.repeats else {}
        if theirs.repeats:
            return {"marker": [marker]}
        # The direction that comes along does not hold for a marker that points the other way.
        return {} if marker[0] in (self.values.get("opposite") or ()) else {"marker": marker[0]}

    def validated_in(self, condition: str | None) -> "Entry":
        """As it is, if its analysis derives no rule."""
        if VALIDATE_IN not in self.analysis.settings:
            return self
        return self.changed({VALIDATE_IN.name: condition, VALIDATE_WITH.name: None})

    def switched(self, analysis: Analysis) -> "Entry":
        """Figures keep their edits, but for captions, which describe the method."""
        edits = {
            key: {name: value for name, value in each.items() if name != "caption"}
            for key, each in self.figure_edits.items()
        }
        values = self.values_for(analysis)
        return Entry(self.dataset, analysis, values, figure_edits=edits, title=self.title)

    def following(self, old: Dataset | None, new: Dataset) -> "Entry":
        """With renamed columns followed, and newly stacked groups as marker and status."""
        entry = self
        for was, now in renamings(old, new):
            entry = entry.with_column_renamed(was, now)
            if old is not None and old.shape in ("groups", "counts") and was in old.shape_columns:
                entry = entry._with_group_renamed(old, was, now)
        if old is None or old.shape != new.shape:
            roles = implied_roles(new)
            options = [each for each in self.analysis.settings if each.name in roles]
            entry = entry.changed({x.name: x.parse(roles[x.name]) for x in options})
        return entry

    def with_column_renamed(self, old: str, new: str) -> "Entry":
        if old not in self.analysis.columns(self.values):
            return self
        values = renamed_values(self.analysis, self.values, old, new)
        edits = {rekeyed(key, old, new): each for key, each in self.figure_edits.items()}
        result = self.result and with_figures_rekeyed(self.result, old, new)
        return replace(self, values=values, figure_edits=edits, result=result)

    def _with_group_renamed(self, dataset: Dataset, old: str, new: str) -> "Entry":
        """Where each group is a column, that column's name is a category of the status."""
        values, status = dict(self.values), stacked_names(dataset)[1]
        for option in self.analysis.settings:
            if not option.source or values.get(option.source) != status:
                continue
            value = values.get(option.name)
            if option.name == "positive" and not (value or values.get("negative")):
                # The new name may no longer say who the cases are.
                value = plain_positive(list(dataset.shape_columns))
            if isinstance(value, str):
                parts = split_list(value) if option.kind == "order" else [value]
                names = [new if category_key(p) == category_key(old) else p for p in parts]
                values[option.name] = joined_list(names) if option.kind == "order" else names[0]
            elif value and option.kind == "categories":
                values[option.name] = tuple(
                    new if category_key(name) == category_key(old) else name for name in value
                )
        return replace(self, values=values)
