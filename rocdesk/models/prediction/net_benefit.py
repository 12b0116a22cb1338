"""Net benefit at each threshold of risk, and the cut-offs that those risks imply.

Net benefit is the true positives less the false ones times the threshold's odds, for each subject
(Vickers and Elkin, 2006). Interventions avoided are the true negatives less the false ones over
those odds.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.core.outcomes import Outcomes, Statistic
from rocdesk.models.decisions.rules import Rules
from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.credible import mean_and_limits
from rocdesk.models.intervals.normal import critical_value
from rocdesk.models.intervals.proportions import Measure
from rocdesk.models.prediction import logistic
from rocdesk.models.ranks.resampling import REPLICATES
from rocdesk.models.refusal import Refusal
from rocdesk.models.survival.censoring_weights import followed_until, outcomes_within
from rocdesk.task import Progress

_SAME_SCORE = 1e-12  # what rounding can leave of no difference


@dataclass(frozen=True)
class Benefit:
    """At each threshold. Any `draws` of the benefit have a row each."""

    benefit: Measure
    avoided: Measure
    draws: Floats | None = None


def _odds(thresholds: Floats) -> Floats:
    return thresholds / (1 - thresholds)


def of_treating_all(prevalence: float, thresholds: Floats) -> Floats:
    return prevalence - (1 - prevalence) * _odds(thresholds)


def logistic_cutoffs(
    sample: TwoGroups | FollowUp,
    values: Floats,
    outcomes: Outcomes,
    thresholds: Floats,
    prevalence: float | None,
) -> Floats:
    """The values at which a logistic regression, moved to any `prevalence`, gives each risk.

    It is fitted to the normal scores of the pooled ranks, so neither skewness nor an outlier
    has a say. A risk that no value reaches, or that all exceed, has an infinite cut-off.
    """
    distinct, which, counts = np.unique(
        sample.sign * values, return_inverse=True, return_counts=True
    )
    scores = ndtri((counts.cumsum() - counts / 2) / values.size)
    ill, healthy = (outcomes.weights * x for x in (outcomes.happened, 1 - outcomes.happened))
    # The slope has the sign of the difference in means.
    if (ill / ill.sum() - healthy / healthy.sum()) @ scores[which] < _SAME_SCORE:
        direction = "higher" if sample.sign > 0 else "lower"
        raise Refusal("risks-falling", marker=sample.marker, direction=direction)
    if which[healthy > 0].max() <= which[ill > 0].min():
        raise Refusal("risks-separated", marker=sample.marker)
    intercept, slope = logistic.fit(
        scores[which][None], outcomes.happened, outcomes.weights
    ).in_units
    if prevalence:
        intercept += logistic.log_odds(prevalence) - np.log(ill.sum() / healthy.sum())
    wanted = (logistic.log_odds(thresholds) - intercept) / slope
    return sample.sign * np.interp(wanted, scores, distinct, left=-np.inf, right=np.inf)


def passed(values: Floats, cutoffs: Floats, sign: int = 1) -> Integers:
    """At how many of the thresholds each subject is treated."""
    return np.searchsorted(sign * cutoffs, sign * values, side="right")


def _treated(reached: Integers, thresholds: int) -> Integers:
    return reached.size - np.cumsum(np.bincount(reached, minlength=thresholds + 1))[:-1]


def _net(
    counts: Sequence[Floats], sizes: Sequence[int], share: float | None, odds: Floats, level: float
) -> Measure:
    """The first group's count less the second's times `odds`. The first has that `share` of all.

    With no `share` the sample is a cohort, and the error of its own prevalence counts.
    """
    if share is not None:
        right, wrong = (
            weight * proportions.proportion(count / size, size, level)
            for weight, count, size in zip((share, 1 - share), counts, sizes, strict=True)
        )
        return proportions.difference(right, odds * wrong)
    right, wrong = (proportions.proportion(x / sum(sizes), sum(sizes), level) for x in counts)
    correlation = -np.sqrt(right[0] * wrong[0] / ((1 - right[0]) * (1 - wrong[0])))
    return proportions.difference(right, odds * wrong, correlation)


def counted(
    reached: Integers,
    is_case: np.ndarray,
    thresholds: Floats,
    prevalence: float | None,
    level: float,
) -> Benefit:
    """`reached` is what `passed` gives."""
    cases, controls, odds = int(is_case.sum()), int((~is_case).sum()), _odds(thresholds)
    found, false = (_treated(reached[own], odds.size) for own in (is_case, ~is_case))
    healthy = None if prevalence is None else 1 - prevalence
    return Benefit(
        _net((found, false), (cases, controls), prevalence, odds, level),
        _net((controls - false, cases - found), (controls, cases), healthy, 1 / odds, level),
    )


def padding(thresholds: Floats, size: int) -> Floats:
    """The variance that one more true and one more false positive would add.

    Without it, a threshold at which next to nobody is treated, or reclassified, would seem certain.
    """
    return (1 + _odds(thresholds) ** 2) / size**2


def _around(values: Floats, variances: Floats, level: float) -> Measure:
    reach = critical_value(level) * np.sqrt(variances)
    return np.array([values, values - reach, values + reach])


def difference(
    first: Integers,
    second: Integers,
    is_case: np.ndarray,
    thresholds: Floats,
    prevalence: float | None,
    level: float,
) -> Measure:
    """Of two rules in the same subjects. Each way of disagreeing gains one subject's variance."""
    share = is_case.mean() if prevalence is None else prevalence
    worths, parts, variance = (share, -(1 - share) * _odds(thresholds)), [], 0.0
    for worth, own in zip(worths, (is_case, ~is_case), strict=True):
        a, b, both = (
            _treated(x[own], thresholds.size) for x in (first, second, np.minimum(first, second))
        )
        size = own.sum()
        parts.append(worth * (a - b) / size)
        variance += (worth / size) ** 2 * (a + b - 2 * both + 2 - (a - b) ** 2 / size)
    if prevalence is None:
        between = parts[0] / share - parts[1] / (1 - share)
        variance += between**2 * share * (1 - share) / is_case.size
    return _around(parts[0] + parts[1], np.asarray(variance), level)


