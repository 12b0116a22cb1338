"""Manuscript sentences on a Dirichlet process mixture, its priors and its checks."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared import sampling
from rocdesk.analyses.shared.mixtures.options import MixtureOptions
from rocdesk.analyses.shared.mixtures.sensitivity import PRIOR_FACTOR
from rocdesk.analyses.shared.sentences import scale as scale_text
from rocdesk.data.text.lists import series
from rocdesk.models.core.scale import Scale, Scored
from rocdesk.models.mixtures.group_samplers import BIN_STEPS
from rocdesk.models.mixtures.posterior import LAST_STICK_TOLERANCE, Posterior, Prior
from rocdesk.results import formats
from rocdesk.results.tree import Estimate

CHECKS = "Fit was checked with quantile residuals and posterior predictive simulation."


def scale(scored: Scored) -> str:
    """The transformation, and what was done with far values."""
    own = scored.scale
    if own == Scale():
        return "The model was fitted to the raw values."
    far = sum(int((np.abs(each) > own.fence).sum()) for each in scored.scores)
    return paragraph(
        f"The marker was {scale_text.transformed(own)}.",
        far
        and f"Values beyond {own.fence:g} standard deviations (n = {far:,}) were drawn in "
        "logarithmically, keeping their order.",
    )


def ties(posterior: Posterior, scored: Scored) -> str:
    if any(len(group.structure.censored) for group in posterior.groups):
        return (
            "A value shared by at least 5% of subjects was modelled as interval-censored, and any "
            "other tied values were spread evenly over their rounding intervals."
        )
    return "Tied values were spread evenly over their rounding intervals." if scored.tied else ""


def precision_priors(prior: Prior) -> str:
    return (
        f"component precisions Gamma({prior.tau1 / 2:g}, τ2/2) with τ2 ~ "
        f"Gamma({prior.tau_s1 / 2:g}, {prior.tau_s2 / 2:g}); and concentration "
        f"Gamma({prior.a:g}, {prior.b:g})"
    )


PARAMETERS = "Normal distributions are given by mean and variance, gamma ones by shape and rate."


def prior_list(prior: Prior) -> str:
    return (
        f"component means Normal(m, S) with m ~ Normal({prior.mu_m:g}, {prior.s_m:g}) and S ~ "
        f"inverse-Wishart({prior.nu:g}, {prior.psi:g}); {precision_priors(prior)}"
    )


def priors(options: MixtureOptions) -> str:
    published = options.priors == "published" and not options.edits
    return paragraph(
        f"The priors{' (Inácio de Carvalho et al., 2015)' if published else ''} were, for each "
        f"group: {prior_list(options.settings.prior)}.",
        PARAMETERS,
    )


def sampler(posterior: Posterior) -> str:
    """Its name, for `sampling.methods`."""
    if posterior.components:
        return (
            f"a blocked Gibbs sampler truncated at {posterior.components} components (Ishwaran "
            "and James, 2001)"
            + (
                f", with each group's values pooled into at most {2 * BIN_STEPS} narrow bins"
                if posterior.binned
                else ""
            )
        )
    return "a marginal Gibbs sampler (algorithm 8 of Neal, 2000)"


def sensitivity(options: MixtureOptions) -> str:
    return (
        (
            "For a sensitivity analysis, the model was refitted with the prior scale parameters "
            f"divided and multiplied by {PRIOR_FACTOR:g}, and the concentration's prior mean by "
            f"{PRIOR_FACTOR**0.5:g}."
        )
        if options.prior_sensitivity == "yes"
        else ""
    )


def model(posterior: Posterior, scored: Scored, options: MixtureOptions) -> str:
    """The mixture of each group, from the likelihood to the sampler."""
    return paragraph(
        "The marker's distribution in each group was modelled as a Dirichlet process mixture of "
        "normal distributions (Ferguson, 1973; Inácio de Carvalho et al., 2015), from which the "
        "ROC curve and the area under it (AUC) were derived.",
        scale(scored),
        ties(posterior, scored),
        priors(options),
        sampling.methods(posterior.run, options, sampler(posterior)),
    )


def methods(posterior: Posterior, scored: Scored, options: MixtureOptions, level: float) -> str:
    return paragraph(
        model(posterior, scored, options), writeup.credible(level), CHECKS, sensitivity(options)
    )


def fit(criteria: Mapping[str, Any]) -> str:
    if poor := criteria["poor_fit"]:
        return f"The quantile residuals showed a poor fit among the {series(poor)}."
    return "The quantile residuals showed no marked lack of fit."


def findings(
    posterior: Posterior,
    criteria: Mapping[str, Any],
    estimates: Mapping[str, Estimate],
    reruns: Mapping[str, Estimate],
) -> str:
    """Convergence, fit and sensitivity. `reruns` are of `estimates`, under other priors."""
    moves = [
        abs((each.estimate or 0) - (estimates[key.rpartition("[")[0]].estimate or 0))
        for key, each in reruns.items()
    ]
    return paragraph(
        sampling.findings(posterior.run),
        posterior.last_stick > LAST_STICK_TOLERANCE
        and f"The truncation was too short: the last component held {posterior.last_stick:.1%} of "
        "the mass.",
        fit(criteria),
        moves
        and "Under the tighter and looser priors, no estimated AUC moved by more than "
        f"{formats.at_most(max(moves))}.",
    )
