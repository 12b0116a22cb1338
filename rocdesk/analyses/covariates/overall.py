"""The covariate-adjusted curve, beside the pooled one that ignores the covariates."""

from dataclasses import replace

import numpy as np

from rocdesk.analyses.covariates import figures
from rocdesk.analyses.covariates.families.fitted import Fitted
from rocdesk.analyses.covariates.options import Options
from rocdesk.analyses.covariates.points import Points
from rocdesk.analyses.shared.figures.roc import roc_figure
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.arrays import Floats
from rocdesk.models.core.curves import INNER_FPR, Fit, closed_roc
from rocdesk.models.covariates.placements import Placements, adjusted
from rocdesk.models.intervals.separation import without_false_certainty
from rocdesk.models.mcmc.diagnostics import convergence
from rocdesk.models.mcmc.estimates import sampled_estimate
from rocdesk.models.ranks import bayesian_bootstrap, empirical
from rocdesk.results import formats
from rocdesk.results.tree import Block, Estimate, Note, Section
from rocdesk.task import Progress


def _adjusted_area(draws: Floats, fitted: Fitted, level: float) -> Estimate:
    if not fitted.run:
        return fitted.model.summary(level).estimate("Adjusted AUC", draws)
    chains = fitted.run.traces.shape[1]  # the stored draws lie chain after chain
    check = convergence(draws[: draws.size // chains * chains].reshape(chains, -1))
    return sampled_estimate(draws, check, level, "Adjusted AUC")


def overall_accuracy(
    fitted: Fitted,
    placements: Placements | None,
    points: Points,
    options: Options,
    progress: Progress,
) -> tuple[dict[str, Estimate], Floats | None, Section]:
    """The estimates, the draws of the first of them, and their section."""
    sample, level, title = points.sample, options.level, "Adjusted and pooled accuracy"
    summary = fitted.model.summary(level)
    plain: Fit = (
        empirical.fit(sample.pooled, level)
        if summary.freedom
        else bayesian_bootstrap.fit(sample.pooled, level, options.seed, progress)
    )
    overall = replace(plain.auc, label="Pooled AUC", p_value=None)
    about_bands = figures.about_bands(summary)
    if overall.interval != summary.kind:
        about_bands += f" That of the pooled curve is a {overall.interval} band."
    if not placements:
        text = (
            "The adjusted curve compares each case with controls of the same covariates, and so "
            "does not exist when some covariates belong to the controls alone."
        )
        return (
            {"pooled_auc": overall},
            plain.auc_draws,
            Section(title, [Note(text), estimates_table({"Pooled": overall}, "")]),
        )
    draws, heights = adjusted(placements, progress)
    auc = without_false_certainty(_adjusted_area(draws, fitted, level), sample.pooled)
    roc = closed_roc(summary.curve(INNER_FPR, heights), np.full(INNER_FPR.size, np.nan))
    curves = {
        "Adjusted": roc,
        "Pooled": replace(plain.roc, cutoffs=np.full_like(plain.roc.cutoffs, np.nan)),
    }
    areas = {"Adjusted": auc, "Pooled": overall}
    note = (
        "The adjusted curve judges each case against controls with the same covariates; it is "
        "the accuracy of covariate-specific cut-offs. The pooled one "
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
            figures.estimate_caption(summary),
            about_bands=about_bands,
            bands=True,
            areas=areas,
        ),
        estimates_table(areas, note),
    ]
    return {"adjusted_auc": auc, "pooled_auc": overall}, draws, Section(title, blocks)
