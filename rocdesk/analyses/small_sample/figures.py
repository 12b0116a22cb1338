"""The figures of the `small-sample` analysis."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rocdesk.analyses.shared.figures.quantiles import quantile_figure
from rocdesk.analyses.shared.figures.roc import (
    area_caption,
    level_line,
    positive_rule,
    roc_figure,
    with_legend,
)
from rocdesk.analyses.small_sample.options import METHOD_NAMES, METHOD_STYLES
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import GROUP_NAMES, TwoGroups
from rocdesk.models.core.curves import Fit
from rocdesk.models.intervals.normal import from_probit
from rocdesk.models.likelihood import checks
from rocdesk.models.likelihood.families import Working
from rocdesk.models.likelihood.inference import Profile, Question, Trace
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import GUIDE, Axis, Figure, Line, Mark, Points, summaries
from rocdesk.results.tree import Estimate

# Areas this close together cannot be told apart by an axis's labels.
_NARROWEST_AXIS = 0.005


def _within(x: Floats, y: Floats, bound: float) -> tuple[Floats, Floats]:
    """A falling curve, cut off at -`bound` and `bound`."""
    fine = np.linspace(x[0], x[-1], 6 * x.size)
    heights = np.interp(fine, x[np.isfinite(y)], y[np.isfinite(y)])
    inside = np.abs(heights) <= bound
    return fine[inside], heights[inside]


def likelihood_figures(
    key: str, label: str, profile: Profile, trace: Trace, question: Question
) -> list[Figure]:
    """The three statistics, and the profile likelihood, against the area."""
    lowest, highest = from_probit(trace.probits[[0, -1]])
    as_probit = lowest > 1 - _NARROWEST_AXIS or highest < _NARROWEST_AXIS

    def position(probits: Floats) -> Floats:
        return probits if as_probit else profile.width * from_probit(probits)

    x, top = position(trace.probits), trace.reach
    axis = Axis(f"{label} (probit scale)" if as_probit else label, (float(x[0]), float(x[-1])))
    level, crossings = formats.percent(question.level), np.array(question.crossings)

    def rule(height: float) -> Line:
        return level_line(x[0], x[-1], height)

    floor = -top - 1.8  # leaves room for the legend
    marks: list[Mark] = [rule(height) for height in (0, *crossings)]
    for method, style in METHOD_STYLES.items():
        curve = _within(x, trace.statistics[method], top)
        if curve[0].size < 2 or (as_probit and method == "wald"):  # a cliff, not a curve
            continue
        marks.append(Line(*curve, METHOD_NAMES[method], style))
        for limit, height in zip(position(trace.limits[method]), crossings, strict=True):
            if x[0] <= limit <= x[-1]:
                stem = np.full(2, limit), np.array([height, -top])
                marks.append(Line(*stem, style=style, thin=True))
                marks.append(Points(stem[0][:1], stem[1][:1], style=style))
    statistics = Figure(
        f"{key}-statistics",
        "Test statistics",
        axis,
        Axis("Standard normal score", (floor, top)),
        summaries(marks),
        f"Each method's {level} limits, marked by upright lines, lie where its statistic is "
        f"{' or '.join(f'{each:.2f}'.replace('-', '−') for each in question.crossings)}.",
        square=True,
    )
    relative = np.exp(-np.square(trace.statistics["rp"]) / 2)
    known = np.isfinite(relative)
    likelihood = Figure(
        f"{key}-likelihood",
        "Profile likelihood",
        axis,
        Axis("Likelihood relative to its maximum", (0, 1.02)),
        summaries([rule(np.exp(-(question.critical**2) / 2)), Line(x[known], relative[known])]),
        f"The level line cuts the curve at the likelihood ratio method's {level} limits.",
        square=True,
    )
    return [statistics, likelihood]


def fitted_roc_figure(
    sample: TwoGroups, profile: Profile, observed: Fit, areas: Mapping[str, Estimate]
) -> Figure:
    """`areas` are the model's, by method."""
    frame = roc_figure(
        "roc", "ROC curves", positive_rule(sample), {"": observed.roc}, "", levels=sample.levels
    )
    diagonal, _, steps = frame.marks
    assert isinstance(steps, Line)
    lines = (
        (replace(steps, label="Empirical", style=GUIDE), Estimate("AUC", observed.auc.estimate)),
        (Line(*profile.roc(), "Maximum likelihood", METHOD_STYLES["rp"]), areas["rp"]),
        (
            Line(*profile.roc(profile.solve("rstar", 0)), "r*", METHOD_STYLES["rstar"]),
            areas["rstar"],
        ),
    )
    marks = [diagonal, *(with_legend(line, line.label, area) for line, area in lines)]
    caption = (
        "The model's best-fitting curve at each of the two estimates of the AUC. "
        + area_caption(areas.values())
    )
    return replace(frame, marks=summaries(marks), caption=caption)


def quantile_figures(sample: TwoGroups, working: Working, profile: Profile) -> list[Figure]:
    figures = []
    for group, (name, law) in enumerate(zip(vocabulary.groups(), profile.laws(), strict=True)):
        fitted, observed = checks.quantile_pairs(working, group, law)
        low, high = min(fitted[0], observed[0]), max(fitted[-1], observed[-1])
        log = bool(working.log and low > 0 and high > 50 * low)
        suffix = " (log scale)" if log else ""
        unit = vocabulary.current().units.get(sample.marker)
        axes = (
            Axis(f"Quantile of the fitted model{f', {unit}' if unit else ''}{suffix}", log=log),
            Axis(f"Observed {vocabulary.label_and_unit(sample.marker)}{suffix}", log=log),
        )
        key, title = f"quantiles-{GROUP_NAMES[group]}", f"{name}: Q–Q plot"
        figures.append(quantile_figure(key, title, axes, fitted, observed))
    return figures
