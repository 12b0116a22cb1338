"""Figures of two markers' joint posterior."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework.thinning import stride
from rocdesk.analyses.shared.figures.roc import (
    band_caption,
    banded,
    level_line,
    marker_axis,
    marker_grid,
    rate_axis,
    roc_figure,
    with_rules,
)
from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import Series
from rocdesk.models.core.curves import INNER_FPR, Roc, posterior_curve
from rocdesk.results import vocabulary
from rocdesk.results.figures import GUIDE, Axis, Bars, Figure, Line, Mark, Points, summaries
from rocdesk.results.tree import Estimate

_MOST_DOTS = 500
_BINS = 40


def curves(
    series: Sequence[Series],
    rocs: Sequence[Roc],
    caption: str,
    areas: Mapping[str, Estimate] | None = None,
) -> Figure:
    named = {each.name: roc for each, roc in zip(series, rocs, strict=True)}
    labels = {each.name: each.label for each in series}
    figure = roc_figure(
        "roc", "ROC curves", "", named, caption, bands=True, areas=areas, shown_as=labels
    )
    return with_rules(figure, {each.name: each.sample for each in series})


def sensitivity_difference(name: str, rocs: Sequence[Roc], level: float) -> Figure:
    first, second = (np.asarray(roc.inner_draws) for roc in rocs)
    curve = posterior_curve(INNER_FPR, first - second, level)
    reach = 1.05 * max(-curve.lower.min(), curve.upper.max(), 0.05)
    return Figure(
        "sensitivity-difference",
        "Difference in sensitivity",
        rate_axis("1 − specificity"),
        replace(rate_axis("Difference in sensitivity"), limits=(-reach, reach)),
        summaries([level_line(0, 1, 0), *banded(curve)]),
        f"{name} at the same specificity.",
        about_bands=band_caption(level),
    )


def difference_posterior(name: str, draws: Floats) -> Figure:
    heights, edges = np.histogram(draws, _BINS, density=True)
    top, margin = 1.05 * heights.max(), 0.05 * np.ptp(edges)
    return Figure(
        "difference-posterior",
        "Posterior of the difference in AUC",
        Axis("Difference in AUC", (min(edges[0], 0) - margin, max(edges[-1], 0) + margin)),
        Axis("Density", (0, top)),
        summaries([Bars(edges, heights), Line(np.zeros(2), np.array([0, top]), style=GUIDE)]),
        f"{name}. The line marks no difference.",
    )


def scatter(series: Sequence[Series]) -> Figure:
    grids = [marker_grid(each.sample) for each in series]
    marks: list[Mark] = []
    thinned = clipped = False
    for group, label in enumerate(vocabulary.groups()):
        step = stride(series[0].values[group].size, _MOST_DOTS)
        own = np.array([each.values[group][::step] for each in series])
        x, y = (np.clip(v, *grid.values[[0, -1]]) for v, grid in zip(own, grids, strict=True))
        thinned, clipped = thinned or step > 1, clipped or not np.array_equal(own, [x, y])
        marks.append(Points(x, y, label, group))
    caption = f"At most {_MOST_DOTS} subjects of a group are drawn. " if thinned else ""
    caption += "Values beyond an axis are drawn at its end." if clipped else ""
    across, up = (marker_axis(each.name, grid) for each, grid in zip(series, grids, strict=True))
    return Figure("scatter", "The two markers", across, up, marks, caption.strip())
