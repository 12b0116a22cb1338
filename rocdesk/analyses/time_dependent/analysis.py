"""The `time-dependent` analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis, Early
from rocdesk.analyses.shared import follow_up, sampling
from rocdesk.analyses.shared.checks.checked import Checked
from rocdesk.analyses.shared.checks.priors import Rerun, prior_checks
from rocdesk.analyses.shared.checks.residuals import Residuals, residual_check
from rocdesk.analyses.shared.figures.roc import (
    band_caption,
)
from rocdesk.analyses.shared.follow_up import when
from rocdesk.analyses.shared.mixtures.checks import loosening
from rocdesk.analyses.shared.tables import (
    by_label,
    estimates_table,
)
from rocdesk.analyses.time_dependent import cautions, curves, text
from rocdesk.analyses.time_dependent.curves import Course
from rocdesk.analyses.time_dependent.options import (
    Options,
    Study,
    last_time,
    prepare,
    reported_times,
    time_grid,
)
from rocdesk.analyses.time_dependent.parts.cutoff import cutoffs
from rocdesk.analyses.time_dependent.parts.differences import differences, key_at
from rocdesk.analyses.time_dependent.parts.overall import overall
from rocdesk.analyses.time_dependent.parts.part import Part
from rocdesk.arrays import Floats
from rocdesk.data.samples.follow_up import EVENT, FollowUp
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curves import Curve, Roc, posterior_curve
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.mixtures.posterior import Settings
from rocdesk.models.ranks import empirical
from rocdesk.models.ranks.empirical import Segments
from rocdesk.models.survival import concordance, mixture, over_time
from rocdesk.models.survival.censoring_weights import (
    CensoringWeights,
    Weighted,
    dependence_p,
)
from rocdesk.models.survival.mixture import SurvivalFit
from rocdesk.results import formats
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Estimate, Result, Section
from rocdesk.task import Progress

_QUICK_SIZE = 100_000


def _weighted(
    markers: Sequence[FollowUp],
    weights: Sequence[CensoringWeights],
    times: Sequence[float],
    options: Options,
    progress: Progress,
) -> tuple[list[Course], list[Segments], list[Part]]:
    """Also each marker's curve at the main time, and the parts that need all the times."""
    first, level = markers[0], options.level
    grid, until, main = (
        time_grid(first, times),
        last_time(first, options),
        reported_times(first, options)[1],
    )
    areas: list[dict[float, Estimate]] = [{} for _ in markers]
    rocs: list[dict[float, Roc]] = [{} for _ in markers]
    curves = []

    def keep(index: int, time: float, found: Weighted) -> None:
        areas[index][time] = options.area(found.auc)
        if time in times:
            rocs[index][time] = empirical.drawn_roc(found.curve, level)
        if time == main:
            curves.append(found.curve)

    gaps = over_time.follow(weights, grid, level, keep, progress)
    integrated = over_time.integrated(first, weights, until, progress)
    courses = []
    for sample, own, drawn in zip(markers, areas, rocs, strict=True):
        limits = np.array([(x.estimate, x.lower, x.upper) for x in own.values()], float).T.copy()
        courses.append(Course(sample, {x: own[x] for x in times}, drawn, Curve(grid, *limits)))
    parts = [differences(markers, gaps, times, options)] if markers[1:] else []
    return courses, curves, [*parts, overall(markers, integrated, until, level)]


def _sampled(
    sample: FollowUp, times: Sequence[float], name: str, options: Options, progress: Progress
) -> SurvivalFit:
    def so_far(traces: Floats) -> list[Figure]:
        return [sampling.trace_figure(name, traces[0])]

    watch = sampling.previews(progress, so_far)

    grid = time_grid(sample, times)
    return mixture.fit(sample, times, grid, options.schedule, options.seed, progress, watch)


def _checks(
    sample: FollowUp,
    fit: SurvivalFit,
    times: Sequence[float],
    areas: Mapping[str, Estimate],
    options: Options,
    progress: Progress,
) -> Checked:
    def refit(factor: float, stage: Progress) -> Rerun:
        prior = Settings(mixture.PRIOR).loosened(factor).prior
        other = mixture.fit(
            sample, times, np.array(times), options.schedule, options.seed, stage, prior=prior
        )
        return Rerun.of(other.run, options.level)

    names = [f"AUC at {when(sample, time)}" for time in times]
    residuals = Residuals("times", "Times, given the marker", "subjects", fit.residuals())
    return (
        sampling.checked(fit.run, names)
        + residual_check([residuals], options.level)
        + prior_checks(options, areas, fit.prior_areas(times), loosening(refit), progress)
    )


def _ignoring_time(sample: FollowUp, level: float) -> Estimate | None:
    groups = [np.sort(sample.values[(sample.ends == EVENT) == case]) for case in (False, True)]
    if groups[0].size < 2:
        return None
    curve = empirical.segments(TwoGroups(groups[0], groups[1], sample.sign))
    return replace(empirical.area_estimate(curve, level), label="AUC ignoring time")


def _keyed(name: str, label: str, course: Course, tag: str = "") -> dict[str, Estimate]:
    return {
        f"{name}[{tag}time={formats.exact(time)}]": replace(
            each, label=f"{label} ({when(course.sample, time)})"
        )
        for time, each in course.areas.items()
    }


