"""The AUCs and curves of `time-dependent`, as its first table and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.shared import follow_up
from rocdesk.analyses.shared.figures.roc import (
    area_caption,
    banded,
    level_line,
    positive_rule,
    roc_figure,
    with_legend,
)
from rocdesk.analyses.shared.follow_up import when
from rocdesk.analyses.shared.tables import by_columns, interval_columns, p_column, with_methods
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.models.core.curves import Curve, Roc
from rocdesk.models.survival.censoring_weights import risk_by
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Axis, Figure, Line, Mark, Points
from rocdesk.results.tree import Cell, Estimate, Number, Table


@dataclass(frozen=True)
class Course:
    """What one model says of one marker: at the reported times, and over all of them."""

    sample: FollowUp
    areas: Mapping[float, Estimate]
    rocs: Mapping[float, Roc]
    over_time: Curve


def over_time_figure(courses: Sequence[Course], check: Curve | None, about_band: str) -> Figure:
    """Only a lone marker has its band. `check` is another model's curve of it."""
    first, is_alone = courses[0], len(courses) == 1
    end = 1.03 * float(first.over_time.x[-1]) or 1.0
    marks: list[Mark] = [level_line(0, end, 0.5)]
    for style, course in enumerate(courses):
        curve, sample = course.over_time, course.sample
        if is_alone:
            marks += banded(curve, label="Survival mixture" if check else "")
        else:
            marks.append(
                with_legend(
                    Line(curve.x, curve.estimate, sample.marker, style), sample.marker_label
                )
            )
        if check:
            marks.append(Line(check.x, check.estimate, "Censoring weights", 1, thin=True))
        values = np.array([each.estimate for each in course.areas.values()])
        marks.append(Points(np.array(list(course.areas)), values, style=style, large=True))
    drawn = (x.over_time.lower if is_alone else x.over_time.estimate for x in courses)
    lowest = min(0.4, *(float(np.floor(10 * each.min()) / 10) for each in drawn))
    return Figure(
        "auc-over-time",
        "AUC over time",
        Axis(vocabulary.label_and_unit(first.sample.time), (0, end)),
        Axis("AUC", (lowest, 1)),
        marks,
        "Dots mark the reported times.",
        about_bands=about_band if is_alone else "",
    )


def areas_table(courses: Sequence[Course], note: str) -> Table:
    first = courses[0]
    sample, unit = first.sample, vocabulary.current().units.get(first.sample.time)
    rows = [(time, course) for time in first.areas for course in courses]
    areas = [course.areas[time] for time, course in rows]

    def once(cells: Sequence[Cell]) -> list[Cell]:
        """In the first row of each time."""
        return [cell if course is first else "" for cell in cells for course in courses]

    censored, events, competing, at_risk = (
        once([Number(count, "count") for count in counts])
        for counts in zip(*map(sample.counts_at, first.areas), strict=True)
    )
    columns: dict[str, Sequence[Cell]] = {
        f"Time, {unit}" if unit else "Time": once([formats.exact(time) for time in first.areas]),
        **({"Marker": [course.sample.marker_label for _, course in rows]} if courses[1:] else {}),
        "AUC": [Number(each.estimate, "proportion") for each in areas],
        **interval_columns(areas),
        **p_column(areas),
        "Events": events,
        **({"Competing": competing} if sample.competing_value else {}),
        "Censored": censored,
        "At risk": at_risk,
        "Risk": once([Number(risk_by(sample, time), "rate") for time in first.areas]),
    }
    note = (
        f"Events and censorings are counted up to each time. Risk is the "
        f"{follow_up.estimator(sample)} estimate of the chance of the event by then, whatever the "
        f"marker.{note}"
    )
    return replace(
        by_columns("Area under the curve", columns, with_methods(note, areas)), wide=True
    )


def roc_figure_at(courses: Sequence[Course], time: float, about_band: str) -> Figure:
    first, is_alone = courses[0].sample, len(courses) == 1
    named = {"" if is_alone else each.sample.marker: each for each in courses}
    areas = {name: each.areas[time] for name, each in named.items()}
    figure = roc_figure(
        f"roc-{formats.exact(time)}",
        f"ROC curve{'' if is_alone else 's'} at {when(first, time)}",
        positive_rule(first),
        {name: each.rocs[time] for name, each in named.items()},
        "" if is_alone else area_caption(areas.values()),
        about_bands=about_band if is_alone else "",
        areas=areas,
    )
    marks = [
        replace(x, rule=positive_rule(named[x.label].sample))
        if isinstance(x, Line) and x.label
        else x
        for x in figure.marks
    ]
    return replace(figure, marks=marks, qualifier=when(first, time))
