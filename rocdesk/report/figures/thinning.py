"""Drops the points that print could not show, so that a figure's file stays small.

Coordinates are shares of the axes, from 0 to 1. Each function returns the indices to keep.
"""

import numpy as np

from rocdesk.arrays import Floats, Integers

_FINEST = 2400


def _cells(x: Floats, y: Floats, count: int) -> tuple[Integers, Integers]:
    """Gaps in a line get a cell of their own."""
    across, up = (
        np.nan_to_num(np.clip(each, -1, 2) * count, nan=-2 * count).round().astype(np.int64)
        for each in (x, y)
    )
    return across, up


def of_line(x: Floats, y: Floats, most: int) -> Integers:
    """The first, last, lowest and highest point of each stretch within one narrow column."""
    kept, count = np.arange(x.size), _FINEST
    while kept.size > most and count > 50:
        across, _ = _cells(x[kept], y[kept], count)
        heights = np.nan_to_num(y[kept])
        breaks = (np.diff(across) != 0) | np.diff(np.isfinite(y[kept]))
        starts = np.flatnonzero(np.append(True, breaks))
        stretch = np.append(0, np.cumsum(breaks))
        chosen = [starts, starts[1:] - 1, np.array([kept.size - 1])]
        for extreme in (np.minimum, np.maximum):
            at = np.flatnonzero(heights == extreme.reduceat(heights, starts)[stretch])
            chosen.append(at[np.append(True, np.diff(stretch[at]) != 0)])
        kept, count = kept[np.unique(np.concatenate(chosen))], count // 2
    return kept


def of_points(x: Floats, y: Floats, most: int) -> Integers:
    """One point from each occupied cell of a grid, so that every outlier stays."""
    kept, count = np.arange(x.size), _FINEST // 4
    while kept.size > most and count > 1:
        across, up = _cells(x[kept], y[kept], count)
        kept = kept[np.sort(np.unique(across * 8 * count + up, return_index=True)[1])]
        count = count * 4 // 5
    return kept
