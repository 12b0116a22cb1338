"""The likelihood of yes/no tests with no gold standard, and a Metropolis sampler of it.

A point holds angles, whose squared sines are each population's prevalence, each test's
sensitivity, each test's specificity, and then any correlations as shares of `MOST_CORRELATION`.
On this scale Jeffreys's prior is flat, and a rate of nearly 1 has no long tail to explore.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.support.jit import helper, inlined, kernel
from rocdesk.kernels.support.normal import normal_cdf_pdf
from rocdesk.kernels.support.special import ndtri

MOST_CORRELATION = 0.9
_TINY, _NEARLY_ONE = 1e-300, 1 - 1e-15
_ACCEPTED = 0.25
# Of the t distribution of leaps, whose tails are thus heavier than the posterior's.
_FREEDOM = 8
# The random effect is summed out by the trapezoidal rule, which suits a normal weight.
_NODES = 40
_EFFECTS = np.linspace(-5, 5, _NODES)
_WEIGHTS = np.exp(-(_EFFECTS**2) / 2) / np.exp(-(_EFFECTS**2) / 2).sum()


class Model(NamedTuple):
    """`counts` are by population and by row of `patterns`, which has a column for each test.

    Tests that are `dependent` share a normal random effect (Qu et al., 1996). `shapes` has each
    parameter's beta prior.
    """

    patterns: Integers
    counts: Floats
    dependent: Integers
    correlations: int
    shapes: Floats


@helper
def _share(angle: float) -> tuple[float, float]:
    """And the rest, which is exact where it is small."""
    small = math.sin(min(abs(angle), abs(math.pi / 2 - angle))) ** 2
    return (small, 1 - small) if angle < math.pi / 4 else (1 - small, small)


@helper
def _independent(point: Floats, model: Model, results: Floats, found: Floats) -> None:
    populations, (patterns, tests) = model.counts.shape[0], model.patterns.shape
    for ill in range(2):
        for test in range(tests):
            right, wrong = _share(point[populations + (1 - ill) * tests + test])
            results[test, ill, 0], results[test, 1 - ill, 0] = right, wrong
        for pattern in range(patterns):
            chance = 1.0
            for test in range(tests):
                chance *= results[test, model.patterns[pattern, test], 0]
            found[ill, pattern] = chance


@helper
def _dependent(point: Floats, model: Model, results: Floats, found: Floats) -> None:
    populations, (patterns, tests) = model.counts.shape[0], model.patterns.shape
    for ill in range(2):
        share = _share(point[point.size - 1 - ill * (model.correlations - 1)])[0]
        loading = math.sqrt(MOST_CORRELATION * share / (1 - MOST_CORRELATION * share))
        for test in range(tests):
            wrong = _share(point[populations + (1 - ill) * tests + test])[1]
            slope = loading * model.dependent[test]
            mean = (1 - 2 * ill) * ndtri(min(wrong, _NEARLY_ONE), 0) * math.sqrt(1 + slope * slope)
            for node in range(_NODES):
                positive = normal_cdf_pdf(mean + slope * _EFFECTS[node])[0]
                results[test, 0, node], results[test, 1, node] = 1 - positive, positive
        for pattern in range(patterns):
            for node in range(_NODES):
                results[tests, 0, node] = _WEIGHTS[node]
            for test in range(tests):
                result = model.patterns[pattern, test]
                for node in range(_NODES):
                    results[tests, 0, node] *= results[test, result, node]
            total = 0.0
            for node in range(_NODES):
                total += results[tests, 0, node]
            found[ill, pattern] = total


@helper
def _in_classes(point: Floats, model: Model, results: Floats, found: Floats) -> None:
    """Fills `found` with each pattern's chance in the healthy and in the diseased."""
    if model.correlations:
        _dependent(point, model, results, found)
    else:
        _independent(point, model, results, found)


@inlined
def _scratch(model: Model) -> Floats:
    """For each test's chance of each result at each node, and for their product."""
    return np.empty((model.patterns.shape[1] + 1, 2, _NODES))


