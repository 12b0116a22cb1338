"""The area under the precision-recall curve, at any prevalence."""

import numpy as np
from scipy.special import ndtr, ndtri

from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.decisions.rules import MOST_RESAMPLED, Rules
from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.binomial import wilson
from rocdesk.models.intervals.credible import limits
from rocdesk.models.ranks.resampling import REPLICATES
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress

_FLATTEST = 0.1  # of a binormal curve: cases ten times as spread as controls
_EQUAL_SPREADS = 10  # the subjects' worth that draws its slope towards 1


def _average_precision(fpr: Floats, sensitivity: Floats, prevalence: float) -> Floats:
    """Each rise in sensitivity times the precision there: no straight lines between points."""
    precision = proportions.predictive_values(fpr, sensitivity, prevalence)[0]
    return (np.diff(sensitivity) * np.nan_to_num(precision[..., 1:])).sum(axis=-1)


def unseen_share(sample: TwoGroups, prevalence: float) -> float:
    """The share of controls that the sample lacks, beside a cohort with as many cases."""
    wanted = sample.cases.size * (1 - prevalence) / prevalence
    return max(round(1 - sample.controls.size / wanted, 12), 0)


def _binormal_top(rules: Rules) -> tuple[float, float]:
    """The intercept and slope of the probit line through the curve's more specific half."""
    controls, cases = (group.size for group in rules.sample.groups)
    probits = np.linspace(ndtri(1 / (controls + 1)), 0, 20)
    last = np.append(np.diff(rules.fpr) > 0, True)
    passed = ndtr(probits) * (controls + 1) - 1
    found = cases * np.interp(passed / controls, rules.fpr[last], rules.sensitivity[last])
    heights = ndtri((found + 0.5) / (cases + 1))
    slope, fewest = float(np.polyfit(probits, heights, 1)[0]), min(controls, cases)
    slope = max((fewest * slope + _EQUAL_SPREADS) / (fewest + _EQUAL_SPREADS), _FLATTEST)
    return float(heights.mean() - slope * probits.mean()), slope


def _filled_in(rules: Rules, prevalence: float) -> Floats:
    """False positive rates with the unseen controls placed between the seen ones.

    Otherwise every case above the highest control has a precision of 1, however rare the disease.
    On average n controls cut the rates into n + 1 equal gaps. The cases in a gap are spread along
    a binormal curve with a slope of its own, since cases often reach far beyond all controls.
    """
    fpr, sensitivity = rules.fpr, rules.sensitivity
    controls, cases = (group.size for group in rules.sample.groups)
    start, end = (
        sensitivity[np.searchsorted(fpr, fpr, "left")],
        sensitivity[np.searchsorted(fpr, fpr, "right") - 1],
    )
    along = (sensitivity - start) / (end - start + 1 / cases)
    intercept, slope = _binormal_top(rules)
    gap = (np.rint(fpr * controls) + np.array([[0], [1]])) / (controls + 1)
    low, high = ndtr(intercept + slope * ndtri(gap))
    expected = ndtr((ndtri(low + along * (high - low)) - intercept) / slope).clip(*gap)
    return fpr + unseen_share(rules.sample, prevalence) * (expected - fpr)


def plain(rules: Rules, prevalence: float) -> float:
    return min(float(_average_precision(rules.fpr, rules.sensitivity, prevalence)), 1.0)


def estimate(
    rules: Rules, prevalence: float, level: float, seed: int, progress: Progress, bayesian: bool
) -> tuple[Estimate, Floats]:
    """A confidence interval spans Wilson's for the cases and the Bayesian bootstrap's.

    Without a model, the lower limit adds one control above all others: at a low prevalence,
    precision hangs on false positives that are too rare for the sample to show. The draws
    that are returned with it are of the plain sum.
    """
    corners, unseen = rules.spread(MOST_RESAMPLED, [0]), 1 / (rules.sample.controls.size + 1)

    def measure(curves: Curves) -> Floats:
        rates = curves.fpr, unseen + (1 - unseen) * curves.fpr
        return np.column_stack(
            [_average_precision(fpr, curves.sensitivity, prevalence) for fpr in rates]
        )

    draws = rules.replicate(corners, measure, REPLICATES, seed, progress, bayesian=True).T
    if rules.draws:
        value = float(draws[0].mean())
    else:
        value = plain(rules, prevalence)
        # A thinned curve has a slightly different sum.
        draws += value - _average_precision(
            rules.fpr[corners], rules.sensitivity[corners], prevalence
        )
    (lower, cautious), (upper, _) = np.clip(limits(draws, level), 0, 1).tolist()
    low, high = map(float, wilson(np.array(value), rules.sample.cases.size, level))
    if not rules.draws and unseen_share(rules.sample, prevalence):
        filled = _filled_in(rules, prevalence)
        value = float(_average_precision(filled, rules.sensitivity, prevalence))
    lower, cautious, upper = min(lower, value), min(cautious, value), max(upper, value)
    label = "Average precision"
    if rules.draws and upper - lower > 1e-6:
        found = Estimate(label, value, lower, upper, "credible", level, method="equal-tailed")
    elif bayesian and upper - lower > 1e-6:
        found = Estimate(
            label, value, cautious, upper, "credible", level, method="precision-cautious"
        )
    else:
        lower, upper = min(low, cautious), max(high, upper)
        found = Estimate(label, value, lower, upper, level=level, method="precision-union")
    return found, draws[0]
