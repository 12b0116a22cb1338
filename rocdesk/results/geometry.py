"""Where a figure's marks lie, and the numbers along its axes."""

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.results import formats
from rocdesk.results.figures import Axis, Band, Bars, Figure, Handle, Mark, Rug

# Room beyond the limits, as a share of the range, so that a line along an edge shows whole.
PADDING = 0.012


def position(values: Floats, axis: Axis) -> Floats:
    """Along the axis as it is drawn: not finite where a logarithmic axis has no place."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log10(values) if axis.log else np.asarray(values, float)


def _coordinates(mark: Mark) -> tuple[Floats, Floats]:
    match mark:
        case Band():
            return mark.x, np.append(mark.lower, mark.upper)
        case Bars():
            return mark.edges, np.append(mark.heights, 0)
        case Rug() | Handle():
            return mark.x, np.empty(0)
        case _:
            return np.ravel(mark.x), np.ravel(mark.y)


def limits(figure: Figure, side: int) -> tuple[float, float]:
    """Those of the horizontal (0) or vertical (1) axis: its own, or else those of the marks."""
    axis = (figure.x, figure.y)[side]
    if axis.limits and np.isfinite(ends := position(np.array(axis.limits), axis)).all():
        if ends[0] != ends[1]:
            return axis.limits
        values = ends
    else:
        parts = [position(_coordinates(mark)[side], axis) for mark in figure.marks]
        values = np.concatenate([np.empty(0), *parts])
        values = values[np.isfinite(values)]
    low, high = (float(values.min()), float(values.max())) if values.size else (0.0, 1.0)
    if low == high:
        low, high = low - (abs(low) / 10 or 0.5), high + (abs(high) / 10 or 0.5)
    return (10**low, 10**high) if axis.log else (low, high)


def least_positive(figure: Figure, side: int) -> float:
    """Of the marks' values along an axis, or 0 if none is."""
    values = np.concatenate([np.empty(0), *(_coordinates(mark)[side] for mark in figure.marks)])
    return float(values[values > 0].min()) if (values > 0).any() else 0.0


def view(figure: Figure, side: int) -> tuple[float, float]:
    """The positions of the ends of an axis."""
    low, high = position(np.array(limits(figure, side)), (figure.x, figure.y)[side])
    return low - PADDING * (high - low), high + PADDING * (high - low)


def log_ticks(low: float, high: float) -> list[float]:
    """Positions of 0.1, 1, 10, with 2 and 5 where there is room; none within a short range."""
    if high - low < 0.7:
        return []
    decades = np.arange(np.floor(low), high, np.ceil((high - low) / 6))
    ticks = np.add.outer(decades, np.log10([1, 2, 5] if high - low < 2.5 else [1])).ravel()
    return ticks[(ticks >= low) & (ticks <= high)].tolist()


def log_label(place: float, percent: bool) -> str:
    return formats.general(10**place * (100 if percent else 1))
