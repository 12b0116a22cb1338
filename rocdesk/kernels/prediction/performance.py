"""How well scores on the log-odds scale predict, for many sets of scores at once."""

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.prediction.logistic import NONE_HELD, PLAIN, maximise
from rocdesk.kernels.support.jit import kernel
from rocdesk.kernels.support.normal import exp_negative

_SAME_SCORE = 1e-12  # what rounding can leave of no difference


@kernel
def measure(
    scores: Floats, orders: Integers, outcomes: Floats, counts: Floats, cuts: Floats, out: Floats
) -> None:
    """For each row of `scores`: the AUC, the Brier score, and the net benefit at each of `cuts`.

    `orders` sort the scores. `counts` weigh the subjects, with one row for all or one for each.
    """
    size = outcomes.size
    for r in range(len(scores)):
        own, order, weights = scores[r], orders[r], counts[r % len(counts)]
        squares = total = 0.0
        for i in range(size):
            odds = exp_negative(-abs(own[i]))
            is_right = (own[i] >= 0) == (outcomes[i] > 0)
            squares += weights[i] * ((odds if is_right else 1.0) / (1 + odds)) ** 2
            total += weights[i]
        cases = controls = pairs = above = tied = 0.0
        cut, last = cuts.size - 1, np.inf
        for place in range(size - 1, -2, -1):
            i = order[place]
            score = own[i] if place >= 0 else -np.inf
            if last - score > _SAME_SCORE:
                pairs += tied * (above + cases) / 2
                above, tied = cases, 0.0
            while cut >= 0 and score < cuts[cut] - _SAME_SCORE:
                out[r, 2 + cut] = (cases - controls * np.exp(cuts[cut])) / total
                cut -= 1
            if place >= 0:
                healthy = weights[i] * (1 - outcomes[i])
                cases += weights[i] * outcomes[i]
                controls += healthy
                tied += healthy
            last = score
        out[r, 0], out[r, 1] = pairs / (cases * controls), squares / total


@kernel
def slopes(scores: Floats, outcomes: Floats, out: Floats) -> None:
    """The calibration slope of each row of `scores`; NaN where it is infinite or undefined."""
    design, line = np.ones((2, outcomes.size)), np.empty(2)
    for r in range(len(scores)):
        for i in range(outcomes.size):
            design[1, i] = scores[r, i]
        line[0], line[1] = 0.0, 1.0
        found = maximise(design, outcomes, design[0], PLAIN, line, NONE_HELD, 1e-2)
        out[r] = line[1] if found else np.nan
