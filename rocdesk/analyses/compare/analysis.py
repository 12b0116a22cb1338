"""The `compare` analysis."""

from dataclasses import replace

import numpy as np

from rocdesk.analyses.compare import screen
from rocdesk.analyses.compare import text as compare_text
from rocdesk.analyses.compare.differences import Outcome, Pairs, Rows, adjusted, compared
from rocdesk.analyses.compare.options import RELATIONS, Options, prepare
from rocdesk.analyses.compare.tables import MAIN_TABLE, differences_section
from rocdesk.analyses.compare.text import overall_statistic
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared import cautions
from rocdesk.analyses.shared.curves.parts import span_note, span_title
from rocdesk.analyses.shared.figures import forest
from rocdesk.analyses.shared.figures.roc import area_caption, roc_figure, with_rules
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.data.samples.panel import Panel, Screen
from rocdesk.data.text.lists import series
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import empirical, partial, resampling
from rocdesk.models.ranks.comparison import NO_ERROR, Comparison
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import GUIDE, Band, Figure
from rocdesk.results.tree import Block, Estimate, Note, Result, Section
from rocdesk.task import Progress


def _warnings(found: Comparison, pairs: Pairs, options: Options) -> list[Note]:
    series, notes = found.panel.series, []
    for each, area in zip(series, found.areas, strict=True):
        if area < found.span.chance - NO_ERROR:
            opposite = options.opposite if found.panel.paired else None
            notes.append(cautions.reversed_series(each, opposite))
        if each.sample.separated:
            text = f"Cases and controls do not overlap for {each.label}. Its area then seems free "
            notes.append(Note(text + "of error, so intervals of differences are too narrow."))
    for i, j in pairs.values():
        if (contrast := found.difference(i, j)).error < NO_ERROR:
            alike = found.panel.paired and abs(contrast.value) < NO_ERROR
            cause = "rank cases against controls alike" if alike else "show no sampling variation"
            where = "" if found.span.is_whole else " in this range"
            text = f"{series[i].label} and {series[j].label} {cause}{where}"
            notes.append(Note(f"{text}, so their difference has no interval."))
    return notes


def _summary(outcome: Outcome, options: Options) -> str:
    span, areas = outcome.found.span, outcome.labelled(outcome.areas)
    noun = "AUC" if span.is_whole else f"raw partial AUC ({writeup.span_text(span)})"
    names = list(map(outcome.label, outcome.ranking) if len(areas) > 2 else areas)
    values = series(f"{formats.proportion(areas[x].estimate or 0)} for {x}" for x in names)
    if len(areas) > 2:
        return f"From the best to the worst, the {noun} is {values}."
    text, (difference,) = f"The {noun} is {values}.", outcome.tests["main"].values()
    if difference.p_value is not None:
        sides = "two" if options.alternative == "different" else "one"
        text += (
            f" For the alternative that the area of {names[0]} {RELATIONS[options.alternative]} "
            f"that of {names[1]}, {formats.p_clause(difference.p_value)} ({sides}-sided)."
        )
    return text


def _overall_estimate(outcome: Outcome, options: Options) -> dict[str, Estimate]:
    """The test that more than two areas are equal, worded as a headline, if there is one."""
    if (test := outcome.overall_test(options.classical)) is None:
        return {}
    label, p = f"Test that all {len(outcome.areas)} areas are equal", test["p_value"]
    found = Estimate(label, test.get("f", test.get("chi_squared")), level=options.level, p_value=p)
    text = f"{label}: {formats.p_clause(p)}"
    return {"overall": replace(found, text=text, limits_text=overall_statistic(test))}


def _overlay(outcome: Outcome, level: float) -> Figure:
    """A legend's fields stand for a whole AUC wherever the curve goes, so partial ones stay out."""
    found = outcome.found
    series, span = found.panel.series, found.span
    curves = {
        each.name: empirical.drawn_roc(marker.curve, level)
        for each, marker in zip(series, found.markers, strict=True)
    }
    areas = outcome.areas if span.is_whole else {}
    caption = area_caption(areas.values())
    figure = roc_figure(
        "roc", "ROC curves", "", curves, caption, areas=areas, shown_as=found.panel.labels
    )
    figure = with_rules(figure, {each.name: each.sample for each in series})
    if span.is_whole:
        return figure
    x, y = (1 - span.high, 1 - span.low), (0.0, 1.0)
    if span.focus == "sensitivity":
        x, y = y, (span.low, span.high)
    shade = Band(np.array(x), np.full(2, y[0]), np.full(2, y[1]), GUIDE, is_summary=True)
    about_shade = f"Shaded: {writeup.span_text(span)}."
    return replace(figure, marks=[shade, *figure.marks], about_bands=about_shade)


