"""Comparing two yes/no tests, their agreement, and the size of a paired study."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

from rocdesk.analyses.registry import ANALYSES
from rocdesk.errors import InputError
from rocdesk.models.yes_no import kappa
from rocdesk.models.yes_no.scores import Paired, Unpaired
from rocdesk.models.yes_no.two_tests import TwoTests
from tests.analyses.test_awkward_data import words
from tests.support.analyses import analyse, numbers, shared_table, table_with, warned

PAIR = {"marker": ["a", "b"]}


def agreement(counts, **values):
    rows, columns = np.indices(np.shape(counts)).reshape(2, -1).repeat(np.ravel(counts), axis=1)
    return ANALYSES["agreement"].job(table_with(a=rows, b=columns), PAIR | values).run()


def test_the_coronary_artery_study_as_testcomparer_prints_it():
    found = analyse(
        "compare-yes-no", shared_table("cass_paired"), marker=["exercise", "cp"], status="angio"
    ).estimates
    printed = {
        "rates": 25.662,
        "sensitivity": 23.64545,
        "ppv": 0.8070579,
        "npv": 22.50225,
        "lr": 23.43805,
    }
    assert {x: found[f"{x}_test"].estimate for x in printed} == pytest.approx(printed, rel=1e-6)
    # PropCIs: scoreci.mp(81, 29, 608, 0.95), whose search stops at 1e-7.
    assert numbers(found["sensitivity_difference"]) == pytest.approx(
        (-52 / 608, -0.1196553, -0.0527811), abs=1e-6
    )


@pytest.mark.parametrize(
    ("estimate", "expected"),
    [
        (Unpaired(56, 70, 48, 80).difference, (0.0528297, 0.3381730)),
        (Unpaired(10, 10, 0, 20).difference, (0.7156186, 1)),
        (Paired(20, 0, 0, 20).difference, (-0.1611252, 0.1611252)),
    ],
)
def test_score_limits_are_those_of_propcis(estimate, expected):
    """diffscoreci and scoreci.mp."""
    assert numbers(estimate("", 0.95))[1:] == pytest.approx(expected, abs=1e-6)


def likeliest(counts, shares, bounds):
    """By a general optimiser. `shares` depend on one free parameter."""
    best = optimize.minimize_scalar(
        lambda x: -special.xlogy(counts, shares(x)).sum(), bounds=bounds, options={"xatol": 1e-12}
    )
    return shares(best.x)


@given(st.tuples(*[st.integers(1, 30)] * 4))
def test_the_limits_of_an_unpaired_ratio_are_where_the_score_test_rejects(counts):
    a, b, c, d = counts
    for ratio in numbers(Unpaired(a, a + b, c, c + d).ratio("", 0.95))[1:]:
        shares = likeliest(
            counts,
            lambda x, r=ratio: np.array([r * x, 1 - r * x, x, 1 - x]),
            (0, min(1, 1 / ratio)),
        )
        expected = shares * [a + b, a + b, c + d, c + d]
        statistic = ((counts - expected) ** 2 / expected).sum() * (1 - 1 / sum(counts))
        assert statistic == pytest.approx(stats.chi2.ppf(0.95, 1), rel=1e-4)


@given(st.tuples(*[st.integers(1, 30)] * 4))
def test_so_are_those_of_a_paired_ratio(counts):
    for ratio in numbers(Paired(*counts[:3], sum(counts)).ratio("", 0.95))[1:]:
        # The chance of neither test is free, so only the other three cells count.
        def shares(x, r=ratio):
            odds = np.array([1, r * (1 + x) - 1, x])
            return odds / odds.sum()

        low = max(1 / ratio - 1, 0)
        expected = likeliest(counts[:3], shares, (low, low + 1e3)) * sum(counts[:3])
        statistic = ((counts[:3] - expected) ** 2 / expected).sum()
        assert statistic == pytest.approx(stats.chi2.ppf(0.95, 1), rel=1e-3)


def test_different_subjects_by_two_columns_or_by_a_group():
    results, status = [*"11100100", *"10001100"], ([1] * 4 + [0] * 4) * 2
    table = table_with(
        a=results[:8] + [""] * 8,
        b=[""] * 8 + results[8:],
        x=results,
        arm="A" * 8 + "B" * 8,
        status=status,
    )
    for values in (PAIR, {"marker": "x", "group": "arm"}):
        result = analyse("compare-yes-no", table, **values)
        assert not result.details["paired"]
        assert [
            result.estimates[f"{x}_difference"].estimate for x in ("sensitivity", "specificity")
        ] == [0.5, 0.25]


def test_tests_that_never_disagree_and_their_combinations():
    results = [1] * 9 + [0] * 11
    result = analyse(
        "compare-yes-no", table_with(a=results, b=results, status=[1] * 10 + [0] * 10), **PAIR
    )
    gap = result.estimates["sensitivity_difference"]
    assert gap.lower < 0 == gap.estimate < gap.upper and gap.p_value == 1
    assert (
        result.estimates["sensitivity_and"].estimate
        == result.estimates["sensitivity_or"].estimate
        == 0.9
    )
    assert warned(result, "same result in every subject")


def test_non_inferiority_is_shown_exactly_when_the_interval_clears_the_margin():
    table, values = shared_table("cass_paired"), {"marker": ["exercise", "cp"], "status": "angio"}
    for margin, verdict in ((0.119, "was not shown"), (0.120, "was shown")):  # the limit is 0.1197
        result = analyse("compare-yes-no", table, margin=margin, **values)
        assert f"in sensitivity {verdict}" in result.findings


def test_predictive_values_of_other_subjects_are_tested_only_in_a_cohort():
    """Both tests are right in nine of ten, so at one prevalence they are alike."""
    sizes = [90, 10, 10, 90, 45, 5, 50, 450]
    columns = {"marker": [1, 0] * 4, "status": [1, 1, 0, 0] * 2, "arm": [*"aaaabbbb"]}
    table = table_with(**{name: np.repeat(x, sizes) for name, x in columns.items()})
    result = analyse("compare-yes-no", table, group="arm", prevalence=0.1)
    assert "ppv_test" not in result.estimates and "Kosinski" not in result.methods
    assert analyse("compare-yes-no", table, group="arm", design="cohort").estimates["ppv_test"]


def test_the_difference_of_predictive_values_is_covered_in_a_rare_disease():
    rng, truth = np.random.default_rng(1), 0.009 / (0.009 + 0.99 * np.array([0.02, 0.3]))
    covered = []
    for _ in range(400):
        shares = [np.outer([0.98, 0.02], [0.7, 0.3]), np.outer([0.1, 0.9], [0.1, 0.9])]
        counts = np.array([rng.multinomial(50, x.ravel()).reshape(2, 2) for x in shares], float)
        found = TwoTests(counts, True).predictive_values("ppv", 0.01, 0.95)
        covered.append(found.lower <= truth[0] - truth[1] <= found.upper)
    assert np.mean(covered) >= 0.92


def test_a_long_scale_does_not_drag_weighted_kappa_down():
    """Raters are one step apart at most. The truth is the kappa of the table's own shares."""
    rng, weights = np.random.default_rng(1), kappa.disagreements(10, 2)
    shares = 2 * np.eye(10) + np.eye(10, k=1) + np.eye(10, k=-1)
    shares /= shares.sum()
    truth = 1 - (shares * weights).sum() / (shares.sum(1) @ weights @ shares.sum(0))
    tables = rng.multinomial(100, shares.ravel(), 100).reshape(-1, 10, 10)
    found = [kappa.kappa(x, 2, 0.95, kappa.posterior_shares(x, True, 1)) for x in tables]
    assert sum(x.lower <= truth <= x.upper for x in found) >= 92


