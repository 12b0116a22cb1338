"""Survival studies with a known time-dependent AUC."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from rocdesk.data.table.table import Table

ROLES = {"marker": "marker", "time": "time", "status": "status"}


def _weibull(t, z):
    return -np.expm1(-((t / 6) ** 1.5) * np.exp(z))


def _two_kinds(t, z):
    """Early deaths, which the marker predicts, and late ones, which it hardly does."""
    early = 0.7 * stats.logistic.cdf(2 * z - 1)
    late = stats.fisk.cdf(t, 4, scale=8 * np.exp(-0.1 * z))
    return early * stats.gamma.cdf(t, 2, scale=0.7) + (1 - early) * late


def _rare(t, z):
    return -np.expm1(-t / 120 * np.exp(1.2 * z))


@dataclass(frozen=True)
class Study:
    """`risk(t, z)` is the chance of the event by t, for a standard normal z behind the marker.

    Dropping out has a mean time of 12 exp(-`dropout` z), and the study ends at 10. Recorded times
    are rounded up to `unit`.
    """

    risk: object
    observe: object = lambda z: np.exp(2 * z)
    dropout: float = 0.0
    unit: float = 1e-6

    def table(self, size, rng):
        z, chance = rng.standard_normal(size), rng.random(size)
        low, high = np.zeros(size), np.full(size, 11.0)
        for _ in range(26):
            middle = (low + high) / 2
            before = self.risk(middle, z) > chance
            low, high = np.where(before, low, middle), np.where(before, middle, high)
        lost = np.minimum(rng.exponential(12 * np.exp(-self.dropout * z)), 10)
        time = np.ceil(np.minimum(high, lost) / self.unit) * self.unit
        columns = {"marker": self.observe(z), "time": time, "status": (high <= lost).astype(int)}
        return Table("simulated", pd.DataFrame(columns))

    def rates(self, time):
        """The true curve's corners, from 200,000 evenly spaced quantiles of the marker."""
        z = stats.norm.ppf((np.arange(200_000) + 0.5) / 200_000)
        ranks, risk = np.unique(-self.observe(z), return_inverse=True)[1], self.risk(time, z)
        return [np.append(0, np.bincount(ranks, p).cumsum() / p.sum()) for p in (1 - risk, risk)]

    def auc(self, time):
        fpr, sensitivity = self.rates(time)
        return float(np.trapezoid(sensitivity, fpr))


STUDIES = {
    "Weibull times, log-normal marker": Study(_weibull),
    "Early and late deaths": Study(_two_kinds),
    "Whole years, a marker that is half zeros": Study(
        _weibull, lambda z: np.floor(np.exp(z)), unit=1.0
    ),
    "Rare events": Study(_rare),
    "High markers drop out": Study(_weibull, dropout=1.0),
    "Low markers drop out": Study(_weibull, dropout=-1.0),
}
