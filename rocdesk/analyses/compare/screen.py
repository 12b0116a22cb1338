"""The `screen` analysis."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.compare.options import Options as CompareOptions
from rocdesk.analyses.framework import interval_methods, writeup
from rocdesk.analyses.framework.analysis import Analysis, Level
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared.figures.forest import areas_forest
from rocdesk.analyses.shared.sentences import empirical as empirical_text
from rocdesk.analyses.shared.tables import long_table
from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import PanelRoles, Screen, screened
from rocdesk.data.text.lists import listed
from rocdesk.errors import InputError
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import comparison, empirical
from rocdesk.options import option
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted, interval_heading, percent
from rocdesk.results.tree import Estimate, Note, Result, Section, SheetColumn
from rocdesk.task import Progress

QUESTION = "Which test is better?"
_MOST_NAMED = 3


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, Level, PanelRoles):
    marker: tuple[str, ...] = option(
        "columns",
        "Markers",
        "If none is chosen, every column of numbers is a marker.",
        default=(),
        optional=True,
    )


def _areas(
    screen: Screen, options: Options | CompareOptions, progress: Progress
) -> dict[str, tuple[Estimate, int, int]]:
    """Each usable marker's AUC, controls and cases, from the smallest p to the largest."""
    rows = [np.flatnonzero(screen.status.codes == group) for group in range(2)]
    found = {}
    for index, (name, values) in enumerate(screen.columns.items()):
        progress.check()
        if index % 200 == 0:
            progress.report(index / len(screen.columns), "Ranking the markers")
        groups = [own[~np.isnan(own)] for own in (values[each] for each in rows)]
        if min(own.size for own in groups) < 2:
            continue
        curve = empirical.segments(screen.status.sample(name, groups, screen.signs[name]))
        if curve.cutoffs.size > 1:
            found[name] = (
                options.area(empirical.area_estimate(curve, options.level)),
                groups[0].size,
                groups[1].size,
            )
    return dict(sorted(found.items(), key=lambda item: item[1][0].p_value or 0.0))


def _methods(screen: Screen) -> str:
    gaps = screen.n["excluded"] or any(np.isnan(each).any() for each in screen.columns.values())
    return writeup.paragraph(
        writeup.coding(screen.status),
        writeup.directions(screen.signs),
        gaps
        and f"Each marker was analysed in the subjects for whom both it and {writeup.the_status()} "
        "were known.",
        empirical_text.ESTIMATED,
        "Markers were ranked by the two-sided test against an AUC of 0.5 that goes with their "
        "interval, and p values were adjusted to control the false discovery rate (Benjamini and "
        "Hochberg, 1995). The intervals do not allow for the selection of the best markers.",
    )


def _discoveries(rates: Floats, level: float, verb: str) -> str:
    return (
        f"At a false discovery rate of {percent(round(1 - level, 6))}, the AUC {verb} from 0.5 "
        f"for {np.count_nonzero(rates <= 1 - level):,} of {counted(rates.size, 'marker')}."
    )


def _findings(screen: Screen, areas: dict[str, Estimate], rates: Floats, level: float) -> str:
    best = list(areas.items())[:_MOST_NAMED]
    texts = [
        f"{vocabulary.label(name)}, with an AUC of {writeup.stated(auc)}" for name, auc in best
    ]
    unusable = len(screen.columns) - len(areas)
    return writeup.paragraph(
        writeup.included(screen.n),
        _discoveries(rates, level, "differed"),
        f"The evidence was strongest for {'; then '.join(texts)}.",
        unusable
        and f"A further {writeup.was(unusable, 'marker')} left out for having too few values or no "
        "variation.",
    )


def run(screen: Screen, options: Options | CompareOptions, progress: Progress) -> Result:
    level = options.level
    found = _areas(screen, options, progress)
    unusable = [name for name in screen.columns if name not in found]
    reason = "too few values in a group, or no variation"
    if not found:
        raise InputError(
            f"No marker can be analysed. Each has {reason}: {listed(unusable)}. Pick other columns."
        )
    left_out = listed([vocabulary.label(name) for name in unusable])
    areas = {name: auc for name, (auc, _, _) in found.items()}
    labelled = {vocabulary.label(name): auc for name, auc in areas.items()}
    control_name, case_name = vocabulary.groups()
    value, lower, upper, p, controls, cases = np.array(
        [(a.estimate, a.lower, a.upper, a.p_value, *sizes) for a, *sizes in found.values()]
    ).T
    rates = comparison.adjusted(p, "fdr")
    table = long_table(
        "Accuracy of each marker",
        [
            ("Marker", SheetColumn(texts=list(labelled))),
            (control_name, SheetColumn(controls, "count")),
            (case_name, SheetColumn(cases, "count")),
            ("AUC", SheetColumn(value)),
            (interval_heading(level, "confidence"), SheetColumn(lower, upper=upper)),
            ("p", SheetColumn(p, "p")),
            ("False discovery rate", SheetColumn(rates, "p")),
        ],
        "Each p value is two-sided, against an AUC of 0.5, and the false discovery rate is "
        "Benjamini and Hochberg's. An AUC below 0.5 indicates the opposite direction. The "
        "intervals do not allow for selection, so the best markers' AUCs are optimistic. "
        + interval_methods.note(areas.values()),
        ranked=True,
    )
    return Result(
        title=f"{counted(len(found), 'marker')} ranked by their evidence",
        summary=_discoveries(rates, level, "differs"),
        estimates={f"auc[{name}]": auc for name, auc in areas.items()},
        headline=None,
        sections=[
            Section(
                "Accuracy", [replace(table, is_summary=True), areas_forest(labelled, "AUC", Span())]
            )
        ],
        warnings=(
            [Note(f"Left out {counted(len(unusable), 'marker')} with {reason}: {left_out}.")]
            if unusable
            else []
        ),
        details={"false_discovery_rate": dict(zip(found, rates.tolist(), strict=True))},
        methods=_methods(screen),
        findings=_findings(screen, areas, rates, level),
    )


ANALYSIS = Analysis(
    name="screen",
    question=QUESTION,
    method="Rank many markers",
    options=Options,
    prepare=screened,
    run=run,
    is_quick=lambda screen, options: len(screen.columns) * screen.status.codes.size <= 5_000_000,
)
