import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import empirical, partial
from rocdesk.results import formats
from tests.support.analyses import (
    analyse,
    analyse_groups,
    figures,
    numbers,
    pair_scores,
    sample_of,
    shared_table,
    tied_groups,
)


def test_segfr_matches_proc():
    result = analyse("empirical", shared_table("segfr_lung"), marker="neg_log_segfr")
    # pROC: ci.auc(roc(status, neg_log_segfr), method = "delong")
    assert numbers(result.estimates["auc_delong"]) == pytest.approx(
        (0.7903, 0.7314, 0.8492), abs=1e-4
    )


@pytest.mark.parametrize(
    ("controls", "cases", "auc"), [(200, 20, 0.95), (100, 10, 0.9), (100, 5, 0.85)]
)
def test_the_interval_covers_with_few_cases(controls, cases, auc):
    rng, shift = np.random.default_rng(0), 2**0.5 * stats.norm.ppf(auc)
    samples = (
        sample_of(rng.normal(size=controls), rng.normal(shift, 1, cases)) for _ in range(2000)
    )
    found = [empirical.area_estimate(empirical.segments(each), 0.95) for each in samples]
    # 0.95 less three Monte Carlo errors.
    assert np.mean([each.lower <= auc <= each.upper for each in found]) > 0.935


def test_hanley_and_mcneil_ratings():
    controls = np.repeat(range(1, 6), [33, 6, 6, 11, 2])
    cases = np.repeat(range(1, 6), [3, 2, 2, 11, 33])
    # Hanley and McNeil (1982) give 0.893.
    found = analyse_groups("empirical", controls, cases).estimates
    assert found["auc"].estimate == pytest.approx(0.893, abs=5e-4)
    # The example of Stata's roctab, on the same counts.
    plain = found["auc_delong"]
    assert (plain.lower, plain.upper) == pytest.approx((0.83295, 0.95339), abs=5e-6)


@given(tied_groups, st.sampled_from([1, -1]))
def test_area_and_variance_follow_the_definition(groups, sign):
    scores = pair_scores(*(sign * np.array(group) for group in groups))
    variance = sum(scores.mean(axis=a).var(ddof=1) / scores.shape[1 - a] for a in (0, 1))
    curve = empirical.segments(sample_of(*groups, sign))
    assert empirical.area_and_variance(curve) == pytest.approx((scores.mean(), variance))


@given(tied_groups, st.floats(0, 0.99))
def test_partial_area_is_the_integral_of_the_curve(groups, specificity):
    curve = empirical.segments(sample_of(*groups))
    width = 1 - specificity
    integral = curve.sensitivity_at((np.arange(20_000) + 0.5) / 20_000 * width).mean() * width
    assert partial.area(curve, Span(low=specificity), 0.95).estimate == pytest.approx(
        integral, abs=5e-5
    )


def test_partial_area_error_matches_its_spread_over_samples():
    rng = np.random.default_rng(0)
    curves = (
        empirical.segments(sample_of(*rng.normal([[0], [1]], 1, (2, 200)))) for _ in range(1000)
    )
    areas = [partial.area(curve, Span(low=0.8), 0.95) for curve in curves]
    # The standard deviation of 1,000 values has a relative error of 2.2%.
    spread = np.std([area.estimate for area in areas])
    assert np.mean([area.standard_error for area in areas]) == pytest.approx(spread, rel=0.07)


@given(tied_groups)
def test_interval_and_band_surround_the_estimate(groups):
    fit = empirical.fit(sample_of(*groups), 0.95)
    assert 0 <= fit.auc.lower <= fit.auc.estimate <= fit.auc.upper <= 1
    assert fit.auc.upper - fit.auc.lower > 0.01
    curve = fit.roc.curve
    assert (curve.lower <= curve.estimate).all()
    assert (curve.estimate <= curve.upper).all()


@given(
    st.lists(st.floats(-1e6, 1e6), min_size=6, max_size=20, unique=True),
    st.sampled_from([1, -1]),
)
def test_a_printed_rule_gives_its_own_sensitivity_and_specificity(values, sign):
    controls, cases = np.array(values[::2]), np.array(values[1::2])
    roc = empirical.fit(sample_of(controls, cases, sign), 0.95).roc
    for row, fpr, sensitivity in list(
        zip(roc.cutoffs, roc.curve.x, roc.curve.estimate, strict=True)
    )[1:]:
        cutoff = float(formats.cutoff(*row))
        assert np.mean(sign * cases >= sign * cutoff) == pytest.approx(sensitivity)
        assert np.mean(sign * controls >= sign * cutoff) == pytest.approx(fpr)


def test_distribution_band_is_wilsons():
    result = analyse_groups("empirical", range(10), [3, 20], direction="lower")
    band, line = figures(result)["cdf-controls"].marks
    at = np.flatnonzero(line.x == 2)[-1]
    expected = stats.binomtest(3, 10).proportion_ci(method="wilson")
    assert (line.y[at], band.lower[at], band.upper[at]) == pytest.approx((0.3, *expected))


def test_interval_covers_with_few_widely_spread_cases():
    # Two normals with SDs 1 and 2 have an AUC of Φ(shift / √5).
    rng, shift = np.random.default_rng(0), stats.norm.ppf(0.95) * 5**0.5
    samples = (sample_of(rng.normal(size=200), rng.normal(shift, 2, 20)) for _ in range(1000))
    found = [empirical.area_estimate(empirical.segments(each), 0.95) for each in samples]
    assert np.mean([each.lower < 0.95 < each.upper for each in found]) > 0.92
