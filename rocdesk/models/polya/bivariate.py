"""Two markers on the same subjects: a mixture of bivariate Polya trees for each group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.panel import Series
from rocdesk.data.samples.two_groups import GROUP_NAMES
from rocdesk.kernels.polya.bivariate_tree import SPEARMAN
from rocdesk.models.core.curves import (
    DISTRIBUTION_DRAWS,
    INNER_FPR,
    Roc,
    closed_roc,
    posterior_curve,
)
from rocdesk.models.core.polygons import polygon_areas, polygon_heights
from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.separation import without_false_certainty
from rocdesk.models.mcmc.driver import (
    Run,
    Sampled,
    Schedule,
    Watch,
    generators,
    run_chains,
    seen_as,
    unwatched,
)
from rocdesk.models.mcmc.estimates import chain_estimate
from rocdesk.models.polya.plane import PlaneSampler, Side, laplace, tree_model
from rocdesk.models.ranks import empirical
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress, in_parallel

LEVELS = 5
DEEPER_FROM = 10_000
# A sweep of one cell takes as long as the Dirichlet process spends on this many observations.
_COST_PER_CELL = 8
FIRST, SECOND, DIFFERENCE = "first", "second", "difference"


def _spearman(codes: Sequence[Integers]) -> float:
    """Of two markers, each coded by rising whole numbers."""
    counts = [np.bincount(each) for each in codes]
    ranks = [(n.cumsum() - n / 2)[each] for n, each in zip(counts, codes, strict=True)]
    return float(np.corrcoef(ranks)[0, 1])


def smooth_correlation(lumpy: Floats, subjects: int) -> Floats:
    """Spearman's correlation in a bivariate normal population, from its mean in samples.

    A drawn tree is as lumpy as a sample of its subjects, which weakens a strong rank correlation.
    """
    smooth = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 501))
    kendall = 2 / np.pi * np.arcsin(2 * np.sin(np.pi * smooth / 6))
    return np.interp(lumpy, ((subjects - 2) * smooth + 3 * kendall) / (subjects + 1), smooth)


@dataclass(frozen=True)
class Plane:
    """`sides` are in an order set by the data, so that swapping the markers mirrors every draw.

    `places` gives each marker's side. Markers that rank all subjects alike share one. `watched`
    names what varies: both areas, their difference, and the correlation in each group. `lost` is
    how much of each such correlation in the sample is lost by pooling values into cells.
    """

    series: Sequence[Series]
    sides: Sequence[Side]
    places: tuple[int, int]
    levels: int
    watched: Sequence[str]
    lost: Mapping[int, float]

    @staticmethod
    def of(series: Sequence[Series], progress: Progress) -> "Plane":
        levels = LEVELS + (series[0].sample.size >= DEEPER_FROM)
        groups = [[each.sample.sign * values for values in each.values] for each in series]
        sides = in_parallel(lambda own: Side.of(own, levels), groups, progress)
        ranks = [np.concatenate(side.ranks).tobytes() for side in sides]
        first, second = sorted(range(2), key=lambda i: (ranks[i], sides[i].distinct.tobytes()))
        if ranks[0] == ranks[1]:
            return Plane(series, [sides[first]] * 2, (0, 0), levels, [FIRST], {})
        sides, lost = [sides[first], sides[second]], {}
        for group in range(2):
            progress.check()
            cells = [side.cells(group) for side in sides]
            if all(map(np.ptp, cells)):
                lost[group] = _spearman([side.ranks[group] for side in sides]) - _spearman(cells)
        watched = [FIRST, SECOND, DIFFERENCE, *(GROUP_NAMES[group] for group in lost)]
        return Plane(series, sides, (first, second), levels, watched, lost)

    @property
    def alike(self) -> bool:
        return self.places[0] == self.places[1]

    def rates(self, marker: int, groups: Sequence[Floats]) -> list[Floats]:
        """False positive rates and sensitivities, from the controls' and the cases' draws."""
        place = self.places[marker]
        return [self.sides[place].rates(rows, place, group) for group, rows in enumerate(groups)]

    def quantities(self, groups: Sequence[Floats]) -> Floats:
        first, second = (
            polygon_areas(*self.rates(marker, groups)).clip(0, 1) for marker in range(2)
        )
        found = {FIRST: first, SECOND: second, DIFFERENCE: first - second}
        for group, lost in self.lost.items():
            lumpy, subjects = groups[group][:, SPEARMAN] + lost, self.sides[0].ranks[group].size
            found[GROUP_NAMES[group]] = smooth_correlation(lumpy, subjects)
        return np.array([found[name] for name in self.watched])

    def rocs(self, groups: Sequence[Floats], level: float) -> list[Roc]:
        """Each point's cut-off is the observed value with its false positive rate in the sample."""
        curves = []
        for marker, each in enumerate(self.series):
            heights = polygon_heights(*self.rates(marker, groups)).astype(np.float32)
            observed = empirical.segments(each.sample)
            cutoffs = observed.cutoffs[np.searchsorted(observed.fpr, INNER_FPR) - 1]
            roc = closed_roc(posterior_curve(INNER_FPR, heights, level), cutoffs)
            curves.append(empirical.attainable(roc, observed))
        return curves


