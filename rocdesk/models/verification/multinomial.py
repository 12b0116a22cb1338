"""Logistic regression of two or more classes, under many sets of weights at once.

Coefficients are indexed by the set of weights, by every class but the first, and by term.
"""

import numpy as np

from rocdesk.arrays import Floats, Integers

# It keeps the coefficients of separated classes finite, and moves no other in the fourth decimal.
_RIDGE = 1e-5
_MOST_STEPS = 60
_SMALL_GAIN = 1e-7


def chances(coefficients: Floats, terms: Floats) -> Floats:
    """By set of weights, class and subject."""
    sets, others, _ = coefficients.shape
    found = np.zeros((sets, others + 1, terms.shape[1]))
    found[:, 1:] = (coefficients.reshape(sets * others, -1) @ terms).reshape(sets, others, -1)
    found -= found.max(axis=1, keepdims=True)
    np.exp(found.clip(min=-100, out=found), out=found)
    return np.divide(found, found.sum(axis=1, keepdims=True), out=found)


def _information(fitted: Floats, terms: Floats, weights: Floats) -> Floats:
    (sets, others, _), size = fitted.shape, len(terms)
    blocks = np.empty((sets, others, size, others, size))
    for a, b in zip(*np.triu_indices(others), strict=True):
        spread = weights * fitted[:, a] * ((a == b) - fitted[:, b])
        for term in range(size):
            blocks[:, a, term, b] = blocks[:, b, term, a] = spread @ (terms * terms[term]).T
    return blocks.reshape(sets, others * size, -1) + _RIDGE * np.eye(others * size)


def fit(terms: Floats, classes: Integers, weights: Floats, start: Floats) -> tuple[Floats, Floats]:
    """The coefficients and log likelihoods, by Newton's method. A step that loses is halved."""
    sets, subjects = weights.shape
    seen = np.equal.outer(np.arange(1, len(start) + 1), classes)
    best, heights = np.tile(start, (sets, 1, 1)), np.full(sets, -np.inf)
    steps, active = np.zeros_like(best), np.arange(sets)
    for _ in range(_MOST_STEPS):
        tried, own = best[active] + steps[active], weights[active]
        fitted = chances(tried, terms)
        height = (own * np.log(fitted[:, classes, np.arange(subjects)])).sum(axis=1)
        height -= _RIDGE / 2 * np.square(tried).sum(axis=(1, 2))
        slopes = (own[:, None] * (seen - fitted[:, 1:])) @ terms.T - _RIDGE * tried
        information = _information(fitted[:, 1:], terms, own)
        newton = np.linalg.solve(information, slopes.reshape(active.size, -1, 1)).reshape(
            tried.shape
        )
        gained = height >= heights[active]
        steps[active[~gained]] /= 2
        won = active[gained]
        best[won], heights[won], steps[won] = tried[gained], height[gained], newton[gained]
        active = active[~gained | ((newton * slopes).sum(axis=(1, 2)) > _SMALL_GAIN)]
        if not active.size:
            break
    return best, heights
