"""Convergence diagnostics of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021).

Draws have one row per chain. ArviZ has the same functions but takes a second to import; the
tests compare the two.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from rocdesk.arrays import Floats

RHAT_TARGET = 1.01
ESS_TARGET = 1000


@dataclass(frozen=True)
class Convergence:
    """`ess` is the bulk effective sample size; `tail_ess` that of the 5% and 95% quantiles."""

    rhat: float
    ess: float
    tail_ess: float
    mcse: float

    @property
    def reached(self) -> bool:
        return self.rhat < RHAT_TARGET and min(self.ess, self.tail_ess) >= ESS_TARGET


def _split(draws: Floats) -> Floats:
    half = draws.shape[1] // 2
    return np.concatenate([draws[:, :half], draws[:, -half:]])


def _normal_scores(draws: Floats) -> Floats:
    _, which, counts = np.unique(draws, return_inverse=True, return_counts=True)
    ranks = np.cumsum(counts) - (counts - 1) / 2
    return ndtri((ranks - 3 / 8) / (draws.size + 1 / 4))[which].reshape(draws.shape)


def _rhat(draws: Floats) -> float:
    length = draws.shape[1]
    within = draws.var(axis=1, ddof=1).mean()
    between = draws.mean(axis=1).var(ddof=1)
    if within == 0:
        return 1.0 if between == 0 else np.inf
    return float(np.sqrt((length - 1) / length + between / within))


def autocovariance(draws: Floats) -> Floats:
    length = draws.shape[1]
    padded = 1 << (2 * length - 1).bit_length()
    spectrum = np.fft.rfft(draws - draws.mean(axis=1, keepdims=True), padded)
    return np.fft.irfft(spectrum.real**2 + spectrum.imag**2, padded)[:, :length] / length


def _ess(draws: Floats) -> float:
    """By Geyer's initial monotone sequence."""
    length = draws.shape[1]
    covariance = autocovariance(draws).mean(axis=0)
    total_variance = covariance[0] + draws.mean(axis=1).var(ddof=1)
    if total_variance == 0:
        return float(draws.size)
    correlation = 1 - (covariance[0] * length / (length - 1) - covariance) / total_variance
    correlation[0] = 1
    pairs = correlation[: (length - 1) // 2 * 2].reshape(-1, 2).sum(axis=1)
    kept = int(np.argmax(pairs <= 0)) if (pairs <= 0).any() else pairs.size - 1
    time = 2 * np.minimum.accumulate(pairs[:kept]).sum() - 1 + max(correlation[2 * kept], 0)
    return float(draws.size / max(time, 1 / np.log10(draws.size)))


def convergence(draws: Floats) -> Convergence:
    halves = _split(draws)
    scores = _normal_scores(halves)
    folded = _normal_scores(np.abs(halves - np.median(halves)))
    tails = (_ess((halves <= limit).astype(float)) for limit in np.quantile(draws, [0.05, 0.95]))
    return Convergence(
        rhat=max(_rhat(scores), _rhat(folded)),
        ess=_ess(scores),
        tail_ess=min(tails),
        mcse=float(draws.std(ddof=1) / np.sqrt(_ess(halves))),
    )
