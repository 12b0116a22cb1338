"""The `conditional` analysis: ROC regression."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.covariates import cautions, figures, profiles, tables
from rocdesk.analyses.covariates import text as conditional_text
from rocdesk.analyses.covariates.options import Options
from rocdesk.analyses.covariates.points import Points, choose_points
from rocdesk.analyses.covariates.support import extrapolation
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared import sampling
from rocdesk.analyses.shared.figures.roc import band_caption, marker_grid, positive_rule, roc_figure
from rocdesk.analyses.shared.mixtures import checks as mixture_checks
from rocdesk.analyses.shared.mixtures import sensitivity as mixture_sensitivity
from rocdesk.analyses.shared.mixtures import tables as mixture_tables
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.tables import by_label, estimates_table
from rocdesk.arrays import Floats
from rocdesk.data.samples.covariates import Covariate, CovariateSample, with_covariates
from rocdesk.data.samples.two_groups import GROUP_NAMES, TwoGroups
from rocdesk.data.table.table import Table as DataTable
from rocdesk.models.covariates import regression
from rocdesk.models.covariates.conditional import Conditional
from rocdesk.models.covariates.regression import Model, RegressionFit
from rocdesk.models.intervals.separation import without_false_certainty
from rocdesk.models.mcmc.driver import Sampled
from rocdesk.models.mixtures.posterior import Posterior, Settings
from rocdesk.models.ranks import bayesian_bootstrap
from rocdesk.results import formats
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Estimate, Note, Result, Section
from rocdesk.task import Progress


@dataclass(frozen=True)
class Plan:
    """The sample, with everything that can be validated before sampling."""

    sample: CovariateSample
    model: Model
    points: Points

    @property
    def n(self) -> dict[str, int]:
        return self.sample.n

    def describe(self) -> str:
        return self.sample.describe()


def _plan(sample: CovariateSample, options: Options) -> Plan:
    model = options.model_for(sample)
    return Plan(
        sample, model, choose_points(sample, options.at, options.contrast, model.shapes[0].by)
    )


def prepare(table: DataTable, options: Options) -> Plan:
    # A column named as codes, or to split curves by, is a covariate even if not listed as one.
    listed = (*options.covariate, *options.case_covariate, *options.control_covariate)
    implied = filter(None, (options.by, *options.categorical))
    unlisted = [name for name in implied if table.find(name) not in map(table.find, listed)]
    options = replace(options, covariate=(*options.covariate, *unlisted))
    return _plan(with_covariates(table, options), options)


def _adjusted(
    fit: RegressionFit, points: Points, options: Options, progress: Progress
) -> tuple[dict[str, Estimate], Floats | None, Section]:
    """The estimates, the draws of the first of them, and their section."""
    sample, level, title = points.sample, options.level, "Adjusted and pooled accuracy"
    plain = bayesian_bootstrap.fit(sample.pooled, level, options.seed, progress)
    overall = replace(without_false_certainty(plain.auc, sample.pooled), label="Pooled AUC")
    if any(each.groups == (0,) for each in sample.covariates):
        text = (
            "The adjusted curve compares each case with controls of the same covariates, and so "
            "does not exist when some covariates belong to the controls alone."
        )
        return (
            {"pooled_auc": overall},
            plain.auc_draws,
            Section(title, [Note(text), estimates_table({"Pooled": overall}, "")]),
        )
    auc, roc, draws = regression.adjusted_roc(fit, sample, level, options.seed, progress)
    auc = without_false_certainty(auc, sample.pooled)
    curves = {"Adjusted": roc, "Pooled": replace(plain.roc, cutoffs=roc.cutoffs)}
    areas = {"Adjusted": auc, "Pooled": overall}
    note = (
        "The adjusted curve judges each case against controls with the same covariates; it is "
        "the accuracy of covariate-specific cut-offs. The pooled one, by Bayesian bootstrap, "
        "ignores the covariates and so includes what they alone would reveal."
    )
    if beyond := points.cases_beyond_controls:
        note += f" For {formats.counted(beyond, 'case')}, the controls' model is an extrapolation."
    blocks: list[Block] = [
        roc_figure(
            "roc-adjusted",
            "Covariate-adjusted ROC curve",
            "",
            curves,
            figures.POSTERIOR_MEAN,
            about_bands=band_caption(level),
            bands=True,
            areas=areas,
        ),
        estimates_table(areas, note),
    ]
    return {"adjusted_auc": auc, "pooled_auc": overall}, draws, Section(title, blocks)


def run(plan: Plan, options: Options, progress: Progress) -> Result:
    sample, model, points, level = plan.sample, plan.model, plan.points, options.level
    names = [f"AUC at {points.label(each)}" for each in points.watched]
    comparison: list[Block] = []
    if options.choose:
        candidates = regression.compare_shapes(
            sample, model, points.watched, options.seed, progress
        )
        model = replace(model, shapes=regression.best_shapes(candidates, options.choose))
        comparison.append(tables.comparison_table(candidates, model.shapes, options.choose))

    def so_far(sampled: Sampled) -> list[Figure]:
        return list(map(sampling.trace_figure, names[:4], sampled.run.traces))

    def refit(settings: Settings, stage: Progress) -> Posterior:
        other = replace(model, settings=settings)
        return regression.fit(sample, other, points.watched, options.seed, stage).posterior

    watch = sampling.previews(progress, so_far)
    fit = regression.fit(sample, model, points.watched, options.seed, progress, watch)
    progress.report(None, "Computing the curves")
    posterior, grid = fit.posterior, marker_grid(sample.pooled)
    conditional = Conditional(
        posterior.draws, fit.terms, fit.scored.scale, sample.pooled.sign, fit.ties
    )
    areas = tables.point_areas(points, posterior, level)
    accuracies, curves, distributions = figures.at_points(
        conditional, points, areas, grid, options, progress
    )
    by_quantity = tables.point_estimates(points, areas, accuracies, level)
    estimates = {key: each for found in by_quantity.values() for key, each in found.items()}
    overall, overall_draws, adjusted = _adjusted(fit, points, options, progress)
    estimates |= overall
    headline = next(iter(overall))
    summary = (
        "The adjusted AUC is the chance that a case's result is more abnormal than that of a "
        "control with the same covariates."
        if headline == "adjusted_auc"
        else "The pooled AUC ignores the covariates."
    )
    draws = {} if overall_draws is None else {headline: overall_draws}
    draws |= {key: each.auc for key, each in zip(by_quantity["auc"], accuracies, strict=True)}
    if points.contrast:
        some = conditional.thinned(figures.POINT_DRAWS)
        first, second = (some.auc(each) for each in points.contrast)
        draws["auc_difference"] = first - second
        estimates["auc_difference"], sentence = tables.difference(points, posterior, level)
        summary += f" {sentence}"
        difference = by_label({"": estimates["auc_difference"]})
        comparison.insert(
            0, replace(estimates_table(difference, "", "Difference in AUC"), wide=True)
        )
    along, means = profiles.sections(conditional, fit, points, grid, options, progress)
    checks, criteria = mixture_checks.checks_section(
        posterior, fit.scored, sample.pooled, grid, level, options.seed, progress
    )
    sensitivity = []
    if model.name != "linear":
        wanted = options.prior_sensitivity == "yes"
        section, reruns = mixture_sensitivity.prior_sensitivity(
            wanted, model.settings, by_quantity["auc"], refit, progress
        )
        sensitivity, estimates = [section], estimates | reruns

    table = tables.points_table(
        points, by_quantity, positive_rule(sample.pooled), options.min_specificity
    )
    covariates = ", ".join(each.label for each in sample.covariates)
    details = {
        **mixture_tables.sampler_details(posterior, fit.scored, model.is_mixture),
        **criteria,
        "terms": dict(zip(GROUP_NAMES, map(tables.describe_terms, fit.terms), strict=True)),
        "extrapolated": [
            points.key(each) for each in points.watched if extrapolation(each, points.supports)
        ],
    }
    return Result(
        title=f"ROC regression of {sample.pooled.marker_label} on {covariates}",
        summary=summary,
        estimates=estimates,
        headline=headline,
        sections=[
            Section("Accuracy at chosen values", [table, *comparison]),
            # The first figure is a manuscript's: the AUC along a covariate, or else the curves.
            *(along or [curves]),
            Section("At any covariate value", [figures.explorer(conditional, points, grid, level)]),
            adjusted,
            *means,
            *([curves] if along else []),
            distributions,
            sampling.convergence_section(posterior.run, names),
            checks,
            *sensitivity,
            tables.model_section(fit, model, options),
        ],
        warnings=cautions.warnings(fit, points, options, estimates, criteria["poor_fit"]),
        details=details,
        methods=conditional_text.methods(fit, points, options, estimates),
        findings=conditional_text.findings(
            fit, points, options, by_quantity["auc"], estimates, criteria
        ),
        draws=draws,
    )


def rehearse() -> None:
    methods.rehearse()
    x = np.arange(8.0)
    values = {"x": x * 3 % 8}
    sample = CovariateSample(TwoGroups(x, x + 2.5), (Covariate("x", (0, 1)),), (values, values), 0)
    options = Options(chains=1, burn_in=1, draws=20)
    plan = _plan(sample, options)
    for model in ("spline", "gp"):
        regression.fit(sample, replace(plan.model, name=model), plan.points.watched, 1, Progress())


ANALYSIS = Analysis(
    name="conditional",
    question="Does accuracy change with age or other traits?",
    method="ROC regression",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=rehearse,
    is_quick=lambda plan, options: False,
    explore=figures.explore,
    unused=Options.unused,
    main=(tables.MAIN_TABLE,),
)
