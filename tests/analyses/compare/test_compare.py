import numpy as np
import pytest
from scipy import optimize, stats

from rocdesk.data.samples.panel import Panel, Series, Status
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.core.spans import Span
from rocdesk.models.ranks import comparison
from rocdesk.models.ranks.areas import PartialDifference
from rocdesk.results import formats
from rocdesk.results.plain import as_json, json_content
from rocdesk.task import Progress
from tests.support.analyses import (
    analyse,
    numbers,
    pair_scores,
    shared_table,
    table_with,
    tables,
    warned,
)

STATUS = np.repeat([0, 1], 40)
NOISE = np.random.default_rng(0).normal(size=(3, 80))
A, B = (NOISE[0] + 2 * STATUS).round(1), (NOISE[0] + NOISE[1] + STATUS).round(1)


def compared(a=A, b=B, **values):
    return analyse("compare", table_with(a=a, b=b, status=STATUS), marker=["a", "b"], **values)


def test_delongs_ovarian_example():
    result = analyse(
        "compare", shared_table("delong_ovarian"), marker=["alb", "tp", "totscore"],
        status="popind", positive="0", direction="lower", opposite="totscore",
    )  # fmt: skip
    # DeLong's 43 complete records, as in the ROC comparison example of SAS's PROC LOGISTIC.
    overall = result.details["overall_delong"]
    assert (overall["chi_squared"], overall["df"], overall["p_value"]) == pytest.approx(
        (2.5340, 2, 0.2817), abs=5e-5
    )
    for name, expected in {
        "alb": (0.0108, 0.0953, 0.9102),
        "tp": (-0.0780, 0.1046, 0.4561),
    }.items():
        found = result.estimates[f"auc_difference_delong[{name},totscore]"]
        assert (found.estimate, found.standard_error, found.p_value) == pytest.approx(
            expected, abs=5e-5
        )


def test_markers_missing_in_different_rows():
    result = compared(["", *A[1:]], [B[0], "", *B[2:]])
    assert result.n == {"controls": 38, "cases": 40, "excluded": 2}
    assert "only the rows that have all the markers" in result.coding
    for name, values in (("a", A), ("b", B)):
        assert result.estimates[f"auc[{name}]"].estimate == pytest.approx(
            pair_scores(values[2:40], values[40:]).mean()
        )


def test_one_sided_tests_use_the_right_tail():
    both = compared().estimates["auc_difference"]
    better, worse = (compared(alternative=side) for side in ("better", "worse"))
    assert both.estimate > 0
    assert better.estimates["auc_difference"].p_value == pytest.approx(both.p_value / 2)
    assert worse.estimates["auc_difference"].p_value == pytest.approx(1 - both.p_value / 2)
    assert "the area of a is above that of b" in better.summary


def test_markers_that_rank_alike():
    result = compared(A, 2 * A + 1, resampling="bootstrap,bayesian-bootstrap", margin=0.05)
    assert numbers(result.estimates["auc_difference"]) == (0, None, None)
    assert warned(result, "rank cases against controls alike")
    assert "NaN" not in as_json(json_content(result))


def test_a_marker_that_points_the_other_way():
    backwards = compared(A, -B)
    fixed = compared(A, -B, **backwards.warnings[0].suggestion.options)
    assert numbers(fixed.estimates["auc_difference"]) == pytest.approx(
        numbers(compared().estimates["auc_difference"])
    )


@pytest.mark.parametrize(("key", "span"), [("auc", {}), ("pauc", {"min_sensitivity": 0.7})])
def test_non_inferiority_turns_at_the_lower_limit(key, span):
    def row(margin):
        return compared(B, A, margin=margin, **span).estimates["non_inferiority"]

    turn = optimize.brentq(lambda margin: row(margin).lower + margin, 0.01, 0.49, xtol=1e-8)
    assert row(turn).p_value == pytest.approx(0.025, abs=1e-6)
    assert turn >= -compared(B, A, **span).estimates[f"{key}_difference"].lower - 1e-7
    wider, tighter = (compared(B, A, margin=turn + step, **span) for step in (0.01, -0.01))
    assert "is shown" in tables(wider)["Non-inferiority"].note
    assert "is not shown" in tables(tighter)["Non-inferiority"].note


