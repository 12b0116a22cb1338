"""Two-group models, each a full exponential family: its laws, likelihood and canonical parameter.

A point holds the controls' location, the cases' location, and up to two spreads. The AUC rises
with the second and falls with the first. Locations are measured from the group's own centre
where they can be, which keeps numerical derivatives accurate however far apart the groups lie.

| Family                | Location                        | Spread                   |
| NORMAL, UNEQUAL       | mean                            | log standard deviation   |
| TRUNCATED_NORMAL      | slope of the log density        | precision, shared        |
| EXPONENTIAL, POISSON  | log mean                        |                          |
| TRUNCATED_EXPONENTIAL | asinh of that slope, on [0, 1]  |                          |
| GAMMA                 | log mean                        | log shape                |
"""

import math
from typing import NamedTuple

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.likelihood.areas import area_probit
from rocdesk.kernels.likelihood.laws import (
    COUNTS,
    GAUSSIAN,
    LOG_GAMMA,
    TILTED,
    Law,
    gamma_constant,
    log_total,
)
from rocdesk.kernels.support.jit import kernel

EXPONENTIAL, TRUNCATED_EXPONENTIAL, POISSON, NORMAL, TRUNCATED_NORMAL, UNEQUAL, GAMMA = range(7)
# As its standard deviation grows, a truncated normal tends to an exponential and its likelihood
# may never peak. The standard deviation is held to this many times that of all values together.
WIDEST_NORMAL = 10.0

Point = tuple[float, float, float, float]
Pair = tuple[float, float]


class Model(NamedTuple):
    """Values lie between `low` and `high`; the area covers specificities `start` to `stop`."""

    family: int
    low: float
    high: float
    start: float = 0.0
    stop: float = 1.0


class Summary(NamedTuple):
    """Each group's sufficient statistics.

    They are the mean and variance, but for GAMMA, whose values are logarithms: the logarithm
    of the mean, and its excess over the mean logarithm.
    """

    size: Pair
    centre: Pair
    scatter: Pair


@kernel
def _moments(family: int, values: Floats) -> Pair:
    mean = scatter = 0.0
    for value in values:
        mean += value
    mean /= values.size
    for value in values:
        offset = value - mean
        scatter += math.expm1(offset) - offset if family == GAMMA else offset * offset
    scatter /= values.size
    return (mean + math.log1p(scatter), math.log1p(scatter)) if family == GAMMA else (mean, scatter)


@kernel
def summarise(model: Model, controls: Floats, cases: Floats) -> Summary:
    first, second = _moments(model.family, controls), _moments(model.family, cases)
    sizes = float(controls.size), float(cases.size)
    return Summary(sizes, (first[0], second[0]), (first[1], second[1]))


@kernel
def dimension(model: Model) -> int:
    return 2 if model.family < NORMAL else 3 if model.family < UNEQUAL else 4


@kernel
def _pooled_variance(data: Summary) -> float:
    n, m = data.size
    return (n * data.scatter[0] + m * data.scatter[1]) / (n + m)


@kernel
def least_spread(model: Model, data: Summary) -> float:
    """The floor under a point's third coordinate."""
    if model.family != TRUNCATED_NORMAL:
        return -np.inf
    n, m = data.size
    between = n * m * ((data.centre[1] - data.centre[0]) / (n + m)) ** 2
    return 1 / (WIDEST_NORMAL**2 * (_pooled_variance(data) + between))


@kernel
def first_guess(model: Model, data: Summary) -> Point:
    first, second = data.scatter
    if model.family == NORMAL:
        return 0.0, 0.0, math.log(_pooled_variance(data)) / 2, 0.0
    if model.family == TRUNCATED_NORMAL:
        return 0.0, 0.0, 1 / _pooled_variance(data), 0.0
    if model.family == UNEQUAL:
        return 0.0, 0.0, math.log(first) / 2, math.log(second) / 2
    if model.family == GAMMA:
        return 0.0, 0.0, -math.log(2 * first), -math.log(2 * second)
    if model.family == TRUNCATED_EXPONENTIAL:
        a, b = data.centre
        return math.asinh(1 / (1 - a) - 1 / a), math.asinh(1 / (1 - b) - 1 / b), 0.0, 0.0
    return 0.0, 0.0, 0.0, 0.0


