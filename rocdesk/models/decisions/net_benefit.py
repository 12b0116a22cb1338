"""Net benefit at each threshold of risk, and the cut-offs that those risks imply."""

import numpy as np
from scipy.special import expit, logit, ndtri

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.decisions.rules import Rules
from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.credible import mean_and_limits
from rocdesk.models.intervals.proportions import Measure
from rocdesk.models.ranks.resampling import REPLICATES
from rocdesk.models.refusal import Refusal
from rocdesk.task import Progress

_SAME_SCORE = 1e-12  # what rounding can leave of no difference


def logistic_cutoffs(
    sample: TwoGroups, thresholds: Floats, prevalence: float, progress: Progress
) -> Floats:
    """The values at which a logistic regression, moved to `prevalence`, gives each risk.

    It is fitted to the normal scores of the pooled ranks, so neither skewness nor an outlier
    has a say. A risk that no value reaches, or that all exceed, has an infinite cut-off.
    """
    healthy, ill = (sample.sign * values[:: sample.sign] for values in sample.groups)
    if healthy[-1] <= ill[0]:
        raise Refusal("risks-separated", marker=sample.marker)
    values = np.concatenate([healthy, ill])
    distinct, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    scores = ndtri((counts.cumsum() - counts / 2) / values.size)
    design = np.array([np.ones(values.size), scores[which]])
    signs = np.repeat([-1.0, 1.0], [healthy.size, ill.size])
    own = logit(ill.size / values.size)
    line = np.array([own, 0.0])

    def deviance(line: Floats) -> float:
        return float(np.logaddexp(0, -signs * (line @ design)).sum())

    # The slope has the sign of the difference in means.
    if design[1, healthy.size :].mean() - design[1, : healthy.size].mean() < _SAME_SCORE:
        raise Refusal(
            "risks-falling",
            marker=sample.marker,
            direction="higher" if sample.sign > 0 else "lower",
        )
    for _ in range(200):
        progress.check()
        misses = expit(-signs * (line @ design))
        score = design @ (signs * misses)
        step = np.linalg.solve((design * misses * (1 - misses)) @ design.T, score)
        if step @ score < 1e-12 * values.size:
            line += step
            break
        current = deviance(line)
        while deviance(line + step) > current:
            step /= 2
        line += step
    intercept = line[0] - own + logit(prevalence)
    wanted = (logit(thresholds) - intercept) / line[1]
    return sample.sign * np.interp(wanted, scores, distinct, left=-np.inf, right=np.inf)


def observed(
    rules: Rules, corners: Integers, thresholds: Floats, prevalence: float | None, level: float
) -> Measure:
    """True positives less weighted false positives, for each subject (Vickers and Elkin).

    With no `prevalence` the sample is a cohort, and the error of its own prevalence counts.
    """
    odds, sample = thresholds / (1 - thresholds), rules.sample
    fpr, sensitivity = rules.fpr[corners], rules.sensitivity[corners]
    if prevalence is not None:
        found = prevalence * proportions.proportion(sensitivity, sample.cases.size, level)
        false = (1 - prevalence) * proportions.proportion(fpr, sample.controls.size, level)
        return proportions.difference(found, odds * false)
    found, false = (
        proportions.proportion(rates * group.size / sample.size, sample.size, level)
        for rates, group in ((sensitivity, sample.cases), (fpr, sample.controls))
    )
    correlation = -np.sqrt(found[0] * false[0] / ((1 - found[0]) * (1 - false[0])))
    return proportions.difference(found, odds * false, correlation)


def posterior(
    rules: Rules,
    corners: Integers,
    thresholds: Floats,
    prevalence: float | None,
    level: float,
    seed: int,
    progress: Progress,
) -> tuple[Measure, Floats]:
    """Also the draws, a row each."""
    kept, places = np.unique(np.append(corners, [0, rules.fpr.size - 1]), return_inverse=True)

    def rates(curves: Curves) -> Floats:
        return np.stack([curves.fpr, curves.sensitivity], axis=1)[:, :, places[:-2]]

    draws = rules.replicate(kept, rates, REPLICATES, seed, progress, bayesian=True)
    sizes = rules.sample.cases.size, rules.sample.controls.size
    share = prevalence or np.random.default_rng(seed).beta(*sizes, (len(draws), 1))
    benefits = share * draws[:, 1] - (1 - share) * draws[:, 0] * thresholds / (1 - thresholds)
    return np.array(mean_and_limits(benefits.T, level)), benefits
