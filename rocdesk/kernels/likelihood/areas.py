"""The area under the ROC curve of two laws, as a probit, which stays accurate near 0 and 1.

Between two specificities, the area divided by their distance is the chance that a case exceeds
a control who lies between those two quantiles of the controls.
"""

import math

import numpy as np
from numpy.polynomial import legendre

from rocdesk.kernels.likelihood.laws import (
    COUNTS,
    GAUSSIAN,
    LOG_GAMMA,
    TILTED,
    TINY,
    Law,
    gamma_constant,
    log_height,
    log_tail,
    log_total,
    quantile,
)
from rocdesk.kernels.support.jit import kernel
from rocdesk.kernels.support.special import betainc, betaincc, ndtri_exp

# Lobatto's rule includes a panel's ends, so a cliff in the integrand cannot hide beside one.
_DEGREE = 18
_NODES = np.concatenate([[-1], legendre.Legendre.basis(_DEGREE).deriv().roots().real, [1]])
# Row k gives the kth Legendre coefficient: the first is the mean, the last two gauge its error.
_COEFFICIENTS = np.ascontiguousarray(np.linalg.inv(legendre.legvander(_NODES, _DEGREE)))
_NEGLIGIBLE_DROP = 32.0
_GOLDEN = (3 - math.sqrt(5)) / 2


@kernel
def _log_integrand(controls: Law, cases: Law, x: float, above: bool) -> float:
    return log_height(controls, x) + log_tail(cases, x, above)


@kernel
def _summit(
    controls: Law, cases: Law, above: bool, left: float, right: float
) -> tuple[float, float, float]:
    """The ends of a stretch around the integrand's mode, and about its logarithm there."""
    middle = left + _GOLDEN * (right - left)
    at_left = _log_integrand(controls, cases, left, above)
    at_right = _log_integrand(controls, cases, right, above)
    peak = _log_integrand(controls, cases, middle, above)
    for _ in range(200):
        if max(peak, at_left, at_right) - min(at_left, at_right) < 6 + 1e-14 * abs(peak):
            break
        x = middle + _GOLDEN * ((right if right - middle > middle - left else left) - middle)
        at_x = _log_integrand(controls, cases, x, above)
        if at_x > peak:
            x, at_x, middle, peak = middle, peak, x, at_x
        if x < middle:
            left, at_left = x, at_x
        else:
            right, at_right = x, at_x
    return left, right, max(peak, at_left, at_right)


@kernel
def _log_integral(controls: Law, cases: Law, above: bool, low: float, high: float) -> float:
    """The integrand is log-concave: go outwards from its mode, in panels that adapt."""
    left = max(low, min(quantile(controls, 1e-6), quantile(cases, 1e-6)))
    right = min(high, max(quantile(controls, 1 - 1e-6), quantile(cases, 1 - 1e-6)))
    left, right, peak = _summit(controls, cases, above, left, right)
    tolerance = 1e-7 + 1e-14 * abs(peak)
    total = 0.0
    for end in (high, low):
        x, width = left, math.copysign(right - left, end - left)
        for _ in range(400):
            last = abs(width) >= abs(end - x)
            width = end - x if last else width
            mean = odd = even = height = 0.0
            for i in range(_DEGREE + 1):
                node = x + width * (_NODES[i] + 1) / 2
                height = math.exp(_log_integrand(controls, cases, node, above) - peak)
                mean += _COEFFICIENTS[0, i] * height
                odd += _COEFFICIENTS[_DEGREE - 1, i] * height
                even += _COEFFICIENTS[_DEGREE, i] * height
            if (abs(odd) + abs(even)) * abs(width) > tolerance * max(total, right - left):
                width /= 2
                continue
            total += mean * abs(width)
            if last or not height > math.exp(-_NEGLIGIBLE_DROP):
                break
            x, width = x + width, 1.5 * width
        else:
            return np.nan
    return peak + math.log(total)


@kernel
def _log_chance_of_reversal(smaller: float, larger: float) -> float:
    """That the count with the smaller mean exceeds the other, a tie counting one half.

    Their difference has Skellam's distribution, whose Bessel functions follow from Miller's
    backward recurrence.
    """
    argument = 2 * math.sqrt(smaller * larger)
    if not argument < 1e9:
        return np.nan
    decay = math.sqrt(smaller / larger)
    ratio = plain = damped = 0.0
    for order in range(int(9 * math.sqrt(argument)) + 30, 0, -1):
        ratio = argument / (2 * order + argument * ratio)
        plain, damped = ratio * (1 + plain), ratio * decay * (1 + damped)
    gap = math.sqrt(larger) - math.sqrt(smaller)
    return math.log((0.5 + damped) / (1 + 2 * plain)) - gap * gap


@kernel
def _log_far_beta_tail(a: float, b: float, log_odds: float) -> float:
    """The lower tail of a beta distribution where it underflows, from its continued fraction."""
    log_x, log_rest = -np.logaddexp(0.0, -log_odds), -np.logaddexp(0.0, log_odds)
    x, fraction = math.exp(log_x), 1.0
    for m in range(30, -1, -1):
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd / (1 + even / fraction)
    powers = a * (log_x + math.log1p(b / a)) + b * (log_rest + math.log1p(a / b))
    constant = gamma_constant(a) + gamma_constant(b) - gamma_constant(a + b)
    return powers + constant - math.log(a * fraction)


@kernel
def _gamma_probit(controls: Law, cases: Law) -> float:
    """One gamma variable's share of the sum of two, each times its rate, is a beta variable."""
    side = 1.0 if cases.location < controls.location else -1.0
    a, b = (controls.shape, cases.shape) if side > 0 else (cases.shape, controls.shape)
    log_odds = math.log(a / b) - abs(cases.location - controls.location)
    x = 1 / (1 + math.exp(abs(log_odds)))  # the smaller share, which has all its digits
    tail = betainc(a, b, x, 0) if log_odds < 0 else betaincc(b, a, x, 0)
    far = min(tail, x) < TINY
    return side * ndtri_exp(_log_far_beta_tail(a, b, log_odds) if far else math.log(tail), 0)


@kernel
def area_probit(controls: Law, cases: Law, start: float, stop: float) -> float:
    """Of the mean sensitivity at specificities from `start` to `stop`. Counts take 0 and 1."""
    first, second = controls.location, cases.location
    side = 1.0 if second < first else -1.0
    if controls.kind == COUNTS:
        return side * ndtri_exp(_log_chance_of_reversal(min(first, second), max(first, second)), 0)
    if start == 0 and stop == 1:
        if controls.kind == GAUSSIAN and controls.low == -np.inf and controls.high == np.inf:
            return (second - first) / math.sqrt(controls.shape**2 + cases.shape**2)
        if controls.kind == TILTED and controls.high == np.inf:
            return side * ndtri_exp(math.log(max(first, second) / (first + second)), 0)
        if controls.kind == LOG_GAMMA:
            return _gamma_probit(controls, cases)
    # Integrate whichever of the area and its complement is the smaller, or nearly so.
    above = quantile(cases, 0.5) < quantile(controls, (start + stop) / 2)
    low, high = quantile(controls, start), quantile(controls, stop)
    scale = log_total(controls) + log_total(cases) + math.log(stop - start)
    probit = ndtri_exp(_log_integral(controls, cases, above, low, high) - scale, 0)
    return probit if above else -probit
