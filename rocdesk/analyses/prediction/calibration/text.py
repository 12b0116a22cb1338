"""The sentences and warnings of `calibration`."""

from collections.abc import Mapping

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.prediction import common
from rocdesk.analyses.prediction.calibration.options import Options, Risks
from rocdesk.analyses.shared import follow_up
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.data.text.lists import series
from rocdesk.models.prediction.calibration import Smooth
from rocdesk.models.survival.censoring_weights import CensoringWeights, dependence_p
from rocdesk.results import formats
from rocdesk.results.tree import Estimate, Note
from rocdesk.results.vocabulary import label

# A validation needs about so many in its smaller group (Van Calster et al., 2016).
_ENOUGH = 100


def _side(estimate: Estimate, ideal: float) -> int:
    """Whether its interval lies above or below the ideal."""
    if estimate.lower is None or estimate.upper is None:
        return 0
    return (estimate.lower > ideal) - (estimate.upper < ideal)


def summary(estimates: Mapping[str, Estimate]) -> str:
    """At a horizon, the verdict is from the slope that needs no proportional hazards."""
    ratio, slope = estimates["observed_expected"], estimates.get("slope_at_horizon")
    opening = "The slope should be 1"
    if slope:
        opening = (
            "That slope assumes proportional hazards. At the horizon alone it is "
            f"{formats.with_interval(slope, style='thousandths')}, and should be 1"
        )
    slope, unclear = slope or estimates["slope"], "its interval includes that"
    level = (unclear, "the risks are too low", "the risks are too high")[_side(ratio, 1)]
    spread = (unclear, "the risks are too moderate", "the risks are too extreme")[_side(slope, 1)]
    if slope.estimate is None:
        spread = "it cannot be estimated"
    elif _side(slope, 0) < 0:
        spread = "the risks point the wrong way"
    return (
        f"{opening}: {spread}. Observed over expected is "
        f"{formats.with_interval(ratio, style='thousandths')}, and should be 1 too: {level}."
    )


def methods(risks: Risks, smooth: Smooth | None, strata: int, options: Options) -> str:
    subjects = risks.subjects
    if isinstance(subjects, FollowUp):
        design = follow_up.outcome(subjects, options.at)
        model = (
            "Fine and Gray's model (Fine and Gray, 1999)"
            if subjects.competing_value
            else "Cox's model"
        )
        how = writeup.paragraph(
            f"The observed risk was the {follow_up.estimator(subjects)} estimate. The calibration "
            f"slope came from {model} on the complementary log-log of the risk, with follow-up cut "
            "at the horizon (McLernon et al., 2023); the intercept was the shift on that scale "
            "which made the mean risk the observed one.",
            "A second slope, which needs no proportional hazards, came from a logistic regression "
            "on the log odds of the risk; it, the calibration curve, the Brier score and the AUC "
            "used censoring weights.",
            follow_up.weighting("the risk", str(strata) if strata > 1 else ""),
        )
    else:
        design = writeup.coding(subjects.status)
        how = (
            "The calibration slope came from a logistic regression on the log odds of the risk, "
            "and the intercept from one with the slope held at 1."
        )
    return writeup.paragraph(
        design,
        writeup.missing(risks.n["excluded"]),
        f"The predicted risks in {label(risks.name)} were validated unchanged (Van Calster et "
        "al., 2016).",
        how,
        "Calibration slopes and intercepts have Wald's intervals.",
        common.curve_method(smooth),
        smooth
        and "The integrated calibration index was the subjects' mean distance from it to the "
        "ideal line (Austin and Steyerberg, 2019).",
        np.isin(risks.values, (0, 1)).any()
        and "For their log odds, risks of 0 or 1 were moved halfway to the nearest other risk.",
    )


def findings(risks: Risks, estimates: Mapping[str, Estimate]) -> str:
    names = ("intercept", "slope", "observed_expected", "brier", "auc")
    texts = writeup.in_turn((estimates[x] for x in names), (common.MEASURES[x][1] for x in names))
    subjects = risks.subjects
    observed, expected = (
        formats.rate(estimates[x].estimate or 0) for x in ("observed", "expected")
    )
    return writeup.paragraph(
        follow_up.included(subjects)
        if isinstance(subjects, FollowUp)
        else writeup.included(risks.n),
        f"The mean of {label(risks.name)} was {expected}, and the observed risk {observed}.",
        f"The calibration intercept was {texts[0]}, the slope {texts[1]} and the ratio of observed "
        f"to expected {texts[2]}.",
        "slope_at_horizon" in estimates
        and "The slope at the horizon alone was "
        f"{writeup.stated(estimates['slope_at_horizon'], 'thousandths', named=False)}.",
        f"The Brier score was {series([texts[3], f'the AUC {texts[4]}'])}.",
    )


def warnings(
    risks: Risks, estimates: Mapping[str, Estimate], fewer: int, options: Options
) -> list[Note]:
    """`fewer` counts the smaller of those known to have had the outcome, and not to."""
    texts = []
    if options.design == "case-control":
        texts.append(
            "In a case-control study, the share of cases is no risk. Only the slope and the AUC "
            "mean anything here."
        )
    if (estimates["auc"].upper or 1) < 0.5:
        texts.append(
            f"Subjects with higher values of {label(risks.name)} had the outcome less often. Check "
            "that it is the risk of the outcome, and not the chance of being spared."
        )
    if estimates["slope"].estimate is None:
        texts.append(
            "The risks separate the outcomes completely, so the slope has no finite value."
        )
    if count := int(np.isin(risks.values, (0, 1)).sum()):
        texts.append(
            f"{writeup.capitalised(writeup.was(count, 'risk'))} exactly 0 or 1. For the slope, the "
            "intercept and the curve, these were moved halfway to the nearest other risk. If the "
            "risks are rounded, use the unrounded ones."
        )
    if fewer < _ENOUGH:
        texts.append(
            f"Only {fewer} subjects are known to have had the rarer outcome"
            f"{' by the horizon' if options.time else ''}. With fewer than {_ENOUGH}, even poor "
            "calibration can go unseen."
        )
    return list(map(Note, texts))


def censoring_warnings(sample: FollowUp, weights: CensoringWeights, options: Options) -> list[Note]:
    notes = follow_up.coding_warnings(sample, bool(options.positive))
    if (p := dependence_p(sample)) < follow_up.DEPENDENCE_P:
        text = "which biases the observed risk, the intercept and observed over expected"
        notes.append(Note(f"{follow_up.dependence(sample, p)}, {text}."))
    if (end := weights.exhausted_at()) < (options.at or 0):
        notes.append(Note(f"{follow_up.exhausted(sample, end)} Choose an earlier horizon."))
    return notes
