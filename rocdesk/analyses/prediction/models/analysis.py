"""The `added-value` and `risk-score` analyses."""

from dataclasses import replace

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.prediction import common
from rocdesk.analyses.prediction.models import cautions, figures, tables, text
from rocdesk.analyses.prediction.models.findings import Findings, findings
from rocdesk.analyses.prediction.models.formula import Formula, formula
from rocdesk.analyses.prediction.models.options import (
    AddedOptions,
    Options,
    ScoreOptions,
    Study,
    prepare_added,
    prepare_score,
)
from rocdesk.models.core.outcomes import Outcomes
from rocdesk.models.prediction import calibration, logistic, optimism
from rocdesk.results import vocabulary
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Estimate, NewColumn, Note, Result, Section
from rocdesk.task import Progress

_QUICK_WORK = 50_000_000
_OFFER_VALIDATION = Note(
    "To validate in held-out rows or in other data, open Validation in the panel.", is_offer=True
)


def _calibration(found: Findings, level: float) -> tuple[Figure, str]:
    """The figure, and its sentence for the methods."""
    risks, outcomes = logistic.risks(found.scores[-1]), Outcomes.known(found.judged.is_case)
    smooth, groups = (
        calibration.smooth(risks, outcomes, level),
        calibration.by_group(risks, outcomes, level),
    )
    title = (
        "Calibration in the validation set"
        if found.last_stage == "validated"
        else "Apparent calibration"
    )
    return common.calibration_figure(risks, smooth, groups, level, title), common.curve_method(
        smooth
    )


def _score_section(study: Study, found: Findings, written: Formula, has_risks: bool) -> Section:
    meaning = (
        "The risk is 1 / (1 + exp(-score))."
        if has_risks
        else "In a case-control study, the score ranks subjects but gives no risk."
    )
    blocks: list[Block] = [
        Note(f"Score = {written.typed}"),
        Note(f"{meaning} A computed column takes this formula, in any dataset with these columns."),
        tables.weights(written),
    ]
    if study.everyone:
        rows, values = study.everyone
        scores = found.models[-1].scores(study.sets.derivation.terms(values=values))
        name, values = ("risk", logistic.risks(scores)) if has_risks else ("score", scores)
        blocks.append(NewColumn(f"Save the {name} as a column", f"model_{name}", rows, values))
    return Section("The score", blocks, n=study.sets.derivation.n)


def _estimates(found: Findings) -> tuple[dict[str, Estimate], list[str]]:
    """A plain name has the best guide to new subjects. Also the names that are for JSON alone."""
    estimates, unshown = dict(found.final), []
    for stage, own in found.estimates.items():
        labelled = {
            f"{stage}_{name}": replace(x, label=f"{x.label} ({stage})") for name, x in own.items()
        }
        estimates |= labelled
        unshown += list(labelled) if stage == found.last_stage else []
    for each in found.effects:
        estimates[f"odds_ratio[{each.contrast.key}]"] = each.odds_ratio()
        if (step := each.predictor.step) != 1:
            unshown.append(key := f"odds_ratio[{each.predictor.name}]")
            label = f"Odds ratio of {vocabulary.label(each.predictor.name)}, per unit"
            estimates[key] = replace(each.odds_ratio(step), label=label)
    return estimates, unshown


def run(study: Study, options: Options, progress: Progress) -> Result:
    found, level, own = findings(study, options, progress), options.level, study.sets.derivation
    written, (estimates, unshown), (base, new) = (
        formula(own, found.models[-1]),
        _estimates(found),
        text.names(study),
    )
    test, terms = None, found.models[-1].spreads.size - found.models[0].spreads.size
    if study.base:
        test = text.as_headline(logistic.likelihood_ratio(found.models[-1], terms, level), terms)
        estimates = {"likelihood_ratio": test} | estimates
    performance: list[Block] = [tables.performance(study, found, options)]
    curves: list[Block] = []
    # A lone model's ROC figure has both sets, and all other figures only one.
    has_both = study.sets.validation and not study.base
    (performance if has_both else curves).append(
        figures.curves(study, found, level, options.has_risks)
    )
    if not study.sets.validation:
        performance.append(_OFFER_VALIDATION)
    about_curve = ""
    if options.has_risks:
        plot, about_curve = _calibration(found, level)
        curves += [plot, *figures.decision_curves(study, found, level)]
    odds: list[Block] = [
        tables.odds_ratios(study, found),
        *cautions.offers(study, options),
        *figures.shapes(study, found, level),
    ]
    sections = [
        Section("Performance", performance),
        *([Section("Curves", curves, n=found.judged.n)] if curves else []),
        Section("Odds ratios", odds, n=own.n),
    ]
    if study.base:
        sections.insert(0, sections.pop())
    if found.bounds.size:
        sections.append(Section("Reclassification", tables.reclassified(study, found)))
    return Result(
        title=f"Added value of {new} beyond {base}" if study.base else f"Risk score from {new}",
        summary=text.added_summary(study, found, test) if test else text.score_summary(found),
        estimates=estimates,
        headline="likelihood_ratio" if test else "auc",
        sections=[*sections, _score_section(study, found, written, options.has_risks)],
        warnings=cautions.warnings(study, found),
        details={
            "formulas": {"logistic": written.typed},
            "firth": found.models[-1].firth,
            "replicates": found.replicates,
            "validation": "set" if study.sets.validation else "bootstrap",
            **({"degrees_of_freedom": terms} if test else {}),
        },
        methods=text.methods(study, found, about_curve, options),
        findings=text.findings(study, found, test, written, options.has_risks),
        unshown=unshown,
    )


def is_quick(study: Study, options: Options) -> bool:
    own = study.sets.derivation
    terms = sum(len(each.basis) for each in own.predictors)
    return own.is_case.size * options.resamples(own.is_case.size) * (terms + 5) <= _QUICK_WORK


ADDED_VALUE = Analysis(
    name="added-value",
    question="Does the marker add anything?",
    method="Added value of markers",
    options=AddedOptions,
    prepare=prepare_added,
    run=run,
    rehearse=optimism.rehearse,
    is_quick=is_quick,
    main=("odds-ratios", "performance", "roc", "decision-curve"),
    score_inputs=("base", "marker"),
)
RISK_SCORE = replace(
    ADDED_VALUE,
    name="risk-score",
    question=common.HOLDS,
    method="Derive and validate a score",
    options=ScoreOptions,
    prepare=prepare_score,
    main=("odds-ratios", "performance", "roc", "calibration", "decision-curve"),
    score_inputs=("marker",),
)
