import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from rocdesk.analyses.accuracy import stochastic_order
from rocdesk.errors import InputError
from rocdesk.kernels.mixtures.ordered.likelihood import Observed
from rocdesk.models.core.curves import INNER_FPR
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.mixtures.group_samplers import Group
from rocdesk.models.mixtures.ordered import checks
from rocdesk.models.mixtures.ordered import model as ordered
from rocdesk.models.ranks import empirical
from rocdesk.task import Progress
from tests.analyses.test_writeups import check_prose
from tests.models.test_samplers import LIMIT, PRIOR, z_scores
from tests.support.analyses import (
    analyse,
    analyse_groups,
    figures,
    normal_quantiles,
    sample_of,
    shared_table,
    tied_groups,
    warned,
)

NAME = "stochastic-order"
SHORT = {"draws": 400, "burn_in": 100}
Z = normal_quantiles(100)
PRIORS = PRIOR._replace(mu_m=0.0), PRIOR._replace(a=4.0, tau1=8.0, s_m=0.4)
CONTROLS, CASES, SLOTS = 2, 6, 5


def seen(values):
    """Cases first. Of two cases and a control, only the side of 0 and 1 is observed."""
    ends, bounds = np.array([values, values]), np.array([-np.inf, 0, 1, np.inf])
    above = np.searchsorted(bounds, values[[0, 1, -1]])
    ends[:, [0, 1, -1]] = bounds[above - 1], bounds[above]
    lows = 2 * np.arange(values.size)
    highs, counts = lows + (ends[0] < ends[1]), np.ones(values.size, int)
    if (ends[:, 0] == ends[:, 1]).all():  # the first two share a cell
        lows, highs, counts = lows[1:], highs[1:], np.append(2, counts[2:])
    return Observed(ends.T.ravel(), lows, highs, counts, CASES, counts.size - CONTROLS, 2 * CASES)


def prior_means(prior):
    density = stats.gamma(prior.a, scale=1 / prior.b).pdf
    first = integrate.quad(lambda alpha: density(alpha) / (1 + alpha), 0, np.inf)[0]
    last = integrate.quad(lambda a: density(a) * (a / (1 + a)) ** (SLOTS - 1), 0, np.inf)[0]
    log_tau2 = special.digamma(prior.tau_s1 / 2) - np.log(prior.tau_s2 / 2)
    return {
        "alpha": prior.a / prior.b,
        "tau2": prior.tau_s1 / prior.tau_s2,
        "m": prior.mu_m,
        "squared distance of m": prior.s_m,
        "S inverse": prior.nu / prior.psi,
        "first weight": first,
        "last weight": last,
        "standardised mean squared": 1,
        "log precision": special.digamma(prior.tau1 / 2) - log_tau2 + np.log(2),
        "first latent residual": 0,
        "last latent residual": 0,
        "latent residuals squared": 1,
    }


def joint_scores(sweeps, combine=np.maximum):
    """Geweke's test, as in `test_samplers`. So few controls bring in every kind of move."""
    rng, rows = np.random.default_rng(8), []
    groups = [
        Group.pooled(rng.normal(size=n), p) for n, p in zip((CONTROLS, CASES), PRIORS, strict=True)
    ]
    sampler = ordered.Ordered(groups, 1, SLOTS, rng)
    for _ in range(sweeps):
        sampler.advance(1)
        row, fresh = [], []
        for y, _, chain, prior, _ in sampler.parts:
            means, sds = chain.coefficients[:, 0], chain.precisions**-0.5
            m, inverse = chain.base_mean[0], chain.base_root[0, 0] ** 2
            z = (y - means[chain.labels]) / sds[chain.labels]
            row += [*chain.hyper, m, (m - prior.mu_m) ** 2, inverse, *chain.weights[[0, -1]]]
            row += [(means[0] - m) ** 2 * inverse, -2 * np.log(sds[0]), z[0], z[-1], z @ z / z.size]
            labels = np.searchsorted(np.cumsum(chain.weights[:-1]), rng.random(y.size))
            fresh.append(means[labels] + sds[labels] * rng.standard_normal(y.size))
        rows.append(row)
        sampler.data = seen(np.append(combine(fresh[0][:CASES], fresh[1]), fresh[0][CASES:]))
    means = {(g, k): x for g, prior in enumerate(PRIORS) for k, x in prior_means(prior).items()}
    return z_scores(rows, means)


