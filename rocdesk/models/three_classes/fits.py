"""The ways to estimate a ROC surface. Each ends in distribution functions, and draws of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr, stdtrit

from rocdesk.arrays import Floats, Integers, evenly_spaced
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.models.core.curves import DISTRIBUTION_DRAWS
from rocdesk.models.core.polygons import closed
from rocdesk.models.core.scale import spread_ties
from rocdesk.models.intervals.credible import posterior_estimate
from rocdesk.models.intervals.separation import few_misclassified, few_out_of_order
from rocdesk.models.mcmc.driver import Watch, unwatched
from rocdesk.models.mcmc.estimates import chain_estimate
from rocdesk.models.parametric import binormal
from rocdesk.models.polya import trees
from rocdesk.models.polya.trees import TreePosterior, TreeSettings
from rocdesk.models.ranks import empirical
from rocdesk.models.ranks.resampling import redrawn_rates, seeded_calls
from rocdesk.models.refusal import Refusal
from rocdesk.models.three_classes import surface
from rocdesk.models.three_classes.surface import PAIRS, Shares
from rocdesk.results.tree import Estimate, IntervalKind
from rocdesk.task import Progress, batches

RESAMPLES = 2000
DRAWS = 5000
# Draws pool neighbouring values beyond about twice this many stretches of one class alone.
_MOST_CELLS = 300
_DRAWS_PER_CALL = 125
_NORMAL_LEVELS = ndtr(np.linspace(-4, 4, 1281))
_NORMAL_STRIDE = 10

# From some cut-offs' indices, some draws and a generator to those draws' `below`.
Draw = Callable[[Integers, slice, Generator], Floats]


@dataclass(frozen=True)
class Replicates:
    """Posterior draws or resamples, along the last axis.

    `pairs` index each one's own best cut-offs, and `last_pairs` the highest that are as good.
    `rates` are at the reported cut-offs. `optimism` is how far its best sum of rates exceeds what
    those cut-offs achieve under the estimate.
    """

    volumes: Floats
    areas: Floats
    pairs: Integers
    last_pairs: Integers
    rates: Floats
    optimism: Floats


@dataclass(frozen=True)
class SurfaceFit:
    """`areas` follow `PAIRS`. The first of `optima` is reported. A `modelled` fit is smooth.

    `cutoff_intervals` say whether each cut-off's replicates are resamples or posterior draws.
    If `stood_in`, resamples took the place of some Bayesian bootstrap draws.
    """

    shares: Shares
    volume: Estimate
    areas: list[Estimate]
    optima: list[tuple[int, int]]
    replicates: Replicates
    modelled: bool = False
    posterior: TreePosterior | None = None
    cutoff_intervals: Sequence[IntervalKind] = ("credible", "credible")
    stood_in: bool = False


def _replicate(
    shares: Shares,
    kept: Integers,
    chosen: tuple[int, int],
    draw: Draw,
    draws: int,
    seed: int,
    progress: Progress,
    usable: np.ndarray | None = None,
) -> Replicates:
    """Draws see only the `kept` cut-offs, so they are shifted by what that costs the estimate.

    If given, `usable` marks the cut-offs that a draw may choose.
    """
    kept = np.union1d(kept, [0, *chosen, shares.cutoffs.size - 1])
    choices = np.arange(kept.size) if usable is None else np.flatnonzero(usable[kept])
    coarse, place = shares.below[:, kept], np.searchsorted(kept, chosen)
    lost = [measure(shares.below) - measure(coarse) for measure in (surface.volumes, surface.areas)]

    def summarise(batch: slice, rng: Generator) -> tuple[Floats, ...]:
        below = draw(kept, batch, rng)
        pairs = choices[np.array(surface.best_pairs(below[:, choices]))]
        optimism = surface.correct_rates(below, *pairs) - surface.correct_rates(coarse, *pairs)
        return (
            (surface.volumes(below) + lost[0]).clip(0, 1),
            (surface.areas(below) + lost[1][:, None]).clip(0, 1),
            kept[pairs],
            kept[choices[np.array(surface.last_best_pairs(below[:, choices]))]],
            surface.correct_rates(below, *place).clip(0, 1),
            optimism.sum(axis=0),
        )

    calls = batches(draws, _DRAWS_PER_CALL)
    parts = seeded_calls(summarise, calls, seed, progress, "Drawing surfaces")
    return Replicates(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))


def _credible(shares: Shares, found: Replicates, level: float) -> tuple[Estimate, list[Estimate]]:
    volume = posterior_estimate("VUS", found.volumes, level, float(surface.volumes(shares.below)))
    areas = zip(surface.areas(shares.below).clip(0, 1).tolist(), found.areas, strict=True)
    return volume, [posterior_estimate("AUC", draws, level, area) for area, draws in areas]


def _turning_points(shares: Shares) -> Integers:
    """The cut-offs between stretches of one class alone, thinned if they are very many.

    A resample that lacks a stretch's last subjects does as well inside it, so cut-offs at even
    steps are kept too: all of them, in a small sample.
    """
    members = np.array([1, 2, 4], np.int8) @ (np.diff(shares.below) > 0)
    turns = 1 + np.flatnonzero((members[1:] != members[:-1]) | (np.bitwise_count(members[1:]) > 1))
    if turns.size > 2 * _MOST_CELLS:
        turns = turns[evenly_spaced(turns.size, _MOST_CELLS)]
    return np.union1d(turns, shares.spread(_MOST_CELLS))


def _doubted_cutoffs(shares: Shares, pair: tuple[int, int], sample: ThreeClasses) -> list[bool]:
    return [
        few_misclassified(
            (1 - shares.below[k, at], shares.below[k + 1, at]), sample.sizes[k : k + 2]
        )
        for k, at in enumerate(pair)
    ]


def _with_resampled_cutoffs(fit: SurfaceFit, doubted: list[bool], others: Replicates) -> SurfaceFit:
    own, rows = fit.replicates, np.array(doubted)[:, None]
    pairs, last_pairs = np.where(
        rows, [others.pairs, others.last_pairs], [own.pairs, own.last_pairs]
    )
    return replace(
        fit,
        replicates=replace(own, pairs=pairs, last_pairs=last_pairs),
        cutoff_intervals=["confidence" if each else "credible" for each in doubted],
        stood_in=True,
    )


def _reweighted(
    sample: ThreeClasses, level: float, seed: int, progress: Progress, draws: int, bayesian: bool
) -> SurfaceFit:
    shares = surface.observed(sample)

    optima, turns = surface.optima(shares.below), _turning_points(shares)

    def replicates(weighted: bool) -> Replicates:
        def draw(kept: Integers, batch: slice, rng: Generator) -> Floats:
            classes = zip(shares.below[:, kept], sample.sizes, strict=True)
            count = batch.stop - batch.start
            return np.array([redrawn_rates(own, n, weighted, rng, count).T for own, n in classes])

        return _replicate(shares, turns, optima[0], draw, draws, seed, progress)

    found = replicates(bayesian)
    progress.check()
    areas = [empirical.area_estimate(empirical.segments(sample.pair(*p)), level) for p in PAIRS]
    progress.check()
    volume = surface.volume_estimate(shares, sample, level)
    if not bayesian:
        return SurfaceFit(
            shares, volume, areas, optima, found, cutoff_intervals=("confidence",) * 2
        )
    own_volume, own_areas = _credible(shares, found, level)
    volume = volume if few_out_of_order(volume, sample.sizes) else own_volume
    areas = [
        ranked if few_out_of_order(ranked, (sample.sizes[k] for k in pair)) else own
        for ranked, own, pair in zip(areas, own_areas, PAIRS, strict=True)
    ]
    fit = SurfaceFit(shares, volume, areas, optima, found)
    doubted = _doubted_cutoffs(shares, optima[0], sample)
    return _with_resampled_cutoffs(fit, doubted, replicates(False)) if any(doubted) else fit


def fit_empirical(
    sample: ThreeClasses, level: float, seed: int, progress: Progress, draws: int | None = None
) -> SurfaceFit:
    """Resampling serves the cut-offs only."""
    return _reweighted(sample, level, seed, progress, draws or RESAMPLES, bayesian=False)


def fit_bayesian_bootstrap(
    sample: ThreeClasses, level: float, seed: int, progress: Progress, draws: int | None = None
) -> SurfaceFit:
    """The posterior mean of the volume is the empirical volume exactly."""
    return _reweighted(sample, level, seed, progress, draws or DRAWS, bayesian=True)


def _beside_ties(cutoffs: Floats, sample: ThreeClasses) -> Floats:
    """Each cut-off, moved out of any tied value's rounding interval.

    A model would divide those subjects between two classes, which no rule can do.
    """
    pooled = np.sort(np.concatenate(sample.oriented), kind="stable")
    values, first, counts = np.unique(pooled, return_index=True, return_counts=True)
    if counts.max() == 1:
        return cutoffs
    nearest = np.searchsorted((values[:-1] + values[1:]) / 2, cutoffs)
    reach = ((counts > 1) * spread_ties([pooled])[1][0][first] / 2)[nearest]
    offsets = cutoffs - values[nearest]
    moved = values[nearest] + np.copysign(reach, offsets)
    return np.where(np.abs(offsets) < 0.999 * reach, moved, cutoffs)


def _model_fit(
    shares: Shares,
    usable: Floats,
    kept: Integers,
    draw: Draw,
    draws: int,
    level: float,
    progress: Progress,
) -> SurfaceFit:
    """A rule may have only the `usable` cut-offs."""
    allowed = np.isin(shares.cutoffs, usable)
    lower, upper = np.flatnonzero(allowed)[
        np.ravel(surface.best_pairs(shares.below[:, allowed, None]))
    ].tolist()
    found = _replicate(shares, kept, (lower, upper), draw, draws, 0, progress, allowed)
    volume, areas = _credible(shares, found, level)
    return SurfaceFit(shares, volume, areas, [(lower, upper)], found, modelled=True)


def fit_trinormal(
    sample: ThreeClasses, level: float, seed: int, progress: Progress, draws: int | None = None
) -> SurfaceFit:
    """As `binormal`: sample moments for the estimates, and the exact posterior for the limits."""
    for name, values in zip(sample.names, sample.groups, strict=True):
        if values[0] == values[-1]:
            raise Refusal(
                "trinormal-constant",
                marker=sample.marker,
                status=sample.status,
                group=name,
                value=values[0],
            )
    draws, rng = draws or DRAWS, np.random.default_rng(seed)
    groups = binormal.normal_groups(sample.pair(0, 1), draws, rng)
    groups.append(binormal.normal_groups(sample.pair(1, 2), draws, rng)[1])
    means, sds = np.array(groups).transpose(1, 0, 2)[:, :, None]
    means *= sample.sign
    # Predictive quantiles reach as far as the draws do, however small a class is.
    reach = stdtrit(np.array(sample.sizes)[:, None] - 1, _NORMAL_LEVELS)
    quantiles = means[..., 0] + sds[..., 0] * reach
    between = np.linspace(means[..., 0].min(), means[..., 0].max(), _NORMAL_LEVELS.size)
    smooth = np.concatenate([[-np.inf], np.union1d(quantiles, between), [np.inf]])
    usable = _beside_ties(smooth, sample)
    cutoffs = np.union1d(smooth, usable)

    def draw(kept: Integers, batch: slice, rng: Generator) -> Floats:
        drawn_means, drawn_sds = means[..., 1:][..., batch], sds[..., 1:][..., batch]
        return ndtr((cutoffs[kept, None] - drawn_means) / drawn_sds)

    shares = Shares(cutoffs, ndtr((cutoffs - means[..., 0]) / sds[..., 0]))
    kept = np.searchsorted(cutoffs, np.union1d(smooth[::_NORMAL_STRIDE], usable[::_NORMAL_STRIDE]))
    return _model_fit(shares, usable, kept, draw, draws, level, progress)


def tree_shares(posterior: TreePosterior, edges: Floats) -> tuple[Shares, Floats]:
    """The posterior mean at these finite cut-offs, and some draws."""
    few = (own.thinned(DISTRIBUTION_DRAWS) for own in posterior.draws)
    below = np.array([closed(own.cdfs(edges)) for own in few])
    return Shares(np.concatenate([[-np.inf], edges, [np.inf]]), below.mean(axis=2)), below


def watched(tabulated: list[Floats]) -> Floats:
    below = np.array(tabulated)
    return np.vstack([surface.volumes(below), surface.areas(below)[:2].clip(0, 1)])


def fit_trees(
    sample: ThreeClasses,
    level: float,
    seed: int,
    progress: Progress,
    settings: TreeSettings | None = None,
    watch: Watch[TreePosterior] = unwatched,
) -> SurfaceFit:
    """The volume and the neighbouring classes' areas must converge, and use every draw.

    The outer pair's area need not: where it is all but 1, its last decimals mix slowly.
    """
    posterior = trees.sample_trees(sample.oriented, watched, seed, progress, settings, watch)
    usable = _beside_ties(posterior.line.edges, sample)
    shares, below = tree_shares(posterior, np.union1d(posterior.line.edges, usable))
    fit = _model_fit(
        shares,
        np.append(usable, [-np.inf, np.inf]),
        np.arange(shares.cutoffs.size),
        lambda kept, batch, rng: below[..., batch],
        below.shape[2],
        level,
        progress,
    )
    volume = chain_estimate(posterior.run, 0, level, "VUS")
    areas = [*(chain_estimate(posterior.run, index, level) for index in (1, 2)), fit.areas[2]]
    return replace(fit, volume=volume, areas=areas, posterior=posterior)
