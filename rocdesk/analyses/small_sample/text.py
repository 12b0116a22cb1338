"""The manuscript paragraphs of `small-sample`."""

from collections.abc import Mapping

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph, stated
from rocdesk.analyses.small_sample.options import Options
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.data.text.lists import series
from rocdesk.models.likelihood import exact_pivots, families
from rocdesk.models.likelihood.checks import TEST_LEVEL
from rocdesk.models.likelihood.families import MODELS
from rocdesk.models.likelihood.inference import WHOLE, Profile, Question
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Estimate, Interval

RSTAR = (
    "the modified signed likelihood ratio statistic r* (Barndorff-Nielsen, 1986; Cortese and "
    "Ventura, 2013)"
)
_FAULTS = {
    "variances": "the variances differed",
    "dispersion": "the variance of the counts was far from their mean",
    "shape": "the distributions did not have its shape",
}


def truncation(sample: TwoGroups, options: Options) -> str:
    """A clause on the limits of a truncated model."""
    limits = {"from": options.lower_limit, "up to": options.upper_limit}
    span = [
        f"{word} {vocabulary.with_unit(formats.exact(x), sample.marker)}"
        for word, x in limits.items()
        if x is not None
    ]
    applies = MODELS[options.model].truncated and bool(span)
    return f", for subjects with values {' '.join(span)}" if applies else ""


def _check(family: int, fault: str | None) -> str:
    """A model whose variances differ is not tested further."""
    tests = ["an Anderson–Darling test with a parametric bootstrap"] if fault != "variances" else []
    if family == families.NORMAL:
        tests.insert(0, "an F test of equal variances")
    if family == families.POISSON:
        tests = ["Fisher's dispersion test"]
    level = formats.percent(TEST_LEVEL)
    return f"The model was checked with Q–Q plots and, at the {level} level, {series(tests)}."


def methods(sample: TwoGroups, options: Options, profile: Profile, fault: str | None) -> str:
    family, (start, stop) = profile.model.family, options.specificities(options.model)
    sides = "two-sided" if options.alternative == "two-sided" else "one-sided"
    pivot = exact_pivots.NAMES.get(family)
    return paragraph(
        writeup.design(sample),
        f"The {writeup.AUC} was estimated under the {MODELS[options.model].adjective} model"
        f"{truncation(sample, options)}.",
        f"The {sides} {formats.percent(options.level)} confidence interval and test were based on "
        f"{RSTAR}, and the estimate is the value at which r* is zero.",
        (start, stop) != WHOLE
        and f"The partial AUC over specificity {writeup.rate_range(start, stop)} was treated "
        "likewise.",
        pivot and f"An exact interval was obtained from the {pivot} distribution for comparison.",
        profile.at_widest
        and "The standard deviation was held at ten times that of the data, since the likelihood "
        "had no maximum below it.",
        _check(family, fault),
    )


def _tested(estimate: Estimate, question: Question) -> str:
    if question.alternative == "two-sided":
        return stated(estimate, test=f"against {question.null:.6g}")
    is_greater = question.alternative == "greater"
    side, limit = ("lower", estimate.lower) if is_greater else ("upper", estimate.upper)
    return (
        f"{formats.proportion(estimate.estimate or 0)} (one-sided "
        f"{formats.percent(estimate.level)} {side} confidence limit "
        f"{formats.proportion(limit or 0)}; {formats.p_clause(estimate.p_value or 0)} for a value "
        f"{'above' if is_greater else 'below'} {question.null:.6g})"
    )


def findings(
    sample: TwoGroups,
    estimates: Mapping[str, Estimate],
    questions: Mapping[str, Question],
    fault: str | None,
) -> str:
    """`questions` are by "auc" and, if there is one, "pauc"."""
    exact, partial = estimates.get("auc_exact"), estimates.get("pauc_rstar")
    auc = _tested(estimates["auc_rstar"], questions["auc"])
    return paragraph(
        writeup.included(sample.n),
        writeup.inseparable(
            f"The AUC of {sample.marker_label} was {auc}.",
            exact and f"The exact interval was {formats.cell(Interval(exact.lower, exact.upper))}.",
            partial and f"The partial AUC was {_tested(partial, questions['pauc'])}.",
            sample.separated
            and "The two groups did not overlap, so these results rest on the model's tails.",
            f"The data contradicted the model ({_FAULTS[fault]}), so these results are unreliable."
            if fault
            else "The check found no clear conflict with the model.",
        ),
    )