def test_joint_distribution():
    scores = joint_scores(20_000)
    assert max(map(abs, scores.values())) < LIMIT, scores


def test_a_wrong_likelihood_is_caught():
    # The data are the rival's alone, where the sampler takes them for the larger of two.
    assert max(map(abs, joint_scores(3000, lambda usual, rival: rival).values())) > LIMIT


def test_draws_do_not_depend_on_how_sweeps_are_split():
    def atoms(pieces):
        groups = [Group.pooled(Z[::5], PRIOR), Group.pooled(Z + 1, PRIOR)]
        sampler = ordered.Ordered(groups, 1, 10, np.random.default_rng(0))
        return np.concatenate([sampler.advance(sweeps)[1].atoms for sweeps in pieces])

    assert np.array_equal(atoms([30]), atoms([1, 9, 20]))


@pytest.mark.parametrize("sign", [1, -1])
def test_recovers_a_known_skewed_population(sign):
    # Lehmann's alternative, F1 = F0³, has ROC(t) = 1 - (1 - t)³ and an area of 3/4.
    levels, law = (np.arange(150) + 0.5) / 150, stats.gamma(1.5)
    groups = sign * law.ppf(levels), sign * law.ppf(levels ** (1 / 3))
    result = analyse_groups(NAME, *groups, direction="higher" if sign > 0 else "lower")
    assert result.estimates["auc"].estimate == pytest.approx(0.75, abs=0.006)
    roc, cdf = figures(result)["roc"].marks[-1], figures(result)["cdf-cases"].marks[1]
    assert roc.y == pytest.approx(1 - (1 - roc.x) ** 3, abs=0.025)
    assert law.sf(sign * roc.cutoffs[1:-1, 0]) == pytest.approx(roc.x[1:-1], abs=0.025)
    assert (cdf.y if sign > 0 else 1 - cdf.y) == pytest.approx(law.cdf(sign * cdf.x) ** 3, abs=0.02)
    assert result.details["converged"] and not result.warnings


def test_each_area_is_the_integral_of_its_draw():
    fit = ordered.fit(sample_of(Z[::4], Z[::3] + 1), 0.95, 1, Progress(), Schedule(1, 50, 20))
    x = np.linspace(-30, 30, 12_001)[:, None]
    for draw, area in enumerate(fit.auc_draws):
        controls, rival = (
            stats.norm.cdf(x, atoms[:, 2], atoms[:, 1]) @ atoms[:, 0]
            for atoms in (each[[draw]].atoms for each in fit.posterior.draws)
        )
        assert area == pytest.approx(np.trapezoid(1 - controls * rival, controls), abs=5e-4)


@pytest.mark.parametrize(
    ("data", "roles", "area"),
    [  # The empirical areas of SOURCES.md: a transformed, a skewed and a heavily tied marker.
        ("segfr_lung", {"direction": "lower"}, 0.7903),
        ("wieand_pancreas", {"marker": "ca199"}, 0.8614),
        ("haberman_nodes", {"marker": "nodes", "positive": "2"}, 0.7041),
    ],
)
def test_real_markers(data, roles, area):
    result = analyse(NAME, shared_table(data), **roles)
    assert result.estimates["auc_empirical"].estimate == pytest.approx(area, abs=1e-4)
    assert result.estimates["auc"].estimate == pytest.approx(area, abs=0.015)
    assert result.details["converged"] and not result.warnings
    check_prose(result)


@settings(max_examples=25)
@given(tied_groups, st.sampled_from([1, -1]), st.sampled_from([1, 4]))
def test_no_draw_falls_below_the_diagonal(groups, sign, copies):
    sample = sample_of(*(each * copies for each in groups), sign)
    fit = ordered.fit(sample, 0.95, 1, Progress(), Schedule(2, 20, 100))
    assert (fit.roc.inner_draws >= INNER_FPR[:, None] - 1e-12).all()
    assert (fit.auc_draws >= 0.5 - 1e-12).all() and (fit.auc_draws <= 1).all()


