"""Who has an outcome, with weights if some are censored, and the means that follow."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.models.intervals.binomial import wilson
from rocdesk.models.intervals.normal import critical_value, two_sided_p
from rocdesk.results.tree import Estimate, Method


def effective_size(weights: Floats) -> float:
    """Kish's number of equally weighted subjects that are worth as much."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


@dataclass(frozen=True)
class Statistic:
    """With each subject's influence, whose squares add up to its variance.

    `size` is the number of subjects behind a share.
    """

    value: float
    influences: Floats
    size: float = 0.0

    @property
    def error(self) -> float:
        return float(np.sqrt(self.influences @ self.influences))

    def __sub__(self, other: "Statistic") -> "Statistic":
        return Statistic(self.value - other.value, self.influences - other.influences)

    def as_share(self, label: str, level: float) -> Estimate:
        return share_estimate(label, self.value, self.error, self.size, level)

    def by_wald(self, label: str, level: float, is_tested: bool = False) -> Estimate:
        return wald_estimate(label, self.value, self.error, level, is_tested=is_tested)


def share_estimate(
    label: str,
    value: float,
    error: float,
    size: float,
    level: float,
    method: Method = "wilson-effective",
) -> Estimate:
    """Wilson's interval for as many subjects as would give that error, or else for `size`."""
    value = min(max(value, 0.0), 1.0)
    if error > 1e-12 and 1e-12 < value < 1 - 1e-12:
        size = value * (1 - value) / error**2
    lower, upper = map(float, wilson(np.array(value), size, level))
    return Estimate(label, value, lower, upper, level=level, standard_error=error, method=method)


def wald_estimate(
    label: str,
    value: float,
    error: float,
    level: float,
    method: Method = "wald",
    is_tested: bool = False,
) -> Estimate:
    """Without an error there is neither interval nor test."""
    if not error > 1e-12:
        return Estimate(label, value, level=level)
    reach = critical_value(level) * error
    return Estimate(
        label,
        value,
        value - reach,
        value + reach,
        level=level,
        standard_error=error,
        p_value=two_sided_p(value / error) if is_tested else None,
        method=method,
    )


@dataclass(frozen=True)
class Outcomes:
    """`happened` is 1 or 0. `with_weights` adds to influences what comes by way of the weights."""

    happened: Floats
    weights: Floats
    with_weights: Callable[[Floats], Floats] = lambda pulls: pulls

    @staticmethod
    def known(is_case: np.ndarray) -> "Outcomes":
        return Outcomes(is_case.astype(float), np.ones(is_case.size))

    def mean(self, values: Floats, among: Floats | float = 1.0) -> Statistic:
        weights = self.weights * among
        if not weights.any():
            return Statistic(np.nan, weights)
        shares = weights / weights.sum()
        value = float(shares @ values)
        return Statistic(
            value, self.with_weights(shares * (values - value)), effective_size(shares)
        )
