"""Names and order of the datasets, analyses and figures that the project list shows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from rocdesk.data.samples.sets import VALIDATE_WITH
from rocdesk.data.table.dataset import free_name
from rocdesk.project.entry import Entry
from rocdesk.project.model import Project

Held = TypeVar("Held")


def captions(project: Project) -> dict[str, tuple[str, str]]:
    """Two lines for each entry. A number tells apart those of a dataset that would read alike."""
    found: dict[str, tuple[str, str]] = {}
    counts: dict[object, int] = {}
    for key, entry in project.entries.items():
        first, second = _lines(entry)
        alike = entry.dataset, first, second
        counts[alike] = count = counts.get(alike, 0) + 1
        found[key] = f"{first} ({count})" if count > 1 else first, second
    return found


def _lines(entry: Entry) -> tuple[str, str]:
    method = entry.analysis.method
    if entry.title:
        return entry.title, replace(entry, title="").name
    return (entry.markers, method) if entry.markers else (method, "")


def renamed(project: Project, key: str, name: str) -> Project:
    """An analysis that is given no name gets its usual one back."""
    name = " ".join(name.split())
    if key in project.entries:
        return project.with_entry(key, replace(project.entries[key], title=name))
    if not name:
        return project
    if key in project.figures:
        return project.with_figure(key, replace(project.figures[key], name=name))
    others = [each.name for own, each in project.datasets.items() if own != key]
    name = free_name(name, others)
    for own, entry in project.entries.items():
        if project.companion_of(entry) == key:
            project = project.with_entry(own, entry.changed({VALIDATE_WITH.name: name}))
    return project.with_dataset(key, replace(project.datasets[key], name=name))


def duplicated(project: Project, key: str, copy: str) -> Project:
    """With a copy of that analysis or figure below it, under the key `copy`."""
    if key in project.figures:
        figure, names = project.figures[key], [each.name for each in project.figures.values()]
        project = project.with_figure(copy, replace(figure, name=free_name(figure.name, names)))
    else:
        project = project.with_entry(copy, replace(project.entries[key]))
    return moved(project, copy, siblings(project, key).index(key) + 1)


def siblings(project: Project, key: str) -> list[str]:
    """The keys among which that one can move."""
    if key in project.entries:
        return project.entries_of(project.entries[key].dataset)
    return [*(project.figures if key in project.figures else project.datasets)]


def moved(project: Project, key: str, place: int) -> Project:
    """To that place among its siblings."""
    order = siblings(project, key)
    order.remove(key)
    order.insert(place, key)

    def reordered(held: Mapping[str, Held]) -> dict[str, Held]:
        in_turn = iter(order)
        return {new: held[new] for new in (next(in_turn) if x in order else x for x in held)}

    return replace(
        project,
        datasets=reordered(project.datasets),
        entries=reordered(project.entries),
        figures=reordered(project.figures),
    )
