"""The cut-offs of `accuracy`, applied unchanged to a validation set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.accuracy.overview.findings import Finding, fitted
from rocdesk.analyses.accuracy.overview.options import Options
from rocdesk.analyses.accuracy.overview.tables import ORDER, cell, sizes, sizes_heading
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared.figures.roc import area_caption, roc_figure, with_rules
from rocdesk.analyses.shared.rules import tables as rule_tables
from rocdesk.analyses.shared.rules.tables import MEASURES, RATES, rate_text
from rocdesk.analyses.shared.tables import with_methods
from rocdesk.data.samples.markers import Markers
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curves import Roc
from rocdesk.models.intervals.proportions import Counted
from rocdesk.results import formats
from rocdesk.results.figures import Figure, Points
from rocdesk.results.tree import Cell, Estimate, Section, Table
from rocdesk.task import Progress

_MOST_DRAWN = 4


@dataclass(frozen=True)
class Frozen:
    """`estimates` has the "auc" and the rule's measures in the new `sample`."""

    derived: Finding
    sample: TwoGroups
    roc: Roc
    estimates: dict[str, Estimate]


def _as_printed(found: Finding, is_strict: bool) -> float:
    """The threshold of the rule in the words that are reported.

    Rounding it changed nobody's result in the derivation set, but can in new subjects.
    """
    if found.named is None:
        return found.threshold
    return (
        float(np.nextafter(found.named, found.sample.sign * np.inf)) if is_strict else found.named
    )


def applied(
    findings: Sequence[Finding], other: Markers, options: Options, progress: Progress
) -> list[Frozen]:
    counted, found = Counted(options.level, options.classical), []
    for derived, sample in zip(findings, other.samples.values(), strict=True):
        counts = rule_tables.counts_at(sample, _as_printed(derived, options.is_strict))
        rates = rule_tables.counted_estimates(*counts, options.predictive, counted)
        fit = fitted(sample, None, options, progress)
        found.append(Frozen(derived, sample, fit.roc, {"auc": fit.auc, **rates}))
    return found


def _table(frozen: Sequence[Frozen]) -> Table:
    rows: list[list[Cell]] = []
    shown: list[Estimate] = []
    for each in frozen:
        derived, names = each.derived, ["auc", *(x for x in ORDER if x in each.estimates)]
        rows.append(
            [
                f"{derived.label} {derived.condition}",
                sizes_heading(),
                sizes(derived.sample),
                sizes(each.sample),
            ]
        )
        for name in names:
            label, _, style = MEASURES.get(name, ("AUC", "", "proportion"))
            pair = derived.estimates[name], each.estimates[name]
            rows.append(["", label, *(cell(x, style, "confidence") for x in pair)])
            shown += pair
    note = (
        "Each cut-off comes from the derivation set alone. In the validation set, its rates are "
        "counted."
    )
    title = (
        "Derivation and validation, with "
        f"{formats.interval_name(frozen[0].estimates['sensitivity'])}s"
    )
    columns = ["Rule", "Measure", "Derivation", "Validation"]
    return Table(title, columns, rows, with_methods(note, shown), wide=True, key="validation")


def _figure(each: Frozen) -> Figure:
    derived = each.derived
    areas = {"Derivation": derived.estimates["auc"], "Validation": each.estimates["auc"]}
    figure = roc_figure(
        f"validation-by-{derived.sample.marker}",
        f"ROC curves of {derived.label}",
        "",
        dict(zip(areas, (derived.fit.roc, each.roc), strict=True)),
        f"Dots mark the derived cut-off. {area_caption(areas.values())}",
        areas=areas,
        shown_as={name: name for name in areas},
    )
    dots = []
    for style, own in enumerate((derived.estimates, each.estimates)):
        sensitivity, specificity = (np.array([own[name].estimate], float) for name in RATES)
        dots.append(Points(1 - specificity, sensitivity, style=style, large=True, is_summary=True))
    figure = replace(figure, marks=[*figure.marks, *dots], qualifier=derived.label)
    return with_rules(figure, dict.fromkeys(areas, derived.sample))


def section(frozen: Sequence[Frozen]) -> Section:
    return Section("Validation", [_table(frozen), *map(_figure, frozen[:_MOST_DRAWN])])


def findings(frozen: Sequence[Frozen]) -> str:
    return writeup.paragraph(
        *(
            f"In the validation set, the AUC of {each.derived.label} was "
            f"{writeup.stated(each.estimates['auc'])}, and the cut-off {each.derived.condition} "
            f"had a sensitivity of {rate_text(each.estimates['sensitivity'])} and a specificity of "
            f"{rate_text(each.estimates['specificity'])}."
            for each in frozen[:_MOST_DRAWN]
        )
    )
