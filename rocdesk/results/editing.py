"""Applies a user's edits to a figure. docs/dev/project-file.md lists the edits by name.

Edits are kept apart from the figure, so that they survive a rerun. They find a curve by the label
that the analysis gave it, so that none passes to another curve when one is added or removed.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rocdesk.results import geometry, palette
from rocdesk.results.fields import filled, literal
from rocdesk.results.figures import (
    FONT_SIZE,
    LOG_SCALE,
    Axis,
    Band,
    Facets,
    Figure,
    Line,
    Look,
    Mark,
    Points,
    Text,
)
from rocdesk.results.tree import Block, Explorer, Result, Section

Edits = Mapping[str, Any]
Styled = Line | Band | Points | Facets
FONT_SIZES = (5, 24)
WIDTHS = (0.25, 4)
BY_SERIES = ("labels", "colours", "dashes", "widths", "shown")


@dataclass(frozen=True)
class Series:
    """A curve or a set of points, with its band. One without a label is named "#" and its style."""

    name: str
    label: str
    style: int
    marks: Sequence[Styled]

    @property
    def fields(self) -> Mapping[str, str]:
        return next((x.fields for x in self.marks if isinstance(x, Line) and x.fields), {})

    @property
    def legend(self) -> str:
        """Its entry in the legend before any edit, with its fields not yet filled in."""
        own = (mark.legend for mark in self.marks if isinstance(mark, Line) and mark.legend)
        return next(own, literal(self.label))


def series_of(figure: Figure) -> list[Series]:
    styled = [mark for mark in figure.marks if isinstance(mark, Styled)]
    labels = [mark.label if isinstance(mark, Line | Points) else "" for mark in styled]
    found: dict[str, list[Styled]] = {}
    for index, mark in enumerate(styled):
        # A band comes just before its line.
        near = [*range(index, len(styled)), *range(index, -1, -1)]
        label = next((labels[i] for i in near if labels[i] and styled[i].style == mark.style), "")
        found.setdefault(label or f"#{mark.style}", []).append(mark)
    return [
        Series(name, name if name in labels else "", marks[0].style, marks)
        for name, marks in found.items()
    ]


def fields_of(figure: Figure) -> dict[str, str]:
    """Those that its title, caption and notes may hold. Of several curves, a field names one."""
    curves = [each for each in series_of(figure) if each.fields]
    if len(curves) == 1:
        return dict(curves[0].fields)
    return {f"{name}:{x.name}": value for x in curves for name, value in x.fields.items()}


def labelled(marks: Sequence[Styled], label: str) -> list[Styled]:
    """With the label on the mark that had one, or else on the first line or the first points."""
    able = [mark for mark in marks if isinstance(mark, Line | Points)]
    able.sort(key=lambda mark: (not mark.label, not isinstance(mark, Line)))
    return [
        _relabelled(mark, label if mark is able[0] else "")
        if isinstance(mark, Line | Points)
        else mark
        for mark in marks
    ]


def _relabelled(mark: Line | Points, label: str) -> Line | Points:
    return (
        replace(mark, label=label, legend="")
        if isinstance(mark, Line)
        else replace(mark, label=label)
    )


def merged(*layers: Edits) -> dict[str, Any]:
    """Later layers win."""
    edits = {name: value for layer in layers for name, value in layer.items()}
    for name in edits.keys() & BY_SERIES:
        edits[name] = {key: each for layer in layers for key, each in layer.get(name, {}).items()}
    return edits


def can_be_percent(axis: Axis) -> bool:
    return bool(axis.limits and max(map(abs, axis.limits)) <= 1.1 and not axis.categories)


def can_be_log(figure: Figure, side: int) -> bool:
    """Whether its marks have positive values along that axis, and it is not one of rates."""
    axis = (figure.x, figure.y)[side]
    return not (axis.categories or axis.hidden or axis.percent) and bool(_log_limits(figure, side))


def _log_limits(figure: Figure, side: int) -> tuple[float, float] | None:
    low, high = geometry.limits(figure, side)
    low = low if low > 0 else geometry.least_positive(figure, side)
    return (low, high) if 0 < low < high else None


def edited(figure: Figure, edits: Edits) -> Figure:
    """The figure as it is shown: with the edits made, and every field filled in."""
    if not edits and not any(isinstance(mark, Line) and mark.legend for mark in figure.marks):
        return figure
    series, fields = series_of(figure), fields_of(figure)

    def text(name: str, own: str) -> str:
        return filled(edits[name], fields) if name in edits else own

    def by_style(name: str) -> dict[int, Any]:
        chosen = edits.get(name, {})
        return {each.style: chosen[each.name] for each in series if each.name in chosen}

    look = Look(
        edits.get("legend", ""),
        by_style("colours"),
        by_style("dashes"),
        edits.get("font", ""),
        edits.get("font_size", FONT_SIZE),
        edits.get("greyscale", False),
        by_style("widths"),
    )
    is_ours = "caption" not in edits
    notes = [Text(x, y, filled(words, fields)) for x, y, words in edits.get("notes", ())]
    return replace(
        figure,
        title=text("title", figure.title),
        caption=text("caption", figure.caption),
        about_bands=figure.about_bands if is_ours and edits.get("bands", True) else "",
        about_range=figure.about_range if is_ours and not edits.keys() & {"x_from", "x_to"} else "",
        x=_axis(figure, 0, edits),
        y=_axis(figure, 1, edits),
        marks=[*_marks(figure, series, edits), *notes],
        look=look,
    )


def _marks(figure: Figure, series: Sequence[Series], edits: Edits) -> list[Mark]:
    changed: dict[int, Mark | None] = {}
    for each in series:
        marks: Sequence[Mark | None] = each.marks
        if not edits.get("shown", {}).get(each.name, True):
            marks = [None] * len(marks)
        elif (label := edits.get("labels", {}).get(each.name, each.legend)) != each.label:
            marks = labelled(each.marks, filled(label, each.fields))
        changed |= zip(map(id, each.marks), marks, strict=True)
    kept = (changed.get(id(mark), mark) for mark in figure.marks)
    bands = edits.get("bands", True)
    return [mark for mark in kept if mark and (bands or not isinstance(mark, Band))]


def _axis(figure: Figure, side: int, edits: Edits) -> Axis:
    axis, name = (figure.x, figure.y)[side], "xy"[side]
    if edits.get(f"{name}_log", axis.log) != axis.log and can_be_log(figure, side):
        label = axis.label.removesuffix(LOG_SCALE) if axis.log else axis.label + LOG_SCALE
        axis = replace(axis, label=label, limits=_log_limits(figure, side), log=not axis.log)
    if edits.get(f"{name}_percent") and can_be_percent(axis):
        axis = axis.in_percent()
    if edits.keys() & {f"{name}_from", f"{name}_to"}:
        low, high = (axis.log and axis.limits) or geometry.limits(figure, side)
        low, high = edits.get(f"{name}_from", low), edits.get(f"{name}_to", high)
        # A rerun on other data may leave a range that makes no sense.
        if low < high and (low > 0 or not axis.log):
            axis = replace(axis, limits=(low, high))
    return replace(axis, label=str(edits.get(name, axis.label)))


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_flag(value: object) -> bool:
    return isinstance(value, bool)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _is_note(note: object) -> bool:
    match note:
        case [x, y, str()]:
            return _is_number(x) and _is_number(y)
    return False


def _each(test: Callable[[Any], object]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, Mapping) and all(map(test, value.values()))


# Whether a value will do for each edit.
ACCEPTS: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(("title", "caption", "x", "y", "font"), _is_text),
    **dict.fromkeys(("x_from", "x_to", "y_from", "y_to"), _is_number),
    **dict.fromkeys(("x_percent", "y_percent", "x_log", "y_log", "bands", "greyscale"), _is_flag),
    "legend": ("", *palette.LEGENDS).__contains__,
    "font_size": lambda size: _is_number(size) and FONT_SIZES[0] <= size <= FONT_SIZES[1],
    "labels": _each(_is_text),
    "widths": _each(lambda width: _is_number(width) and WIDTHS[0] <= width <= WIDTHS[1]),
    "notes": lambda notes: isinstance(notes, list | tuple) and all(map(_is_note, notes)),
    "shown": _each(_is_flag),
    "colours": _each(lambda code: re.fullmatch("#[0-9a-f]{6}", str(code))),
    "dashes": _each([*palette.DASHES].__contains__),
}


def explorer_tag(result: Result, section: Section) -> str:
    """What the keys of an explorer's figures end in. A split result has one for each group."""
    return f"@{section.title}" if result.options.get("split_by") else "@"


