"""The `surface` analysis."""

from dataclasses import replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared import sampling
from rocdesk.analyses.shared.checks import trees
from rocdesk.analyses.shared.checks.checked import Checked
from rocdesk.analyses.shared.checks.priors import Rerun, prior_checks
from rocdesk.analyses.shared.checks.residuals import Residuals, residual_check
from rocdesk.analyses.shared.sentences import polya_trees
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.analyses.surface import cautions as surface_cautions
from rocdesk.analyses.surface import corrected, figures
from rocdesk.analyses.surface import text as surface_text
from rocdesk.analyses.surface.options import METHODS, Options
from rocdesk.analyses.surface.rules import Classifier
from rocdesk.data.samples.classes import ThreeClasses, three_classes
from rocdesk.models.intervals.separation import without_false_certainty
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.polya.trees import TreePosterior, TreeSettings, prior_tabulated, sample_trees
from rocdesk.models.three_classes import fits, surface
from rocdesk.models.three_classes.fits import SurfaceFit
from rocdesk.models.three_classes.surface import PAIRS
from rocdesk.results import formats
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Estimate, Result, Section
from rocdesk.task import Progress

_DIRECT_FITS = {
    "empirical": fits.fit_empirical,
    "bayesian-bootstrap": fits.fit_bayesian_bootstrap,
    "trinormal": fits.fit_trinormal,
}
_QUICK_SIZE = 200_000


def _fit(sample: ThreeClasses, options: Options, progress: Progress) -> SurfaceFit:
    level, seed = options.level, options.seed
    if options.method in _DIRECT_FITS:
        return _DIRECT_FITS[options.method](sample, level, seed, progress, options.draws)

    def so_far(posterior: TreePosterior) -> list[Figure]:
        shares, _ = fits.tree_shares(posterior, posterior.line.edges)
        curves = figures.pair_curves(shares.below, sample.keys, sample.labels)
        return [curves, sampling.trace_figure("VUS", posterior.run.traces[0])]

    watch = sampling.previews(progress, so_far)

    settings = TreeSettings(schedule=options.schedule)
    return fits.fit_trees(sample, level, seed, progress, settings, watch)


def with_score_limits(fit: SurfaceFit, sample: ThreeClasses) -> SurfaceFit:
    pairs = [sample.pair(*each) for each in PAIRS]
    areas = [
        without_false_certainty(each, p, p.separated)
        for each, p in zip(fit.areas, pairs, strict=True)
    ]
    apart = all(pair.separated for pair in pairs)
    volume = without_false_certainty(fit.volume, surface.weakest_pair(sample), apart)
    return replace(fit, volume=volume, areas=areas)


def _note(fit: SurfaceFit, options: Options) -> str:
    if fit.posterior:
        family, verdict = polya_trees.family(fit.posterior), sampling.table_note(fit.posterior.run)
        return f"Posterior means under {family} for each class. {verdict}"
    draws = f"{fit.replicates.volumes.size:,} independent"
    kinds = {each.interval for each in (fit.volume, *fit.areas)}
    return {
        "empirical": "The shares of triples, and of pairs, that are in order. Ties are shared.",
        "bayesian-bootstrap": writeup.paragraph(
            "Posterior means, which equal the empirical values.",
            "credible" in kinds
            and f"Credible limits come from {draws} draws of the subjects' weights.",
            "confidence" in kinds
            and "Where too few subjects lie out of order, the limits are the empirical ones.",
        ),
        "trinormal": "The marker is taken to be normal in each class, with the sample's means and "
        f"standard deviations. Limits come from {draws} posterior draws.",
    }[options.method]


def _checks(
    sample: ThreeClasses,
    fit: SurfaceFit,
    watched: dict[str, Estimate],
    options: Options,
    progress: Progress,
) -> Checked:
    """Of the Polya trees. `watched` are the volume and the neighbouring classes' areas."""
    if not (posterior := fit.posterior):
        return Checked()
    settings, level, seed = TreeSettings(schedule=options.schedule), options.level, options.seed

    def refit(factor: float, stage: Progress) -> Rerun:
        other = sample_trees(sample.oriented, fits.watched, seed, stage, settings.loosened(factor))
        return Rerun.of(other.run, level)

    values, whose = (
        trees.residuals(posterior, sample.oriented),
        [f"subjects with {x}" for x in sample.labels],
    )
    prior = fits.watched(prior_tabulated(posterior, seed))
    return (
        sampling.checked(posterior.run, [each.label for each in watched.values()])
        + residual_check(list(map(Residuals, sample.names, sample.labels, whose, values)), level)
        + prior_checks(options, watched, prior, trees.loosening(refit), progress)
    )