@pytest.mark.parametrize(("name", "freq"), [("agreement", "freq"), ("latent-class", "N")])
def test_a_table_of_counts_is_not_read_as_four_subjects(name, freq):
    table = table_with(a=[1, 1, 0, 0], b=[1, 0, 1, 0], **{freq: [19, 10, 6, 256]})
    with pytest.raises(InputError, match=f"“{freq}” seems to say how many.*--frequency"):
        ANALYSES[name].job(table, PAIR)


def test_a_count_among_subjects_is_just_a_column():
    table = table_with(a=[1, 1, 0, 0], b=[1, 0, 1, 0], id=[1, 2, 3, 4], count=[19, 10, 6, 256])
    assert ANALYSES["agreement"].job(table, PAIR).sample.n["subjects"] == 4


def test_a_third_value_is_named():
    table = table_with(a=["yes", "no", "maybe", "no"], b=[1, 0, 1, 0], status=[1, 0, 1, 0])
    with pytest.raises(InputError, match=r"“a” has 3 different values.*maybe"):
        analyse("compare-yes-no", table, **PAIR)


def test_the_salmon_as_epir_gives_them():
    """epi.kappa. Its interval takes the standard error under no agreement, and so is too narrow."""
    result = agreement([[256, 6], [10, 19]])
    expected = {"kappa": 0.6735838, "pabak": 0.8900344, "kappa_test": 11.5289306}
    expected |= {"positive_agreement": 19 / 25, "negative_agreement": 256 / 266}
    assert {x: result.estimates[x].estimate for x in expected} == pytest.approx(expected)
    assert not any(word in words(result).lower() for word in ("sensitiv", "specific", "accura"))


