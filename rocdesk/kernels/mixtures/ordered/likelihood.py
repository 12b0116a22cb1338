"""The likelihood when a case's value is the larger of two: a usual one, like a control's, and
a rival. Each has a normal mixture, whose table holds its distribution function and density.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.mixtures.functionals import evaluate
from rocdesk.kernels.mixtures.state import MEAN, SD, WEIGHT
from rocdesk.kernels.support.jit import helper, kernel
from rocdesk.kernels.support.normal import normal_cdf_pdf
from rocdesk.kernels.support.special import ndtri

USUAL, RIVAL = range(2)
CDF, PDF = range(2)  # rows of a table
# A table leaves out the last components while together they weigh less than this.
_UNSEEN = 1e-9


class Observed(NamedTuple):
    """Each cell's `counts` subjects lie between two `points`, or at one if its ends agree.

    The first `case_cells` hold the `cases`, and need only the first `case_points` points.
    """

    points: Floats
    lows: Integers
    highs: Integers
    counts: Integers
    cases: int
    case_cells: int
    case_points: int


@kernel
def tabulate(atoms: Floats, points: Floats, table: Floats) -> None:
    used, tail = len(atoms), 0.0
    while used > 1 and tail + abs(atoms[used - 1, WEIGHT]) < _UNSEEN:
        used -= 1
        tail += abs(atoms[used, WEIGHT])
    evaluate(atoms[:used], points, points.size, table[CDF], table[PDF])


@helper
def _chance(table: Floats, low: int, high: int) -> float:
    return table[PDF, low] if low == high else max(table[CDF, high] - table[CDF, low], 0.0)


@helper
def _wins(usual: Floats, rival: Floats, low: int, high: int) -> tuple[float, float]:
    """The two terms of a case's likelihood. Within an interval, a draw goes to the first."""
    return _chance(usual, low, high) * rival[CDF, high], _chance(rival, low, high) * usual[CDF, low]


@helper
def log_likelihood(usual: Floats, rival: Floats, data: Observed, with_controls: bool) -> float:
    total, product, lows, highs = 0.0, 1.0, data.lows, data.highs
    for i in range(lows.size if with_controls else data.case_cells):
        if i < data.case_cells:
            first, second = _wins(usual, rival, lows[i], highs[i])
            chance = first + second
        else:
            chance = _chance(usual, lows[i], highs[i])
        if data.counts[i] > 1:
            total += data.counts[i] * np.log(chance)
        else:
            product *= chance
        if not 1e-50 < product < 1e50:  # a logarithm for each subject would cost most of the time
            total, product = total + np.log(product), 1.0
    return total + np.log(product)


@helper
def _impute(
    atoms: Floats, low: float, high: float, total: float, rng: Generator
) -> tuple[int, float]:
    """A component and a value, given that it lies in a range whose chance is `total`."""
    left = total * rng.random()
    chosen, largest, start, mass = 0, 0.0, 0.0, 0.0
    for k in range(len(atoms)):
        top, density = normal_cdf_pdf((high - atoms[k, MEAN]) / atoms[k, SD])
        bottom = 0.0
        if -np.inf < low < high:
            bottom = normal_cdf_pdf((low - atoms[k, MEAN]) / atoms[k, SD])[0]
        share = atoms[k, WEIGHT] * (density / atoms[k, SD] if low == high else top - bottom)
        left -= share
        if left < 0 or share > largest:  # the likeliest stands in if rounding leaves some over
            chosen, largest, start, mass = k, share, bottom, top - bottom
        if left < 0:
            break
    if low == high:
        return chosen, high
    z = ndtri(min(max(start + mass * rng.random(), 1e-200), 1 - 1e-15), 0)
    return chosen, min(max(atoms[chosen, MEAN] + atoms[chosen, SD] * z, low), high)


@kernel
def draw_latents(
    atoms: Floats,
    tables: Floats,
    data: Observed,
    values: tuple[Floats, Floats],
    labels: tuple[Integers, Integers],
    rng: Generator,
) -> None:
    """Every subject's usual value and each case's rival, with their components."""
    (y0, y1), (labels0, labels1) = values, labels
    atoms0, atoms1, usual, rival = atoms[USUAL], atoms[RIVAL], tables[USUAL], tables[RIVAL]
    end = 0
    for cell in range(data.lows.size):
        low, high, end = data.lows[cell], data.highs[cell], end + data.counts[cell]
        bottom, top = data.points[low], data.points[high]
        for i in range(end - data.counts[cell], end):
            if cell < data.case_cells:
                first, second = _wins(usual, rival, low, high)
                if rng.random() * (first + second) > first:
                    labels0[i], y0[i] = _impute(atoms0, -np.inf, bottom, usual[CDF, low], rng)
                    labels1[i], y1[i] = _impute(atoms1, bottom, top, _chance(rival, low, high), rng)
                    continue
                labels1[i], y1[i] = _impute(atoms1, -np.inf, top, rival[CDF, high], rng)
            labels0[i], y0[i] = _impute(atoms0, bottom, top, _chance(usual, low, high), rng)
