"""Cumulative/dynamic ROC curves by inverse probability of censoring weights (Uno et al., 2007).

At time t, a case has had the event by t, and a control is still free of it at t or has had a
competing event. G(u) is the Kaplan-Meier estimate of P(censoring time > u), with events leaving
before censorings that tie. So an event of either kind weighs 1 / G(just before its time), and a
subject followed to t 1 / G(just before t). Censoring may depend on the marker, so each stratum of
the marker can have a G of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.follow_up import CENSORED, EVENT, FollowUp
from rocdesk.models.core.outcomes import Outcomes, Statistic, effective_size
from rocdesk.models.intervals.scaled_score import Design
from rocdesk.models.ranks import empirical
from rocdesk.models.ranks.empirical import Segments
from rocdesk.results.tree import Estimate

_MOST_STRATA = 30


@dataclass(frozen=True)
class Weighted:
    """In `curve`, each group sums to its effective size. `area` has the AUC's influences."""

    auc: Estimate
    curve: Segments
    area: Statistic


class _Stratum:
    """G for the subjects in `rows`.

    Nobody could stand in for those who are censored last, so they stay controls. If `is_classical`,
    those censored exactly at t are lost too, as in timeROC, provided that two are followed longer.
    """

    def __init__(self, sample: FollowUp, rows: Integers, is_classical: bool = False) -> None:
        self.rows, times = rows, sample.times[rows]
        self._loses_ties_before = times[-2] if is_classical else -np.inf
        self.lost = (sample.ends[rows] == CENSORED) & (times < times[-1])
        is_new = np.append(True, times[1:] != times[:-1])
        self._moments, self.moment = times[is_new], np.cumsum(is_new) - 1
        ended = np.bincount(self.moment)
        lost = np.bincount(self.moment, self.lost)
        self._staying = np.maximum(rows.size - np.cumsum(ended), 1)
        self.hazards = lost / (self._staying + lost)
        # 1 / G before each moment, and after the last.
        self.inverse = np.append(1, np.cumprod(1 + lost / self._staying))

    def _passed(self, time: float) -> tuple[Integers, np.ndarray]:
        """How many moments each weight rests on, and who has been lost by then."""
        loses_ties = time < self._loses_ties_before
        moments = np.searchsorted(self._moments, time, side="right" if loses_ties else "left")
        return np.minimum(self.moment, moments), self.lost & (self.moment < moments)

    def weights(self, time: float) -> Floats:
        passed, lost = self._passed(time)
        return self.inverse[passed] * ~lost

    def influences(self, time: float, pulls: Floats) -> Floats:
        """Each subject's influence by way of G. `pulls` are derivatives by the log weights."""
        reached = np.bincount(self._passed(time)[0], pulls, self.inverse.size)[1:]
        steps = np.cumsum(reached[::-1])[::-1] / self._staying
        expected = steps * self.hazards
        before = np.cumsum(expected) - expected
        return self.lost * (steps - expected)[self.moment] - before[self.moment]


def _everyone(sample: FollowUp) -> _Stratum:
    return _Stratum(sample, np.arange(sample.times.size))


def _outcomes(sample: FollowUp, strata: Sequence[_Stratum], time: float) -> Outcomes:
    weights = np.empty(sample.times.size)
    for stratum in strata:
        weights[stratum.rows] = stratum.weights(time)

    def with_weights(pulls: Floats) -> Floats:
        influences = pulls.copy()
        for stratum in strata:
            influences[stratum.rows] += stratum.influences(time, pulls[stratum.rows])
        return influences

    happened = (sample.times <= time) & (sample.ends == EVENT)
    return Outcomes(happened.astype(float), weights, with_weights)


def pooled_outcomes(sample: FollowUp, time: float) -> Outcomes:
    return _outcomes(sample, [_everyone(sample)], time)


def outcomes_within(sample: FollowUp, flags: np.ndarray, time: float) -> Outcomes:
    """With one G for the subjects who are flagged, and another for the rest."""
    parts = (np.flatnonzero(flags == flag) for flag in (False, True))
    return _outcomes(sample, [_Stratum(sample, rows) for rows in parts if rows.size], time)


def followed_until(sample: FollowUp, rows: Integers) -> float:
    """How long the risk of those subjects is known: for ever, unless the last is censored."""
    end = sample.times[rows].max(initial=0)
    lasts = rows[sample.times[rows] == end]
    return float(end) if (sample.ends[lasts] == CENSORED).any() else np.inf


def _midranks(ranks: Integers) -> Floats:
    counts = np.bincount(ranks)
    return (np.cumsum(counts) - counts / 2)[ranks] / ranks.size


