"""Areas of several curves and their covariance: DeLong's, or Obuchowski's for clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr, ndtri, stdtr, stdtrit

from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import Panel, Series
from rocdesk.models.core.spans import Span
from rocdesk.models.intervals import scaled_score
from rocdesk.models.intervals.scaled_score import Design
from rocdesk.models.ranks import empirical, partial, resampling
from rocdesk.models.ranks.resampling import Pair, Placed, Units
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress

# A standard error below this is rounding error.
NO_ERROR = 1e-10
# So is a variance below this share of the terms that it was summed from.
_CANCELLED = 1e-12


def placed(series: Series) -> Placed:
    """One sort of each group is several times faster than a search for each subject."""
    ranked = Placed.in_order(empirical.segments(series.sample))
    controls, cases = (np.empty_like(each) for each in ranked.segments)
    for own, values, segments in zip(
        (controls, cases), series.values, ranked.segments, strict=True
    ):
        own[np.argsort(-series.sample.sign * values)] = segments
    return Placed(ranked.curve, (controls, cases))


def member_influences(marker: Placed, span: Span) -> tuple[float, list[Floats]]:
    """The area, and each control's and each case's influence on it."""
    area, *parts = partial.influences(marker.curve, span)
    return area, [part[own] / own.size for part, own in zip(parts, marker.segments, strict=True)]


def _subject_counts(panel: Panel) -> list[int]:
    return [int(np.count_nonzero(np.bincount(each))) for each in panel.subjects or ()]


def _group_covariances(influences: Sequence[Sequence[Floats]]) -> list[Floats]:
    """What the controls, and what the cases, add to the covariance of the areas."""
    groups = [np.array(each) for each in zip(*influences, strict=True)]
    return [each @ each.T * each.shape[1] / (each.shape[1] - 1) for each in groups]


def _cluster_covariances(
    influences: Sequence[Sequence[Floats]], subjects: Pair
) -> tuple[Floats, Floats]:
    """The terms within the groups, and between them. Influences add up within a subject."""
    groups = [np.array(each) for each in zip(*influences, strict=True)]
    count = max(each.max() for each in subjects) + 1
    totals, within = [], []
    for rows, own in zip(groups, subjects, strict=True):
        totals.append(np.array([np.bincount(own, row, count) for row in rows]))
        present = np.count_nonzero(np.bincount(own))
        within.append(totals[-1] @ totals[-1].T * present / (present - 1))
    between = totals[0] @ totals[1].T * count / (count - 1)
    return within[0] + within[1], between + between.T


def _cluster_design(marker: Placed, subjects: Pair) -> Design:
    """How many independent rows each group is worth, by Kish's design effect.

    That is judged by each row's rank within its own group, as it would count in a useless test.
    It does not depend on how far the groups overlap, and so exists for a perfect marker too.
    """
    curve, ranks, sizes = marker.curve, [], []
    for rates, segments, own in zip(
        (curve.fpr, curve.sensitivity), marker.segments, subjects, strict=True
    ):
        rank = ((rates[:-1] + rates[1:]) / 2 - 0.5)[segments] / segments.size
        count = np.count_nonzero(np.bincount(own))
        clustered = np.square(np.bincount(own, rank)).sum() * count / (count - 1)
        independent = np.square(rank).sum() * rank.size / (rank.size - 1)
        # Rows that all tie say nothing of their likeness, so each subject then counts once.
        effect = clustered / independent if independent > NO_ERROR**2 else rank.size / count
        sizes.append(max(rank.size / max(effect, 1.0), 1.0))
        ranks.append(rank)
    within, between = (
        each.item() for each in _cluster_covariances([[ranks[0], -ranks[1]]], subjects)
    )
    left = min(max(1 + between / within, 0.0), 1.0) if within > NO_ERROR**2 else 1.0
    return Design(sizes[0], sizes[1], left * empirical.design(curve).null_share)


@dataclass(frozen=True)
class Contrast:
    """A difference with a t distribution, or a normal one if `freedom` is infinite."""

    value: float
    error: float
    freedom: float = np.inf

    def limits(self, level: float) -> tuple[float, float]:
        tail = (1 + level) / 2
        quantile = ndtri(tail) if np.isinf(self.freedom) else stdtrit(self.freedom, tail)
        return self.value - float(quantile) * self.error, self.value + float(quantile) * self.error

    def p_value(self, alternative: str = "different", null: float = 0.0) -> float:
        """`alternative` is "different", "better" (above `null`) or "worse"."""
        z = (self.value - null) / self.error
        z = {"different": -abs(z), "better": -z, "worse": z}[alternative]
        tail = float(ndtr(z) if np.isinf(self.freedom) else stdtr(self.freedom, z))
        return 2 * tail if alternative == "different" else tail


@dataclass(frozen=True)
class Overall:
    """The test that all areas are equal, on `rank` contrasts."""

    chi_squared: float
    rank: int
    denominator_freedom: float

    @property
    def f(self) -> float:
        freedom = self.denominator_freedom
        return self.chi_squared * freedom / (self.rank * (freedom + self.rank - 1))

    @property
    def p_value(self) -> float:
        """Hotelling's, which allows for the error of the covariance."""
        return float(fdtrc(self.rank, self.denominator_freedom, self.f))

    @property
    def plain_p_value(self) -> float:
        return float(chdtrc(self.rank, self.chi_squared))


