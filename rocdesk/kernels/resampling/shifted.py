"""Accuracy when each group is its fitted mean plus the distribution of its residuals.

A draw is a run of sorted, equally likely values in `errors`; `spans` has its first and end place.
They are the residuals themselves or, if `smooth`, their quantiles at the middles of equal steps.
Higher values indicate disease. Values closer than `tie` count as equal.
"""

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.support.jit import helper, kernel
from rocdesk.kernels.support.normal import normal_cdf_pdf

_SAME_INDEX = 1e-12


@helper
def _fill_shares(
    errors: Floats, x: Floats, shift: float, smooth: bool, passed: Integers, out: Floats
) -> None:
    """The distribution function at `x` plus `shift`, and how many errors each has `passed`.

    All the bisections go step by step together, which leaves no branch to mispredict.
    """
    for i in range(x.size):
        passed[i], out[i] = 0, x[i] + shift
    left = errors.size
    while left:
        half = max(left // 2, 1)
        for i in range(x.size):
            passed[i] += half * (errors[np.uint64(passed[i] + half - 1)] <= out[i])
        left -= half
    for i in range(x.size):
        count = float(passed[i])
        if smooth and 0 < count < errors.size:
            low, high = errors[np.uint64(passed[i] - 1)], errors[np.uint64(passed[i])]
            count += min(max((out[i] - low) / (high - low), 0.0), 1.0) - 0.5
        out[i] = count / errors.size


@kernel
def shifted_cdfs(
    errors: Floats, spans: Integers, x: Floats, shifts: Floats, smooth: bool
) -> Floats:
    """A row for each draw, at its row of `x` less its shift. A single row serves all draws."""
    shares, passed = np.empty((len(spans), x.shape[1])), np.empty(x.shape[1], np.int64)
    for draw in range(len(spans)):
        own, values = errors[spans[draw, 0] : spans[draw, 1]], x[draw if len(x) > 1 else 0]
        _fill_shares(own, values, -shifts[draw], smooth, passed, shares[draw])
    return shares


@helper
def _partial_area(
    controls: Floats, under: Floats, through: Floats, tie: float, width: float
) -> float:
    """Through each run of tied controls, from the highest down to the rate `width`."""
    area, n, end = 0.0, controls.size, controls.size
    while end > 0 and (n - end) / n < width:
        start = end - 1
        while start > 0 and controls[end - 1] - controls[start - 1] <= tie:
            start -= 1
        low, high, size = 1 - through[end - 1], 1 - under[start], (end - start) / n
        covered = min(width - (n - end) / n, size)
        area += covered * (low + (high - low) * covered / size / 2)
        end = start
    return area


@kernel
def shifted_measures(
    errors0: Floats, spans0: Integers, smooth0: bool, errors1: Floats, spans1: Integers,
    smooth1: bool, gaps: Floats, tie: float, width: float,
) -> Floats:  # fmt: skip
    """Rows of areas, areas up to the false positive rate `width`, Youden indices, and their
    cut-offs among the controls' errors. `gaps` are the cases' means minus the controls'.
    """
    found = np.empty((4, len(spans0)))
    most = 0
    for draw in range(len(spans0)):
        most = max(most, spans0[draw, 1] - spans0[draw, 0])
    through, indices, passed = np.empty(most), np.empty(most), np.empty(most, np.int64)
    under = np.empty(most) if tie else through
    for draw in range(len(spans0)):
        controls = errors0[spans0[draw, 0] : spans0[draw, 1]]
        cases, n = errors1[spans1[draw, 0] : spans1[draw, 1]], controls.size
        if tie:
            _fill_shares(cases, controls, -tie - gaps[draw], smooth1, passed, under)
        _fill_shares(cases, controls, tie - gaps[draw], smooth1, passed, through)
        missed, best, place, step = 0.0, 0.0, n - 1, 1 / n
        for i in range(n):
            missed += under[i] + through[i]
            indices[i] = (i + 1 - 0.5 * smooth0) * step - through[i]
        for i in range(n):
            best = indices[i] if indices[i] > best else best
        while best > _SAME_INDEX and indices[place] < best - _SAME_INDEX:
            place -= 1
        # As in an empirical curve, the cut-off is the lowest case that is still positive.
        cutoff = controls[place]
        if not (smooth0 or smooth1) and passed[place] < cases.size:
            cutoff = cases[passed[place]] + gaps[draw]
        found[0, draw] = 1 - missed / (2 * n)
        found[1, draw] = _partial_area(controls, under, through, tie, width)
        found[2, draw], found[3, draw] = best, cutoff
    return found


@kernel
def probit_sums(
    placements: Floats, weights: Floats, linear: Floats, slopes: Floats, rates: Floats,
    probits: Floats,
) -> Floats:  # fmt: skip
    """Sums over the `rates`, for a step of Fisher scoring in the probit model of a ROC curve.

    The chance that a placement is at most a rate is Φ(linear + slope × the rate's probit). For
    each draw and case, the sums are of the score times the probit's powers 0 and 1, and of the
    information times its powers 0, 1 and 2.
    """
    draws, cases = placements.shape
    sums = np.zeros((5, draws, cases))
    scores, information = np.empty(cases), np.empty(cases)
    for draw in range(draws):
        placed, weight, own = placements[draw], weights[draw], linear[draw]
        for j in range(rates.size):
            rate, probit, offset = rates[j], probits[j], slopes[draw] * probits[j]
            for i in range(cases):
                chance, density = normal_cdf_pdf(min(max(own[i] + offset, -5.0), 5.0))
                ratio = weight[i] * density / (chance * (1 - chance))
                scores[i] = ratio * ((1.0 if placed[i] <= rate else 0.0) - chance)
                information[i] = ratio * density
            for row, factor in enumerate((1.0, probit, 1.0, probit, probit * probit)):
                terms, total = (scores if row < 2 else information), sums[row, draw]
                for i in range(cases):
                    total[i] += factor * terms[i]
    return sums