@helper
def _log_likelihood(point: Floats, model: Model, results: Floats, found: Floats) -> float:
    _in_classes(point, model, results, found)
    total = 0.0
    for population in range(model.counts.shape[0]):
        ill, well = _share(point[population])
        for pattern in range(model.counts.shape[1]):
            if model.counts[population, pattern]:
                chance = ill * found[1, pattern] + well * found[0, pattern]
                total += model.counts[population, pattern] * math.log(chance + _TINY)
    return total


@helper
def _log_prior(point: Floats, model: Model) -> float:
    """The classes are named so that the tests' Youden indices add up to more than zero."""
    populations, tests = model.counts.shape[0], model.patterns.shape[1]
    total, youden = 0.0, -float(tests)
    for place in range(point.size):
        if not 0 < point[place] < math.pi / 2:
            return -math.inf
        share, rest = _share(point[place])
        if model.shapes[place, 0] != 0.5 or model.shapes[place, 1] != 0.5:
            total += (model.shapes[place, 0] - 0.5) * math.log(share)
            total += (model.shapes[place, 1] - 0.5) * math.log(rest)
        if populations <= place < populations + 2 * tests:
            youden += share
    return total if youden > 0 else -math.inf


@kernel
def heights(points: Floats, model: Model) -> Floats:
    """The log likelihood and the log prior of each point."""
    results = _scratch(model)
    found, logs = np.empty((2, model.patterns.shape[0])), np.empty((2, len(points)))
    for row in range(len(points)):
        logs[0, row] = _log_likelihood(points[row], model, results, found)
        logs[1, row] = _log_prior(points[row], model)
    return logs


@kernel
def class_chances(points: Floats, model: Model) -> Floats:
    """By point, class and pattern."""
    results = _scratch(model)
    found = np.empty((len(points), 2, model.patterns.shape[0]))
    for row in range(len(points)):
        _in_classes(points[row], model, results, found[row])
    return found


class Walker(NamedTuple):
    """A chain is at `centre + place @ root`, so that `place` is roughly standard normal.

    `tuning` holds the walk's step size, the rate at which that adapts, and the leaps accepted.
    """

    place: Floats
    centre: Floats
    root: Floats
    tuning: Floats


@helper
def _locate(place: Floats, walker: Walker, point: Floats) -> float:
    """Fills `point`, and returns the log density with which a leap would land there."""
    squares = 0.0
    for i in range(point.size):
        point[i] = walker.centre[i]
        for axis in range(point.size):
            point[i] += place[axis] * walker.root[axis, i]
        squares += place[i] ** 2
    return -(_FREEDOM + point.size) / 2 * math.log1p(squares / _FREEDOM)


@kernel
def sweeps(
    walker: Walker, model: Model, rng: Generator, count: int, leaps: int, steps: int
) -> Floats:
    """The point after each sweep: independence proposals (Tierney, 1994), then a random walk."""
    place, tuning, results = walker.place, walker.tuning, _scratch(model)
    found, visited = np.empty((2, model.patterns.shape[0])), np.empty((count, place.size))
    tried, point = np.empty(place.size), np.empty(place.size)
    landing = _locate(place, walker, point)
    height = _log_prior(point, model) + _log_likelihood(point, model, results, found)
    for sweep in range(count):
        for move in range(leaps + steps):
            is_step = move >= leaps
            if is_step:
                # Steps of many lengths serve both the narrow and the wide parts of a curved ridge.
                size = tuning[0] * math.exp(rng.standard_normal() / 2)
            else:
                size = math.sqrt(_FREEDOM / (2 * rng.standard_gamma(_FREEDOM / 2)))
            for axis in range(place.size):
                tried[axis] = is_step * place[axis] + size * rng.standard_normal()
            other_landing = _locate(tried, walker, point)
            other = _log_prior(point, model)
            if other > -math.inf:
                other += _log_likelihood(point, model, results, found)
            gain = other - height - (1 - is_step) * (other_landing - landing)
            is_accepted = gain > -rng.standard_exponential()
            if is_accepted:
                height, landing = other, other_landing
                for axis in range(place.size):
                    place[axis] = tried[axis]
            if is_step:
                tuning[0] *= 1 + tuning[1] * (is_accepted - _ACCEPTED)
            else:
                tuning[2] += is_accepted
        _locate(place, walker, visited[sweep])
    return visited
