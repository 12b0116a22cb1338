"""Corrected ROC curves, and the rules that are read from them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared import cautions
from rocdesk.analyses.shared.corrected import common
from rocdesk.analyses.shared.figures.roc import (
    area_caption,
    band_caption,
    positive_rule,
    roc_figure,
    with_rules,
)
from rocdesk.analyses.shared.rules import optimal, sentences, wording
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.tables import estimates_table, with_methods
from rocdesk.data.samples.panel import Series
from rocdesk.data.samples.partly_verified.predictors import Predictor
from rocdesk.data.samples.partly_verified.sample import PartlyVerified
from rocdesk.data.samples.roles import finite_numbers
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.data.table.table import Table as Data
from rocdesk.models.intervals.proportions import COHORT, Prevalence
from rocdesk.models.ranks import empirical
from rocdesk.models.verification.accuracy import Corrected
from rocdesk.results import formats
from rocdesk.results.figures import Figure, Points
from rocdesk.results.tree import Block, Cell, Estimate, Note, Result, Section, Table

CRITERIA = ("sensitivity", "specificity", "cost_ratio", "replicates", "cutoff")
_CHOSEN = "A cut-off that was chosen on these data may do worse in new subjects."


def graded(
    table: Data, samples: Sequence[TwoGroups], cutoffs: Iterable[float] = ()
) -> tuple[list[Sequence[str]], list[Predictor]]:
    """As a `Grading` returns."""
    coding, edges = samples[0].coding, list(cutoffs)
    return [coding.controls, coding.cases], [
        Predictor.of_numbers(x.marker, finite_numbers(table, x.marker), x.sign, x.levels, edges)
        for x in samples
    ]


def measures(fit: Corrected, zones: Sequence[Any], prevalence: Prevalence) -> dict[str, Estimate]:
    found = fit.measures(zones, prevalence)
    return {name: replace(x, label=rule_tables.MEASURES[name][0]) for name, x in found.items()}


def cutoff_estimate(fit: Corrected, sample: TwoGroups, edge: int, ends: Sequence[int]) -> Estimate:
    (value, looser), limits = fit.cutoff(edge), sorted(fit.cutoff(end)[0] for end in ends)
    text = wording.rule_text(sample.marker, sample.sign, value, looser, sample.levels)
    found, lower, upper = (x if np.isfinite(x) else None for x in (value, *limits))
    estimate = Estimate(
        "Cut-off", found, lower, upper, level=fit.level, text=text, method="cutoff-verified"
    )
    shown = f"{formats.interval_name(estimate)} {wording.limits_text(sample, *limits)}"
    return replace(estimate, limits_text=shown)


@dataclass(frozen=True)
class Rule:
    """`estimates` has the "cutoff" and its measures. If chosen, it has a criterion and `limits`."""

    heading: str
    estimates: Mapping[str, Estimate]
    why: str = ""
    limits: str = ""

    @property
    def text(self) -> str:
        return self.estimates["cutoff"].text or ""


@dataclass(frozen=True)
class Marker:
    fit: Corrected
    verified: TwoGroups

    def fixed(self, cutoff: float, options: optimal.Options, in_advance: bool = True) -> Rule:
        sample, fit = self.verified, self.fit
        text = wording.rule_text(sample.marker, sample.sign, cutoff, cutoff, sample.levels)
        when = "fixed in advance" if in_advance else "chosen on these data"
        rule = Estimate("Cut-off", cutoff, level=fit.level, text=text, limits_text=when)
        own = measures(fit, fit.zones(fit.edge_at(cutoff)), options.predictive)
        return Rule(when.capitalize(), {"cutoff": rule, **own})

    def chosen(self, options: optimal.Options, only: str = "") -> dict[str, Rule]:
        """By each criterion. A cohort's prevalence is the corrected one."""
        fit, rules, priced = self.fit, {}, options
        if options.predictive == COHORT:
            priced = replace(options, prevalence=fit.prevalence)
        for name, (label, criterion) in optimal.criteria_of(self.verified, priced).items():
            if only in ("", name):
                edge = fit.best(criterion)
                ends = fit.edge_limits(criterion, edge)
                own = {"cutoff": cutoff_estimate(fit, self.verified, edge, ends)}
                own |= measures(fit, fit.zones(edge), options.predictive)
                limits = f" ({rule_tables.cutoff_limits_text(self.verified, own['cutoff'])})"
                rules[name] = Rule(label, own, optimal.criterion_phrases(options)[name], limits)
        return rules


def _figure(markers: Sequence[Marker], areas: Sequence[Estimate], rules: Sequence[Rule]) -> Figure:
    samples, first = {x.verified.marker: x.verified for x in markers}, markers[0].verified
    figure = roc_figure(
        "roc",
        "Corrected ROC curve" + "s" * (len(markers) > 1),
        positive_rule(first),
        {x.verified.marker: x.fit.roc() for x in markers},
        writeup.paragraph(
            rules and ("Dots mark the cut-offs." if rules[1:] else "The dot marks the cut-off."),
            markers[1:] and area_caption(areas),
        ),
        levels=first.levels,
        about_bands="" if markers[1:] else band_caption(areas[0].level, "confidence"),
        areas=dict(zip(samples, areas, strict=True)),
    )
    dots = []
    for place, rule in enumerate(rules):
        hit, clear = (np.array([rule.estimates[x].estimate]) for x in rule_tables.RATES)
        dots.append(Points(1 - clear, hit, style=place % len(markers), large=True, is_summary=True))
    return with_rules(replace(figure, marks=[*figure.marks, *dots]), samples)


