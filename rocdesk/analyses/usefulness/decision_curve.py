"""The `decision-curve` analysis."""

from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework import interval_methods, writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.shared.figures.roc import band_caption
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.rules import sentences, wording
from rocdesk.analyses.shared.rules import source as rule_source
from rocdesk.analyses.shared.rules.options import PrevalenceOptions
from rocdesk.analyses.shared.tables import by_columns, interval_columns
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import series
from rocdesk.errors import InputError
from rocdesk.models.decisions import net_benefit
from rocdesk.models.decisions.rules import Rules
from rocdesk.models.ranks.resampling import REPLICATES
from rocdesk.options import option
from rocdesk.results import formats
from rocdesk.results.fields import literal
from rocdesk.results.figures import GUIDE, Axis, Band, Figure, Line, Mark, summaries
from rocdesk.results.tree import Estimate, Number, Result, Section
from rocdesk.results.vocabulary import label
from rocdesk.task import Progress

_POINTS = 120


@dataclass(frozen=True, kw_only=True)
class Options(PrevalenceOptions, rule_source.SourceOptions):
    risk: str = option(
        "choice",
        "Risk",
        "How a value of the marker becomes a probability of disease.",
        default="logistic",
        choices={"logistic": "By logistic regression", "given": "The marker is a risk (0 to 1)"},
    )
    threshold: tuple[float, ...] = option(
        "numbers",
        "Thresholds",
        "The risks at which one would act. The table has these, and the figure reaches the "
        "highest.",
        default=(0.05, 0.1, 0.2, 0.3, 0.5),
        limits=(1e-4, 0.99),
    )


def prepare(table: Table, options: Options) -> TwoGroups:
    options.require_prevalence()
    sample = two_groups(table, options)
    low, high = min(g[0] for g in sample.groups), max(g[-1] for g in sample.groups)
    if options.risk == "given" and (low < 0 or high > 1 or sample.sign < 0):
        raise InputError(
            f"A risk lies from 0 to 1, and higher means disease; “{sample.marker}” runs from "
            f"{formats.general(low)} to {formats.general(high)}, with direction "
            f"“{options.direction}”. Correct that, or set Risk (--risk) to logistic regression."
        )
    return sample


def _figure(
    marker: str,
    thresholds: Floats,
    benefit: Floats,
    everyone: Floats,
    prevalence: float,
    caption: str,
) -> Figure:
    marks: list[Mark] = [
        Band(thresholds, benefit[1], benefit[2]),
        Line(
            thresholds,
            benefit[0],
            f"Treat by {marker}",
            legend=literal(f"Treat by {label(marker)}"),
        ),
        Line(thresholds, everyone, "Treat all", style=1),
        Line(thresholds, np.zeros(thresholds.size), "Treat none", style=GUIDE, thin=True),
    ]
    x = Axis("Threshold probability", (0, float(thresholds[-1])))
    y = Axis("Net benefit", (-0.25 * prevalence, 1.05 * max(prevalence, float(benefit[2].max()))))
    return Figure("decision-curve", "Decision curve", x, y, summaries(marks), about_bands=caption)


def _methods(rules: Rules, options: Options, prevalence: float) -> str:
    given = options.prevalence
    risks = "The marker was used unchanged as the predicted risk."
    if options.risk == "logistic":
        moved = ", with its intercept moved to that prevalence" if given else ""
        risks = (
            "Risks came from a logistic regression on the normal scores of the marker's ranks"
            f"{moved}. It was fitted to the same data, without correction for optimism, and the "
            "intervals treat it as fixed."
        )
    intervals = ""
    if options.method != "empirical":
        intervals = writeup.paragraph(
            options.bayesian_weights
            and f"Accuracy was estimated from {REPLICATES:,} Bayesian bootstrap draws (Rubin, "
            "1981).",
            not given and "The prevalence was drawn from its beta posterior.",
            writeup.credible(options.level),
        )
    return writeup.paragraph(
        writeup.design(rules.sample),
        "Clinical usefulness was assessed by decision curve analysis (Vickers and Elkin, 2006), "
        "which compares the net benefit of treating by the test with that of treating everyone "
        "and of treating no one.",
        sentences.prevalence_used(given, prevalence),
        risks,
        rule_source.methods(rules),
        intervals,
    )


