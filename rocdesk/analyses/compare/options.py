"""The options of a comparison, and the panel that they ask for."""

from dataclasses import dataclass

from rocdesk.analyses.framework.analysis import Level, Seed
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared.curves.options import SpanOptions, replicates_option
from rocdesk.data.samples import panel as panels
from rocdesk.data.samples.panel import MOST_COMPARED, Panel, PanelRoles, Screen
from rocdesk.data.table.table import Table as Data
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import option

HYPOTHESIS = "Hypothesis"
ADJUSTMENTS = {
    "holm": "Holm",
    "bonferroni": "Bonferroni",
    "fdr": "Benjamini–Hochberg",
    "none": "None",
}
RELATIONS = {"different": "differs from", "better": "is above", "worse": "is below"}

RESAMPLING = {"bootstrap": "Bootstrap", "bayesian-bootstrap": "Bayesian bootstrap"}


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, Seed, Level, SpanOptions, PanelRoles):
    group: str | None = option(
        "column",
        "Between groups of",
        "Compare one marker between the independent groups in this column.",
        optional=True,
        unset="none",
    )
    subject: str | None = option(
        "column",
        "Subject",
        "The column that identifies subjects, if some have several rows.",
        optional=True,
        unset="one row each",
    )
    resampling: tuple[str, ...] = option(
        "choices",
        "Also test with",
        "The Bayesian bootstrap gives the probability that one is better.",
        default=(),
        choices=RESAMPLING,
    )
    alternative: str = option(
        "choice",
        "Alternative",
        "What a small p is evidence of. Choose it before seeing the data.",
        default="different",
        choices={
            "different": "They differ",
            "better": "The first is better",
            "worse": "The first is worse",
        },
        group=HYPOTHESIS,
    )
    margin: float | None = option(
        "number",
        "Non-inferiority margin",
        "Test whether the first area falls short of each other one by less than this.",
        limits=(1e-6, 0.5),
        unset="none",
        group=HYPOTHESIS,
    )
    adjust: str = option(
        "choice",
        "Adjust p by",
        "How p-values allow for there being several comparisons.",
        default="holm",
        choices=ADJUSTMENTS,
        group=HYPOTHESIS,
    )
    replicates: int = replicates_option()


def prepare(table: Data, options: Options) -> Panel | Screen:
    span = options.span
    if options.group and options.subject:
        raise InputError(
            "“Between groups of” (--group) can be compared only with one row for each subject. "
            "Clear Subject "
            "(--subject), or analyse each group's repeated measurements by itself."
        )
    if options.group:
        return panels.by_group(table, options, options.group)
    if len(options.marker) > MOST_COMPARED:
        if (
            span
            or options.subject
            or options.margin
            or options.resampling
            or options.alternative != "different"
        ):
            raise InputError(
                f"More than {MOST_COMPARED} markers are ranked by their whole AUC, not compared in "
                "pairs. Choose fewer, or clear the options of the comparison."
            )
        return panels.screened(table, options)
    panel = panels.paired(table, options, options.subject) if len(options.marker) > 1 else None
    if panel is None or len(panel.series) < 2:
        raise ChoiceNeeded(
            "Choose two or more markers (--marker), or one marker and a column of groups (--group)."
        )
    return panel
