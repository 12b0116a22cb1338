"""What becomes of values beyond a detection limit, such as "<0.01" and ">500"."""

import math

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.table.cells import Cells
from rocdesk.data.text.lists import shortened
from rocdesk.data.text.numbers import parse_limit
from rocdesk.results.formats import counted

TREATMENTS = {
    "extreme": "Keep as the lowest and highest values",
    "half": "Use half of a lower limit, and an upper limit itself",
    "limit": "Use the limit itself",
    "missing": "Treat as missing",
}


def _substitutes(cells: Cells, treatment: str) -> dict[str, float]:
    limits = {word: limit for word in cells.words if (limit := parse_limit(word))}
    if treatment == "extreme" and limits:
        known = np.append(
            cells.numbers[np.isfinite(cells.numbers)], [b for _, b in limits.values()]
        )
        ends = {"<": beyond(np.unique(known)), ">": -beyond(np.unique(-known))}
        return {word: ends[side] for word, (side, _) in limits.items()}
    if treatment == "missing":
        return dict.fromkeys(limits, math.nan)
    return {
        word: bound / 2 if treatment == "half" and side == "<" and bound > 0 else bound
        for word, (side, bound) in limits.items()
    }


def beyond(rising: np.ndarray) -> float:
    """A little below the first value, and of its sign, so that a logarithm still exists."""
    first = float(rising[0])
    gap = float(rising[1]) - first if rising.size > 1 else 1.0
    return min(first - min(gap, abs(first) or gap) / 2, math.nextafter(first, -math.inf))


def treated(cells: Cells, treatment: str) -> Cells:
    substitutes = _substitutes(cells, treatment)
    return cells.reworded(lambda word: substitutes.get(word, word))


def bounds(cells: Cells) -> tuple[Floats, Floats]:
    """Each cell's number or bound, and its side: -1 for "<", 1 for ">", and otherwise 0."""
    found = [parse_limit(word) for word in cells.words]
    sides = np.array([{"<": -1.0, ">": 1.0}[limit[0]] if limit else 0.0 for limit in found])
    return treated(cells, "limit").numbers, sides[cells.codes]


def describe(variable: str, cells: Cells, treatment: str) -> str:
    substitutes = _substitutes(cells, treatment)
    count = counted(int(cells.where_word(substitutes.__contains__).sum()), "value")
    shown = [
        f"{word} as {'missing' if math.isnan(value) else f'{value:.10g}'}"
        for word, value in substitutes.items()
    ]
    how = "kept as the lowest or highest: " if treatment == "extreme" else "taken: "
    return f"{variable} had {count} beyond a detection limit, {how}{shortened(shown, 6)}."
