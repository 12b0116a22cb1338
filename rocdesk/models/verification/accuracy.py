"""Curves, rates and volumes from the subjects' masses, with Bayesian bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers, defined
from rocdesk.data.samples.partly_verified.predictors import Predictor
from rocdesk.data.samples.partly_verified.sample import PartlyVerified
from rocdesk.models.core.curves import Roc
from rocdesk.models.core.polygons import polygon_areas, polygon_heights
from rocdesk.models.decisions.optima import Criterion
from rocdesk.models.intervals import scaled_score
from rocdesk.models.intervals.normal import critical_value
from rocdesk.models.intervals.proportions import Prevalence, of_cells
from rocdesk.models.ranks import empirical, widened_band
from rocdesk.models.ranks.resampling import seeded_calls
from rocdesk.models.refusal import Refusal
from rocdesk.models.three_classes import surface
from rocdesk.models.verification.masses import Cells
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress, batches

_CELLS_PER_CALL = 30_000


def _below(amounts: Floats, steps: Integers, size: int) -> Floats:
    """Along the last axis: the sum over the cells under each step, and then over all."""
    order = np.argsort(steps, kind="stable")
    sums = np.zeros((*amounts.shape[:-1], steps.size + 1))
    np.cumsum(amounts[..., order], axis=-1, out=sums[..., 1:])
    return sums[..., np.searchsorted(steps[order], np.arange(size + 1))]


def _shares(below: Floats) -> Floats:
    return below / below[:, -1:].clip(min=1e-9)


def _melded(value: Floats, replicates: Floats, level: float) -> Estimate:
    if np.isnan(value):
        return Estimate("", None, level=level)
    ends = np.nanquantile(replicates, [(1 - level) / 2, (1 + level) / 2], method="nearest")
    found, lower, upper = defined(np.array([value, min(ends[0], value), max(ends[1], value)]))
    return Estimate("", found, lower, upper, level=level, method="melded")


@dataclass(frozen=True)
class Corrected:
    """One marker. An edge is the place of a cut-off: the number of steps below it.

    `masses` are those of one subject of each cell, by class. `replicates` has the mass below each
    edge, by class, edge and replicate.
    """

    marker: Predictor
    cells: Cells
    masses: Floats
    replicates: Floats
    level: float
    seed: int

    def _sum_below(self, amounts: Floats) -> Floats:
        steps = self.marker.steps[self.cells.first]
        return _below(amounts * self.cells.counts, steps, self.marker.size)

    @cached_property
    def _raw(self) -> Floats:
        return self._sum_below(self.masses)

    @cached_property
    def below(self) -> Floats:
        """By class and edge. Where negative masses make it fall, its isotonic regression."""
        if self.masses.min() >= 0:
            return self._raw
        from scipy.optimize import isotonic_regression  # slow to import

        rising = np.array([isotonic_regression(own).x.clip(0, own[-1]) for own in self._raw])
        rising[:, [0, -1]] = self._raw[:, [0, -1]]
        return rising

    @cached_property
    def shares(self) -> Floats:
        return _shares(self.below)

    @cached_property
    def drawn(self) -> Floats:
        """The replicates' shares below each edge."""
        return _shares(self.replicates.astype(float))

    @cached_property
    def sizes(self) -> Floats:
        """Each class's estimated size, over the largest typical weight in a class.

        Any class may have unseen members of that weight, unless the status decided who was sampled.
        """
        if self.cells.sizes_by_status is not None:
            return self.cells.sizes_by_status
        return self._raw[:, -1] * (self.cells.verified[: len(self._raw)] / self._raw[:, -1]).min()

    @property
    def prevalence(self) -> float:
        return float(self._raw[1, -1] / self._raw[:, -1].sum())

    def _scored(self, value: Floats, drawn: Floats, pair: Sequence[int], chance: float) -> Estimate:
        pooled = (
            np.diff(self.shares[list(pair)].T @ self.sizes[list(pair)])
            / self.sizes[list(pair)].sum()
        )
        first, second = self.sizes[list(pair)].clip(min=1).tolist()
        design = scaled_score.Design(first, second, 1 - float((pooled**3).sum()), chance)
        area, variance = float(np.clip(value, 0, 1)), float(drawn.clip(0, 1).var(ddof=1))
        return scaled_score.estimate(area, variance, design, self.level, "scaled-score-verified")

    def area(self, milder: int = 0, worse: int = 1) -> Estimate:
        value, drawn = (
            polygon_areas(x[worse], x[milder]) for x in (_shares(self._raw), self.drawn)
        )
        return self._scored(value, drawn, (milder, worse), 0.5)

    def volume(self) -> Estimate:
        """Over triples of three different subjects, as in To Duc et al. (2016)."""
        (a, b, c), raw = self.masses, self._raw
        at, totals = np.diff(raw), raw[:, -1]
        twice = np.diff(self._sum_below(np.array([b * c, a * c, a * b])))
        thrice = (a * b * c) @ self.cells.counts
        beside = np.array([raw[0, :-1], np.zeros(at.shape[1]), totals[2] - raw[2, 1:]])
        ordered = totals.prod() * surface.volumes(_shares(raw))
        ordered += thrice / 3 - (twice * (beside / 2 + at / 6)).sum()
        triples = totals.prod() - twice.sum(axis=1) @ totals + 2 * thrice
        weakest = (0, 1) if self.sizes[0] <= self.sizes[2] else (1, 2)
        found = self._scored(
            ordered / triples, surface.volumes(self.drawn), weakest, surface.CHANCE
        )
        return replace(found, label="VUS", p_value=None)

    def roc(self) -> Roc:
        """Its band is the usual one at the classes' `sizes`, or the replicates' where wider."""
        rates, marker = 1 - self.shares[:, ::-1], self.marker
        counts = np.diff(rates) * self.sizes[:, None].clip(min=1)
        curve = empirical.Segments(marker.sign * marker.lowest[::-1], *counts, *rates)
        heights = polygon_heights(*np.sort(1 - self.drawn.clip(0, 1), axis=1))
        return widened_band.widened(empirical.drawn_roc(curve, self.level), heights.T, self.level)

    def cutoff(self, edge: int) -> tuple[float, float]:
        """In the user's units: the mildest value at or above it, and the worst one under it."""
        marker = self.marker
        value = marker.lowest[edge] if edge < marker.size else np.inf
        looser = marker.highest[edge - 1] if edge else -np.inf
        return float(marker.sign * value), float(marker.sign * looser)

    def edge_at(self, cutoff: float) -> int:
        return int(np.searchsorted(self.marker.lowest, self.marker.sign * cutoff))

    @cached_property
    def _counted(self) -> Floats:
        """How many were tested, and how many verified, below each edge."""
        return self._sum_below(np.array([self.cells.stand_for, self.cells.is_verified]))

    def _one_more(self, tested: Floats, verified: Floats, classes: Sequence[int]) -> Floats:
        """The mass of a verified subject of a random class: by class, zone and replicate."""
        rng, count = np.random.default_rng(self.seed), self.replicates.shape[2]
        shape = tested.size, count
        weights = (tested / verified.clip(min=1))[:, None]
        if self.cells.sizes_by_status is not None:
            weights = (self._raw[:, -1] / self.sizes)[list(classes), None, None]
        added = rng.exponential(size=shape) * weights
        return added * np.equal.outer(range(len(classes)), rng.integers(len(classes), size=shape))

    def edge_limits(
        self, criterion: Criterion, edge: int, pair: Sequence[int] = (0, 1)
    ) -> tuple[int, int]:
        """They span the edges that are not clearly worse than `edge`, or that may meet the target.

        The replicates' own optimum would not do: where classes barely overlap, it never moves.
        """
        rates, tail = 1 - self.drawn[list(pair)], (1 - self.level) / 2
        if criterion.focus:
            group = int(criterion.focus == "sensitivity")
            target, rate = (
                criterion.target if group else 1 - criterion.target,
                1 - self.shares[group],
            )
            variance = np.maximum(
                target * (1 - target) / self.sizes[group], rates[group].var(axis=1)
            )
            kept = np.abs(rate - target) <= critical_value(self.level) * np.sqrt(variance)
        else:
            tested, verified = self._counted[:, [edge]] - self._counted
            added = self._one_more(np.abs(tested), np.abs(verified), pair)
            share = added / (added + self.below[list(pair), -1, None, None])
            is_looser = (tested > 0)[:, None]  # the looser edge calls that subject positive
            own = criterion.score(*(rates * (1 - share) + share * is_looser))
            chosen = criterion.score(*(rates[:, [edge]] * (1 - share) + share * ~is_looser))
            kept = (own >= chosen).mean(axis=1) > tail
        edges = [edge, *np.flatnonzero(kept).tolist()]
        return max(min(edges) - 1, 0), min(max(edges) + bool(criterion.focus), self.marker.size)

    def best(self, criterion: Criterion) -> int:
        """Of equal edges it is the strictest, or under a target of sensitivity the loosest."""
        tied = np.flatnonzero(criterion.best(*(1 - self.shares[:, ::-1])))
        return self.marker.size - int(tied[-1 if criterion.focus == "sensitivity" else 0])

    def zones(self, *edges: int) -> tuple[Floats, Floats]:
        """Each class's mass between the edges, and then that of the replicates.

        There each zone gains a verified subject of a random class. So a class that nobody in a
        zone was found to have is not taken to be absent. Where the test decided who was verified,
        the zone keeps its total.
        """
        cuts = [0, *edges, self.marker.size]
        drawn = np.diff(self.replicates[:, cuts].astype(float), axis=1).clip(min=0)
        tested, verified = np.diff(self._counted[:, cuts])
        padded = drawn + self._one_more(tested, verified, range(len(drawn)))
        if self.cells.sizes_by_status is None:
            padded *= drawn.sum(0) / padded.sum(0).clip(min=1e-300)
        return np.diff(self.below[:, cuts]), padded

    def measures(self, zones: Sequence[Floats], prevalence: Prevalence) -> dict[str, Estimate]:
        """Of the rule whose `zones` are the negatives and the positives."""
        values, drawn = (of_cells(x[[1, 0, 1, 0], [1, 1, 0, 0]], prevalence) for x in zones)
        return {name: _melded(values[name], drawn[name], self.level) for name in values}

    def correct_rates(self, *edges: int) -> list[Estimate]:
        """The share of each class that lies in its own zone."""
        values, drawn = (
            np.einsum("ii...->i...", x) / x.sum(axis=1).clip(min=1e-300) for x in self.zones(*edges)
        )
        return [_melded(*each, self.level) for each in zip(values, drawn, strict=True)]


def correct(
    sample: PartlyVerified[Any],
    method: str,
    level: float,
    count: int,
    seed: int,
    progress: Progress,
) -> list[Corrected]:
    """Each marker. All share the models, which are fitted again in each of `count` replicates."""
    cells = Cells(sample, method)

    def replicate(call: slice, rng: Generator) -> list[Floats]:
        counts = rng.standard_gamma(cells.counts, (call.stop - call.start, cells.counts.size))
        amounts = cells.masses(counts)[:, : sample.size] * counts[:, None]
        return [
            _below(amounts, x.steps[cells.first], x.size).astype(np.float32).transpose(1, 2, 0)
            for x in sample.markers
        ]

    masses = cells.masses(cells.counts[None])[0, : sample.size]
    if (masses @ cells.counts).min() <= 0:
        raise Refusal("no-mass")
    calls = batches(count, max(_CELLS_PER_CALL // cells.counts.size, 1))
    parts = zip(*seeded_calls(replicate, calls, seed, progress), strict=True)
    return [
        Corrected(marker, cells, masses, np.concatenate(own, axis=2), level, seed)
        for marker, own in zip(sample.markers, parts, strict=True)
    ]
