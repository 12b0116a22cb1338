"""The warnings and manuscript paragraphs of `latent-class`."""

from collections.abc import Iterator, Mapping

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.no_gold_standard.latent_class.options import Options, Study
from rocdesk.analyses.no_gold_standard.latent_class.priors import JEFFREYS, UNIFORM
from rocdesk.analyses.shared import sampling, several_tests
from rocdesk.analyses.shared.rules.tables import RATES
from rocdesk.data.text.lists import series
from rocdesk.models.latent.classes.fit_check import FitCheck
from rocdesk.models.mcmc.driver import Run
from rocdesk.results import formats
from rocdesk.results.tree import Estimate, Note, Suggestion

POOR_FIT = 0.05


def _dependent(study: Study) -> str:
    return series(
        x.label for x, is_in in zip(study.tests, study.design.dependent, strict=True) if is_in
    )


def assumption(study: Study) -> str:
    apart = f", apart from {_dependent(study)}" if study.design.correlations else ""
    if study.design.dependent.all():
        text = "It assumes that one random effect explains why the tests err together"
    else:
        text = f"It assumes that the tests err independently of each other{apart}"
    return text + (
        ", and that each is as accurate in every population." if study.populations else "."
    )


def _priors(study: Study) -> str:
    given = [
        f"{writeup.in_sentence(each.label)}, {each.prior}"
        for each in study.parameters
        if each.prior not in (UNIFORM, JEFFREYS)
    ]
    return writeup.inseparable(
        given and f"Informative priors were: {'; '.join(given)}.",
        f"{'Otherwise prevalence' if given else 'Prevalence'} had a uniform prior, and each "
        "sensitivity and specificity Jeffreys's.",
        "The classes were named so that the tests' Youden indices had a positive sum.",
    )


def methods(study: Study, run: Run, options: Options) -> str:
    design = study.design
    own = "in each class" if design.correlations > 1 else "common to both classes"
    return writeup.paragraph(
        "With no reference standard, accuracy was estimated with a Bayesian model of two latent "
        "classes (Joseph et al., 1995).",
        several_tests.methods(study.tests, study.excluded),
        study.populations
        and f"Each of {design.populations} populations had its own prevalence, and each test was "
        "taken to be equally accurate in all (Hui and Walter, 1980).",
        f"Within a class, {_dependent(study)} shared a normal random effect (Qu et al., "
        "1996), with "
        f"a uniform prior from 0 to 0.9 on their latent correlation, {own}."
        if design.correlations
        else "The tests were taken to be independent within each class.",
        _priors(study),
        "Identifiability was checked by the rank of the model's Jacobian (Jones et al., 2010), and "
        "fit by the posterior predictive p of the deviance (Gelman et al., 1996).",
        sampling.methods(run, options, "a Metropolis–Hastings sampler", "every parameter"),
        writeup.credible(options.level, "medians"),
    )


def fit_verdict(check: FitCheck) -> str:
    verdict = "fitted the counts poorly" if check.p < POOR_FIT else "showed no clear lack of fit"
    return f"The model {verdict} (posterior predictive {formats.p_clause(check.p)})."


def findings(study: Study, estimates: Mapping[str, Estimate], check: FitCheck) -> str:
    prevalences = writeup.in_turn(
        list(estimates.values())[: study.design.populations], ["rate"] * study.design.populations
    )
    where = [
        f"{x} where {label}"
        for x, label in zip(prevalences, study.populations.values(), strict=False)
    ]
    rates = (
        "For {}, sensitivity was {} and specificity {}.".format(
            test.label,
            *(writeup.stated(estimates[f"{x}[{test.name}]"], "rate", named=False) for x in RATES),
        )
        for test in study.tests
    )
    return writeup.paragraph(
        f"The analysis included {study.n['subjects']:,} "
        f"subjects{writeup.excluded(study.excluded)}.",
        f"The prevalence was {series(where or prevalences)}.",
        *rates,
        fit_verdict(check),
    )


def warnings(
    study: Study, estimates: Mapping[str, Estimate], check: FitCheck, needs_priors: bool
) -> Iterator[Note]:
    if check.p < POOR_FIT:
        everyone = {"dependent": [each.name for each in study.tests]}
        may_depend = len(study.tests) > 3 and not study.design.correlations
        yield Note(
            f"{fit_verdict(check)} Tests that err together look more accurate than they are: see "
            "the agreement of each pair, under Fit.",
            Suggestion("Let the tests err together", everyone) if may_depend else None,
        )
    if needs_priors:
        yield Note(
            "These data alone cannot identify the model, so the estimates rest on the priors, "
            "however many subjects there are. Report the priors with them."
        )
    for test in study.tests:
        if sum(estimates[f"{x}[{test.name}]"].upper or 1 for x in RATES) < 1:
            yield Note(
                f"{test.label} is positive more often in the controls. Check which result "
                "is positive."
            )
