"""The `small-sample` analysis."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.writeup import in_sentence
from rocdesk.analyses.shared import cautions
from rocdesk.analyses.shared.pooled import text as pooled_text
from rocdesk.analyses.small_sample import text as small_sample_text
from rocdesk.analyses.small_sample.coverage import options as coverage_options
from rocdesk.analyses.small_sample.figures import (
    fitted_roc_figure,
    likelihood_figures,
    quantile_figures,
)
from rocdesk.analyses.small_sample.options import METHOD_NAMES, QUESTION, Options
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.data.table.table import Table as DataTable
from rocdesk.errors import InputError
from rocdesk.models.likelihood import checks, exact_pivots, families
from rocdesk.models.likelihood.families import MODELS, Working
from rocdesk.models.likelihood.inference import NoSolution, Profile, Question, Trace
from rocdesk.models.ranks import empirical
from rocdesk.results import formats
from rocdesk.results.tree import (
    Block,
    Cell,
    Estimate,
    Interval,
    Note,
    Number,
    Result,
    Section,
    Suggestion,
    Table,
)
from rocdesk.task import Progress

_EMPIRICAL = Suggestion("Use the empirical curve", {}, "empirical")
_RELATIONS = {"two-sided": "differs from", "greater": "is greater than", "less": "is less than"}


@dataclass(frozen=True)
class _Area:
    """All that is found about the whole area, or a partial one. `key` starts its JSON names."""

    key: str
    label: str
    profile: Profile
    question: Question
    estimates: Mapping[str, Estimate]
    trace: Trace

    @classmethod
    def of(cls, key: str, label: str, profile: Profile, question: Question) -> "_Area":
        estimates = {each: profile.estimate(each, label, question) for each in profile.methods}
        return cls(key, label, profile, question, estimates, profile.trace(question))

    @property
    def noun(self) -> str:
        return in_sentence(self.label)


def _working(sample: TwoGroups, options: Options) -> Working:
    spec = MODELS[options.model]
    return families.working(sample, spec, options.lower_limit, options.upper_limit)


def prepare(table: DataTable, options: Options) -> TwoGroups:
    sample = two_groups(table, options)
    options.partial_null()
    _working(sample, options)
    return sample


def _table(area: _Area, title: str, note: str) -> Table:
    question, wald = area.question, area.estimates["wald"]
    sides = "" if question.alternative == "two-sided" else "one-sided "
    rows: list[list[Cell]] = [
        [
            METHOD_NAMES[method],
            Number(each.estimate, "proportion"),
            Interval(each.lower, each.upper),
            Number(each.p_value, "p"),
        ]
        for method, each in area.estimates.items()
    ]
    note += (
        f" Each p value is {sides.strip() or 'two-sided'}, for the alternative that the "
        f"{area.noun} {_RELATIONS[question.alternative]} {question.null:.6g}."
    )
    closed = {"greater": [wald.lower], "less": [wald.upper]}
    if {0, area.profile.width} & {*closed.get(question.alternative, [wald.lower, wald.upper])}:
        note += " Wald's interval ran beyond the possible values and is cut off."
    interval = f"{formats.percent(question.level)} {sides}confidence interval"
    return Table(
        title, ["Method", "Estimate", interval, "p"], rows, note, key=f"{area.key}-by-method"
    )


def _whole_table(area: _Area) -> Table:
    note = (
        "The primary method is r*, the modified signed likelihood ratio; its estimate solves "
        "r* = 0. The likelihood ratio and Wald methods use the maximum likelihood estimate, and "
        "their intervals are less reliable in small samples."
    )
    if pivot := exact_pivots.NAMES.get(area.profile.model.family):
        note += f" The exact method inverts the {pivot} distribution, and is median-unbiased."
    return _table(area, "Area under the curve", note)


def _partial_table(area: _Area) -> Table:
    (start, stop), width = area.profile.specificities, area.profile.width
    best = area.estimates["rstar"]
    mean, lower, upper = ((each or 0) / width for each in (best.estimate, best.lower, best.upper))
    note = (
        f"Raw areas, which are at most {width:.6g}. Divided by that width, r* gives a mean "
        f"sensitivity of {formats.rate(mean)} ({formats.cell(Interval(lower, upper, 'rate'))})."
    )
    return _table(area, f"Area at specificities {writeup.rate_range(start, stop)}", note)


def _likelihood_blocks(area: _Area, options: Options, whole: Profile) -> list[Block]:
    statistics, likelihood = likelihood_figures(
        area.key, area.label, area.profile, area.trace, area.question
    )
    blocks: list[Block] = [
        statistics,
        likelihood if area.profile is whole else _partial_table(area),
    ]
    suggestion = coverage_options.suggestion(options.model, whole, area.profile, options.level)
    if suggestion is None:
        return blocks
    text = f"How often do these intervals cover the true {area.noun} in samples like yours?"
    return [*blocks, Note(text, suggestion, is_offer=True)]


def _contradiction(fault: str, sample: TwoGroups, options: Options) -> Note:
    text = f"The data contradict the {MODELS[options.model].adjective} model: "
    if fault == "variances":
        text += "one group varies much more than the other."
        return Note(
            text, Suggestion("Allow unequal variances", {"model": f"{options.model}-unequal"})
        )
    if fault == "dispersion":
        text += "the counts' variance is far from their mean."
    else:
        text += (
            f"the values of {sample.marker_label} do not have that shape, as the Q–Q plots show."
        )
    return Note(f"{text} Do not rely on these intervals; try another model.", _EMPIRICAL)


def _cautions(sample: TwoGroups, areas: list[_Area], ranks: Estimate) -> list[Note]:
    notes = cautions.direction(sample, areas[0].estimates["rstar"])
    if sample.separated:
        text = (
            "The groups do not overlap in this sample. How much they do in the population rests "
            "on the model's tails, which these data cannot check. "
            f"Without a model, the two-sided {formats.interval_name(ranks)} is "
            f"{formats.cell(Interval(ranks.lower, ranks.upper))} (Newcombe's score interval)."
        )
        notes.append(Note(text))
    if not all(area.trace.falls_steadily for area in areas):
        text = (
            "With these data r* does not fall steadily, as its figure shows, so it is less "
            "accurate than usual. Its interval spans every value that its test does not reject."
        )
        notes.append(Note(text))
    if areas[0].profile.at_widest:
        text = (
            "The data show none of a normal density's curvature between the limits. Its standard "
            "deviation is held at ten times the data's, which makes it nearly exponential."
        )
        notes.append(Note(text))
    return notes


def _summary(sample: TwoGroups, options: Options, auc: Estimate) -> str:
    spec = MODELS[options.model]
    text = f"{pooled_text.auc_summary(sample, auc)} Estimate and interval come from r* under the "
    text += f"{spec.adjective} model{small_sample_text.truncation(sample, options)}"
    return text + ("." if options.alternative == "two-sided" else ". The interval is one-sided.")


def _areas(working: Working, sign: int, options: Options, progress: Progress) -> list[_Area]:
    def question(null: float) -> Question:
        return Question(null, options.level, options.alternative)

    areas = [_Area.of("auc", "AUC", Profile(working, sign, progress), question(options.null_auc))]
    if (null := options.partial_null()) is not None:
        profile = Profile(working, sign, progress, options.specificities(options.model))
        areas.append(_Area.of("pauc", "Partial AUC", profile, question(null)))
    return areas


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    spec, working = MODELS[options.model], _working(sample, options)
    progress.report(None, "Profiling the likelihood")
    try:
        whole, *partial = areas = _areas(working, sample.sign, options, progress)
    except NoSolution:
        raise InputError(
            f"The {spec.adjective} model gives no interval for “{sample.marker}”: with these "
            "values its likelihood has no clear maximum. Pick another model, or use the "
            "empirical curve."
        ) from None
    profile, auc = whole.profile, whole.estimates["rstar"]
    fault = checks.contradiction(working, profile, progress)
    observed = empirical.fit(sample, options.level)
    verdict = Note(
        "A formal check finds no clear conflict with the model, though a small sample can "
        "reveal only a gross one."
    )
    misfit = [_contradiction(fault, sample, options)] if fault else []
    sections = [
        Section(
            "Accuracy",
            [fitted_roc_figure(sample, profile, observed, whole.estimates), _whole_table(whole)],
        ),
        Section("The likelihood of the AUC", _likelihood_blocks(whole, options, profile)),
        *(Section("Partial AUC", _likelihood_blocks(each, options, profile)) for each in partial),
        Section(
            "Does the model fit?",
            [*quantile_figures(sample, working, profile), *([] if fault else [verdict])],
        ),
    ]
    estimates = {
        f"{area.key}_{method}": estimate
        for area in areas
        for method, estimate in area.estimates.items()
    }
    questions = {area.key: area.question for area in areas}
    return Result(
        title=f"Small-sample ROC analysis of {sample.marker_label}",
        summary=_summary(sample, options, auc),
        estimates=estimates,
        headline="auc_rstar",
        sections=sections,
        warnings=[*misfit, *_cautions(sample, areas, observed.auc)],
        details={"contradiction": fault},
        methods=small_sample_text.methods(sample, options, profile, fault),
        findings=small_sample_text.findings(sample, estimates, questions, fault),
    )


def rehearse() -> None:
    run(TwoGroups(np.array([1.0, 2.0, 4.0]), np.array([3.0, 5.0, 6.0])), Options(), Progress())


ANALYSIS = Analysis(
    name="small-sample",
    question=QUESTION,
    method="Likelihood intervals (r*)",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=rehearse,
    is_quick=lambda sample, options: True,
    unused=Options.unused,
)
