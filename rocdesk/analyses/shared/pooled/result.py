"""The result of any analysis of one marker in two groups, around what its model adds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared import cautions
from rocdesk.analyses.shared.checks.checked import Checked
from rocdesk.analyses.shared.curves.parts import parts_tables, simultaneous
from rocdesk.analyses.shared.figures.roc import (
    area_caption,
    band_caption,
    banded,
    cdf_figure,
    density_figures,
    marker_grid,
    positive_rule,
    roc_figure,
)
from rocdesk.analyses.shared.pooled import text as pooled_text
from rocdesk.analyses.shared.pooled.methods import DEFAULT_FITS, METHODS, PooledOptions
from rocdesk.analyses.shared.tables import estimates_table
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.core.curves import Distribution, Fit, Grid
from rocdesk.models.intervals.separation import without_false_certainty
from rocdesk.models.ranks import empirical
from rocdesk.models.ranks.smoothed import SmoothedFit
from rocdesk.results.figures import Figure, Line
from rocdesk.results.tree import Block, Estimate, Note, Result, Section
from rocdesk.task import Progress

DISTRIBUTIONS = "The marker in each group"


def for_display(fit: Fit, sample: TwoGroups, curve: empirical.Segments, options: Intervals) -> Fit:
    if isinstance(fit, empirical.EmpiricalFit):
        return replace(fit, auc=options.area(fit.auc))
    roc = empirical.attainable(fit.roc, curve)
    auc = fit.auc if fit.at_bound else without_false_certainty(fit.auc, sample)
    return replace(fit, auc=auc, roc=roc)


def _overlay_section(
    sample: TwoGroups, grid: Grid, fits: Mapping[str, Fit], own: Sequence[Distribution]
) -> Section:
    """`fits` are by title, the analysis's own first."""
    distributions = [own, *(fit.distributions(grid) for fit in list(fits.values())[1:])]
    curves = {name: fit.roc for name, fit in fits.items()}
    areas = {name: replace(fit.auc, p_value=None) for name, fit in fits.items()}
    blocks: list[Block] = [
        roc_figure(
            "overlay-roc",
            "ROC curves",
            positive_rule(sample),
            curves,
            area_caption(areas.values()),
            levels=sample.levels,
            areas=areas,
        ),
        estimates_table(areas, ""),
    ]
    for group in range(2):
        lines = [
            Line(each[group].cdf.x, each[group].cdf.estimate, name, style)
            for style, (name, each) in enumerate(zip(fits, distributions, strict=True))
        ]
        blocks.append(cdf_figure("overlay-cdf", group, sample, grid, lines, ""))
    return Section("Methods compared", blocks)


def _distribution_figures(
    sample: TwoGroups, grid: Grid, distributions: Sequence[Distribution], auc: Estimate
) -> list[Figure]:
    densities = [each.density for each in distributions if each.density]
    figures = density_figures(sample, grid, densities, auc.level) if densities else []
    caption = band_caption(auc.level, auc.interval)
    return figures + [
        cdf_figure("cdf", group, sample, grid, banded(each.cdf), caption)
        for group, each in enumerate(distributions)
    ]


def pooled_result(
    title: str,
    fit: Fit,
    sample: TwoGroups,
    options: PooledOptions,
    progress: Progress,
    *,
    note: str,
    methods: str,
    findings: str = "",
    more_rows: Mapping[str, tuple[str, Estimate]] | None = None,
    sections: Sequence[Section] = (),
    warnings: Sequence[Note] = (),
    if_misfit: Note | None = None,
    checks: Checked | None = None,
) -> Result:
    """`title` names the method, and `note` says how its estimates were made.

    `methods` and `findings` are the model's own sentences in those paragraphs. `more_rows` maps
    JSON names to named estimates. `if_misfit` is the advice if the ranks contradict the model.
    The sections of `checks` come before the other `sections`.
    """
    level, grid, checks = options.level, marker_grid(sample), checks or Checked()
    curve = fit.segments if isinstance(fit, empirical.EmpiricalFit) else empirical.segments(sample)
    parts, part_tables = parts_tables(fit, sample, options, level, options.area)
    if options.band == "simultaneous":
        fit = replace(fit, roc=simultaneous(fit, curve, level))
    shown, distributions = for_display(fit, sample, curve, options), fit.distributions(grid)
    overlays = {
        name: for_display(
            DEFAULT_FITS[name](sample, level, options.seed, progress), sample, curve, options
        )
        for name in options.overlay
    }
    compared = {title: shown} | {METHODS[name]: each for name, each in overlays.items()}

    rows = {"auc": ("AUC", shown.auc), **(more_rows or {})}
    estimates = {name: estimate for name, (_, estimate) in rows.items()} | parts
    estimates |= {f"auc[{name}]": each.auc for name, each in overlays.items()}
    caption = band_caption(level, fit.auc.interval, options.band)
    figure = roc_figure(
        "roc",
        "ROC curve",
        positive_rule(sample),
        {"": shown.roc},
        "",
        levels=sample.levels,
        about_bands=caption,
        areas={"": shown.auc},
    )
    misfit = (
        cautions.misfit(
            fit.auc,
            sample,
            empirical.segments(sample) if isinstance(fit, SmoothedFit) else curve,
            if_misfit,
        )
        if if_misfit
        else []
    )
    findings = writeup.paragraph(
        findings, checks.findings, misfit and cautions.POOR_FIT.format("AUC")
    )
    drawn = overlays.get("bayesian-bootstrap")
    stood_in = drawn and drawn.auc.interval == "confidence" and cautions.FEW_OUT_OF_ORDER
    return Result(
        title=f"{title} ROC analysis of {sample.marker_label}",
        summary=pooled_text.auc_summary(sample, shown.auc),
        estimates=estimates | dict(checks.estimates),
        headline="auc",
        sections=[
            Section("Accuracy", [figure, estimates_table(dict(rows.values()), note), *part_tables]),
            *([_overlay_section(sample, grid, compared, distributions)] if overlays else []),
            Section(DISTRIBUTIONS, _distribution_figures(sample, grid, distributions, fit.auc)),
            *checks.sections,
            *sections,
        ],
        warnings=[
            *cautions.direction(sample, shown.auc),
            *cautions.separation(sample, scored=shown.auc.method == "newcombe"),
            *warnings,
            *misfit,
        ],
        details=dict(checks.details),
        methods=writeup.paragraph(
            pooled_text.methods(
                sample, writeup.paragraph(methods, checks.methods), fit, options, parts
            ),
            stood_in,
        ),
        findings=pooled_text.findings(sample, estimates, options, parts, findings),
        draws={} if fit.auc_draws is None else {"auc": fit.auc_draws},
    )
