"""The likelihood and the sampler of the model without a gold standard."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

from rocdesk.data.samples.terms import Terms
from rocdesk.data.samples.unverified import Unverified, Verdicts
from rocdesk.kernels.polya.latent_status import (
    NAMED,
    SLOPES,
    UNKNOWN,
    hamiltonian_sweeps,
    log_posterior,
    tabulate,
)
from rocdesk.models.latent import model as latent_model
from rocdesk.models.latent.beliefs import Belief
from rocdesk.models.latent.model import LatentSettings
from rocdesk.models.latent.sampler import Hamiltonian, scratch
from rocdesk.models.mcmc.diagnostics import convergence
from tests.models.test_samplers import LIMIT

SUBJECTS, EDGES = 7, np.array([-2.0, -1.0, -0.3, 0.2, 0.9, 1.8])
X = np.linspace(-1.2, 1.2, SUBJECTS)
SETTINGS = LatentSettings(Belief(0.3, 0.7), Belief(0.8, 0.5), Belief(0.9, 0.6), 3, 0.5)
VERIFIED, TESTED = np.arange(SUBJECTS) < 2, np.arange(SUBJECTS) % 3 > 0


def small_model(settings=SETTINGS):
    """Each subject has a slot and a cell of its own, in order. The classes are ordered."""
    codes = Verdicts("", "", np.zeros(SUBJECTS, int))
    terms = [Terms(("x",), rows[None], {}) for rows in (X**2 - 0.6, X)]
    sample = Unverified("", 1, np.zeros(SUBJECTS), np.arange(SUBJECTS), codes, codes, *terms, 0)
    return latent_model.binned_model(sample, EDGES, settings)[0]._replace(order=1)


def class_cdfs(point, model, group):
    """By subject and edge, written from the model's description alone."""
    own = point[latent_model.class_starts(model)[group] :]
    location, log_spread, skew, slope = own[: SLOPES + 1]
    branches, masses = special.expit(own[SLOPES + 1 :]), np.array([0.5, 0.5])
    while masses.size < model.leaves:
        shares = branches[masses.size - 2 : 2 * masses.size - 2]
        masses = np.column_stack([masses * shares, masses * (1 - shares)]).ravel()
    bent = np.sinh(np.arcsinh((EDGES - location) / np.exp(log_spread)) - skew) + np.sinh(skew)
    places = special.ndtr(bent - slope * X[:, None])
    # The density runs straight between the leaves' middles; the midpoint rule integrates it.
    middles, fine = (np.arange(masses.size) + 0.5) / masses.size, np.linspace(0, 1, 801)
    below = np.interp(fine[1:] - 1 / 1600, middles, masses * masses.size).cumsum() / 800
    return np.interp(places, fine, np.append(0, below))


def risks(point, model):
    return special.expit(point[0] + point[NAMED] * model.risk_design[0])


def observe(point, model, rng, flipped=0.0):
    """Overwrite the model's data with a draw given the point."""
    ill = rng.random(SUBJECTS) < risks(point, model)
    below = np.where(ill[:, None], *(class_cdfs(point, model, group) for group in (1, 0)))
    model.bins[:] = (below < rng.random((SUBJECTS, 1))).sum(axis=1)
    right = rng.random(SUBJECTS) < np.where(ill, *special.expit(point[1:3])) - flipped
    model.evidence[:] = 3 * np.where(VERIFIED, ill, UNKNOWN) + np.where(
        TESTED, ill == right, UNKNOWN
    )


def value(point, model):
    gradient = np.empty(point.size)
    return log_posterior(point, model, scratch(model), gradient, True), gradient


def joint_scores(assumed=SETTINGS, flipped=0.0, sweeps=8000):
    """Geweke's test: the chain's moments against those of independent draws from the prior."""
    rng, model = np.random.default_rng(8), small_model(assumed)
    prior = latent_model.prior_points(small_model(), 20_000, rng)
    point, work, visited = prior[0].copy(), scratch(model), []
    root, tuning = np.diag(prior.std(axis=0)), np.array([0.15, 2.0, 0.0])
    for _ in range(sweeps):
        observe(point, model, rng, flipped)
        visited.append(hamiltonian_sweeps(point, model, work, root, tuning, rng, 1)[0, 0])
    chain, exact = (
        np.hstack([each, (each - prior.mean(axis=0)) ** 2]).T for each in (np.array(visited), prior)
    )
    errors = np.hypot([convergence(each[None]).mcse for each in chain], stats.sem(exact, axis=1))
    return (chain.mean(axis=1) - exact.mean(axis=1)) / errors


def test_joint_distribution():
    scores = joint_scores()
    assert np.abs(scores).max() < LIMIT, scores


def test_a_wrong_prior_or_likelihood_is_caught():
    assert joint_scores(replace(SETTINGS, prevalence=Belief(0.45, 0.7)), sweeps=2500)[0] > LIMIT
    assert joint_scores(flipped=0.15, sweeps=2500)[1:3].min() < -LIMIT


def test_the_prior_draws_have_the_stated_prevalence():
    model = small_model()
    points = latent_model.prior_points(model, 4000, np.random.default_rng(0))
    prevalences = [risks(point, model).mean() for point in points]
    assert stats.kstest(prevalences, stats.beta(*SETTINGS.prevalence.shapes).cdf).pvalue > 0.01


@pytest.mark.parametrize("seed", range(3))
def test_gradient_and_distribution_functions(seed):
    rng, model = np.random.default_rng(seed), small_model()
    point = latent_model.prior_points(model, 1, rng)[0]
    observe(point, model, rng)
    steps = 1e-6 * np.eye(point.size)
    numeric = [(value(point + s, model)[0] - value(point - s, model)[0]) / 2e-6 for s in steps]
    # The kernel's normal distribution function is good to 8e-8, and its slope to about 1e-4.
    assert value(point, model)[1] == pytest.approx(numeric, rel=2e-3, abs=2e-3)
    below, prevalence = tabulate(point[None], model, scratch(model), EDGES)
    risk = risks(point, model)
    assert prevalence == pytest.approx(risk.mean())
    for group, weights in enumerate((1 - risk, risk)):
        exact = np.average(class_cdfs(point, model, group), 0, weights)
        assert below[group, 0] == pytest.approx(exact, abs=1e-3)  # shifts are shared among knots


def test_draws_do_not_depend_on_how_sweeps_are_split():
    def points(pieces):
        rng, model = np.random.default_rng(0), small_model()
        sampler = Hamiltonian(model, latent_model.prior_points(model, 1, rng)[0], 30, rng)
        for sweeps in pieces:
            sampler.burn(sweeps)
        return np.concatenate([sampler.advance(sweeps) for sweeps in pieces])

    assert np.array_equal(points([30]), points([1, 9, 20]))


def test_a_path_that_blows_up_shortens_the_step():
    rng, model = np.random.default_rng(0), small_model()
    point, tuning = latent_model.prior_points(model, 1, rng)[0], np.array([1e4, 1e5, 0.2])
    visited = hamiltonian_sweeps(point, model, scratch(model), np.eye(point.size), tuning, rng, 20)
    assert np.isfinite(visited).all() and tuning[0] < 1e3
