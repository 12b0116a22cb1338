import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from rocdesk.errors import InputError
from rocdesk.models.core import bands, curve_draws
from rocdesk.models.core.curve_draws import Curves
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import bayesian_bootstrap, empirical, partial
from rocdesk.task import Progress
from tests.support.analyses import (
    POOLED,
    analyse_groups,
    figures,
    numbers,
    pair_scores,
    sample_of,
    tied_groups,
)

CONTROLS = stats.norm.ppf((np.arange(200) + 0.5) / 200)


def test_each_scale_of_the_partial_area_is_named():
    found = analyse_groups("empirical", [1, 2, 4, 5], [3, 3.5, 6, 7], min_specificity=0.8).estimates
    # Half the cases lie above every control; chance is 0.02, so McClish's is (1 + 0.08/0.18) / 2.
    for name, word, value in (
        ("pauc", "raw", 0.1),
        ("pauc_normalised", "width", 0.5),
        ("pauc_mcclish", "McClish", 13 / 18),
    ):
        assert found[name].estimate == pytest.approx(value)
        assert word in found[name].label


@given(
    tied_groups,
    st.sampled_from(["specificity", "sensitivity"]),
    st.floats(0, 0.49),
    st.floats(0.5, 1),
)
def test_placements_and_trapezoids_give_the_same_area(groups, focus, low, high):
    curve, span = empirical.segments(sample_of(*groups)), Span(focus, low, high)
    value, lower, upper = numbers(partial.area(curve, span, 0.95))
    assert Curves(curve.fpr[None], curve.sensitivity[None]).areas(span) == pytest.approx(
        value, abs=1e-9
    )
    assert 0 <= lower < upper <= span.width


@pytest.mark.parametrize("method", POOLED)
def test_every_method_reads_a_known_curve(method):
    found = analyse_groups(
        method,
        CONTROLS,
        2 * CONTROLS - 2,
        direction="lower",
        min_sensitivity=0.6,
        max_sensitivity=0.9,
        at_specificity=0.9,
        at_sensitivity=0.7,
    ).estimates

    def specificity(sensitivity):
        return stats.norm.sf(stats.norm.ppf(sensitivity, -2, 2))

    for name, truth in {
        "pauc_normalised": integrate.quad(specificity, 0.6, 0.9)[0] / 0.3,
        "specificity[sensitivity=0.7]": specificity(0.7),
        "sensitivity[specificity=0.9]": stats.norm.cdf(stats.norm.ppf(0.1), -2, 2),
    }.items():
        value, lower, upper = numbers(found[name])
        assert value == pytest.approx(truth, abs=0.02)  # under half a standard error
        assert 0.05 < truth - lower < 0.2
        assert 0.05 < upper - truth < 0.2


@pytest.mark.parametrize(
    ("groups", "span"),
    [
        ((range(40), range(38, 78)), Span(low=0.99)),
        (([*range(30), *[99] * 10], [*range(20, 30), *[99] * 30]), Span(low=0.99)),
        ((range(10, 30), [*range(10), *range(20, 30)]), Span(high=0.02)),
    ],
)
def test_a_partial_area_at_the_end_of_a_posterior_curve(groups, span):
    # The reference integrates Dirichlet-weighted curves at their own corners, with no grid.
    curve, rng = empirical.segments(sample_of(*groups)), np.random.default_rng(0)
    weights = (
        rng.gamma(np.append(0, n), size=(20_000, n.size + 1)) for n in (curve.controls, curve.cases)
    )
    rates = (each.cumsum(axis=1) / each.sum(axis=1, keepdims=True) for each in weights)
    exact = Curves(*rates).areas(span) / span.width
    fit = bayesian_bootstrap.posterior(sample_of(*groups), 0.95, 1, Progress())
    found = curve_draws.summary(fit, lambda curves: curves.areas(span) / span.width, 0.95)
    error = exact.std() * np.sqrt(1 / 5000 + 1 / 20_000)
    assert found.estimate == pytest.approx(exact.mean(), abs=4 * error)


def test_a_binormal_partial_area_near_specificity_one():
    found = analyse_groups("binormal", CONTROLS, CONTROLS + 4, min_specificity=0.99).estimates
    shift = 4 / CONTROLS.std(ddof=1)
    truth = integrate.quad(lambda p: stats.norm.cdf(shift + stats.norm.ppf(p)), 0, 0.01)[0] / 0.01
    # The first of ten cells holds the only curvature that the grid misses.
    assert found["pauc_normalised"].estimate == pytest.approx(truth, abs=0.005)


def test_bca_matches_scipy():
    groups = np.random.default_rng(5).normal([[0], [2]], 1, (2, 25))

    def area(x, y, axis):
        return (y[..., :, None] > x[..., None, :]).mean(axis=(-1, -2))

    peer = stats.bootstrap(groups, area, n_resamples=20_000, rng=1).confidence_interval
    found = analyse_groups(
        "empirical", *groups, bootstrap="percentile,bca", replicates=20_000
    ).estimates
    assert found["auc_bca"].estimate == pytest.approx(pair_scores(*groups).mean())
    assert numbers(found["auc_bca"])[1:] == pytest.approx(peer, abs=0.008)  # three errors
    assert found["auc_percentile"].lower > peer.low + 0.016


@pytest.mark.parametrize("method", POOLED)
def test_separation_is_not_certainty(method):
    values = {"bootstrap": "percentile,bca"} if method == "empirical" else {}
    result = analyse_groups(
        method, range(5), range(99, 104), min_specificity=0.8, at_specificity=0.9, **values
    )
    assert all(
        each.lower is None or each.upper - each.lower > 0.001 for each in result.estimates.values()
    )


def test_a_simultaneous_band_holds_whole_posterior_curves():
    band = figures(analyse_groups("binormal", CONTROLS, CONTROLS + 1, band="simultaneous"))[
        "roc"
    ].marks[1]
    # Draws from the textbook posterior of two normal samples.
    rng = np.random.default_rng(6)
    sds = CONTROLS.std(ddof=1) * np.sqrt(199 / rng.chisquare(199, (2, 4000, 1)))
    shifts = rng.normal(1, np.hypot(*sds) / 200**0.5)
    curves = stats.norm.cdf((shifts + sds[0] * stats.norm.ppf(band.x)) / sds[1])
    inside = ((band.lower <= curves) & (curves <= band.upper)).all(axis=1)
    assert inside.mean() == pytest.approx(0.95, abs=0.015)


def test_the_empirical_simultaneous_band_covers_the_true_curve():
    rng, rates = np.random.default_rng(7), np.linspace(0.001, 0.999, 500)
    truth = stats.norm.cdf(1 + stats.norm.ppf(rates))
    covered = {0.8: 0, bands.equal_precision_level(300, 0.8): 0}
    for _ in range(400):
        curve = empirical.segments(sample_of(rng.normal(size=300), rng.normal(1, size=300)))
        for level in covered:
            band = empirical.drawn_roc(curve, level).curve
            lower, upper = (np.interp(rates, band.x, each) for each in (band.lower, band.upper))
            covered[level] += ((lower <= truth) & (truth <= upper)).all() / 400
    pointwise, whole = covered.values()
    assert pointwise < 0.3
    assert 0.8 < whole < 0.99


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"min_specificity": 0.9, "max_specificity": 0.8}, "is empty"),
        ({"min_specificity": 0.9, "min_sensitivity": 0.8}, "not of both"),
    ],
)
def test_bad_ranges_are_refused(values, message):
    with pytest.raises(InputError, match=message):
        analyse_groups("empirical", [1, 2], [2, 3], **values)
