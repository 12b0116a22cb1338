"""Cohen's kappa (1960), plain or weighted (1968), from a square table of counts."""

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.models.core.outcomes import wald_estimate
from rocdesk.models.intervals.credible import limits_around
from rocdesk.models.intervals.normal import two_sided_p
from rocdesk.results.tree import Estimate

DRAWS = 20_000


def disagreements(size: int, power: int) -> Floats:
    """The weights, from 0 to 1. A `power` of 0 is for plain kappa, 1 linear and 2 quadratic."""
    steps = np.abs(np.subtract.outer(np.arange(size), np.arange(size)))
    return (steps > 0) * (steps / (size - 1)) ** power


def _by_chance(shares: Floats, weights: Floats) -> Floats:
    return ((shares.sum(axis=-1) @ weights) * shares.sum(axis=-2)).sum(axis=-1)


def _kappa(shares: Floats, weights: Floats) -> Floats:
    return 1 - (shares * weights).sum(axis=(-2, -1)) / _by_chance(shares, weights)


def _error(shares: Floats, weights: Floats, n: float) -> float:
    """Of Fleiss, Cohen and Everitt (1969), if these were the true shares."""
    margins = np.add.outer(weights @ shares.sum(axis=0), shares.sum(axis=1) @ weights)
    pulls = weights - (1 - _kappa(shares, weights)) * margins
    variance = (shares * (pulls - (shares * pulls).sum()) ** 2).sum()
    return float(np.sqrt(variance / n) / _by_chance(shares, weights))


def posterior_shares(counts: Floats, is_ordered: bool, seed: int) -> Floats:
    """The prior is worth one subject who agrees and one who does not: Jeffreys's, if 2 × 2.

    Each cell's part of the second is inverse to its weight. Were the parts equal, the far corners
    of a long scale would outweigh the disagreement in the data.
    """
    size = len(counts)
    weights = disagreements(size, 2 * is_ordered)
    parts = np.divide(1, weights, out=np.zeros((size, size)), where=weights > 0)
    prior = np.eye(size) / size + parts / parts.sum()
    draws = np.random.default_rng(seed).dirichlet((counts + prior).ravel(), DRAWS)
    return draws.reshape(DRAWS, size, size)


def kappa(counts: Floats, power: int, level: float, draws: Floats | None) -> Estimate:
    """With limits from `posterior_shares`, or else Wald's. If nobody differs, there is none."""
    shares, weights = counts / counts.sum(), disagreements(len(counts), power)
    if not _by_chance(shares, weights):
        return Estimate("", None, level=level)
    value, error = float(_kappa(shares, weights)), _error(shares, weights, counts.sum())
    if draws is None:
        found = wald_estimate("", value, error, level)
        lower, upper = (x and min(max(x, -1.0), 1.0) for x in (found.lower, found.upper))
        return Estimate("", value, lower, upper, "confidence", level, error, method="kappa-wald")
    lower, upper = map(float, limits_around(value, _kappa(draws, weights), level))
    return Estimate("", value, lower, upper, "confidence", level, error, method="kappa-dirichlet")


def chance_test(counts: Floats, level: float) -> Estimate:
    """Of plain kappa against zero."""
    shares, weights = counts / counts.sum(), disagreements(len(counts), 0)
    independent = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    if (
        not _by_chance(shares, weights)
        or (error := _error(independent, weights, counts.sum())) < 1e-9
    ):
        return Estimate("z", None, level=level)
    z = float(_kappa(shares, weights)) / error
    return Estimate("z", z, level=level, p_value=two_sided_p(z))
