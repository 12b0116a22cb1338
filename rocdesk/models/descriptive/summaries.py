"""Where a variable's values lie, how far they spread, and how finely they were recorded."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats, evenly_spaced

WHISKER_REACH = 1.5
_MOST_DECIMALS = 15
_LOG_RANGE, _LOG_SKEWNESS = 10, 1.0
_SHAPE_SAMPLE = 2000


@dataclass(frozen=True)
class Summary:
    """What `n` values do not define is NaN: everything for none, and the SD for one."""

    n: int
    q1: float = math.nan
    median: float = math.nan
    q3: float = math.nan
    mean: float = math.nan
    sd: float = math.nan


def summarise(values: Floats) -> Summary:
    """Quartiles by definition 7 of Hyndman and Fan (1996), and the SD with the divisor n − 1."""
    if not values.size:
        return Summary(0)
    q1, median, q3 = np.quantile(values, [0.25, 0.5, 0.75], method="linear").tolist()
    # About the median, equal values have an SD of exactly 0. In units of the largest, no square
    # overflows or vanishes.
    deviations = values - median
    unit = float(np.abs(deviations).max()) or 1.0
    sd = unit * float(np.std(deviations / unit, ddof=1)) if values.size > 1 else math.nan
    mean = float(values.mean()) if sd else median
    return Summary(values.size, q1, median, q3, mean, sd)


def whiskers(values: Floats, summary: Summary) -> tuple[float, float]:
    """Tukey's: the furthest values within 1.5 IQR of the box, or else the box's own ends."""
    reach = WHISKER_REACH * (summary.q3 - summary.q1) * (1 + 1e-12)
    near = values[(values >= summary.q1 - reach) & (values <= summary.q3 + reach)]
    return float(near.min(initial=summary.q1)), float(near.max(initial=summary.q3))


def recorded_decimals(values: Floats) -> int:
    """The fewest decimals that write every value, but for a computer's rounding error.

    The tolerance is that of single precision, in which Stata stores 0.1 as 0.10000000149.
    """
    for decimals in range(_MOST_DECIMALS):
        scaled = values * 10.0**decimals
        values = values[np.abs(scaled - scaled.round()) > np.minimum(1e-7 * np.abs(scaled), 0.01)]
        if not values.size:
            return decimals
    return _MOST_DECIMALS


def _skewness(values: Floats) -> float:
    deviations = (values - values.mean()) / np.ptp(values)
    return float(np.mean(deviations**3) / np.mean(deviations**2) ** 1.5)


def suits_logarithms(groups: Sequence[Floats]) -> bool:
    """Whether the sorted groups are positive, span a factor of 10 and have a long right tail.

    That is a skewness above 1, which logarithms bring nearer to 0.
    """
    values = np.concatenate([own[evenly_spaced(own.size, _SHAPE_SAMPLE)] for own in groups])
    if values.min() <= 0 or values.max() < _LOG_RANGE * values.min():
        return False
    return _skewness(values) > max(_LOG_SKEWNESS, abs(_skewness(np.log(values))))