def test_weighted_kappa_and_its_error():
    """The quadratic one is Lin's concordance. The error is checked by the jackknife."""
    counts = np.array([[44, 5, 1], [7, 20, 3], [9, 5, 6]]) * 20
    a, b = np.indices((3, 3)).reshape(2, -1).repeat(counts.ravel(), axis=1)

    def concordance(x, y):
        return 2 * np.cov(x, y, bias=True)[0, 1] / (x.var() + y.var() + (x.mean() - y.mean()) ** 2)

    found = agreement(counts, intervals="classical").estimates
    without = np.array([concordance(np.delete(a, i), np.delete(b, i)) for i in range(a.size)])
    assert found["kappa_quadratic"].estimate == pytest.approx(concordance(a, b))
    assert found["kappa_quadratic"].standard_error == pytest.approx(
        without.std() * (a.size - 1) ** 0.5, rel=2e-3
    )
    by_chance = np.abs(a[:, None] - b).mean()
    assert found["kappa_linear"].estimate == pytest.approx(1 - np.abs(a - b).mean() / by_chance)


def test_perfect_agreement_leaves_some_doubt():
    assert 0.5 < agreement([[10, 0], [0, 10]]).estimates["kappa"].lower < 0.9


@pytest.mark.parametrize(
    ("second", "margin", "correlation"), [(0.75, 0, 0), (0.8, 0, 0.4), (0.9, 0.08, 0.3)]
)
def test_a_planned_paired_study_has_its_power(second, margin, correlation):
    """In 4,000 simulated studies, less three standard errors. The approximation is cautious."""
    values = {"goal": "two-tests", "sensitivity": 0.9, "null_sensitivity": second, "margin": margin}
    values |= {"specificity": 0.9, "null_specificity": 0.9, "correlation": correlation, "ratio": 20}
    plan = ANALYSES["sample-size"].job(None, values).run().estimates
    n, both = (
        int(plan["cases"].estimate),
        0.9 * second + correlation * (0.09 * second * (1 - second)) ** 0.5,
    )
    studies = np.random.default_rng(1).multinomial(n, [both, 0.9 - both, second - both, 0], 4000)
    shown = [Paired(*each[:3], n).difference_z(-margin) > 1.959964 for each in studies.tolist()]
    assert np.mean(shown) > plan["power"].estimate - 3 * 0.0063
    if not margin:  # Connor's (1987) formula
        differ, gap = 0.9 + second - 2 * both, 0.9 - second
        assert n == np.ceil(
            (1.959964 * differ**0.5 + 0.841621 * (differ - gap**2) ** 0.5) ** 2 / gap**2
        )
