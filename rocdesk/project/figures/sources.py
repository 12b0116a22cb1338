"""The analyses' figures that the user's own draw on, and the words that tell them apart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rocdesk.project.entry import Entry
from rocdesk.project.model import Project, Source
from rocdesk.project.stored_results import explored
from rocdesk.results import formats
from rocdesk.results.editing import (
    Series,
    explorer_tag,
    figures_of,
    series_of,
    tagged,
)
from rocdesk.results.figures import GUIDE, Axis, Figure, Text
from rocdesk.results.tree import Explorer, Selector, Slider, Stepper

_FRAME = Axis("", (0, 1), hidden=True)


GONE = Figure("", "", _FRAME, _FRAME, [Text(0.5, 0.5, "Missing")])


def curves_of(figure: Figure) -> list[Series]:
    return [each for each in series_of(figure) if each.style != GUIDE]


def figure_of(project: Project, source: Source) -> Figure | None:
    """An analysis's figure before editing, or None if it is no longer there."""
    entry = project.entries.get(source.owner)
    if not (entry and entry.result and (place := figures_of(entry.result).get(source.figure))):
        return None
    figure, section, explorer = place
    if explorer and entry.analysis.explore:
        values = _settings(explorer, source.at)
        if values != _settings(explorer, {}):
            blocks = explored(entry.result, explorer.state, values)
            blocks = tagged(blocks, explorer_tag(entry.result, section))
            figure = next((b for b in blocks if getattr(b, "key", "") == source.figure), GONE)
        named = [
            f"{each.name} = {value if isinstance(value, str) else formats.exact(value)}"
            for each, value in zip(explorer.controls, values.values(), strict=True)
            if not isinstance(each, Stepper)
        ]
        if at := ", ".join(named):
            figure = replace(figure, title=f"{figure.title} ({at})", qualifier=at)
    if section.group:
        qualifier = ", ".join(filter(None, (section.group, figure.qualifier)))
        figure = replace(figure, title=f"{section.group}: {figure.title}", qualifier=qualifier)
    if not source.curve:
        return figure
    others = [each for each in curves_of(figure) if each.name != source.curve]
    if len(others) == len(curves_of(figure)):
        return None
    dropped = {id(mark) for each in others for mark in each.marks}
    marks = [mark for mark in figure.marks if id(mark) not in dropped]
    return replace(figure, title=f"{figure.title} ({source.curve} only)", marks=marks)


def _settings(explorer: Explorer, at: Mapping[str, Any]) -> dict[str, Any]:
    """A value that a control no longer offers gives way to its usual one."""

    def offers(control: Slider | Selector | Stepper, value: Any) -> bool:
        if isinstance(control, Selector):
            return value in control.choices
        if isinstance(control, Stepper):
            return isinstance(value, int) and 0 <= value < control.count
        return isinstance(value, int | float) and control.low <= value <= control.high

    return {
        each.name: at[each.name] if offers(each, at.get(each.name)) else each.value
        for each in explorer.controls
    }


def distinct_names(names: Sequence[Sequence[str]]) -> list[str]:
    """Each name is a list of parts, of which those that all have in common are left out."""
    differ = [len(set(parts)) > 1 for parts in zip(*names, strict=True)]
    return [
        ", ".join(part for part, needed in zip(name, differ, strict=True) if needed and part)
        for name in names
    ]


def name_of(project: Project, entry: Entry | None) -> tuple[str, str, str]:
    """Dataset, marker and method."""
    if entry is None:
        return "", "", ""
    dataset = project.dataset_of(entry)
    return dataset.name if dataset is not None else "", entry.markers, entry.analysis.method


def grouped(heads: Sequence[str], texts: Sequence[str]) -> dict[str, str]:
    """Each distinct text, with all the heads that it belongs to."""
    groups: dict[str, list[str]] = {}
    for head, text in zip(heads, texts, strict=True):
        if text:
            groups.setdefault(text, []).append(head)
    return {text: ", ".join(each) for text, each in groups.items()}
