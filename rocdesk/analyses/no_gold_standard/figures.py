"""Figures of the analysis without a gold standard."""

from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework.thinning import stride
from rocdesk.analyses.no_gold_standard.text import style_of
from rocdesk.analyses.shared.figures.roc import (
    GROUPS,
    density_figures,
    marker_axis,
    marker_grid,
    rate_axis,
    with_legend,
)
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.data.samples.unverified import Unverified
from rocdesk.models.core.curves import Grid, posterior_curve
from rocdesk.models.latent.status import Draws
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import GUIDE, Axis, Band, Figure, Line, Points, summaries
from rocdesk.task import Progress

_MOST_POINTS = 1500
# So few zeros do not keep the other values off a logarithmic axis.
_HIDDEN_SHARE = 0.02
_DENSITY_BINS = 200


def _shown(sample: Unverified) -> tuple[TwoGroups, Grid]:
    """The pooled values, standing for both groups, and an axis for them."""
    values = np.sort(sample.values)
    positive = values[values > 0]
    if positive.size >= (1 - _HIDDEN_SHARE) * values.size:
        pooled = TwoGroups(positive, positive, marker=sample.marker)
        if (grid := marker_grid(pooled)).log:
            return pooled, grid
    pooled = TwoGroups(values, values, marker=sample.marker)
    return pooled, marker_grid(pooled)


def classes_figure(draws: Draws, level: float, progress: Progress) -> Figure:
    pooled, grid = _shown(draws.sample)
    below, prevalences = draws.cdfs(grid.values, progress)
    masses = np.diff(below, axis=1).clip(0) * np.array([1 - prevalences, prevalences])[:, None]
    curves = [grid.density(posterior_curve(grid.values, each, level)) for each in masses]
    plain = density_figures(pooled, grid, curves, level)[0]
    histogram, *_, rug = plain.marks
    bands = [Band(each.x, each.lower, each.upper, style) for style, each in enumerate(curves)]
    lines = [
        with_legend(Line(each.x, each.estimate, GROUPS[style], style), vocabulary.groups()[style])
        for style, each in enumerate(curves)
    ]
    caption = f"Each density is scaled by its class's share, so they add up. {plain.caption}"
    if hidden := draws.sample.size - pooled.cases.size:
        caption += f" Not shown: {formats.counted(hidden, 'value')} of zero or less."
    marks = [histogram, *summaries([*bands, *lines]), rug]
    return replace(plain, key="classes", title="The two classes", marks=marks, caption=caption)


def probability_figure(sample: Unverified, probabilities: Floats) -> Figure:
    grid = _shown(sample)[1]
    inside = np.flatnonzero((sample.values >= grid.values[0]) & (sample.values <= grid.values[-1]))
    picks = inside[np.argsort(sample.values[inside])][:: stride(inside.size, _MOST_POINTS)]
    some = f" {picks.size:,} of the {sample.size:,} are shown." if picks.size < sample.size else ""
    title = f"Probability of {vocabulary.condition()}"
    return Figure(
        "probability",
        title,
        marker_axis(sample.marker, grid),
        replace(rate_axis(title), limits=(-0.02, 1.02)),
        [Points(sample.values[picks], probabilities[picks])],
        f"One point for each subject, given all that is known of them.{some}",
    )


def _density(draws: Floats, smoothing: float) -> tuple[Floats, Floats]:
    """A kernel estimate on [0, 1], reflected at the ends of the draws' range."""
    width = smoothing * max(draws.std(), 1e-6) * draws.size**-0.2
    low, high = max(draws.min() - 3 * width, 0), min(draws.max() + 3 * width, 1)
    heights, edges = np.histogram(draws, _DENSITY_BINS, (low, high), density=True)
    offsets = np.arange(1 - _DENSITY_BINS, _DENSITY_BINS) * (edges[1] - edges[0])
    weights = np.exp(-0.5 * (offsets / width) ** 2)
    padded = np.pad(heights, _DENSITY_BINS - 1, "symmetric")
    return (edges[:-1] + edges[1:]) / 2, np.convolve(padded, weights / weights.sum(), "valid")


def prior_figure(key: str, label: str, prior: Floats, posterior: Floats) -> Figure:
    """Each is scaled to its own peak: a sharp posterior would flatten the prior out of sight."""
    lines = []
    # A prior is smooth, so any ripple would be chance.
    for name, draws, style in (("Prior", prior, GUIDE), ("Posterior", posterior, 0)):
        x, heights = _density(draws, 2.5 if draws is prior else 1.2)
        lines.append(Line(x, heights / heights.max(), name, style, is_summary=True))
    return Figure(
        f"prior-{key}",
        f"{label}: prior and posterior",
        rate_axis(label) if style_of(key) == "rate" else Axis(label, (0, 1)),
        Axis("Density, relative to its peak", (0, 1.05)),
        lines,
        "The more the two differ, the more the data have said.",
    )
