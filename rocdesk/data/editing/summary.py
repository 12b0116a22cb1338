"""A column at a glance."""

from dataclasses import dataclass

import numpy as np

from rocdesk.data.table.column import Column
from rocdesk.data.table.size import LARGEST_VALUE
from rocdesk.data.text.lists import shortened
from rocdesk.results.formats import counted, general

_BARS = 20


@dataclass(frozen=True)
class Summary:
    """`bars` are the heights of a histogram, or the counts of the categories in order."""

    text: str
    bars: list[int]


def summarise(column: Column, is_group: bool = False) -> Summary:
    """The empty cells below a shorter group are not missing values."""
    cells = column.measured if column.is_numeric else column.present
    filled = int(cells.filled.sum())
    size = np.flatnonzero(column.cells.filled).max(initial=-1) + 1 if is_group else len(cells)
    counts = f"{counted(filled, 'value')}, {size - filled:,} missing."
    if not column.is_numeric:
        index, names = column.categories
        sizes = dict(zip(names, np.bincount(index[index >= 0]).tolist(), strict=True))
        order = column.ordered_categories()[:_BARS]
        shown = [f"{name} ({sizes[name]:,})" for name in order]
        joint = " < " if column.kind == "ordered" else ", "
        return Summary(f"{counts} {shortened(shown, 6, joint)}", [sizes[name] for name in order])
    values = cells.numbers[np.abs(cells.numbers) < LARGEST_VALUE]
    if not values.size:
        return Summary(counts, [])
    spell = column.spell if column.kind == "date" else general
    low, median, high = np.quantile(values, [0, 0.5, 1]).tolist()
    text = f"{counts} From {spell(low)} to {spell(high)}, median {spell(median)}"
    if column.kind == "continuous" and values.size > 1:
        text += f", mean {general(values.mean())}, SD {general(values.std(ddof=1))}"
    places = ((values - low) / ((high - low) or 1) * _BARS).astype(int).clip(max=_BARS - 1)
    return Summary(text + ".", np.bincount(places, minlength=_BARS).tolist())