def test_non_inferiority_holds_its_level_near_an_auc_of_one():
    rng, status = np.random.default_rng(0), np.repeat([0, 1], 15)
    shifts, shown = 2**0.5 * stats.norm.ppf([0.85, 0.95]), []
    for _ in range(600):
        a, b = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], 30).T + np.outer(
            shifts, status
        )
        shown.append((compared_to(a, b, status).p_value or 1) < 0.025)
    assert np.mean(shown) < 0.025 + 2 * (0.025 * 0.975 / 600) ** 0.5


def compared_to(a, b, status):
    table = table_with(a=a, b=b, status=status)
    return analyse("compare", table, marker=["a", "b"], margin=0.1).estimates["non_inferiority"]


def test_non_inferiority_without_a_variance_is_not_judged():
    table = table_with(a=NOISE[0] + 9 * STATUS, b=NOISE[1] + 9 * STATUS, c=B, status=STATUS)
    two, three = (
        tables(analyse("compare", table, marker=list(names), margin=0.1))["Non-inferiority"].note
        for names in ("ab", "abc")
    )
    assert "cannot be tested" in two
    assert "shown" not in two
    assert "is shown for a − c. It cannot be tested for a − b" in three


def placements(markers, controls):
    """For the controls and for the cases, a row of placement values for each marker."""
    scores = np.array([pair_scores(each[:controls], each[controls:]) for each in markers])
    return scores.mean(axis=2), scores.mean(axis=1)


def test_a_paired_difference_is_welchs_test_on_placements():
    result = analyse("compare", table_with(a=A[:50], b=B[:50], status=STATUS[:50]), marker=[*"ab"])
    controls, cases = (each[0] - each[1] for each in placements([A[:50], B[:50]], 40))
    # SciPy's Welch test. Both groups' placements average to the difference, so one is centred.
    test = stats.ttest_ind(cases, controls - controls.mean(), equal_var=False)
    found = result.estimates["auc_difference"]
    assert (found.lower, found.upper, found.p_value) == pytest.approx(
        (*test.confidence_interval(), test.pvalue)
    )


def test_similar_markers_have_a_narrow_interval():
    a = np.append(np.arange(50), np.arange(50) + 30.5)
    table = table_with(a=a, b=np.where(a == 30.5, 29.5, a), status=np.repeat([0, 1], 50))
    found = analyse("compare", table, marker=["a", "b"]).estimates["auc_difference"]
    # By hand: one pair of 2,500 differs, so each group adds 1 / 2500² to the variance, on 49 df.
    reach = stats.t.ppf(0.975, 98) * 2**0.5
    assert numbers(found) == pytest.approx(np.array([1, 1 - reach, 1 + reach]) / 2500)


@pytest.mark.parametrize("alternative", ["different", "better"])
def test_a_partial_differences_p_inverts_its_interval(alternative):
    result = compared(min_sensitivity=0.8, alternative=alternative)
    p = result.estimates["pauc_difference"].p_value
    level = 1 - p * (1 if alternative == "different" else 2)
    limit = compared(min_sensitivity=0.8, level=level).estimates["pauc_difference"].lower
    assert limit == pytest.approx(0, abs=1e-7)
    assert formats.p_clause(p) in result.summary


def test_a_partial_difference_keeps_its_size_with_few_cases_in_the_range():
    rng, status = np.random.default_rng(0), np.repeat([0, 1], [100, 15])
    roles = Status("status", status)

    def rejections():
        markers = 0.3**0.5 * rng.normal(size=115) + 0.7**0.5 * rng.normal(size=(2, 115))
        groups = [(x[:100], x[100:]) for x in markers + 1.47 * status]
        panel = Panel([Series("x", roles.sample("x", each, 1), each) for each in groups], roles)
        found = comparison.compare(panel, Span("sensitivity", 0.9), Progress())
        difference = PartialDifference(found, (0, 1), 0.95, Progress())
        return [np.prod(difference.limits(level)) > 0 for level in (0.95, 0.999)]

    # The markers are equally good, so 25 and 0.5 are expected at most. DeLong's p rejects 20%.
    assert (np.sum([rejections() for _ in range(500)], axis=0) <= [25, 2]).all()