def _modelled(weighted: Course, options: Options, progress: Progress) -> tuple[Course, SurvivalFit]:
    sample, times, level = weighted.sample, list(weighted.areas), options.level
    fit = _sampled(sample, times, f"AUC at {when(sample, times[0])}", options, progress)
    progress.report(1.0, "Computing the curves")
    areas, rocs = {}, {}
    for index, time in enumerate(times):
        progress.check()
        areas[time], rocs[time] = fit.auc(index, level), fit.roc(time, level)
    curve = posterior_curve(weighted.over_time.x, fit.areas(progress), level)
    return Course(sample, areas, rocs, curve), fit


def _for_comparison(checks: Mapping[str, Estimate]) -> list[Section]:
    note = (
        "The AUC ignoring time compares all who had the event with the rest, and takes no "
        "account of censoring. Do not report it as the accuracy."
    )
    if not checks:
        return []
    table = estimates_table(
        by_label(checks), note if "auc_ignoring_time" in checks else "", "Other estimates"
    )
    return [Section("For comparison", [replace(table, wide=True)])]


def run(study: Study, options: Options, progress: Progress) -> Result:
    markers = study.markers
    sample, is_alone = markers[0], len(markers) == 1
    level, (times, main) = options.level, reported_times(sample, options)
    weights = [CensoringWeights(each, options.stratifies) for each in markers]
    strata, dependence = [len(each.strata) for each in weights], list(map(dependence_p, markers))
    courses, main_curves, parts = _weighted(markers, weights, times, options, progress)
    parts.append(cutoffs(study, weights, main_curves, main, options))
    weighted, fit = courses[0], None
    if options.model == "ddp":
        courses[0], fit = _modelled(weighted, options, progress)

    estimates = _keyed("auc", "AUC", courses[0])
    headline = list(estimates)[times.index(main)] if is_alone else key_at(main)
    draws = {key: fit.run.pooled(i) for i, key in enumerate(estimates)} if fit else {}
    checked = _checks(sample, fit, times, estimates, options, progress) if fit else Checked()
    checks = _keyed("auc_ipcw", "AUC by censoring weights", weighted) if fit else {}
    if is_alone and (naive := _ignoring_time(sample, level)):
        checks["auc_ignoring_time"] = options.area(naive)
    for course in () if is_alone else courses:
        estimates |= _keyed("auc", "AUC", course, f"{course.sample.marker},")
    estimates |= checks | dict(checked.estimates)
    estimates |= {key: each for part in parts for key, each in part.estimates.items()}

    note, caption = "", band_caption(level, courses[0].areas[main].interval)
    if max(strata) > 1 and not fit:
        of = f"{strata[0]} strata of {sample.marker_label}" if is_alone else "strata of each marker"
        note = f" Censoring weights are by {of}."
    blocks: list[Block] = [
        curves.areas_table(courses, note),
        curves.over_time_figure(courses, weighted.over_time if fit else None, caption),
        *(curves.roc_figure_at(courses, time, caption) for time in times),
    ]
    warnings = follow_up.coding_warnings(sample, bool(options.positive), model="ipcw")
    for course in courses:
        warnings += cautions.direction_warning(course.sample, course.areas, options)
    warnings += cautions.few_warnings(sample, times)
    if fit:
        warnings += cautions.convergence_warning(fit, options)
        warnings += cautions.misfit_warning(sample, courses[0].areas, weighted.areas)
    for each in () if fit else zip(markers, weights, dependence, strict=True):
        warnings += cautions.weights_warnings(*each, times, is_alone)
    areas = {course.sample.marker: course.areas for course in courses}
    weighting = text.weighting(markers, strata, options.classical)
    return Result(
        title=f"Time-dependent ROC analysis of {writeup.labels(areas)}",
        summary=text.summary(sample, main, areas[sample.marker][main])
        if is_alone
        else text.ranking(sample, main, areas),
        estimates=estimates,
        headline=headline,
        sections=[
            Section("Accuracy", blocks),
            *(part.section for part in parts),
            *_for_comparison(checks),
            *checked.sections,
        ],
        warnings=warnings,
        details={"times": times, "censoring_p": dependence[0], "strata": strata[0]}
        | dict(checked.details),
        methods=writeup.paragraph(
            text.design(markers, options),
            fit and text.mixture(fit, options),
            checked.methods,
            fit and "All other measures came from censoring weights.",
            weighting,
            *(part.methods for part in parts),
        ),
        findings=writeup.paragraph(
            text.findings(sample, areas), *(part.findings for part in parts), checked.findings
        ),
        draws=draws,
    )


def rehearse() -> None:
    concordance.rehearse()
    times = np.arange(1.0, 7)
    sample = FollowUp(times % 4, times, np.arange(6) % 2, 1, "x", "time", "status", "1", {})
    mixture.fit(sample, [4.0], np.array([4.0]), Schedule(1, 1, 20), 1, Progress())


ANALYSIS = Analysis(
    name="time-dependent",
    question="Does the marker predict who has an event, and when?",
    method="Time-dependent ROC (censored times)",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=rehearse,
    is_quick=lambda study, options: (
        options.model == "ipcw" and len(study.markers) * study.n["subjects"] <= _QUICK_SIZE
    ),
    early=Early(lambda study, options: options.model == "ipcw", concordance.rehearse),
    unused=lambda options: (
        ["competing"]
        if options.model == "ddp"
        else ["chains", "burn_in", "draws", "prior_sensitivity"]
    ),
    main=("Area under the curve", "differences", "auc-over-time"),
    tests_areas=True,
)
