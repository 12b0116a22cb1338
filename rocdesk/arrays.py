"""Names for the array types, and the one way in which an array is thinned.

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
