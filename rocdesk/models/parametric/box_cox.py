"""One Box–Cox power that makes both groups normal, each with its own mean and variance."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.special import exprel

from rocdesk.arrays import Floats
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.intervals.credible import limits_around
from rocdesk.models.refusal import Refusal
from rocdesk.results.tree import Estimate
from rocdesk.task import Progress, in_parallel

LARGEST_POWER = 3.0
_GRID_POINTS = 41
_NEGLIGIBLE = 12.0  # in log likelihood below the best
_LARGEST_EXPONENT = 300.0


def _transformed(logs: Floats, power: Floats | float) -> Floats:
    """(x^power - 1) / power, which passes smoothly through the logarithm."""
    return logs * exprel(np.minimum(power * logs, _LARGEST_EXPONENT))


@dataclass(frozen=True)
class Powers:
    """The maximum-likelihood power and then the draws, and each group's moments under each.

    Values are first divided by their geometric mean, whose logarithm is `centre`.
    """

    powers: Floats
    moments: list[tuple[Floats, Floats]]
    centre: float

    def scores(self, values: Floats, draws: slice) -> Floats:
        logs = np.log(np.maximum(values, np.finfo(float).tiny)) - self.centre
        return _transformed(logs[:, None], self.powers[draws])

    def values(self, scores: Floats) -> Floats:
        """Back in the user's units; NaN where the normal reaches past every positive value."""
        power = self.powers[0]
        with np.errstate(all="ignore"):
            values = np.exp(self.centre + (np.log1p(power * scores) / power if power else scores))
        return np.where(np.isfinite(values), values, np.nan)

    def estimate(self, level: float) -> Estimate:
        lower, upper = map(float, limits_around(self.powers[0], self.powers[1:], level))
        return Estimate(
            "Box–Cox power",
            float(self.powers[0]),
            lower,
            upper,
            "credible",
            level,
            method="equal-tailed",
        )


def draw_powers(sample: TwoGroups, draws: int, rng: Generator, progress: Progress) -> Powers:
    """Draws follow the profile likelihood, on a grid that closes in on its peak."""
    if (lowest := min(values[0] for values in sample.groups)) <= 0:
        raise Refusal("box-cox-not-positive", marker=sample.marker, lowest=lowest)
    centre = float(np.log(np.concatenate(sample.groups)).mean())
    logs = [np.log(values) - centre for values in sample.groups]
    sizes = np.array([each.size for each in logs])

    def moments(power: float) -> Floats:
        scores = (_transformed(each, power) for each in logs)
        return np.array([(each.mean(), max(each.std(ddof=1), 1e-150)) for each in scores])

    def profile(powers: Floats) -> tuple[Floats, Floats]:
        found = np.array(in_parallel(moments, powers, progress))
        # The Jacobian is 1, because the geometric mean is.
        likelihood = -np.log(found[:, :, 1]) @ sizes
        return found, likelihood - likelihood.max()

    grid = np.linspace(-LARGEST_POWER, LARGEST_POWER, _GRID_POINTS)
    while True:
        found, likelihood = profile(grid)
        likely = np.flatnonzero(likelihood > -_NEGLIGIBLE)
        if likely[-1] - likely[0] > _GRID_POINTS // 2:
            break
        ends = grid.take([likely[0] - 1, likely[-1] + 1], mode="clip")
        grid = np.linspace(ends[0], ends[1], _GRID_POINTS)
    best = grid[likelihood.argmax()]
    step = grid[1] - grid[0]
    for _ in range(12):
        step /= 2
        near = np.clip(best + np.array([0, -step, step]), -LARGEST_POWER, LARGEST_POWER)
        best = near[profile(near)[1].argmax()]
    picks = rng.choice(grid.size, draws, p=np.exp(likelihood) / np.exp(likelihood).sum())
    drawn = np.concatenate([[moments(best)], found[picks]])
    groups = [(drawn[:, group, 0], drawn[:, group, 1]) for group in range(2)]
    return Powers(np.append(best, grid[picks]), groups, centre)
