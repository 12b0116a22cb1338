"""Fisher's exact test for two groups and any number of categories (Freeman and Halton, 1951).

With both margins fixed, a table is its first row x, and has a probability proportional to the
product of choose(total, x) over the categories. The logarithm of that product is its weight
here. The two-sided p is the probability of the tables that weigh no more than the observed one.
"""

import math

import numpy as np
from scipy.special import gammaln

from rocdesk.arrays import Floats, Integers

SIMULATED_TABLES = 100_000
# Weights this close count as equal, as in R's fisher.test.
_TIE = 1e-7
_MOST_PARTS = 400_000
# Enough for any 2 × 2 table of five million subjects that has an expected count below 5.
_MOST_CHOICES = 5_001


def _log_choose(total: Integers | int, chosen: Integers | int) -> Floats:
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)


def _margins(counts: Integers) -> tuple[Integers, int, float]:
    """The categories' sorted totals, the smaller group's size, and the most a table may weigh."""
    totals, row = counts.sum(axis=0), counts[counts.sum(axis=1).argmin()]
    return np.sort(totals), int(row.sum()), float(_log_choose(totals, row).sum()) + _TIE


def _parts(totals: Integers, size: int, everybody: int) -> tuple[Integers, Floats, Floats] | None:
    """Each way to fill these categories of a row of `size`, or None if there are too many.

    Ways with the same sum and weight are merged. It gives their sums, their weights and how many
    ways each stands for, sorted by sum and then by weight.
    """
    sums, weights, ways = np.zeros(1, np.int64), np.zeros(1), np.ones(1)
    room = everybody
    for total in totals.tolist():
        choices = np.arange(max(0, size - (everybody - total)), min(total, size) + 1)
        if choices.size > _MOST_CHOICES or sums.size * choices.size > _MOST_PARTS:
            return None
        room -= total
        sums = np.add.outer(sums, choices).ravel()
        weights = np.add.outer(weights, _log_choose(total, choices)).ravel()
        possible = np.flatnonzero((sums <= size) & (sums + room >= size))
        order = possible[np.lexsort([weights[possible], sums[possible]])]
        sums, weights, ways = sums[order], weights[order], ways[order // choices.size]
        firsts = np.flatnonzero(np.append(True, (np.diff(sums) > 0) | (np.diff(weights) > 1e-11)))
        sums, weights, ways = sums[firsts], weights[firsts], np.add.reduceat(ways, firsts)
    return sums, weights, ways


def _halves(totals: Integers, size: int) -> list[Integers]:
    """The sorted totals in two sets, which can be filled in about equally many ways."""
    halves: list[list[int]] = [[], []]
    for total in totals[::-1].tolist():
        min(halves, key=lambda half: math.prod(min(x, size) + 1 for x in half)).append(total)
    return [np.array(half[::-1]) for half in halves]


def exact_p(counts: Integers) -> float | None:
    """None if there are too many tables. Each half of the categories is listed on its own."""
    totals, size, heaviest = _margins(counts)
    everybody = int(totals.sum())
    first, second = _halves(totals, size)
    left = _parts(first, size, everybody)
    right = left and _parts(second, size, everybody)
    if not (left and right):
        return None
    all_tables, p = _log_choose(everybody, size), 0.0
    for taken in np.intersect1d(left[0], size - right[0]):
        own = slice(*np.searchsorted(left[0], [taken, taken + 1]))
        rest = slice(*np.searchsorted(right[0], [size - taken, size - taken + 1]))
        weights, partners = left[1][own], right[1][rest]
        lighter = np.append(0, np.cumsum(right[2][rest] * np.exp(partners - partners[-1])))
        fitting = lighter[np.searchsorted(partners, heaviest - weights, side="right")]
        p += np.sum(left[2][own] * np.exp(weights + partners[-1] - all_tables) * fitting)
    return min(float(p), 1.0)


def simulated_p(counts: Integers) -> float:
    """From random tables with the same margins, and the observed one. The seed is fixed."""
    totals, size, heaviest = _margins(counts)
    rows = np.random.default_rng(1).multivariate_hypergeometric(totals, size, SIMULATED_TABLES)
    weights = np.zeros(SIMULATED_TABLES)
    for total, drawn in zip(totals, rows.T, strict=True):
        least = drawn.min()
        weights += _log_choose(total, np.arange(least, drawn.max() + 1))[drawn - least]
    return (1 + int(np.count_nonzero(weights <= heaviest))) / (1 + SIMULATED_TABLES)