@kernel
def _law(model: Model, centre: float, location: float, spread: float) -> Law:
    kind, shape = GAUSSIAN, 1.0
    if model.family == EXPONENTIAL:
        kind, location = TILTED, -math.exp(-location) / centre
    elif model.family == TRUNCATED_EXPONENTIAL:
        kind, location = TILTED, math.sinh(location)
    elif model.family == POISSON:
        kind, location = COUNTS, centre * math.exp(location)
    elif model.family == TRUNCATED_NORMAL:
        location, shape = centre + location / spread, 1 / math.sqrt(spread)
    else:
        kind = LOG_GAMMA if model.family == GAMMA else GAUSSIAN
        location, shape = centre + location, math.exp(spread)
    return Law(kind, location, shape, model.low, model.high)


@kernel
def _spreads(model: Model, point: Point) -> Pair:
    return point[2], point[3 if model.family >= UNEQUAL else 2]


@kernel
def laws(model: Model, data: Summary, point: Point) -> tuple[Law, Law]:
    first, second = _spreads(model, point)
    controls = _law(model, data.centre[0], point[0], first)
    return controls, _law(model, data.centre[1], point[1], second)


@kernel
def probit(model: Model, data: Summary, point: Point) -> float:
    """The parameter of interest."""
    controls, cases = laws(model, data, point)
    return area_probit(controls, cases, model.start, model.stop)


@kernel
def log_likelihood(model: Model, data: Summary, point: Point) -> float:
    """Up to a constant."""
    total, spreads = 0.0, _spreads(model, point)
    for group in range(2):
        centre, scatter = data.centre[group], data.scatter[group]
        location, spread = point[group], spreads[group]
        if model.family in (NORMAL, UNEQUAL):
            each = -spread - (scatter + location**2) * math.exp(-2 * spread) / 2
        elif model.family == EXPONENTIAL:
            each = -location - math.expm1(-location)
        elif model.family == POISSON:
            each = centre * (location - math.expm1(location))
        elif model.family == GAMMA:
            shape = math.exp(spread)
            each = gamma_constant(shape) - shape * (scatter + location + math.expm1(-location))
        else:
            law = _law(model, centre, location, spread)
            if model.family == TRUNCATED_NORMAL:
                each = (math.log(spread) - scatter * spread - location**2 / spread) / 2
            else:
                each = law.location * centre
            each -= log_total(law)
        total += data.size[group] * each
    return total


@kernel
def canonical(model: Model, point: Point) -> Point:
    """The canonical parameter, up to an affine map, which r* does not notice."""
    a, b = point[0], point[1]
    first, second = _spreads(model, point)
    if model.family in (NORMAL, UNEQUAL):
        first, second = math.exp(-2 * first), math.exp(-2 * second)
        return a * first, b * second, first, second
    if model.family == GAMMA:
        first, second = math.exp(first), math.exp(second)
        return first * math.expm1(-a), second * math.expm1(-b), first, second
    if model.family == EXPONENTIAL:
        return math.expm1(-a), math.expm1(-b), 0.0, 0.0
    if model.family == TRUNCATED_EXPONENTIAL:
        return math.sinh(a), math.sinh(b), 0.0, 0.0
    return point


@kernel
def widened(model: Model, point: Point, first: float, second: float) -> Point:
    """The groups' standard deviations multiplied by two factors, or a shared one by the first."""
    if model.family == TRUNCATED_NORMAL:
        return point[0] / first**2, point[1] / first**2, point[2] / first**2, 0.0
    power = -2 if model.family == GAMMA else 1
    other = point[3] + power * math.log(second) if model.family >= UNEQUAL else 0.0
    return point[0], point[1], point[2] + power * math.log(first), other


@kernel
def units(model: Model, data: Summary, point: Point) -> Point:
    """For each coordinate, roughly the change that one subject could reveal."""
    controls, cases = laws(model, data, point)
    if model.family in (NORMAL, UNEQUAL):
        return controls.shape, cases.shape, 1.0, 1.0
    if model.family == GAMMA:
        return (1 + controls.shape) ** -0.5, (1 + cases.shape) ** -0.5, 1.0, 1.0
    if model.family == POISSON:
        return (1 + controls.location) ** -0.5, (1 + cases.location) ** -0.5, 1.0, 1.0
    if model.family == TRUNCATED_NORMAL:
        slope = math.sqrt(point[2]) + 1 / (model.high - model.low)
        a, b = slope + abs(point[0]) / 2, slope + abs(point[1]) / 2
        return a, b, min(min(a, b) ** 2, 20 * point[2]), 1.0
    return 1.0, 1.0, 1.0, 1.0