def three_markers(rows, **values):
    table = table_with(a=A[:rows], b=B[:rows], c=NOISE[2, :rows], status=STATUS[:rows])
    return analyse("compare", table, marker=[*"abc"], **values)


def test_the_overall_test_follows_krishnamoorthy_and_yu():
    groups = [each[1:] - each[0] for each in placements([A[:50], B[:50], NOISE[2, :50]], 40)]
    parts = [np.cov(each) / each.shape[1] for each in groups]
    inverse, gaps = np.linalg.inv(sum(parts)), groups[0].mean(axis=1)
    # Their modified Nel and Van der Merwe test (2004), in two dimensions.
    freedom = 6 / sum(
        (np.trace(part @ inverse @ part @ inverse) + np.trace(part @ inverse) ** 2) / n
        for part, n in zip(parts, (39, 9), strict=True)
    )
    f = gaps @ inverse @ gaps * (freedom - 1) / (2 * freedom)
    assert three_markers(50).details["overall"] == pytest.approx(
        {"f": f, "df": 2, "denominator_df": freedom - 1, "p_value": stats.f.sf(f, 2, freedom - 1)}
    )


def test_no_overall_test_without_more_cases_than_markers():
    result = three_markers(43)
    assert "overall" not in result.details and result.headline is None
    assert "cannot be tested" in result.sections[1].blocks[0].text
    assert "overall" in three_markers(44).details


def test_the_overall_test_of_partial_areas_is_bonferronis_and_two_sided():
    pairs = three_markers(80, min_specificity=0.8, adjust="bonferroni").details["adjusted_p"]
    found = three_markers(80, min_specificity=0.8, alternative="worse").details["overall"]
    assert found == {"p_value": min(pairs.values())}


@pytest.mark.parametrize("size", range(3, 16))
def test_a_variance_that_cancels_within_subjects_is_zero(size):
    ids = np.tile(range(size), 2)
    status = np.repeat([0, 1], size)
    table = table_with(marker=ids + status / 2, other=ids - status / 2, id=ids, status=status)
    found = analyse("clustered", table, subject="id", replicates=200).estimates["auc"]
    # Each subject's two influences are equal and opposite, which is no proof of certainty.
    assert found.standard_error is None
    assert found.lower < found.estimate - 0.5 / size and found.p_value > 0.05
    both = analyse("compare", table, marker=["marker", "other"], subject="id")
    assert both.estimates["auc_difference"].p_value is None


def test_paired_bayesian_bootstrap_matches_direct_dirichlet_weights():
    weights = np.random.default_rng(1).dirichlet(np.ones(40), (2, 20_000))
    gaps = pair_scores(B[:40], B[40:]) - pair_scores(NOISE[2, :40], NOISE[2, 40:] + 0.8)
    draws = ((weights[0] @ gaps) * weights[1]).sum(axis=1)
    result = compared(
        B, NOISE[2] + 0.8 * STATUS, resampling="bayesian-bootstrap", replicates=20_000
    )
    found = result.estimates["auc_difference_bayesian_bootstrap"]
    # Three Monte Carlo errors of the difference of two runs.
    assert found.probability_positive == pytest.approx((draws > 0).mean(), abs=0.015)
    assert numbers(found)[1:] == pytest.approx(np.quantile(draws, [0.025, 0.975]), abs=0.007)


@pytest.mark.parametrize(
    "span", [{"min_specificity": 0.6, "max_specificity": 0.95}, {"min_sensitivity": 0.7}]
)
def test_the_error_of_a_partial_difference_matches_the_bootstraps(span):
    status = np.repeat([0, 1], [900, 600])
    noise = np.random.default_rng(2).normal(size=(2, 1500))
    table = table_with(a=noise[0] + status, b=noise[0] + noise[1] + status, status=status)
    found = analyse("compare", table, marker=["a", "b"], resampling="bootstrap", **span).estimates
    # 2,000 replicates give a standard error to 1.6%.
    assert found["pauc_difference"].standard_error == pytest.approx(
        found["pauc_difference_bootstrap"].standard_error, rel=0.05
    )


