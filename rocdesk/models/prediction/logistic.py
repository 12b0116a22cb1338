"""Logistic regression, with Firth's (1993) penalty where the likelihood has no maximum."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import chdtrc, expit, logit

from rocdesk.arrays import Floats
from rocdesk.kernels.prediction import logistic as kernels
from rocdesk.models.intervals.normal import critical_value, two_sided_p
from rocdesk.results.tree import Estimate

_TOLERANCE = 1e-7
_MOST_PROFILE_STEPS = 60


def risks(scores: Floats) -> Floats:
    return np.asarray(expit(scores))


def log_odds(shares: Floats | float) -> Floats:
    return np.asarray(logit(shares))


@dataclass(frozen=True)
class Fit:
    """`design` has a row of ones and then the standardised terms, to which `coefficients` belong.

    `predicting` are those that give risks. After Firth's penalty, which draws risks towards one
    half, their intercept is fitted anew (Puhr et al., 2017).
    """

    design: Floats
    outcomes: Floats
    weights: Floats
    centres: Floats
    spreads: Floats
    coefficients: Floats
    predicting: Floats
    firth: bool

    @property
    def in_units(self) -> Floats:
        """The intercept and the weights of the terms as they were given."""
        slopes = self.predicting[1:] / self.spreads
        return np.append(self.predicting[0] - slopes @ self.centres, slopes)

    def standardised(self, terms: Floats) -> Floats:
        rows = (terms - self.centres[:, None]) / self.spreads[:, None]
        return np.vstack([np.ones(terms.shape[1]), rows])

    def scores(self, terms: Floats | None = None) -> Floats:
        """The log odds of new subjects, or else of those fitted."""
        design = self.design if terms is None else self.standardised(terms)
        # BLAS can round two equal subjects differently, which would break their tie.
        return (design * self.predicting[:, None]).sum(axis=0)

    @cached_property
    def covariance(self) -> Floats:
        fitted = risks(self.coefficients @ self.design)
        return np.linalg.pinv((self.design * self.weights * fitted * (1 - fitted)) @ self.design.T)

    def errors(self, rows: Floats, covariance: Floats | None = None) -> Floats:
        """The standard errors of sums of the coefficients, with a column of weights for each."""
        spread = (self.covariance if covariance is None else covariance) @ rows
        return np.sqrt(np.maximum((rows * spread).sum(axis=0), 0))

    def best(self, design: Floats, start: Floats, held: int) -> float:
        """The highest objective with the last `held` of `start` as they are, which it improves."""
        data = design, self.outcomes, self.weights, self.firth
        if not kernels.maximise(*data, start, held, _TOLERANCE):
            start[: start.size - held] = 0
            kernels.maximise(*data, start, held, _TOLERANCE)
        return kernels.objective(*data, start)

    @cached_property
    def highest(self) -> float:
        data = self.design, self.outcomes, self.weights, self.firth
        return kernels.objective(*data, self.coefficients)


def fit(terms: Floats, outcomes: Floats, weights: Floats | None = None) -> Fit:
    """`terms` has a row for each, and none follows from the others."""
    outcomes = outcomes.astype(float)
    weights = np.ones(outcomes.size) if weights is None else weights
    # The mean and SD of a very skewed term would squeeze most subjects into one point.
    centres = np.quantile(terms, 0.5, axis=1, method="lower")
    gaps = np.abs(terms - centres[:, None])
    spreads = np.array([max(np.median(x[x > 0]), 1e-30 * x.max()) for x in gaps])
    design = np.vstack([np.ones(outcomes.size), (terms - centres[:, None]) / spreads[:, None]])
    design, coefficients = np.ascontiguousarray(design), np.zeros(len(design))
    coefficients[0] = log_odds(weights @ outcomes / weights.sum())
    firth = kernels.fit(design, outcomes, weights, coefficients, _TOLERANCE)
    predicting = coefficients.copy()
    if firth:
        kernels.recentre(design, outcomes, weights, predicting)
    return Fit(design, outcomes, weights, centres, spreads, coefficients, predicting, firth)


def likelihood_ratio(model: Fit, added: int, level: float) -> Estimate:
    """The test of the last `added` terms. Any penalty is the whole model's in both fits."""
    start = np.zeros(model.coefficients.size)
    statistic = max(2 * (model.highest - model.best(model.design, start, added)), 0.0)
    return Estimate(
        "Likelihood-ratio χ²", statistic, level=level, p_value=float(chdtrc(added, statistic))
    )


class _Profile:
    """The likelihood along one sum of the coefficients, which becomes the last of them."""

    def __init__(self, model: Fit, weights: Floats) -> None:
        pivot = int(np.abs(weights).argmax())
        change = np.vstack([np.delete(np.eye(weights.size), pivot, axis=0), weights])
        self._model, self._peak = model, change @ model.coefficients
        self._design = np.ascontiguousarray(np.linalg.inv(change).T @ model.design)
        along = change @ model.covariance @ weights
        self._direction = along / along[-1]
        self.value, self.error = float(self._peak[-1]), math.sqrt(along[-1])

    def root(self, distance: float) -> float:
        """The root of the likelihood-ratio statistic, so far from the estimate."""
        start = self._peak + distance * self._direction
        return math.sqrt(
            max(2 * (self._model.highest - self._model.best(self._design, start, 1)), 0)
        )

    def reach(self, side: int, z: float) -> float:
        """By secants, which do well since the root is nearly straight."""
        inner, outer, last = 0.0, math.inf, (0.0, 0.0)
        distance = z * self.error
        for _ in range(_MOST_PROFILE_STEPS):
            root = self.root(side * distance)
            if abs(root - z) < 1e-8:
                break
            inner, outer = (distance, outer) if root < z else (inner, distance)
            rise = (root - last[1]) / (distance - last[0]) if distance != last[0] else 0
            last, distance = (distance, root), distance + (z - root) / (rise or math.nan)
            if not inner < distance < min(outer, 4 * last[0]):
                distance = 2 * inner if math.isinf(outer) else (inner + outer) / 2
        return distance


def effect(model: Fit, contrast: Floats, level: float, wald: bool) -> Estimate:
    """The log odds ratio for a difference in the terms, by the profile likelihood unless `wald`."""
    weights = np.append(0, contrast / model.spreads)
    scale, z = float(np.abs(weights).max()), critical_value(level)
    profile = _Profile(model, weights / scale)
    value, is_wald = profile.value, wald and not model.firth
    down, up = (z * profile.error if is_wald else profile.reach(side, z) for side in (-1, 1))
    return Estimate(
        "Log odds ratio",
        scale * value,
        scale * (value - down),
        scale * (value + up),
        level=level,
        standard_error=scale * profile.error,
        p_value=two_sided_p(value / profile.error if is_wald else profile.root(-value)),
        method="wald" if is_wald else "profile",
    )


def effects_along(model: Fit, contrasts: Floats, level: float) -> Floats:
    """Log odds ratios and Wald's limits, in three rows, for a column of `contrasts` each."""
    weights = np.vstack([np.zeros(contrasts.shape[1]), contrasts / model.spreads[:, None]])
    reach = critical_value(level) * model.errors(weights)
    return model.coefficients @ weights + np.outer([0, -1, 1], reach)


def rehearse() -> None:
    model = fit(np.arange(4.0)[None], np.array([0, 0, 1, 1]))
    likelihood_ratio(model, 1, 0.95)
