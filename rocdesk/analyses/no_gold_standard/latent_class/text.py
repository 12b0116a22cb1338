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
_FEWEST_TELLING, _CLEAR_LEVEL = 3, 0.95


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
    usual = [
        f"{names} had {words}"
        for names, prior, words in (
            ("prevalence", UNIFORM, "a uniform prior"),
            ("sensitivity and specificity", JEFFREYS, "Jeffreys's prior"),
        )
        if any(x.prior == prior and x.key.partition("[")[0] in names for x in study.parameters)
    ]
    return writeup.inseparable(
        given and f"Informative priors were: {'; '.join(given)}.",
        usual and writeup.sentence("otherwise " * bool(given) + ", and ".join(usual)),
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


def fit_verdict(study: Study, check: FitCheck) -> str:
    if check.p >= POOR_FIT and study.design.is_saturated:
        return "The model has no degrees of freedom left, so the counts cannot confirm its fit."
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
        fit_verdict(study, check),
    )


def warnings(
    study: Study, estimates: Mapping[str, Estimate], check: FitCheck, run: Run, needs_priors: bool
) -> Iterator[Note]:
    first, count = study.design.populations, study.design.tests
    hits, clears = run.traces[first : first + 2 * count].reshape(2, count, -1)
    telling = (abs((hits + clears > 1).mean(axis=1) - 0.5) > _CLEAR_LEVEL / 2).sum()
    if check.p < POOR_FIT:
        everyone = {"dependent": [each.name for each in study.tests]}
        may_depend = len(study.tests) > 3 and not study.design.correlations
        yield Note(
            f"{fit_verdict(study, check)} Tests that err together look too accurate.",
            Suggestion("Let the tests err together", everyone) if may_depend else None,
        )
    if not run.converged and study.design.dependent.all():
        yield Note(
            "If all tests may err together, one class can explain the data as well as two, and the "
            "sampler may not settle. Name only those that work alike."
        )
    if needs_priors:
        yield Note(
            "These data alone cannot identify the model, so the estimates rest on the priors, "
            "however many subjects there are."
        )
    elif not study.populations and telling < _FEWEST_TELLING:
        yield Note(
            "Fewer than three of the tests clearly tell the classes apart, so the estimates rest "
            "partly on the priors."
        )
    for test in study.tests:
        if sum(estimates[f"{x}[{test.name}]"].upper or 1 for x in RATES) < 1:
            yield Note(
                f"{test.label} is positive more often in the controls. Check which result "
                "is positive."
            )
