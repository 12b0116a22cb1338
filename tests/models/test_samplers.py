"""Geweke's (2004) joint-distribution test.

Sweeping, then redrawing the data from the swept parameters, leaves the prior invariant if and
only if the conditionals are right. So each function below must average to its prior mean.
"""

import numpy as np
import pytest
from scipy import integrate, special, stats

from rocdesk.kernels.mixtures.state import Prior, Structure
from rocdesk.models.mcmc.diagnostics import convergence
from rocdesk.models.mixtures.group_samplers import DirichletProcess, Group, Heteroscedastic

PRIOR = Prior(a=3.0, b=2.0, tau1=6.0, tau_s1=8.0, tau_s2=3.0, mu_m=0.5, s_m=0.7, nu=9.0, psi=5.0)
SUBJECTS, SWEEPS, LIMIT = 6, 25_000, 4
X = np.linspace(-1, 1.4, SUBJECTS)
DESIGN = np.array([np.ones(SUBJECTS), X, X**2])
SCALES = np.array([1, 0.5, 0.5]), np.array([1, 0.3, 0.3])
SHAPES = {
    "pooled": (DESIGN[:1], Structure(np.ones(1), np.ones(1), np.zeros(0, int))),
    "splines": (DESIGN, Structure(*SCALES, np.zeros(0, int))),
    "censored": (DESIGN, Structure(*SCALES, np.zeros(0, int), np.zeros((2, 3)))),
    "processes": (DESIGN, Structure(*SCALES, np.array([0, 1, 1]))),
}
both_samplers = pytest.mark.parametrize("components", [None, 60], ids=["marginal", "blocked"])


def censor(y, structure):
    """Of the first subjects, only the side of 0 and 1 is observed."""
    bounds = [-np.inf, 0, 1, np.inf]
    for i, cell in enumerate(structure.censored):
        above = np.searchsorted(bounds, y[i])
        cell[:] = i, bounds[above - 1], bounds[above]


def z_scores(rows, means):
    traces = np.array(rows)[500:].T
    return {
        name: (trace.mean() - expected) / convergence(trace[None]).mcse
        for (name, expected), trace in zip(means.items(), traces, strict=True)
    }


def mixture_prior_means(structure):
    def over_alpha(function):
        density = stats.gamma(PRIOR.a, scale=1 / PRIOR.b).pdf
        return integrate.quad(lambda alpha: function(alpha) * density(alpha), 0, np.inf)[0]

    log_tau2 = special.digamma(PRIOR.tau_s1 / 2) - np.log(PRIOR.tau_s2 / 2)
    log_precision = special.digamma(PRIOR.tau1 / 2) - log_tau2 + np.log(2)
    together = over_alpha(lambda alpha: 1 / (1 + alpha))
    scales, q = PRIOR.psi * structure.spread_scales, structure.mean_scales.size
    return {
        "alpha": PRIOR.a / PRIOR.b,
        "tau2": PRIOR.tau_s1 / PRIOR.tau_s2,
        "m": PRIOR.mu_m,
        "squared distance of m": PRIOR.s_m * structure.mean_scales.sum(),
        "first of S inverse": PRIOR.nu / scales[0],
        "last of S inverse": PRIOR.nu / scales[-1],
        "sum of S inverse": (PRIOR.nu / scales).sum(),
        "standardised coefficients squared": q,
        "log precision": log_precision,
        "residual squared": 1.0,
        "two share a cluster": together,
        "clusters": over_alpha(lambda alpha: sum(alpha / (alpha + np.arange(SUBJECTS)))),
        "recorded squared weights": together,
        "recorded mean": PRIOR.mu_m,
        "recorded standardised coefficients squared": q,
        "recorded log precision": log_precision,
    }


def mixture_scores(shape, components, assumed=PRIOR):
    rng, (design, structure) = np.random.default_rng(5), SHAPES[shape]
    y = rng.normal(size=SUBJECTS)
    sampler = DirichletProcess(Group(y, design, assumed, structure), rng, components)
    chain, y, rows = sampler.chain, sampler.group.scores, []
    censor(y, structure)
    centre = PRIOR.mu_m * (np.arange(len(design)) == 0)
    for _ in range(SWEEPS):
        atoms = sampler.advance(1).atoms
        weights, m, root = atoms[:, 0], chain.base_mean, np.tril(chain.base_root)
        inverse, own = root @ root.T, chain.coefficients[chain.labels]
        means, precisions = (own.T * design).sum(axis=0), chain.precisions[chain.labels]
        rows.append(
            (
                *(*chain.hyper, m[0], ((m - centre) ** 2).sum()),
                *(inverse[0, 0], inverse[-1, -1], inverse.sum()),
                (own[0] - m) @ inverse @ (own[0] - m),
                *(np.log(precisions[0]), (y[0] - means[0]) ** 2 * precisions[0]),
                *(chain.labels[0] == chain.labels[-1], len(set(chain.labels.tolist()))),
                *(weights @ weights, weights @ atoms[:, 2]),
                weights @ (((atoms[:, 2:] - m) @ root) ** 2).sum(axis=1),
                -2 * weights @ np.log(atoms[:, 1]),
            )
        )
        y[:] = means + rng.standard_normal(SUBJECTS) / np.sqrt(precisions)
        censor(y, structure)
    return z_scores(rows, mixture_prior_means(structure))


def heteroscedastic_scores(wrong_noise=1.0):
    rng, (design, structure) = np.random.default_rng(6), SHAPES["processes"]
    structure = structure._replace(censored=np.zeros((2, 3)))
    y = rng.normal(size=SUBJECTS)
    sampler, rows = Heteroscedastic(Group(y, design, PRIOR, structure), rng), []
    y = sampler.group.scores
    for _ in range(2 * SWEEPS):
        censor(y, structure)
        coefficients = sampler.advance(1).atoms[0, 2:]
        means, log_variances = coefficients.reshape(2, -1) @ design
        residual = (y[0] - means[0]) ** 2 / np.exp(log_variances[0])
        rows.append((*coefficients, *coefficients**2, residual))
        y[:] = means + wrong_noise * rng.standard_normal(SUBJECTS) * np.exp(log_variances / 2)
    variances = np.tile(PRIOR.psi * structure.mean_scales / (PRIOR.nu - 2), 2)
    return z_scores(rows, dict(enumerate([*np.zeros(6), *variances, 1.0])))


@both_samplers
@pytest.mark.parametrize("shape", SHAPES)
def test_joint_distribution_of_mixtures(shape, components):
    scores = mixture_scores(shape, components)
    assert max(map(abs, scores.values())) < LIMIT, scores


def test_joint_distribution_of_the_heteroscedastic_model():
    scores = heteroscedastic_scores()
    assert max(map(abs, scores.values())) < LIMIT, scores


@both_samplers
def test_a_wrong_conditional_is_caught(components):
    # The concentration's conditional gets a shape that is too large by one half.
    assert mixture_scores("pooled", components, PRIOR._replace(a=PRIOR.a + 0.5))["alpha"] > LIMIT


def test_a_wrong_likelihood_is_caught():
    assert max(heteroscedastic_scores(wrong_noise=1.05).values()) > LIMIT


@both_samplers
def test_draws_do_not_depend_on_how_sweeps_are_split(components):
    def atoms(pieces):
        rng = np.random.default_rng(0)
        sampler = DirichletProcess(Group.pooled(rng.normal(size=600), PRIOR), rng, components)
        return np.concatenate([sampler.advance(sweeps).atoms for sweeps in pieces])

    assert np.array_equal(atoms([30]), atoms([1, 9, 20]))
