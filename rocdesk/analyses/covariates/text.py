"""The manuscript paragraphs of `conditional`."""

from collections.abc import Mapping

from rocdesk.analyses.covariates import tables
from rocdesk.analyses.covariates.options import Options
from rocdesk.analyses.covariates.points import Points
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph, stated
from rocdesk.data.text.lists import series
from rocdesk.models.covariates.conditional import Conditional
from rocdesk.results import formats
from rocdesk.results.tree import Estimate

_MOST_LISTED = 8
_MODELS = {
    "spline": "a dependent Dirichlet process mixture of normal regressions (Inácio de Carvalho et "
    "al., 2013)",
    "gp-mixture": "a dependent Dirichlet process mixture of normal regressions with Gaussian-"
    "process means (Inácio de Carvalho et al., 2015)",
    "gp": "normal, with a mean and a log variance that both depend on the covariates (after "
    "Rodríguez and Martínez, 2014)",
    "polya-tree": "a regression with errors from a "
    "mixture of finite Polya trees (after Branscum et al., 2008)",
    "semiparametric": "a least-squares regression plus the empirical distribution of its residuals "
    "(the location-scale model of Pepe, 1998)",
    "linear": "a normal linear regression",
}


def _terms(model: Conditional, adapts: bool) -> str:
    controls, cases = (tables.describe_terms(x) if x else "no covariates" for x in model.terms)
    return paragraph(
        f"Both groups had the same terms ({controls})."
        if controls == cases
        else f"The terms differed between controls ({controls}) and cases ({cases}).",
        adapts
        and "Knots that were not fixed were chosen by the Bayesian information criterion (Schwarz, "
        "1978) under least squares, and one was added to reduce the curve's bias (Hall, 1992), as "
        "far as that left a group ten subjects for each coefficient. The intervals do not allow "
        "for the choice.",
    )


def _overall(is_bayesian: bool, is_adjusted: bool) -> str:
    weights = (
        "with Bayesian bootstrap weights (Inácio de Carvalho and Rodríguez-Álvarez, 2022)"
        if is_bayesian
        else "with the cases resampled whole"
    )
    pooled = "estimated by the Bayesian bootstrap (Gu et al., 2008)" if is_bayesian else "empirical"
    return paragraph(
        is_adjusted
        and "The covariate-adjusted ROC curve (Janes and Pepe, 2009) was estimated from the cases' "
        f"placement values under the controls' model, {weights}.",
        f"The pooled AUC, which ignores the covariates, was {pooled}.",
    )


def methods(
    model: Conditional,
    adapts: bool,
    points: Points,
    options: Options,
    settings: str,
    is_adjusted: bool,
) -> str:
    """`settings` are the family's own sentences."""
    sample, is_bayesian = points.sample, not model.freedom
    return paragraph(
        writeup.design(sample.pooled, excluded=sample.n["excluded"]),
        "The ROC curve and the area under it (AUC) were estimated as functions of "
        f"{series(each.label for each in sample.covariates)}, with {sample.pooled.marker_label} in "
        f"each group modelled as {_MODELS[options.model]}.",
        _terms(model, adapts),
        settings,
        _overall(is_bayesian, is_adjusted),
        is_bayesian and writeup.credible(options.level),
        "Cut-offs were chosen from these data by the Youden index"
        + (", and are posterior medians." if is_bayesian else "."),
    )


def _at_points(points: Points, areas: Mapping[str, Estimate]) -> str:
    labels = [points.marked_label(each) for each in points.reported]
    pairs = list(zip(areas.values(), labels, strict=True))
    others = [each for each in points.sample.covariates if each not in points.named]
    held = f", holding {points.label(points.typical, others)}" if others else ""
    if len(pairs) > _MOST_LISTED:
        ordered = sorted(pairs, key=lambda pair: pair[0].estimate or 0)
        low, high = (f"{stated(each)} at {label}" for each, label in (ordered[0], ordered[-1]))
        return f"Over {len(pairs)} covariate values, the AUC ranged from {low} to {high}{held}."
    texts = writeup.in_turn(areas.values())
    listed = [f"{text} at {label}" for text, label in zip(texts, labels, strict=True)]
    return f"The AUC was {'; '.join(listed) if len(points.named) > 1 else series(listed)}{held}."


def _difference(points: Points, found: Estimate | None, draws: int) -> str:
    if found is None:
        return ""
    first, second = (points.marked_label(each) for each in points.contrast)
    text = f"The AUC at {first} minus that at {second} was {stated(found)}"
    if found.probability_positive is None:
        return f"{text}."
    chance = formats.chance(found.probability_positive, draws)
    return f"{text}, with a posterior probability of {chance} of being positive."


def findings(
    points: Points,
    areas: Mapping[str, Estimate],
    estimates: Mapping[str, Estimate],
    draws: int,
    checks: str,
) -> str:
    """`areas` are the AUCs at the reported points, from that many `draws`."""
    marker, pooled = points.sample.pooled.marker_label, estimates["pooled_auc"]
    overall = f"The pooled AUC of {marker} was {stated(pooled)}."
    if adjusted := estimates.get("adjusted_auc"):
        first, second = writeup.in_turn([adjusted, pooled])
        overall = (
            f"The covariate-adjusted AUC of {marker} was {first}, and the pooled AUC {second}."
        )
    return paragraph(
        writeup.included(points.sample.n),
        writeup.inseparable(
            overall,
            _at_points(points, areas),
            _difference(points, estimates.get("auc_difference"), draws),
            checks,
        ),
    )
