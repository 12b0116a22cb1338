"""The interval and test of an AUC: Newcombe's score interval, scaled to the data's variance.

The interval holds every θ for which (estimate - θ)² ≤ z² k V(θ). V is the variance of Newcombe
(2006, method 5), which depends on θ and the group sizes alone, so the interval has width even at
an estimate of 0 or 1. V is too small where the smaller group has the larger spread, so
k = max(1, estimated variance / V(estimate)). That scaling, and the allowance for ties in
`Design`, are rocdesk's own. With k = 1 the test against 0.5 is Mann and Whitney's.
"""

import math
from dataclasses import dataclass, replace

from rocdesk.models.intervals.normal import critical_value, two_sided_p
from rocdesk.results.tree import Estimate, Method

_MOST_STEPS = 100
_TOLERANCE = 1e-13


@dataclass(frozen=True)
class Design:
    """The groups' effective sizes, and the area that a useless test would have.

    `null_share` is how much of a useless test's variance is left by ties, or by comparing subjects
    with themselves. An area away from chance needs that share of pairs to be neither, so the
    allowance fades as the area moves to either end.
    """

    controls: float
    cases: float
    null_share: float = 1.0
    chance: float = 0.5

    def beyond_chance(self, area: float) -> float:
        """How far the area lies from chance, as a share of the way to 0 or 1."""
        return max((area - self.chance) / (1 - self.chance), 1 - area / self.chance)

    def given(self, estimate: float) -> "Design":
        """With no more allowance than the estimate leaves room for, so that limits are unique."""
        return replace(self, null_share=max(self.null_share, self.beyond_chance(estimate)))

    def variance_factor(self, area: float) -> float:
        """V(area), divided by area × (1 - area)."""
        shape = (1 - area) / (2 - area) + area / (1 + area)
        pairs, mean_size = self.controls * self.cases, (self.controls + self.cases) / 2
        return (
            (1 + (mean_size - 1) * shape) / pairs * max(self.null_share, self.beyond_chance(area))
        )

    def variance(self, area: float) -> float:
        return area * (1 - area) * self.variance_factor(area)


def _scale(area: float, variance: float, design: Design) -> float:
    modelled = design.variance(area)
    return max(variance / modelled, 1.0) if modelled else 1.0


def limits(area: float, variance: float, design: Design, level: float) -> tuple[float, float]:
    """A `variance` of zero gives Newcombe's interval unscaled."""
    design = design.given(area)
    reach = critical_value(level) ** 2 * _scale(area, variance, design)

    def limit(side: int) -> float:
        """For a fixed variance factor the limit is a quadratic's root, and the factor is slow."""
        found = (1 + side) / 2
        for _ in range(_MOST_STEPS):
            weight, before = reach * design.variance_factor(found), found
            half_width = math.sqrt(weight * (area * (1 - area) + weight / 4))
            found = (area + weight / 2 + side * half_width) / (1 + weight)
            if abs(found - before) < _TOLERANCE:
                break
        return found

    return min(max(limit(-1), 0.0), area), max(min(limit(1), 1.0), area)


def estimate(
    area: float, variance: float, design: Design, level: float, method: Method = "scaled-score"
) -> Estimate:
    """The area with its interval, and the two-sided test against chance that the interval inverts.

    Without any variance in the sample, there is no standard error.
    """
    if min(area, 1 - area) < _TOLERANCE:  # rounding error must not hide a perfect marker
        area = float(round(area))
    design = design.given(area)
    null_variance = _scale(area, variance, design) * design.variance(design.chance)
    z = (area - design.chance) / math.sqrt(null_variance) if null_variance else 0.0
    return Estimate(
        "AUC",
        area,
        *limits(area, variance, design, level),
        level=level,
        standard_error=standard_error(variance),
        p_value=two_sided_p(z),
        method=method,
    )


def standard_error(variance: float) -> float | None:
    """None for what rounding leaves of a variance of zero."""
    return math.sqrt(variance) if variance > 1e-24 else None
