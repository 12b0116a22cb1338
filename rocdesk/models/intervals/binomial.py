"""Intervals for a proportion."""

import numpy as np
from scipy.special import betaincinv

from rocdesk.arrays import Floats
from rocdesk.models.intervals.normal import critical_value


def wilson(share: Floats, n: Floats | float, level: float) -> tuple[Floats, Floats]:
    """The score interval of Wilson (1927), without continuity correction."""
    weight = critical_value(level) ** 2 / n
    centre = (share + weight / 2) / (1 + weight)
    half = np.sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight)
    return np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def clopper_pearson(share: Floats, n: Floats | int, level: float) -> tuple[Floats, Floats]:
    """The exact interval of Clopper and Pearson (1934), from beta quantiles."""
    count, tail = np.rint(share * n), (1 - level) / 2
    lower = np.where(count > 0, betaincinv(np.maximum(count, 1), n - count + 1, tail), 0.0)
    upper = np.where(count < n, betaincinv(count + 1, np.maximum(n - count, 1), 1 - tail), 1.0)
    return lower, upper