@dataclass(frozen=True)
class Comparison:
    """The covariance is a sum of independent `components`, each with its degrees of freedom.

    `gross` is each area's variance before anything has cancelled within subjects.
    """

    panel: Panel
    span: Span
    markers: list[Placed]
    areas: Floats
    components: list[tuple[Floats, int]]
    gross: Floats
    influences: list[list[Floats]]

    @property
    def sizes(self) -> list[int]:
        """How many subjects supply controls, and how many cases, if the rows are clustered."""
        return _subject_counts(self.panel)

    @property
    def freedom(self) -> float:
        """Clusters are few where rows are many, so the smaller group's subjects set it."""
        return min(self.sizes, default=np.inf) - 1

    @property
    def units(self) -> Units:
        if self.panel.subjects:
            return Units.clustered(self.panel.subjects)
        return Units.independent(*(each.size for each in self.markers[0].segments))

    def _variance(self, weights: Floats) -> float:
        variance = float(sum(weights @ part @ weights for part, _ in self.components))
        return variance if variance > _CANCELLED * (weights**2 @ self.gross) else 0.0

    def variance(self, i: int) -> float:
        return self._variance(np.eye(self.areas.size)[i])

    def area(self, i: int, level: float) -> Estimate:
        """The whole area under curve `i`, with its scaled score interval."""
        marker, subjects = self.markers[i], self.panel.subjects
        if not subjects:
            return empirical.area_estimate(marker.curve, level)
        design = _cluster_design(marker, subjects)
        return scaled_score.estimate(
            float(self.areas[i]), self.variance(i), design, level, "scaled-score-clusters"
        )

    def _satterthwaite(self, contrasts: Floats) -> float:
        """Of uncorrelated contrasts with variance 1, a row each (Krishnamoorthy and Yu, 2004)."""
        shares = [(contrasts @ part @ contrasts.T, freedom) for part, freedom in self.components]
        spread = sum(((each**2).sum() + each.trace() ** 2) / freedom for each, freedom in shares)
        return float(len(contrasts) * (len(contrasts) + 1) / spread)

    def difference(self, i: int, j: int) -> Contrast:
        """With Satterthwaite's degrees of freedom."""
        weights = np.subtract(*np.eye(self.areas.size)[[i, j]])
        error = self._variance(weights) ** 0.5
        freedom = self._satterthwaite(weights[None] / error) if error else np.inf
        return Contrast(float(self.areas[i] - self.areas[j]), error, freedom)

    def against_margin(self, i: int, j: int, margin: float) -> Contrast:
        """With the error that it would have if area i really fell short by `margin`.

        A lucky sample overstates an area near 1 and understates its variance at once, so the
        estimated error would show non-inferiority twice as often as it should.
        """
        contrast, first, second = self.difference(i, j), self.areas[i], self.areas[j]
        seen, assumed, other = (x * (1 - x) for x in (first, max(second - margin, 0.5), second))
        if first <= second - margin or assumed <= seen or contrast.error < NO_ERROR:
            return contrast
        return replace(
            contrast, error=contrast.error * float((assumed + other) / (seen + other)) ** 0.5
        )

    def plain_difference(self, i: int, j: int) -> Contrast:
        """As in pROC: normal if paired, and Welch's t on whole groups if independent."""
        contrast, freedom = self.difference(i, j), self.freedom
        if contrast.error and not self.panel.paired:
            sizes = {k: self.panel.series[k].sample.size for k in (i, j)}
            spread = sum(self.variance(k) ** 2 / (n - 1) for k, n in sizes.items())
            freedom = contrast.error**4 / spread
        return replace(contrast, freedom=float(freedom))

    def overall(self) -> Overall | None:
        """None if a difference has no variance, or subjects are too few to show the covariance."""
        contrasts = np.diff(np.eye(self.areas.size), axis=0)
        covariance = np.sum([part for part, _ in self.components], axis=0)
        variances, axes = np.linalg.eigh(contrasts @ covariance @ contrasts.T)
        used = variances > max(_CANCELLED * self.gross.sum(), NO_ERROR**2)
        contrasts = axes.T @ contrasts
        if not used.any() or (np.abs(contrasts[~used] @ self.areas) > 1e-8).any():
            return None
        contrasts = contrasts[used] / np.sqrt(variances[used, None])
        rank, freedom = len(contrasts), self._satterthwaite(contrasts)
        fewest = min(each for _, each in self.components) if self.panel.paired else freedom
        if fewest <= rank:
            return None
        return Overall(float(((contrasts @ self.areas) ** 2).sum()), rank, freedom - rank + 1)

    def replicates(self, total: int, seed: int, progress: Progress, bayesian: bool) -> Floats:
        """A row for each replicate and a column for each area."""

        def draw(markers: list[Placed], units: Units, seed: int) -> Floats:
            return resampling.replicate(
                markers, units, lambda c: c.areas(self.span), total, seed, progress, bayesian
            )

        if self.panel.paired:
            return draw(self.markers, self.units, seed)
        seeds = np.random.SeedSequence(seed).generate_state(len(self.markers)).tolist()
        columns = [
            draw([marker], Units.independent(*(each.size for each in marker.segments)), own)
            for marker, own in zip(self.markers, seeds, strict=True)
        ]
        return np.column_stack(columns)