def run(sample: ThreeClasses, options: Options, progress: Progress) -> Result:
    fitted = _fit(sample, options, progress)
    if options.method == "empirical":
        fit = replace(
            fitted, volume=options.area(fitted.volume), areas=[*map(options.area, fitted.areas)]
        )
    else:
        fit = with_score_limits(fitted, sample)
    scored = any(each.method == "newcombe" for each in (fit.volume, *fit.areas))
    rule = Classifier(sample, fit, options.level, options.classical)
    progress.check()

    names, pair_names = sample.names, figures.pair_names(sample.labels)
    pairs = [f"[{names[milder]},{names[worse]}]" for milder, worse in PAIRS]
    rows = {"VUS": fit.volume} | {
        f"AUC, {name}": replace(area, label=f"AUC, {name}", p_value=None)
        for name, area in zip(pair_names, fit.areas, strict=True)
    }
    keys = ["vus", *(f"auc{pair}" for pair in pairs)]
    estimates = dict(zip(keys, rows.values(), strict=True))
    estimates |= {
        f"cutoff{p}": each for p, each in zip(pairs[:2], rule.cutoff_estimates(), strict=True)
    }
    estimates |= {f"correct[{n}]": each for n, each in zip(names, rule.rates(), strict=True)}
    draws = dict(zip(keys, [fit.replicates.volumes, *fit.replicates.areas], strict=True))

    accuracy: list[Block] = [
        figures.explorer(fit.shares, fit.optima[0], sample, fit.areas),
        replace(estimates_table(rows, _note(fit, options), "Volume and areas"), wide=True),
    ]
    cutoffs: list[Block] = [*rule.tables(), figures.dot_plot(sample, rule.cutoffs)]
    sections = [Section("Accuracy", accuracy), Section("Cut-offs", cutoffs)]
    observed = surface.observed(sample) if fit.modelled else fit.shares
    misfit = surface_cautions.misfit(fit, sample, observed)
    warnings = surface_cautions.warnings(sample, observed, scored) + misfit
    checks = _checks(sample, fit, {key: estimates[key] for key in keys[:3]}, options, progress)
    if fit.posterior:
        warnings += sampling.convergence_warning(fit.posterior.run, options)
    volume = formats.proportion(fit.volume.estimate or 0)
    summary = (
        f"The chance that {sample.marker_label} puts three randomly chosen subjects, one from "
        f"each class, in the right order is estimated at {volume}. A useless test scores "
        "1/6 (0.167) and a perfect one 1."
    )
    return Result(
        title=f"{METHODS[options.method]} ROC surface of {sample.marker_label}",
        summary=summary,
        estimates=estimates | dict(checks.estimates),
        headline="vus",
        sections=[*sections, *checks.sections],
        warnings=warnings,
        details={
            "classes": list(names),
            "rules": [rule.rules(pair) for pair in fit.optima[: surface.MOST_OPTIMA]],
            "counts": rule.counts().tolist(),
            **checks.details,
        },
        methods=paragraph(surface_text.methods(rule, options), checks.methods),
        findings=surface_text.findings(rule, bool(misfit), checks.findings),
        draws={} if options.method == "empirical" else draws,
    )


def rehearse() -> None:
    sample = ThreeClasses(tuple(np.array([1.0, 2.0, 4.0]) + shift for shift in (0, 1.5, 3.2)))
    fits.fit_trees(sample, 0.95, 1, Progress(), TreeSettings(schedule=Schedule(1, 1, 20)))


def is_quick(sample: ThreeClasses, options: Options) -> bool:
    direct = options.method in _DIRECT_FITS and (options.draws or 0) <= 10_000
    return direct and sum(sample.sizes) <= _QUICK_SIZE


ANALYSIS = Analysis(
    name="surface",
    question="There are three stages of disease",
    method="ROC surface (three ordered classes)",
    options=Options,
    prepare=three_classes,
    run=run,
    rehearse=rehearse,
    is_quick=is_quick,
    needs_kernels=lambda options: options.method not in _DIRECT_FITS,
    explore=figures.explore,
    unused=lambda options: (
        ["chains", "burn_in", "prior_sensitivity"] if options.method in _DIRECT_FITS else []
    ),
    correction=corrected.CORRECTION,
)
