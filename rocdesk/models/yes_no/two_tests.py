"""Two yes/no tests against a reference standard, in the same or in different subjects."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr, chdtrc, ndtr

from rocdesk.arrays import Floats, defined
from rocdesk.models.intervals.proportions import (
    Counted,
    Prevalence,
    difference,
    measure_of,
    of_cells,
)
from rocdesk.models.yes_no.scores import Paired, Proportions, Unpaired
from rocdesk.results.tree import Estimate

_STEP = 1e-6
# From counts to a row for each contrast.
_Contrasts = Callable[[Floats], Floats]


def _chi_square(statistic: float, freedom: int, level: float) -> Estimate:
    if not np.isfinite(statistic):
        return Estimate("χ²", None, level=level)
    return Estimate("χ²", statistic, level=level, p_value=float(chdtrc(freedom, statistic)))


def _covariance(contrasts: _Contrasts, counts: Floats) -> Floats:
    """By the delta method. No contrast changes if all counts grow alike, so they may be Poisson."""
    cells = np.flatnonzero(counts)
    factors = np.exp(_STEP * np.eye(counts.size)[cells]).reshape(-1, *counts.shape)
    slopes = np.array([contrasts(counts * x) - contrasts(counts / x) for x in factors]) / 2 / _STEP
    return (slopes.T / counts.ravel()[cells]) @ slopes


@dataclass(frozen=True)
class TwoTests:
    """`counts` are by status, with the controls first, and then by the first test's result and the
    second's if `paired`; otherwise by the test and its result.
    """

    counts: Floats
    paired: bool

    def _positives(self, counts: Floats) -> Floats:
        """By status, test and result."""
        return np.stack([counts.sum(axis=2), counts.sum(axis=1)], 1) if self.paired else counts

    def cells(self, counts: Floats | None = None) -> Floats:
        """As `of_cells` takes them, with a column for each test."""
        controls, cases = self._positives(self.counts if counts is None else counts)
        return np.array([cases[:, 1], controls[:, 1], cases[:, 0], controls[:, 0]])

    def rates(self, name: str) -> Proportions:
        """Of sensitivity or specificity."""
        right = self.counts[1] if name == "sensitivity" else self.counts[0, :, ::-1]
        if not self.paired:
            return Unpaired(right[0, 1], right[0].sum(), right[1, 1], right[1].sum())
        right = right if name == "sensitivity" else right[::-1]
        return Paired(right[1, 1], right[1, 0], right[0, 1], right.sum())

    def non_inferiority(self, name: str, margin: float, level: float) -> Estimate:
        """One-sided, against the first being worse by the margin."""
        z = self.rates(name).difference_z(-margin)
        return Estimate("z", z, level=level, p_value=float(ndtr(-z)))

    def mcnemar(self, name: str, level: float) -> tuple[Estimate, float]:
        """With Edwards's continuity correction; and the exact p."""
        own = self.counts[int(name == "sensitivity")]
        fewer, both = min(own[0, 1], own[1, 0]), own[0, 1] + own[1, 0]
        statistic = max(both - 2 * fewer - 1, 0) ** 2 / max(both, 1)
        exact = min(2 * float(bdtr(fewer, int(both), 0.5)), 1.0)
        return _chi_square(float(statistic), 1, level), exact

    def kosinski(self, name: str, level: float) -> Estimate:
        """The weighted generalised score test (Kosinski, 2013) that "ppv" or "npv" is equal."""
        result = int(name == "ppv")
        called = self._positives(self.counts)[:, :, result]
        by_both = self.counts[:, result, result] * self.paired
        sizes = called.sum(axis=0)
        if not sizes.all():
            return _chi_square(np.nan, 1, level)
        values, pooled = called[result] / sizes, called[result].sum() / sizes.sum()
        shared = by_both[result] * (1 - pooled) ** 2 + by_both[1 - result] * pooled**2
        variance = (pooled * (1 - pooled) - 2 * shared / sizes.sum()) * (1 / sizes).sum()
        gap = float(values[0] - values[1])
        return _chi_square(gap**2 / variance if variance > 1e-15 else 0.0, 1, level)

    def _contrasts(self, names: Sequence[str]) -> _Contrasts:
        """Differences, of the logarithms for likelihood ratios."""

        def contrasts(counts: Floats) -> Floats:
            values = of_cells(self.cells(counts), None)
            scaled = np.array([np.log(values[x]) if "lr" in x else values[x] for x in names])
            return scaled[:, 0] - scaled[:, 1]

        return contrasts

    def jointly(self, names: Sequence[str], level: float) -> Estimate:
        """Wald's test that both measures are equal, where no empty cell prevents it."""
        contrasts = self._contrasts(names)
        with np.errstate(divide="ignore", invalid="ignore"):
            gaps, covariance = contrasts(self.counts), _covariance(contrasts, self.counts)
        if not np.isfinite(covariance).all() or np.linalg.eigvalsh(covariance)[0] < 1e-14:
            return _chi_square(np.nan, 2, level)
        return _chi_square(float(gaps @ np.linalg.solve(covariance, gaps)), 2, level)

    def likelihood_ratios(self, name: str, level: float) -> Estimate:
        """Their ratio is the cases' ratio of rates over the controls'. Those are independent, so
        its limits are recovered from their score limits (Zou and Donner, 2008).
        """
        hits, clears = self.rates("sensitivity"), self.rates("specificity")
        pair = (hits, clears.complement) if name == "lr_positive" else (hits.complement, clears)
        with np.errstate(divide="ignore", invalid="ignore"):
            top, bottom = (np.log(measure_of(each.ratio("", level))) for each in pair)
            widest = top - bottom[[0, 2, 1]]
            found = difference(top, bottom) if np.isfinite(widest[0]) else widest
        if np.isnan(found[0]):
            return Estimate("", None, level=level)
        value, lower, upper = defined(np.exp(found))
        return Estimate("", value, lower, upper, level=level, method="mover-scores")

    def predictive_values(self, name: str, prevalence: Prevalence, level: float) -> Estimate:
        """Their difference, with limits recovered from their own (Zou and Donner, 2008).

        Their correlation is that of the counts with a half added to each, which always exists.
        """
        found, false, missed, cleared = self.cells()
        first, second = (
            Counted(level).measures(x / controls, y / cases, controls, cases, prevalence)[name]
            for x, y, controls, cases in zip(
                false, found, false + cleared, found + missed, strict=True
            )
        )
        spread = _covariance(lambda x: of_cells(self.cells(x), prevalence)[name], self.counts + 0.5)
        correlation = spread[0, 1] / np.sqrt(spread[0, 0] * spread[1, 1])
        value, lower, upper = defined(difference(first, second, correlation))
        return Estimate("", value, lower, upper, level=level, method="mover-predictive")

    def combined(self, needs_both: bool) -> tuple[int, int, int, int]:
        """The positive cases and controls, and then all of each, for the two tests as one."""
        sizes = self.counts.sum(axis=(1, 2))
        false, found = self.counts[:, 1, 1] if needs_both else sizes - self.counts[:, 0, 0]
        return int(found), int(false), int(sizes[1]), int(sizes[0])

    def alone(self, test: int) -> tuple[int, int, int, int]:
        """As `combined`."""
        found, false, missed, cleared = map(int, self.cells()[:, test])
        return found, false, found + missed, false + cleared
