"""Tables of yes-or-no rules: one rule's counts and measures, and every cut-off's."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework import interval_methods
from rocdesk.analyses.shared.rules.wording import (
    condition,
    condition_at,
    edge_text,
    limits_text,
    looser_of,
)
from rocdesk.analyses.shared.tables import (
    by_columns,
    by_label,
    estimates_table,
    long_table,
    with_methods,
)
from rocdesk.arrays import Floats, defined
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.decisions.rules import Rules, positives
from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.proportions import COHORT, Counted, Measure, Prevalence
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import (
    Cell,
    Crosstab,
    Estimate,
    Interval,
    IntervalKind,
    Method,
    Number,
    SheetColumn,
    Style,
    Table,
)

RATES, OVERALL = ("sensitivity", "specificity"), ("accuracy", "diagnostic_odds_ratio")
# Each measure's name, column heading and format.
MEASURES: dict[str, tuple[str, str, Style]] = {
    "sensitivity": ("Sensitivity", "Sensitivity", "rate"),
    "specificity": ("Specificity", "Specificity", "rate"),
    "lr_positive": ("Positive likelihood ratio", "LR+", "ratio"),
    "lr_negative": ("Negative likelihood ratio", "LR−", "ratio"),
    "ppv": ("Positive predictive value", "PPV", "rate"),
    "npv": ("Negative predictive value", "NPV", "rate"),
    "accuracy": ("Overall accuracy", "Overall accuracy", "rate"),
    "diagnostic_odds_ratio": ("Diagnostic odds ratio", "Diagnostic odds ratio", "ratio"),
}
# A longer table of cut-offs has neither limits nor likelihood ratios.
MOST_WITH_LIMITS = 50_000
_MOST_CATEGORIES = 8
MODELLED = "These are the model's estimates, not the sample's shares."


def counts_at(sample: TwoGroups, cutoff: float) -> tuple[int, int, int, int]:
    """The positive cases and controls, and then all cases and controls."""
    false, found = (
        int(positives(each, sample.sign, np.array([cutoff]))[0]) for each in sample.groups
    )
    return found, false, sample.cases.size, sample.controls.size


def estimates_at(
    measures: Mapping[str, Measure], index: int, level: float, methods: Mapping[str, Method]
) -> dict[str, Estimate]:
    found = {}
    for name, measure in measures.items():
        value, lower, upper = defined(measure[:, index])
        kind: IntervalKind = "credible" if methods[name] == "equal-tailed" else "confidence"
        label = MEASURES[name][0]
        found[name] = Estimate(label, value, lower, upper, kind, level, method=methods[name])
    return found


def counted_estimates(
    found: int, false: int, cases: int, controls: int, prevalence: Prevalence, counted: Counted
) -> dict[str, Estimate]:
    fpr, sensitivity = np.array([[false / controls], [found / cases]])
    rule = fpr, sensitivity, controls, cases, prevalence
    measures = counted.measures(*rule) | counted.overall(*rule)
    return estimates_at(measures, 0, counted.level, counted.methods_at(prevalence))


def estimates_of(
    rules: Rules, corner: int, prevalence: Prevalence, level: float
) -> dict[str, Estimate]:
    """Every measure of the rule at one corner of the curve."""
    measures = rules.measures(np.array([corner]), prevalence, level, overall=True)
    return estimates_at(measures, 0, level, rules.methods(prevalence, level))


def crosstab(rules: Rules, corner: int, given: float | None = None) -> Crosstab:
    """Of the rule at a corner, in the words of the `given` cut-off if there is one."""
    sample = rules.sample
    if given is None:
        cutoff = float(rules.cutoffs[corner + (corner == rules.fpr.size - 1)])
        return Crosstab(condition_at(rules, corner), *counts_at(sample, cutoff))
    text = condition(sample.marker, sample.sign, given, given, sample.levels)
    return Crosstab(text, *counts_at(sample, given))


def cutoff_limits_text(sample: TwoGroups, cutoff: Estimate) -> str:
    lower = -math.inf if cutoff.lower is None else cutoff.lower
    upper = math.inf if cutoff.upper is None else cutoff.upper
    return limits_text(sample, lower, upper)


def rate_text(estimate: Estimate) -> str:
    return formats.with_interval(estimate, style="rate")


def prevalence_in(sample: TwoGroups, prevalence: Prevalence) -> float | None:
    """As a number."""
    return sample.cases.size / sample.size if prevalence == COHORT else prevalence


def prevalence_note(prevalence: Prevalence) -> str:
    if prevalence is None:
        return "Predictive values need a cohort, or a given prevalence."
    if prevalence == COHORT:
        return "Predictive values are for this cohort's own prevalence."
    return (
        f"Predictive values are for a prevalence of {formats.percent(prevalence)}, taken as known."
    )


def measures_table(title: str, estimates: Mapping[str, Estimate], note: str) -> Table:
    styles = {label: style for label, _, style in MEASURES.values()}
    return estimates_table(by_label(estimates), note, title, styles)


def rate_headline(rate: Estimate) -> Estimate:
    """A headline is otherwise written as a proportion, even where rates are in per cent."""
    if not vocabulary.current().percent:
        return rate
    limits = formats.cell(Interval(rate.lower, rate.upper, "rate"))
    text = f"{rate.label} {formats.rate(rate.estimate or 0)}"
    return replace(rate, text=text, limits_text=f"{formats.interval_name(rate)} {limits}")


def side_by_side(
    title: str, columns: Mapping[str, Mapping[str, Estimate]], note: str, key: str
) -> Table:
    """The `MEASURES` of several rules, a column each."""
    names = [name for name in MEASURES if any(name in own for own in columns.values())]
    rows = [
        [
            MEASURES[x][0],
            *(formats.with_interval(own[x], style=MEASURES[x][2]) for own in columns.values()),
        ]
        for x in names
    ]
    shown = [own[name] for name in names for own in columns.values()]
    title = f"{title}, with {formats.interval_name(shown[0])}s"
    return Table(title, ["", *columns], rows, with_methods(note, shown), wide=True, key=key)


def crossed(
    title: str, corner: str, counts: Mapping[str, Iterable[int]], columns: Sequence[str]
) -> Table:
    """Counts by the name of their row, with totals."""
    cells = np.array([list(row) for row in counts.values()])
    rows: list[list[Cell]] = [
        [name, *(Number(n, "count") for n in (*row, sum(row)))]
        for name, row in zip(
            [*counts, "Total"], [*cells.tolist(), cells.sum(axis=0).tolist()], strict=True
        )
    ]
    return Table(title, [corner, *columns, "Total"], rows)


def counts_table(found: int, false: int, cases: int, controls: int) -> Table:
    counts = {"Positive": (found, false), "Negative": (cases - found, controls - false)}
    return crossed("Subjects in this sample", "Test", counts, vocabulary.groups()[::-1])


def every_cutoff(rules: Rules, prevalence: Prevalence, level: float) -> Table:
    sample = rules.sample
    real = slice(1, rules.fpr.size - int(np.isinf(rules.cutoffs[-2])))
    heading = f"Positive if {'≥' if sample.sign > 0 else '≤'}"
    looser = rules.cutoffs[1:][real]
    if rules.draws:
        looser = np.array([looser_of(rules, corner) for corner in range(real.start, real.stop)])
    columns = [(heading, SheetColumn(rules.cutoffs[real], looser=looser))]
    if sample.levels:
        names = [edge_text(sample, cutoff) for cutoff in rules.cutoffs[real].tolist()]
        columns = [(heading, SheetColumn(texts=names))]
    note = prevalence_note(prevalence)
    if rules.fpr.size <= MOST_WITH_LIMITS:
        interval = formats.interval_heading(level, "credible" if rules.draws else "confidence")
        measures = rules.measures(np.arange(real.start, real.stop), prevalence, level)
        for name, (value, lower, upper) in measures.items():
            _, short, style = MEASURES[name]
            columns += [
                (short, SheetColumn(value, style)),
                (interval, SheetColumn(lower, style, upper)),
            ]
        note += (
            f" "
            f"{interval_methods.named(rules.methods(prevalence, level)[name] for name in measures)}"
        )
    else:
        fpr, sensitivity = rules.fpr[real], rules.sensitivity[real]
        values = {"Sensitivity": sensitivity, "Specificity": 1 - fpr}
        if share := prevalence_in(sample, prevalence):
            values["PPV"], values["NPV"] = proportions.predictive_values(fpr, sensitivity, share)
        columns += [(name, SheetColumn(each, "rate")) for name, each in values.items()]
        note += f" Above {MOST_WITH_LIMITS:,} cut-offs, limits are given for single cut-offs only."
    title = f"Every cut-off of {vocabulary.label_and_unit(sample.marker)}"
    return long_table(title, columns, note, key="every-cutoff")


def default_edges(sample: TwoGroups) -> Floats:
    """Each value of a marker that has few, and otherwise the pooled quintiles."""
    pooled = np.sort(np.concatenate(sample.groups), kind="stable")[:: sample.sign]
    starts = np.flatnonzero(pooled[1:] != pooled[:-1]) + 1
    if starts.size >= _MOST_CATEGORIES:
        fifths = np.searchsorted(starts, np.arange(1, 5) * pooled.size // 5)
        starts = np.unique(starts.take(fifths, mode="clip"))
    return pooled[starts]


def zones_table(
    title: str,
    sample: TwoGroups,
    edges: Sequence[float],
    names: Sequence[str],
    prevalence: Prevalence,
    counted: Counted,
    note: str,
) -> tuple[Table, list[Estimate]]:
    """Likelihood ratios of zones, from the healthiest. Each of `edges` starts one."""
    rising, (control_name, case_name) = sample.sign > 0, vocabulary.groups()
    counts = [
        -np.diff([values.size, *positives(values, sample.sign, np.array(edges)), 0])
        for values in sample.groups
    ]
    level, method = counted.level, counted.methods["lr_positive"]
    controls, cases = sample.controls.size, sample.cases.size
    ratios = counted.ratio(counts[1] / cases, cases, counts[0] / controls, controls)
    texts = [edge_text(sample, edge) for edge in edges]
    starts = [f"{'≥' if rising else '≤'} {text}" for text in texts]
    stops = [f"{'<' if rising else '>'} {text}" for text in texts]
    sides = [["", *starts], [*stops, ""]][:: sample.sign]
    zones = [" and ".join(filter(None, ends)) for ends in zip(*sides, strict=True)]
    columns: dict[str, Sequence[Cell]] = {"": names} if names else {}
    columns |= {
        f"Value of {vocabulary.label_and_unit(sample.marker)}": zones,
        case_name: [Number(n, "count") for n in counts[1].tolist()],
        control_name: [Number(n, "count") for n in counts[0].tolist()],
        "Likelihood ratio": [Number(each, "ratio") for each in ratios[0].tolist()],
        formats.interval_heading(level, "confidence"): [
            Interval(low, high, "ratio") for low, high in ratios[1:].T.tolist()
        ],
    }
    if share := prevalence_in(sample, prevalence):
        columns[f"Risk of {vocabulary.condition()}"] = [
            Number(p, "rate") for p in proportions.risk(ratios[0], share).tolist()
        ]
    estimates = [
        Estimate(
            f"Likelihood ratio of {vocabulary.label(sample.marker)} {zone}",
            value,
            low,
            high,
            level=level,
            method=method,
        )
        for zone, (value, low, high) in zip(zones, map(defined, ratios.T), strict=True)
    ]
    return by_columns(title, columns, f"{note} {interval_methods.named([method])}"), estimates
