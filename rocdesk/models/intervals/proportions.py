"""Measures of a yes-or-no rule, for many rules at once."""

from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.models.intervals.binomial import clopper_pearson, wilson
from rocdesk.models.intervals.credible import limits, mean_and_limits
from rocdesk.models.intervals.normal import critical_value
from rocdesk.results.tree import Estimate, Method

# Three rows: estimates, lower limits and upper limits. An undefined value is NaN.
Measure = Floats
_ORDER = ("sensitivity", "specificity", "lr_positive", "lr_negative", "ppv", "npv")
_UNDERFLOW = 1e-30
_HUGE_RATIO = 1e6


def proportion(shares: Floats, n: int, level: float) -> Measure:
    return np.array([shares, *wilson(shares, n, level)])


def measure_of(estimate: Estimate) -> Measure:
    return np.array([estimate.estimate, estimate.lower, estimate.upper], float)


def complement(measure: Measure) -> Measure:
    return 1 - measure[[0, 2, 1]]


def ratio(top: Measure, bottom: Measure) -> Measure:
    """Of independent proportions, with limits recovered from theirs (MOVER, Donner and Zou).

    Unlike the usual interval on the log scale, it exists when a count is zero.
    """

    def lower(a: Measure, b: Measure) -> Floats:
        product, own = a[0] * b[0], a[1] * (2 * a[0] - a[1])
        root = np.sqrt(np.maximum(product**2 - own * b[2] * (2 * b[0] - b[2]), 0))
        return np.where(own > 0, own / (product + root), 0)

    with np.errstate(divide="ignore", invalid="ignore"):
        found = np.array([top[0] / bottom[0], lower(top, bottom), 1 / lower(bottom, top)])
    # Rounding must not put a limit on the wrong side of its estimate.
    found[1], found[2] = np.fmin(found[1], found[0]), np.fmax(found[2], found[0])
    return np.where(np.isnan(found[0]), np.nan, found)


def difference(first: Measure, second: Measure, correlation: Floats | float = 0.0) -> Measure:
    """With limits recovered from those of its terms (Newcombe)."""

    def reach(a: Floats, b: Floats) -> Floats:
        return np.sqrt(np.maximum(a**2 + b**2 - 2 * correlation * a * b, 0))

    value = first[0] - second[0]
    down = reach(first[0] - first[1], second[2] - second[0])
    up = reach(first[2] - first[0], second[0] - second[1])
    return np.array([value, value - down, value + up])


def risk(likelihood_ratios: Floats, prevalence: float) -> Floats:
    """The probability of disease after a result, by Bayes's theorem."""
    with np.errstate(divide="ignore"):
        return 1 / (1 + (1 - prevalence) / (prevalence * likelihood_ratios))


def predictive_values(fpr: Floats, sensitivity: Floats, prevalence: float) -> tuple[Floats, Floats]:
    found, false = prevalence * sensitivity, (1 - prevalence) * fpr
    cleared = (1 - prevalence) - false
    # Arrays are reused: with a million cut-offs, making them costs more than the arithmetic.
    positive = np.add(found, false, out=false)
    negative = prevalence - found
    negative += cleared
    with np.errstate(invalid="ignore"):
        return np.divide(found, positive, out=found), np.divide(cleared, negative, out=cleared)


@dataclass(frozen=True)
class Counted:
    """Intervals for shares of counted subjects.

    Wilson's and what MOVER makes of them; or, if `classical`, Clopper and Pearson's and the log
    method of Simel et al. (1991). Bayes's theorem carries either on to predictive values.
    """

    level: float
    classical: bool = False

    @property
    def methods(self) -> dict[str, Method]:
        """By the name of the measure."""
        if self.classical:
            return _by_measure("clopper-pearson", "log-ratio", "bayes-logit")
        return _by_measure("wilson", "mover-ratio", "bayes-mover")

    def proportion(self, shares: Floats, n: int) -> Measure:
        limits_of = clopper_pearson if self.classical else wilson
        return np.array([shares, *limits_of(shares, n, self.level)])

    def ratio(self, top: Floats, top_size: int, bottom: Floats, bottom_size: int) -> Measure:
        """Of two independent shares. The log method gives no limits if either is zero."""
        if not self.classical:
            return ratio(self.proportion(top, top_size), self.proportion(bottom, bottom_size))
        with np.errstate(divide="ignore", invalid="ignore"):
            variance = (1 - top) / (top * top_size) + (1 - bottom) / (bottom * bottom_size)
            has_limits = np.isfinite(variance) & (variance > 0)
            reach = np.where(has_limits, critical_value(self.level) * np.sqrt(variance), np.nan)
            value = top / bottom
            return np.array([value, value * np.exp(-reach), value * np.exp(reach)])

    def measures(
        self, fpr: Floats, sensitivity: Floats, controls: int, cases: int, prevalence: float | None
    ) -> dict[str, Measure]:
        measures = {
            "sensitivity": self.proportion(sensitivity, cases),
            "specificity": self.proportion(1 - fpr, controls),
            "lr_positive": self.ratio(sensitivity, cases, fpr, controls),
            "lr_negative": self.ratio(1 - sensitivity, cases, 1 - fpr, controls),
        }
        if prevalence is not None:
            measures["ppv"] = risk(measures["lr_positive"], prevalence)
            measures["npv"] = complement(risk(measures["lr_negative"], prevalence))
        return measures


def _by_measure(rates: Method, ratios: Method, predictive: Method) -> dict[str, Method]:
    return dict(zip(_ORDER, (rates, rates, ratios, ratios, predictive, predictive), strict=True))


POSTERIOR_METHODS = _by_measure("equal-tailed", "equal-tailed", "equal-tailed")


def from_draws(
    fpr: Floats, sensitivity: Floats, prevalence: float | None, level: float
) -> dict[str, Measure]:
    """From a row for each posterior draw: means of proportions, and medians of ratios.

    A likelihood ratio's posterior mean may be infinite.
    """

    def share(draws: Floats) -> Measure:
        return np.array(mean_and_limits(draws.T, level))

    def quotient(top: Floats, bottom: Floats) -> Floats:
        # Where a tail underflows, the ratio is merely very large.
        return np.maximum(top, _UNDERFLOW) / np.maximum(bottom, _UNDERFLOW)

    def median(draws: Floats) -> Measure:
        found = np.array([np.median(draws, axis=0), *limits(draws.T, level)])
        return np.where(found > _HUGE_RATIO, np.inf, found)

    positive, negative = quotient(sensitivity, fpr), quotient(1 - sensitivity, 1 - fpr)
    after_positive, after_negative = (
        {"lr_positive": median(positive)},
        {"lr_negative": median(negative)},
    )
    if prevalence is not None:
        after_positive["ppv"] = share(risk(positive, prevalence))
        after_negative["npv"] = share(1 - risk(negative, prevalence))
    # Nothing follows from a result that nobody has.
    for measures, rates in (
        (after_positive, fpr + sensitivity),
        (after_negative, 2 - fpr - sensitivity),
    ):
        for measure in measures.values():
            measure[:, ~rates.any(axis=0)] = np.nan
    found = {"sensitivity": share(sensitivity), "specificity": share(1 - fpr)}
    found |= after_positive | after_negative
    return {name: found[name] for name in _ORDER if name in found}
