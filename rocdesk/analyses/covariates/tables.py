"""The tables of a regression."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rocdesk.analyses.covariates.options import MODELS, Options
from rocdesk.analyses.covariates.points import Points
from rocdesk.analyses.covariates.support import extrapolation
from rocdesk.analyses.framework import interval_methods, writeup
from rocdesk.analyses.shared.mixtures import tables
from rocdesk.analyses.shared.mixtures.tables import prior_table
from rocdesk.analyses.shared.rules import wording
from rocdesk.analyses.shared.sentences import scale as scale_text
from rocdesk.data.samples.two_groups import GROUP_NAMES
from rocdesk.models.core.scale import Scale
from rocdesk.models.covariates.conditional import Accuracy
from rocdesk.models.covariates.design import Shape, Term
from rocdesk.models.covariates.regression import WORTHWHILE_GAIN, Candidate, Model, RegressionFit
from rocdesk.models.intervals.credible import posterior_estimate
from rocdesk.models.intervals.separation import without_false_certainty
from rocdesk.models.mixtures.posterior import Posterior
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Cell, Estimate, Number, Section, Table

MAIN_TABLE = "by-covariate"


def point_areas(points: Points, posterior: Posterior, level: float) -> list[Estimate]:
    """The AUC at each reported point."""
    areas = (posterior.auc(index, level) for index in range(len(points.reported)))
    return [without_false_certainty(each, points.sample.pooled) for each in areas]


def point_estimates(
    points: Points, areas: Sequence[Estimate], accuracies: Sequence[Accuracy], level: float
) -> dict[str, dict[str, Estimate]]:
    """By quantity, then by JSON name. A cut-off is the posterior median; the rest are means."""
    found: dict[str, dict[str, Estimate]] = {"auc": {}, "pauc": {}, "youden": {}, "cutoff": {}}
    for point, auc, each in zip(points.reported, areas, accuracies, strict=True):
        median = float(np.quantile(each.cutoff, 0.5, method="nearest"))
        own = {
            "auc": auc,
            "pauc": posterior_estimate("", each.partial_auc, level),
            "youden": posterior_estimate("", each.youden, level),
            "cutoff": replace(
                posterior_estimate("", each.cutoff, level, median), standard_error=None
            ),
        }
        for (quantity, estimate), name in zip(
            own.items(), ("AUC", "Partial AUC", "Youden index", "Cut-off"), strict=True
        ):
            label = f"{name} at {points.marked_label(point)}"
            found[quantity][f"{quantity}[{points.key(point)}]"] = replace(estimate, label=label)
    return found


def _cutoff_text(points: Points, cutoff: Estimate) -> str:
    sample = points.sample.pooled
    if not sample.levels:
        return formats.in_units(cutoff)
    value = np.clip(cutoff.estimate or 0, sample.levels[0][1], sample.levels[-1][1])
    limits = wording.limits_text(sample, cutoff.lower or 0, cutoff.upper or 0)
    return f"{wording.edge_text(sample, value)} ({limits})"


def points_table(
    points: Points,
    estimates: Mapping[str, Mapping[str, Estimate]],
    rule: str,
    min_specificity: float,
) -> Table:
    columns = [list(each.values()) for each in estimates.values()]
    rows = [
        [
            points.marked_label(point),
            *(formats.with_interval(each, "credible") for each in shares),
            _cutoff_text(points, cutoff),
        ]
        for point, *shares, cutoff in zip(points.reported, *columns, strict=True)
    ]
    sample = points.sample.pooled
    unit = "" if sample.levels else vocabulary.current().units.get(sample.marker, "")
    return Table(
        f"Accuracy, with {formats.interval_name(columns[1][0])}s",
        ["", "AUC", "Partial AUC", "Youden index", f"Cut-off, {unit}" if unit else "Cut-off"],
        rows,
        f"The partial AUC is the raw area at specificities "
        f"{writeup.rate_range(min_specificity, 1)} (at most {1 - min_specificity:.6g}). The test "
        f"is positive if {rule} the cut-off, which maximises the Youden "
        f"index.{points.held(points.named)} "
        + interval_methods.note(each for column in columns for each in column),
        key=MAIN_TABLE,
    )


def difference(points: Points, posterior: Posterior, level: float) -> tuple[Estimate, str]:
    """The first compared point's AUC minus the second's, and a sentence on it."""
    first, second = (posterior.run.pooled(points.watched.index(each)) for each in points.contrast)
    draws, labels = first - second, [points.marked_label(each) for each in points.contrast]
    share = float(np.mean(draws > 0))
    estimate = replace(
        posterior_estimate("AUC", draws, level),
        label=f"AUC at {labels[0]} minus AUC at {labels[1]}",
        probability_positive=share,
    )
    one, other = points.contrast
    differing = [each for each in points.named if one[each.name] != other[each.name]]
    same = points.label(one, [each for each in points.sample.covariates if each not in differing])
    at_one, at_other = (points.label(each, differing) for each in (one, other))
    sentence = (
        f"The AUC at {at_one} minus that at {at_other}{f', both with {same},' if same else ''} is "
        f"{formats.with_interval(estimate)}; the probability that it is higher at {at_one} is "
        f"{formats.chance(share, draws.size)}."
    )
    if any(extrapolation(each, points.supports) for each in points.contrast):
        sentence += " This comparison extrapolates."
    return estimate, sentence


def _flexibility(shape: Shape) -> str:
    if shape.curve == "process":
        return f"Length scale {shape.length:g}"
    return formats.counted(shape.knots, "interior knot")


def comparison_table(
    candidates: Sequence[Candidate], chosen: Sequence[Shape], criterion: str
) -> Table:
    rows: list[list[Cell]] = [
        [
            _flexibility(each.shape),
            *(Number(x, "tenths") for scores in each.criteria for x in (scores.waic, scores.lpml)),
            " and ".join(
                name for name, shape in zip(GROUP_NAMES, chosen, strict=True) if shape == each.shape
            ),
        ]
        for each in candidates
    ]
    gain = WORTHWHILE_GAIN if criterion == "waic" else WORTHWHILE_GAIN / 2
    return Table(
        f"Choice of curve, by {criterion.upper()}",
        [
            "",
            *(f"{group}: {name}" for group in vocabulary.groups() for name in ("WAIC", "LPML")),
            "Chosen for",
        ],
        rows,
        f"Each group gets the simplest curve within {gain:g} of its best {criterion.upper()}. "
        "The intervals do not allow for this choice.",
        key="choice-of-curve",
    )


def describe_terms(terms: Sequence[Term]) -> str:
    """Each covariate's last term says what kind of curve it has."""

    def kind(term: Term) -> str:
        knots = formats.counted(len(term.knots) - 2 * term.size - 2, "interior knot")
        scale = Scale(**term.scale)
        bend = f", on the scale {scale_text.setting(scale)}" if scale.bent else ""
        return (
            {
                "category": f"{term.size} categories",
                "line": "straight line",
                "spline": f"B-spline of degree {term.size} with {knots}",
                "process": f"line plus Gaussian process of length scale {term.length:g}",
            }[term.kind]
            + bend
            + (f", for each {vocabulary.label(term.by)}" if term.by else "")
        )

    last = {vocabulary.label(term.covariate): term for term in terms}
    return "; ".join(f"{name}: {kind(term)}" for name, term in last.items()) or "No covariates"


