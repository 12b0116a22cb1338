"""The AUC's default interval and test, in every analysis that has them."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from benchmarks.coverage import auc_interval
from rocdesk.models.intervals import scaled_score
from rocdesk.models.intervals.scaled_score import Design
from rocdesk.models.ranks import empirical
from tests.support.analyses import (
    analyse,
    analyse_groups,
    numbers,
    pair_scores,
    sample_of,
    table_with,
    tied_groups,
)

CONTROLS, CASES = [1, 2, 3, 4, 5, 7], [6, 8, 9, 10, 11, 12]


def area(controls, cases):
    return empirical.area_estimate(empirical.segments(sample_of(controls, cases)), 0.95)


def newcombe_variance(theta, m, n):
    """Method 5 of Newcombe (2006), as printed there."""
    star = (m + n) / 2 - 1
    terms = 1 + star * (1 - theta) / (2 - theta) + star * theta / (1 + theta)
    return theta * (1 - theta) * terms / (m * n)


def solved_limits(estimate, m, n, scale=1):
    def excess(theta):
        return (estimate - theta) ** 2 - 1.959963985**2 * scale * newcombe_variance(theta, m, n)

    return optimize.brentq(excess, 0, estimate), optimize.brentq(excess, estimate, 1)


def test_a_nearly_perfect_marker_has_newcombes_interval_and_mann_and_whitneys_test():
    result = analyse_groups("empirical", CONTROLS, CASES)
    auc = result.estimates["auc"]
    assert numbers(auc) == pytest.approx((35 / 36, *solved_limits(35 / 36, 6, 6)))
    normal = stats.mannwhitneyu(CONTROLS, CASES, method="asymptotic", use_continuity=False)
    assert auc.p_value == pytest.approx(normal.pvalue)
    assert "0.972 (95% confidence interval 0.651 to 0.998; p = 0.006" in result.findings
    assert "rocdesk's own" in result.methods


def test_one_pair_out_of_order_among_sixty_subjects():
    controls, cases = [*range(29), 30], [29, *range(31, 60)]
    assert area(controls, cases).p_value < 1e-10


def test_a_variable_sample_scales_the_interval_by_the_unbiased_variance():
    controls, cases = np.arange(10), np.array([-1, 20, 21, 22])
    # The square of the mean, less an unbiased estimate of θ²: products of pairs that share nobody.
    scores = pair_scores(controls, cases)
    apart = [
        scores[i, j] * scores[k, m]
        for i, k in itertools.permutations(range(10), 2)
        for j, m in itertools.permutations(range(4), 2)
    ]
    scale = (0.75**2 - np.mean(apart)) / newcombe_variance(0.75, 10, 4)
    auc = area(controls, cases)
    assert scale > 2
    assert (auc.lower, auc.upper) == pytest.approx(solved_limits(0.75, 10, 4, scale))


def test_heavy_ties_cost_no_power():
    controls, cases = np.repeat([0, 1], [960, 40]), np.repeat([0, 1], [920, 80])
    exact = stats.fisher_exact([[960, 40], [920, 80]]).pvalue
    assert exact / 2 < area(controls, cases).p_value < 2 * exact


def test_groups_that_all_tie_leave_the_doubt_of_a_proportion():
    # If a share s of cases were higher, the AUC would be (1 + s) / 2; none of 15 was.
    wilson = stats.binomtest(0, 15).proportion_ci(method="wilson").high
    _, upper = scaled_score.limits(0.5, 0.0, Design(15, 15, null_share=0.0), 0.95)
    assert upper == pytest.approx((1 + wilson) / 2, abs=0.025)


def nearly_perfect(**more):
    marker = [*CONTROLS, *CASES]
    return table_with(marker=marker, status=[0] * 6 + [1] * 6, id=range(12), **more)


def test_every_analysis_gives_that_marker_the_same_interval():
    table = nearly_perfect(time=[9] * 6 + [1, 2, 3, 4, 5, 6], other=[1, 2] * 6)
    found = [
        analyse("screen", table, marker=["marker"]).estimates["auc[marker]"],
        analyse("clustered", table, subject="id").estimates["auc"],
        analyse("time-dependent", table, time="time", at=7).estimates["auc[time=7]"],
        analyse("compare", table, marker=["marker", "other"]).estimates["auc[marker]"],
        analyse("combination", table, marker=["marker", "other"]).estimates["auc[marker]"],
    ]
    for each in found:
        assert numbers(each) == pytest.approx((35 / 36, *solved_limits(35 / 36, 6, 6)))


def test_a_nearly_perfect_surface_is_far_from_useless():
    table = table_with(marker=[*CONTROLS, *CASES, *range(13, 19)], status=np.repeat([1, 2, 3], 6))
    volume = analyse("surface", table, order="1,2,3").estimates["vus"]
    assert numbers(volume) == pytest.approx((35 / 36, *solved_limits(35 / 36, 6, 6)))


def test_copies_of_a_subject_add_nothing():
    table = table_with(
        marker=[*CONTROLS, *CASES] * 3, status=([0] * 6 + [1] * 6) * 3, id=[*range(12)] * 3
    )
    auc = analyse("clustered", table, subject="id").estimates["auc"]
    assert solved_limits(35 / 36, 5, 5)[0] < auc.lower <= solved_limits(35 / 36, 6, 6)[0]


@given(tied_groups, st.floats(0.5, 0.999))
def test_the_interval_ends_where_its_test_rejects(groups, level):
    auc = empirical.area_estimate(empirical.segments(sample_of(*groups)), level)
    assert (auc.p_value < 1 - level) == (not auc.lower <= 0.5 <= auc.upper)


@given(st.permutations([0] * 8 + [1] * 7), st.randoms())
def test_one_more_pair_in_order_never_costs_much(status, random):
    status, places = np.array(status), np.arange(15)
    before = area(places[status == 0], places[status == 1])
    while (wrong := np.flatnonzero(status[:-1] > status[1:])).size:
        at = random.choice(wrong.tolist())
        status[[at, at + 1]] = 0, 1
        after = area(places[status == 0], places[status == 1])
        # One pair is 0.018 of the AUC here.
        assert after.lower > before.lower - 0.018
        assert before.estimate < 0.5 or after.p_value < before.p_value + 0.01
        before = after


@pytest.mark.parametrize("population", auc_interval.POPULATIONS[:10], ids=str)
def test_coverage_of_a_known_auc(population):
    # The row that is closest to the bound needs the most studies to tell.
    count = 10_000 if population == (500, 50, 0.95, 2) else 1500
    found = auc_interval.estimates(*auc_interval.normal_studies(*population, count))
    assert auc_interval.coverage_and_width(found, population[2])[0] >= 0.925


@pytest.mark.parametrize(("size", "auc"), [(6, 0.9), (8, 0.8), (15, 0.7), (30, 0.7)])
def test_power_is_near_mann_and_whitneys(size, auc):
    own, exact = auc_interval.powers(*auc_interval.normal_studies(size, size, auc, 1, 3000))
    assert abs(own - exact) <= 0.05
