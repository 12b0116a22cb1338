"""Draws the user's own figures from the results as they now are, and edits any figure."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rocdesk.project.entry import Entry
from rocdesk.project.figures.overlay import overlay
from rocdesk.project.figures.sources import (
    GONE,
    curves_of,
    distinct_names,
    figure_of,
    grouped,
    name_of,
)
from rocdesk.project.model import Composition, Project, Source
from rocdesk.results import formats
from rocdesk.results.editing import (
    Edits,
    edited,
    figures_of,
    merged,
)
from rocdesk.results.figures import LETTERS, Facets, Figure, Panels

MOST_SOURCES = len(LETTERS)
# The edits of a figure of panels that each panel takes on.
SHARED_BY_PANELS = ("font", "font_size", "greyscale", "bands")


@dataclass(frozen=True)
class Draft:
    """A figure before editing, the edits that it inherits, and its own."""

    figure: Figure
    inherited: Edits
    own: Edits

    @property
    def finished(self) -> Figure:
        return edited(self.figure, merged(self.inherited, self.own))


def drawn(project: Project, source: Source) -> Figure | Panels:
    """A figure with all its edits. `Source(key)` is the user's own figure of that key.

    The source of a panel gives the whole figure.
    """
    composition = project.figures.get(source.owner)
    if composition is None or composition.kind == "curves":
        return draft(project, source).finished
    whole = draft(project, Source(source.owner)).finished
    lettered = [
        replace(panel, title=f"({letter}) {panel.title}".strip())
        for letter, panel in zip(LETTERS, _told_apart(project, composition), strict=False)
    ]
    return Panels(whole.title, lettered, composition.columns, whole.caption)


def draft(project: Project, source: Source) -> Draft:
    """What an editor works on. A panel's source has the panel's letter for its `figure`."""
    if (composition := project.figures.get(source.owner)) is None:
        figure = figure_of(project, source)
        entry = project.entries.get(source.owner)
        return Draft(figure or GONE, {}, entry.figure_edits.get(source.figure, {}) if entry else {})
    if composition.kind == "curves":
        return _curves(project, composition)
    if source.figure:
        return _panel(project, composition, LETTERS.index(source.figure))
    caption = _panels_caption(project, composition)
    return Draft(replace(GONE, title=composition.name, caption=caption), {}, composition.edits)


def names_of_figures(entry: Entry) -> dict[str, str]:
    """For a list to choose from, by key. Figures of one title are told apart by their sections."""
    found = figures_of(entry.result)
    titles = {
        key: entry.figure_edits.get(key, {}).get("title") or f[0].title for key, f in found.items()
    }
    counts = Counter(titles.values())
    return {
        key: title if counts[title] == 1 else f"{title} ({found[key][1].title})"
        for key, title in titles.items()
    }


def with_edits(project: Project, source: Source, edits: Edits) -> Project:
    if (entry := project.entries.get(source.owner)) is not None:
        kept = {key: e for key, e in {**entry.figure_edits, source.figure: edits}.items() if e}
        return project.with_entry(source.owner, replace(entry, figure_edits=kept))
    composition = project.figures[source.owner]
    if not source.figure:
        return project.with_figure(source.owner, replace(composition, edits=edits))
    sources, index = list(composition.sources), LETTERS.index(source.figure)
    sources[index] = replace(sources[index], edits=edits)
    return project.with_figure(source.owner, replace(composition, sources=sources))


def entries_behind(project: Project, key: str) -> list[str]:
    """The keys of the entries that a user's figure draws on."""
    owners = (source.owner for source in _leaves(project, key))
    return [owner for owner in dict.fromkeys(owners) if owner in project.entries]


def is_out_of_date(project: Project, key: str) -> bool:
    return any(project.entries[owner].out_of_date for owner in entries_behind(project, key))


def count_missing(project: Project, key: str) -> int:
    """Sources that were removed, that a rerun no longer draws, or that no longer fit the axes."""
    composition = project.figures[key]
    stored = [replace(source, at={}) for source in composition.sources]
    if composition.kind == "curves":
        return len(stored) - len(_overlaid(project, stored))
    return sum(
        count_missing(project, each.owner)
        if each.owner in project.figures
        else figure_of(project, each) is None
        for each in stored
    )


