"""The maximum-likelihood binormal curve of ordered categories (Dorfman and Alf).

Ratings are bins of a latent value, so that probit(sensitivity) = a + b probit(1 - specificity).
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, ndtr, ndtri, xlogy

from rocdesk.arrays import Floats
from rocdesk.models.core.curves import INNER_FPR, Curve, Roc, closed_roc
from rocdesk.models.intervals.normal import critical_value, normal_density
from rocdesk.models.ranks.empirical import Segments
from rocdesk.results.tree import Estimate

_MOST_STEPS = 300
# A standard error of a or log b beyond this means that the likelihood has no peak.
_LARGEST_ERROR = 20.0


@dataclass(frozen=True)
class RatingFit:
    """`covariance` is that of a and b. `misfit` is the deviance, its degrees of freedom and p."""

    a: float
    b: float
    covariance: Floats
    misfit: tuple[float, int, float] | None

    def auc(self, level: float) -> Estimate:
        length = np.hypot(1, self.b)
        probit = self.a / length
        slopes = np.array([1 / length, -probit * self.b / length**2])
        error = np.sqrt(slopes @ self.covariance @ slopes)
        area, lower, upper = ndtr(
            probit + np.array([0, -1, 1]) * critical_value(level) * error
        ).tolist()
        p_value = float(2 * ndtr(-abs(probit) / error))
        spread = float(normal_density(probit) * error)
        return Estimate(
            "AUC",
            area,
            lower,
            upper,
            level=level,
            standard_error=spread,
            p_value=p_value,
            method="probit-wald",
        )

    def parameters(self, level: float) -> dict[str, Estimate]:
        """The slope's limits are symmetric on the log scale, which keeps them positive."""
        errors = np.sqrt(np.diag(self.covariance)).tolist()
        shift, factor = (
            critical_value(level) * errors[0],
            float(np.exp(critical_value(level) * errors[1] / self.b)),
        )
        return {
            "a": Estimate(
                "Intercept a",
                self.a,
                self.a - shift,
                self.a + shift,
                level=level,
                standard_error=errors[0],
                method="wald",
            ),
            "b": Estimate(
                "Slope b",
                self.b,
                self.b / factor,
                self.b * factor,
                level=level,
                standard_error=errors[1],
                method="wald",
            ),
        }

    def roc(self, level: float) -> Roc:
        design = np.column_stack([np.ones(INNER_FPR.size), ndtri(INNER_FPR)])
        probits = design @ [self.a, self.b]
        reach = critical_value(level) * np.sqrt(
            np.einsum("pi,ij,pj->p", design, self.covariance, design)
        )
        curve = Curve(INNER_FPR, ndtr(probits), ndtr(probits - reach), ndtr(probits + reach))
        return closed_roc(curve, np.full(INNER_FPR.size, np.nan))


def _cells(theta: Floats) -> tuple[Floats, Floats]:
    """Each group's category probabilities, and their slopes in a, log b and the thresholds."""
    a, b, z = theta[0], np.exp(theta[1]), theta[2:]
    probits = np.array([z, a + b * z])
    slopes = np.zeros((2, z.size, theta.size))
    slopes[0, :, 2:] = np.eye(z.size)
    slopes[1] = np.column_stack([np.ones(z.size), b * z, b * np.eye(z.size)])
    slopes *= normal_density(probits)[:, :, None]
    return np.diff(ndtr(probits), prepend=0, append=1), np.diff(slopes, axis=1, prepend=0, append=0)


def fit(curve: Segments) -> RatingFit | None:
    """By Fisher scoring. None if the likelihood has no maximum inside the model."""
    counts = np.array([curve.controls, curve.cases], float)
    sizes = counts.sum(axis=1, keepdims=True)

    def likelihood(theta: Floats) -> float:
        if abs(theta[1]) > 10 or (np.diff(theta[2:]) <= 0).any():
            return -np.inf
        return float(xlogy(counts, np.maximum(_cells(theta)[0], 0)).sum())

    z, heights = ndtri(
        ((counts + 0.5).cumsum(axis=1) / (counts + 0.5).sum(axis=1, keepdims=True))[:, :-1]
    )
    theta = np.concatenate([[np.mean(heights - z), 0.0], z])
    for _ in range(_MOST_STEPS):
        shares, slopes = _cells(theta)
        shares = np.maximum(shares, 1e-100)
        score = np.einsum("gk,gkp->p", counts / shares, slopes)
        information = np.einsum("gk,gkp,gkq->pq", sizes / shares, slopes, slopes)
        if np.linalg.cond(information) > 1e13:
            return None
        step = np.linalg.solve(information, score)
        if step @ score < 1e-13 * sizes.sum():
            break
        current = likelihood(theta)
        for _ in range(40):
            if likelihood(theta + step) >= current:
                break
            step /= 2
        theta = theta + step
    else:
        return None
    covariance = np.linalg.inv(information)[:2, :2]
    if np.diag(covariance).max() > _LARGEST_ERROR**2:
        return None
    b, freedom = float(np.exp(theta[1])), counts.shape[1] - 3
    deviance = max(2 * float(xlogy(counts, counts / (sizes * shares)).sum()), 0.0)
    misfit = (deviance, freedom, float(chdtrc(freedom, deviance))) if freedom else None
    return RatingFit(float(theta[0]), b, covariance * np.outer([1, b], [1, b]), misfit)
