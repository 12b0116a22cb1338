from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks.populations.two_groups import POPULATIONS
from rocdesk import task
from rocdesk.models.core.scale import choose_scale, spread_ties
from rocdesk.models.mixtures.group_samplers import SWEEPS, Group
from rocdesk.models.mixtures.posterior import PRIORS
from tests.support.analyses import (
    analyse,
    analyse_groups,
    figures,
    numbers,
    pair_scores,
    sample_of,
    shared_table,
    tied_groups,
    warned,
)

RNG = np.random.default_rng(3)
CONTROLS, CASES = RNG.lognormal(0, 1, 70), RNG.lognormal(1.2, 1.3, 60)


def auc_of(controls=CONTROLS, cases=CASES, **values):
    return analyse_groups("dpm", controls, cases, **values).estimates["auc"]


@pytest.mark.parametrize(
    ("priors", "expected", "tolerances"),
    [
        # Inácio de Carvalho, Jara and de Carvalho (2015), section 5.
        ("published", (0.792, 0.728, 0.848), (0.006, 0.012, 0.012)),
        # ROCnReg 1.0-9, pooledROC.dpm under its own defaults.
        ("default", (0.790, 0.729, 0.844), (0.01, 0.02, 0.02)),
    ],
)
def test_segfr_by_both_samplers(priors, expected, tolerances):
    table = shared_table("segfr_lung")
    first, second = (
        analyse("dpm", table, marker="neg_log_segfr", priors=priors, sampler=name).estimates["auc"]
        for name in SWEEPS
    )
    for auc in (first, second):
        assert (np.abs(np.subtract(numbers(auc), expected)) <= tolerances).all()
        assert auc.rhat < 1.01
        assert auc.ess >= 1000
    assert abs(first.estimate - second.estimate) < 3 * np.hypot(first.mcse, second.mcse)


@pytest.mark.parametrize(
    ("name", "status", "positive", "markers"),
    [
        ("wieand_pancreas", "status", "1", ["ca199", "ca125"]),
        ("segfr_lung", "status", "1", ["marker"]),
        ("diabetes_cairo", "status", "1", ["marker"]),
        ("psa_caret", "status", "1", ["marker1", "marker2"]),
        ("endosyn_synthetic", "cvd_idf", "1", ["bmi"]),
        ("asah", "outcome", "Poor", ["s100b", "ndka", "wfns"]),
        ("pima", "type", "Yes", ["glu", "bmi"]),
        ("elas", "status", "1", ["elas"]),
        ("suicide_dsi", "suicide", "yes", ["dsi"]),
        ("mayo_scores", "censor", "1", ["mayoscore5", "mayoscore4"]),
        ("wdbc", "diagnosis", "malignant", ["worst perimeter", "mean radius", "area error"]),
        ("haberman_nodes", "status", "2", ["nodes"]),
    ],
)
def test_raw_markers_agree_with_the_empirical_area(name, status, positive, markers):
    table = shared_table(name)
    for marker in markers:
        result = analyse(
            "dpm", table, marker=marker, status=status, positive=positive, overlay="empirical"
        )
        model, ranks = result.estimates["auc"], result.estimates["auc[empirical]"]
        assert model.estimate == pytest.approx(ranks.estimate, abs=0.02)
        assert result.details["converged"]


@pytest.mark.parametrize("sampler", SWEEPS)
def test_recovers_a_known_bimodal_population(sampler):
    # Evenly spaced quantiles stand for a sample with no sampling error.
    z = stats.norm.ppf((np.arange(300) + 0.5) / 300)
    result = analyse_groups("dpm", np.append(z / 2 - 2, z / 2 + 1), z + 1.5, sampler=sampler)

    def controls(function, x):
        return (function(x, -2, 0.5) + function(x, 1, 0.5)) / 2

    truth = stats.norm.cdf(np.array([3.5, 0.5]) / np.hypot(1, 0.5)).mean()
    assert result.estimates["auc"].estimate == pytest.approx(truth, abs=0.005)
    drawn = figures(result)
    cdf, density, roc = (
        drawn["cdf-controls"].marks[1],
        drawn["density-controls"].marks[2],
        drawn["roc"].marks[-1],
    )
    assert cdf.y == pytest.approx(controls(stats.norm.cdf, cdf.x), abs=0.01)
    assert density.y == pytest.approx(controls(stats.norm.pdf, density.x), abs=0.02)
    cutoffs = roc.cutoffs[1:-1, 0]
    assert roc.x[1:-1] == pytest.approx(controls(stats.norm.sf, cutoffs), abs=0.02)
    assert roc.y[1:-1] == pytest.approx(stats.norm.sf(cutoffs, 1.5), abs=0.03)


@pytest.mark.parametrize(("factor", "shift"), [(1e-9, 0), (1e9, 0), (1.8, 32), (1, 1e6)])
def test_default_priors_suit_any_unit(factor, shift):
    converted = auc_of(factor * CONTROLS + shift, factor * CASES + shift)
    assert numbers(converted) == pytest.approx(numbers(auc_of()), abs=1e-6)


