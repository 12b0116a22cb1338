"""The distribution of a marker in one group. Logarithms keep the far tails accurate."""

import math
from typing import NamedTuple, cast

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.support.jit import kernel
from rocdesk.kernels.support.special import (
    gammainc,
    gammaincc,
    gammaincinv,
    log_ndtr,
    ndtri,
    ndtri_exp,
)

GAUSSIAN, TILTED, LOG_GAMMA, COUNTS = range(4)
# Below this, a probability from SciPy is too close to underflow to be trusted.
TINY = 1e-250
# Numba would compile a function anew for each of Python's own True and False.
TRUE, FALSE = cast(bool, np.True_), cast(bool, np.False_)

_LOG_ROOT_TWO_PI = 0.5 * math.log(2 * math.pi)


class Law(NamedTuple):
    """A distribution between `low` and `high`. The continuous ones have log-concave densities.

    GAUSSIAN: `location` and `shape` are the mean and standard deviation before truncation.
    TILTED: the density is proportional to exp(`location` x), and `low` is 0.
    LOG_GAMMA: the logarithm of a gamma variable whose mean is exp(`location`).
    COUNTS: Poisson, with the mean `location`.
    """

    kind: int
    location: float
    shape: float
    low: float
    high: float


@kernel
def gamma_constant(shape: float) -> float:
    """k log k - k - log Gamma(k), by Stirling's series where those terms would cancel."""
    if shape < 30:
        return shape * (math.log(shape) - 1) - math.lgamma(shape)
    x = 1 / (shape * shape)
    series = (1 / 12 - x * (1 / 360 - x * (1 / 1260 - x / 1680))) / shape
    return 0.5 * math.log(shape) - _LOG_ROOT_TWO_PI - series


@kernel
def _log_gamma_tail(shape: float, offset: float, upper: bool) -> float:
    """The mass beyond exp(`offset`) times the mean."""
    x = shape * math.exp(offset)
    if x > TINY:
        tail = gammaincc(shape, x, 0) if upper else gammainc(shape, x, 0)
        if tail > TINY:
            return math.log(tail)
    # This far out, the power series and the asymptotic series both converge like geometric ones.
    term = total = 1 / max(x, shape)
    for i in range(1, 100_000):
        term *= x / (shape + i) if x < shape else (shape - i) / x
        total += term
        if not abs(term) > 1e-17 * total:
            break
    near = gamma_constant(shape) + shape * (offset - math.expm1(offset)) + math.log(total)
    return math.log(-math.expm1(near)) if upper and x < shape else near


@kernel
def log_height(law: Law, x: float) -> float:
    """The logarithm of a continuous law's density, before division by its `log_total`."""
    if law.kind == TILTED:
        return law.location * x
    offset = x - law.location
    if law.kind == GAUSSIAN:
        return -0.5 * (offset / law.shape) ** 2 - math.log(law.shape) - _LOG_ROOT_TWO_PI
    return gamma_constant(law.shape) + law.shape * (offset - math.expm1(offset))


@kernel
def log_tail(law: Law, x: float, upper: bool) -> float:
    """The logarithm of the mass above `x`, or else up to it, before division by `log_total`."""
    if law.kind == LOG_GAMMA:
        return _log_gamma_tail(law.shape, x - law.location, upper)
    if law.kind == COUNTS:
        return _log_gamma_tail(x + 1, math.log(law.location / (x + 1)), not upper)
    start, stop = (max(x, law.low), law.high) if upper else (law.low, min(x, law.high))
    if start >= stop:
        return -np.inf
    if law.kind == TILTED:
        rate = abs(law.location)
        if rate == 0:
            return math.log(stop - start)
        top = law.location * (stop if law.location > 0 else start)
        return top + math.log(-math.expm1(-rate * (stop - start)) / rate)
    start, stop = (start - law.location) / law.shape, (stop - law.location) / law.shape
    if start > -stop:
        start, stop = -stop, -start
    whole = log_ndtr(stop, 0)
    if start == -np.inf:
        return whole
    # Right beside a limit, rounding can make the difference negative.
    return whole + math.log(max(-math.expm1(log_ndtr(start, 0) - whole), 0.0))


@kernel
def log_total(law: Law) -> float:
    """The logarithm of the mass between the limits."""
    return log_tail(law, law.low, TRUE) if law.kind in (GAUSSIAN, TILTED) else 0.0


@kernel
def _count_quantile(mean: float, share: float) -> float:
    count = max(np.floor(mean + ndtri(share, 0) * math.sqrt(mean)), 0.0)
    while count > 0 and gammaincc(count, mean, 0) >= share:
        count -= 1
    while gammaincc(count + 1, mean, 0) < share:
        count += 1
    return count


@kernel
def quantile(law: Law, share: float) -> float:
    if not 0 < share < 1:
        return law.low if share <= 0 else law.high
    if law.kind == COUNTS:
        return _count_quantile(law.location, share)
    if law.kind == LOG_GAMMA:
        x = gammaincinv(law.shape, share, 0)
        near_zero = (math.log(share) + math.lgamma(law.shape + 1)) / law.shape
        return law.location - math.log(law.shape) + (math.log(x) if x > TINY else near_zero)
    if law.kind == TILTED:
        slope = law.location
        if slope == 0:
            return share * law.high
        if slope < 0:
            return math.log1p(share * math.expm1(slope * law.high)) / slope
        return law.high + math.log1p((1 - share) * math.expm1(-slope * law.high)) / slope
    if law.low == -np.inf and law.high == np.inf:
        return law.location + law.shape * ndtri(share, 0)
    start, stop = (law.low - law.location) / law.shape, (law.high - law.location) / law.shape
    side = -1.0 if start > -stop else 1.0
    mixed = np.logaddexp(
        math.log1p(-share) + log_ndtr(side * start, 0), math.log(share) + log_ndtr(side * stop, 0)
    )
    return law.location + side * law.shape * ndtri_exp(mixed, 0)


@kernel
def quantiles(law: Law, shares: Floats) -> Floats:
    values = np.empty(shares.size)
    for i in range(shares.size):
        values[i] = quantile(law, shares[i])
    return values


@kernel
def tails(law: Law, values: Floats, upper: bool) -> Floats:
    """The probability above each value, or else up to it."""
    shares, total = np.empty(values.size), log_total(law)
    for i in range(values.size):
        shares[i] = math.exp(log_tail(law, values[i], upper) - total)
    return shares
