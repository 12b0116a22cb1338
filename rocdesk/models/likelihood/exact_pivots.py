"""Exact tests of the AUC, for the two models that have one, as standard normal scores."""

import math

from scipy.special import fdtr, fdtrc, nctdtr, ndtri

from rocdesk.kernels.likelihood import families
from rocdesk.kernels.likelihood.families import Model, Point, Summary

NAMES = {families.NORMAL: "noncentral t", families.EXPONENTIAL: "F ratio"}
# Tails are cut off here, where SciPy's noncentral t has long since lost its accuracy.
_LARGEST_SCORE = 37.0


def _noncentral_t_score(data: Summary, point: Point) -> float:
    n, m = data.size
    freedom, precision = n + m - 2, math.sqrt(n * m / (n + m))
    gap = data.centre[1] - data.centre[0]
    t = precision * gap / math.sqrt((n * data.scatter[0] + m * data.scatter[1]) / freedom)
    shift = precision * (gap + point[1] - point[0]) / math.exp(point[2])
    side = 1 if t < shift else -1
    tail = nctdtr(freedom, side * shift, side * t)
    return side * float(ndtri(0 if math.isnan(tail) else tail))  # it is NaN where it underflows


def _ratio_score(data: Summary, point: Point) -> float:
    n, m = data.size
    ratio = math.exp(point[0] - point[1])  # of the sample means, each over its true mean
    return float(
        ndtri(fdtr(2 * m, 2 * n, ratio)) if ratio < 1 else -ndtri(fdtrc(2 * m, 2 * n, ratio))
    )


def score(model: Model, data: Summary, point: Point) -> float:
    """Exactly standard normal if the AUC is that of `point`, and falling as that AUC rises."""
    pivot = _noncentral_t_score if model.family == families.NORMAL else _ratio_score
    return min(max(pivot(data, point), -_LARGEST_SCORE), _LARGEST_SCORE)