def compare(panel: Panel, span: Span, progress: Progress) -> Comparison:
    markers, areas, influences = [], [], []
    for series in panel.series:
        progress.check()
        markers.append(placed(series))
        progress.check()
        area, own = member_influences(markers[-1], span)
        areas.append(area)
        influences.append(own)
    if panel.subjects:
        gross, between = _cluster_covariances(influences, panel.subjects)
        components = [(gross + between, min(_subject_counts(panel)) - 1)]
    else:
        # Paired markers share one set of subjects; each independent group has its own.
        places = np.eye(len(markers))
        shared = [slice(None)] if panel.paired else [slice(k, k + 1) for k in range(len(markers))]
        components = [
            (places[own].T @ part @ places[own], rows.size - 1)
            for own in shared
            for part, rows in zip(
                _group_covariances(influences[own]), influences[own][0], strict=True
            )
        ]
        gross = np.sum([part for part, _ in components], axis=0)
    return Comparison(panel, span, markers, np.array(areas), components, np.diag(gross), influences)


def adjusted(p_values: Floats, method: str) -> Floats:
    """By "holm", "bonferroni", "fdr" (Benjamini and Hochberg) or "none". NaN is no test."""
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    rising, count = p_values[order], order.size
    if method == "holm":
        rising = np.maximum.accumulate(rising * np.arange(count, 0, -1))
    elif method == "fdr":
        rising = np.minimum.accumulate((rising * count / np.arange(1, count + 1))[::-1])[::-1]
    elif method == "bonferroni":
        rising = rising * count
    found = p_values.copy()
    found[order] = np.minimum(rising, 1)
    return found
