"""The `accuracy` analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.accuracy.overview import corrected, frozen, tables, text
from rocdesk.analyses.accuracy.overview.findings import Finding, Subgroups, finding, subgroups
from rocdesk.analyses.accuracy.overview.options import Options, Study, prepare, unused
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared.figures.roc import (
    area_caption,
    band_caption,
    roc_figure,
    with_area,
    with_legend,
    with_rules,
)
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.rules import source
from rocdesk.results.figures import GUIDE, Figure, Line, Points
from rocdesk.results.tree import Block, Estimate, Note, Result, Section
from rocdesk.task import Progress

_ASK_DESIGN = Note(
    "For predictive values, choose the Study design in the panel, or give a Prevalence.",
    is_offer=True,
)
_ASK_PREVALENCE = Note(
    "In a case-control study, predictive values need the Prevalence where the test will be used.",
    is_offer=True,
)


def _figure(findings: Sequence[Finding], level: float) -> Figure:
    """Each curve, with a dot at its cut-off."""
    by_marker = {each.sample.marker: each for each in findings}
    is_alone = len(findings) == 1
    figure = roc_figure(
        "roc",
        "ROC curve" if is_alone else "ROC curves",
        "",
        {name: each.fit.roc for name, each in by_marker.items()},
        "The dot marks the cut-off."
        if is_alone
        else f"Dots mark the cut-offs. {area_caption(x.estimates['auc'] for x in findings)}",
        about_bands=band_caption(level, findings[0].fit.auc.interval) if is_alone else "",
    )
    marks = []
    for mark in figure.marks:
        if not isinstance(mark, Line) or mark.style == GUIDE:
            marks.append(mark)
            continue
        found = findings[mark.style]
        name = found.sample.marker
        marks.append(with_area(replace(mark, label=name), found.estimates["auc"], name))
        if plain := found.empirical_fit:
            steps = Line(
                plain.roc.curve.x,
                plain.roc.curve.estimate,
                f"{name}, empirical",
                mark.style + is_alone,
                thin=True,
                is_summary=True,
            )
            marks.append(with_legend(steps, f"{found.label}, empirical", plain.auc))
        sensitivity, specificity = (
            found.estimates[x].estimate or 0 for x in ("sensitivity", "specificity")
        )
        place = np.array([1 - specificity]), np.array([sensitivity])
        marks.append(Points(*place, style=mark.style, large=True, is_summary=True))
    return with_rules(
        replace(figure, marks=marks), {x: each.sample for x, each in by_marker.items()}
    )


def _warnings(findings: Sequence[Finding], options: Options) -> list[Note]:
    """Of several markers, each names its own, and an offer to turn one leaves the others alone."""
    if len(findings) == 1 and not options.opposite:
        return findings[0].warnings
    notes = []
    for found in findings:
        for note in found.warnings:
            offer = note.suggestion
            if offer and "direction" in offer.options:
                turned = sorted({*options.opposite} ^ {found.sample.marker})
                offer = replace(offer, options={"opposite": turned})
            notes.append(Note(f"{found.label}: {note.text}", offer))
    return notes


def _estimates(
    findings: Sequence[Finding], by_group: Mapping[str, Subgroups]
) -> dict[str, Estimate]:
    estimates: dict[str, Estimate] = {}
    for found in findings:
        marker = found.sample.marker
        estimates |= {f"{name}[{marker}]": each for name, each in found.estimates.items()}
        if own := by_group.get(marker):
            estimates[f"subgroup_test[{marker}]"] = own.test
            for group, rates in own.estimates.items():
                estimates |= {f"{name}[{marker},{group}]": each for name, each in rates.items()}
    return estimates


def run(study: Study, options: Options, progress: Progress) -> Result:
    markers, findings, by_group = study.markers, [], {}
    for name, sample in markers.samples.items():
        progress.check()
        findings.append(finding(sample, study.fixed.get(name), options, progress))
        if panel := markers.subgroups.get(name):
            by_group[name] = subgroups(panel, findings[-1], options, progress)
    main = tables.main_table(findings, options, text.criterion(options))
    figure = _figure(findings, options.level)
    offers = [] if options.predictive else [_ASK_PREVALENCE if options.design else _ASK_DESIGN]
    blocks: list[Block] = [main, *offers, figure] if main.wide else [figure, main, *offers]
    blocks += tables.corrected_table(findings)
    sections = [Section("Accuracy", blocks)]
    estimates, summary, validated = _estimates(findings, by_group), text.summary(findings), []
    headline = f"auc[{findings[0].sample.marker}]" if len(findings) == 1 else None
    if other := study.sets.validation:
        validated = frozen.applied(findings, other, options, progress)
        sections = [
            frozen.section(validated),
            Section("In the derivation set", blocks, n=markers.n),
        ]
        for each in validated:
            estimates |= {
                f"validated_{name}[{each.derived.sample.marker}]": replace(
                    x, label=f"{x.label} in validation"
                )
                for name, x in each.estimates.items()
            }
        summary, headline = frozen.findings(validated), headline and f"validated_{headline}"
    if options.group:
        table = tables.subgroups_table(findings, by_group, options.group)
        sections.append(Section("Subgroups", [table], n=markers.n_in_subgroups))
    draws = {
        f"auc[{x.sample.marker}]": x.fit.auc_draws for x in findings if x.fit.auc_draws is not None
    }
    return Result(
        title=f"Accuracy of {text.named(findings)}",
        summary=summary,
        estimates=estimates,
        headline=headline,
        sections=sections,
        warnings=_warnings(findings, options),
        details={"n_by_marker": {name: each.n for name, each in markers.samples.items()}},
        methods=text.methods(study, findings, options),
        findings=paragraph(
            text.results(study, findings, by_group, options), frozen.findings(validated)
        ),
        draws=draws,
        crosstabs=[each.crosstab for each in findings],
    )


def is_quick(study: Study, options: Options) -> bool:
    fits = len(study.markers.samples) * (3 if options.group else 1)
    # However few the subjects, a sampler takes as long as for a thousand.
    subjects = fits * max(study.n["cases"] + study.n["controls"], 1000)
    return subjects <= methods.QUICK_SIZES.get(options.method, np.inf)


ANALYSIS = Analysis(
    name="accuracy",
    question=methods.QUESTION,
    method="AUC, cut-off and rates",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=methods.rehearse,
    is_quick=is_quick,
    needs_kernels=lambda options: source.needs_kernels(options) or options.bayesian_weights,
    unused=unused,
    main=("accuracy", "subgroups", "validation"),
    correction=corrected.CORRECTION,
)
