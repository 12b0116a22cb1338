"""Maximum likelihood for any family, freely or with the area's probit held at a target.

Newton's method runs on numerical derivatives. Under a constraint it steps along the tangent
plane, then returns to the constraint by moving the two groups apart or together.
"""

import math

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.likelihood.families import (
    NORMAL,
    TRUNCATED_NORMAL,
    UNEQUAL,
    Model,
    Point,
    Summary,
    least_spread,
    log_likelihood,
    probit,
    units,
    widened,
)
from rocdesk.kernels.support.jit import kernel
from rocdesk.kernels.support.linear_algebra import solve_definite

# Steps for differences, in `units`: those of the likelihood, twice, and that of the probit.
_STEPS = (4e-3, 8e-3, 4e-4)


@kernel
def moved(point: Point, unit: Point, i: int, step: float) -> Point:
    step *= unit[i]
    return (
        point[0] + (step if i == 0 else 0.0),
        point[1] + (step if i == 1 else 0.0),
        point[2] + (step if i == 2 else 0.0),
        point[3] + (step if i == 3 else 0.0),
    )


@kernel
def derivatives(model: Model, data: Summary, point: Point, size: int, with_probit: bool) -> Floats:
    """Layer 0 is for the log likelihood and layer 2 for the probit, both in `units`.

    A layer's first four rows hold the second derivatives, and its last the gradient.
    """
    unit, found = units(model, data, point), np.zeros((3, 5, 4))
    for layer in range(3 if with_probit else 2):
        step, centre = _STEPS[layer], 0.0
        # The pair (-1, -1) is the point itself; (i, i) moves one coordinate, and (i, j) two.
        for i in range(-1, size):
            for j in range(i, min(i, 0) - 1, -1):
                second = 0.0
                for side in range(1, -1 if i < 0 else -2, -2):
                    at = moved(point, unit, max(i, 0), side * step if i >= 0 else 0.0)
                    at = moved(at, unit, max(j, 0), side * step if j != i else 0.0)
                    value = (
                        probit(model, data, at) if layer == 2 else log_likelihood(model, data, at)
                    )
                    centre = value if i < 0 else centre
                    second += (value - centre) / step**2
                    if i == j and i >= 0:
                        found[layer, 4, i] += side * (value - centre) / (2 * step)
                if i != j:
                    second = (second - found[layer, i, i] - found[layer, j, j]) / 2
                if i >= 0:
                    found[layer, i, j] = found[layer, j, i] = second
    # Richardson's extrapolation: r* magnifies errors in these near the estimate.
    for i in range(5):
        for j in range(size):
            found[0, i, j] = (4 * found[0, i, j] - found[1, i, j]) / 3
    return found


@kernel
def reduced(found: Floats, size: int, constrained: bool) -> tuple[Floats, Floats, Floats]:
    """The directions left open (as rows), and the score and observed information along them."""
    basis, score, information = np.zeros((4, 4)), np.zeros(4), np.zeros((4, 4))
    pivot, multiplier = size, 0.0
    if constrained:
        pivot = 0
        for i in range(size):
            pivot = i if abs(found[2, 4, i]) > abs(found[2, 4, pivot]) else pivot
        multiplier = found[0, 4, pivot] / found[2, 4, pivot]
    for a in range(size - constrained):
        own = a + (a >= pivot)
        basis[a, own] = 1
        if constrained:
            basis[a, pivot] = -found[2, 4, own] / found[2, 4, pivot]
        for i in range(size):
            score[a] += basis[a, i] * found[0, 4, i]
            for b in range(a + 1):
                for j in range(size):
                    bend = multiplier * found[2, i, j] - found[0, i, j]
                    information[a, b] += basis[a, i] * bend * basis[b, j]
                information[b, a] = information[a, b]
    return basis, score, information


