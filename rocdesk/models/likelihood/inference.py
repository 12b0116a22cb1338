"""Estimates, limits and tests for an area, from Wald's statistic, r, r* and exact pivots.

An area is handled as the probit of its share of the largest possible area. Every statistic
falls as that probit rises.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from rocdesk.arrays import Floats
from rocdesk.kernels.likelihood import families, laws, roots
from rocdesk.kernels.likelihood.families import Point
from rocdesk.kernels.likelihood.laws import Law
from rocdesk.models.intervals.normal import normal_density
from rocdesk.models.likelihood import exact_pivots
from rocdesk.models.likelihood.families import Working, over_range
from rocdesk.results.tree import Estimate, Method
from rocdesk.task import Progress

_METHODS: dict[str, Method] = {
    "rstar": "rstar",
    "rp": "likelihood-ratio",
    "wald": "wald",
    "exact": "exact",
}

WHOLE = (0.0, 1.0)
_TRACE_POINTS = 60
_LOOK_BEYOND = np.linspace(0, 1.5, 13)  # in standard errors
# Values of a statistic.
_BEYOND_DOUBT, _HOPELESS = 5.0, 12.0
_ROC_SHARES = ndtr(np.linspace(-4.5, 4.5, 91))


class NoSolution(ArithmeticError):
    """The likelihood has no maximum, or a statistic never reaches the value sought."""


@dataclass(frozen=True)
class Question:
    """`alternative` is "two-sided", "greater" or "less"; it applies to limits and tests alike."""

    null: float
    level: float = 0.95
    alternative: str = "two-sided"

    @property
    def critical(self) -> float:
        return float(ndtri((1 + self.level) / 2 if self.alternative == "two-sided" else self.level))

    @property
    def crossings(self) -> list[float]:
        """The values of a statistic at the limits, the lower limit first."""
        sides = {"greater": [1], "less": [-1]}.get(self.alternative, [1, -1])
        return [side * self.critical for side in sides]

    def p_value(self, statistic: float) -> float | None:
        tails = {"greater": float(ndtr(-statistic)), "less": float(ndtr(statistic))}
        return (
            None if math.isnan(statistic) else tails.get(self.alternative, 2 * min(tails.values()))
        )


@dataclass(frozen=True)
class Trace:
    """Each statistic at rising probits, over which r* falls from `reach` to -`reach`.

    `limits` has the probit of each of a question's `crossings`; NaN beyond the possible areas.
    """

    probits: Floats
    statistics: dict[str, Floats]
    limits: dict[str, Floats]
    reach: float

    @property
    def falls_steadily(self) -> bool:
        return bool((np.diff(self.statistics["rstar"]) < 0).all())


def share_of(probit: float) -> float:
    """No finite probit stands for certainty, so none is rounded to 0 or 1."""
    return min(max(float(ndtr(probit)), math.ulp(0)), math.nextafter(1, 0))


def wald(estimate: Floats | float, error: Floats | float, probit: Floats | float) -> Floats:
    """Wald's statistic on the scale of the area, from probits and their standard error."""
    side = np.where(np.greater(estimate, 0), -1, 1)
    gap = side * (ndtr(side * estimate) - ndtr(side * probit))
    with np.errstate(over="ignore"):
        return np.asarray(gap / np.maximum(error * normal_density(estimate), 1e-300))


