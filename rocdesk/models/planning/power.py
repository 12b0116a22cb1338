"""Power and precision of a planned study, for any numbers of cases and controls."""

from collections.abc import Callable

import numpy as np
from scipy.special import bdtrc, bdtrik, ndtr, ndtri

from rocdesk.arrays import Floats
from rocdesk.models.intervals import scaled_score
from rocdesk.models.intervals.binomial import wilson
from rocdesk.models.intervals.scaled_score import Design
from rocdesk.models.yes_no.scores import Paired

MOST_SUBJECTS = 1_000_000


def auc_variance(auc: float, cases: Floats, controls: Floats) -> Floats:
    """Obuchowski's (1994) approximation, with its published constants."""
    square = (1.414 * ndtri(auc)) ** 2
    return 0.0099 * np.exp(-square / 2) * ((5 * square + 8) / cases + (square + 8) / controls)


def _normal_power(gap: float, null: Floats, actual: Floats, tail: float) -> Floats:
    """`null` and `actual` are variances; `tail` is the chance of a false claim on this side."""
    return ndtr((abs(gap) + ndtri(tail) * np.sqrt(null)) / np.sqrt(actual))


def auc_power(auc: float, null: float, cases: Floats, controls: Floats, tail: float) -> Floats:
    variances = (auc_variance(each, cases, controls) for each in (null, auc))
    return _normal_power(auc - null, next(variances), next(variances), tail)


def two_auc_power(
    auc: float, other: float, correlation: float, cases: Floats, controls: Floats, tail: float
) -> Floats:
    """Under the null hypothesis, both tests have the lower AUC, whose variance is the larger."""
    low, high = (auc_variance(each, cases, controls) for each in sorted((auc, other)))
    actual = low + high - 2 * correlation * np.sqrt(low * high)
    return _normal_power(auc - other, 2 * low * (1 - correlation), actual, tail)


def auc_width(auc: float, cases: Floats, controls: Floats, level: float) -> Floats:
    """The width of the scaled score interval, had the study the expected AUC and variance."""
    studies = zip(
        controls.tolist(), cases.tolist(), auc_variance(auc, cases, controls), strict=True
    )
    limits = [scaled_score.limits(auc, float(v), Design(m, n), level) for m, n, v in studies]
    return np.diff(limits).ravel()


def proportion_power(share: float, null: float, n: Floats, tail: float) -> Floats:
    """Of the exact binomial test that a share exceeds `null`."""
    sizes = n.astype(int)
    # The largest count that is not significant; the continuous inverse is off by one at most.
    count = np.clip(np.floor(np.nan_to_num(bdtrik(1 - tail, n, null))), 0, n)
    for _ in range(2):
        count += bdtrc(count, sizes, null) > tail
    return bdtrc(count, sizes, share)


def most_correlation(first: float, second: float) -> float:
    """That two yes/no results with these chances can have."""
    low, high = sorted((first, second))
    return float(np.sqrt(low * (1 - high) / (high * (1 - low))))


def paired_power(
    shares: tuple[float, float], correlation: float, margin: float, n: Floats, tail: float
) -> Floats:
    """Of the score test that the first share exceeds the second less `margin` (Nam, 1997)."""
    (first, second), gap = shares, shares[0] - shares[1]
    both = first * second + correlation * np.sqrt(first * (1 - first) * second * (1 - second))
    expected = Paired(both, first - both, second - both, 1)
    actual = expected.first + expected.second - gap**2
    return _normal_power(gap + margin, expected.variance_at(-margin) / n, actual / n, tail)


def proportion_width(share: float, n: Floats, level: float) -> Floats:
    lower, upper = wilson(np.array(share), n, level)
    return upper - lower


def fewest(is_enough: Callable[[Floats], np.ndarray]) -> int | None:
    """The size from which on `is_enough` holds, or None beyond `MOST_SUBJECTS`.

    An exact test's power is saw-toothed, so the first size that suffices may be a fluke.
    """
    coarse = np.unique(np.geomspace(2, MOST_SUBJECTS, 400).round())
    short = np.flatnonzero(~is_enough(coarse))
    if not short.size:
        return 2
    if short[-1] == coarse.size - 1:
        return None
    start = coarse[short[-1]]
    sizes = np.arange(start, coarse[short[-1] + 1] + 30 * np.sqrt(start) + 30)
    return int(sizes[np.flatnonzero(~is_enough(sizes))[-1]]) + 1