@kernel
def onto_target(model: Model, data: Summary, point: Point, target: float) -> tuple[Point, bool]:
    """The groups moved until the probit is `target`, by guarded secants, and whether it is."""
    # Between groups far apart, a change of spread costs much less likelihood than a move.
    if model.family >= NORMAL and abs(target) > 2:
        ratio = probit(model, data, point) / target
        for _ in range(20):
            if not ratio > 0.1 or abs((ratio - 1) * target) < 1e-4:
                break
            at = widened(model, point, ratio, ratio)
            nearer = probit(model, data, at) / target
            if not abs(nearer - 1) < 0.7 * abs(ratio - 1) or at[2] < least_spread(model, data):
                break
            point, ratio = at, nearer
    unit = units(model, data, point)
    first, second = unit[0] / data.size[0], unit[1] / data.size[1]
    share = min(max(first / (first + second), 0.01), 0.99)
    low, high, shift, slope = -np.inf, np.inf, 0.0, 0.7
    last_shift = last_miss = 0.0
    at = point
    for attempt in range(200):
        at = (
            point[0] - shift * share * unit[0],
            point[1] + shift * (1 - share) * unit[1],
            point[2],
            point[3],
        )
        miss = probit(model, data, at) - target
        if abs(miss) < (1e-13 if attempt < 12 else 1e-8) * (1 + abs(target)):
            return at, True
        if attempt == 0 and math.isnan(miss):
            break
        if miss > 0 or (shift > 0 and math.isnan(miss)):
            high = shift
        else:
            low = shift
        if attempt > 0:
            slope = (miss - last_miss) / (shift - last_shift)
        last_shift, last_miss = shift, miss
        reach = 3 + 2 * abs(shift)
        shift -= min(max(miss / slope, -reach), reach) if slope > 0 else math.copysign(reach, miss)
        if not low < shift < high or (attempt % 8 == 7 and high - low < np.inf):
            shift = (max(low, last_shift - reach) + min(high, last_shift + reach)) / 2
    return at, False


@kernel
def _newton_step(found: Floats, size: int, constrained: bool) -> tuple[Floats, float]:
    """An uphill step, and twice the gain that it promises."""
    basis, score, information = reduced(found, size, constrained)
    count, ridge = size - constrained, 0.0
    step, gain = np.zeros(4), 0.0
    for _ in range(60):
        weights, log_determinant = solve_definite(information, score, count, ridge)
        if math.isnan(log_determinant):
            ridge = 4 * ridge + 0.1
            continue
        for a in range(count):
            gain += weights[a] * score[a]
            for i in range(size):
                step[i] += weights[a] * basis[a, i]
        return step, gain
    return step, np.nan


@kernel
def climb(
    model: Model, data: Summary, point: Point, size: int, target: float
) -> tuple[Point, float, Floats]:
    """The nearest maximum over the first `size` coordinates, its height and `derivatives`.

    A `target` of NaN leaves the area free. The height is NaN if no maximum is found.
    """
    constrained, floor = not math.isnan(target), least_spread(model, data)
    height, last_gain = -np.inf, np.inf
    step: Floats = np.zeros(4)
    found: Floats = np.zeros((3, 5, 4))
    unit, length = units(model, data, point), 1.0
    for _ in range(150):
        trial, reached = point, True
        for i in range(size):
            trial = moved(trial, unit, i, length * step[i])
        if trial[2] < floor * (1 + 1e-9):
            trial = trial[0], trial[1], floor, trial[3]
        if constrained:
            trial, reached = onto_target(model, data, trial, target)
        at_trial = log_likelihood(model, data, trial) if reached else np.nan
        rounding = 1e-11 * (data.size[0] + data.size[1] + abs(height))
        if not (at_trial > height - rounding or (reached and last_gain < 1e-6)):
            length /= 3
            if length < 1e-12 or height == -np.inf:
                break
            continue
        point, height = trial, at_trial
        found = derivatives(model, data, point, size, constrained)
        step, gain = _newton_step(found, size, constrained)
        if point[2] == floor and step[2] < 0:
            step, gain = _newton_step(found, size - 1, constrained)
        # A tiny gain that has stopped shrinking is the noise of the differences.
        if gain < 1e-17 or last_gain / 4 < gain < 1e-7:
            return point, height, found
        last_gain = gain
        unit, length = units(model, data, point), 1 / max(1.0, abs(step[2]), abs(step[3]))
        if model.family not in (NORMAL, UNEQUAL, TRUNCATED_NORMAL):  # locations are logarithms
            length = min(length, 2 / max(abs(step[0]) * unit[0], abs(step[1]) * unit[1]))
        if step[2] < 0:
            length = min(length, (floor - point[2]) / (step[2] * unit[2]))
    return point, np.nan, found
