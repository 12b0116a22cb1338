"""The Bayesian bootstrap of the ROC curve (Gu, Ghosal and Roy, 2008), with ties shared."""

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.support.jit import inlined, kernel


@inlined
def _weight(rng: Generator, members: int) -> float:
    """The sum of `members` unit exponentials."""
    if members > 3:
        return rng.standard_gamma(float(members))
    total = 0.0
    for _ in range(members):
        total += rng.standard_exponential()
    return total


@kernel
def bootstrap_rocs(
    controls: Integers, cases: Integers, fpr: Floats, rng: Generator, draws: int
) -> tuple[Floats, Floats]:
    """Areas, and sensitivities at the rising rates `fpr` (one column per draw).

    `controls` and `cases` count the subjects on each segment of the empirical curve, from
    (0, 0) on. A segment with both is a tie, and stays a straight line in every draw.
    """
    areas = np.empty(draws)
    sensitivities = np.empty((fpr.size, draws), np.float32)
    x, y = np.zeros(controls.size + 1), np.zeros(controls.size + 1)
    for draw in range(draws):
        area = 0.0
        for j in range(controls.size):
            across = _weight(rng, controls[j])
            x[j + 1] = x[j] + across
            y[j + 1] = y[j] + _weight(rng, cases[j])
            area += across * (y[j] + y[j + 1]) / 2
        areas[draw] = min(area / (x[-1] * y[-1]), 1.0)
        j = 0
        for i in range(fpr.size):
            at = fpr[i] * x[-1]
            while x[j + 1] <= at:
                j += 1
            rise = (y[j + 1] - y[j]) * (at - x[j]) / (x[j + 1] - x[j])
            sensitivities[i, draw] = (y[j] + rise) / y[-1]
    return areas, sensitivities
