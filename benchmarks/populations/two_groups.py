"""Pairs of distributions with a known ROC curve."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from rocdesk.data.samples.two_groups import TwoGroups


@dataclass(frozen=True)
class Population:
    """`observe` rounds or transforms the values; a rising one leaves the curve as it is."""

    controls: object
    cases: object
    observe: object = np.asarray

    def sample(self, controls, cases, rng):
        return TwoGroups(
            np.sort(self.observe(self.controls.sample(controls, rng=rng))),
            np.sort(self.observe(self.cases.sample(cases, rng=rng))),
        )

    def auc(self):
        """From 200,000 evenly spaced quantiles of each group, ties shared."""
        levels = (np.arange(200_000) + 0.5) / 200_000
        x = np.linspace(-12, 60, 400_001)
        controls, cases = (
            self.observe(np.interp(levels, each.cdf(x), x)) for each in (self.controls, self.cases)
        )
        below = sum(np.searchsorted(controls, cases, side=side) for side in ("left", "right"))
        return below.mean() / 2 / controls.size

    def roc(self, fpr):
        return self.cases.ccdf(self.controls.iccdf(fpr))


def normal(mean, sd=1.0):
    return stats.Normal(mu=mean, sigma=sd)


POPULATIONS = {
    "normal": Population(normal(0), normal(1)),
    "normal, AUC 0.95": Population(normal(0), normal(2.33)),
    "log-normal": Population(normal(0), normal(2.5, 2), np.exp),
    "bimodal": Population(
        stats.Mixture([normal(-1, 0.4), normal(1, 0.5)], weights=[0.6, 0.4]),
        stats.Mixture([normal(0.3, 0.5), normal(4, 1)], weights=[0.5, 0.5]),
    ),
    "counts, half zero": Population(normal(-0.7), normal(0.6), lambda x: np.floor(np.exp(x))),
}
