"""Reweighted ROC curves, one row for each replicate, and what is read off them."""

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.support.jit import kernel

# Rates this close are equal: 1 - 0.9 and 1 / 10 differ in the last digit.
SAME_RATE = 1e-12


@kernel
def unit_weights(strata: Integers, bayesian: bool, rng: Generator, draws: int) -> Floats:
    """How often each unit is drawn from its stratum, or its Bayesian bootstrap weight.

    Units are numbered stratum by stratum, and `strata` holds the end of each.
    """
    weights = np.zeros((draws, strata[-1]))
    for draw in range(draws):
        start = 0
        for end in strata:
            for unit in range(start, end):
                if bayesian:
                    weights[draw, unit] = rng.standard_exponential()
                else:
                    weights[draw, start + int(rng.random() * (end - start))] += 1
            start = end
    return weights


@kernel
def weighted_rates(weights: Floats, units: Integers, segments: Integers, count: int) -> Floats:
    """One group's share of positives at each corner, given each member's unit and segment."""
    rates = np.zeros((len(weights), count + 1))
    for draw in range(len(weights)):
        row, total = rates[draw], 0.0
        for member in range(units.size):
            row[segments[member] + 1] += weights[draw, units[member]]
        for corner in range(count + 1):
            total += row[corner]
            row[corner] = total
        for corner in range(count + 1):
            row[corner] /= total
    return rates


@kernel
def areas_between(x: Floats, y: Floats, start: float, end: float) -> Floats:
    areas = np.empty(len(x))
    for draw in range(len(x)):
        area = 0.0
        for j in range(x.shape[1] - 1):
            left, right = max(x[draw, j], start), min(x[draw, j + 1], end)
            along = ((left + right) / 2 - x[draw, j]) / max(x[draw, j + 1] - x[draw, j], 1e-100)
            area += max(right - left, 0.0) * (y[draw, j] + along * (y[draw, j + 1] - y[draw, j]))
        areas[draw] = area
    return areas


@kernel
def heights_at(x: Floats, y: Floats, at: Floats) -> Floats:
    """A column for each of the rising rates `at`, all below 1. A vertical step gives its top."""
    heights = np.empty((len(x), at.size))
    for draw in range(len(x)):
        j = 0
        for i in range(at.size):
            while x[draw, j + 1] <= at[i] + SAME_RATE:
                j += 1
            along = max(at[i] - x[draw, j], 0.0) / (x[draw, j + 1] - x[draw, j])
            heights[draw, i] = y[draw, j] + along * (y[draw, j + 1] - y[draw, j])
    return heights
