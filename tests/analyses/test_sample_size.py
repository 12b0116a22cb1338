import numpy as np
import pytest
from scipy import stats

from rocdesk.analyses.registry import ANALYSES
from rocdesk.errors import InputError
from rocdesk.models.intervals import scaled_score
from rocdesk.models.planning import power
from rocdesk.models.ranks import empirical
from tests.support.analyses import sample_of


def planned(**values):
    found = ANALYSES["sample-size"].job(None, values).run().estimates
    return {name: each.estimate for name, each in found.items()}


def areas(controls, cases):
    return (
        stats.mannwhitneyu(cases, controls, axis=1).statistic / controls.shape[1] / cases.shape[1]
    )


def test_one_auc_matches_proc():
    # power.roc.test(auc = 0.73, ncases = 41, ncontrols = 82)$power
    assert planned(auc=0.73, cases=41, ratio=2)["power"] == pytest.approx(0.99195392, abs=1e-6)
    # power.roc.test(auc = 0.73, power = 0.95, kappa = 2)$ncases
    assert planned(auc=0.73, power=0.95, ratio=2)["cases"] == np.ceil(28.152049)
    # power.roc.test(auc = 0.8, power = 0.8, alternative = "one.sided")$ncases
    assert planned(auc=0.8, sides="one")["cases"] == np.ceil(9.93371155)


def test_planned_width_is_cautious_but_near():
    n, rng = int(planned(goal="auc-width", auc=0.7, width=0.15)["cases"]), np.random.default_rng(0)
    found = areas(
        rng.normal(size=(3000, n)), rng.normal(2**0.5 * stats.norm.ppf(0.7), size=(3000, n))
    )
    assert 0.13 < 2 * 1.96 * found.std() <= 0.15


@pytest.mark.parametrize(("auc", "width"), [(0.99, 0.05), (0.95, 0.1), (0.8, 0.2)])
def test_the_reported_interval_has_the_planned_width(auc, width):
    # The reference is the median width of the empirical analysis's interval in simulated studies.
    n, rng = planned(goal="auc-width", auc=auc, width=width)["cases"], np.random.default_rng(0)
    studies = rng.normal([[0], [2**0.5 * stats.norm.ppf(auc)]], 1, (300, 2, n))
    found = [empirical.area_estimate(empirical.segments(sample_of(*g)), 0.95) for g in studies]
    assert np.median([each.upper - each.lower for each in found]) <= width
    # Nor is the study larger than that interval needs, given the planning variance.
    variance = power.auc_variance(auc, n - 1, n - 1)
    fewer = scaled_score.estimate(auc, variance, scaled_score.Design(n - 1, n - 1), 0.95)
    assert fewer.upper - fewer.lower > width


def test_two_aucs_reach_their_power_in_simulation():
    rng = np.random.default_rng(1)
    n = int(planned(goal="two-aucs", auc=0.8, null_auc=0.7, correlation=0.5)["cases"])
    shared, *own = rng.normal(size=(3, 2, 2000, n))
    # These markers are correlated 0.54, which makes their areas correlated 0.5.
    first, second = (
        areas(
            *(
                0.54**0.5 * shared
                + 0.46**0.5 * noise
                + np.array([0, 2**0.5 * stats.norm.ppf(auc)])[:, None, None]
            )
        )
        for noise, auc in zip(own, (0.8, 0.7), strict=True)
    )
    assert np.corrcoef(first, second)[0, 1] == pytest.approx(0.5, abs=0.05)
    assert 0.8 <= np.mean(first - second > 1.96 * np.std(first - second)) < 0.93


def exact_power(share, null, n):
    return stats.binom.sf(stats.binom.isf(0.025, n, null), n, share)


@pytest.mark.parametrize(("share", "null"), [(0.9, 0.75), (0.3, 0.02), (0.999, 0.99)])
def test_binomial_power_matches_scipy(share, null):
    n = np.arange(2.0, 1500)
    assert power.proportion_power(share, null, n, 0.025) == pytest.approx(
        exact_power(share, null, n), abs=1e-9
    )


def test_no_larger_study_falls_short():
    n = int(planned(goal="accuracy")["cases"])
    both = exact_power(0.9, 0.75, np.arange(n - 1, 5 * n)) ** 2
    assert both[0] < 0.8 <= both[1:].min()


def test_width_of_a_proportion():
    # Wilson's width at one half is z / sqrt(n + z²); the specificity's is narrower.
    found = planned(goal="accuracy-width", sensitivity=0.5, width=0.1)
    assert found["cases"] == np.ceil(stats.norm.ppf(0.975) ** 2 * 99)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"auc": 0.6, "null_auc": 0.7}, "must lie above"),
        ({"goal": "two-aucs", "null_auc": 0.8}, "are both 0.8"),
        ({"auc": 0.8, "null_auc": 0.7999}, "More than 1,000,000"),
        ({"goal": "accuracy", "specificity": 0.7}, "expected specificity"),
    ],
)
def test_bad_input_names_its_cause(values, message):
    with pytest.raises(InputError, match=message):
        planned(**values)
