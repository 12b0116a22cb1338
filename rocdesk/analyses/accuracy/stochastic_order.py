"""The `stochastic-order` analysis."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.shared import cautions, sampling
from rocdesk.analyses.shared.figures.roc import marker_grid, positive_rule
from rocdesk.analyses.shared.mixtures import tables
from rocdesk.analyses.shared.mixtures import text as mixture_text
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.pooled.result import pooled_result
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.data.table.table import Table as Subjects
from rocdesk.errors import InputError
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.mixtures.ordered import checks
from rocdesk.models.mixtures.ordered import model as ordered
from rocdesk.models.mixtures.ordered.checks import SIGNIFICANCE, Dip
from rocdesk.models.ranks import empirical
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Estimate, Note, Result, Section, Suggestion, Table
from rocdesk.task import Progress

MOST_SUBJECTS = 50_000
_QUICK_SIZE = 200
_UNCONSTRAINED = Suggestion("Fit without the assumption", {}, "dpm")


@dataclass(frozen=True, kw_only=True)
class Options(sampling.ChainOptions, methods.PooledOptions):
    overlay: tuple[str, ...] = methods.overlay_option("stochastic-order")


def prepare(table: Subjects, options: Options) -> TwoGroups:
    sample = two_groups(table, options)
    if sample.size > MOST_SUBJECTS:
        raise InputError(
            f"The stochastic order model takes up to {MOST_SUBJECTS:,} subjects, not "
            f"{sample.size:,}. With so many, the empirical curve needs no assumption to steady it."
        )
    return sample


def _contradiction(sample: TwoGroups, ranks: Estimate, dip: Dip) -> Note | None:
    start, other = "The data contradict the assumption", cautions.other_direction(sample.sign)
    if (ranks.upper or 0) < 0.5:
        text = (
            f"{start}: cases tend to have {other} values of {sample.marker_label} than controls, "
            f"with an empirical AUC of {formats.with_interval(ranks)}. The direction may be wrong."
        )
        return Note(text, cautions.reversal(sample.sign))
    if dip.p_value >= SIGNIFICANCE:
        return None
    cutoff = vocabulary.with_unit(formats.exact(dip.cutoff), sample.marker)
    text = (
        f"{start}: the rule {positive_rule(sample)} {cutoff} has a false-positive rate of "
        f"{formats.rate(dip.fpr)} but a sensitivity of only {formats.rate(dip.sensitivity)} "
        f"({formats.p_clause(dip.p_value)})."
    )
    return Note(text, _UNCONSTRAINED)


def _doubts(
    sample: TwoGroups, fit: ordered.OrderedFit, curve: empirical.Segments, ranks: Estimate
) -> list[Note]:
    """For data that do not contradict the order itself."""
    if (ranks.lower or 0) <= 0.5:
        text = (
            "These data do not show that the test is better than chance: without the assumption, "
            f"the AUC is {formats.with_interval(ranks)}. The model overstates the AUC of a useless "
            "test, and its interval cannot reach 0.5."
        )
        return [Note(text), *cautions.direction(sample, ranks)]
    if checks.inflates(fit.auc, ranks):
        text = (
            f"The assumption raises the AUC from {formats.proportion(ranks.estimate or 0)} to "
            f"{formats.proportion(fit.auc.estimate or 0)}, which is probably too high."
        )
    elif checks.strays(fit.roc.curve, curve):
        text = "The model's curve is far from the empirical one."
    else:
        return []
    cause = "The model cannot follow a curve that rises and then returns towards the diagonal."
    return [Note(f"{text} {cause}", _UNCONSTRAINED)]


def _methods(sample: TwoGroups, fit: ordered.OrderedFit, options: Options) -> str:
    posterior = fit.posterior
    controls, rival = (mixture_text.prior_list(group.prior) for group in posterior.groups)
    sampler = f"{mixture_text.sampler(posterior)} and Metropolis steps"
    return writeup.paragraph(
        "The ROC curve and the area under it (AUC) were estimated under stochastic order (after "
        "Hanson, Kottas and Branscum, 2008), so that the curve could not fall below the diagonal. "
        f"A case's value was modelled as the {'larger' if sample.sign > 0 else 'smaller'} of two "
        "independent values, one from the controls' distribution and one from a second "
        "distribution, each a Dirichlet process mixture of normal distributions (Ferguson, 1973).",
        mixture_text.scale(fit.scored),
        mixture_text.ties(posterior, fit.scored),
        max(map(len, sample.groups)) >= ordered.BINNED_FROM
        and f"In a group of {ordered.BINNED_FROM} or more, values counted as interval-censored in "
        f"about {ordered.BINS} bins.",
        f"With the scale rising towards {vocabulary.condition()}, the priors of the controls' "
        f"mixture were: {controls}. Those of the second were: {rival}.",
        mixture_text.PARAMETERS,
        f"This form of the model, and its priors, are {OWN}.",
        sampling.methods(posterior.run, options, sampler),
        writeup.credible(options.level),
        "Because the model assumes an AUC above 0.5, evidence of discrimination was taken from the "
        "empirical AUC, and the order was checked with a one-sided Kolmogorov–Smirnov test.",
    )


def _model_section(fit: ordered.OrderedFit, options: Options) -> Section:
    settings = tables.settings_table(
        fit.posterior, fit.scored, options, options.seed, sampler="Blocked Gibbs and Metropolis"
    )
    controls, rival = (tables.prior_rows(group.prior) for group in fit.posterior.groups)
    priors = Table(
        "Priors of the two mixtures",
        ["Parameter", vocabulary.groups()[0], "Second distribution"],
        [[*row, other] for row, (_, other) in zip(controls, rival, strict=True)],
        "A case has the more abnormal of one value from each distribution. The scale rises towards "
        f"{vocabulary.condition()}. Gamma has a shape and a rate; Normal has a mean and a "
        "variance.",
    )
    return Section("Model", [settings, priors])


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    level, watch = options.level, methods.previews(sample, progress)
    fit = ordered.fit(sample, level, options.seed, progress, options.schedule, watch)
    chains, curve = fit.posterior.run, empirical.segments(sample)
    ranks, dip = options.area(empirical.area_estimate(curve, level)), checks.deepest_dip(curve)
    contradiction = _contradiction(sample, ranks, dip)
    warnings = [contradiction] if contradiction else _doubts(sample, fit, curve, ranks)
    check = f"one-sided Kolmogorov–Smirnov test, {formats.p_clause(dip.p_value)}"
    result = pooled_result(
        "Stochastic order",
        fit,
        sample,
        options,
        progress,
        note=f"The posterior mean under the assumed order. {sampling.table_note(chains)}",
        methods=_methods(sample, fit, options),
        findings=writeup.paragraph(
            "That it exceeds 0.5 was assumed. Without the assumption, the empirical AUC was "
            f"{writeup.stated(ranks, test='against 0.5')}.",
            f"The data contradicted the assumed order ({check}), so the model's estimates are "
            "not valid."
            if contradiction
            else f"The assumed order was not rejected ({check}).",
            sampling.findings(chains),
        ),
        sections=[sampling.convergence_section(chains, ["AUC"]), _model_section(fit, options)],
        warnings=warnings + sampling.convergence_warning(chains, options),
        if_misfit=None if warnings else Note("Do not rely on it.", _UNCONSTRAINED),
    )
    summary = (
        "Do not report this AUC: it rests on an assumption that the data contradict."
        if contradiction
        else f"{result.summary} This model assumes that the test is no worse than chance at any "
        "cut-off, so an interval above 0.5 is no evidence that it is better."
    )
    details = tables.sampler_details(fit.posterior, fit.scored)
    details |= {"order_contradicted": bool(contradiction), "order_p_value": dip.p_value}
    first, *others = result.sections
    note = f"Only this AUC can show that the test beats chance. Check of the order: {check}."
    evidence = estimates_table({"Empirical AUC": ranks}, note, "Without the assumption")
    return replace(
        result,
        summary=summary,
        estimates={**result.estimates, "auc_empirical": ranks},
        sections=[replace(first, blocks=[*first.blocks, evidence]), *others],
        details=details,
    )


def rehearse() -> None:
    methods.rehearse()
    sample = TwoGroups(np.array([1.0, 2.0, 4.0]), np.array([3.0, 5.0, 6.0]))
    ordered.fit(sample, 0.95, 1, Progress(), Schedule(1, 1, 20)).distributions(marker_grid(sample))


def is_quick(sample: TwoGroups, options: Options) -> bool:
    return sample.size <= _QUICK_SIZE and options.fewest_sweeps <= 10_000


ANALYSIS = Analysis(
    name="stochastic-order",
    question=methods.QUESTION,
    method="Never below chance (stochastic order)",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=rehearse,
    is_quick=is_quick,
)