@pytest.mark.parametrize("wild", [1e4, 1e30, -1e12])
def test_one_wild_value_does_not_set_the_scale(wild):
    controls = np.append(np.log(CONTROLS), wild)
    truth = pair_scores(controls, np.log(CASES)).mean()
    assert auc_of(controls, np.log(CASES)).estimate == pytest.approx(truth, abs=0.015)


@pytest.mark.parametrize("sampler", SWEEPS)
def test_heavy_ties_do_not_bias_the_area(sampler):
    for controls, cases in [
        (np.append(np.zeros(160), CONTROLS), np.append(np.zeros(40), CASES)),
        ([0] * 80 + [1] * 20, [0] * 30 + [1] * 70),
        ([0] * 100, [0] * 40 + [*CASES]),
    ]:
        truth = pair_scores(controls, cases).mean()
        assert auc_of(controls, cases, sampler=sampler).estimate == pytest.approx(truth, abs=0.015)


def test_the_seed_alone_decides_the_result(monkeypatch):
    results = []
    for cores in (1, 5):
        with ThreadPoolExecutor(cores) as pool:
            monkeypatch.setattr(task, "_POOL", pool)
            results.append(analyse_groups("dpm", CONTROLS, CASES, overlay="bayesian-bootstrap"))
            other_seed = auc_of(seed=2)
    assert results[0].estimates == results[1].estimates
    assert np.array_equal(*(figures(each)["roc"].marks[1].lower for each in results))
    assert other_seed.estimate != results[0].estimates["auc"].estimate


def test_a_short_run_says_that_it_has_not_converged():
    result = analyse_groups("dpm", CONTROLS, CASES, draws=301)
    assert result.details["draws"] == 301
    assert warned(result, "has not converged")


def test_edited_priors_reach_the_sampler():
    # A huge concentration around one fixed base measure makes both groups the same.
    edits = {"prior_a": 5000, "prior_b": 100, "prior_s_m": 1e-9, "prior_nu": 1e4, "prior_psi": 1e4}
    assert auc_of([1, 2, 3], [4, 5, 6], **edits).estimate == pytest.approx(0.52, abs=0.04)


def test_too_few_components_are_reported():
    result = analyse_groups("dpm", CONTROLS, CASES, priors="published", components=10)
    assert warned(result, "10 components are too few")


def test_published_priors_on_a_skewed_raw_marker_are_flagged():
    result = analyse_groups("dpm", 1e4 * CONTROLS, 1e4 * CASES, priors="published")
    assert warned(result, "fits the data poorly")


@given(tied_groups)
def test_spreading_ties_keeps_the_area(groups):
    spread, *_ = spread_ties(sample_of(*groups).groups)
    assert all(np.unique(values).size == values.size for values in spread)
    assert pair_scores(*spread).mean() == pytest.approx(pair_scores(*groups).mean(), abs=1e-12)


@given(st.lists(st.integers(-(10**6), 10**6), min_size=4, max_size=40, unique=True))
def test_the_scale_rises_and_inverts(numbers):
    values = np.sort(numbers).astype(float) ** 3
    scale = choose_scale(values)
    scores = scale.scores(values)
    assert (np.diff(scores) >= 0).all()
    assert np.abs(scores).max() < 9
    assert scale.values(scores) == pytest.approx(values, rel=1e-6, abs=1e-9 * np.ptp(values))


@settings(max_examples=25)
@given(tied_groups, st.sampled_from(["default", "published"]), st.sampled_from(list(SWEEPS)))
def test_any_small_sample_gives_finite_figures(groups, priors, sampler):
    result = analyse_groups("dpm", *groups, priors=priors, sampler=sampler, draws=200, burn_in=50)
    assert 0 <= result.estimates["auc"].lower < result.estimates["auc"].upper <= 1
    for figure in figures(result).values():
        assert all(np.isfinite(mark.y).all() for mark in figure.marks if hasattr(mark, "y"))


@pytest.mark.parametrize("population", ["log-normal", "bimodal", "counts, half zero"])
def test_bins_change_nothing_in_a_large_sample(population):
    """Against the same model swept subject by subject, and DeLong's standard error."""
    groups = POPULATIONS[population].sample(15_000, 5000, np.random.default_rng(1)).groups
    short = {"chains": 2, "burn_in": 400, "draws": 2000}
    binned = analyse_groups("dpm", *groups, **short)
    plain = analyse_groups("dpm", *groups, sampler="blocked", **short)
    assert "narrow bins" in binned.methods and "narrow bins" not in plain.methods
    error = analyse_groups("empirical", *groups).estimates["auc"].standard_error
    auc = binned.estimates["auc"]
    assert auc.estimate == pytest.approx(plain.estimates["auc"].estimate, abs=error / 10)
    assert auc.standard_error == pytest.approx(error, rel=0.1)


@given(st.lists(st.integers(-50, 50), min_size=2, max_size=30), st.integers(1, 100))
def test_bins_keep_the_count_mean_and_variance(values, copies):
    scores = np.tile(values, copies) / 7
    group = Group.pooled(scores, PRIORS["default"]).binned()
    counts, variances = group.structure.bins.T
    assert counts.sum() == scores.size and counts.min() > 0
    assert counts @ group.scores == pytest.approx(scores.sum(), abs=1e-9)
    assert counts @ (group.scores**2 + variances) == pytest.approx(scores @ scores)
