"""ROC curves that are straight between given cut-offs. Arrays have a column for each draw."""

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.models.core.curves import INNER_FPR


def closed(below: Floats) -> Floats:
    """Distribution functions between a row of zeros and a row of ones."""
    return np.pad(below, ((1, 1), (0, 0)), constant_values=((0, 1), (0, 0)))


def positive_rates(below: Floats, sign: int) -> Floats:
    """From distribution functions at rising values to the rising share of positives."""
    return 1 - below[::-1] if sign > 0 else below


def polygon_areas(fpr: Floats, sensitivity: Floats) -> Floats:
    return (np.diff(fpr, axis=0) * (sensitivity[:-1] + sensitivity[1:])).sum(axis=0) / 2


def polygon_heights(fpr: Floats, sensitivity: Floats) -> Floats:
    """Each draw's polygon on `INNER_FPR`. Laid end to end, they take one interpolation."""
    offsets = 2.0 * np.arange(fpr.shape[1])
    wanted = offsets[:, None] + INNER_FPR
    return np.interp(wanted, (fpr + offsets).T.ravel(), sensitivity.T.ravel()).T


def corner_cutoffs(fpr: Floats, cutoffs: Floats) -> Floats:
    """On `INNER_FPR`, from the corners' own. No rule reaches a point between corners: it is NaN."""
    found, distances = np.full(INNER_FPR.size, np.nan), np.abs(INNER_FPR[:, None] - fpr)
    nearest = np.unique(distances.argmin(axis=0))
    found[nearest] = cutoffs[distances[nearest].argmin(axis=1)]
    return found
