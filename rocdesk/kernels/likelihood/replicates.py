"""Many samples at a time. Each row of `controls` and `cases` is one sample's group."""

import math

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.likelihood.families import Model, laws, summarise
from rocdesk.kernels.likelihood.laws import FALSE, tails
from rocdesk.kernels.likelihood.roots import best_point, find_peak, roots
from rocdesk.kernels.support.jit import kernel


@kernel
def roots_at_truth(model: Model, controls: Floats, cases: Floats, truth: float) -> Floats:
    """Rows: the estimated probit, its standard error, r and r*. NaN where there is no fit."""
    found = np.empty((4, len(controls)))
    for i in range(len(controls)):
        data = summarise(model, controls[i], cases[i])
        peak = find_peak(model, data)
        root = modified = np.nan
        if math.isfinite(peak.error):
            root, modified, _ = roots(model, data, peak, truth)
        found[0, i], found[1, i] = peak.probit, peak.error
        found[2, i], found[3, i] = root, modified
    return found


@kernel
def _anderson_darling(shares: Floats) -> float:
    """Of sorted shares. A value on a limit, which rounding can produce, has a bounded effect."""
    n, total = shares.size, 0.0
    for i in range(n):
        share = min(max(shares[i], 0.01 / n), 1 - 0.01 / n)
        total += (2 * i + 1) * math.log(share) + (2 * (n - i) - 1) * math.log1p(-share)
    return -n - total / n


@kernel
def misfits(model: Model, controls: Floats, cases: Floats) -> Floats:
    """Each sorted sample's distance from its own fit, summed over the two groups."""
    found = np.empty(len(controls))
    for i in range(len(controls)):
        data = summarise(model, controls[i], cases[i])
        first, second = laws(model, data, best_point(model, data)[0])
        found[i] = _anderson_darling(tails(first, controls[i], FALSE))
        found[i] += _anderson_darling(tails(second, cases[i], FALSE))
    return found