def tagged(blocks: Sequence[Any], tag: str) -> list[Any]:
    """Blocks with `tag` added to their figures' keys."""
    return [replace(x, key=x.key + tag) if tag and isinstance(x, Figure) else x for x in blocks]


def dressed(blocks: Sequence[Any], edits: Mapping[str, Edits], tag: str = "") -> list[Any]:
    """Blocks, `tagged`, with their figures edited."""
    return [
        edited(each, edits.get(each.key, {})) if isinstance(each, Figure) else each
        for each in tagged(blocks, tag)
    ]


def edited_result(result: Result, edits: Mapping[str, Edits]) -> Result:
    def blocks(section: Section) -> Iterator[Block]:
        for block in dressed(section.blocks, edits):
            if isinstance(block, Explorer):
                tag = explorer_tag(result, section)
                block = replace(block, blocks=dressed(block.blocks, edits, tag))
            yield block

    return replace(result, sections=[replace(s, blocks=[*blocks(s)]) for s in result.sections])


def figures_of(result: Result | None) -> dict[str, tuple[Figure, Section, Explorer | None]]:
    """Every figure by its key, with the section and any explorer that hold it."""
    found: dict[str, tuple[Figure, Section, Explorer | None]] = {}
    for section in result.sections if result else ():
        for block in section.blocks:
            if isinstance(block, Figure):
                found[block.key] = block, section, None
            elif isinstance(block, Explorer) and result:
                for each in tagged(block.blocks, explorer_tag(result, section)):
                    if isinstance(each, Figure):
                        found[each.key] = each, section, block
    return found
