"""What the intervals need of the standard normal distribution."""

import numpy as np
from scipy.special import ndtr, ndtri

from rocdesk.arrays import Floats


def critical_value(level: float) -> float:
    return float(ndtri((1 + level) / 2))


def two_sided_p(z: float) -> float:
    return float(2 * ndtr(-abs(z)))


def normal_density(z: Floats | float) -> Floats:
    return np.asarray(np.exp(-np.square(z) / 2) / np.sqrt(2 * np.pi))


def to_probit(share: float) -> float:
    return float(ndtri(share))


def from_probit(probits: Floats) -> Floats:
    return np.asarray(ndtr(probits))
