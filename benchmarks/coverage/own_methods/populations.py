"""Markers whose true curve is known, and samples of them in the forms that rocdesk takes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import optimize, stats

from rocdesk.data.samples.panel import Panel, Series, Status
from rocdesk.data.samples.two_groups import TwoGroups

# The midpoints of equal steps from 0 to 1, over which true values are integrated.
STEPS = (np.arange(20_000) + 0.5) / 20_000
_HEAVY_TAILED = stats.t(4)


def weaker_area(area, chance=0.5):
    """What power is measured against: an area twice as far from 1, but no less than chance."""
    return max(2 * area - 1, chance)


@dataclass(frozen=True)
class Marker:
    """Controls are standard normal, or Student's t on 4 degrees of freedom if `heavy_tails`.

    Cases are the same, multiplied by `spread` and shifted to give the `auc`.
    """

    auc: float
    spread: float = 1
    heavy_tails: bool = False

    def __str__(self):
        return f"{self.auc}, {'t' if self.heavy_tails else self.spread}"

    @property
    def family(self):
        return _HEAVY_TAILED if self.heavy_tails else stats.norm

    @cached_property
    def shift(self):
        if not self.heavy_tails:
            return stats.norm.ppf(self.auc) * np.hypot(1, self.spread)
        cases = self.spread * self.family.ppf(STEPS)
        return optimize.brentq(lambda x: self.family.cdf(cases + x).mean() - self.auc, -1, 50)

    @property
    def weaker(self):
        return replace(self, auc=weaker_area(self.auc))

    def sensitivity(self, cutoff):
        return self.family.sf((cutoff - self.shift) / self.spread)

    def height(self, fpr):
        return self.sensitivity(self.family.isf(fpr))

    def mean_height(self, width):
        """The area over false positive rates from 0 to `width`, divided by that width."""
        return self.height(STEPS * width).mean()

    def average_precision(self, prevalence):
        fpr = self.family.sf(self.shift + self.spread * self.family.isf(STEPS))
        return np.mean(prevalence * STEPS / (prevalence * STEPS + (1 - prevalence) * fpr))

    def values(self, controls, cases):
        """The marker's values, from standard ones."""
        return controls, self.shift + self.spread * cases

    def samples(self, controls, cases, count, seed):
        rng = np.random.default_rng(seed)
        for _ in range(count):
            standard = (
                rng.standard_t(4, size) if self.heavy_tails else rng.standard_normal(size)
                for size in (controls, cases)
            )
            yield TwoGroups(*map(np.sort, self.values(*standard)))


def panel_of(markers, subjects=None):
    """From the controls' and the cases' values of each marker."""
    series = [
        Series(str(index), TwoGroups(*map(np.sort, values)), values)
        for index, values in enumerate(markers)
    ]
    status = Status("status", np.repeat([0, 1], [group.size for group in markers[0]]))
    return Panel(series, status, subjects)


def paired_panels(markers, sizes, correlation, count, seed):
    """Two normal markers of the same subjects, with that correlation within each group."""
    rng = np.random.default_rng(seed)
    for _ in range(count):
        first = [rng.standard_normal(size) for size in sizes]
        second = [
            correlation * group + np.sqrt(1 - correlation**2) * rng.standard_normal(group.size)
            for group in first
        ]
        yield panel_of([markers[0].values(*first), markers[1].values(*second)])


def clustered_panels(marker, sizes, rows, correlation, count, seed):
    """`sizes` count the subjects, each of whom has `rows` values with that correlation."""
    rng = np.random.default_rng(seed)
    subjects = tuple(np.split(np.repeat(np.arange(sum(sizes)), rows), [sizes[0] * rows]))
    for _ in range(count):
        shared = np.sqrt(correlation) * rng.standard_normal(sum(sizes))
        standard = (
            shared[group] + np.sqrt(1 - correlation) * rng.standard_normal(group.size)
            for group in subjects
        )
        yield panel_of([marker.values(*standard)], subjects)
