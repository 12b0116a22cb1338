"""Score tests and intervals for the difference and the ratio of two proportions.

The formulas are as in Fagerland, Lydersen and Laake (2017), Statistical Analysis of Contingency
Tables, chapters 4 and 8.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from rocdesk.models.intervals.normal import critical_value, two_sided_p
from rocdesk.results.tree import Estimate, Method

_HALVINGS = 50
_LARGEST_LOG_RATIO = 40.0


def _z(gap: float, variance: float) -> float:
    if abs(gap) < 1e-12:
        return 0.0
    return gap / math.sqrt(variance) if variance > 0 else math.copysign(math.inf, gap)


def _limit(z: Callable[[float], float], inside: float, outside: float, level: float) -> float:
    """Where the statistic passes its critical value."""
    reach = critical_value(level)
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if abs(z(middle)) <= reach else (inside, middle)
    return inside


class Proportions(ABC):
    """The first against the second."""

    method: ClassVar[Method]

    @property
    @abstractmethod
    def shares(self) -> tuple[float, float]: ...

    @property
    @abstractmethod
    def complement(self) -> "Proportions":
        """The shares that do not count."""

    @abstractmethod
    def difference_z(self, difference: float) -> float: ...

    @abstractmethod
    def ratio_z(self, ratio: float) -> float: ...

    def difference(self, label: str, level: float) -> Estimate:
        value = self.shares[0] - self.shares[1]
        lower, upper = (_limit(self.difference_z, value, end, level) for end in (-1.0, 1.0))
        p = two_sided_p(self.difference_z(0))
        return Estimate(label, value, lower, upper, level=level, p_value=p, method=self.method)

    def ratio(self, label: str, level: float) -> Estimate:
        first, second = self.shares
        if not (first or second):
            return Estimate(label, None, level=level)
        value, far = first / second if second else math.inf, _LARGEST_LOG_RATIO
        start = min(max(math.log(value), -far), far) if first else -far
        lower, upper = (
            math.exp(_limit(lambda x: self.ratio_z(math.exp(x)), start, end, level))
            for end in (-far, far)
        )
        lower, upper = min(lower, value), max(upper, value)
        return Estimate(label, value, lower, upper, level=level, method=self.method)


@dataclass(frozen=True)
class Paired(Proportions):
    """How many of `n` subjects count for both, and for one alone.

    The difference's statistic is Tango's (1998), and at zero McNemar's. The ratio's is that of
    Tang, Tang and Chan (2003).
    """

    both: float
    first: float
    second: float
    n: float
    method = "paired-score"

    @property
    def shares(self) -> tuple[float, float]:
        return (self.both + self.first) / self.n, (self.both + self.second) / self.n

    @property
    def complement(self) -> "Paired":
        neither = self.n - self.both - self.first - self.second
        return Paired(neither, self.second, self.first, self.n)

    def variance_at(self, difference: float) -> float:
        """Of `first - second`, if that were the true difference."""
        n, d = self.n, difference
        b = (2 * n - self.first + self.second) * d - self.first - self.second
        root = math.sqrt(max(b * b + 8 * n * self.second * d * (1 - d), 0))
        return (root - b) / 2 + n * d * (1 - d)

    def difference_z(self, difference: float) -> float:
        return _z(self.first - self.second - self.n * difference, self.variance_at(difference))

    def ratio_z(self, ratio: float) -> float:
        if ratio > 1:  # the formula loses its digits there
            return -Paired(self.both, self.second, self.first, self.n).ratio_z(1 / ratio)
        top, bottom, either = (
            self.both + self.first,
            self.both + self.second,
            self.both + self.first + self.second,
        )
        b = bottom * ratio**2 - either - self.second
        root = math.sqrt(max(b * b - 4 * (1 + ratio) * self.second * (1 - ratio) * either, 0))
        return _z(top - bottom * ratio, max((root - b) / 2 + either * (ratio - 1), 0))


@dataclass(frozen=True)
class Unpaired(Proportions):
    """The statistics of Miettinen and Nurminen (1985)."""

    first: float
    first_size: float
    second: float
    second_size: float
    method = "unpaired-score"

    @property
    def shares(self) -> tuple[float, float]:
        return self.first / self.first_size, self.second / self.second_size

    @property
    def complement(self) -> "Unpaired":
        first, second = self.first_size - self.first, self.second_size - self.second
        return Unpaired(first, self.first_size, second, self.second_size)

    def _z(self, gap: float, first: float, second: float, ratio: float = 1.0) -> float:
        """`first` and `second` are the likeliest shares under the hypothesis."""
        m, n = self.first_size, self.second_size
        variance = first * (1 - first) / m + ratio**2 * second * (1 - second) / n
        return _z(gap, variance * (m + n) / (m + n - 1))

    def difference_z(self, difference: float) -> float:
        d, n, total = difference, self.second_size, self.first_size + self.second_size
        count = self.first + self.second
        square = ((total + n) * d - total - count) / total
        linear = ((n * d - total - 2 * self.second) * d + count) / total
        constant = self.second * d * (1 - d) / total
        q = square**3 / 27 - linear * square / 6 + constant / 2
        p = math.copysign(math.sqrt(max(square**2 / 9 - linear / 3, 0)), q)
        angle = math.acos(min(q / p**3, 1)) if p else 0.0
        second = 2 * p * math.cos((math.pi + angle) / 3) - square / 3
        second = min(max(second, 0, -d), 1, 1 - d)
        return self._z(self.shares[0] - self.shares[1] - d, second + d, second)

    def ratio_z(self, ratio: float) -> float:
        m, n, count = self.first_size, self.second_size, self.first + self.second
        b = (m + self.second) * ratio + self.first + n
        second = 2 * count / (b + math.sqrt(max(b * b - 4 * (m + n) * ratio * count, 0)))
        return self._z(self.shares[0] - ratio * self.shares[1], ratio * second, second, ratio)
