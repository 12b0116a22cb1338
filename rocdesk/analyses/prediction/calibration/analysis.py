"""The `calibration` analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.prediction import common
from rocdesk.analyses.prediction.calibration import text
from rocdesk.analyses.prediction.calibration.options import Options, Risks, prepare
from rocdesk.analyses.prediction.calibration.recalibration import recalibration
from rocdesk.analyses.shared.follow_up import when
from rocdesk.analyses.shared.tables import (
    by_columns,
    estimates_table,
    interval_columns,
    rate_limits,
    with_methods,
)
from rocdesk.data.samples.follow_up import FollowUp
from rocdesk.models.core.outcomes import Outcomes
from rocdesk.models.prediction import calibration, logistic
from rocdesk.models.ranks import empirical
from rocdesk.models.survival.censoring_weights import CensoringWeights, risk_by
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Estimate, Interval, Number, Result, Section, Style, Table
from rocdesk.results.vocabulary import label
from rocdesk.task import Progress

_ROWS: dict[str, tuple[str, Style]] = {
    "expected": ("Mean predicted risk", "rate"),
    "observed": ("Observed risk", "rate"),
    **{name: common.MEASURES[name] for name in ("observed_expected", "intercept", "slope")},
    "slope_at_horizon": ("Slope at the horizon alone", "thousandths"),
    "ici": ("Integrated calibration index", "proportion"),
    "e90": ("E90", "proportion"),
    **{name: common.MEASURES[name] for name in ("brier", "brier_scaled", "auc")},
}
_NOTE = (
    "Ideally the intercept is 0, and the slope and observed / expected are 1. The index is the "
    "mean distance of the curve from the ideal, and E90 its 90th percentile. A lower Brier score "
    "is better; the scaled one is the share by which it beats giving everybody the same risk."
)


def _as_headline(slope: Estimate) -> Estimate:
    limits = formats.cell(Interval(slope.lower, slope.upper, "thousandths"))
    value = formats.cell(Number(slope.estimate, "thousandths"))
    named = None if slope.lower is None else f"{formats.interval_name(slope)} {limits}"
    return replace(slope, text=f"{slope.label} {value}", limits_text=named)


def _measures_table(estimates: Mapping[str, Estimate], note: str) -> Table:
    rows = {each.label: each for each in estimates.values()}
    return estimates_table(rows, note, "Calibration and accuracy", dict(_ROWS.values()), "measures")


def _groups_table(groups: common.Groups) -> Table:
    observed = [each for *_, each in groups]
    columns: dict[str, Sequence[Cell]] = {
        "Group": [str(place) for place in range(1, len(groups) + 1)],
        "Subjects": [Number(size, "count") for size, *_ in groups],
        "Predicted": [Number(risk, "rate") for _, risk, _ in groups],
        "Observed": [Number(each.estimate, "rate") for each in observed],
        **interval_columns(observed, rate_limits(observed)),
    }
    return by_columns("Groups of similar risk", columns, with_methods("", observed))


def run(risks: Risks, options: Options, progress: Progress) -> Result:
    level, values, subjects, strata, at = options.level, risks.values, risks.subjects, 0, ""
    scores, note, warnings = logistic.log_odds(calibration.held_inside(values)), _NOTE, []
    if isinstance(subjects, FollowUp):
        horizon, weights = options.at or 0.0, CensoringWeights(subjects, options.stratifies)
        outcomes, auc = weights.outcomes(horizon), weights.at(horizon, level).auc
        found, observed = (
            calibration.at_horizon(subjects, horizon, level),
            risk_by(subjects, horizon),
        )
        strata, at = len(weights.strata), f" at {when(subjects, horizon)}"
        found.estimates["slope_at_horizon"] = calibration.logistic_line(scores, outcomes, level)[0]
        note += f" Censoring weights are {'by strata of the risk' if strata > 1 else 'pooled'}."
        warnings = text.censoring_warnings(subjects, weights, options)
    else:
        sample = subjects.series[0].sample
        is_case = np.repeat([False, True], [each.size for each in sample.groups])
        outcomes, observed = Outcomes.known(is_case), float(is_case.mean())
        auc = empirical.area_estimate(empirical.segments(sample), level)
        found = calibration.of_log_odds(scores, is_case, level)
    progress.check()
    smooth, groups = (
        calibration.smooth(values, outcomes, level),
        calibration.by_group(values, outcomes, level),
    )
    plain = {"expected": float(values.mean()), "observed": observed}
    if smooth:
        plain |= {"ici": float(smooth.gaps.mean()), "e90": float(np.quantile(smooth.gaps, 0.9))}
    unnamed = found.estimates | {name: Estimate("", x, level=level) for name, x in plain.items()}
    unnamed |= {
        "brier": calibration.brier(values, outcomes).as_share("", level),
        "brier_scaled": calibration.scaled_brier(values, outcomes).by_wald("", level),
        "auc": replace(options.area(auc), p_value=None),
    }
    estimates = {x: replace(unnamed[x], label=row[0]) for x, row in _ROWS.items() if x in unnamed}
    estimates["slope"] = _as_headline(estimates["slope"])
    cases = int(outcomes.happened.sum())
    fewer = min(cases, int(np.count_nonzero(outcomes.weights)) - cases)
    moved, formulas = recalibration(risks, found, options)
    figure = common.calibration_figure(values, smooth, groups, level, f"Calibration{at}")
    return Result(
        title=f"Calibration of {label(risks.name)}{at}",
        summary=text.summary(estimates),
        estimates=estimates,
        headline="slope",
        sections=[
            Section("Calibration", [figure, _measures_table(estimates, note)]),
            Section("By group", [_groups_table(groups)]),
            moved,
        ],
        warnings=[*text.warnings(risks, estimates, fewer, options), *warnings],
        details={"formulas": formulas},
        methods=text.methods(risks, smooth, strata, options),
        findings=text.findings(risks, estimates),
    )


ANALYSIS = Analysis(
    name="calibration",
    question=common.HOLDS,
    method="Calibration of predicted risks",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=logistic.rehearse,
    is_quick=lambda risks, options: risks.values.size <= 500_000,
    score_inputs=("marker",),
)
