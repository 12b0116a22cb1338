"""r and r* by another road than the kernels', for tests to compare with.

It works in the canonical parameter on the raw values, with textbook densities and SciPy's adaptive
quadrature, and takes q from the Lagrangian instead of a basis of the constraint.
"""

import numpy as np
from scipy import integrate, optimize, special, stats


class _Law:
    """For counts, `cdf` is None and `support` holds the mean."""

    def __init__(self, logpdf, cdf, support):
        self.logpdf, self.cdf, self.support = logpdf, cdf, support


def normal(slope, precision, low=-np.inf, high=np.inf):
    mean, sd = slope / precision, precision**-0.5
    start, stop = special.ndtr((np.array([low, high]) - mean) / sd)
    return _Law(
        lambda x: -(((x - mean) / sd) ** 2) / 2 - np.log(sd * (stop - start) * np.sqrt(2 * np.pi)),
        lambda x: (special.ndtr((x - mean) / sd) - start) / (stop - start),
        (max(low, mean - 12 * sd), min(high, mean + 12 * sd)),
    )


def gamma(shape, rate):
    return _Law(
        lambda x: (
            shape * np.log(rate) + (shape - 1) * np.log(x) - rate * x - special.gammaln(shape)
        ),
        lambda x: special.gammainc(shape, rate * x),
        (0, special.gammainccinv(shape, 1e-16) / rate),
    )


def cut_exponential(rate, high):
    return _Law(
        lambda x: np.log(rate / -np.expm1(-rate * high)) - rate * x,
        lambda x: np.expm1(-rate * x) / np.expm1(-rate * high),
        (0, high),
    )


def poisson(log_mean):
    mean = np.exp(log_mean)
    return _Law(lambda x: x * log_mean - mean - special.gammaln(x + 1), None, mean)


def area(controls, cases, specificities=(0, 1), sign=1):
    """The raw area under the curve between two specificities."""
    if controls.cdf is None:
        difference = stats.skellam(*(cases.support, controls.support)[::sign])
        return difference.sf(0) + difference.pmf(0) / 2

    def cutoff(specificity):
        share = specificity if sign > 0 else 1 - specificity
        if share in (0, 1):
            return controls.support[int(share)]
        return optimize.brentq(lambda x: controls.cdf(x) - share, *controls.support, xtol=1e-14)

    def integrand(x):
        return np.exp(controls.logpdf(x)) * (1 - cases.cdf(x) if sign > 0 else cases.cdf(x))

    ends = sorted(map(cutoff, specificities))
    return integrate.quad(integrand, *ends, epsabs=1e-13, epsrel=1e-13, limit=200)[0]


def _derivatives(function, point):
    steps = np.diag(3e-4 * np.maximum(np.abs(point), 0.1))

    def slope(at):
        return np.array([(function(at + h) - function(at - h)) / (2 * h.sum()) for h in steps])

    bends = [(slope(point + h) - slope(point - h)) / (2 * h.sum()) for h in steps]
    return slope(point), np.array(bends)


def roots(laws, start, groups, value, **range_and_sign):
    """r and r* at the raw area `value`. `laws` maps a canonical parameter to both laws."""

    def likelihood(phi):
        return sum(law.logpdf(x).sum() for law, x in zip(laws(phi), groups, strict=True))

    def interest(phi):
        return area(*laws(phi), **range_and_sign)

    best = np.array(start, float)
    for _ in range(15):
        score, bend = _derivatives(likelihood, best)
        best -= np.linalg.solve(bend, score)
    information = -bend

    # Newton's method on Lagrange's equations, approaching `value` in steps.
    here, multiplier, top = best.copy(), 0.0, interest(best)
    for goal in [*np.linspace(top, value, 5)[1:], *[value] * 3]:
        score, bend = _derivatives(likelihood, here)
        normal, curvature = _derivatives(interest, here)
        system = np.block([[bend - multiplier * curvature, -normal[:, None]], [normal, 0]])
        step = np.linalg.solve(system, np.append(-score, goal - interest(here)))
        here, multiplier = here + step[:-1], step[-1]
    lagrangian = multiplier * curvature - bend
    r = np.sign(top - value) * np.sqrt(2 * (likelihood(best) - likelihood(here)))
    variance = normal @ np.linalg.solve(lagrangian, normal)
    ratio = np.linalg.det(information) / np.linalg.det(lagrangian)
    q = normal @ (best - here) * np.sqrt(ratio / variance)
    return r, r + np.log(q / r) / r
