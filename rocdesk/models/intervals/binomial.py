"""Intervals for a proportion."""

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.models.intervals.normal import critical_value


def wilson(share: Floats, n: Floats | float, level: float) -> tuple[Floats, Floats]:
    """The score interval of Wilson (1927), without continuity correction."""
    weight = critical_value(level) ** 2 / n
    centre = (share + weight / 2) / (1 + weight)
    half = np.sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)