class Profile:
    """The likelihood of one area: the whole, or that between two specificities."""

    def __init__(
        self,
        working: Working,
        sign: int,
        progress: Progress,
        specificities: tuple[float, float] = WHOLE,
    ) -> None:
        self.model = over_range(working.model, specificities, sign)
        self.data = families.summarise(self.model, *working.groups)
        self.peak = roots.find_peak(self.model, self.data)
        if not 0 < self.peak.error < math.inf:
            raise NoSolution
        self.sign, self.specificities = sign, specificities
        self.width = specificities[1] - specificities[0]
        self.probit, self.error = sign * self.peak.probit, self.peak.error
        self.methods = ["rstar", "rp", "wald"]
        if self.model.family in exact_pivots.NAMES:
            self.methods.insert(1, "exact")
        self._progress = progress
        self._found: dict[float, tuple[float, float, Point]] = {}

    @property
    def at_widest(self) -> bool:
        """Whether a truncated normal's standard deviation has run to its ceiling."""
        return self.peak.size < families.dimension(self.model)

    def _roots(self, probit: float) -> tuple[float, float, Point]:
        if probit not in self._found:
            self._progress.check()
            target = float(self.sign * probit)
            self._found[probit] = roots.roots(self.model, self.data, self.peak, target)
        return self._found[probit]

    def statistic(self, method: str, probit: float) -> float:
        """NaN where it cannot be computed."""
        if method == "wald":
            return float(wald(self.probit, self.error, probit))
        root, modified, point = self._roots(probit)
        if method == "exact" and not math.isnan(root):
            return self.sign * exact_pivots.score(self.model, self.data, point)
        return self.sign * (modified if method == "rstar" else root)

    def _nearest(self, method: str, value: float, near: float) -> float:
        """The first probit, going from `near`, at which a statistic is `value`."""
        from scipy.optimize import brentq  # slow to import

        def miss(probit: float) -> float:
            if math.isnan(statistic := self.statistic(method, probit)):
                raise NoSolution
            return statistic - value

        step = math.copysign(0.8 * self.error, miss(near))
        for _ in range(80):
            far = near + step
            # Far beyond the root the fit is hopeless, and may not be found at all.
            if not abs(self.statistic(method, far)) < _HOPELESS:
                step /= 3
            elif step * miss(far) <= 0:
                return float(brentq(miss, near, far, xtol=1e-9 * self.error))
            else:
                near, step = far, 1.15 * step
        raise NoSolution

    def _least_rejected(self, method: str, probit: float, side: float) -> float:
        """Of `probit` and those a little beyond it, where the statistic is least extreme.

        With a spread for each group, the best fit can swing from one group's to the other's,
        and a truncated normal's can meet its ceiling. r* has a bump there, and limits and tests
        take the more cautious side of it.
        """
        if method != "rstar" or self.model.family <= families.NORMAL:
            return probit
        beyond = probit + side * self.error * _LOOK_BEYOND
        return float(beyond[np.nanargmax([side * self.statistic(method, x) for x in beyond])])

    def solve(self, method: str, value: float) -> float:
        """The probit at which a statistic other than Wald's is `value`: the outermost such."""
        if value == 0:
            return self.probit if method == "rp" else self._nearest(method, 0, self.probit)
        root = self._nearest(method, value, self.probit)
        further = self._least_rejected(method, root, -math.copysign(1, value))
        return root if further == root else self._nearest(method, value, further)

    def _test(self, method: str, null: float) -> float:
        statistic = self.statistic(method, null)
        if not 0 < abs(statistic) < _BEYOND_DOUBT:
            return statistic
        return self.statistic(method, self._least_rejected(method, null, -np.sign(statistic)))

    def estimate(self, method: str, label: str, question: Question) -> Estimate:
        """In units of raw area. Wald's limits are cut off at the ends of the range."""
        critical, error = question.critical, None
        if method == "wald":
            share = share_of(self.probit)
            error = self.width * self.error * float(normal_density(self.probit))

        def area(value: float) -> float:
            if error is None:
                return self.width * share_of(self.solve(method, value))
            return min(max(self.width * share - value * error, 0.0), self.width)

        null = float(ndtri(question.null / self.width))
        return Estimate(
            label,
            area(0),
            0.0 if question.alternative == "less" else area(critical),
            self.width if question.alternative == "greater" else area(-critical),
            level=question.level,
            standard_error=error,
            p_value=question.p_value(self._test(method, null)),
            method=_METHODS[method],
        )

    def trace(self, question: Question) -> Trace:
        reach = max(question.critical, 2) + 0.8
        low, high = self.solve("rstar", reach), self.solve("rstar", -reach)
        probits = np.linspace(low, high, _TRACE_POINTS)
        statistics = {"wald": wald(self.probit, self.error, probits)}
        side, shifts = -math.copysign(1, self.probit), np.multiply(question.crossings, self.error)
        tails = ndtr(side * self.probit) - side * shifts * normal_density(self.probit)
        limits = {"wald": side * ndtri(tails)}
        for method in ("rstar", "rp"):
            statistics[method] = np.array([self.statistic(method, each) for each in probits])
            limits[method] = np.array([self.solve(method, each) for each in question.crossings])
        return Trace(probits, statistics, limits, reach)

    def laws(self, probit: float | None = None) -> tuple[Law, Law]:
        """The groups' distributions at the maximum, or at the best fit with a given probit."""
        point = self.peak.point if probit is None else self._roots(probit)[2]
        return families.laws(self.model, self.data, point)

    def roc(self, probit: float | None = None) -> tuple[Floats, Floats]:
        """False positive rates and sensitivities. Counts give a polygon, as ties count one half."""
        pair = self.laws(probit)
        cuts = np.unique([laws.quantiles(law, _ROC_SHARES) for law in pair])[:: -self.sign].copy()
        fpr, sensitivity = (
            np.concatenate([[0], laws.tails(law, cuts, self.sign > 0), [1]]) for law in pair
        )
        return fpr, sensitivity
