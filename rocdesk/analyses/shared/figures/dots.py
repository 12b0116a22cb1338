"""Each group's values as a row of dots."""

from collections.abc import Sequence

import numpy as np

from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.arrays import Floats, evenly_spaced
from rocdesk.data.samples.two_groups import Levels
from rocdesk.models.core.curves import Grid
from rocdesk.results.figures import Points

_MOST_DOTS = 400
_GOLDEN_STEP = 0.618034


def dot_rows(groups: Sequence[Floats], grid: Grid) -> list[Points]:
    """Each sorted group is scattered about the height of its index."""
    rows = []
    for place, values in enumerate(groups):
        dots = np.clip(values[evenly_spaced(values.size, _MOST_DOTS)], *grid.values[[0, -1]])
        scatter = (np.arange(dots.size) * _GOLDEN_STEP + 0.5) % 1 - 0.5
        rows.append(Points(dots, place + 0.7 * scatter, style=place))
    return rows


def dot_remarks(groups: Sequence[Floats], grid: Grid, levels: Levels, noun: str) -> str:
    """For the caption: how the dots differ from the data. `noun` is what a group is called."""
    low, high = grid.values[[0, -1]]
    return paragraph(
        max(values.size for values in groups) > _MOST_DOTS
        and f"At most {_MOST_DOTS} evenly ranked subjects of a {noun} are drawn.",
        any(values[0] < low or values[-1] > high for values in groups)
        and "Values beyond the axis are drawn at its end.",
        levels and f"On the axis, {', '.join(f'{x:g} is {name}' for name, x in levels)}.",
    )