def _joined(right: Statistic, wrong: Statistic, odds: float, level: float) -> Measure:
    errors = right.error * wrong.error
    correlation = right.influences @ wrong.influences / errors if errors > 1e-24 else 0.0
    first, second = (proportions.measure_of(x.as_share("", level)) for x in (right, wrong))
    return proportions.difference(first, odds * second, correlation)


def censored(
    sample: FollowUp,
    reached: Sequence[Integers],
    horizon: float,
    thresholds: Floats,
    level: float,
    progress: Progress,
) -> tuple[list[Benefit], list[Measure]]:
    """Of each rule, and the first's benefit less each other's.

    The risk among the treated is Kaplan and Meier's, or Aalen and Johansen's (Vickers et al.,
    2008). Interventions avoided take that among the others. Either is NaN if censoring leaves
    nobody in its group at the horizon.
    """
    found = np.empty((len(reached), 2, 3, thresholds.size))
    gaps = np.empty((len(reached) - 1, 2, thresholds.size))
    for step, odds in enumerate(_odds(thresholds).tolist()):
        progress.check()
        benefits = []
        for own, out in zip(reached, found, strict=True):
            treated = own > step
            outcomes = outcomes_within(sample, treated, horizon)
            ill = outcomes.happened > 0
            cells = (treated & ill, treated & ~ill, ~treated & ~ill, ~treated & ill)
            hits, alarms, cleared, missed = map(outcomes.mean, cells)
            out[0, :, step] = _joined(hits, alarms, odds, level)
            out[1, :, step] = _joined(cleared, missed, 1 / odds, level)
            for measure, group in zip(out, (treated, ~treated), strict=True):
                if followed_until(sample, np.flatnonzero(group)) < horizon:
                    measure[:, step] = np.nan
            benefits.append(Statistic(out[0, 0, step], hits.influences - odds * alarms.influences))
        for out, gap in zip(gaps, (benefits[0] - each for each in benefits[1:]), strict=True):
            out[:, step] = gap.value, gap.error**2
    extra = 2 * padding(thresholds, sample.times.size)
    return [Benefit(*x) for x in found], [_around(x[0], x[1] + extra, level) for x in gaps]


def posterior(
    rules: Rules,
    corners: Integers,
    thresholds: Floats,
    prevalence: float | None,
    level: float,
    seed: int,
    progress: Progress,
) -> Benefit:
    kept, places = np.unique(np.append(corners, [0, rules.fpr.size - 1]), return_inverse=True)

    def rates(curves: Curves) -> Floats:
        return np.stack([curves.fpr, curves.sensitivity], axis=1)[:, :, places[:-2]]

    draws = rules.replicate(kept, rates, REPLICATES, seed, progress, bayesian=True)
    sizes, odds = (rules.sample.cases.size, rules.sample.controls.size), _odds(thresholds)
    share = prevalence or np.random.default_rng(seed).beta(*sizes, (len(draws), 1))
    benefits = share * draws[:, 1] - (1 - share) * draws[:, 0] * odds
    avoided = (1 - share) * (1 - draws[:, 0]) - share * (1 - draws[:, 1]) / odds
    benefit, spared = (np.array(mean_and_limits(x.T, level)) for x in (benefits, avoided))
    return Benefit(benefit, spared, benefits)
