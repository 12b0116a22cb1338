"""Decision curves."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rocdesk.analyses.shared.figures.roc import banded, level_line
from rocdesk.arrays import Floats
from rocdesk.models.core.curves import Curve
from rocdesk.models.intervals.proportions import Measure
from rocdesk.models.prediction.net_benefit import of_treating_all
from rocdesk.options import option
from rocdesk.results.figures import GUIDE, Axis, Band, Figure, Line, Mark, summaries

# A curve's label for good, and what its legend shows.
Names = tuple[str, str]


def threshold_option(group: str = "") -> Any:
    return option(
        "numbers",
        "Thresholds",
        "The risks at which one would act. The table has these, and the figure reaches the "
        "highest.",
        default=(0.05, 0.1, 0.2, 0.3, 0.5),
        limits=(1e-4, 0.99),
        group=group,
    )


def threshold_grid(given: tuple[float, ...], points: int) -> tuple[Floats, dict[str, int]]:
    """Where to draw, and the place of each given threshold, by its text."""
    asked = np.sort([*{f"{x:g}": x for x in given}.values()])
    grid = np.union1d(np.linspace(0, asked[-1], points + 1)[1:], asked)
    return grid, {f"{x:g}": int(np.searchsorted(grid, x)) for x in asked}


def _known(thresholds: Floats, measure: Measure) -> Curve:
    kept = ~np.isnan(measure[0])
    return Curve(thresholds[kept], *measure[:, kept].copy())


def _top(curves: Mapping[Names, Measure], least: float) -> float:
    """Of a lone curve's band, or else of the curves."""
    heights = [each[2 if len(curves) == 1 else 0] for each in curves.values()]
    return float(np.nanmax(heights, initial=least))


def _marks(thresholds: Floats, curves: Mapping[Names, Measure], bands: bool) -> list[Mark]:
    return [
        mark
        for style, (names, measure) in enumerate(curves.items())
        for mark in banded(_known(thresholds, measure), style, *names)
        if bands or not isinstance(mark, Band)
    ]


def _figure(
    key: str, title: str, thresholds: Floats, y: Axis, marks: list[Mark], about_bands: str
) -> Figure:
    x = Axis("Threshold probability", (0, float(thresholds[-1])))
    return Figure(key, title, x, y, summaries(marks), about_bands=about_bands)


def decision_figure(
    thresholds: Floats, curves: Mapping[Names, Measure], prevalence: float, about_band: str
) -> Figure:
    """Only a lone curve has its band."""
    is_alone = len(curves) == 1
    marks = _marks(thresholds, curves, is_alone)
    marks += [
        Line(thresholds, of_treating_all(prevalence, thresholds), "Treat all", len(curves)),
        Line(thresholds, np.zeros(thresholds.size), "Treat none", style=GUIDE, thin=True),
    ]
    top = _top(curves, prevalence)
    y = Axis("Net benefit", (-0.25 * prevalence, 1.05 * top))
    return _figure(
        "decision-curve", "Decision curve", thresholds, y, marks, about_band if is_alone else ""
    )


def avoided_figure(thresholds: Floats, curves: Mapping[Names, Measure], about_band: str) -> Figure:
    """`curves` are per 100 subjects."""
    is_alone = len(curves) == 1
    top = _top(curves, 5.0)
    marks = [level_line(0, thresholds[-1], 0), *_marks(thresholds, curves, is_alone)]
    y = Axis("Interventions avoided per 100", (-0.25 * top, 1.05 * top))
    return _figure(
        "avoided", "Interventions avoided", thresholds, y, marks, about_band if is_alone else ""
    )


def difference_figure(
    thresholds: Floats, curves: Mapping[Names, Measure], about_bands: str
) -> Figure:
    marks = [level_line(0, thresholds[-1], 0), *_marks(thresholds, curves, True)]
    y = Axis("Difference in net benefit")
    return _figure("benefit-difference", y.label, thresholds, y, marks, about_bands)
