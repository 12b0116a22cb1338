"""Logistic regression by Newton's method, with or without Firth's penalty.

A design has a row for each term and a column for each subject, so that loops vectorise.
"""

import math
from typing import Any

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.support.jit import helper, kernel
from rocdesk.kernels.support.linear_algebra import factor, solve, solve_transposed
from rocdesk.kernels.support.normal import exp_negative

# Under separation, plain steps never shrink, and the information vanishes in one direction.
_MOST_PLAIN_STEPS, _VANISHED = 100, 1e-13
_MOST_PENALISED_STEPS = 1000
_ALIASED = 1e-10
# NumPy's scalars, since Numba would compile `maximise` anew for each literal.
PLAIN: Any = np.False_
_PENALISED: Any = np.True_
NONE_HELD: Any = np.int64(0)


@helper
def predict(design: Floats, coefficients: Floats, scores: Floats) -> None:
    for i in range(scores.size):
        scores[i] = 0.0
    for j in range(coefficients.size):
        row, weight = design[j], coefficients[j]
        for i in range(scores.size):
            scores[i] += weight * row[i]


@helper
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for i in range(first.size):
        total += first[i] * second[i]
    return total


@helper
def _gram(design: Floats, weights: Floats, spare: Floats, out: Floats) -> None:
    for j in range(len(design)):
        row = design[j]
        for i in range(spare.size):
            spare[i] = row[i] * weights[i]
        for k in range(j + 1):
            out[j, k] = out[k, j] = _dot(spare, design[k])


@helper
def _moments(scores: Floats, outcomes: Floats, weights: Floats, work: Floats) -> None:
    """The weighted residuals and variances, as the first two rows of `work`."""
    residuals, variances = work[0], work[1]
    for i in range(scores.size):
        odds = exp_negative(-abs(scores[i]))
        larger = 1 / (1 + odds)
        risk = larger if scores[i] >= 0 else odds * larger
        safety = odds * larger if scores[i] >= 0 else larger
        residuals[i] = weights[i] * (outcomes[i] * safety - (1 - outcomes[i]) * risk)
        variances[i] = weights[i] * risk * safety


@helper
def _add_penalty(design: Floats, scores: Floats, lower: Floats, work: Floats, x: Floats) -> None:
    """Each subject gains half their leverage as a case, and half as a control."""
    factor(lower)
    for i in range(scores.size):
        for j in range(x.size):
            x[j] = design[j, i]
        solve(lower, x)
        leverage, lean = work[1, i] * _dot(x, x), math.tanh(scores[i] / 2)
        work[0, i] -= leverage * lean / 2
        work[1, i] += leverage * (1 - lean * lean) / 4


@kernel
def objective(
    design: Floats, outcomes: Floats, weights: Floats, firth: bool, coefficients: Floats
) -> float:
    """The log likelihood, plus half the information's log determinant if `firth`."""
    work, value = np.empty((4, outcomes.size)), 0.0
    predict(design, coefficients, work[3])
    for i in range(outcomes.size):
        against = (1 - 2 * outcomes[i]) * work[3, i]
        value -= weights[i] * (max(against, 0.0) + math.log1p(math.exp(-abs(against))))
    if firth:
        lower = np.empty((len(design), len(design)))
        _moments(work[3], outcomes, weights, work)
        _gram(design, work[1], work[2], lower)
        if not factor(lower):
            return -np.inf
        for j in range(len(design)):
            value += math.log(lower[j, j])
    return value


@helper
def _newton(
    design: Floats, residuals: Floats, held: int, lower: Floats, step: Floats, diagonal: Floats
) -> bool:
    """The last `held` coefficients stay. Overwrites the information; false if that has vanished."""
    free = step.size - held
    for j in range(step.size):
        step[j] = _dot(design[j], residuals) if j < free else 0.0
        diagonal[j] = lower[j, j]
        for k in range(j + 1 if j >= free else 0):
            lower[j, k] = 1.0 if j == k else 0.0
    is_sound = factor(lower)
    for j in range(free):
        is_sound &= lower[j, j] ** 2 > _VANISHED * diagonal[j]
    solve(lower, step)
    solve_transposed(lower, step)
    return is_sound


