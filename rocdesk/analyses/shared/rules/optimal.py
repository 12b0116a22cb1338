"""The best cut-off by each criterion, as estimates. `cutoffs` and `accuracy` both report these."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.shared.rules import tables, wording
from rocdesk.analyses.shared.rules.options import CriterionOptions
from rocdesk.analyses.shared.rules.source import CurveOptions
from rocdesk.analyses.shared.rules.tables import RATES, prevalence_in
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.decisions import optima
from rocdesk.models.decisions.optima import Criterion, Optimum
from rocdesk.models.decisions.rules import Rules
from rocdesk.models.intervals import proportions
from rocdesk.results import formats
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress


@dataclass(frozen=True, kw_only=True)
class Options(CriterionOptions, CurveOptions):
    """All that the choice of a cut-off depends on, but for the data."""


def criteria_of(sample: TwoGroups, options: Options) -> dict[str, tuple[str, Criterion]]:
    criteria = {
        "youden": ("Youden index", optima.YOUDEN),
        "corner": ("Closest to the corner", optima.CORNER),
        "rule_out": (
            f"Sensitivity ≥ {formats.target(options.sensitivity)}",
            optima.reaching("sensitivity", options.sensitivity),
        ),
        "rule_in": (
            f"Specificity ≥ {formats.target(options.specificity)}",
            optima.reaching("specificity", options.specificity),
        ),
    }
    if options.cost_ratio and (prevalence := prevalence_in(sample, options.predictive)):
        criteria["cost"] = ("Least cost", optima.least_cost(options.cost_ratio, prevalence))
    return criteria


def _cutoff_estimate(rules: Rules, corner: int, optimum: Optimum, options: Options) -> Estimate:
    """A limit beyond the data is None."""
    value, rule = float(rules.cutoffs[corner]), wording.corner_text(rules, corner)
    estimate = Estimate(
        "Cut-off",
        value if np.isfinite(value) else None,
        level=options.level,
        text=rule,
        method="cutoff-score" if optimum.counted else "cutoff-percentile",
    )
    if rules.draws or (options.bayesian_weights and not (optimum.counted or optimum.stood_in)):
        estimate = replace(estimate, interval="credible", method="equal-tailed")
    if optimum.ends is None:
        return estimate
    lower, upper = sorted(rules.cutoffs[list(optimum.ends)].tolist())
    text = wording.limits_text(rules.sample, lower, upper)
    return replace(
        estimate,
        lower=lower if np.isfinite(lower) else None,
        upper=upper if np.isfinite(upper) else None,
        limits_text=f"{formats.interval_name(estimate)} {text}",
    )


def optimum_estimates(
    rules: Rules, corner: int, optimum: Optimum, options: Options
) -> dict[str, Estimate]:
    """The rule's measures, which are those of any rule there, and its rates less their optimism."""
    level, sample = options.level, rules.sample
    measures = tables.estimates_of(rules, corner, options.predictive, level)
    corrected = {}
    if optimum.optimism:
        sizes = sample.cases.size, sample.controls.size
        optimisms = (0.0, 0.0) if rules.is_blind(corner) else optimum.optimism
        for name, optimism, n in zip(RATES, optimisms, sizes, strict=True):
            share = np.clip((measures[name].estimate or 0) - optimism, 0, 1)
            value, lower, upper = proportions.proportion(share, n, level).tolist()
            label = f"Optimism-corrected {name}"
            corrected[f"{name}_corrected"] = Estimate(
                label, value, lower, upper, level=level, method="wilson-corrected"
            )
    return {
        "cutoff": _cutoff_estimate(rules, corner, optimum, options),
        **measures,
        **corrected,
    }


def find_optima(rules: Rules, options: Options, progress: Progress) -> dict[str, Optimum]:
    """Always by every criterion: they share their resamples, so one alone would draw others."""
    criteria = {name: each for name, (_, each) in criteria_of(rules.sample, options).items()}
    return optima.optima(
        rules,
        criteria,
        options.level,
        options.replicates,
        options.seed,
        progress,
        options.bayesian_weights,
    )


def criterion_phrases(options: Options) -> dict[str, str]:
    """What a cut-off was chosen for, by criterion."""
    phrases = {
        "youden": "the highest Youden index (Youden, 1950)",
        "corner": "the shortest distance to the top left corner of the ROC plot",
        "rule_out": f"a sensitivity of at least {formats.target(options.sensitivity)} (rule-out)",
        "rule_in": f"a specificity of at least {formats.target(options.specificity)} (rule-in)",
    }
    if options.cost_ratio:
        phrases["cost"] = (
            f"the least expected cost, with a false negative costing {options.cost_ratio:g} times "
            "as much as a false positive"
        )
    return phrases
