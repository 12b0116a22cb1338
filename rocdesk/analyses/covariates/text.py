"""The manuscript paragraphs of `conditional`."""

from collections.abc import Mapping
from typing import Any

from rocdesk.analyses.covariates import tables
from rocdesk.analyses.covariates.options import Options
from rocdesk.analyses.covariates.points import Points
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph, stated
from rocdesk.analyses.shared import sampling
from rocdesk.analyses.shared.mixtures import text as mixture_text
from rocdesk.data.text.lists import series
from rocdesk.models.covariates.regression import RegressionFit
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
    "linear": "a normal linear regression",
}
_CRITERIA = {
    "waic": "widely applicable information criterion (Watanabe, 2010)",
    "lpml": "log pseudo-marginal likelihood (Geisser and Eddy, 1979)",
}


def _terms(fit: RegressionFit) -> str:
    controls, cases = (
        tables.describe_terms(terms) if terms else "no covariates" for terms in fit.terms
    )
    if controls == cases:
        return f"Both groups had the same terms ({controls})."
    return f"The terms differed between controls ({controls}) and cases ({cases})."


def _priors(fit: RegressionFit, options: Options) -> str:
    if options.model == "linear":
        return "The prior was flat for the coefficients and proportional to 1/variance."
    prior, groups = options.settings.prior, fit.posterior.groups
    means, spreads, *_ = max((g.structure for g in groups), key=lambda each: each.mean_scales.size)
    if options.model == "gp":
        return (
            "Each term's coefficients had a zero-mean normal prior, whose variance was "
            f"inverse-Wishart({prior.nu:g}, {prior.psi:g}) for an intercept and "
            f"inverse-Wishart({prior.nu:g}, {prior.psi * means[-1]:g}) otherwise."
        )
    if options.model == "spline":
        controls, cases = (f"{each.prior.nu:g}" for each in groups)
        freedom = controls if controls == cases else f"{controls} (controls) or {cases} (cases)"
        spread = f"S inverse-Wishart on {freedom} degrees of freedom"
    else:
        spread = (
            f"S diagonal, each term's variance inverse-Wishart on {prior.nu:g} degrees of freedom"
        )
    return paragraph(
        "The priors were, for each group: component coefficients Normal(m, S), with m ~ "
        f"Normal({prior.mu_m:g}, {prior.s_m:g}) for the intercept and Normal(0, "
        f"{prior.s_m * means[-1]:g}) otherwise, and {spread} with scale {prior.psi:g} for the "
        f"intercept and {prior.psi * spreads[-1]:g} otherwise; "
        f"{mixture_text.precision_priors(prior)}.",
        mixture_text.PARAMETERS,
    )


def _sampling(fit: RegressionFit, options: Options) -> str:
    run = fit.posterior.run
    if options.model == "linear":
        return f"Inference used {run.draws:,} independent draws from the exact posterior."
    is_gp = options.model == "gp"
    sampler = "Gibbs and Metropolis steps" if is_gp else mixture_text.sampler(fit.posterior)
    return sampling.methods(run, options, sampler)


def methods(
    fit: RegressionFit, points: Points, options: Options, estimates: Mapping[str, Estimate]
) -> str:
    sample = points.sample
    adjusted = (
        "The covariate-adjusted ROC curve (Janes and Pepe, 2009) was estimated from the cases' "
        "placement values under the controls' model, with Bayesian bootstrap weights (Inácio de "
        "Carvalho and Rodríguez-Álvarez, 2022)."
    )
    return paragraph(
        writeup.design(sample.pooled, excluded=sample.n["excluded"]),
        "The ROC curve and the area under it (AUC) were estimated as functions of "
        f"{series(each.label for each in sample.covariates)}, with {sample.pooled.marker_label} in "
        f"each group modelled as {_MODELS[options.model]}.",
        _terms(fit),
        options.choose
        and f"The flexibility of each group's curves was chosen by the {_CRITERIA[options.choose]}"
        ", and the intervals do not allow for that choice.",
        mixture_text.scale(fit.scored),
        mixture_text.ties(fit.posterior, fit.scored),
        options.settings.rescale
        and options.model != "linear"
        and "The basis of each term was standardised.",
        _priors(fit, options),
        _sampling(fit, options),
        "adjusted_auc" in estimates and adjusted,
        "The pooled AUC, which ignores the covariates, was estimated by the Bayesian bootstrap "
        "(Gu et al., 2008).",
        writeup.credible(options.level),
        "Cut-offs were chosen from these data by the Youden index, and are posterior medians.",
        mixture_text.CHECKS,
        mixture_text.sensitivity(options),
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
    chance = formats.chance(found.probability_positive or 0, draws)
    return (
        f"The AUC at {first} minus that at {second} was {stated(found)}, with a posterior "
        f"probability of {chance} of being positive."
    )


def findings(
    fit: RegressionFit,
    points: Points,
    options: Options,
    areas: Mapping[str, Estimate],
    estimates: Mapping[str, Estimate],
    criteria: Mapping[str, Any],
) -> str:
    """`areas` are the AUCs at the reported points."""
    marker, pooled = points.sample.pooled.marker_label, estimates["pooled_auc"]
    overall = f"The pooled AUC of {marker} was {stated(pooled)}."
    if adjusted := estimates.get("adjusted_auc"):
        first, second = writeup.in_turn([adjusted, pooled])
        overall = (
            f"The covariate-adjusted AUC of {marker} was {first}, and the pooled AUC {second}."
        )
    reruns = {k: each for k, each in estimates.items() if k.endswith(("[tighter]", "[looser]"))}
    return paragraph(
        writeup.included(points.sample.n),
        writeup.inseparable(
            overall,
            _at_points(points, areas),
            _difference(points, estimates.get("auc_difference"), fit.posterior.run.draws),
            mixture_text.fit(criteria)
            if options.model == "linear"
            else mixture_text.findings(fit.posterior, criteria, areas, reruns),
        ),
    )
