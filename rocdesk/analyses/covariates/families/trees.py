"""Polya tree regression."""

from collections.abc import Mapping
from dataclasses import replace

from rocdesk.analyses.covariates import tables
from rocdesk.analyses.covariates.families import fitted
from rocdesk.analyses.covariates.families.fitted import Account, Fitted
from rocdesk.analyses.covariates.options import Options
from rocdesk.analyses.covariates.points import Points
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.framework.writeup import paragraph
from rocdesk.analyses.shared import sampling
from rocdesk.analyses.shared.checks import trees as tree_checks
from rocdesk.analyses.shared.checks.checked import Checked
from rocdesk.analyses.shared.checks.priors import Rerun, either_way, prior_checks
from rocdesk.analyses.shared.checks.residuals import of_groups, residual_check
from rocdesk.analyses.shared.sentences import scale
from rocdesk.analyses.shared.sentences.polya_trees import normal_text
from rocdesk.data.text.lists import series
from rocdesk.models.covariates import trees
from rocdesk.models.covariates.placements import Placements
from rocdesk.models.covariates.regression import Model
from rocdesk.models.covariates.trees import SETTINGS, TreeRegression
from rocdesk.results.tree import Estimate, Section, Table
from rocdesk.task import Progress

_PARAMETERS = ("location", "log spread", "marker slope")
_BRANCHES = f"Beta(c j², c j²), c = {SETTINGS.weight:g}, to level {SETTINGS.levels}"


def _settings(found: TreeRegression, options: Options) -> str:
    return paragraph(
        f"The marker was {scale.transformed(found.scored.scale)} and grouped into {found.bins} "
        "intervals, of which the outer two were open. The basis of each term was standardised.",
        f"Each tree was centred on a normal, had a smoothed density and a median of zero, and its "
        f"branches at level j were "
        f"{_BRANCHES}. Each group's location, log spread and slopes had "
        f"{series(map(normal_text, _PARAMETERS))} priors.",
        f"This form of the model is {OWN}.",
        sampling.methods(found.run, options, "Hamiltonian Monte Carlo"),
    )


def _model_section(found: TreeRegression, options: Options) -> Section:
    rows = [
        *tables.model_rows(options.model, found.model.terms),
        ["Scale of the model", scale.setting(found.scored.scale)],
        ["Intervals of the marker", str(found.bins)],
        *([f"Prior of each {name}", normal_text(name)] for name in _PARAMETERS),
        ["Branches at level j", _BRANCHES],
        *sampling.setting_rows(found.run, options, options.seed),
    ]
    return Section("Model", [Table("Settings and priors", ["Setting", "Value"], rows)])


def fit(model: Model, points: Points, options: Options, progress: Progress) -> Fitted:
    sample, watched, level, seed = points.sample, points.watched, options.level, options.seed
    settings, watch = (
        replace(SETTINGS, schedule=options.schedule),
        fitted.previews(points, progress),
    )
    found = trees.fit(sample, model.shapes, settings, watched, seed, progress, watch)
    run = found.run

    def refit(factor: float, stage: Progress) -> Rerun:
        other = replace(settings, looseness=factor)
        return Rerun.of(trees.fit(sample, model.shapes, other, watched, seed, stage).run, level)

    def account(areas: Mapping[str, Estimate], placements: Placements | None) -> Account:
        checks = (
            sampling.checked(run, fitted.watched_names(points))
            + residual_check(of_groups([found.residuals(sample, g) for g in range(2)]), level)
            + prior_checks(
                options,
                areas,
                either_way(found.prior_areas(watched, seed)),
                tree_checks.loosening(refit),
                progress,
            )
            + Checked([_model_section(found, options)], details=scale.details(found.scored.scale))
        )
        return Account(
            _settings(found, options), checks, sampling.convergence_warning(run, options)
        )

    return Fitted(found.model, found.scored.scores, fitted.all_draws(run), run, account)
