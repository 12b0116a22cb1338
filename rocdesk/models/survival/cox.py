"""Cox's regression on one score, up to a horizon, with Efron's handling of ties.

With competing events it is Fine and Gray's (1999): those who had one stay at risk, weighted by
their chance of still being followed.
"""

from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.follow_up import COMPETING, EVENT, FollowUp
from rocdesk.models.survival.censoring_weights import pooled_outcomes

_MOST_STEPS = 40


@dataclass(frozen=True)
class Fit:
    """`log_baseline` is the log cumulative hazard at the horizon, for a score of zero."""

    slope: float
    error: float
    log_baseline: float


def fit(sample: FollowUp, scores: Floats, horizon: float) -> Fit | None:
    """None if the slope is infinite, or the score does not vary."""
    events = np.flatnonzero((sample.ends == EVENT) & (sample.times <= horizon))
    starts = np.searchsorted(sample.times, sample.times[events])
    _, tie, ties = np.unique(starts, return_inverse=True, return_counts=True)
    gone = (np.arange(events.size) - (np.cumsum(ties) - ties)[tie]) / ties[tie]
    inverse = pooled_outcomes(sample, np.inf).weights
    lingering, centre = inverse * (sample.ends == COMPETING), float(scores.mean())
    x = scores - centre

    def moments(slope: float) -> Floats:
        """For each event, the sums over those at risk of their hazard times 1, x and x²."""
        own = np.exp(slope * x) * np.array([np.ones(x.size), x, x * x])
        later = np.cumsum(own[:, ::-1], axis=1)[:, ::-1]
        earlier = np.cumsum(own * lingering, axis=1) - own * lingering
        tied = np.array([np.bincount(tie, each[events]) for each in own])
        return later[:, starts] + earlier[:, starts] / inverse[events] - gone * tied[:, tie]

    slope, spread = 0.0, float(x.std())
    for _ in range(_MOST_STEPS):
        if abs(slope) * np.abs(x).max() > 300:
            break
        total, first, second = moments(slope)
        information = float((second / total - (first / total) ** 2).sum())
        if information <= 1e-10 * spread**2 or not spread:
            break
        step = float((x[events] - first / total).sum()) / information
        if abs(step) * spread < 1e-10:
            return Fit(slope, information**-0.5, float(np.log((1 / total).sum())) - slope * centre)
        slope += float(np.clip(step, -1 / spread, 1 / spread))
    return None
