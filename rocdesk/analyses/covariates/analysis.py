"""The `conditional` analysis: ROC regression."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.covariates import cautions, figures, profiles, rules, tables, text
from rocdesk.analyses.covariates.families import mixtures, semiparametric, trees
from rocdesk.analyses.covariates.options import Options
from rocdesk.analyses.covariates.overall import overall_accuracy
from rocdesk.analyses.covariates.points import Points, choose_points
from rocdesk.analyses.covariates.support import extrapolation
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared.cautions import FEW_OUT_OF_ORDER
from rocdesk.analyses.shared.figures.roc import marker_grid, positive_rule
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.arrays import evenly_spaced
from rocdesk.data.samples.covariates import Covariate, CovariateSample, with_covariates
from rocdesk.data.samples.two_groups import GROUP_NAMES, TwoGroups
from rocdesk.data.table.table import Table as DataTable
from rocdesk.models.covariates import roc_glm
from rocdesk.models.covariates.placements import Placements
from rocdesk.models.covariates.regression import Model
from rocdesk.results.tree import Block, Result, Section
from rocdesk.task import Progress

FAMILIES = {"polya-tree": trees, "semiparametric": semiparametric}
_MAIN = "Accuracy at chosen values"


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


def plan_for(sample: CovariateSample, options: Options) -> Plan:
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
    return plan_for(with_covariates(table, options), options)


def _lead(headline: str) -> str:
    if headline == "pooled_auc":
        return "The pooled AUC ignores the covariates."
    return (
        "The adjusted AUC is the chance that a case's result is more abnormal than that of a "
        "control with the same covariates."
    )


def run(plan: Plan, options: Options, progress: Progress) -> Result:
    sample, points, grid = plan.sample, plan.points, marker_grid(plan.sample.pooled)
    fitted = FAMILIES.get(options.model, mixtures).fit(plan.model, points, options, progress)
    progress.report(None, "Computing the curves")
    model, summary = fitted.model, fitted.model.summary(options.level)
    areas = tables.point_areas(points, fitted.areas, fitted.run, summary)
    accuracies, curves, distributions = figures.at_points(
        model, points, areas, grid, options, progress
    )
    by_quantity = tables.point_estimates(points, areas, accuracies, summary)
    main: list[Block] = [
        tables.points_table(
            points, by_quantity, positive_rule(sample.pooled), options.min_specificity
        )
    ]
    progress.answer(lambda: Section(_MAIN, [*main, curves.blocks[0]]))

    placements = None
    if all(1 in each.groups for each in sample.covariates):
        placements = Placements.of(model, sample, fitted.scores[1], options.seed)
    overall, overall_draws, adjusted = overall_accuracy(
        fitted, placements, points, options, progress
    )
    estimates = {
        key: each for found in by_quantity.values() for key, each in found.items()
    } | overall
    headline = next(iter(overall))
    lead = _lead(headline)
    draws = {} if overall_draws is None else {headline: overall_draws}
    draws |= {key: each.auc for key, each in zip(by_quantity["auc"], accuracies, strict=True)}
    if points.contrast:
        found, differences, sentence = tables.difference(points, fitted.areas, summary)
        estimates["auc_difference"], lead = found, f"{lead} {sentence}"
        draws["auc_difference"] = differences[
            evenly_spaced(differences.size, accuracies[0].auc.size)
        ]
        main.append(
            replace(estimates_table({found.label: found}, "", "Difference in AUC"), wide=True)
        )
    fixed = rules.at_targets(figures.at_each_point(model), points, options, progress)
    along, means = profiles.sections(model, fitted.scores, points, grid, options, progress)
    progress.report(None, "Checking the model")
    account = fitted.account(by_quantity["auc"], placements)
    added, covariates = fixed + account.checks, ", ".join(each.label for each in sample.covariates)
    estimates |= added.estimates
    adapts = not options.choose and any(
        shape.adapts and not each.levels and each.name not in shape.linear
        for shape in plan.model.shapes
        for each in sample.covariates
    )
    described = text.methods(model, adapts, points, options, account.settings, bool(placements))
    stood_in = overall["pooled_auc"].interval != summary.kind and FEW_OUT_OF_ORDER
    return Result(
        title=f"ROC regression of {sample.pooled.marker_label} on {covariates}",
        summary=lead,
        estimates=estimates,
        headline=headline,
        sections=[
            Section(_MAIN, [*main, *account.blocks]),
            *fixed.sections,
            # The first figure is a manuscript's: the AUC along a covariate, or else the curves.
            *(along or [curves]),
            Section(
                "At any covariate value", [figures.explorer(model, points, grid, summary.level)]
            ),
            adjusted,
            *means,
            *([curves] if along else []),
            distributions,
            *account.checks.sections,
        ],
        warnings=[
            *cautions.warnings(points, options, estimates, added.details["poor_fit"]),
            *account.warnings,
        ],
        details={
            **added.details,
            "terms": dict(zip(GROUP_NAMES, map(tables.describe_terms, model.terms), strict=True)),
            "extrapolated": [
                points.key(each) for each in points.watched if extrapolation(each, points.supports)
            ],
        },
        methods=paragraph(described, stood_in, added.methods),
        findings=text.findings(
            points, by_quantity["auc"], estimates, fitted.areas.shape[1], added.findings
        ),
        draws={} if summary.freedom else draws,
    )


def rehearse() -> None:
    methods.rehearse()
    x = np.arange(8.0)
    values = {"x": x * 3 % 8}
    sample = CovariateSample(TwoGroups(x, x + 2.5), (Covariate("x", (0, 1)),), (values, values), 0)
    for model in ("spline", "gp", "polya-tree", "semiparametric"):
        options = Options(model=model, chains=1, burn_in=1, draws=20, replicates=20)
        plan = plan_for(sample, options)
        fitted = FAMILIES.get(model, mixtures).fit(plan.model, plan.points, options, Progress())
    placements = Placements.of(fitted.model, sample, fitted.scores[1], 1)
    roc_glm.fit(placements, sample, Progress())


ANALYSIS = Analysis(
    name="conditional",
    question="Does accuracy change with age or other traits?",
    method="ROC regression",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=rehearse,
    is_quick=lambda plan, options: (
        options.model == "semiparametric" and plan.sample.pooled.size <= 50_000
    ),
    explore=figures.explore,
    unused=Options.unused,
    main=(tables.MAIN_TABLE,),
)
