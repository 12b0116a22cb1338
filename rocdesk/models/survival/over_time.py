"""Weighted AUCs of several markers over time: their means, and their differences from the first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from rocdesk.arrays import Floats
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.models.core.curves import Curve
from rocdesk.models.core.outcomes import Statistic
from rocdesk.models.ranks.comparison import Contrast
from rocdesk.models.survival.censoring_weights import CensoringWeights, Weighted, pooled_outcomes
from rocdesk.task import Progress

# The integral takes this many times, as far as so many passes over a subject allow.
_NODES, _NODE_WORK = (20, 100), 200_000
_SIMULATIONS = 10_000


@dataclass(frozen=True)
class Differences:
    """The first marker's AUC less each other's, by that other and by time, and their influences.

    Early on, a variance rests on a handful of cases. So each time has Student's t, with one degree
    of `freedom` fewer than its smaller group is worth.
    """

    grid: Floats
    values: Floats
    influences: Floats
    freedom: Floats

    def at(self, other: int, time: float) -> Contrast:
        place = int(np.searchsorted(self.grid, time))
        error = float(np.linalg.norm(self.influences[other, place].astype(float)))
        return Contrast(float(self.values[other, place]), error, float(self.freedom[place]))

    def band(self, other: int, level: float, seed: int) -> Curve:
        """It holds at all the times together."""
        errors, largest = _largest_z(self.influences[other], seed)
        reach = stdtrit(self.freedom, ndtr(np.quantile(largest, level))) * errors
        values = self.values[other]
        return Curve(self.grid, values, values - reach, values + reach)

    def adjusted(self, p_values: Floats, times: Sequence[float], seed: int) -> Floats:
        """For looking at all these times and markers (Blanche et al., 2013), by marker and time."""
        places = np.searchsorted(self.grid, times)
        largest = _largest_z(np.concatenate(self.influences[:, places]), seed)[1]
        shares = (largest >= -ndtri(p_values / 2)[:, None]).mean(axis=1)
        # The simulation's error must not take it below the plain p, nor above Bonferroni's.
        return shares.clip(p_values, p_values.size * p_values)


def _largest_z(influences: Floats, seed: int) -> tuple[Floats, Floats]:
    """Each row's standard error, and draws of the largest |z| of normal errors like theirs."""
    covariance = (influences @ influences.T).astype(float)
    errors = np.sqrt(covariance.diagonal())
    scales = np.where(errors > 1e-9, errors, np.inf)
    sizes, axes = np.linalg.eigh(covariance / np.outer(scales, scales))
    root = (axes * np.sqrt(sizes.clip(0))) @ axes.T
    draws = root @ np.random.default_rng(seed).standard_normal((errors.size, _SIMULATIONS))
    return np.where(errors > 1e-9, errors, 0.0), np.abs(draws).max(axis=0)


def integrated(
    sample: FollowUp, markers: Sequence[CensoringWeights], until: float, progress: Progress
) -> list[Statistic]:
    """Each marker's AUC at the time of an event, averaged over the events up to `until`.

    Where they are many, events of neighbouring times share the AUC at their middle one.
    """
    outcomes = pooled_outcomes(sample, until)
    rows = np.flatnonzero(outcomes.happened)
    moments, nodes = np.unique(sample.times[rows], return_inverse=True)
    if moments.size > (most := int(np.clip(_NODE_WORK // sample.times.size, *_NODES))):
        firsts = np.searchsorted(nodes, nodes)
        nodes = np.unique(firsts * most // rows.size, return_inverse=True)[1]
        ends = np.cumsum(np.bincount(nodes))
        moments = sample.times[rows[ends - 1 - np.bincount(nodes) // 2]]
    shares, found = np.bincount(nodes, outcomes.weights[rows]) / outcomes.weights[rows].sum(), []
    for marker in markers:
        areas, influences = np.empty(moments.size), np.zeros(sample.times.size)
        for node, time in enumerate(moments.tolist()):
            progress.check()
            area = marker.at(time, 0.95).area
            areas[node] = area.value
            influences += shares[node] * area.influences
        at_events = np.zeros(sample.times.size)
        at_events[rows] = areas[nodes]
        mean = outcomes.mean(at_events, outcomes.happened)
        found.append(replace(mean, influences=mean.influences + influences))
    return found


def follow(
    markers: Sequence[CensoringWeights],
    grid: Floats,
    level: float,
    keep: Callable[[int, float, Weighted], None],
    progress: Progress,
) -> Differences:
    """The first marker's AUC less each other's. `keep` sees each marker at each time."""
    areas, freedom = np.empty((len(markers), grid.size)), np.empty(grid.size)
    gaps = np.empty((len(markers) - 1, grid.size, markers[0].size), np.float32)
    for step, time in enumerate(grid.tolist()):
        progress.check()
        progress.report(step / grid.size, "Weighting the subjects")
        found = [each.at(time, level) for each in markers]
        freedom[step] = min(each.area.size for each in found) - 1
        for index, each in enumerate(found):
            keep(index, time, each)
            areas[index, step] = each.area.value
            if index:
                gaps[index - 1, step] = found[0].area.influences - each.area.influences
    return Differences(grid, areas[0] - areas[1:], gaps, freedom)
