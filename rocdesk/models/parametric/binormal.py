"""A normal distribution for each group.

Estimates plug in the sample means and standard deviations. Limits come from the exact
posterior under the prior 1 / variance; they are also the generalised pivotal limits.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, ndtri

from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import GROUP_NAMES, TwoGroups
from rocdesk.models.core.curves import (
    DISTRIBUTION_DRAWS,
    INNER_FPR,
    ROC_DRAWS,
    Curve,
    Distribution,
    Fit,
    Grid,
    closed_roc,
)
from rocdesk.models.intervals.credible import limits, posterior_estimate
from rocdesk.models.parametric import box_cox
from rocdesk.models.refusal import Refusal
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress

DRAWS = 10_000


@dataclass(frozen=True)
class BinormalFit(Fit):
    """`power` is the Box-Cox exponent, if there is one."""

    power: Estimate | None = None


def _moments(values: Floats) -> tuple[float, float]:
    span = values[-1] - values[0]
    return values.mean(), span * (values / span).std(ddof=1)


def _parameters(n: int, means: Floats, sds: Floats, rng: Generator) -> tuple[Floats, Floats]:
    """The first mean and standard deviation are kept; each other pair becomes a posterior draw."""
    drawn = sds[1:] * np.sqrt((n - 1) / rng.chisquare(n - 1, sds.size - 1))
    centres = means[1:] + drawn * rng.standard_normal(drawn.size) / np.sqrt(n)
    return np.append(means[0], centres), np.append(sds[0], drawn)


def normal_groups(sample: TwoGroups, draws: int, rng: Generator) -> list[tuple[Floats, Floats]]:
    """Each group's means and standard deviations: the sample's first, then the posterior draws."""
    groups = []
    for values in sample.groups:
        means, sds = (np.full(draws + 1, moment) for moment in _moments(values))
        groups.append(_parameters(values.size, means, sds, rng))
    return groups


@dataclass(frozen=True)
class NormalDraws:
    """Each group's means and standard deviations: the estimates first, then the draws."""

    groups: Sequence[tuple[Floats, Floats]]
    powers: box_cox.Powers | None

    def probits(self, values: Floats) -> list[Floats]:
        some = slice(DISTRIBUTION_DRAWS + 1)
        x = self.powers.scores(values, some) if self.powers else values[:, None]
        return [((x - means[some]) / sds[some]).clip(-40, 40) for means, sds in self.groups]

    def cdfs(self, values: Floats, progress: Progress) -> list[Floats]:
        return [ndtr(each[:, 1:]) for each in self.probits(values)]


def _curve(x: Floats, probits: Floats, level: float) -> Curve:
    """`probits` has the estimate in its first column. Limits commute with the probit."""
    return Curve(
        x, ndtr(probits[:, 0]), *map(ndtr, limits(probits[:, 1:].astype(np.float32), level))
    )


def fit(
    sample: TwoGroups,
    level: float,
    seed: int,
    draws: int = DRAWS,
    transform: bool = False,
    progress: Progress | None = None,
) -> BinormalFit:
    """If `transform`, each draw has its own Box-Cox power, so the limits allow for choosing it."""
    for name, values in zip(GROUP_NAMES, sample.groups, strict=True):
        if values[0] == values[-1]:
            raise Refusal("binormal-constant", marker=sample.marker, group=name, value=values[0])
    rng = np.random.default_rng(seed)
    powers = box_cox.draw_powers(sample, draws, rng, progress or Progress()) if transform else None
    if powers:
        groups = [
            _parameters(values.size, means, sds, rng)
            for values, (means, sds) in zip(sample.groups, powers.moments, strict=True)
        ]
    else:
        groups = normal_groups(sample, draws, rng)
    (means0, sds0), (means1, sds1) = groups
    shifts = sample.sign * (means1 - means0)
    areas = ndtr(shifts / np.hypot(sds0, sds1))
    some = slice(ROC_DRAWS + 1)
    probits = (shifts / sds1)[some] + np.outer(ndtri(INNER_FPR), (sds0 / sds1)[some])
    cutoffs = means0[0] - sample.sign * sds0[0] * ndtri(INNER_FPR)
    normals = NormalDraws(groups, powers)

    def distributions(grid: Grid) -> list[Distribution]:
        return [Distribution(_curve(grid.values, x, level)) for x in normals.probits(grid.values)]

    curve = _curve(INNER_FPR, probits.clip(-40, 40), level)
    curve = replace(curve, draws=ndtr(probits[:, 1:].clip(-40, 40).astype(np.float32)))
    return BinormalFit(
        auc=posterior_estimate("AUC", areas[1:], level, float(areas[0])),
        roc=closed_roc(curve, powers.values(cutoffs) if powers else cutoffs),
        distributions=distributions,
        auc_draws=areas[1:],
        draws=normals,
        plug_in=True,
        power=powers.estimate(level) if powers else None,
    )
