import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from rocdesk.kernels.resampling.bayesian_bootstrap import bootstrap_rocs
from rocdesk.models.core.curves import INNER_FPR
from rocdesk.models.ranks import bayesian_bootstrap, empirical
from rocdesk.task import Progress
from tests.support.analyses import (
    analyse,
    analyse_groups,
    figures,
    normal_quantiles,
    pair_scores,
    sample_of,
    shared_table,
    table_with,
    tied_groups,
)


def test_segfr_matches_the_published_interval():
    table = shared_table("segfr_lung")
    auc = analyse("bayesian-bootstrap", table, marker="neg_log_segfr").estimates["auc"]
    # Inácio de Carvalho, Jara and de Carvalho (2015), section 5.
    assert auc.estimate == pytest.approx(0.792, abs=0.005)
    assert (auc.lower, auc.upper) == pytest.approx((0.731, 0.848), abs=0.01)


@given(tied_groups)
def test_draws_average_to_the_empirical_area(groups):
    curve = empirical.segments(sample_of(*groups))
    fpr = (np.arange(500) + 0.5) / 500
    areas, curves = bootstrap_rocs(curve.controls, curve.cases, fpr, np.random.default_rng(0), 2000)
    error = areas.std() / 2000**0.5
    assert areas.mean() == pytest.approx(pair_scores(*groups).mean(), abs=4 * error + 1e-12)
    assert curves.mean(axis=0) == pytest.approx(areas, abs=1e-3)  # half a step of the grid


def test_limits_match_weights_on_every_subject():
    rng = np.random.default_rng(2)
    controls, cases = rng.normal(size=30).round(1), rng.normal(1.5, 1, 20).round(1)
    q, r = (rng.dirichlet(np.ones(n), 100_000) for n in (30, 20))
    direct = ((q @ pair_scores(controls, cases)) * r).sum(axis=1)
    auc = bayesian_bootstrap.posterior(sample_of(controls, cases), 0.9, 1, Progress(), 100_000).auc
    assert (auc.lower, auc.upper) == pytest.approx(np.quantile(direct, [0.05, 0.95]), abs=0.002)


def test_band_is_a_beta_where_the_curve_is_flat():
    # Three of five cases lie above every control and two below: the height is Beta(3, 2).
    fit = bayesian_bootstrap.posterior(
        sample_of([3, 4, 5], [1, 2, 6, 7, 8]), 0.95, 1, Progress(), 50_000
    )
    at, curve = len(INNER_FPR) // 2, fit.roc.curve
    expected = (0.6, *stats.beta(3, 2).interval(0.95))
    assert (curve.estimate[at], curve.lower[at], curve.upper[at]) == pytest.approx(
        expected, abs=0.007
    )


def test_the_empirical_limits_stand_in_where_few_subjects_are_out_of_order():
    groups = normal_quantiles(15), 2.3 + normal_quantiles(15)
    drawn, ranked = (
        analyse_groups(name, *groups, at_specificity=0.8)
        for name in ("bayesian-bootstrap", "empirical")
    )
    assert drawn.estimates.items() <= ranked.estimates.items() and len(drawn.estimates) == 2
    assert "fewer than 5" in drawn.methods and "credible" not in drawn.methods
    # DeLong's interval is as short there, so it is no stand-in.
    classical = analyse_groups("bayesian-bootstrap", *groups, intervals="classical")
    assert classical.estimates["auc"] == drawn.estimates["auc"]
    assert (
        "fewer than 5" in analyse_groups("binormal", *groups, overlay="bayesian-bootstrap").methods
    )


def test_a_regression_says_when_its_pooled_limits_stand_in():
    status, noise = np.repeat([0, 1], 30), np.tile(normal_quantiles(30), 2)
    for gap, stands_in in ((1, False), (2, True)):
        table = table_with(marker=noise + gap * status, status=status, x=np.arange(60) * 7 % 30)
        result = analyse("conditional", table, covariate="x", model="linear")
        assert (result.estimates["pooled_auc"].interval == "confidence") == stands_in
        assert ("fewer than 5" in result.methods) == stands_in
        assert ("confidence band" in figures(result)["roc-adjusted"].about_bands) == stands_in


def test_a_strong_marker_in_small_groups_is_covered():
    # The posterior's own interval covers 0.84 here. The standard error is 0.013.
    truth, rng, covered = stats.norm.cdf(2.3 / 2**0.5), np.random.default_rng(0), []
    for seed in range(300):
        sample = sample_of(rng.normal(size=15), rng.normal(2.3, size=15))
        own = bayesian_bootstrap.posterior(sample, 0.95, seed, Progress(), 300)
        auc = bayesian_bootstrap.dependable(own, sample, 0.95).auc
        covered.append(auc.lower <= truth <= auc.upper)
    assert np.mean(covered) > 0.92