def test_adjusted_p_values():
    p = np.array([0.01, 0.04, 0.03, np.nan, 0.005, 0.5])
    # R: p.adjust(c(.01, .04, .03, NA, .005, .5), "holm"), and "BH"
    for method, expected in {
        "holm": [0.04, 0.09, 0.09, np.nan, 0.025, 0.5],
        "fdr": [0.025, 0.05, 0.05, np.nan, 0.025, 0.5],
    }.items():
        assert comparison.adjusted(p, method) == pytest.approx(expected, nan_ok=True)


def test_screening_agrees_with_scipy():
    rng = np.random.default_rng(3)
    markers = {f"m{i}": (rng.normal(size=80) + i / 15 * STATUS).round(1) for i in range(15)}
    table = table_with(**markers, flat=np.ones(80), status=STATUS)
    tests = [stats.mannwhitneyu(x[40:], x[:40], use_continuity=False) for x in markers.values()]
    result = analyse("screen", table, marker=[])
    assert warned(result, "“flat”")
    found = [result.estimates[f"auc[{name}]"] for name in markers]
    assert [each.estimate for each in found] == pytest.approx([x.statistic / 1600 for x in tests])
    # The test is Mann and Whitney's, except where the data's variance exceeds the model's.
    ratios = np.array([each.p_value / x.pvalue for each, x in zip(found, tests, strict=True)])
    assert ratios.min() == pytest.approx(1) and np.median(ratios) < 1.02
    rates = stats.false_discovery_control([each.p_value for each in found])
    assert [result.details["false_discovery_rate"][x] for x in markers] == pytest.approx(rates)
    assert analyse("compare", table, marker=list(markers)).details == result.details


def test_obuchowskis_variance_follows_her_formula():
    subjects = np.random.default_rng(4).integers(0, 25, 80)
    scores = pair_scores(A[:40], A[40:])
    # Obuchowski (1997): each cluster's summed placements, less its size times the area.
    controls, cases = (
        np.array([(placements[own == s] - scores.mean()).sum() for s in np.unique(subjects)])
        for placements, own in (
            (scores.mean(axis=1), subjects[:40]),
            (scores.mean(axis=0), subjects[40:]),
        )
    )
    i0, i1, i = (np.unique(each).size for each in (subjects[:40], subjects[40:], subjects))
    total = (
        i0 / (i0 - 1) * controls @ controls
        + i1 / (i1 - 1) * cases @ cases
        + 2 * i / (i - 1) * controls @ cases
    )
    result = analyse("clustered", table_with(marker=A, status=STATUS, id=subjects), subject="id")
    assert result.estimates["auc"].standard_error == pytest.approx(total**0.5 / 40)


def test_copies_of_a_row_add_no_information():
    once = compared(resampling="bootstrap").estimates
    table = table_with(
        a=np.tile(A, 4), b=np.tile(B, 4), status=np.tile(STATUS, 4), id=np.tile(range(80), 4)
    )
    copied = analyse(
        "compare", table, marker=["a", "b"], subject="id", resampling="bootstrap"
    ).estimates
    # The two bootstraps draw different replicates; each error is known to 1.6%.
    for name, rel in {
        "auc[a]": 1e-9,
        "auc_difference": 1e-9,
        "auc_difference_bootstrap": 0.07,
    }.items():
        assert copied[name].standard_error == pytest.approx(once[name].standard_error, rel=rel)


@pytest.mark.parametrize(
    ("values", "error", "message"),
    [
        ({"marker": "a"}, ChoiceNeeded, "two or more markers"),
        ({"marker": ["a", "A"]}, ChoiceNeeded, "two or more markers"),
        ({"marker": ["a", "flat"]}, InputError, "“flat” does not vary"),
        ({"marker": ["a", "status"]}, InputError, "both a marker and the status"),
        ({"marker": ["a", "b"], "opposite": "flat"}, InputError, "not among the markers"),
        ({"marker": "a", "group": "half"}, InputError, "Fewer than two cases .* half = 0"),
        ({"marker": "a", "group": "b"}, InputError, "needs 2 to 12 groups"),
        ({"marker": ["a", "b"], "subject": "half"}, InputError, "one subject"),
    ],
)
def test_bad_input_names_its_cause(values, error, message):
    table = table_with(a=A, b=B, flat=np.ones(80), half=STATUS, status=STATUS)
    with pytest.raises(error, match=message):
        analyse("compare", table, **values)
