"""The C index: how often the subject who has the event first has the worse marker.

A subject with the event is compared with all who were followed longer, or were censored at that
very time, and with all who had a competing event by then (Wolbers et al., 2014). Two events at one
time are not compared. Ties in the marker count one half.
"""

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from rocdesk.kernels.prediction.pairs import earlier_and_lower
from rocdesk.models.core.outcomes import Outcomes, Statistic
from rocdesk.models.survival.censoring_weights import pooled_outcomes

# The order of the ends that share a time.
_TURNS = {COMPETING: 0, EVENT: 1, CENSORED: 2}


class Pairs:
    def __init__(self, sample: FollowUp) -> None:
        self._sample = sample
        moments = np.cumsum(np.append(0, np.diff(sample.times) > 0))
        keys = 3 * moments + np.array([_TURNS[end] for end in range(3)])[sample.ends]
        self._order = np.argsort(keys, kind="stable")
        self._keys = keys[self._order]
        self._ranks = np.unique(sample.sign * sample.values, return_inverse=True)[1][self._order]

    def _sums(self, weights: Floats, later: bool, higher: bool) -> Floats:
        """For each subject, the weight of those on that side in time and marker, and in time."""
        sums = np.zeros((2, weights.size))
        if weights.any():
            step = -1 if later else 1
            order, keys, ranks = self._order[::step], self._keys[::step], self._ranks[::step]
            ranks = ranks.max() - ranks if higher else ranks.copy()
            sums[:, order] = earlier_and_lower(step * keys, ranks, weights[order])
        return sums

    def _index(self, until: float, outcomes: Outcomes) -> Statistic:
        ends, inverse = self._sample.ends, outcomes.weights
        events = inverse * (ends == EVENT) * (self._sample.times <= until)
        competing = inverse * (ends == COMPETING)
        outlived = events**2 * self._sums(np.ones(events.size), True, False)
        outliving = self._sums(events**2, False, True)
        spared = events * self._sums(competing, False, False)
        sparing = competing * self._sums(events, True, True) if competing.any() else 0 * spared
        right, pairs = (outlived + spared).sum(axis=1)
        if not pairs:
            return Statistic(np.nan, events)
        a, b, c, d = (
            (x[0] - right / pairs * x[1]) / pairs for x in (outlived, outliving, spared, sparing)
        )
        # A pair of which one outlives the other has that one's G twice.
        influences = outcomes.with_weights(2 * a + c + d) - a + b
        return Statistic(float(right / pairs), influences, int(np.count_nonzero(events)))

    def harrell(self) -> Statistic:
        return self._index(np.inf, Outcomes.known(self._sample.ends == EVENT))

    def uno(self, until: float) -> Statistic:
        """Of the events up to then, with each pair weighted by its chance of being seen."""
        return self._index(until, pooled_outcomes(self._sample, np.inf))


def rehearse() -> None:
    earlier_and_lower(np.arange(2), np.arange(2), np.ones(2))