class _Chain:
    def __init__(self, plane: Plane, samplers: Sequence[PlaneSampler]) -> None:
        self._plane, self._samplers = plane, samplers

    def burn(self, sweeps: int) -> None:
        for sampler in self._samplers:
            sampler.advance(sweeps)

    def keep(self, sweeps: int) -> tuple[Floats, list[Floats]]:
        groups = [sampler.advance(sweeps) for sampler in self._samplers]
        return self._plane.quantities(groups), groups


@dataclass(frozen=True)
class BivariateFit:
    """`draws` are the controls' and the cases' rows, thinned if the run was long."""

    plane: Plane
    run: Run
    draws: list[Floats]
    level: float

    def _estimate(self, name: str, label: str) -> Estimate:
        return chain_estimate(self.run, self.plane.watched.index(name), self.level, label)

    def _fixed(self, label: str, value: float | None) -> Estimate:
        return Estimate(label, value, interval="credible", level=self.level)

    @property
    def areas(self) -> list[Estimate]:
        names = FIRST, FIRST if self.plane.alike else SECOND
        return [
            without_false_certainty(self._estimate(name, "AUC"), each.sample, each.sample.separated)
            for name, each in zip(names, self.plane.series, strict=True)
        ]

    @property
    def difference(self) -> Estimate:
        """If an area's posterior leaves too little doubt, so does that of the difference. Its
        limits are then recovered from the areas' own, and it has no probability.
        """
        label, areas = "AUC difference", self.areas
        if self.plane.alike:
            return self._fixed(label, 0.0)
        own = self._estimate(DIFFERENCE, label)
        first, second = (self.run.pooled(self.plane.watched.index(x)) for x in (FIRST, SECOND))
        if all(area.interval == "credible" for area in areas):
            return replace(own, probability_positive=float(np.sign(first - second).mean() + 1) / 2)
        linked = np.corrcoef(first, second)[0, 1] if np.ptp(first) and np.ptp(second) else 0.0
        one, other = map(proportions.measure_of, areas)
        _, lower, upper = proportions.difference(one, other, linked).tolist()
        return replace(own, lower=lower, upper=upper, interval="confidence", method="mover")

    def correlation(self, group: int) -> Estimate:
        """Spearman's. It does not exist in a group where a marker hardly varies."""
        name = GROUP_NAMES[group]
        label = f"Correlation in {name}"
        if name in self.plane.watched:
            return self._estimate(name, label)
        varies = self.plane.alike and np.ptp(self.plane.sides[0].ranks[group])
        return self._fixed(label, 1.0 if varies else None)


def fit(
    series: Sequence[Series],
    level: float,
    seed: int,
    progress: Progress,
    schedule: Schedule | None = None,
    watch: Watch[BivariateFit] = unwatched,
) -> BivariateFit:
    """`watch` is offered a function that gives the traces so far, with a few draws."""
    schedule = schedule or Schedule()
    progress.report(0.0, "Laying out the grid")
    plane = Plane.of(series, progress)
    models = in_parallel(lambda g: tree_model(plane.sides, g, plane.levels), range(2), progress)
    proposals = in_parallel(laplace, models, progress)
    chains = [
        _Chain(
            plane,
            [PlaneSampler(*each) for each in zip(models, proposals, rng.spawn(2), strict=True)],
        )
        for rng in generators(seed, schedule, progress)
    ]

    def fitted(sampled: Sampled) -> BivariateFit:
        return BivariateFit(plane, sampled.run, sampled.draws, level)

    cost, offer = _COST_PER_CELL * 4**plane.levels, seen_as(fitted, watch)
    return fitted(run_chains(chains, schedule, cost, DISTRIBUTION_DRAWS, progress, offer))
