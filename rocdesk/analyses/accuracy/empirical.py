"""The `empirical` analysis."""

from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import ADVANCED, Analysis
from rocdesk.analyses.framework.verification import Correction
from rocdesk.analyses.shared.bootstrap import BOOTSTRAPS, bootstrap_estimates
from rocdesk.analyses.shared.cautions import SMALL_GROUP
from rocdesk.analyses.shared.corrected import common, curves
from rocdesk.analyses.shared.curves.options import replicates_option
from rocdesk.analyses.shared.pooled import methods
from rocdesk.analyses.shared.pooled.result import pooled_result
from rocdesk.analyses.shared.sentences import empirical as empirical_text
from rocdesk.data.samples.partly_verified.sample import PartlyVerified, VerificationRoles
from rocdesk.data.samples.two_groups import TwoGroups, two_groups
from rocdesk.models.core.spans import Span
from rocdesk.models.intervals import wald
from rocdesk.models.ranks import empirical, resampling
from rocdesk.models.ranks.comparison import member_influences
from rocdesk.models.ranks.resampling import Placed, Units
from rocdesk.options import option
from rocdesk.results.tree import Estimate, Note, Result, Suggestion
from rocdesk.task import Progress


@dataclass(frozen=True, kw_only=True)
class Options(VerificationRoles, methods.PooledOptions):
    overlay: tuple[str, ...] = methods.overlay_option("empirical")
    bootstrap: tuple[str, ...] = option(
        "choices",
        "Bootstrap intervals",
        "Also resample controls and cases, each among themselves.",
        default=(),
        choices=BOOTSTRAPS,
        group=ADVANCED,
    )
    replicates: int = replicates_option()


def _bootstrap_rows(
    fit: empirical.EmpiricalFit, sample: TwoGroups, options: Options, progress: Progress
) -> dict[str, tuple[str, Estimate]]:
    spans = {("auc", "AUC"): Span()}
    if options.span:
        spans["pauc", "Raw partial AUC"] = options.span
    marker = Placed.in_order(fit.segments)
    draws = resampling.replicate(
        [marker],
        Units.independent(sample.controls.size, sample.cases.size),
        lambda drawn: np.column_stack([drawn.areas(span) for span in spans.values()]),
        options.replicates,
        options.seed,
        progress,
    )
    rows: dict[str, tuple[str, Estimate]] = {}
    for ((key, noun), span), own in zip(spans.items(), draws.T, strict=True):
        area, influences = member_influences(marker, span)
        found = bootstrap_estimates(
            area, own, np.concatenate(influences), options.bootstrap, options.level, noun
        )
        rows |= {f"{key}_{kind}": (each.label, each) for kind, each in found.items()}
    return rows


def _small_group_warning(sample: TwoGroups) -> list[Note]:
    if min(group.size for group in sample.groups) >= SMALL_GROUP:
        return []
    text = (
        f"With fewer than {SMALL_GROUP} subjects in a group, the AUC is very uncertain. If "
        "the marker follows a known distribution, the small-sample analysis is more precise."
    )
    return [Note(text, Suggestion("Small-sample analysis", {}, "small-sample"))]


def run(sample: TwoGroups, options: Options, progress: Progress) -> Result:
    fit = empirical.fit(sample, options.level)
    rows: dict[str, tuple[str, Estimate]] = {}
    note = "The p value is two-sided, against an AUC of 0.5. "
    if error := fit.auc.standard_error:
        note += f"DeLong's standard error is {error:.3g}."
    else:
        note += "DeLong's variance is zero in this sample, so no interval is based on it."
    if options.bootstrap:
        rows |= _bootstrap_rows(fit, sample, options, progress)
        note += f" The bootstrap has {options.replicates:,} stratified replicates."
    result = pooled_result(
        methods.METHODS["empirical"],
        fit,
        sample,
        options,
        progress,
        note=note,
        methods=writeup.paragraph(
            empirical_text.ESTIMATED,
            empirical_text.TWO_SIDED,
            empirical_text.bootstrap(
                {k: each for k, (_, each) in rows.items()}, options.replicates, "each group"
            ),
        ),
        more_rows=rows,
        warnings=_small_group_warning(sample),
    )
    estimates = {**result.estimates, "auc_delong": wald.of_area(fit.auc)}
    return replace(result, estimates=estimates, unshown=["auc_delong"])


def run_corrected(
    sample: PartlyVerified[TwoGroups], options: Options, progress: Progress
) -> Result:
    (fit,) = common.fits(sample, options, progress, options.replicates)
    result, (area,) = curves.result_of(sample, [curves.Marker(fit, sample.verified)], [], options)
    return replace(result, estimates={"auc": area}, headline="auc")


def is_quick(sample: TwoGroups, options: Options) -> bool:
    work = sample.size * options.replicates if options.bootstrap else 0
    return methods.is_quick("empirical", sample, options) and work <= resampling.QUICK_WORK


ANALYSIS = Analysis(
    name="empirical",
    question=methods.QUESTION,
    method="Empirical curve (DeLong)",
    options=Options,
    prepare=two_groups,
    run=run,
    rehearse=methods.rehearse,
    is_quick=is_quick,
    needs_kernels=lambda options: options.needs_kernels or bool(options.bootstrap),
    unused=lambda options: ["replicates"] if not options.bootstrap else [],
    correction=Correction(
        lambda table, sample, options: curves.graded(table, [sample]), run_corrected, ["replicates"]
    ),
)