def test_the_curve_is_straight_across_a_large_tie():
    result = analyse_groups(NAME, np.maximum(Z, 0.5), np.maximum(Z + 1, 0.5), **SHORT)
    roc = figures(result)["roc"].marks[-1]
    slope = stats.norm.cdf(-0.5) / stats.norm.cdf(0.5)
    assert roc.y[roc.x > 0.5] == pytest.approx(1 - slope * (1 - roc.x[roc.x > 0.5]), abs=0.015)


def test_a_wrong_direction_is_named_and_the_other_offered():
    result = analyse_groups(NAME, Z + 1, Z, **SHORT)
    assert result.summary.startswith("Do not report") and "not valid" in result.findings
    assert result.warnings[0].suggestion.options == {"direction": "lower"}
    check_prose(result)


def test_curves_that_cross_the_diagonal_contradict_the_order():
    result = analyse_groups(NAME, Z, 4 * Z + 1, **SHORT)
    assert result.details["order_contradicted"] and result.warnings[0].suggestion.analysis == "dpm"


def test_an_ordered_curve_that_the_model_cannot_follow_is_flagged():
    # Three cases in ten are like the healthiest controls, and nearly all the others far above.
    z = normal_quantiles(1000)
    levels = stats.norm.cdf(z)
    cases = stats.norm.ppf(np.interp(levels, [0, 0.3, 0.32, 1], [0, 0.31, 0.9, 1]))
    result = analyse_groups(NAME, z, cases, draws=100, burn_in=100, chains=1)
    assert not result.details["order_contradicted"] and warned(result, "cannot follow")


def test_an_area_that_the_assumption_inflates_is_flagged():
    controls = np.concatenate([0.4 * normal_quantiles(120) - 1, 0.5 * normal_quantiles(80) + 1])
    result = analyse_groups(NAME, controls, np.append(0.5 * Z + 0.3, Z + 4), **SHORT)
    assert warned(result, "The assumption raises the AUC from 0.82")


def test_a_useless_test_is_not_presented_as_better_than_chance():
    result = analyse_groups(NAME, Z, Z + 1e-3, **SHORT)
    assert result.estimates["auc"].lower >= 0.5 and result.estimates["auc"].p_value is None
    assert warned(result, "do not show that the test is better than chance")
    assert "no evidence" in result.summary and "was assumed" in result.findings


def test_the_dip_is_the_one_sided_kolmogorov_smirnov_statistic():
    controls, cases = normal_quantiles(200), 2 * normal_quantiles(200) + 0.3
    dip = checks.deepest_dip(empirical.segments(sample_of(controls, cases)))
    peer = stats.ks_2samp(cases, controls, alternative="greater", method="exact")
    assert dip.fpr - dip.sensitivity == pytest.approx(peer.statistic)
    assert dip.p_value == pytest.approx(peer.pvalue, rel=0.02)
    assert dip.fpr == pytest.approx(np.mean(controls >= dip.cutoff))


def test_too_many_subjects_are_refused(monkeypatch):
    monkeypatch.setattr(stochastic_order, "MOST_SUBJECTS", 150)
    with pytest.raises(InputError, match="up to 150 subjects, not 200"):
        analyse_groups(NAME, Z, Z + 1)


@pytest.mark.parametrize("sign", [1, -1])
def test_bins_keep_the_area_and_its_error(sign):
    """Lehmann's alternative with a floor, against the empirical AUC and DeLong's error."""
    levels = (np.arange(1500) + 0.5) / 1500
    groups = [sign * stats.gamma(1.5).ppf(levels**power).clip(0.4) for power in (1, 1 / 3)]
    result = analyse_groups(NAME, *groups, direction="higher" if sign > 0 else "lower", draws=2000)
    auc, ranks = result.estimates["auc"], result.estimates["auc_empirical"]
    assert auc.estimate == pytest.approx(ranks.estimate, abs=ranks.standard_error / 4)
    assert auc.standard_error == pytest.approx(ranks.standard_error, rel=0.15)
    assert "interval-censored in about 60 bins" in result.methods