def _findings(rules: Rules, asked: Floats, found: list[Estimate], everyone: Floats) -> str:
    pairs = zip(writeup.in_turn(found), asked.tolist(), strict=True)
    first, *others = ((text, formats.percent(threshold)) for text, threshold in pairs)
    benefits = ["{} at a threshold probability of {}".format(*first)]
    benefits += [f"{text} at {threshold}" for text, threshold in others]
    return writeup.paragraph(
        writeup.included(rules.sample.n),
        f"The net benefit of treating by {label(rules.sample.marker)} was {series(benefits)}.",
        f"That of treating everyone was {series(map(formats.proportion, everyone))}"
        f"{', respectively' if others else ''}.",
        rule_source.findings(rules),
    )


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    level, given = options.level, options.prevalence
    rules, warnings = rule_source.rules_of(sample, options, progress)
    prevalence = given or sample.cases.size / sample.size
    asked = np.sort([*{f"{x:g}": x for x in options.threshold}.values()])  # one row to a name
    thresholds = np.union1d(np.linspace(0, asked[-1], _POINTS + 1)[1:], asked)
    if options.risk == "given":
        cutoffs, source = thresholds, "The marker is taken as the predicted risk, unchanged."
    else:
        cutoffs = net_benefit.logistic_cutoffs(sample, thresholds, prevalence, progress)
        source = (
            "Risks come from a logistic regression on the normal scores of the marker's ranks in "
            "these same data. The intervals take its rules as fixed, so the benefit is a little "
            "optimistic."
        )
    corners = rules.corners_at(cutoffs)
    counted = options.method == "empirical"
    draws = None
    if counted:
        benefit = net_benefit.observed(rules, corners, thresholds, given, level)
    else:
        benefit, draws = net_benefit.posterior(
            rules, corners, thresholds, given, level, options.seed, progress
        )
    everyone = prevalence - (1 - prevalence) * thresholds / (1 - thresholds)
    rows = np.searchsorted(thresholds, asked).tolist()
    estimates = {
        f"net_benefit[threshold={thresholds[i]:g}]": Estimate(
            "Net benefit", float(benefit[0, i]), float(benefit[1, i]), float(benefit[2, i]),
            "confidence" if counted else "credible", level,
            method="mover-benefit" if counted else "equal-tailed",
        )
        for i in rows
    }  # fmt: skip

    table = by_columns(
        "Net benefit",
        {
            "Threshold": [f"{thresholds[i]:g}" for i in rows],
            "Rule": [wording.corner_text(rules, corners[i]) for i in rows],
            "Net benefit": [Number(each.estimate, "proportion") for each in estimates.values()],
            **interval_columns(estimates.values()),
            "Treat all": [Number(float(everyone[i]), "proportion") for i in rows],
        },
        f"For a prevalence of {formats.percent(float(f'{prevalence:.3g}'))}. {source} "
        + interval_methods.note(estimates.values()),
    )
    caption = band_caption(level, "confidence" if counted else "credible")
    figure = _figure(sample.marker, thresholds, benefit, everyone, prevalence, caption)
    return Result(
        title=f"Decision curve of {label(sample.marker)} ({methods.METHODS[options.method]})",
        summary="Net benefit is the share of subjects rightly treated, "
        "less the share needlessly treated, "
        "weighted by the odds of the threshold. The test helps where its curve lies above both "
        "other lines.",
        estimates=estimates,
        headline=None,
        sections=[Section("Usefulness", [figure, table])],
        warnings=warnings + rule_source.prevalence_warning(sample, options),
        details={"prevalence": prevalence},
        methods=_methods(rules, options, prevalence),
        findings=_findings(rules, asked, list(estimates.values()), everyone[rows]),
        draws={} if draws is None else dict(zip(estimates, draws.T[rows], strict=True)),
    )


ANALYSIS = Analysis(
    name="decision-curve",
    question=rule_source.USEFULNESS,
    method="Decision curve",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=methods.rehearse,
    is_quick=rule_source.is_quick,
    needs_kernels=rule_source.needs_kernels,
)
