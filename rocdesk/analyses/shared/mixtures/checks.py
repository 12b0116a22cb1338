"""The section on how well a mixture fits."""

from typing import Any

import numpy as np
from scipy.special import betaincinv, ndtri

from rocdesk.analyses.shared.figures.roc import GROUPS, density_axis, marker_axis
from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import GROUP_NAMES, TwoGroups
from rocdesk.models.core.curves import Grid
from rocdesk.models.core.scale import Scale, Scored
from rocdesk.models.intervals.credible import limits
from rocdesk.models.mixtures import checks
from rocdesk.models.mixtures.censored_ties import find_ties
from rocdesk.models.mixtures.posterior import Posterior
from rocdesk.results import formats
from rocdesk.results.figures import GUIDE, Axis, Band, Figure, Line, Points
from rocdesk.results.tree import Block, Cell, Interval, Number, Section, Table
from rocdesk.task import Progress, in_parallel

_MOST_QQ_POINTS = 300


def _residual_figure(name: str, residuals: Floats, level: float) -> Figure:
    n = residuals.size
    spaced = np.linspace(ndtri(0.5 / n), ndtri(1 - 0.5 / n), _MOST_QQ_POINTS)
    expected = ndtri((np.arange(n) + 0.5) / n)
    ranks = (
        np.arange(n)
        if n <= _MOST_QQ_POINTS
        else np.unique(np.searchsorted(expected, spaced).clip(0, n - 1))
    )
    lower, upper = (ndtri(betaincinv(ranks + 1, n - ranks, (1 + s * level) / 2)) for s in (-1, 1))
    x = expected[ranks]
    return Figure(
        f"residuals-{name.lower()}",
        f"{name}: quantile residuals",
        Axis("Normal quantile"),
        Axis("Residual"),
        [
            Band(x, lower, upper, GUIDE),
            Line(x, x, style=GUIDE, thin=True),
            Points(x, np.sort(residuals)[ranks]),
        ],
        "If the model fits, nearly all points lie in the shaded area.",
    )


def _predictive_figure(name: str, values: Floats, axis: Axis, grid: Grid, level: float) -> Figure:
    """Kernel estimates, with one bandwidth, from the data (the first row) and each replicate."""
    edges = grid.position(grid.values)
    step, sets, bins = edges[1] - edges[0], len(values), edges.size + 1
    cells = np.searchsorted(grid.values, values) + bins * np.arange(sets)[:, None]
    counts = np.bincount(cells.ravel(), minlength=sets * bins).reshape(sets, bins)[:, 1:-1]
    middles = edges[:-1] + step / 2
    spread = (
        np.ptp(np.quantile(np.searchsorted(grid.values, values[0]), [0.25, 0.75])) * step / 1.35
    )
    width = max(spread * values.shape[1] ** -0.2, step)
    weights = np.exp(-0.5 * ((middles[:, None] - middles) / width) ** 2) / (
        width * np.sqrt(2 * np.pi)
    )
    densities = np.einsum("ab,sb->as", weights, counts / values.shape[1])
    x, simulated = grid.at(middles), densities[:, 1:]
    lower, upper = limits(simulated, level)
    return Figure(
        f"predictive-{name.lower()}",
        f"{name}: real and simulated data",
        axis,
        density_axis(grid.log, 1.05 * max(upper.max(), densities[:, 0].max())),
        [
            Band(x, lower, upper, 1, is_summary=True),
            Line(x, simulated.mean(axis=1), style=1, is_summary=True),
            Line(x, densities[:, 0]),
        ],
        f"Solid: the data. Dashed and shaded: the mean and central {formats.percent(level)} of "
        f"{sets - 1} data sets simulated from the posterior.",
    )


def _statistics_table(name: str, values: Floats, scale: Scale, level: float) -> Table:
    scores = scale.scores(values)
    centred = scores - scores.mean(axis=1, keepdims=True)
    squares = centred * centred
    variances = np.maximum(squares.mean(axis=1), 1e-100)
    percentiles = np.quantile(values, [0.05, 0.5, 0.95], axis=1)
    statistics = dict(
        zip(("5th percentile", "Median", "95th percentile"), percentiles, strict=True)
    )
    statistics["Skewness"] = (squares * centred).mean(axis=1) / variances**1.5
    statistics["Kurtosis"] = (squares * squares).mean(axis=1) / variances**2
    rows: list[list[Cell]] = []
    for label, each in statistics.items():
        span = np.quantile(each[1:], [(1 - level) / 2, (1 + level) / 2], method="nearest")
        larger = Number(float(np.mean(np.sign(each[1:] - each[0]) + 1) / 2), "proportion")
        simulated = Interval(float(span[0]), float(span[1]), "significant")
        rows.append([label, Number(each[0], "significant"), simulated, larger])
    return Table(
        f"{name}: predictive checks",
        ["", "Data", f"Central {formats.percent(level)} of simulated", "Larger"],
        rows,
        "Larger is the share of simulated values above the data's; near 0 or 1 it shows misfit. "
        "Skewness and kurtosis are on the model's scale.",
    )


def checks_section(
    posterior: Posterior,
    scored: Scored,
    sample: TwoGroups,
    grid: Grid,
    level: float,
    seed: int,
    progress: Progress,
) -> tuple[Section, dict[str, Any]]:
    """The section, and its criteria for the JSON details."""
    criteria = checks.both_criteria(posterior, scored, progress)

    ties = find_ties(np.concatenate(sample.groups), scored)

    def blocks_of(group: int) -> list[Block]:
        rng, name = np.random.default_rng([seed, 2, group]), GROUPS[group]
        scores = checks.replicated(posterior.draws[group], posterior.groups[group], rng)
        values = ties.observed(scores, scored.scale) if ties else scored.scale.values(scores)
        return [
            _residual_figure(name, criteria[group].residuals, level),
            _predictive_figure(name, values, marker_axis(sample.marker, grid), grid, level),
            _statistics_table(name, values, scored.scale, level),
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
            for name, each in zip(GROUPS, criteria, strict=True)
        ],
        "Lower WAIC and higher LPML are better. Both are in the marker's own units, and so "
        "compare any two models of the same subjects.",
    )
    details: dict[str, Any] = {
        key: {name: getattr(each, key) for name, each in zip(GROUP_NAMES, criteria, strict=True)}
        for key in ("waic", "lpml")
    }
    details["poor_fit"] = [
        name for name, each in zip(GROUP_NAMES, criteria, strict=True) if each.fits_poorly
    ]
    return Section("Model checks", [*blocks, table]), details
