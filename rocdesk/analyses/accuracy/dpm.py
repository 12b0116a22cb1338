"""The `dpm` analysis."""

from dataclasses import dataclass, replace
from functools import partial

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared import sampling
from rocdesk.analyses.shared.cautions import SMALL_GROUP
from rocdesk.analyses.shared.figures.roc import marker_grid
from rocdesk.analyses.shared.mixtures import checks as mixture_checks
from rocdesk.analyses.shared.mixtures import limits, tables
from rocdesk.analyses.shared.mixtures import options as mixture_options
from rocdesk.analyses.shared.mixtures import sensitivity as mixture_sensitivity
from rocdesk.analyses.shared.mixtures import text as mixture_text
from rocdesk.analyses.shared.pooled import methods as pooled
from rocdesk.analyses.shared.pooled.result import pooled_result
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.models.mixtures import dpm, prior_draws
from rocdesk.models.mixtures.posterior import Posterior, Settings
from rocdesk.results import formats
from rocdesk.results.tree import Note, Result, Section, Suggestion
from rocdesk.task import Progress


@dataclass(frozen=True, kw_only=True)
class Options(mixture_options.MixtureOptions, pooled.PooledOptions):
    overlay: tuple[str, ...] = pooled.overlay_option("dpm")

    def __post_init__(self) -> None:
        mixture_options.MixtureOptions.__post_init__(self)
        pooled.PooledOptions.__post_init__(self)


def _if_few(sample: TwoGroups) -> list[Note]:
    if (fewest := min(map(len, sample.groups))) >= SMALL_GROUP:
        return []
    text = (
        f"With only {fewest} subjects in a group, the mixture leans on its priors. If a parametric "
        "model is plausible, likelihood intervals are made for samples this small."
    )
    return [Note(text, Suggestion("Use likelihood intervals", {}, "small-sample"))]


def _if_misfit(options: Options) -> Note:
    if options.priors == "default" and not options.edits:
        return Note("Report that one instead.")
    defaults = {"priors": "default"} | {f"prior_{name}": None for name in options.edits}
    fix = Suggestion("Use the default priors", defaults)
    return Note("These priors may not suit the marker.", fix)


def _prior_auc(fit: dpm.MixtureFit, options: Options) -> str:
    ends = (fit.limits.floor is not None, fit.limits.ceiling is not None)
    aucs = prior_draws.prior_aucs(options.settings.prior, options.seed, options.components, ends)
    tail = (1 - options.level) / 2
    shown = map(formats.proportion, prior_draws.quantiles(aucs, [0.5, 0.25, 0.75, tail, 1 - tail]))
    return "median {}, quartiles {} and {}, and {level} limits {} to {}".format(
        *shown, level=formats.percent(options.level)
    )


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    level, seed = options.level, options.seed

    def refit(settings: Settings, stage: Progress) -> Posterior:
        return dpm.fit(sample, level, seed, stage, settings).posterior

    fit = dpm.fit(
        sample, level, seed, progress, options.settings, pooled.previews(sample, progress)
    )
    posterior, scored = fit.posterior, fit.scored
    checks, criteria = mixture_checks.checks_section(
        posterior,
        scored,
        sample,
        marker_grid(sample),
        level,
        seed,
        progress,
        bool(fit.limits.partly_known),
    )
    sensitivity, reruns = mixture_sensitivity.prior_sensitivity(
        options.prior_sensitivity == "yes", options.settings, {"auc": fit.auc}, refit, progress
    )
    settings = tables.settings_table(posterior, scored, options, seed, limited=bool(fit.limits))
    prior_auc = _prior_auc(fit, options)
    priors = tables.prior_table(options, [["AUC that they imply", writeup.capitalised(prior_auc)]])
    methods = (
        limits.methods(fit, options, level)
        if fit.limits
        else mixture_text.methods(posterior, scored, options, level)
    )
    watched = ["AUC", *(each.name for each in limits.shares(fit))]
    result = pooled_result(
        pooled.METHODS["dpm"],
        fit,
        sample,
        options,
        progress,
        note="The posterior mean under a Dirichlet process mixture of normals for each group"
        f"{', with a point mass at each limit' if fit.limits.ends else ''}. "
        + sampling.table_note(posterior.run),
        methods=writeup.paragraph(
            methods,
            f"In a prior predictive check of {prior_draws.DRAWS:,} draws, the AUC had {prior_auc}.",
        ),
        findings=writeup.paragraph(
            limits.findings(fit),
            mixture_text.findings(posterior, criteria, {"auc": fit.auc}, reruns),
        ),
        sections=[
            sampling.convergence_section(posterior.run, watched),
            checks,
            sensitivity,
            Section("Model", [settings, priors]),
        ],
        warnings=tables.sampler_warnings(posterior, options) + _if_few(sample),
        if_misfit=_if_misfit(options),
    )
    if fit.limits:
        result = limits.with_limits(result, fit, sample)
    details = tables.sampler_details(posterior, scored) | criteria
    return replace(result, estimates={**result.estimates, **reruns}, details=details)


ANALYSIS = Analysis(
    name="dpm",
    question=pooled.QUESTION,
    method="Bayesian mixture (Dirichlet process)",
    options=Options,
    prepare=two_groups,
    run=run,
    rehearse=pooled.rehearse,
    is_quick=partial(pooled.is_quick, "dpm"),
)
