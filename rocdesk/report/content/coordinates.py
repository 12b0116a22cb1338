"""The numbers behind a figure, as one long table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocdesk.report.content.parts import NumberedFigure
from rocdesk.report.content.subject_rows import WITHHELD, summary_marks
from rocdesk.results.figures import GUIDE, LETTERS, Band, Bars, Figure, Line, Panels, Points, Rug
from rocdesk.results.tree import SheetColumn, Table

_Series = tuple[str, dict[str, Any]]


def _series(figure: Figure) -> Iterator[_Series]:
    labelled = [mark for mark in figure.marks if isinstance(mark, Line | Points) and mark.label]
    owners = {mark.style: mark.label for mark in reversed(labelled)}
    for place, mark in enumerate(figure.marks, 1):
        match mark:
            case Line() | Points():
                kind = "Guide" if mark.style == GUIDE else "Line"
                kind = kind if isinstance(mark, Line) else "Points"
                values = {"x": mark.x, "y": mark.y}
                if isinstance(mark, Line) and mark.cutoffs is not None:
                    values["cutoff"] = mark.cutoffs[:, 0]
                yield mark.label or f"{kind} {place}", values
            case Band():
                name = f"Band of {owners[mark.style]}" if mark.style in owners else f"Band {place}"
                yield name, {"x": mark.x, "lower": mark.lower, "upper": mark.upper}
            case Bars():
                yield "Bars", {"x": mark.edges[:-1], "end": mark.edges[1:], "y": mark.heights}
            case Rug():
                yield "Rug", {"x": mark.x}


def _columns(series: Sequence[_Series]) -> int:
    return sum(len(values) for _, values in series)


def coordinates(
    each: NumberedFigure, subject_rows: bool
) -> Iterator[tuple[str, Table | None, str]]:
    """Each panel's label, its table if it has one, and a sentence that says what is listed.

    A projection has nothing: its numbers only make a drawing.
    """
    panels = each.figure.figures if isinstance(each.figure, Panels) else [each.figure]
    for letter, figure in zip(LETTERS if len(panels) > 1 else [""], panels, strict=False):
        if figure.x.hidden or not (drawn := list(_series(figure))):
            continue
        label = each.label + letter
        title = f"{figure.title}. {each.caption}" if letter else each.caption
        listed = figure if subject_rows else replace(figure, marks=summary_marks(figure))
        if not (series := list(_series(listed))):
            yield label, None, f"The coordinates of {label} are left out: they {WITHHELD}."
            continue
        remark = f"The sheet “{label}” has the coordinates"
        if _columns(series) < _columns(drawn):
            remark += f", but not those that {WITHHELD}"
        yield label, _table(listed, series, title), f"{remark}."


def _table(figure: Figure, series: Sequence[_Series], title: str) -> Table:
    rules = {each.rule for each in figure.marks if isinstance(each, Line) and each.rule}
    headings = {
        "x": figure.x.label or "x",
        "end": "End of the bar",
        "y": figure.y.label or "y",
        "lower": "Lower limit",
        "upper": "Upper limit",
        "cutoff": f"Positive if {rules.pop()}" if len(rules) == 1 else "Cut-off",
    }
    names = [name for name, values in series for _ in range(len(values["x"]))]
    columns, sheet = ["Series"], [SheetColumn(texts=names)]
    for role, heading in headings.items():
        if any(role in values for _, values in series):
            parts = [values.get(role, np.full(len(values["x"]), np.nan)) for _, values in series]
            columns.append(heading)
            sheet.append(SheetColumn(np.concatenate(parts).astype(float)))
    keys = [
        f"On the {side} axis, " + ", ".join(f"{i} is {n}" for i, n in enumerate(axis.categories))
        for side, axis in (("horizontal", figure.x), ("vertical", figure.y))
        if axis.categories
    ]
    if figure.x.percent or figure.y.percent:
        keys.append("These are proportions, which the figure shows as per cent")
    return Table(title, columns, (), " ".join(f"{each}." for each in keys), sheet)
