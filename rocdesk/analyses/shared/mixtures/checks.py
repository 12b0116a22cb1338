"""The section on how well a mixture fits."""

from typing import Any

import numpy as np

from rocdesk.analyses.shared.figures.quantiles import quantile_figure
from rocdesk.analyses.shared.figures.roc import density_axis, marker_axis
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import GROUP_NAMES, TwoGroups
from rocdesk.models.core.curves import Grid
from rocdesk.models.core.scale import Scale, Scored
from rocdesk.models.intervals.credible import limits
from rocdesk.models.mixtures import checks, predictive
from rocdesk.models.mixtures.censored_ties import find_ties
from rocdesk.models.mixtures.posterior import Posterior
from rocdesk.results import formats, vocabulary
from rocdesk.results.figures import Axis, Band, Figure, Line
from rocdesk.results.tree import Block, Cell, Interval, Number, Section, Table
from rocdesk.task import Progress, in_parallel

_STATISTICS = ("5th percentile", "Median", "95th percentile", "Skewness", "Kurtosis")


def _residual_figure(group: int, residuals: Floats, level: float) -> Figure:
    found = predictive.residual_quantiles(residuals, level)
    return quantile_figure(
        f"residuals-{GROUP_NAMES[group]}",
        f"{vocabulary.groups()[group]}: quantile residuals",
        (Axis("Normal quantile"), Axis("Residual")),
        found.x,
        found.estimate,
        (found.lower, found.upper),
    )


def _predictive_figure(group: int, values: Floats, axis: Axis, grid: Grid, level: float) -> Figure:
    x, densities = predictive.kernel_densities(values, grid)
    simulated = densities[:, 1:]
    lower, upper = limits(simulated, level)
    return Figure(
        f"predictive-{GROUP_NAMES[group]}",
        f"{vocabulary.groups()[group]}: real and simulated data",
        axis,
        density_axis(grid.log, 1.05 * max(upper.max(), densities[:, 0].max())),
        [
            Band(x, lower, upper, 1, is_summary=True),
            Line(x, simulated.mean(axis=1), style=1, is_summary=True),
            Line(x, densities[:, 0]),
        ],
        f"Solid: the data. Dashed: the mean of {len(values) - 1} data sets simulated from the "
        "posterior.",
        about_bands=f"Shaded: their central {formats.percent(level)}.",
    )


def _statistics_table(group: int, values: Floats, scale: Scale, level: float) -> Table:
    rows: list[list[Cell]] = []
    for label, each in zip(_STATISTICS, predictive.shape_statistics(values, scale), strict=True):
        lower, upper, larger = predictive.against_simulated(each, level)
        simulated = Interval(lower, upper, "significant")
        rows.append(
            [label, Number(each[0], "significant"), simulated, Number(larger, "proportion")]
        )
    return Table(
        f"{vocabulary.groups()[group]}: predictive checks",
        ["", "Data", f"Central {formats.percent(level)} of simulated", "Share larger"],
        rows,
        "The last is the share of simulated values above the data's; near 0 or 1 it shows misfit. "
        "Skewness and kurtosis are on the model's scale.",
        key=f"predictive-checks-{GROUP_NAMES[group]}",
    )


def checks_section(
    posterior: Posterior,
    scored: Scored,
    sample: TwoGroups,
    grid: Grid,
    level: float,
    seed: int,
    progress: Progress,
    residuals_only: bool = False,
) -> tuple[Section, dict[str, Any]]:
    """The section, and its criteria for the JSON details.

    Partly known values need `residuals_only`: the other checks would take their stand-ins for data.
    """
    criteria = checks.both_criteria(posterior, scored, progress)
    poor_fit = [x for x, each in zip(GROUP_NAMES, criteria, strict=True) if each.fits_poorly]
    residuals = [_residual_figure(g, criteria[g].residuals, level) for g in range(2)]
    verdict = "The fit is poor" if poor_fit else "No marked lack of fit"
    if residuals_only:
        return Section("Model checks", residuals, verdict=verdict), {"poor_fit": poor_fit}
    ties = find_ties(sample.groups, scored)

    def blocks_of(group: int) -> list[Block]:
        rng = np.random.default_rng([seed, 2, group])
        scores = checks.replicated(posterior.draws[group], posterior.groups[group], rng)
        values = ties.observed(scores, scored.scale) if ties else scored.scale.values(scores)
        return [
            _predictive_figure(group, values, marker_axis(sample.marker, grid), grid, level),
            _statistics_table(group, values, scored.scale, level),
        ]

    blocks = [
        block
        for pair in zip(*in_parallel(blocks_of, range(2), progress), strict=True)
        for block in pair
    ]
    table = Table(
        "Predictive criteria",
        ["", "WAIC", "Effective parameters", "LPML"],
        [
            [
                name,
                *(Number(x, "tenths") for x in (each.waic, each.effective_parameters, each.lpml)),
            ]
            for name, each in zip(vocabulary.groups(), criteria, strict=True)
        ],
        "Lower WAIC and higher LPML are better. Both are in the marker's own units, and so "
        "compare any two models of the same subjects.",
    )
    details: dict[str, Any] = {
        key: {name: getattr(each, key) for name, each in zip(GROUP_NAMES, criteria, strict=True)}
        for key in ("waic", "lpml")
    }
    section = Section("Model checks", [*residuals, *blocks, table], verdict=verdict)
    return section, details | {"poor_fit": poor_fit}