@kernel
def maximise(
    design: Floats,
    outcomes: Floats,
    weights: Floats,
    firth: bool,
    coefficients: Floats,
    held: int,
    tolerance: float,
) -> bool:
    """Improves all but the last `held` coefficients in place, and says whether they converged.

    They have, once a step moves no subject's log odds by more than `tolerance`, or by that share
    of them: a wild value magnifies every rounding error.
    """
    terms = len(design)
    work, lower = np.empty((4, outcomes.size)), np.empty((terms, terms))
    step, trial, scores = np.empty(terms), np.empty(terms), work[3]
    for _ in range(_MOST_PENALISED_STEPS if firth else _MOST_PLAIN_STEPS):
        predict(design, coefficients, scores)
        _moments(scores, outcomes, weights, work)
        _gram(design, work[1], work[2], lower)
        if firth:
            _add_penalty(design, scores, lower, work, trial)
            _gram(design, work[1], work[2], lower)
        if not _newton(design, work[0], held, lower, step, trial):
            return False
        predict(design, step, work[2])
        move, relative_move, share = 0.0, 0.0, 1.0
        for i in range(scores.size):
            move = max(move, abs(work[2, i]))
            relative_move = max(relative_move, abs(work[2, i]) / max(abs(scores[i]), 1.0))
        # A plain step that moves no log odds by more than 1 is sure to gain.
        safe = 0.01 if firth else 1.0
        before = objective(design, outcomes, weights, firth, coefficients) if move > safe else 0.0
        while True:
            for j in range(terms):
                trial[j] = coefficients[j] + share * step[j]
            if not share * move > safe:
                break
            if objective(design, outcomes, weights, firth, trial) >= before:
                break
            share /= 2
        for j in range(terms):
            coefficients[j] = trial[j]
        if relative_move < (tolerance / 100 if firth else tolerance):
            return True
    return False


@kernel
def fit(
    design: Floats, outcomes: Floats, weights: Floats, coefficients: Floats, tolerance: float
) -> bool:
    """By maximum likelihood from `coefficients`, or else with Firth's penalty. True for that."""
    if maximise(design, outcomes, weights, PLAIN, coefficients, NONE_HELD, tolerance):
        return False
    for j in range(coefficients.size):
        coefficients[j] = 0.0
    maximise(design, outcomes, weights, _PENALISED, coefficients, NONE_HELD, tolerance)
    return True


@kernel
def recentre(design: Floats, outcomes: Floats, weights: Floats, coefficients: Floats) -> None:
    """Moves the intercept, which is first, so that the mean risk is the share of cases."""
    maximise(design, outcomes, weights, PLAIN, coefficients, len(design) - 1, 1e-6)


@helper
def _told_apart(gram: Floats, kept: np.ndarray) -> int:
    """Lists in `kept` the terms that do not follow from earlier ones, and counts them."""
    count = 0
    for j in range(len(gram)):
        left = gram[j, j]
        for a in range(count):
            k = kept[a]
            for b in range(a):
                gram[j, k] -= gram[j, kept[b]] * gram[k, kept[b]]
            gram[j, k] /= gram[k, k]
            left -= gram[j, k] ** 2
        if left > _ALIASED * gram[j, j]:
            gram[j, j], kept[count] = math.sqrt(left), j
            count += 1
    return count


@kernel
def refit(design: Floats, outcomes: Floats, start: Floats, counts: Floats, scores: Floats) -> None:
    """Every subject's score from a fit to each resample, which is a row of `counts`.

    A term that a resample cannot show, such as a category that it lacks, has no effect there.
    """
    terms, size = design.shape
    gram, kept, spare = np.empty((terms, terms)), np.empty(terms, np.int64), np.empty(size)
    drawn, whole = np.empty(size, np.int64), np.empty(terms)
    for r in range(len(counts)):
        _gram(design, counts[r], spare, gram)
        used, present = _told_apart(gram, kept), 0
        for i in range(size):
            drawn[present] = i
            present += counts[r, i] > 0
        own, coefficients = np.empty((used, present)), np.empty(used)
        happened, weights = np.empty(present), np.empty(present)
        for i in range(present):
            happened[i], weights[i] = outcomes[drawn[i]], counts[r, drawn[i]]
        for j in range(used):
            coefficients[j] = start[kept[j]]
            for i in range(present):
                own[j, i] = design[kept[j], drawn[i]]
        if fit(own, happened, weights, coefficients, 1e-3):
            recentre(own, happened, weights, coefficients)
        for j in range(terms):
            whole[j] = 0.0
        for j in range(used):
            whole[kept[j]] = coefficients[j]
        predict(design, whole, scores[r])
