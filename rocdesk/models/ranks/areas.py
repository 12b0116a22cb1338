"""Intervals of each area in a panel, whole or partial, and of differences of partial areas."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtr, stdtrit

from rocdesk.models.intervals import proportions
from rocdesk.models.intervals.normal import critical_value
from rocdesk.models.ranks import partial
from rocdesk.models.ranks.comparison import NO_ERROR, Comparison, Contrast
from rocdesk.results.tree import Estimate, Method
from rocdesk.task import Progress

# With no more subjects in the range than this, plain MOVER finds differences that are not there.
FEW_IN_RANGE = 2
_LARGEST_Z = 7.0  # beyond it, a level rounds to 1


def _widened(level: float, freedom: float) -> float:
    """The level at which the normal distribution reaches as far as t does at `level`."""
    return min(float(2 * ndtr(stdtrit(freedom, (1 + level) / 2)) - 1), 1 - 1e-15)


def area_estimate(found: Comparison, index: int, level: float) -> Estimate:
    """With clusters, a partial area's t is on the smaller group's number of subjects."""
    if found.span.is_whole:
        return found.area(index, level)
    area, variance = float(found.areas[index]), found.variance(index)
    sizes = found.sizes or [each.size for each in found.markers[index].segments]
    method: Method = "partial-score-clusters" if found.sizes else "partial-score"
    wider = _widened(level, found.freedom) if found.sizes else level
    return replace(
        partial.estimate(area, variance, sizes, found.span, wider), level=level, method=method
    )


def subjects_in_range(found: Comparison) -> float:
    """The range's width times the size of the smallest group that defines it."""
    group = 0 if found.span.focus == "specificity" else 1
    size = found.sizes[group] if found.sizes else min(x.segments[group].size for x in found.markers)
    return round(found.span.width * size, 9)


@dataclass(frozen=True)
class PartialDifference:
    """Limits recovered from two partial areas' own and their correlation (MOVER), and their test.

    Too few subjects lie in a range for a standard error alone to be trusted.
    """

    found: Comparison
    pair: tuple[int, int]
    level: float
    progress: Progress

    def limits(self, level: float) -> tuple[float, float]:
        if self._is_sparse and not self.found.panel.subjects:  # clusters' areas have their own t
            level = _widened(level, self._contrast.freedom)
        areas = [area_estimate(self.found, index, level) for index in self.pair]
        first, second = (np.array([each.estimate, each.lower, each.upper]) for each in areas)
        _, lower, upper = proportions.difference(first, second, self._correlation).tolist()
        return lower, upper

    @cached_property
    def _is_sparse(self) -> bool:
        return subjects_in_range(self.found) <= FEW_IN_RANGE

    @cached_property
    def _correlation(self) -> float:
        """One or two subjects in the range can make it 1, so count one more who is uncorrelated."""
        found = self.found
        a, b = (found.variance(index) for index in self.pair)
        if min(a, b) < NO_ERROR**2:
            return 0.0
        inside = subjects_in_range(found)
        correlation: float = (a + b - self._contrast.error**2) / (2 * (a * b) ** 0.5)
        shrunk = correlation * inside / (inside + 1)
        return min(correlation, shrunk) if self._is_sparse else correlation

    @cached_property
    def _contrast(self) -> Contrast:
        return self.found.difference(*self.pair)

    def p_value(self, alternative: str = "different", null: float = 0.0) -> float:
        """From the level at which a limit meets `null`.

        The search starts at the reported level, so that it cannot contradict that interval.
        """
        near, z, far = 0.0, critical_value(self.level), _LARGEST_Z
        for _ in range(26):
            self.progress.check()
            lower, upper = self.limits(float(2 * ndtr(z) - 1))
            near, far = (near, z) if lower <= null <= upper else (z, far)
            z = (near + far) / 2
        return Contrast(z if self._contrast.value > null else -z, 1.0).p_value(alternative)
