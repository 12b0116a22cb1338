"""Measures of a yes-or-no rule, for many rules at once."""

from dataclasses import dataclass
from typing import Final, Literal

import numpy as np

from rocdesk.arrays import Floats, defined
from rocdesk.models.intervals.binomial import clopper_pearson, wilson
from rocdesk.models.intervals.credible import limits, mean_and_limits
from rocdesk.models.intervals.normal import critical_value
from rocdesk.results.tree import Estimate, Method

# Three rows: estimates, lower limits and upper limits. An undefined value is NaN.
Measure = Floats
# In a cohort the prevalence is the sample's own, and shares its error.
COHORT: Final = "sample"
Prevalence = float | Literal["sample"] | None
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


def risk(likelihood_ratios: Floats, prevalence: Floats | float) -> Floats:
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


def of_cells(cells: Floats, prevalence: Prevalence) -> dict[str, Floats]:
    """Each measure's value, from true positives, false positives, false negatives and the rest."""
    found, false, missed, cleared = cells
    with np.errstate(divide="ignore", invalid="ignore"):
        hit, miss = found / (found + missed), missed / (found + missed)
        alarm, clear = false / (false + cleared), cleared / (false + cleared)
        values = dict(zip(_ORDER, (hit, clear, hit / alarm, miss / clear), strict=False))
        if prevalence is not None:
            ill = (found + missed) / cells.sum(axis=0) if prevalence == COHORT else prevalence
            values["ppv"] = ill * hit / (ill * hit + (1 - ill) * alarm)
            values["npv"] = (1 - ill) * clear / ((1 - ill) * clear + ill * miss)
            values["accuracy"] = ill * hit + (1 - ill) * clear
        return values | {"diagnostic_odds_ratio": found * cleared / (false * missed)}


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
        """By the name of the measure, at a prevalence that is taken as known."""
        if self.classical:
            found = _by_measure("clopper-pearson", "log-ratio", "bayes-logit")
        else:
            found = _by_measure("wilson", "mover-ratio", "bayes-mover")
        return found | {"accuracy": "mover-accuracy", "diagnostic_odds_ratio": "woolf"}

    def methods_at(self, prevalence: Prevalence) -> dict[str, Method]:
        counted = ("ppv", "npv", "accuracy") if prevalence == COHORT else ()
        return self.methods | dict.fromkeys(counted, self.methods["sensitivity"])

    def proportion(self, shares: Floats, n: Floats | int) -> Measure:
        limits_of = clopper_pearson if self.classical else wilson
        return np.array([shares, *limits_of(shares, n, self.level)])

    def estimate(self, label: str, count: int, n: int) -> Estimate:
        value, lower, upper = defined(self._share(np.array(count), np.array(n - count)))
        method = self.methods["sensitivity"]
        return Estimate(label, value, lower, upper, level=self.level, method=method)

    def _share(self, right: Floats, wrong: Floats) -> Measure:
        """Undefined where there is nobody to count."""
        total = np.maximum(right + wrong, 1)
        return np.where(right + wrong > 0, self.proportion(right / total, total), np.nan)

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
        self, fpr: Floats, sensitivity: Floats, controls: int, cases: int, prevalence: Prevalence
    ) -> dict[str, Measure]:
        measures = {
            "sensitivity": self.proportion(sensitivity, cases),
            "specificity": self.proportion(1 - fpr, controls),
            "lr_positive": self.ratio(sensitivity, cases, fpr, controls),
            "lr_negative": self.ratio(1 - sensitivity, cases, 1 - fpr, controls),
        }
        if prevalence == COHORT:
            found, false, missed, cleared = _cells(fpr, sensitivity, controls, cases)
            measures |= {"ppv": self._share(found, false), "npv": self._share(cleared, missed)}
        elif prevalence is not None:
            measures["ppv"] = risk(measures["lr_positive"], prevalence)
            measures["npv"] = complement(risk(measures["lr_negative"], prevalence))
        return measures

    def overall(
        self, fpr: Floats, sensitivity: Floats, controls: int, cases: int, prevalence: Prevalence
    ) -> dict[str, Measure]:
        """The share classed rightly, which needs a prevalence, and the diagnostic odds ratio."""
        found, false, missed, cleared = cells = _cells(fpr, sensitivity, controls, cases)
        measures = {}
        if prevalence == COHORT:
            measures["accuracy"] = self._share(found + cleared, false + missed)
        elif prevalence is not None:
            hits = prevalence * self.proportion(sensitivity, cases)
            alarms = (1 - prevalence) * self.proportion(fpr, controls)
            measures["accuracy"] = (1 - prevalence + difference(hits, alarms)).clip(0, 1)
        return measures | {"diagnostic_odds_ratio": _odds_ratio(cells, self.level)}


