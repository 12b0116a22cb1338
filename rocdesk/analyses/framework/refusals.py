"""What the user reads when a model refuses the data: the cause first, then what to do."""

from collections.abc import Iterator
from contextlib import contextmanager

from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.refusal import Cause, Refusal
from rocdesk.results import formats

_OTHER_MODEL = "Add data, pick another model, or use the empirical curve."
_CANNOT_HAVE = "The {model} model cannot have that: correct the data or pick another model."
_COEFFICIENTS = (
    "With the covariate “{covariate}”, the {group}' model has {coefficients} coefficients, but "
)
_FEWER_TERMS = "Use fewer covariates or knots, or straight lines."
_WRONG_VALUES = "The marker “{marker}” has {count:,} "
_UNIDENTIFIED = (
    "These data cannot tell cases from controls: “{marker}” does not show two separate "
    "peaks, nor the shape of two classes{adjusted}{few_verified}{risk_unseen}"
)
_OR_VERIFY = "or at least {fewest} verified cases and as many verified controls (--verified)."
_IDENTIFY = (
    "Give priors on {lacking} more of them, such as a test's sensitivity and specificity "
    "(--likely-sensitivity, --likely-specificity); or add another test"
)

MESSAGES: dict[Cause, str] = {
    "few-draws": "{draws} draws are too few for {chains} chains. Ask for at least {fewest}, or for "
    "fewer chains.",
    "overflow": "The model cannot be computed: its draws overflow. Check the priors and any limits "
    "for extreme values, or use the empirical curve.",
    "many-components": "The mixture grew past {most:,} components. Give the concentration a prior "
    "with a smaller mean (a / b).",
    "binormal-constant": "“{marker}” does not vary among the {group}: every value is {value}. The "
    "binormal model needs a spread in each group; use the empirical curve instead.",
    "trinormal-constant": "“{marker}” does not vary where {status} = {group}: every value is "
    "{value}. The trinormal model needs a spread in each class; use the empirical surface instead.",
    "box-cox-not-positive": "The Box–Cox transformation needs positive values, but “{marker}” goes "
    "down to {lowest}. Add a constant to it, or use the mixture model instead.",
    "risks-separated": "Cases and controls do not overlap in “{marker}”, so logistic regression "
    "cannot turn it into risks. Add data, or supply predicted risks as the marker (--risk).",
    "risks-falling": "The risk of disease does not rise with {direction} values of “{marker}”. "
    "Check the Direction (--direction).",
    "few-covariate-values": "The covariate “{covariate}” has too few different values among the "
    "{group} for this curve. Use fewer knots or a lower degree, or enter it as a straight line or "
    "as codes.",
    "many-coefficients": _COEFFICIENTS + "{most} are allowed. " + _FEWER_TERMS,
    "few-subjects-for-terms": _COEFFICIENTS + "only {subjects} subjects. " + _FEWER_TERMS,
    "collinear": "Among the {group}, the covariate “{covariate}” is determined by the covariates "
    "before it, or has too few values for its terms, so its effect cannot be told apart. Remove "
    "it, or use fewer knots.",
    "no-scatter": "Among the {group}, “{marker}” is constant or follows exactly from the "
    "covariates. This model needs some scatter: check the covariates.",
    "many-for-trees": "There are {subjects:,} subjects, and Polya tree regression takes {most:,} "
    "at most. Choose the mixture of splines or the semiparametric model (--model).",
    "kernel-constant": "“{marker}” does not vary among the {group}: every value is {value}. There "
    "is nothing to smooth; use the empirical curve instead.",
    "one-sided-reference": "The reference test “{column}” has {positives:,} positive and "
    "{negatives:,} negative results, and needs at least {fewest} of each.",
    "reference-from-marker": "The reference test “{column}” is a cut-off on “{marker}”: the marker "
    "alone predicts it for every subject. It is no independent evidence, and would make the marker "
    "look perfect. Leave it out.",
    "against-direction": "The column “{column}” suggests that {direction} values of “{marker}” go "
    "with disease. Check the direction (--direction), and that “{positive}” is the value that "
    "means disease.",
    "unidentified": _UNIDENTIFIED + ". Any result would come from the priors. Add a reference test "
    "with priors on its accuracy, " + _OR_VERIFY,
    "unidentified-reference": _UNIDENTIFIED + "; the reference test's own accuracy is unknown. Any "
    "result would come from the priors. Add priors on the reference test's sensitivity and "
    "specificity (--likely-sensitivity, --likely-specificity), " + _OR_VERIFY,
    "classes-unidentified": "These {tests} tests cannot identify the model's {unknowns} unknowns, "
    "however many subjects there are. " + _IDENTIFY + "{one_population}{with_dependence}.",
    "populations-alike": "The populations (--group) do not clearly differ in their results "
    "(p = {p}), and only a difference in prevalence would identify this model. " + _IDENTIFY + ".",
    "no-mass": "A few verified subjects stand for so many others that the correction leaves one "
    "class with nobody. Choose mean score imputation (--verification-method).",
    "no-limits-given": "A truncated model needs a lower limit (--lower-limit), an upper limit "
    "(--upper-limit) or both.",
    "limits-reversed": "The lower limit (--lower-limit), {low}, must be below the upper limit "
    "(--upper-limit), {high}.",
    "limits-unused": "The {model} model has no limits. Clear the lower limit (--lower-limit) and "
    "the upper limit (--upper-limit), or pick a truncated model.",
    "not-positive": _WRONG_VALUES + "zero or negative {values} ({example}). " + _CANNOT_HAVE,
    "negative": _WRONG_VALUES + "negative {values} ({example}). " + _CANNOT_HAVE,
    "below-limit": _WRONG_VALUES + "{values} below the lower limit of {bound} ({example}). Correct "
    "the limit or the data.",
    "above-limit": _WRONG_VALUES + "{values} above the upper limit of {bound} ({example}). Correct "
    "the limit or the data.",
    "not-counts": _WRONG_VALUES + "non-integer {values} ({example}). The Poisson model is for "
    "counts: correct the data or pick another model.",
    "huge-counts": _WRONG_VALUES + "{values} above {bound:,} ({example}). Counts this large are as "
    "good as continuous: pick a normal model.",
    "both-constant": "The marker “{marker}” does not vary within either group, so its standard "
    "deviation cannot be estimated. Add data, or use the empirical curve.",
    "few-subjects": "Only {size} {group}s have a value of “{marker}”, but the {model} model needs "
    "{fewest} in each group. " + _OTHER_MODEL,
    "group-constant": "The marker “{marker}” is {value} in every {group}, so the {model} model has "
    "no variation to fit. " + _OTHER_MODEL,
    "group-at-limit": "The marker “{marker}” is {value} in every {group}, so the {model} model has "
    "no estimate for them. " + _OTHER_MODEL,
    "auc-out-of-reach": "No {model} cases have an AUC of {auc} against these controls. Choose a "
    "true AUC (--auc) nearer 0.5, or other controls.",
}
# What a fact that is true adds to its message.
_CLAUSES = {
    "adjusted": " once its covariates are allowed for",
    "few_verified": "; fewer than {fewest} cases or controls are verified",
    "risk_unseen": "; no second test shows how the covariates change the risk",
    "one_population": "; or add populations that differ in prevalence (--group)",
    "with_dependence": "; or take the tests to be independent (--dependent)",
}


def message(refusal: Refusal) -> str:
    words = dict(refusal.facts)
    for name, fact in refusal.facts.items():
        if name in _CLAUSES:
            words[name] = _CLAUSES[name].format_map(refusal.facts) if fact else ""
        elif isinstance(fact, float):
            words[name] = formats.exact(fact)
    if "example" in words:
        is_one = words["count"] == 1
        words["values"] = "value" if is_one else "values"
        words["example"] = words["example"] if is_one else f"such as {words['example']}"
    return MESSAGES[refusal.cause].format_map(words)


@contextmanager
def worded() -> Iterator[None]:
    """Turns a model's `Refusal` into the `InputError` that explains it."""
    try:
        yield
    except Refusal as refusal:
        error = ChoiceNeeded if refusal.cause == "no-limits-given" else InputError
        raise error(message(refusal)) from None
