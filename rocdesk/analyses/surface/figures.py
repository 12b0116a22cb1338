"""The ROC surface, projected onto a plane, and the figures beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared.figures.dots import dot_remarks, dot_rows
from rocdesk.analyses.shared.figures.roc import (
    area_caption,
    marker_axis,
    marker_grid,
    rate_axis,
    roc_figure,
    with_legend,
)
from rocdesk.arrays import Floats
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.ranks import empirical
from rocdesk.models.three_classes import surface
from rocdesk.models.three_classes.surface import PAIRS, Shares
from rocdesk.results.figures import GUIDE, Axis, Facets, Figure, Line, Mark, Points, Text, summaries
from rocdesk.results.tree import Estimate, Explorer, Note, Slider, Table

TURN, TILT = "Rotation", "Tilt"
_VIEW = {TURN: 40.0, TILT: 22.0}
_STEPS = 42
_TICKS = (0.0, 0.5, 1.0)
# Of a facet that faces along each axis, as if lit from above.
_SHADES = np.array([0.55, 1.0, 0.15])


@dataclass(frozen=True)
class _Camera:
    """Looks at the unit cube from the side of its perfect corner, without perspective.

    A point is the first class's correct rate, the third's, and, upwards, the second's.
    """

    turn: float
    tilt: float

    def project(self, points: Any) -> Floats:
        """Rightwards, upwards and towards the eye, in place of the last axis of `points`."""
        (cos, cos_up), (sin, sin_up) = (
            f(np.radians([self.turn, self.tilt])) for f in (np.cos, np.sin)
        )
        right = [-sin, cos, 0]
        up = [-cos * sin_up, -sin * sin_up, cos_up]
        near = [cos * cos_up, sin * cos_up, sin_up]
        return np.moveaxis((np.asarray(points) - 0.5) @ np.array([right, up, near]).T, -1, 0)

    def line(self, points: Any) -> Line:
        x, y, _ = self.project(points)
        return Line(x, y, style=GUIDE, thin=True)

    def axis(self, start: Sequence[float], end: Sequence[float], label: str) -> list[Mark]:
        """Ticks and a label along an edge of the cube, on the side away from its centre."""
        ends = self.project([start, end])[:2].T
        along = ends[1] - ends[0]
        out = np.array([along[1], -along[0]]) / np.hypot(*along)
        out *= np.sign(out @ ends[0])
        angle = np.degrees(np.arctan(along[1] / along[0])) if abs(along[0]) > 1e-9 else 90.0
        x, y = (ends.mean(axis=0) + 0.21 * out).tolist()
        axis = rate_axis(label)
        marks: list[Mark] = [Text(x, y, axis.label, float(angle))]
        # Two axes meet at a corner, so the end labels stand a little way in.
        inset = 0.09 if axis.percent else 0.04
        for tick in _TICKS:
            x, y = (ends[0] + (inset + (1 - 2 * inset) * tick) * along + 0.08 * out).tolist()
            marks.append(Text(x, y, f"{100 * tick if axis.percent else tick:g}"))
        return marks


def _walls(camera: _Camera) -> list[Mark]:
    """Grid lines on the floor and on the two far walls."""
    return [
        camera.line(np.roll([[tick, 1, 0], [tick, 0, 0], [tick, 0, 1]], shift, axis=1))
        for shift in range(3)
        for tick in _TICKS
    ]


def _facets(below: Floats, camera: _Camera) -> Facets:
    """One for each step of the lower cut-off with each step of the upper that is not below it."""
    lower, upper = np.triu_indices(below.shape[1] - 1)
    lowers, uppers = lower[:, None] + [0, 1, 1, 0], upper[:, None] + [0, 0, 1, 1]
    first, second, third = surface.correct_rates(below, np.minimum(lowers, uppers), uppers)
    x, y, near = camera.project(np.stack([first, third, second], axis=-1))
    order = np.argsort(near.mean(axis=1))
    low, high = np.diff(below)[:, lower], np.diff(below)[:, upper]
    normals = np.array([low[1] * high[2], low[0] * high[1], low[0] * high[2]]) + 1e-12
    return Facets(x[order], y[order], (_SHADES @ normals / normals.sum(axis=0))[order])


def explore(state: Mapping[str, Any], values: Mapping[str, Any]) -> list[Figure | Table | Note]:
    camera = _Camera(values[TURN], values[TILT])
    first, second, third = (f"Correct in {label}" for label in state["labels"])
    x, y, _ = camera.project([state["rates"][[0, 2, 1]]])
    marks = [
        *_walls(camera),
        _facets(state["below"], camera),
        *(camera.line([edge, (1, 1, 1)]) for edge in 1 - np.eye(3)),
        Points(x, y, style=1, large=True),
        *camera.axis((0, 1, 0), (1, 1, 0), first),
        *camera.axis((1, 0, 0), (1, 1, 0), third),
        *camera.axis((1, 0, 0), (1, 0, 1), second),
    ]
    caption = (
        "The share of each class that is classified correctly, over all pairs of cut-offs. The "
        "dot is the optimal pair. A perfect test fills the cube."
    )
    across, up = Axis("", (-0.99, 0.87), hidden=True), Axis("", (-0.98, 0.88), hidden=True)
    # A result that an earlier version stored has neither keys nor areas.
    areas = [Estimate("AUC", *each) for each in state.get("areas", ())]
    return [
        Figure("surface", "ROC surface", across, up, marks, caption, square=True),
        pair_curves(state["curves"], state.get("keys", state["labels"]), state["labels"], areas),
    ]


def explorer(
    shares: Shares, optimum: tuple[int, int], sample: ThreeClasses, areas: Sequence[Estimate]
) -> Explorer:
    state = {
        "below": surface.outline(shares.below, _STEPS),
        "rates": surface.correct_rates(shares.below, *optimum),
        "curves": shares.below[:, shares.spread(empirical.MOST_CORNERS)],
        "keys": sample.keys,
        "labels": sample.labels,
        "areas": [[x.estimate, x.lower, x.upper, x.interval, x.level] for x in areas],
    }
    controls = [Slider(TURN, 15, 75, _VIEW[TURN]), Slider(TILT, 10, 50, _VIEW[TILT])]
    return Explorer(controls, state, explore(state, _VIEW))


def pair_names(labels: Sequence[str]) -> list[str]:
    return [f"{labels[milder]} vs {labels[worse]}" for milder, worse in PAIRS]


def pair_curves(
    below: Floats, keys: Sequence[str], labels: Sequence[str], areas: Sequence[Estimate] = ()
) -> Figure:
    positive = 1 - below[:, ::-1]
    caption = paragraph(
        "Each pair of classes by itself, with the more severe class as the cases.",
        area_caption(areas),
    )
    figure = roc_figure("pairs", "ROC curves of the pairs", "", {}, caption)
    lines = []
    for index, (milder, worse) in enumerate(PAIRS):
        line = Line(positive[milder], positive[worse], pair_names(keys)[index], index)
        lines.append(with_legend(line, pair_names(labels)[index], areas[index] if areas else None))
    return replace(figure, marks=[*figure.marks, *summaries(lines)])


def dot_plot(sample: ThreeClasses, cutoffs: Floats) -> Figure:
    """`cutoffs` are in the user's units."""
    grid = marker_grid(TwoGroups(np.sort(np.concatenate(sample.groups[:2])), sample.groups[2]))
    heights, shown = (
        np.array([-0.5, 2.5]),
        cutoffs[np.isfinite(cutoffs)].clip(*grid.values[[0, -1]]),
    )
    marks: list[Mark] = [*dot_rows(sample.groups, grid)]
    marks += [Line(np.full(2, cutoff), heights, style=GUIDE) for cutoff in shown]
    remarks = dot_remarks(sample.groups, grid, sample.levels, "class")
    caption = paragraph("The lines are the cut-offs.", remarks)
    rows = Axis("", (heights[0], heights[1]), categories=sample.labels)
    return Figure("dots", "Dot plot", marker_axis(sample.marker, grid), rows, marks, caption)