def _prior_table(options: Options, model: Model, posterior: Posterior) -> Table:
    prior, (controls, cases) = options.settings.prior, posterior.groups
    means, spreads, *_ = max(
        controls.structure, cases.structure, key=lambda each: each.mean_scales.size
    )
    if model.name == "linear":
        rows = [["Coefficients", "Flat"], ["Variance", "Proportional to 1 / variance"]]
        return Table("Priors of the model", ["Parameter", "Prior"], rows)
    table = prior_table(options)
    if model.name == "gp":
        rows = [
            ["Coefficients of the mean and log variance", "Normal(0, v), with one v for each term"],
            ["v of an intercept", f"Inverse-Wishart({prior.nu:g}, {prior.psi:g})"],
            ["Any other v", f"Inverse-Wishart({prior.nu:g}, {prior.psi * means[-1]:g})"],
        ]
        return replace(table, rows=rows, note="Each group has its own parameters.")
    base = (
        f"Intercept: Normal({prior.mu_m:g}, {prior.s_m:g}). "
        f"Others: Normal(0, {prior.s_m * means[-1]:g})"
    )
    spread = (
        f"Inverse-Wishart. Scale: {prior.psi:g} for the intercept, {prior.psi * spreads[-1]:g} "
    )
    if model.name == "spline":
        spread += f"for others. ν: {controls.prior.nu:g} for controls, {cases.prior.nu:g} for cases"
    else:
        spread += f"for others. ν: {prior.nu:g}. Diagonal, with one variance for each term"
    ends = [["Base mean m", base], ["Base variance S", spread]]
    return replace(
        table, rows=[["Component coefficients", "Normal(m, S)"], *table.rows[1:4], *ends]
    )


def model_section(fit: RegressionFit, model: Model, options: Options) -> Section:
    rows = [
        ["Model", MODELS[model.name]],
        *(
            [name, describe_terms(terms)]
            for name, terms in zip(vocabulary.groups(), fit.terms, strict=True)
        ),
    ]
    sampler = {"gp": "Gibbs and Metropolis steps", "linear": "Independent draws"}.get(model.name)
    settings = tables.settings_table(
        fit.posterior, fit.scored, options, options.seed, rows, sampler
    )
    return Section("Model", [settings, _prior_table(options, model, fit.posterior)])
