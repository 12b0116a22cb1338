"""The `clustered` analysis."""

from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Analysis, Level, Seed
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared import cautions
from rocdesk.analyses.shared.bootstrap import BOOTSTRAPS, bootstrap_estimates
from rocdesk.analyses.shared.cautions import SMALL_GROUP
from rocdesk.analyses.shared.curves.options import replicates_option
from rocdesk.analyses.shared.figures.roc import band_caption, positive_rule, roc_figure
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.sentences import empirical as empirical_text
from rocdesk.analyses.shared.tables import by_label, estimates_table
from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import Panel, PanelRoles, paired
from rocdesk.data.samples.roles import TwoGroupRoles
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.core.curves import INNER_FPR
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import comparison, empirical, resampling, widened_band
from rocdesk.options import option
from rocdesk.results.tree import Estimate, Note, Result, Section
from rocdesk.task import Progress


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, Seed, Level, TwoGroupRoles):
    subject: str | None = option(
        "column", "Subject", "The column that says which rows come from the same subject."
    )
    replicates: int = replicates_option()


def prepare(table: Table, options: Options) -> Panel:
    if options.marker is None or options.subject is None:
        raise ChoiceNeeded("Choose the marker (--marker) and the subject column (--subject).")
    roles = PanelRoles(
        marker=(options.marker,),
        status=options.status,
        positive=options.positive,
        negative=options.negative,
        direction=options.direction,
    )
    return paired(table, roles, options.subject)


def _methods(panel: Panel, options: Options, estimates: dict[str, Estimate]) -> str:
    return writeup.paragraph(
        writeup.panel_design(panel, options.subject),
        empirical_text.ESTIMATED,
        empirical_text.TWO_SIDED,
        empirical_text.bootstrap(estimates, options.replicates, "whole subjects"),
        "At each drawn point, the curve's band spans both the band for independent observations "
        f"and the percentile limits of those resamples. This band is {OWN}.",
    )


def run(panel: Panel, options: Options, progress: Progress) -> Result:
    level, sample = options.level, panel.series[0].sample
    found = comparison.compare(panel, Span(), progress)
    auc, curve, units = options.area(found.area(0, level)), found.markers[0].curve, found.units

    def measure(curves: Curves) -> Floats:
        return np.column_stack([curves.areas(Span()), curves.heights(INNER_FPR)])

    draws = resampling.replicate(
        found.markers, units, measure, options.replicates, options.seed, progress
    )
    influences = np.bincount(
        np.concatenate(units.members), np.concatenate(found.influences[0])
    ).astype(float)
    resampled = bootstrap_estimates(
        found.areas[0], draws[:, 0], influences, list(BOOTSTRAPS), level
    )
    naive = empirical.area_estimate(curve, level)
    rows = {"AUC": auc} | by_label(resampled)
    note = "The p value is two-sided, against an AUC of 0.5."
    if auc.standard_error and naive.standard_error:
        note += (
            f" The standard error is {auc.standard_error:.3g}; taking the observations as "
            f"independent would make it {naive.standard_error:.3g}."
        )
    note += f" The bootstrap resamples whole subjects {options.replicates:,} times."
    caption = band_caption(level, "confidence")
    roc = widened_band.widened(empirical.drawn_roc(curve, level), draws[:, 1:], level)
    figure = roc_figure(
        "roc",
        "ROC curve",
        positive_rule(sample),
        {"": roc},
        "",
        levels=sample.levels,
        about_bands=caption,
        areas={"": auc},
    )
    few = Note(f"With fewer than {SMALL_GROUP} subjects in a group, these intervals are rough.")
    estimates = {"auc": auc} | {f"auc_{kind}": each for kind, each in resampled.items()}
    return Result(
        title=f"ROC analysis of {sample.marker_label}, with several observations per subject",
        summary="Every row counts equally towards the AUC, so subjects with more rows weigh more. "
        "The interval allows for the likeness of each subject's rows.",
        estimates=estimates,
        headline="auc",
        sections=[Section("Accuracy", [figure, estimates_table(rows, note)])],
        warnings=cautions.direction(sample, auc)
        + ([few] if found.freedom + 1 < SMALL_GROUP else []),
        methods=_methods(panel, options, estimates),
        findings=writeup.paragraph(
            writeup.included(panel.n),
            f"The AUC of {sample.marker_label} was {writeup.stated(auc, test='against 0.5')}.",
            empirical_text.bootstrap_findings(estimates),
        ),
    )


ANALYSIS = Analysis(
    name="clustered",
    question=methods.QUESTION,
    method="Several rows per subject (Obuchowski)",
    options=Options,
    prepare=prepare,
    run=run,
    rehearse=resampling.rehearse,
    is_quick=lambda panel, options: (
        panel.status.codes.size * options.replicates <= resampling.QUICK_WORK
    ),
)
