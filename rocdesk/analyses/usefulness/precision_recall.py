"""The `precision-recall` analysis."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.shared.figures.roc import level_line, rate_axis
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.rules import sentences, source
from rocdesk.analyses.shared.rules.options import PrevalenceOptions
from rocdesk.analyses.shared.tables import by_label, estimates_table
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.data.table.table import Table
from rocdesk.models.decisions import average_precision
from rocdesk.models.decisions.rules import Rules
from rocdesk.models.ranks.empirical import MOST_CORNERS
from rocdesk.models.ranks.resampling import REPLICATES
from rocdesk.results import formats
from rocdesk.results.figures import Band, Figure, Line, Mark, summaries
from rocdesk.results.tree import Estimate, Interval, Note, Result, Section
from rocdesk.results.vocabulary import label
from rocdesk.task import Progress

# The prevalence is far below the sample's if this share of the controls is unseen.
_FAR_BELOW = 2 / 3


@dataclass(frozen=True, kw_only=True)
class Options(PrevalenceOptions, source.SourceOptions):
    """The curve and the prevalence."""


def prepare(table: Table, options: Options) -> TwoGroups:
    options.require_prevalence()
    return two_groups(table, options)


def _lowest_supported(sample: TwoGroups) -> float:
    """The prevalence at which the sample has `1 - _FAR_BELOW` of the controls that it needs."""
    return sample.cases.size / (sample.cases.size + sample.controls.size / (1 - _FAR_BELOW))


def _as_range(average: Estimate) -> Estimate:
    """For a headline that gives the interval alone."""
    limits = formats.cell(Interval(average.lower, average.upper))
    return replace(
        average, text=f"Average precision {limits}", limits_text=formats.interval_name(average)
    )


def _extrapolation(sample: TwoGroups, average: Estimate) -> Note:
    return Note(
        "The prevalence is far below the sample's share of cases, so precision hangs on false "
        "positives that may be too rare for the sample to show. Report the range: the single "
        f"value, {formats.proportion(average.estimate or 0)}, is an extrapolation. This sample "
        f"supports prevalences from about {_lowest_supported(sample):.2%} up."
    )


def _finding(marker: str, average: Estimate, is_extrapolated: bool) -> str:
    if not is_extrapolated:
        return f"the average precision of {marker} was {writeup.stated(average)}"
    return (
        f"which is far below the sample's, the data placed the average precision of {marker} from "
        f"{formats.cell(Interval(average.lower, average.upper))} "
        f"({formats.interval_name(average)}; extrapolated estimate "
        f"{formats.proportion(average.estimate or 0)})"
    )


def _methods(
    rules: Rules, options: Options, prevalence: float, estimates: dict[str, Estimate]
) -> str:
    return writeup.paragraph(
        writeup.design(rules.sample),
        "Precision (the positive predictive value) was plotted against recall (the sensitivity), "
        "and summarised by the average precision, without interpolation.",
        sentences.prevalence_used(options.prevalence, prevalence),
        source.methods(rules),
        "average_precision_plain" in estimates
        and "Because that is below the sample's share of cases, the further controls that such a "
        "population would have were placed between the observed ones, along a binormal curve "
        "fitted to the ROC curve at specificities above one half, with its slope drawn towards 1 "
        f"by ten subjects' worth. That estimator is {OWN}.",
        writeup.credible(options.level)
        if rules.draws
        else f"There were {REPLICATES:,} Bayesian bootstrap draws.",
    )


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    level = options.level
    rules, warnings = source.rules_of(sample, options, progress)
    prevalence = options.prevalence or sample.cases.size / sample.size
    average, draws = average_precision.estimate(
        rules, prevalence, level, options.seed, progress, options.bayesian_weights
    )
    if is_extrapolated := prevalence <= _lowest_supported(sample):
        average = _as_range(average)
        warnings.append(_extrapolation(sample, average))
    corners = rules.spread(MOST_CORNERS, [0])
    corners = corners[np.append(False, np.diff(rules.sensitivity[corners]) > 0)]
    # Each precision holds over the rise in recall that led to it, as in the average.
    recall = np.repeat(np.append(0, rules.sensitivity[corners]), 2)[1:-1]
    value, lower, upper = np.repeat(rules.measures(corners, prevalence, level)["ppv"], 2, axis=1)
    marks: list[Mark] = [
        level_line(0, 1, prevalence),
        Band(recall, lower, upper),
        Line(recall, value),
    ]
    interval = formats.interval_heading(level, "credible" if rules.draws else "confidence")
    figure = Figure(
        "precision-recall",
        "Precision-recall curve",
        rate_axis("Recall (sensitivity)"),
        rate_axis("Precision (positive predictive value)"),
        summaries(marks),
        "The level line marks the prevalence.",
        about_bands=f"Shaded: the {interval} of the precision at each cut-off.",
        square=True,
    )
    shown = formats.percent(float(f"{prevalence:.3g}"))
    note = f"For a prevalence of {shown}, taken as known."
    estimates = {"average_precision": average}
    if not rules.draws and average_precision.unseen_share(sample, prevalence):
        plain = average_precision.plain(rules, prevalence)
        estimates["average_precision_plain"] = Estimate("Under the drawn curve", plain, level=level)
        note += (
            " That is below the sample's, so the average allows for false positives too rare for "
            "the sample to show. The drawn curve does not, and its area tends to be too high."
        )
    what = "the range that the data support for " if is_extrapolated else ""
    table = estimates_table(by_label(estimates), note, "Average precision")
    drawn = "average_precision_plain" if len(estimates) > 1 else "average_precision"
    return Result(
        title=f"Precision and recall of {label(sample.marker)} ({methods.METHODS[options.method]})",
        summary=f"At a prevalence of {shown}, this is {what}"
        "the share of positive results that are true, averaged "
        f"over all sensitivities. A useless test scores {formats.proportion(prevalence)} and a "
        "perfect one 1.",
        estimates=estimates,
        headline="average_precision",
        sections=[Section("Accuracy", [figure, table])],
        warnings=warnings + source.prevalence_warning(sample, options),
        details={"prevalence": prevalence},
        methods=_methods(rules, options, prevalence, estimates),
        findings=writeup.paragraph(
            writeup.included(sample.n),
            f"At a prevalence of {shown}, "
            f"{_finding(label(sample.marker), average, is_extrapolated)}, "
            f"against {formats.proportion(prevalence)} for a test without information.",
            source.findings(rules),
        ),
        draws={drawn: draws} if average.interval == "credible" else {},
    )


ANALYSIS = Analysis(
    name="precision-recall",
    question=source.USEFULNESS,
    method="Precision-recall curve",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=methods.rehearse,
    is_quick=source.is_quick,
    needs_kernels=source.needs_kernels,
)
