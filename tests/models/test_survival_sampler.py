"""Geweke's (2004) joint-distribution test of the survival mixture, as in `test_samplers`."""

import numpy as np
import pytest
from scipy import integrate, special, stats

from rocdesk.kernels.mixtures.survival_gibbs import Seen, bin_chances
from rocdesk.models.survival.mixture import SurvivalChain
from tests.models.test_samplers import LIMIT, PRIOR, z_scores

EDGES, CENTRES = np.array([-np.inf, -0.5, 0.4, 0.6, 2, np.inf]), np.array([-3, -1, 0, 1, 4.0])
# Two subjects are followed to the end, two are censored at 0.5, and two are seen at visits.
VISITS = np.array([-np.inf, -1, 0, 0.3, 2, np.inf])
SUBJECTS = 6


def observe(seen, times):
    seen.lows[:] = seen.highs[:] = times
    censored = np.flatnonzero(times[2:4] > 0.5) + 2
    seen.lows[censored], seen.highs[censored] = 0.5, np.inf
    visit = np.searchsorted(VISITS, times[4:])
    seen.lows[4:], seen.highs[4:] = VISITS[visit - 1], VISITS[visit]


def moments(part):
    own = part.chain.labels
    return (part.chain.coefficients[own].T * part.design).sum(axis=0), part.chain.precisions[own]


def prior_means():
    def over_alpha(function):
        density = stats.gamma(PRIOR.a, scale=1 / PRIOR.b).pdf
        return integrate.quad(lambda alpha: function(alpha) * density(alpha), 0, np.inf)[0]

    log_tau2 = special.digamma(PRIOR.tau_s1 / 2) - np.log(PRIOR.tau_s2 / 2)
    together = over_alpha(lambda alpha: 1 / (1 + alpha))
    each = {
        "tau2": PRIOR.tau_s1 / PRIOR.tau_s2,
        "m": PRIOR.mu_m,
        "log precision": special.digamma(PRIOR.tau1 / 2) - log_tau2 + np.log(2),
        "own intercept": PRIOR.mu_m,
        "residual": 0.0,
        "residual squared": 1.0,
        "censored residual squared": 1.0,
    }
    return {
        **{f"{part}: {name}": x for part in ("marker", "time") for name, x in each.items()},
        "alpha": PRIOR.a / PRIOR.b,
        "two share a cluster": together,
        "clusters": over_alpha(lambda alpha: sum(alpha / (alpha + np.arange(SUBJECTS)))),
        "squared weights": together,
        "own weight": together,
        "recorded marker mean": PRIOR.mu_m,
        "recorded slope": 0.0,
    }


def joint_scores(sweeps, fault=lambda seen: None):
    rng = np.random.default_rng(3)
    seen = Seen(EDGES, CENTRES, np.full(SUBJECTS, 2), *np.zeros((2, SUBJECTS)))
    sampler, rows = SurvivalChain(seen, np.zeros(1), np.zeros(1), rng, PRIOR), []
    marker, time = sampler.parts
    for _ in range(sweeps):
        (draw,), labels, row = sampler.advance(1)[0], time.chain.labels, []
        for part in sampler.parts:
            chain, (means, precisions) = part.chain, moments(part)
            z = (part.y - means) * np.sqrt(precisions)
            row += [chain.hyper[1], chain.base_mean[0], np.log(precisions[0])]
            row += [chain.coefficients[labels[2], 0], z.mean(), z @ z / SUBJECTS, z[2] ** 2]
        row += [time.chain.hyper[0], labels[0] == labels[-1], len(set(labels.tolist()))]
        rows.append([*row, draw[0] @ draw[0], draw[0, labels[2]], *draw[[1, 4]] @ draw[0]])
        for part in sampler.parts:
            means, precisions = moments(part)
            part.y[:] = means + rng.standard_normal(SUBJECTS) / np.sqrt(precisions)
            seen.bins[:] = np.searchsorted(EDGES, marker.y) - 1
            time.design[1] = CENTRES[seen.bins]
        observe(seen, time.y)
        fault(seen)
    return z_scores(rows, prior_means())


def test_joint_distribution():
    scores = joint_scores(15_000)
    assert max(map(abs, scores.values())) < LIMIT, scores


def test_censored_times_taken_for_events_are_caught():
    def fault(seen):
        seen.highs[2:4] = seen.lows[2:4]

    assert max(map(abs, joint_scores(3000, fault).values())) > LIMIT


def test_masses_agree_with_simulation_from_a_draw():
    rng, size = np.random.default_rng(0), 400_000
    draw = np.array([[0.3, 0.7], [-0.5, 0.8], [1.5, 0.7], [-1, 0.6], [0.5, -0.2], [2, 0.9]])
    _, mean, root, intercept, slope, time_root = draw[:, rng.choice(2, size, p=draw[0])]
    bins = np.searchsorted(EDGES, rng.normal(mean, 1 / root)) - 1
    is_case = rng.normal(intercept + slope * CENTRES[bins], 1 / time_root) <= 0.2
    expected = [np.bincount(bins, is_case == group) / size for group in range(2)]
    found = bin_chances(draw[None], EDGES, CENTRES, np.array([0.2]))[0, :, :, 0]
    # Four standard errors of a share of one half.
    assert found == pytest.approx(np.array(expected), abs=2 / size**0.5)


def test_draws_do_not_depend_on_how_sweeps_are_split():
    def draws(pieces):
        seen = Seen(EDGES, CENTRES, np.arange(5), np.arange(5.0), np.array([0, 1, 3, 3, np.inf]))
        sampler = SurvivalChain(seen, np.ones(1), np.arange(3.0), np.random.default_rng(0))
        kept = [sampler.keep(sweeps) for sweeps in pieces]
        areas = np.concatenate([watched[0] for watched, _ in kept])
        stored = [np.concatenate([parts[i][:] for _, parts in kept]) for i in range(2)]
        return np.concatenate([areas, *(each.ravel() for each in stored)])

    assert draws([30]) == pytest.approx(draws([1, 9, 20]), rel=1e-12)
