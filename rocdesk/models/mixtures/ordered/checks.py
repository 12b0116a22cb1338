"""Whether the data agree with a curve that is kept above the diagonal."""

from dataclasses import dataclass

import numpy as np

from rocdesk.models.core.curves import Curve
from rocdesk.models.ranks.empirical import Segments
from rocdesk.results.tree import Estimate

SIGNIFICANCE = 0.05
# A smaller gap between two curves is no misfit, however large the sample.
_NEGLIGIBLE_GAP = 0.03
_NEGLIGIBLE_RISE = 0.015


@dataclass(frozen=True)
class Dip:
    """The empirical curve's farthest point below the diagonal, and the test of its depth."""

    cutoff: float
    fpr: float
    sensitivity: float
    p_value: float


def _tail(curve: Segments, gap: float) -> float:
    """Smirnov's one-sided approximation, which ties make conservative."""
    harmonic = 1 / (1 / curve.controls.sum() + 1 / curve.cases.sum())
    return float(np.exp(-2 * harmonic * gap**2))


def deepest_dip(curve: Segments) -> Dip:
    corner = 1 + int(np.argmax((curve.fpr - curve.sensitivity)[1:]))
    fpr, sensitivity = float(curve.fpr[corner]), float(curve.sensitivity[corner])
    return Dip(float(curve.cutoffs[corner - 1]), fpr, sensitivity, _tail(curve, fpr - sensitivity))


def strays(fitted: Curve, curve: Segments) -> bool:
    """Whether Youden's index, at some place along both curves, differs by more than chance."""
    x, y = fitted.x, fitted.estimate
    index = np.interp(curve.fpr + curve.sensitivity, x + y, y - x)
    gap = float(np.abs(curve.sensitivity - curve.fpr - index).max())
    return gap > _NEGLIGIBLE_GAP and _tail(curve, gap) < SIGNIFICANCE


def inflates(auc: Estimate, ranks: Estimate) -> bool:
    """Whether the model's AUC exceeds the empirical one by three quarters of a standard error.

    Both come from the same data, so they differ by far less than that unless the assumption binds.
    """
    rise = (auc.estimate or 0) - (ranks.estimate or 0)
    return rise > max(0.75 * (ranks.standard_error or 0), _NEGLIGIBLE_RISE)
