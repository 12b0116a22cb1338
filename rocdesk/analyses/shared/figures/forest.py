"""Estimates with their intervals, one to a row."""

from collections.abc import Mapping, Sequence

import numpy as np

from rocdesk.analyses.framework.writeup import capitalised
from rocdesk.models.core.spans import Span
from rocdesk.results import formats
from rocdesk.results.figures import GUIDE, Axis, Figure, Line, Mark, Points, summaries
from rocdesk.results.tree import Estimate

MOST_FOREST_ROWS = 20


def forest(
    key: str,
    title: str,
    label: str,
    rows: Mapping[str, Estimate],
    guides: Sequence[float],
    caption: str,
) -> Figure:
    """The first row is at the top."""
    shown = list(rows.items())[:MOST_FOREST_ROWS][::-1]
    heights = np.array([-0.6, len(shown) - 0.4])
    marks: list[Mark] = [Line(np.full(2, x), heights, style=GUIDE, thin=True) for x in guides]
    for y, (_, each) in enumerate(shown):
        if each.lower is not None:
            marks.append(Line(np.array([each.lower, each.upper]), np.full(2, float(y))))
    values = np.array([each.estimate for _, each in shown])
    marks.append(Points(values, np.arange(float(len(shown))), large=True))
    reach = np.concatenate([mark.x for mark in marks if isinstance(mark, Line | Points)])
    margin = 0.06 * np.ptp(reach) or 0.05
    x = Axis(label, (float(reach.min() - margin), float(reach.max() + margin)))
    y_axis = Axis("", (heights[0], heights[1]), categories=[name for name, _ in shown])
    if len(shown) < len(rows):
        caption += f" The first {len(shown)} of {len(rows):,} are shown."
    caption = f"Each with its {formats.interval_name(shown[0][1])}. {caption}".strip()
    return Figure(key, title, x, y_axis, summaries(marks), caption)


def areas_forest(areas: Mapping[str, Estimate], noun: str, span: Span) -> Figure:
    return forest(
        "forest",
        "Areas under the curve",
        capitalised(noun),
        areas,
        [span.chance],
        "The line marks chance performance.",
    )


def differences_forest(rows: Mapping[str, Estimate], noun: str, margin: float | None) -> Figure:
    guides = [0.0, -margin] if margin else [0.0]
    caption = (
        "Lines mark the margin and no difference." if margin else "The line marks no difference."
    )
    title = f"Differences in {noun}"
    return forest("differences", title, f"Difference in {noun}", rows, guides, caption)