def event_risks(sample: FollowUp) -> Floats:
    """The share who have had the event at each event's time, counting that one as half."""
    weights = _everyone(sample).weights(np.inf)[sample.ends == EVENT]
    return (np.cumsum(weights) - weights / 2) / sample.times.size


def risk_by(sample: FollowUp, time: float) -> float:
    """Aalen and Johansen's risk of the event; without competing events, Kaplan and Meier's."""
    had_event = (sample.times <= time) & (sample.ends == EVENT)
    return float(_everyone(sample).weights(time)[had_event].sum() / had_event.size)


def dependence_p(sample: FollowUp) -> float:
    """The log-rank test for trend of censoring on the marker's ranks, up to the last event."""
    everyone, ranks = _everyone(sample), _midranks(np.unique(sample.values, return_inverse=True)[1])
    lost = everyone.lost & (sample.times <= sample.event_times[-1])
    moment = everyone.moment[lost]
    later = np.searchsorted(everyone.moment, moment, side="right")
    at_risk = []
    for power in (np.ones_like(ranks), ranks, ranks**2):
        tails = np.append(np.cumsum(power[::-1])[::-1], 0)
        at_risk.append(tails[later] + np.bincount(moment, power[lost])[moment])
    mean, square = at_risk[1] / at_risk[0], at_risk[2] / at_risk[0]
    variance = ((square - mean**2) * (1 - everyone.hazards[moment])).sum()
    if variance < 1e-9:
        return 1.0
    return float(2 * ndtr(-abs((ranks[lost] - mean).sum()) / variance**0.5))


class CensoringWeights:
    """After the sorting here, each time takes a few passes over the subjects.

    Strata are of equal size, but for ties. Their number grows as the cube root of the subjects',
    so that the bias left within them shrinks faster than the standard error.
    """

    def __init__(self, sample: FollowUp, stratified: bool) -> None:
        self._sample, self.size = sample, sample.times.size
        falling, self._ranks = np.unique(-sample.sign * sample.values, return_inverse=True)
        self._cutoffs = -sample.sign * falling
        wanted = 1
        if stratified and _everyone(sample).lost.any():
            wanted = min(round(self._ranks.size ** (1 / 3)), _MOST_STRATA)
        labels = np.floor(wanted * _midranks(self._ranks))
        members = (np.flatnonzero(labels == x) for x in np.unique(labels))
        self.strata = [_Stratum(sample, rows, not stratified) for rows in members]

    def exhausted_at(self) -> float:
        """The first time at which censoring leaves a stratum with nobody to follow."""
        return min(followed_until(self._sample, each.rows) for each in self.strata)

    def outcomes(self, time: float) -> Outcomes:
        return _outcomes(self._sample, self.strata, time)

    def at(self, time: float, level: float) -> Weighted:
        """The variance is the infinitesimal jackknife's, through the weights too."""
        outcomes = self.outcomes(time)
        is_case, weights = outcomes.happened > 0, outcomes.weights
        groups = weights * ~is_case, weights * is_case
        shares = [each / each.sum() for each in groups]
        masses = [np.bincount(self._ranks, each) for each in shares]
        fpr, sensitivity = (np.append(0, np.cumsum(each)) for each in masses)
        fpr, sensitivity = fpr / fpr[-1], sensitivity / sensitivity[-1]
        outranking = (sensitivity[:-1] + sensitivity[1:]) / 2
        outranked = 1 - (fpr[:-1] + fpr[1:]) / 2
        area = float(np.clip((masses[0] * outranking).sum(), 0, 1))
        pulls = shares[0] * (outranking[self._ranks] - area)
        pulls += shares[1] * (outranked[self._ranks] - area)
        pulls = outcomes.with_weights(pulls)
        sizes = [effective_size(each) for each in groups]
        parts = [np.square(pulls[is_case == case]).sum() for case in (False, True)]
        controls, cases = (mass * size for mass, size in zip(masses, sizes, strict=True))
        curve = Segments(self._cutoffs, controls, cases, fpr, sensitivity)
        # With nobody censored, what follows is `empirical.area_estimate`.
        counts = [max(size, 2.0) for size in sizes]
        parts = [part * n / (n - 1) for part, n in zip(parts, counts, strict=True)]
        ties = np.bincount(self._ranks[weights > 0])
        design = Design(counts[0], counts[1], empirical.tie_correction(ties))
        auc = empirical.estimate_from_parts(curve, area, parts, design, level)
        pulls *= np.where(is_case, *((n / (n - 1)) ** 0.5 for n in counts[::-1]))
        auc = replace(auc, method="scaled-score-weighted")
        return Weighted(auc, curve, Statistic(area, pulls, min(counts)))
