"""Simultaneous bands, as pointwise bands at a higher level."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from rocdesk.arrays import Floats
from rocdesk.models.intervals.credible import limits
from rocdesk.models.intervals.normal import critical_value, normal_density


def _lowest_level(suffices: Callable[[float], bool], level: float) -> float:
    """From `level` up. `suffices` takes a level's normal critical value."""
    low, high = critical_value(level), 7.0
    for _ in range(14):
        middle = (low + high) / 2
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return float(2 * ndtr(high) - 1)


def equal_precision_level(size: int, level: float) -> float:
    """For an empirical curve whose larger group has `size` subjects.

    Its standardised error behaves as a standardised Brownian bridge between the rates 1 / (size
    + 1) and size / (size + 1). Miller and Siegmund's formula gives the tail of that one's maximum.
    """

    def suffices(z: float) -> bool:
        density = float(normal_density(z))
        return z > 1 and density * ((z - 1 / z) * 2 * np.log(size) + 4 / z) <= 1 - level

    return _lowest_level(suffices, level)


def holding_whole(draws: Floats, level: float) -> tuple[Floats, Floats]:
    """The narrowest equal-tailed band that holds the share `level` of the columns whole."""
    ordered, slack = np.sort(draws, axis=1), 1e-6  # draws are in single precision

    def suffices(z: float) -> bool:
        lower, upper = limits(ordered, 2 * ndtr(z) - 1)
        inside = (lower - slack <= draws.T) & (upper + slack >= draws.T)
        return bool(inside.all(axis=1).mean() >= level)

    return limits(ordered, _lowest_level(suffices, level))
