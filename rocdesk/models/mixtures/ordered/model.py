"""A ROC curve that cannot fall below the diagonal.

A case's value is the more abnormal of two: one from the controls' distribution, and one from a
rival distribution. Each is a Dirichlet process mixture of normals. At any cut-off, then,

    1 - sensitivity = specificity × (the rival's chance of a negative result).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.kernels.mixtures.ordered.gibbs import ordered_sweeps
from rocdesk.kernels.mixtures.ordered.likelihood import Observed
from rocdesk.kernels.mixtures.state import Part, Prior
from rocdesk.models.core.curves import (
    INNER_FPR,
    Distribution,
    Fit,
    Grid,
    Roc,
    closed_roc,
    posterior_curve,
    posterior_distributions,
)
from rocdesk.models.core.polygons import polygon_areas, polygon_heights
from rocdesk.models.core.scale import Scale, Scored, score_groups
from rocdesk.models.mcmc.driver import Schedule, Watch, seen_as, unwatched
from rocdesk.models.mixtures.censored_ties import Ties, find_ties
from rocdesk.models.mixtures.draws import Mixtures, all_roc_draws, cdf_draws, summarise_roc
from rocdesk.models.mixtures.group_samplers import DirichletProcess, Group
from rocdesk.models.mixtures.posterior import ANYONE, PRIORS, Posterior, sample_pair
from rocdesk.task import Progress, batches, in_parallel

COMPONENTS = 24
# A vaguer prior puts many rivals wholly below the controls, and so a spike at an AUC of one half,
# which drags weak markers down to it.
RIVAL_PRIOR = PRIORS["default"]._replace(
    a=3.0, mu_m=0.5, s_m=0.25, nu=6.0, psi=5.0, tau1=8.0, tau_s1=8.0, tau_s2=4.0
)
# A sweep takes as long as this many of the plain mixture, for the same subjects.
_RELATIVE_COST = 8
# A group this large counts only through the bins that its subjects fall in.
BINNED_FROM, BINS = 300, 60
_EDGES = 64
_DRAWS_PER_CALL = 1000


@dataclass(frozen=True)
class OrderedFit(Fit):
    """The posterior's draws are of the controls' mixture and of the rival."""

    posterior: Posterior
    scored: Scored


def _intervals(group: Group) -> Floats:
    """Two rows: the ends between which each subject counts as lying."""
    ends, tied = np.tile(group.scores, (2, 1)), group.structure.censored
    ends[:, tied[:, 0].astype(int)] = tied[:, 1:].T
    if group.scores.size < BINNED_FROM:
        return ends
    levels = (1 - np.cos(np.linspace(0, np.pi, BINS + 1)[1:-1])) / 2  # closest in the tails
    edges = np.quantile(group.scores, levels)
    for low, high in np.unique(tied[:, 1:], axis=0):
        edges = np.append(edges[(edges < low) | (edges > high)], [low, high])
    edges = np.unique(edges)
    bins = np.searchsorted(edges, group.scores)
    inner = (bins > 0) & (bins < edges.size)
    ends[:, inner] = edges[bins[inner] - 1], edges[bins[inner]]
    return ends


def observed(groups: Sequence[Group], sign: int) -> Observed:
    """With higher scores for disease."""
    points: list[Floats] = []
    places, counts = [], []
    for group in groups[::-1]:
        cells, members = np.unique(sign * _intervals(group)[::sign], axis=1, return_counts=True)
        own, index = np.unique(cells.ravel(), return_inverse=True)
        places.append(index.reshape(2, -1) + sum(each.size for each in points))
        points.append(own)
        counts.append(members)
    lows, highs = np.hstack(places)
    sizes = groups[1].scores.size, counts[0].size, points[0].size
    return Observed(np.concatenate(points), lows, highs, np.concatenate(counts), *sizes)


def _moves(controls: int, cases: int) -> Integers:
    """The more the cases outnumber the controls, the more the two mixtures must move together."""
    if cases < 3 * controls:
        return np.array([[0, 40]])
    return np.tile([8, 16], (np.clip(cases // 80, 2, 30), 1))


class Ordered:
    """Chains start apart: the rival wins for a random share of the cases."""

    def __init__(self, groups: Sequence[Group], sign: int, components: int, rng: Generator) -> None:
        controls, cases = (sign * group.scores for group in groups)
        self.data, self._moves = observed(groups, sign), _moves(controls.size, cases.size)
        self.last_sticks, self._sign, self._rng = np.zeros(2), sign, rng
        wins = rng.random(cases.size) < rng.random()
        beaten = np.minimum(rng.choice(controls, cases.size), cases)
        usual = np.concatenate([np.where(wins, beaten, cases), controls])
        rival = cases - ~wins * rng.standard_exponential(cases.size)

        def part(y: Floats, prior: Prior) -> Part:
            group = Group.pooled(y, prior)
            start = DirichletProcess(group, rng, components)
            start.advance(1)  # for its weights
            return Part(y, group.design, start.chain, prior, group.structure)

        self.parts = part(usual, groups[0].prior), part(rival, groups[1].prior)

    def advance(self, sweeps: int) -> list[Mixtures]:
        atoms, sizes, last = ordered_sweeps(self.parts, self.data, self._moves, self._rng, sweeps)
        self.last_sticks += last
        return [
            Mixtures.stacked(rows[: counts.sum()], counts).oriented(self._sign)
            for rows, counts in zip(atoms, sizes, strict=True)
        ]


def _either(first: Floats, second: Floats) -> Floats:
    """The chance that one of two independent results is positive. It is never below `first`."""
    return first + (1 - first) * second


def _fine_edges(scores: Floats) -> Ties:
    """No ties, and a polygon whose area is close to the smooth curve's."""
    even = np.linspace(scores.min() - 2, scores.max() + 2, _EDGES)
    dense = np.quantile(scores, (np.arange(_EDGES) + 0.5) / _EDGES)
    none = np.zeros(0)
    return Ties(none, none, none, np.union1d(even, dense))