def _areas_table(markers: Sequence[Marker], areas: Sequence[Estimate]) -> Table:
    plain = [empirical.fit(x.verified, x.fit.level).auc for x in markers]
    if len(markers) == 1:
        alone = {common.CORRECTED: areas[0], common.UNCORRECTED: replace(plain[0], p_value=None)}
        return estimates_table(alone, common.NOTE, key="areas")
    rows: list[list[Cell]] = [
        [marker.verified.marker_label, *map(formats.with_interval, pair)]
        for marker, *pair in zip(markers, areas, plain, strict=True)
    ]
    title = f"Area under the curve, with {formats.interval_name(areas[0])}s"
    columns = ["", common.CORRECTED, common.UNCORRECTED]
    return Table(title, columns, rows, with_methods(common.NOTE, areas), wide=True, key="areas")


def _rules_table(rules: Sequence[Rule], prevalence: Prevalence, key: str) -> Table:
    names = [x for x in rules[0].estimates if x != "cutoff" and x not in rule_tables.OVERALL]
    rows: list[list[Cell]] = [
        [
            rule.heading,
            rule.text.removeprefix("Positive if ") + rule.limits,
            *(
                formats.with_interval(rule.estimates[x], style=rule_tables.MEASURES[x][2])
                for x in names
            ),
        ]
        for rule in rules
    ]
    shown = [rule.estimates[name] for name in (*names, "cutoff") for rule in rules]
    note = writeup.paragraph(
        any(x.why for x in rules) and _CHOSEN, rule_tables.prevalence_note(prevalence)
    )
    title = f"Corrected accuracy at the cut-offs, with {formats.interval_name(shown[0])}s"
    columns = ["Cut-off", "Positive if", *(rule_tables.MEASURES[name][1] for name in names)]
    return Table(title, columns, rows, with_methods(note, shown), wide=True, key=key)


def _rule_findings(rule: Rule) -> str:
    how = f"chosen for {rule.why}" if rule.why else rule.heading.lower()
    opening = f"For the rule “{writeup.in_sentence(rule.text)}”, {how}, the corrected sensitivity"
    return sentences.accuracy(rule.estimates, opening)


def _directions(markers: Sequence[Marker], areas: Sequence[Estimate], options: Any) -> list[Note]:
    if len(markers) == 1:
        return cautions.direction(markers[0].verified, areas[0])
    backwards = (x.verified for x, y in zip(markers, areas, strict=True) if (y.estimate or 0) < 0.5)
    return [
        cautions.reversed_series(Series(x.marker, x, x.groups, x.marker_label), options.opposite)
        for x in backwards
    ]


def result_of(
    sample: PartlyVerified[Any],
    markers: Sequence[Marker],
    rules: Sequence[Rule],
    options: Any,
    key: str = "accuracy",
) -> tuple[Result, list[Estimate]]:
    """The result, which lacks its estimates and headline; and the areas.

    There is a rule for each marker, or any number for one, of which the first is reported. A
    manuscript finds their table by its `key`.
    """
    areas = [replace(each.fit.area(), label="Corrected AUC") for each in markers]
    labels = [each.verified.marker_label for each in markers]
    reported, prevalence = rules[: len(markers)], options.predictive if rules else None
    blocks: list[Block] = [_figure(markers, areas, reported), _areas_table(markers, areas)]
    blocks += [_rules_table(rules, prevalence, key)] if rules else []
    told = [
        f"The corrected AUC of {label} was {text}."
        for label, text in zip(labels, writeup.in_turn(areas), strict=True)
    ]
    summary = "The curves are those of all who were tested."
    if len(reported) == 1:
        summary = "{}: sensitivity {} and specificity {}.".format(
            rules[0].text,
            *(rule_tables.rate_text(rules[0].estimates[x]) for x in rule_tables.RATES),
        )
    elif len(markers) == 1:
        summary = "The curve is that of all who were tested."
    result = Result(
        title=f"Accuracy of {writeup.labels(x.verified.marker for x in markers)}",
        summary=summary,
        estimates={},
        headline=None,
        sections=[Section("Accuracy", blocks)],
        warnings=_directions(markers, areas, options),
        methods=writeup.paragraph(
            writeup.design(markers[0].verified),
            *(writeup.direction(x.verified.marker, x.verified.sign) for x in markers[1:]),
            any(x.why for x in reported)
            and "Cut-offs were chosen on the corrected curve, with no allowance for the optimism "
            "of that choice.",
            sentences.predictive_values(prevalence),
        ),
        findings=writeup.paragraph(*told, *map(_rule_findings, reported)),
    )
    return common.finished(result, sample, markers[0].fit, options), areas
