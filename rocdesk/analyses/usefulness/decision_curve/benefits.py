"""The net benefit of each marker at each threshold, whatever the outcome and the curve."""

from dataclasses import dataclass, field, replace

import numpy as np

from rocdesk.analyses.shared.rules import source, wording
from rocdesk.analyses.usefulness.decision_curve.options import Options, markers_of
from rocdesk.arrays import Floats
from rocdesk.data.samples.follow_up import FollowUp, FollowUps
from rocdesk.data.samples.panel import Panel
from rocdesk.models.core.outcomes import Outcomes
from rocdesk.models.decisions.rules import Rules
from rocdesk.models.intervals.proportions import Measure
from rocdesk.models.prediction import net_benefit
from rocdesk.models.prediction.net_benefit import Benefit
from rocdesk.models.survival.censoring_weights import CensoringWeights, risk_by
from rocdesk.results.tree import Note
from rocdesk.task import Progress


@dataclass(frozen=True)
class Benefits:
    """By marker. `differences` are the first's benefit less each other's. `rule_texts` are for the
    thresholds that were asked for, and `rules` those of the first marker of two groups.
    """

    curves: dict[str, Benefit]
    differences: dict[str, Measure]
    rule_texts: dict[str, list[str]]
    prevalence: float
    rules: Rules | None = None
    warnings: list[Note] = field(default_factory=list)


def _rule_text(sample: FollowUp, cutoff: float) -> str:
    """In the words of the nearest value that is treated."""
    values = sample.sign * sample.values
    treated = values >= sample.sign * cutoff
    nearest = values[treated].min(initial=np.inf) if not treated.all() else -np.inf
    looser = values[~treated].max(initial=-np.inf)
    return wording.rule_text(
        sample.marker, sample.sign, sample.sign * nearest, sample.sign * looser
    )


def _censored(
    sample: FollowUps, thresholds: Floats, asked: list[int], options: Options, progress: Progress
) -> Benefits:
    horizon, names, reached, texts = options.at or 0.0, [], [], {}
    for each in sample.markers:
        cutoffs = thresholds
        if options.risk == "logistic":
            outcomes = CensoringWeights(each, stratified=True).outcomes(horizon)
            cutoffs = net_benefit.logistic_cutoffs(each, each.values, outcomes, thresholds, None)
        names.append(each.marker)
        reached.append(net_benefit.passed(each.values, cutoffs, each.sign))
        texts[each.marker] = [_rule_text(each, cutoffs[place]) for place in asked]
    first = sample.markers[0]
    curves, gaps = net_benefit.censored(
        first, reached, horizon, thresholds, options.level, progress
    )
    return Benefits(
        dict(zip(names, curves, strict=True)),
        dict(zip(names[1:], gaps, strict=True)),
        texts,
        risk_by(first, horizon),
    )


def _uncensored(
    sample: Panel, thresholds: Floats, asked: list[int], options: Options, progress: Progress
) -> Benefits:
    level, given = options.level, options.prevalence
    is_case = np.repeat([False, True], [each.size for each in sample.rows])
    curves, reached, texts, warnings, all_rules = {}, {}, {}, [], []
    for series, (_, values) in zip(sample.series, markers_of(sample), strict=True):
        own, name, cutoffs = series.sample, series.name, thresholds
        rules, notes = source.rules_of(own, options, progress)
        if options.risk == "logistic":
            outcomes = Outcomes.known(is_case)
            cutoffs = net_benefit.logistic_cutoffs(own, values, outcomes, thresholds, given)
        corners, reached[name] = (
            rules.corners_at(cutoffs),
            net_benefit.passed(values, cutoffs, own.sign),
        )
        curves[name] = (
            net_benefit.counted(reached[name], is_case, thresholds, given, level)
            if options.method == "empirical"
            else net_benefit.posterior(
                rules, corners, thresholds, given, level, options.seed, progress
            )
        )
        texts[name] = [wording.corner_text(rules, corners[place]) for place in asked]
        is_alone = len(sample.series) == 1 and not options.opposite
        warnings += notes if is_alone else [Note(f"{series.label}: {x.text}") for x in notes]
        all_rules.append(rules)
    first, *others = reached
    gaps = {
        name: net_benefit.difference(
            reached[first], reached[name], is_case, thresholds, given, level
        )
        for name in others
    }
    warnings += source.prevalence_warning(all_rules[0].sample, options)
    return Benefits(curves, gaps, texts, given or float(is_case.mean()), all_rules[0], warnings)


def benefits(
    sample: Panel | FollowUps,
    thresholds: Floats,
    asked: list[int],
    options: Options,
    progress: Progress,
) -> Benefits:
    if isinstance(sample, FollowUps):
        found = _censored(sample, thresholds, asked, options, progress)
    else:
        found = _uncensored(sample, thresholds, asked, options, progress)
    if options.risk != "given":
        return found
    cutoffs = thresholds[asked].tolist()
    texts = {name: [wording.rule_text(name, 1, x, x) for x in cutoffs] for name in found.curves}
    return replace(found, rule_texts=texts)
