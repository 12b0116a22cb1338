"""The binormal fit of ratings, and the Box-Cox transformation of a continuous marker."""

import numpy as np
import pytest
from scipy import optimize, stats

from rocdesk.errors import InputError
from tests.support.analyses import analyse_groups, figures, warned

QUANTILES = stats.norm.ppf((np.arange(150) + 0.5) / 150)


def rated(controls, cases, sign=1):
    groups = (sign * np.repeat(range(len(counts)), counts) for counts in (controls, cases))
    return analyse_groups("ratings", *groups, direction="higher" if sign > 0 else "lower").estimates


@pytest.mark.parametrize("sign", [1, -1])
def test_hanley_and_mcneils_fit(sign):
    found = rated([33, 6, 6, 11, 2], [3, 2, 2, 11, 33], sign)
    # Hanley and McNeil (1982) give 0.911 with a standard error of 0.0296, and 0.893.
    assert (found["auc"].estimate, found["auc_empirical"].estimate) == pytest.approx(
        (0.911, 0.893), abs=5e-4
    )
    assert found["auc"].standard_error == pytest.approx(0.0296, abs=5e-5)


def test_three_ratings_are_fitted_exactly():
    found = rated([60, 30, 10], [10, 30, 60])
    # The line through the two points in probit coordinates.
    b, a = np.polyfit(stats.norm.ppf([0.1, 0.4]), stats.norm.ppf([0.6, 0.9]), 1)
    assert (found["a"].estimate, found["b"].estimate) == pytest.approx((a, b), abs=1e-5)


@pytest.mark.parametrize(
    ("controls", "cases", "message"),
    [
        ([5, 5, 0, 0], [0, 0, 5, 5], "do not determine"),
        ([9, 5, 0], [0, 5, 9], "do not determine"),
        ([9, 5, 0], [3, 5, 9], "do not determine"),
        ([5, 2], [2, 5], "yes/no"),
    ],
)
def test_degenerate_ratings_are_refused(controls, cases, message):
    with pytest.raises(InputError, match=message):
        rated(controls, cases)


def test_box_cox_power_maximises_scipys_likelihood():
    rng = np.random.default_rng(0)
    groups = rng.gamma(2, size=60), rng.gamma(4, 2, size=40)
    power = optimize.minimize_scalar(lambda p: -sum(stats.boxcox_llf(p, x) for x in groups)).x
    found = analyse_groups("binormal", *groups, transform="box-cox").estimates
    controls, cases = (stats.boxcox(x, power) for x in groups)
    area = stats.norm.cdf(
        (cases.mean() - controls.mean()) / np.hypot(cases.std(ddof=1), controls.std(ddof=1))
    )
    assert found["box_cox_power"].estimate == pytest.approx(power, abs=1e-4)
    assert found["auc"].estimate == pytest.approx(area, abs=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_box_cox_reports_in_the_users_units(sign):
    groups = np.exp(sign * 2 * QUANTILES), np.exp(sign * 2 * (QUANTILES + 1))
    result = analyse_groups(
        "binormal", *groups, transform="box-cox", direction="higher" if sign > 0 else "lower"
    )
    line = figures(result)["roc"].marks[-1]
    assert stats.norm.sf(sign * np.log(line.cutoffs[1:-1, 0]) / 2) == pytest.approx(
        line.x[1:-1], abs=0.002
    )
    cdf = figures(result)["cdf-controls"].marks[-1]
    assert cdf.y == pytest.approx(stats.norm.cdf(np.log(cdf.x) / 2), abs=0.002)
    assert not warned(result, "poorly")


def test_box_cox_needs_positive_values():
    with pytest.raises(InputError, match="“marker” goes down to 0"):
        analyse_groups("binormal", [0, 1, 2], [2, 3, 4], transform="box-cox")
