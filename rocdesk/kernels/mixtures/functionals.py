"""Distribution functions, ROC curves and areas from draws of normal mixtures.

A draw is a run of rows (weight, sd, mean) in `atoms`; `spans` has its first and end row.
Higher values indicate disease. Curves come back with one column per draw.
"""

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.mixtures.state import MEAN, SD, WEIGHT
from rocdesk.kernels.support.jit import kernel
from rocdesk.kernels.support.normal import normal_cdf_pdf

# Newton's method stops at a step of this share of the narrowest component. The error left is
# of the order of its square.
_LAST_STEP = 0.004
_LANES = 8


@kernel
def evaluate(mixture: Floats, x: Floats, size: int, cdf: Floats, pdf: Floats) -> None:
    for i in range(size):
        cdf[i] = pdf[i] = 0.0
    for k in range(len(mixture)):
        weight, mean, slope = mixture[k, WEIGHT], mixture[k, MEAN], 1 / mixture[k, SD]
        for i in range(size):
            below, density = normal_cdf_pdf((x[i] - mean) * slope)
            cdf[i] += weight * below
            pdf[i] += weight * slope * density


@kernel
def mixture_cdfs(atoms: Floats, spans: Integers, x: Floats) -> Floats:
    curves = np.empty((x.size, len(spans)), np.float32)
    cdf, pdf = np.empty(x.size), np.empty(x.size)
    for draw in range(len(spans)):
        evaluate(atoms[spans[draw, 0] : spans[draw, 1]], x, x.size, cdf, pdf)
        for i in range(x.size):
            curves[i, draw] = cdf[i]
    return curves


@kernel
def mixture_aucs(atoms0: Floats, spans0: Integers, atoms1: Floats, spans1: Integers) -> Floats:
    """P(case > control): the weighted sum of binormal areas over pairs of components."""
    areas = np.empty(len(spans0))
    pairs = np.empty((3, 0))
    for draw in range(areas.size):
        controls = atoms0[spans0[draw, 0] : spans0[draw, 1]]
        cases = atoms1[spans1[draw, 0] : spans1[draw, 1]]
        if pairs.shape[1] < len(controls) * len(cases):
            pairs = np.empty((3, 2 * len(controls) * len(cases)))
        size = 0
        for j in range(len(controls)):
            for k in range(len(cases)):
                pairs[0, size] = controls[j, WEIGHT] * cases[k, WEIGHT]
                pairs[1, size] = cases[k, MEAN] - controls[j, MEAN]
                pairs[2, size] = cases[k, SD] ** 2 + controls[j, SD] ** 2
                size += 1
        area = 0.0
        for i in range(size):
            area += pairs[0, i] * normal_cdf_pdf(pairs[1, i] / np.sqrt(pairs[2, i]))[0]
        areas[draw] = min(area, 1.0)
    return areas


@kernel
def _solve_quantiles(
    mixture: Floats, levels: Floats, tolerance: float, roots: Floats, work: Floats
) -> None:
    """Overwrite `roots`, a rising first guess, with the quantiles at the rising `levels`.

    The guesses serve as a table that brackets every root. Newton's method, kept inside the
    brackets, then runs on all unfinished roots at once.
    """
    x, cdf, pdf, low, high = work[0], work[1], work[2], work[3], work[4]
    lowest, highest = np.inf, -np.inf
    for k in range(len(mixture)):
        lowest = min(lowest, mixture[k, MEAN] - 6 * mixture[k, SD])
        highest = max(highest, mixture[k, MEAN] + 6 * mixture[k, SD])
    size = levels.size
    evaluate(mixture, roots, size, cdf, pdf)
    above = 0
    for i in range(size):
        while above < size and cdf[above] < levels[i]:
            above += 1
        low[i] = roots[above - 1] if above > 0 else lowest
        high[i] = roots[above] if above < size else highest
        nearest = above - 1 if above == size else above
        if 0 < above < size and levels[i] - cdf[above - 1] < cdf[above] - levels[i]:
            nearest = above - 1
        x[i] = roots[nearest] + (levels[i] - cdf[nearest]) / pdf[nearest]
        if not low[i] <= x[i] <= high[i]:
            x[i] = (low[i] + high[i]) / 2

    pending = np.arange(size)
    for iteration in range(1000):
        evaluate(mixture, x, -(-size // _LANES) * _LANES, cdf, pdf)
        unfinished = 0
        for lane in range(size):
            i = pending[lane]
            if cdf[lane] < levels[i]:
                low[i] = x[lane]
            else:
                high[i] = x[lane]
            step = (levels[i] - cdf[lane]) / pdf[lane]
            root = x[lane] + step
            # Late on, every other step bisects, in case Newton's method is cycling.
            if abs(step) > tolerance and (
                not low[i] < root < high[i] or (iteration > 8 and iteration % 2 == 1)
            ):
                root = (low[i] + high[i]) / 2
            roots[i] = root
            if abs(step) > tolerance and low[i] < root < high[i]:
                pending[unfinished], x[unfinished] = i, root
                unfinished += 1
        size = unfinished
        if size == 0:
            break


@kernel
def mixture_rocs(
    atoms0: Floats, spans0: Integers, atoms1: Floats, spans1: Integers, fpr: Floats
) -> tuple[Floats, Floats]:
    """Sensitivities and cut-offs at false positive rates that rise strictly inside (0, 1)."""
    size = fpr.size
    sensitivities = np.empty((size, len(spans0)), np.float32)
    cutoffs = np.empty((size, len(spans0)))
    levels, roots = np.empty(size), np.empty(size)
    for i in range(size):
        levels[i] = 1 - fpr[size - 1 - i]
        roots[i] = atoms0[spans0[0, 0], MEAN] + 4 * (levels[i] - 0.5) * atoms0[spans0[0, 0], SD]
    work = np.zeros((5, size + _LANES))
    for draw in range(len(spans0)):
        controls = atoms0[spans0[draw, 0] : spans0[draw, 1]]
        cases = atoms1[spans1[draw, 0] : spans1[draw, 1]]
        narrowest = np.inf
        for mixture in (controls, cases):
            for k in range(len(mixture)):
                narrowest = min(narrowest, mixture[k, SD])
        _solve_quantiles(controls, levels, _LAST_STEP * narrowest, roots, work)
        evaluate(cases, roots, size, work[1], work[2])
        for i in range(size):
            sensitivities[size - 1 - i, draw] = max(1 - work[1, i], 0.0)
            cutoffs[size - 1 - i, draw] = roots[i]
    return sensitivities, cutoffs
