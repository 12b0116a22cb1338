"""Tables of yes-or-no rules: one rule's counts and measures, and every cut-off's."""

from collections.abc import Mapping, Sequence

import numpy as np

from rocdesk.analyses.framework import interval_methods
from rocdesk.analyses.shared.rules.wording import edge_text, looser_of
from rocdesk.analyses.shared.tables import by_columns, by_label, estimates_table, long_table
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.decisions.rules import Rules, positives
from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.proportions import Counted, Measure
from rocdesk.results import formats
from rocdesk.results.tree import (
    Cell,
    Estimate,
    Interval,
    IntervalKind,
    Method,
    Number,
    SheetColumn,
    Style,
    Table,
)

RATES = ("sensitivity", "specificity")
# Each measure's name, column heading and format.
MEASURES: dict[str, tuple[str, str, Style]] = {
    "sensitivity": ("Sensitivity", "Sensitivity", "proportion"),
    "specificity": ("Specificity", "Specificity", "proportion"),
    "lr_positive": ("Positive likelihood ratio", "LR+", "ratio"),
    "lr_negative": ("Negative likelihood ratio", "LR−", "ratio"),
    "ppv": ("Positive predictive value", "PPV", "proportion"),
    "npv": ("Negative predictive value", "NPV", "proportion"),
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


def _defined(values: Floats) -> list[float | None]:
    return [None if np.isnan(x) else float(x) for x in values]


def estimates_at(
    measures: Mapping[str, Measure], index: int, level: float, methods: Mapping[str, Method]
) -> dict[str, Estimate]:
    found = {}
    for name, measure in measures.items():
        value, lower, upper = _defined(measure[:, index])
        kind: IntervalKind = "credible" if methods[name] == "equal-tailed" else "confidence"
        label = MEASURES[name][0]
        found[name] = Estimate(label, value, lower, upper, kind, level, method=methods[name])
    return found


def counted_estimates(
    found: int, false: int, cases: int, controls: int, prevalence: float | None, counted: Counted
) -> dict[str, Estimate]:
    fpr, sensitivity = np.array([[false / controls], [found / cases]])
    measures = counted.measures(fpr, sensitivity, controls, cases, prevalence)
    return estimates_at(measures, 0, counted.level, counted.methods)


def prevalence_note(prevalence: float | None) -> str:
    if prevalence is None:
        return "For predictive values, give the prevalence where the test will be used."
    return (
        f"Predictive values are for a prevalence of {formats.percent(prevalence)}, taken as known."
    )


def measures_table(title: str, estimates: Mapping[str, Estimate], note: str) -> Table:
    styles = {label: style for label, _, style in MEASURES.values()}
    return estimates_table(by_label(estimates), note, title, styles)


def counts_table(found: int, false: int, cases: int, controls: int) -> Table:
    counts = {
        "Positive": (found, false),
        "Negative": (cases - found, controls - false),
        "Total": (cases, controls),
    }
    rows: list[list[Cell]] = [
        [name, *(Number(n, "count") for n in (*pair, sum(pair)))] for name, pair in counts.items()
    ]
    return Table("Subjects in this sample", ["Test", "Cases", "Controls", "Total"], rows)


def every_cutoff(rules: Rules, prevalence: float | None, level: float) -> Table:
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
        note += f" {interval_methods.named(rules.methods(level)[name] for name in measures)}"
    else:
        fpr, sensitivity = rules.fpr[real], rules.sensitivity[real]
        values = {"Sensitivity": sensitivity, "Specificity": 1 - fpr}
        if prevalence is not None:
            values["PPV"], values["NPV"] = proportions.predictive_values(
                fpr, sensitivity, prevalence
            )
        columns += [(name, SheetColumn(each)) for name, each in values.items()]
        note += f" Above {MOST_WITH_LIMITS:,} cut-offs, limits are given for single cut-offs only."
    return long_table(f"Every cut-off of {sample.marker}", columns, note)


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
    prevalence: float | None,
    counted: Counted,
    note: str,
) -> tuple[Table, list[Estimate]]:
    """Likelihood ratios of zones, from the healthiest. Each of `edges` starts one."""
    rising = sample.sign > 0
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
        f"Value of {sample.marker}": zones,
        "Cases": [Number(n, "count") for n in counts[1].tolist()],
        "Controls": [Number(n, "count") for n in counts[0].tolist()],
        "Likelihood ratio": [Number(each, "ratio") for each in ratios[0].tolist()],
        formats.interval_heading(level, "confidence"): [
            Interval(low, high, "ratio") for low, high in ratios[1:].T.tolist()
        ],
    }
    if prevalence is not None:
        columns["Risk of disease"] = [
            Number(p, "proportion") for p in proportions.risk(ratios[0], prevalence).tolist()
        ]
    estimates = [
        Estimate(
            f"Likelihood ratio of {sample.marker} {zone}",
            value,
            low,
            high,
            level=level,
            method=method,
        )
        for zone, (value, low, high) in zip(zones, map(_defined, ratios.T), strict=True)
    ]
    return by_columns(title, columns, f"{note} {interval_methods.named([method])}"), estimates