@dataclass(frozen=True)
class OrderedDraws:
    """The controls' mixtures and the rival's. A case has the more abnormal value of the two."""

    mixtures: Sequence[Mixtures]
    scale: Scale
    sign: int
    ties: Ties | None

    def cdfs(self, values: Floats, progress: Progress) -> list[Floats]:
        ties, scale = self.ties, self.scale
        scores = ties.thresholds(values, scale) if ties else scale.scores(values)
        controls, rival = in_parallel(partial(cdf_draws, scores=scores), self.mixtures, progress)
        return [controls, controls * rival if self.sign > 0 else _either(controls, rival)]


def fit(
    sample: TwoGroups,
    level: float,
    seed: int,
    progress: Progress,
    schedule: Schedule | None = None,
    watch: Watch[tuple[Floats, Roc]] = unwatched,
) -> OrderedFit:
    """`watch` is as in `dpm.fit`."""
    sign, scored = sample.sign, score_groups(sample.groups, rescale=True, censor=True)
    scale, ties = scored.scale, find_ties(sample.groups, scored)
    polygon = ties or _fine_edges(np.concatenate(scored.scores))
    groups = list(map(Group.pooled, scored.scores, (PRIORS["default"], RIVAL_PRIOR)))
    if ties:
        groups = [
            replace(each, structure=each.structure._replace(censored=ties.censored(each.scores)))
            for each in groups
        ]

    def corners(controls: Mixtures, rival: Mixtures) -> tuple[Floats, Floats]:
        fpr = polygon.rates(controls, sign)
        return fpr, _either(fpr, polygon.rates(rival, sign))

    def areas(controls: Mixtures, rival: Mixtures) -> Floats:
        return polygon_areas(*corners(controls, rival))

    def roc(draws: list[Mixtures]) -> Roc:
        if not ties:
            rival, cutoffs = all_roc_draws(draws, sign, progress)
            return summarise_roc(_either(INNER_FPR[:, None], rival), cutoffs, scale, level)

        def some(batch: slice) -> tuple[Floats, Floats]:
            fpr, sensitivity = corners(*(each[batch] for each in draws))
            return polygon_heights(fpr, sensitivity), fpr[1:-1]

        parts = in_parallel(some, batches(len(draws[0]), _DRAWS_PER_CALL), progress)
        heights, fpr = (np.concatenate(each, axis=1) for each in zip(*parts, strict=True))
        cutoffs = np.interp(INNER_FPR, fpr.mean(axis=1), ties.cutoffs(scale, sign))
        return closed_roc(posterior_curve(INNER_FPR, heights, level), cutoffs)

    offer = seen_as(lambda sampled: (sampled.run.traces[0], roc(sampled.draws)), watch)
    posterior = sample_pair(
        partial(Ordered, groups, sign, COMPONENTS), groups, _RELATIVE_COST * sample.size,
        [ANYONE], areas, schedule or Schedule(), seed, progress, offer,
    )  # fmt: skip
    progress.report(1.0, "Computing the curves")
    draws = OrderedDraws(posterior.draws, scale, sign, ties)

    def distributions(grid: Grid) -> list[Distribution]:
        found = posterior_distributions(draws, level, progress, grid)
        # A large tie has a probability, and no density.
        return [Distribution(each.cdf) for each in found] if ties else found

    return OrderedFit(
        posterior.auc(0, level),
        roc(posterior.draws),
        distributions,
        replace(posterior, components=COMPONENTS),
        scored,
        auc_draws=posterior.run.pooled(0),
        draws=draws,
    )
