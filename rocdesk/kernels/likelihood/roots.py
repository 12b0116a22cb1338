"""The signed likelihood root r and Barndorff-Nielsen's r* = r + log(q / r) / r, for any family.

With the canonical parameter φ, the information j, and λ along the constraint,
q = |φ(estimate) − φ, ∂φ/∂λ| / |∂φ/∂θ(estimate)| × (|j(estimate)| / |j_λλ|)^(1/2).
"""

import math
from typing import NamedTuple

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.likelihood.families import (
    TRUNCATED_NORMAL,
    Model,
    Point,
    Summary,
    canonical,
    dimension,
    first_guess,
    least_spread,
    probit,
    units,
    widened,
)
from rocdesk.kernels.likelihood.laws import FALSE, TRUE
from rocdesk.kernels.likelihood.maximise import climb, derivatives, moved, reduced
from rocdesk.kernels.support.jit import kernel
from rocdesk.kernels.support.linear_algebra import log_volume, solve_definite

# log(q / r) / r is 0/0 at the estimate: it is interpolated within this many standard errors.
BRIDGE = 0.05


class Peak(NamedTuple):
    """The maximum likelihood estimate; `error` is the probit's standard error, NaN on failure.

    `size` counts the free coordinates, one fewer than usual if the spread rests on its floor.
    `log_scale` is the logarithm of the factors of q that depend on the estimate alone.
    """

    point: Point
    size: int
    height: float
    probit: float
    error: float
    log_scale: float


@kernel
def _canonical_slopes(model: Model, data: Summary, point: Point, basis: Floats) -> Floats:
    """Row a is the derivative of the canonical parameter along row a of `basis`."""
    unit, slopes = units(model, data, point), np.zeros((4, 4))
    for i in range(dimension(model)):
        ahead = canonical(model, moved(point, unit, i, 1e-5))
        behind = canonical(model, moved(point, unit, i, -1e-5))
        for a in range(4):
            for j in range(4):
                slopes[a, j] += basis[a, i] * (ahead[j] - behind[j]) / 2e-5
    return slopes


@kernel
def best_point(model: Model, data: Summary) -> tuple[Point, float]:
    point, height, _ = climb(model, data, first_guess(model, data), dimension(model), np.nan)
    return point, height


@kernel
def find_peak(model: Model, data: Summary) -> Peak:
    point, height = best_point(model, data)
    size = dimension(model) - (point[2] == least_spread(model, data))
    if math.isnan(height):
        return Peak(point, size, height, np.nan, np.nan, np.nan)
    found = derivatives(model, data, point, size, TRUE)
    basis, _, information = reduced(found, size, FALSE)
    weights, log_determinant = solve_definite(information, found[2, 4], size, 0.0)
    variance = 0.0
    for i in range(size):
        variance += weights[i] * found[2, 4, i]
    log_scale = log_determinant / 2 - log_volume(_canonical_slopes(model, data, point, basis), size)
    error = math.sqrt(variance) if math.isfinite(log_scale) else np.nan
    return Peak(point, size, height, probit(model, data, point), error, log_scale)


@kernel
def _root_and_adjustment(
    model: Model, data: Summary, peak: Peak, target: float
) -> tuple[float, float, Point]:
    size = peak.size
    point, height, found = climb(model, data, peak.point, size, target)
    # Far from the estimate, either group's spread can grow to take up the misfit, and each
    # choice may have a maximum of its own.
    if size == 4 and not peak.height - height < min(data.size) / 4:
        for group in range(2):
            factor = 2 + abs(peak.probit - target) / (1 + abs(target))
            start = widened(model, peak.point, factor ** (1 - group), factor**group)
            other = climb(model, data, start, size, target)
            if other[1] > height + 1e-7 or math.isnan(height):
                point, height, found = other
    drop = peak.height - height
    root = math.copysign(math.sqrt(2 * (0.0 if drop < 0 else drop)), peak.probit - target)
    basis, score, information = reduced(found, size, TRUE)
    slopes = _canonical_slopes(model, data, point, basis)
    best, here = canonical(model, peak.point), canonical(model, point)
    for j in range(size):
        slopes[size - 1, j] = best[j] - here[j]
    log_determinant = solve_definite(information, score, size - 1, 0.0)[1]
    if model.family == TRUNCATED_NORMAL:
        # On the floor this is no true summit, and the observed information may even be negative.
        # Without the constraint's curvature it is the expected one, of which it keeps a quarter.
        for i in range(size):
            for j in range(size):
                found[2, i, j] = 0
        expected = solve_definite(reduced(found, size, TRUE)[2], score, size - 1, 0.0)[1]
        if not log_determinant > expected - math.log(4):
            log_determinant = expected - math.log(4)
    log_q = log_volume(slopes, size) + peak.log_scale - log_determinant / 2
    return root, (log_q - math.log(abs(root))) / root, point


@kernel
def roots(model: Model, data: Summary, peak: Peak, target: float) -> tuple[float, float, Point]:
    """r and r* at a probit, NaN if they cannot be found, and the best point with that probit."""
    root, adjustment, point = _root_and_adjustment(model, data, peak, target)
    reach = BRIDGE * peak.error
    if abs(target - peak.probit) < reach:
        adjustment = 0.0
        for side in (-1.0, 1.0):
            edge = _root_and_adjustment(model, data, peak, peak.probit + side * reach)[1]
            adjustment += edge * (1 + side * (target - peak.probit) / reach) / 2
    return root, root + adjustment, point
