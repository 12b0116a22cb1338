"""Equal-tailed intervals from draws, and the posterior summaries that go with them."""

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.results.tree import Estimate


def limits(draws: Floats, level: float) -> tuple[Floats, Floats]:
    """Equal-tailed limits along the last axis.

    They equal `np.quantile`'s, which is several times slower than a vectorised sort.
    """
    ordered = np.sort(draws, axis=-1)
    last = ordered.shape[-1] - 1

    def quantile(probability: float) -> Floats:
        below, share = divmod(probability * last, 1)
        low = ordered[..., int(below)].astype(float)
        return low + share * (ordered[..., min(int(below) + 1, last)] - low)

    return quantile((1 - level) / 2), quantile((1 + level) / 2)


def limits_around(estimate: Floats | float, draws: Floats, level: float) -> tuple[Floats, Floats]:
    """Equal-tailed limits, one of them moved out to the estimate if it falls short of it.

    The mean of a very skewed posterior lies in a tail. The wider interval still holds `level`.
    """
    lower, upper = limits(draws, level)
    return np.minimum(lower, estimate), np.maximum(upper, estimate)


def mean_and_limits(draws: Floats, level: float) -> tuple[Floats, Floats, Floats]:
    """The posterior summary of draws along the last axis."""
    mean = draws.mean(axis=-1, dtype=float)
    return mean, *limits_around(mean, draws, level)


def posterior_estimate(
    label: str, draws: Floats, level: float, estimate: float | None = None
) -> Estimate:
    """The draws' mean and credible interval. An `estimate` takes the place of the mean."""
    value = float(draws.mean(dtype=float)) if estimate is None else estimate
    lower, upper = map(float, limits_around(value, draws, level))
    return Estimate(
        label,
        value,
        lower,
        upper,
        "credible",
        level,
        float(draws.std(ddof=1)),
        method="equal-tailed",
    )
