"""Whether the data agree with a curve that is kept above the diagonal."""

from dataclasses import dataclass

import numpy as np

from rocdesk.models.ranks.empirical import Segments

SIGNIFICANCE = 0.05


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