def warnings(project: Project, key: str) -> list[str]:
    """What a reader of the user's figure must be told."""
    missing = count_missing(project, key)
    stale = "Out of date: the data or options of an analysis in this figure have changed."
    gone = (
        f"Incomplete: {formats.counted(missing, 'part')} of this figure cannot be drawn, because "
        "an analysis was removed or changed."
    )
    return ([stale] if is_out_of_date(project, key) else []) + ([gone] if missing else [])


def can_overlay(first: Figure, other: Figure) -> bool:
    """Both show the same quantity, as curves or points on ordinary axes."""
    axes = (first.x, first.y, other.x, other.y)
    return (
        not any(axis.hidden or axis.categories for axis in axes)
        and not any(isinstance(mark, Facets) for mark in other.marks)
        and bool(curves_of(other))
        and (first.y.label, first.square) == (other.y.label, other.square)
        and (first.x.label == other.x.label or not first.square)
    )


def _leaves(project: Project, key: str) -> Iterator[Source]:
    for source in project.figures[key].sources:
        if source.owner in project.figures:
            yield from _leaves(project, source.owner)
        else:
            yield source


def _panel(project: Project, composition: Composition, index: int) -> Draft:
    source = composition.sources[index]
    base = draft(project, replace(source, edits={}))
    inherited = merged(base.inherited, base.own)
    if source.curve:
        # The title names the curve, so what was written for the whole figure does not fit.
        inherited = {**inherited, "legend": "none", "shown": {}}
        inherited.pop("title", None)
    shared = {name: each for name, each in composition.edits.items() if name in SHARED_BY_PANELS}
    return Draft(base.figure, {**inherited, **shared}, source.edits)


def _shows_own_method(panel: Figure) -> bool:
    """A legend says what the curves are, and they may be of other methods than the entry's."""
    return bool(panel.full_caption or not panel.named)


def _told_apart(project: Project, composition: Composition) -> Iterator[Figure]:
    """The panels. Titles that coincide, and that the user did not write, say what differs."""
    drafts = [_panel(project, composition, i) for i in range(len(composition.sources))]
    panels = [each.finished for each in drafts]
    names = [name_of(project, project.entries.get(each.owner)) for each in composition.sources]
    for index, (own, panel) in enumerate(zip(drafts, panels, strict=True)):
        alike = [i for i, other in enumerate(panels) if other.title == panel.title]
        name = distinct_names([names[i] for i in alike])[alike.index(index)]
        is_needed = bool(name) and panel.title == own.figure.title and _shows_own_method(panel)
        yield replace(panel, title=f"{panel.title}, {name}") if is_needed and panel.title else panel


def _panels_caption(project: Project, composition: Composition) -> str:
    entries = [project.entries.get(source.owner) for source in composition.sources]
    names = iter(distinct_names([name_of(project, each) for each in entries if each]))
    texts = []
    for index, entry in enumerate(entries):
        name = next(names) if entry else ""
        panel = _panel(project, composition, index).finished
        is_needed = bool(name) and _shows_own_method(panel)
        texts.append(((f"{name}. " if is_needed else "") + panel.full_caption).strip())
    if len(set(texts)) == 1:
        return texts[0]
    groups = grouped(LETTERS[: len(texts)], texts)
    return " ".join(f"({letters}) {text}" for text, letters in groups.items())


def _overlaid(project: Project, sources: Sequence[Source]) -> list[tuple[Source, Figure]]:
    found = [(source, figure) for source in sources if (figure := figure_of(project, source))]
    return [each for each in found if can_overlay(found[0][1], each[1])]


def _curves(project: Project, composition: Composition) -> Draft:
    if not (parts := _overlaid(project, composition.sources)):
        return Draft(replace(GONE, title=composition.name), {}, composition.edits)
    figure, legend = overlay(project, composition.name, parts)
    return Draft(figure, {"labels": legend, "bands": False}, composition.edits)
