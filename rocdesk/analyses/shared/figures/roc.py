"""Figures of ROC curves and of the marker's distributions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from rocdesk.analyses.framework.thinning import stride
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import Levels, TwoGroups
from rocdesk.data.text.lists import series
from rocdesk.models.core.curves import Curve, Grid, Roc
from rocdesk.results import formats, vocabulary
from rocdesk.results.fields import AREA, literal
from rocdesk.results.figures import (
    GUIDE,
    LOG_SCALE,
    Axis,
    Band,
    Bars,
    Figure,
    Line,
    Mark,
    Rug,
    summaries,
)
from rocdesk.results.formats import counted, percent
from rocdesk.results.tree import Estimate, Number

# For keys and the labels of curves. A reader sees `vocabulary.groups()`.
GROUPS = ("Controls", "Cases")
_GRID_POINTS = 160
_MOST_RUG_TICKS = 500


def marker_grid(sample: TwoGroups) -> Grid:
    """A range that shows the bulk of both groups: logarithmic if they span several decades."""
    shares = np.array([0, 0.05, 0.5, 0.95, 1])
    quantiles = np.array([g[(shares * (g.size - 1)).round().astype(int)] for g in sample.groups])
    log = bool(quantiles.min() > 0 and quantiles[:, 3].max() > 50 * quantiles[:, 1].min())
    positions = np.log10(quantiles) if log else quantiles
    low, high = positions[:, 1].min(), positions[:, 3].max()
    reach = 1.5 * (high - low) or np.inf
    low, high = max(positions.min(), low - reach), min(positions.max(), high + reach)
    margin = 0.08 * (high - low)
    floor = 0 if low > 0 and not log else -np.inf
    even = np.linspace(max(low - margin, floor), high + margin, _GRID_POINTS)
    return Grid(10**even if log else even, log)


class _Directed(Protocol):
    @property
    def marker(self) -> str: ...
    @property
    def sign(self) -> int: ...


def positive_rule(sample: _Directed) -> str:
    return f"{vocabulary.label(sample.marker)} {'≥' if sample.sign > 0 else '≤'}"


def density_axis(log: bool, top: float) -> Axis:
    return Axis("Density per decade" if log else "Density", (0, top))


def marker_axis(marker: str, grid: Grid) -> Axis:
    label = vocabulary.label_and_unit(marker) + (LOG_SCALE if grid.log else "")
    return Axis(label, (float(grid.values[0]), float(grid.values[-1])), grid.log)


def _off_axis(values: Floats, grid: Grid) -> str:
    inside = np.diff(np.searchsorted(values, grid.values[[0, -1]]))[0]
    outside = values.size - inside
    return f"Off the axis: {counted(outside, 'value')}." if outside else ""


def band_caption(level: float, kind: str = "credible", extent: str = "pointwise") -> str:
    return f"Shaded: the {extent} {percent(level)} {kind} band."


def level_line(left: float, right: float, height: float) -> Line:
    x, y = np.array([left, right], float), np.full(2, float(height))
    return Line(x, y, style=GUIDE, thin=True, is_summary=True)


def banded(curve: Curve, style: int = 0, label: str = "", shown_as: str = "") -> list[Mark]:
    return [
        Band(curve.x, curve.lower, curve.upper, style),
        with_legend(Line(curve.x, curve.estimate, label, style), shown_as or label),
    ]


def rate_axis(label: str) -> Axis:
    axis = Axis(label, (0, 1))
    return axis.in_percent() if vocabulary.current().percent else axis


def with_legend(line: Line, text: str, area: Estimate | None = None) -> Line:
    """With `text` in the legend in place of its label, followed by any AUC."""
    if area is None:
        return line if text == line.label else replace(line, legend=literal(text))
    value, lower, upper = (
        formats.cell(Number(each, "proportion")) for each in (area.estimate, area.lower, area.upper)
    )
    legend = "AUC {auc}" if area.lower is None else AREA
    if text:
        legend = f"{literal(text)}: {legend}"
    return replace(line, legend=legend, fields={"auc": value, "lower": lower, "upper": upper})


def with_area(line: Line, area: Estimate, name: str = "") -> Line:
    """With its AUC in the legend, after the `name` of its column or curve."""
    return with_legend(line, vocabulary.label(name), area)


def area_caption(areas: Iterable[Estimate]) -> str:
    """Names the intervals in a legend, for a figure with no band to do so."""
    names = [formats.interval_name(each) if each.lower is not None else "" for each in areas]
    kinds = series(dict.fromkeys(filter(None, names)), "or") if any(names) else ""
    return f"In brackets: the {kinds}{' of each AUC' if all(names) else ''}." if kinds else ""


def roc_figure(
    key: str,
    title: str,
    rule: str,
    curves: Mapping[str, Roc],
    caption: str,
    bands: bool = False,
    levels: Levels = (),
    about_bands: str = "",
    areas: Mapping[str, Estimate] | None = None,
    shown_as: Mapping[str, str] | None = None,
) -> Figure:
    """A lone curve is drawn with its band; several get a legend, and bands only if asked.

    The legend gives the `areas`, and calls the curves as in `shown_as`. Both have the keys of
    `curves`.
    """
    diagonal = np.array([0.0, 1.0])
    marks: list[Mark] = [Line(diagonal, diagonal, style=GUIDE, thin=True)]
    for style, (name, roc) in enumerate(curves.items()):
        curve = roc.curve
        if bands or len(curves) == 1:
            marks.append(Band(curve.x, curve.lower, curve.upper, style))
        label = name if len(curves) > 1 else ""
        line = Line(
            curve.x, curve.estimate, label, style, cutoffs=roc.cutoffs, rule=rule, levels=levels
        )
        if shown_as:
            line = with_legend(line, shown_as[name], areas[name] if areas else None)
        elif areas:
            line = with_area(line, areas[name], name)
        marks.append(line)
    x, y = rate_axis("1 − specificity"), rate_axis("Sensitivity")
    return Figure(key, title, x, y, summaries(marks), caption, square=True, about_bands=about_bands)


def with_rules(figure: Figure, samples: Mapping[str, TwoGroups]) -> Figure:
    """For curves of different markers, each with the sample of its label."""
    marks = [
        replace(mark, rule=positive_rule(sample), levels=sample.levels)
        if isinstance(mark, Line) and (sample := samples.get(mark.label))
        else mark
        for mark in figure.marks
    ]
    return replace(figure, marks=marks)


def cdf_figure(
    key: str, group: int, sample: TwoGroups, grid: Grid, marks: Sequence[Mark], about_bands: str
) -> Figure:
    """A model's curve lies on the grid. An empirical one steps at the subjects' own values."""
    if all(isinstance(m, Line | Band) and np.array_equal(m.x, grid.values) for m in marks):
        marks = summaries(marks)
    name = vocabulary.groups()[group]
    return Figure(
        f"{key}-{GROUPS[group].lower()}",
        f"{name}: distribution function",
        marker_axis(sample.marker, grid),
        Axis("Cumulative probability", (0, 1)),
        marks,
        about_bands=about_bands,
        about_range=_off_axis(sample.groups[group], grid),
        qualifier=name,
    )


def _histogram(values: Floats, grid: Grid) -> Bars:
    low, high = grid.position(grid.values[[0, -1]])
    positions = grid.position(values)
    width = (high - low) / np.clip(2.2 * np.sqrt(values.size), 8, 60)
    # Rounded values need bins that hold equally many possible values, or the bars alternate.
    gaps = np.diff(positions)
    unit = gaps[gaps > 0].min() if gaps.any() else width
    if width / 50 < unit < (high - low) / 3:
        first = positions[min(np.searchsorted(positions, low), positions.size - 1)]
        width, start = max(round(width / unit), 1) * unit, first - unit / 2
        low = start - np.ceil((start - low) / width) * width
    edges = low + width * np.arange(np.ceil((high - low) / width) + 1)
    return Bars(grid.at(edges), np.diff(np.searchsorted(positions, edges)) / (values.size * width))


def density_figures(
    sample: TwoGroups, grid: Grid, densities: Sequence[Curve], level: float
) -> list[Figure]:
    """Both share their axes, so that they can be compared by eye."""
    bars = [_histogram(values, grid) for values in sample.groups]
    top = max(*(each.heights.max() for each in bars), *(each.upper.max() for each in densities))
    return [
        Figure(
            f"density-{key.lower()}",
            f"{name}: density",
            marker_axis(sample.marker, grid),
            density_axis(grid.log, 1.03 * top),
            [
                histogram,  # no summary: a bar can be as narrow as one rounded value
                *summaries(banded(density)),
                Rug(values[:: stride(values.size, _MOST_RUG_TICKS)]),
            ],
            "The posterior mean, over the data.",
            about_bands=band_caption(level),
            about_range=_off_axis(values, grid),
            qualifier=name,
        )
        for key, name, values, histogram, density in zip(
            GROUPS, vocabulary.groups(), sample.groups, bars, densities, strict=True
        )
    ]
