"""The summaries and manuscript paragraphs of `added-value` and `risk-score`."""

from collections.abc import Mapping
from dataclasses import replace

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph, stated
from rocdesk.analyses.prediction.models.findings import Findings
from rocdesk.analyses.prediction.models.formula import Formula
from rocdesk.analyses.prediction.models.options import Options, Study
from rocdesk.analyses.prediction.models.tables import style_of
from rocdesk.analyses.shared import validation
from rocdesk.analyses.shared.formulas import units_note
from rocdesk.data.samples.predictors.forms import Predictor
from rocdesk.data.text.lists import series
from rocdesk.results import formats, vocabulary
from rocdesk.results.formats import counted, exact, with_interval
from rocdesk.results.tree import Estimate

MOST_IN_A_SENTENCE = 12
_STAGES = {"corrected": "Corrected for optimism", "validated": "In the validation set"}


def as_headline(test: Estimate, terms: int) -> Estimate:
    return replace(
        test,
        text=f"Likelihood-ratio test: {formats.p_clause(test.p_value or 0)}",
        limits_text=f"χ² = {test.estimate or 0:.2f} on {counted(terms, 'degree')} of freedom",
    )


def names(study: Study) -> tuple[str, str]:
    """Of the base variables, and of the others."""
    every = [each.name for each in study.sets.derivation.predictors]
    return writeup.labels(every[: study.base]), writeup.labels(every[study.base :])


def added_summary(study: Study, found: Findings, test: Estimate) -> str:
    base, new = names(study)
    is_clear, final = (test.p_value or 0) < 1 - test.level, found.final
    before, after = (formats.proportion(final[x].estimate or 0) for x in ("auc_base", "auc"))
    return (
        f"The data {'show' if is_clear else 'do not show'} that knowing {new} adds to {base}. "
        f"{_STAGES[found.last_stage]}, the AUC goes from {before} to {after}, a gain of "
        f"{with_interval(final['auc_gain'])}."
    )


def score_summary(found: Findings) -> str:
    apparent = formats.proportion(found.estimates["apparent"]["auc"].estimate or 0)
    how = (
        "in the validation set"
        if found.last_stage == "validated"
        else "to be expected in new subjects"
    )
    text = f"This is the AUC {how}; in those that were fitted, it is {apparent}."
    if (slope := found.final.get("slope")) and slope.lower is not None:
        text += (
            " The calibration slope, which should be 1, is "
            f"{with_interval(slope, style='thousandths')}."
        )
    if ratio := found.final.get("observed_expected"):
        text += (
            f" Observed over expected, likewise, is {with_interval(ratio, style='thousandths')}."
        )
    return text


def _form(predictor: Predictor) -> str:
    label = vocabulary.label(predictor.name)
    match predictor.form:
        case "log":
            return f"{label} by its logarithm"
        case "spline":
            knots = series(map(exact, predictor.knots))
            return f"{label} as a restricted cubic spline (Harrell, 2015) with knots at {knots}"
        case "category":
            return f"{label} as categories"
    return ""


def methods(study: Study, found: Findings, calibration: str, options: Options) -> str:
    own, (base, new) = study.sets.derivation, names(study)
    forms = [text for text in map(_form, own.predictors) if text]
    return paragraph(
        writeup.coding(own.status),
        writeup.missing(study.n["excluded"]),
        f"A logistic regression on {base} was compared with one that added {new}, in the same "
        "subjects, by the likelihood-ratio test; the gain in AUC was not tested, since that test "
        "is equivalent and DeLong's is invalid for nested fits (Pepe et al., 2013)."
        if study.base
        else f"The score was a logistic regression on {new}, with no selection of variables.",
        forms
        and f"The model took {series(forms)}"
        + (", and other variables as straight lines." if len(forms) < len(own.predictors) else "."),
        found.models[-1].firth
        and "Because of separation, the fit and its tests used Firth's penalised likelihood "
        "(Firth, 1993; Heinze and Schemper, 2002), with the intercept fitted anew (Puhr et al., "
        "2017).",
        options.classical
        and not found.models[-1].firth
        and "Odds ratios have Wald's intervals and tests.",
        f"Optimism was estimated by repeating the fitting in {found.replicates:,} bootstrap "
        "samples, with Firth's penalty in any that was separated (Harrell et al., 1996).",
        validation.methods(study.sets, "The fitted coefficients were"),
        options.has_risks
        and "Net benefit (Vickers and Elkin, 2006) and other measures of risk are for the sample's "
        "own share of cases.",
        calibration,
        found.bounds.size
        and "Reclassification was described by the NRI, for risk groups divided at "
        f"{series(map(writeup.chosen_rate, found.bounds.tolist()))}, and the IDI (Pencina et al., "
        "2008), without tests.",
    )


def _performance(stage: str, found: Mapping[str, Estimate], is_nested: bool) -> str:
    def told(name: str, named: bool = False) -> str:
        return stated(found[name], style_of(name), named=named)

    if is_nested:
        brier = (
            f" The gain in Brier score was {told('brier_gain')}." if "brier_gain" in found else ""
        )
        return (
            f"{_STAGES[stage]}, the AUC was {told('auc_base', True)} for the base model and "
            f"{told('auc')} with the markers, a gain of {told('auc_gain')}.{brier}"
        )
    others = {
        "brier": "Brier score",
        "slope": "calibration slope",
        "intercept": "calibration intercept",
    }
    clauses = [f"the {label} {told(name)}" for name, label in others.items() if name in found]
    return f"{_STAGES[stage]}, the AUC was {series([told('auc', True), *clauses])}."


def findings(
    study: Study, found: Findings, test: Estimate | None, written: Formula, has_risks: bool
) -> str:
    predictors, (base, new) = study.sets.derivation.predictors, names(study)
    added = [
        x for x in found.effects if any(x.predictor is each for each in predictors[study.base :])
    ]
    ratios = writeup.in_turn((x.odds_ratio() for x in added), ["ratio"] * len(added))
    told = "; ".join(
        f"{text} for {x.contrast.label}" for text, x in zip(ratios, added, strict=True)
    )
    apparent = formats.proportion(found.estimates["apparent"]["auc"].estimate or 0)
    return paragraph(
        validation.included(study.sets),
        test
        and f"Adding {new} to {base} gave a likelihood-ratio {test.limits_text} "
        f"({formats.p_clause(test.p_value or 0)}).",
        test and len(added) <= 4 and f"The adjusted odds ratio was {told}.",
        not test and f"The apparent AUC of the score was {apparent}.",
        *(_performance(x, own, bool(test)) for x, own in found.estimates.items() if x in _STAGES),
        not test
        and written.weights.size <= MOST_IN_A_SENTENCE
        and f"The score was {written.in_prose}"
        + (", and the risk 1/(1 + exp(−score))." if has_risks else ".")
        + units_note([each.name for each in predictors]),
    )
