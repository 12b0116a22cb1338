"""The performance of one risk model, or of two nested ones, as named estimates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import Panel, Series, Status
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.outcomes import Outcomes, share_estimate, wald_estimate
from rocdesk.models.core.spans import Span
from rocdesk.models.intervals import scaled_score
from rocdesk.models.intervals.normal import critical_value
from rocdesk.models.intervals.proportions import Measure
from rocdesk.models.prediction import calibration, logistic, net_benefit, reclassification
from rocdesk.models.prediction.logistic import Fit
from rocdesk.models.prediction.optimism import Validated
from rocdesk.models.ranks import comparison, empirical
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress

_RECLASSIFIED = ("nri", "nri_cases", "nri_controls", "nri_continuous", "idi")


@dataclass(frozen=True)
class Performance:
    """Both are by name. A plain one is the largest model's, and others end in _base or _gain.

    A gain is positive where the larger model is the better. `benefits` are at each threshold.
    """

    estimates: dict[str, Estimate]
    benefits: dict[str, Measure]


def _sums(models: int) -> dict[str, list[float]]:
    return {"": [1.0]} if models == 1 else {"_base": [1, 0], "": [0, 1], "_gain": [-1, 1]}


def groups_of(scores: Floats, is_case: np.ndarray) -> TwoGroups:
    return TwoGroups(np.sort(scores[~is_case]), np.sort(scores[is_case]))


def apparent(validated: Validated, level: float) -> Performance:
    """In the subjects that were fitted. It is too good, and has no intervals."""
    estimates, benefits = {}, {}
    for ending, weights in _sums(len(validated.apparent["auc"])).items():
        for name, values in validated.apparent.items():
            value = np.tensordot(weights, values, 1)
            if name == "net_benefit":
                benefits[name + ending] = np.array([value, value * np.nan, value * np.nan])
            elif name in ("auc", "brier"):
                sign = -1 if name + ending == "brier_gain" else 1
                estimates[name + ending] = Estimate("", sign * float(value), level=level)
            elif name in _RECLASSIFIED and ending == "_gain":
                estimates[name] = Estimate("", float(value), level=level)
    return Performance(estimates, benefits)


def corrected(
    models: Sequence[Fit], validated: Validated, thresholds: Floats, level: float
) -> Performance:
    is_case, benefits = models[0].outcomes > 0, {}
    estimates: dict[str, Estimate] = {}
    design = scaled_score.Design(float((~is_case).sum()), float(is_case.sum()))

    def found(name: str, weights: Sequence[float]) -> tuple[float, float]:
        value, error = validated.corrected(name, weights)
        return float(value), float(error)

    for ending, weights in _sums(len(models)).items():
        (auc, auc_error), (brier, error) = found("auc", weights), found("brier", weights)
        benefit, errors = validated.corrected("net_benefit", weights)
        padding = net_benefit.padding(thresholds, is_case.size) * np.abs(weights).sum()
        reach = critical_value(level) * np.sqrt(errors**2 + padding)
        benefits["net_benefit" + ending] = np.array([benefit, benefit - reach, benefit + reach])
        if ending == "_gain":
            gains = {"auc_gain": (auc, auc_error), "brier_gain": (-brier, error)}
            gains |= {x: found(x, weights) for x in _RECLASSIFIED if x in validated.apparent}
            estimates |= {k: wald_estimate("", *x, level, "optimism") for k, x in gains.items()}
            continue
        area = scaled_score.estimate(min(max(auc, 0), 1), auc_error**2, design, level, "optimism")
        estimates["auc" + ending] = replace(area, p_value=None)
        estimates["brier" + ending] = share_estimate(
            "", brier, error, is_case.size, level, "optimism"
        )
        slope, error = found("slope", weights)
        # A model whose weights may as well have the other sign has no mean slope.
        if np.isfinite(slope) and error < 1 and not models[weights.index(1)].firth:
            estimates["slope" + ending] = wald_estimate("", slope, error, level, "optimism")
    return Performance(estimates, benefits)


def _areas(scores: Floats, is_case: np.ndarray, level: float) -> dict[str, Estimate]:
    """DeLong's variance holds for nested models here, since none was fitted to these subjects."""
    series = [Series("", groups_of(x, is_case), (x[~is_case], x[is_case])) for x in scores]
    found = {
        "auc" + ending: replace(
            empirical.area_estimate(empirical.segments(each.sample), level), p_value=None
        )
        for ending, each in zip(_sums(len(scores)), series, strict=False)
    }
    if len(scores) == 1:
        return found
    panel = Panel(series, Status("", is_case.astype(int)))
    gain = comparison.compare(panel, Span(), Progress()).difference(1, 0)
    lower, upper = gain.limits(level) if gain.error >= comparison.NO_ERROR else (None, None)
    found["auc_gain"] = Estimate("", gain.value, lower, upper, level=level, method="delong-t")
    return found


def in_new_subjects(
    scores: Floats, is_case: np.ndarray, thresholds: Floats, groups: Floats, level: float
) -> Performance:
    """`scores` has a row of log odds for each model."""
    outcomes, risks = Outcomes.known(is_case), logistic.risks(scores)
    estimates, benefits = _areas(scores, is_case, level), {}
    passed = [net_benefit.passed(each, thresholds) for each in risks]
    briers = [calibration.brier(each, outcomes) for each in risks]
    for index, ending in zip(range(len(scores)), _sums(len(scores)), strict=False):
        own = calibration.of_log_odds(scores[index], is_case, level).estimates
        own["brier"] = briers[index].as_share("", level)
        estimates |= {name + ending: each for name, each in own.items()}
        counted = net_benefit.counted(passed[index], is_case, thresholds, None, level)
        benefits["net_benefit" + ending] = counted.benefit
    if len(scores) == 2:
        estimates["brier_gain"] = (briers[0] - briers[1]).by_wald("", level)
        benefits["net_benefit_gain"] = net_benefit.difference(
            passed[1], passed[0], is_case, thresholds, None, level
        )
        moves = reclassification.in_new_subjects(scores, outcomes, groups) if groups.size else {}
        estimates |= {name: each.by_wald("", level) for name, each in moves.items()}
    return Performance(estimates, benefits)