def _cells(fpr: Floats, sensitivity: Floats, controls: int, cases: int) -> Floats:
    """True positives, false positives, false negatives and true negatives."""
    found, false = np.rint(sensitivity * cases), np.rint(fpr * controls)
    return np.array([found, false, cases - found, controls - false])


def _odds_ratio(cells: Floats, level: float) -> Measure:
    """With Woolf's limits. Beside an empty cell they add a half to every cell, as Haldane did."""
    padded = cells + 0.5 * (cells == 0).any(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        value, centre = (x[0] * x[3] / (x[1] * x[2]) for x in (cells, padded))
    reach = np.exp(critical_value(level) * np.sqrt((1 / padded).sum(axis=0)))
    return np.array([value, np.minimum(centre / reach, value), np.maximum(centre * reach, value)])


def _by_measure(rates: Method, ratios: Method, predictive: Method) -> dict[str, Method]:
    return dict(zip(_ORDER, (rates, rates, ratios, ratios, predictive, predictive), strict=True))


POSTERIOR_METHODS: dict[str, Method] = dict.fromkeys(
    (*_ORDER, "accuracy", "diagnostic_odds_ratio"), "equal-tailed"
)


def _mean(draws: Floats, level: float) -> Measure:
    return np.array(mean_and_limits(draws.T, level))


def _quotient(top: Floats, bottom: Floats) -> Floats:
    """Where a tail underflows, the ratio is merely very large."""
    return np.maximum(top, _UNDERFLOW) / np.maximum(bottom, _UNDERFLOW)


def _median(draws: Floats, level: float) -> Measure:
    found = np.array([np.median(draws, axis=0), *limits(draws.T, level)])
    return np.where(found > _HUGE_RATIO, np.inf, found)


def overall_from_draws(
    fpr: Floats, sensitivity: Floats, prevalence: Floats | float | None, level: float
) -> dict[str, Measure]:
    """As `Counted.overall`, from a row for each posterior draw."""
    odds = _median(_quotient(sensitivity * (1 - fpr), (1 - sensitivity) * fpr), level)
    odds[:, ~((fpr + sensitivity).any(axis=0) & (2 - fpr - sensitivity).any(axis=0))] = np.nan
    found = {}
    if prevalence is not None:
        found["accuracy"] = _mean(prevalence * sensitivity + (1 - prevalence) * (1 - fpr), level)
    return found | {"diagnostic_odds_ratio": odds}


def from_draws(
    fpr: Floats, sensitivity: Floats, prevalence: Floats | float | None, level: float
) -> dict[str, Measure]:
    """From a row for each posterior draw: means of proportions, and medians of ratios.

    A likelihood ratio's posterior mean may be infinite.
    """
    positive, negative = _quotient(sensitivity, fpr), _quotient(1 - sensitivity, 1 - fpr)
    after_positive, after_negative = (
        {"lr_positive": _median(positive, level)},
        {"lr_negative": _median(negative, level)},
    )
    if prevalence is not None:
        after_positive["ppv"] = _mean(risk(positive, prevalence), level)
        after_negative["npv"] = _mean(1 - risk(negative, prevalence), level)
    # Nothing follows from a result that nobody has.
    for measures, rates in (
        (after_positive, fpr + sensitivity),
        (after_negative, 2 - fpr - sensitivity),
    ):
        for measure in measures.values():
            measure[:, ~rates.any(axis=0)] = np.nan
    found = {"sensitivity": _mean(sensitivity, level), "specificity": _mean(1 - fpr, level)}
    found |= after_positive | after_negative
    return {name: found[name] for name in _ORDER if name in found}
