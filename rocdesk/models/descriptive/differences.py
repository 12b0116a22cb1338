"""Two-sided tests and standardised differences of cases against controls.

Each gives None where the data do not define it. `counts` has a row for the controls and one for
the cases, and a column for each category that somebody has.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import chdtrc, ndtr, stdtr

from rocdesk.arrays import Floats, Integers
from rocdesk.models.descriptive import fisher
from rocdesk.models.descriptive.summaries import Summary

TestName = Literal["mann-whitney", "welch", "pearson", "fisher", "fisher-simulated"]
LEAST_EXPECTED = 5
_EXACT_BELOW = 50


@dataclass(frozen=True)
class Test:
    name: TestName
    p_value: float


def mann_whitney(controls: Floats, cases: Floats) -> Test | None:
    """Mann and Whitney (1947), for sorted groups.

    It is exact if both have fewer than 50 values and none are tied. Otherwise it is the normal
    approximation, corrected for ties and for continuity.
    """
    ties = np.unique(np.concatenate([controls, cases]), return_counts=True)[1].astype(float)
    pairs, size = controls.size * cases.size, controls.size + cases.size
    if not pairs or ties.size == 1:
        return None
    if ties.size == size and max(controls.size, cases.size) < _EXACT_BELOW:
        from scipy.stats import mannwhitneyu

        return Test("mann-whitney", float(mannwhitneyu(cases, controls, method="exact").pvalue))
    below, up_to = controls.searchsorted(cases, "left"), controls.searchsorted(cases, "right")
    distance = abs(int(below.sum()) + int(up_to.sum()) - pairs) / 2
    variance = pairs / 12 * (size + 1 - np.sum(ties**3 - ties) / (size * (size - 1)))
    return Test("mann-whitney", float(2 * ndtr(-max(distance - 0.5, 0) / math.sqrt(variance))))


def welch(controls: Summary, cases: Summary) -> Test | None:
    """Welch's (1947) t test, with Satterthwaite's degrees of freedom."""
    if min(controls.n, cases.n) < 2 or not (controls.sd or cases.sd):
        return None
    errors = [(group.sd / math.sqrt(group.n), group.n) for group in (controls, cases)]
    error = math.hypot(errors[0][0], errors[1][0])
    freedom = 1 / sum((own / error) ** 4 / (n - 1) for own, n in errors)
    return Test("welch", float(2 * stdtr(freedom, -abs(cases.mean - controls.mean) / error)))


def association(counts: Integers) -> Test | None:
    """Pearson's χ² without Yates's correction, or Fisher's test if an expected count is below 5."""
    if counts.shape[1] < 2 or not counts.any(axis=1).all():
        return None
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    if expected.min() >= LEAST_EXPECTED:
        statistic = np.sum((counts - expected) ** 2 / expected)
        return Test("pearson", float(chdtrc(counts.shape[1] - 1, statistic)))
    if (exact := fisher.exact_p(counts)) is not None:
        return Test("fisher", exact)
    return Test("fisher-simulated", fisher.simulated_p(counts))


def standardised_means(controls: Summary, cases: Summary) -> float | None:
    """The difference of the means, over the root of the mean of the variances (Austin, 2009)."""
    if min(controls.n, cases.n) < 2 or not (controls.sd or cases.sd):
        return None
    return (cases.mean - controls.mean) * math.sqrt(2) / math.hypot(controls.sd, cases.sd)


def standardised_shares(counts: Integers) -> float | None:
    """Yang and Dalton's (2012) Mahalanobis distance between the groups' shares, p and q.

    With m = (p + q) / 2 its square is Σ (q − p)² / m over Σ p q / m, which needs no inverse. For
    two categories it is Austin's (2009), and takes the sign of the second one's difference.
    """
    if counts.shape[1] < 2 or not counts.all(axis=0).any():
        return None
    controls, cases = counts / counts.sum(axis=1, keepdims=True)
    middle = (controls + cases) / 2
    distance = math.sqrt(
        np.sum((cases - controls) ** 2 / middle) / np.sum(controls * cases / middle)
    )
    return -distance if counts.shape[1] == 2 and cases[1] < controls[1] else distance