def _area_key(span: Span) -> str:
    return "auc" if span.is_whole else "pauc"


def _pair_key(outcome: Outcome, procedure: str, pair: str | None = None) -> str:
    """A difference's JSON name. That without a pair stands for the first."""
    difference = f"{_area_key(outcome.found.span)}_difference"
    names = {"main": difference, "plain": f"{difference}_delong", "margin": "non_inferiority"}
    name = names.get(procedure, f"{difference}_{procedure.replace('-', '_')}")
    return name if pair is None else f"{name}[{','.join(outcome.members(pair))}]"


def _estimates(outcome: Outcome, mcclish: Rows) -> dict[str, Estimate]:
    span = outcome.found.span
    noun = "AUC" if span.is_whole else "Partial AUC"
    estimates = {f"{_area_key(span)}[{name}]": each for name, each in outcome.areas.items()}
    for procedure, rows in outcome.tests.items():
        for pair, each in rows.items():
            which = f" ({outcome.label(pair)})" if len(outcome.pairs) > 1 else ""
            each = replace(each, label=f"{noun} difference{which}")
            estimates.setdefault(_pair_key(outcome, procedure), each)
            estimates[_pair_key(outcome, procedure, pair)] = each
    return estimates | {f"pauc_mcclish[{name}]": each for name, each in mcclish.items()}


def _accuracy_section(outcome: Outcome, mcclish: Rows, options: Options) -> Section:
    areas, span = outcome.labelled(outcome.areas), outcome.found.span
    noun, table = "AUC", estimates_table(areas, "")
    if not span.is_whole:
        rows = {f"{name}, raw": each for name, each in areas.items()}
        rows |= {f"{name}, McClish": each for name, each in outcome.labelled(mcclish).items()}
        noun = "raw partial AUC"
        table = estimates_table(rows, span_note(span), span_title(span), key="partial-auc")
    blocks: list[Block] = [
        _overlay(outcome, options.level),
        table,
        forest.areas_forest(areas, noun, span),
        forest.differences_forest(outcome.labelled(outcome.tests["main"]), noun, options.margin),
    ]
    return Section("Accuracy", blocks)


def run(panel: Panel | Screen, options: Options, progress: Progress) -> Result:
    if isinstance(panel, Screen):
        return screen.run(panel, options, progress)
    outcome = compared(panel, options, progress)
    areas, span = outcome.areas, outcome.found.span
    mcclish = {} if span.is_whole else {n: partial.rescaled(x, span)[1] for n, x in areas.items()}
    estimates = _overall_estimate(outcome, options) | _estimates(outcome, mcclish)
    headline = _pair_key(outcome, "main") if len(areas) == 2 else "overall"
    what = series(panel.labels.values())
    if panel.group:
        what = f"{panel.series[0].sample.marker_label} by {vocabulary.label(panel.group)}"
    return Result(
        title=f"Comparison of {what}",
        summary=_summary(outcome, options),
        estimates=estimates,
        headline=headline if headline in estimates else None,
        sections=[
            _accuracy_section(outcome, mcclish, options),
            differences_section(outcome, options),
        ],
        warnings=_warnings(outcome.found, outcome.pairs, options),
        details={
            "adjusted_p": adjusted(outcome.tests["main"], options),
            "ranking": outcome.ranking,
            **outcome.overall,
        },
        methods=compare_text.methods(outcome, options),
        findings=compare_text.findings(outcome, options),
        unshown=[_pair_key(outcome, "plain", pair) for pair in (None, *outcome.pairs)],
        draws={
            _pair_key(outcome, "bayesian-bootstrap", pair): each
            for pair, each in outcome.draws.items()
        },
    )


def is_quick(panel: Panel | Screen, options: Options) -> bool:
    work = panel.status.codes.size * len(options.marker) * options.replicates
    return not options.resampling or work <= resampling.QUICK_WORK


ANALYSIS = Analysis(
    name="compare",
    question=screen.QUESTION,
    method="Compare markers or groups",
    options=Options,
    prepare=prepare,
    run=run,
    tests_areas=True,
    rehearse=resampling.rehearse,
    is_quick=is_quick,
    needs_kernels=lambda options: bool(options.resampling),
    main=(MAIN_TABLE, "roc"),
)
