"""The published intervals, each as (lower, upper). Where one does not exist, it is a point."""

import numpy as np
from scipy.special import expit, logit, ndtri

LEVEL = 0.95
Z = ndtri((1 + LEVEL) / 2)
RESAMPLES = 1000
_ROUNDING = 1e-9


def wald(value, error):
    """Of a share, so cut off at 0 and 1."""
    return max(value - Z * error, 0), min(value + Z * error, 1)


def logit_wald(value, error):
    if min(value, 1 - value) < _ROUNDING:
        return value, value
    reach = Z * error / (value * (1 - value))
    return expit(logit(value) - reach), expit(logit(value) + reach)


def boyd(average_precision, cases):
    """The logit interval of Boyd, Eng and Page (2013): a binomial error for the cases."""
    error = np.sqrt(average_precision * (1 - average_precision) / cases)
    return logit_wald(average_precision, error)


def wilson(share, size):
    centre = (share * size + Z**2 / 2) / (size + Z**2)
    half = Z * np.sqrt(size * share * (1 - share) + Z**2 / 4) / (size + Z**2)
    return centre - half, centre + half


def percentile(draws):
    return tuple(np.quantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]))


def mover(first, second, correlation):
    """Of the difference of two estimates, from their own limits (Zou and Donner, 2008)."""

    def reach(a, b):
        return np.sqrt(max(a**2 + b**2 - 2 * correlation * a * b, 0))

    value = first.estimate - second.estimate
    down = reach(first.estimate - first.lower, second.upper - second.estimate)
    up = reach(first.upper - first.estimate, second.estimate - second.lower)
    return value - down, value + up


def ledell(placements, is_case, folds):
    """Of a cross-validated AUC (LeDell, Petersen and van der Laan, 2015).

    A placement is the share of the fold's other group that a subject is rightly ordered against.
    """
    group_shares = np.where(is_case, is_case.mean(), 1 - is_case.mean())
    areas, variances = [], []
    for fold in np.unique(folds):
        held = folds == fold
        areas.append(placements[held & is_case].mean())
        variances.append(np.mean(((placements[held] - areas[-1]) / group_shares[held]) ** 2))
    return wald(np.mean(areas), np.sqrt(np.mean(variances) / is_case.size))
