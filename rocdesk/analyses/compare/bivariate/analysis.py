"""The `bivariate` analysis."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.compare import screen
from rocdesk.analyses.compare.bivariate import figures
from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis, Level, Seed
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.shared import cautions, sampling
from rocdesk.analyses.shared.checks import trees
from rocdesk.analyses.shared.checks.checked import Checked
from rocdesk.analyses.shared.checks.priors import PriorOptions, Rerun, prior_checks
from rocdesk.analyses.shared.checks.residuals import Residuals, residual_check
from rocdesk.analyses.shared.figures.roc import band_caption
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.data.samples.panel import Panel, PanelRoles, Series, paired
from rocdesk.data.samples.two_groups import GROUP_NAMES, TwoGroups
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.polya import bivariate
from rocdesk.models.polya import plane as plane_trees
from rocdesk.models.polya.bivariate import DIFFERENCE, FIRST, SECOND, BivariateFit
from rocdesk.models.polya.plane import MOST_CORRELATION
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Estimate, Note, Result, Section
from rocdesk.task import Progress

_QUICK_SIZE = 5000


@dataclass(frozen=True, kw_only=True)
class Options(PriorOptions, sampling.ChainOptions, Seed, Level, PanelRoles):
    pass


def prepare(table: Table, options: Options) -> Panel:
    count = len({table.find(name) for name in options.marker})
    if count < 2:
        raise ChoiceNeeded("Choose two markers (--marker) that were measured on the same subjects.")
    if count > 2:
        raise InputError(
            f"This model takes exactly two markers (--marker), not {count:,}. Remove the others, "
            "or use “Compare markers or groups”."
        )
    return paired(table, options)


def _watched_names(fit: BivariateFit) -> list[str]:
    first, second = (each.label for each in fit.plane.series)
    names = {FIRST: f"AUC, {first}", SECOND: f"AUC, {second}", DIFFERENCE: "difference in AUC"}
    return [names[each] for each in fit.plane.watched]


def _chance(fit: BivariateFit) -> str | None:
    share = fit.difference.probability_positive
    return None if share is None else formats.chance(share, fit.run.draws)


def _warnings(fit: BivariateFit, options: Options) -> list[Note]:
    notes = sampling.convergence_warning(fit.run, options)
    first, second = (each.label for each in fit.plane.series)
    if fit.plane.alike:
        text = f"{first} and {second} rank all subjects alike, so they are the same test: their "
        notes.append(Note(text + "difference is 0, and has no interval."))
    for each, area in zip(fit.plane.series, fit.areas, strict=True):
        if cautions.is_reversed(each.sample, margin=1e-9):
            notes.append(cautions.reversed_series(each, options.opposite))
        if area.interval == "confidence":
            text = (
                f"Cases and controls {'do not' if each.sample.separated else 'hardly'} overlap for "
                f"{each.label}, but may well do so in the population. Its AUC is shown with "
                "Newcombe's score interval, which any interval of the difference allows for. The "
                "bands of the curves are too narrow."
            )
            notes.append(Note(text))
    return notes


def _methods(fit: BivariateFit, panel: Panel, options: Options) -> str:
    plane, sds = fit.plane, plane_trees.PRIOR_SDS
    watched = "the AUC" if plane.alike else "both AUCs and their difference"
    sampler = "Metropolis–Hastings steps for the centre, with the branches integrated out"
    return writeup.paragraph(
        writeup.coding(panel.status),
        writeup.directions({each.name: each.sample.sign for each in panel.series}),
        writeup.missing(panel.n["excluded"]),
        "The two tests' joint distribution in each group was modelled by a mixture of bivariate "
        f"finite Polya trees (after Hanson, Branscum and Gardner, 2008) of {plane.levels} levels, "
        "on a fixed grid of the pooled quantiles that kept tied values together. Branch "
        f"probabilities were Dirichlet, with parameters summing to {plane_trees.STRENGTH:g} and "
        f"means given "
        "by a bivariate normal centre. Each marker's cells were then divided in four, whatever the "
        "other marker. The centre's scales were chosen from the data and then "
        "treated as fixed: the normal scores of each group's empirical distribution, blended with "
        f"a normal fit worth {plane_trees.FIT_SUBJECTS} subjects.",
        f"The priors were normal with mean 0, and standard deviation {sds[0]:g} for the centre's "
        f"means, {sds[2]:g} for its log standard deviations and {sds[4]:g} for "
        f"artanh(ρ/{MOST_CORRELATION}).",
        f"In each {writeup.AUC}, a tie counted one half. Correlations are Spearman's, in the "
        f"sample.",
        sampling.methods(fit.run, options, sampler, watched),
        writeup.credible(options.level),
        f"This form of the model is {OWN}.",
    )


def _findings(fit: BivariateFit, panel: Panel) -> str:
    first, second = (each.label for each in panel.series)
    one, other, difference, *linked = writeup.in_turn(
        [*fit.areas, fit.difference, *map(fit.correlation, range(2))]
    )
    contrast = f"The difference was {difference}"
    if chance := _chance(fit):
        contrast += f", and the posterior probability that {first} has the higher AUC was {chance}"
    if fit.plane.alike:
        contrast = "The two tests ranked all subjects alike, so their AUCs did not differ"
    return writeup.paragraph(
        writeup.included(panel.n),
        f"The AUC was {one} for {first} and {other} for {second}. {contrast}.",
        f"The tests' correlation was {linked[0]} in controls and {linked[1]} in cases.",
    )


def _checks(
    fit: BivariateFit, found: dict[str, Estimate], options: Options, progress: Progress
) -> Checked:
    """`found` are the estimates of what was watched, by JSON name."""
    series, level, seed = fit.plane.series, options.level, options.seed

    def refit(factor: float, stage: Progress) -> Rerun:
        other = bivariate.fit(series, level, seed, stage, options.schedule, looseness=factor)
        return Rerun.of(other.run, level)

    residuals = [
        Residuals(
            f"{each.name}-{name}",
            f"{title}, {each.label}",
            f"{name} for {each.label}",
            fit.residuals(marker, group),
        )
        for marker, each in enumerate(series)
        for group, (name, title) in enumerate(zip(GROUP_NAMES, vocabulary.groups(), strict=True))
    ]
    names = _watched_names(fit)
    labelled = {
        key: replace(each, label=writeup.capitalised(name.replace("AUC, ", "AUC of ")))
        for (key, each), name in zip(found.items(), names, strict=True)
    }
    prior = fit.prior_draws(seed, progress)
    return (
        sampling.checked(fit.run, names)
        + residual_check(residuals, level)
        + prior_checks(options, labelled, prior, trees.loosening(refit), progress)
    )


def run(panel: Panel, options: Options, progress: Progress) -> Result:
    series, level = panel.series, options.level
    first, second = (each.label for each in series)

    def so_far(now: BivariateFit) -> list[Figure]:
        shown = 0 if now.plane.alike else now.plane.watched.index(DIFFERENCE)
        return [
            figures.curves(series, now.plane.rocs(now.draws, level), sampling.SO_FAR),
            sampling.trace_figure(_watched_names(now)[shown], now.run.traces[shown]),
        ]

    watch = sampling.previews(progress, so_far)

    fit = bivariate.fit(series, level, options.seed, progress, options.schedule, watch)
    progress.report(1.0, "Computing the curves")
    rocs, name = fit.plane.rocs(fit.draws, level), f"{first} − {second}"
    areas = dict(zip((first, second), fit.areas, strict=True))
    correlations = {group: fit.correlation(index) for index, group in enumerate(GROUP_NAMES)}
    by_name = dict(zip(panel.labels, fit.areas, strict=True))
    keys = {
        FIRST: f"auc[{series[0].name}]",
        SECOND: f"auc[{series[1].name}]",
        DIFFERENCE: "auc_difference",
    }
    keys |= {group: f"correlation[{group}]" for group in GROUP_NAMES}
    found = [*areas.values(), fit.difference, *correlations.values()]

    values = [formats.proportion(each.estimate or 0) for each in areas.values()]
    summary = f"The AUC is {values[0]} for {first} and {values[1]} for {second}."
    note = f"Posterior means. {sampling.table_note(fit.run)}"
    accuracy: list[Block] = [
        replace(figures.curves(series, rocs, "", by_name), about_bands=band_caption(level)),
        estimates_table(areas | {name: fit.difference}, note),
    ]
    if chance := _chance(fit):
        summary += f" The probability that {first} has the higher AUC is {chance}."
        draws = fit.run.pooled(fit.plane.watched.index(DIFFERENCE))
        accuracy.append(figures.difference_posterior(name, draws))
    if not fit.plane.alike:
        accuracy.append(figures.sensitivity_difference(name, rocs, level))
    linked = estimates_table(
        dict(zip(vocabulary.groups(), correlations.values(), strict=True)),
        f"Spearman's in the sample, with both markers turned so that higher means "
        f"{vocabulary.condition()}. It "
        "does not exist in a group where a marker does not vary.",
        "Correlation of the tests",
        dict.fromkeys(vocabulary.groups(), "thousandths"),
    )
    estimates = dict(zip(keys.values(), found, strict=True))
    watched = {keys[each]: estimates[keys[each]] for each in fit.plane.watched}
    checks = _checks(fit, watched, options, progress)
    return Result(
        title=f"Joint model of {first} and {second}",
        summary=summary,
        estimates=estimates | dict(checks.estimates),
        headline="auc_difference",
        sections=[
            Section("Accuracy", accuracy),
            Section("Within each group", [figures.scatter(series), linked]),
            *checks.sections,
        ],
        warnings=_warnings(fit, options),
        details={**checks.details, "levels": fit.plane.levels},
        methods=writeup.paragraph(_methods(fit, panel, options), checks.methods),
        findings=writeup.paragraph(_findings(fit, panel), checks.findings),
        draws={keys[each]: fit.run.pooled(index) for index, each in enumerate(fit.plane.watched)},
    )


def rehearse() -> None:
    values = np.array([[1.0, 2.0, 4.0], [3.0, 5.0, 6.0]])
    series = [Series("", TwoGroups(*values), tuple(own)) for own in (values, values[:, ::-1])]
    bivariate.fit(series, 0.95, 1, Progress(), Schedule(1, 1, 20))


def is_quick(panel: Panel, options: Options) -> bool:
    return panel.series[0].sample.size <= _QUICK_SIZE and options.fewest_sweeps <= 6000


ANALYSIS = Analysis(
    name="bivariate",
    question=screen.QUESTION,
    method="Two tests jointly (Polya trees)",
    options=Options,
    prepare=prepare,
    run=run,
    tests_areas=True,
    rehearse=rehearse,
    is_quick=is_quick,
)
