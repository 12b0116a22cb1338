"""Curves of several figures on one pair of axes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocdesk.project.figures.sources import curves_of, distinct_names, grouped, name_of
from rocdesk.project.model import Project, Source
from rocdesk.results.editing import (
    labelled,
)
from rocdesk.results.fields import AREA, literal
from rocdesk.results.figures import GUIDE, LOG_SCALE, Axis, Figure, Line, Mark
from rocdesk.results.geometry import limits


def overlay(
    project: Project, name: str, parts: Sequence[tuple[Source, Figure]]
) -> tuple[Figure, dict[str, str]]:
    """The figure and its legend.

    A curve is known by where it comes from; its label says what sets it apart.
    """
    figures = [figure for _, figure in parts]
    curves = [(source, figure, each) for source, figure in parts for each in curves_of(figure)]
    names = [
        (*name_of(project, project.entries[source.owner]), figure.qualifier, each.label)
        for source, figure, each in curves
    ]
    if len(set(names)) < len(names):  # figures of different kinds differ in their titles alone
        names = [
            (*name[:3], figure.title, name[4])
            for name, (_, figure, _) in zip(names, curves, strict=True)
        ]
    labels = _legend_labels(names)
    marks, legend = _shared_guides(figures), {}
    for style, ((source, _, each), label) in enumerate(zip(curves, labels, strict=True)):
        key = " ".join([source.owner, source.figure, *map(str, source.at.values()), each.name])
        marks += [replace(mark, style=style) for mark in labelled(each.marks, key)]
        legend[key] = literal(label) + (f": {AREA}" if each.fields else "")
    captions = grouped(labels, [figure.caption for _, figure, _ in curves])
    bands = grouped(labels, [figure.about_bands for _, figure, _ in curves])
    caption, about_bands = (
        " ".join(
            text if whose == ", ".join(labels) else f"{whose}: {text}" for text, whose in x.items()
        )
        for x in (captions, bands)
    )
    if len({figure.title for figure in figures}) == 1:
        caption = f"{figures[0].title}. {caption}".strip()
    axes = _common_axis(figures, 0), _common_axis(figures, 1)
    return Figure(
        "", name, *axes, marks, caption, figures[0].square, about_bands=about_bands
    ), legend


def _legend_labels(names: Sequence[tuple[str, str, str, str, str]]) -> list[str]:
    """From each curve's dataset, marker, method, qualifier and own label."""
    if len(names) == 1:
        _, marker, method, _, label = names[0]
        return [", ".join(filter(None, (marker, method, label)))]
    labels = distinct_names(names)
    return [
        f"{label} ({labels[: i + 1].count(label)})".strip() if labels.count(label) > 1 else label
        for i, label in enumerate(labels)
    ]


def _shared_guides(figures: Sequence[Figure]) -> list[Mark]:
    """Reference lines that hold for every figure. One's prevalence, say, need not be another's."""
    guides = [[m for m in f.marks if isinstance(m, Line) and m.style == GUIDE] for f in figures]
    return [
        line
        for line in guides[0]
        if all(any(np.array_equal(line.y, other.y) for other in each) for each in guides)
    ]


def _common_axis(figures: Sequence[Figure], side: int) -> Axis:
    axes = [(figure.x, figure.y)[side] for figure in figures]
    ends = [end for figure in figures for end in limits(figure, side)]
    log = all(axis.log for axis in axes)
    labels = (axis.label if log else axis.label.removesuffix(LOG_SCALE) for axis in axes)
    return Axis(
        " / ".join(dict.fromkeys(labels)),
        (min(ends), max(ends)),
        log,
        percent=all(x.percent for x in axes),
    )
