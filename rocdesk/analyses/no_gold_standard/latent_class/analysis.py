"""The `latent-class` analysis."""

from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.no_gold_standard import analysis as no_gold_standard
from rocdesk.analyses.no_gold_standard.latent_class import tables, text
from rocdesk.analyses.no_gold_standard.latent_class.options import Options, Study, prepare
from rocdesk.analyses.shared import sampling
from rocdesk.analyses.shared.checks.checked import Checked
from rocdesk.analyses.shared.checks.priors import Loosening, Rerun, prior_checks
from rocdesk.analyses.shared.rules.tables import RATES, rate_headline
from rocdesk.arrays import Floats
from rocdesk.models.core.curves import PRIOR_DRAWS
from rocdesk.models.latent.classes import posterior
from rocdesk.models.latent.classes.fit_check import FitCheck, fit_check
from rocdesk.models.mcmc.driver import Run, Sampled
from rocdesk.models.mcmc.estimates import chain_estimate
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Estimate, Note, Result, Section, Table
from rocdesk.task import Progress


def _medians(study: Study, run: Run, level: float) -> dict[str, Estimate]:
    return {
        each.key: replace(
            chain_estimate(run, place, level, each.label),
            estimate=float(np.median(run.pooled(place))),
        )
        for place, each in enumerate(study.parameters)
    }


def _fit(
    study: Study, check: FitCheck, top: Floats, is_identified: bool, progress: Progress
) -> Checked:
    told, details = text.fit_verdict(study, check), {"fit_p": check.p}
    if is_identified:
        highest = posterior.highest_likelihood(study.design, top, progress)
        bic = top.size * float(np.log(study.n["subjects"])) - 2 * highest
        details |= {"log_likelihood": highest, "bic": bic}
        told += (
            f" Its highest log likelihood is −{abs(highest):,.2f}, with {top.size} "
            "parameters, so BIC "
            f"is {bic:,.2f}. Of models for the same data, prefer the lowest BIC."
        )
    blocks: list[Block] = [Note(told), tables.patterns(study, check), tables.pairs(study, check)]
    fitting = "Cannot be checked" if study.design.is_saturated else "No clear misfit"
    verdict = "Poor fit" if check.p < text.POOR_FIT else fitting
    return Checked([Section("Fit", blocks, verdict=verdict)], details=details)


def _prior_checks(
    study: Study, estimates: dict[str, Estimate], options: Options, progress: Progress
) -> Checked:
    def refit(factor: float, stage: Progress) -> Rerun:
        design = replace(study.design, shapes=study.design.shapes / factor**0.5)
        top = posterior.peak(design, stage)
        other = posterior.sample(design, top, options.schedule, options.seed, stage).run
        return Rerun(list(_medians(study, other, options.level).values()), other.converged)

    prior = posterior.prior_draws(study.design, 2 * PRIOR_DRAWS, options.seed)
    loosening = Loosening(refit, "halve both shapes of every beta prior")
    return prior_checks(options, estimates, prior, loosening, progress)


def run(study: Study, options: Options, progress: Progress) -> Result:
    design, names = study.design, [writeup.in_sentence(each.label) for each in study.parameters]
    design.require_identified()

    def traces(so_far: Sampled) -> list[Figure]:
        shown = (0, design.populations)
        return [sampling.trace_figure(names[i], so_far.run.traces[i], f"trace-{i}") for i in shown]

    top, watch = posterior.peak(design, progress), sampling.previews(progress, traces)
    sampled = posterior.sample(design, top, options.schedule, options.seed, progress, watch)
    chains, estimates = sampled.run, _medians(study, sampled.run, options.level)
    check, headline = fit_check(design, sampled.draws[0], options.seed), study.parameters[0].key
    needs_priors = bool(design.shortfall(np.ones(top.size, bool)))
    checks = (
        _fit(study, check, top, not needs_priors, progress)
        + sampling.checked(chains, names)
        + _prior_checks(study, estimates, options, progress)
    )
    settings = tables.priors(study) + sampling.setting_rows(chains, options, options.seed)
    note = f"Posterior medians. {sampling.table_note(chains)}"
    return Result(
        title=f"Latent class analysis of {writeup.labels(each.name for each in study.tests)}",
        summary="The model tells cases from controls by how the tests agree. "
        f"{text.assumption(study)}",
        estimates=estimates | {headline: rate_headline(estimates[headline]), **checks.estimates},
        headline=headline,
        sections=[
            Section("Accuracy", tables.accuracy(study, estimates, note)),
            *checks.sections,
            Section(
                "Model", [Table("Priors and settings", ["Setting", "Value"], settings, wide=True)]
            ),
        ],
        warnings=[
            *sampling.convergence_warning(chains, options),
            *text.warnings(study, estimates, check, chains, needs_priors),
        ],
        details=dict(checks.details),
        methods=writeup.paragraph(text.methods(study, chains, options), checks.methods),
        findings=writeup.paragraph(text.findings(study, estimates, check), checks.findings),
        draws={key: chains.pooled(place) for place, key in enumerate(estimates)},
    )


ANALYSIS = Analysis(
    name="latent-class",
    question=no_gold_standard.ANALYSIS.question,
    method="Several yes/no tests (latent classes)",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=posterior.rehearse,
    is_quick=lambda study, options: False,
    main=("accuracy", "patterns", *RATES),
)
