"""A box-and-dot plot for each continuous variable."""

from collections.abc import Iterator, Sequence

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.arrays import Floats, evenly_spaced
from rocdesk.data.samples.characteristics import Continuous
from rocdesk.data.samples.two_groups import even_shares
from rocdesk.models.descriptive.summaries import (
    WHISKER_REACH,
    Summary,
    suits_logarithms,
    whiskers,
)
from rocdesk.results import geometry, vocabulary
from rocdesk.results.figures import LOG_SCALE, Axis, Band, Figure, Line, Mark, Points

MOST_PLOTS, MOST_DOTS = 12, 300
# Half-widths, where the groups stand one unit apart.
_BOX, _CAP, _SWARM = 0.3, 0.12, 0.26
# About a dot's size: across in those units, and up as a share of the axis.
_DOT_WIDTH, _DOT_HEIGHT = 0.04, 0.025
_MARGIN = 0.04


def is_positive(variable: Continuous) -> bool:
    return all(values[0] > 0 for values in variable.groups if values.size)


def _value_axis(variable: Continuous, choice: str) -> Axis:
    if choice == "automatic":
        log = suits_logarithms(variable.groups)
    else:
        log = choice == "log" and is_positive(variable)
    label = vocabulary.label_and_unit(variable.name) + (LOG_SCALE if log else "")
    values = np.concatenate(variable.groups)
    low, high = float(values.min()), float(values.max())
    if log:
        factor = high**_MARGIN / low**_MARGIN
        return Axis(label, (low / factor, high * factor), log=True)
    margin = _MARGIN * (high - low)
    return Axis(label, (low - margin, high + margin))


def _swarm(dots: Floats, axis: Axis) -> Floats:
    """Sideways offsets that set sorted dots of about one height in a row, centred on 0."""
    low, high = geometry.position(np.array(axis.limits), axis)
    heights = (geometry.position(dots, axis) - low) / (high - low or 1)
    _, starts, rows, sizes = np.unique(
        heights // _DOT_HEIGHT, return_index=True, return_inverse=True, return_counts=True
    )
    # In the order of their values, a row's dots would slope.
    order = np.lexsort([even_shares(dots.size), rows])
    places = np.argsort(order) - starts[rows] - (sizes[rows] - 1) / 2
    return places * np.minimum(_DOT_WIDTH, 2 * _SWARM / sizes[rows])


def _group_marks(place: int, values: Floats, summary: Summary, axis: Axis) -> Iterator[Mark]:
    """None `is_summary`: a whisker ends at a subject's own value, and a quartile may be one."""
    q1, median, q3 = summary.q1, summary.median, summary.q3
    low, high = whiskers(values, summary)
    sides, caps = place + np.array([-_BOX, _BOX]), place + np.array([-_CAP, _CAP])
    dots = values[evenly_spaced(values.size, MOST_DOTS)]
    yield Band(sides, np.full(2, q1), np.full(2, q3), place)
    yield Points(place + _swarm(dots, axis), dots, style=place)
    strokes = [
        (sides[[0, 1, 1, 0, 0]], [q1, q1, q3, q3, q1]),
        ([*caps, place, place], [low, low, low, q1]),
        ([*caps, place, place], [high, high, high, q3]),
        (place + 1.2 * np.array([-_BOX, _BOX]), [median, median]),
    ]
    for x, y in strokes:
        yield Line(np.array(x, float), np.array(y), style=place, thin=True)


def box_plot(
    variable: Continuous, summaries: Sequence[Summary], names: Sequence[str], choice: str
) -> Figure:
    """`summaries` and `names` are the controls' and the cases'."""
    axis = _value_axis(variable, choice)
    marks = [
        mark
        for place, (values, summary) in enumerate(zip(variable.groups, summaries, strict=True))
        if values.size
        for mark in _group_marks(place, values, summary, axis)
    ]
    counts = (f"n = {each.n:,}".replace(" ", "\N{NO-BREAK SPACE}") for each in summaries)
    sizes = "; ".join(map(", ".join, zip(names, counts, strict=True)))
    is_thinned = max(variable.sizes) > MOST_DOTS
    caption = writeup.paragraph(
        "Boxes show the median and quartiles, and whiskers the furthest values within "
        f"{WHISKER_REACH} interquartile ranges of the box.",
        f"Dots are up to {MOST_DOTS} evenly ranked subjects of each group ({sizes})."
        if is_thinned
        else f"Each dot is a subject ({sizes}).",
    )
    return Figure(
        f"plot-{variable.name}",
        f"Distribution of {vocabulary.label(variable.name)}",
        Axis("", (-0.6, 1.6), categories=list(names)),
        axis,
        marks,
        str(caption),
    )
