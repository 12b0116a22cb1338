"""Names for the array types, and the ways in which an array is thinned.

The names tell the reader the element type; NumPy's own stubs for it change from release to release.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]
Integers = NDArray[Any]


def evenly_spaced(total: int, most: int) -> Integers:
    """The places of all `total` items, or of `most` from the first to the last."""
    return np.linspace(0, total - 1, min(total, most)).round().astype(int)


def run_middles(size: int, most: int) -> Integers:
    """The middle index of each of at most `most` equal runs, which stands for its run."""
    runs = min(size, most)
    return ((np.arange(runs) + 0.5) * size / runs).astype(int)


def defined(values: Floats) -> list[float | None]:
    """With None for NaN, as an estimate holds it."""
    return [None if np.isnan(x) else float(x) for x in values]
