import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from rocdesk.analyses.registry import ANALYSES
from rocdesk.analyses.shared.pooled.methods import DEFAULT_FITS
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.decisions import optima, rules
from rocdesk.models.intervals import proportions
from rocdesk.results import formats
from rocdesk.task import Progress
from tests.support.analyses import (
    analyse,
    analyse_groups,
    normal_quantiles,
    numbers,
    sample_of,
    table_with,
    tables,
    tied_groups,
    warned,
)

TWO_OPTIMA = [1, 2, 4, 5], [3, 3.5, 6, 7]
DIRECTIONS = {1: "higher", -1: "lower"}


def rates(found, suffix=""):
    return tuple(found[name + suffix].estimate for name in ("cutoff", "sensitivity", "specificity"))


def normal_groups(size, shift):
    controls = normal_quantiles(size)
    return controls, controls + shift


def test_the_rule_has_the_right_side_when_lower_is_abnormal():
    found = analyse_groups("cutoffs", [5, 6, 7, 8], [1, 2, 3, 4], direction="lower").estimates
    assert formats.headline(found["cutoff"])[0] == "Positive if marker ≤ 4"
    assert rates(found) == (4, 1, 1)
    assert found["sensitivity"].lower < 0.55
    assert found["cutoff"].lower < found["cutoff"].upper


def test_every_optimum_is_given():
    result = analyse_groups("cutoffs", *TWO_OPTIMA)
    assert rates(result.estimates, "[youden]") == (6, 0.5, 1)
    assert rates(result.estimates, "[youden,2]") == (3, 1, 0.5)
    assert warned(result, "Youden index: 2 cut-offs are equally good")


@settings(max_examples=40)
@given(tied_groups, st.sampled_from([1, -1]))
def test_optima_and_printed_rules_agree_with_counting(groups, sign):
    controls, cases = (np.array(each) / 7 for each in groups)
    result = analyse_groups(
        "cutoffs", controls, cases, direction=DIRECTIONS[sign], replicates=200, prevalence=0.2
    )

    def counted(cutoff):
        return np.mean(sign * cases >= sign * cutoff), np.mean(sign * controls < sign * cutoff)

    indices = np.array([sum(counted(x)) for x in {*controls, *cases}])
    assert sum(rates(result.estimates)[1:]) == pytest.approx(indices.max())
    assert result.details["optima"]["youden"] == np.isclose(indices, indices.max()).sum()
    for row in tables(result)["Every cut-off of marker"].rows:
        assert (row[1].value, row[3].value) == pytest.approx(counted(float(row[0])))
    assert result.estimates["sensitivity[rule_out]"].estimate >= 0.9
    assert result.estimates["specificity[rule_in]"].estimate >= 0.9
    for each in result.estimates.values():
        if None not in numbers(each) and not np.isnan(each.estimate):
            assert each.lower - 1e-12 <= each.estimate <= each.upper + 1e-12


@pytest.mark.parametrize("name", ["cutoffs", "yes-no"])
def test_predictive_values_use_the_given_prevalence_and_no_other(name):
    groups = [0] * 9 + [1], [0] + [1] * 9
    found = analyse_groups(name, *groups, prevalence=0.01).estimates
    # By Bayes's theorem: 0.009 / (0.009 + 0.099), and 0.891 / (0.891 + 0.001).
    assert (found["ppv"].estimate, found["npv"].estimate) == pytest.approx((1 / 12, 891 / 892))
    wilson = stats.binomtest(9, 10).proportion_ci(method="wilson")
    assert found["sensitivity"].upper == pytest.approx(wilson.high)
    assert "ppv" not in analyse_groups(name, *groups).estimates


def test_ratio_limits_solve_their_defining_equation():
    # A limit R is where Newcombe's limit of p1 - R p2 is zero; solved here by root finding.
    p1, (l1, u1) = 0.75, stats.binomtest(30, 40).proportion_ci(method="wilson")
    p2, (l2, u2) = 0.1, stats.binomtest(5, 50).proportion_ci(method="wilson")
    lower = optimize.brentq(lambda r: p1 - r * p2 - np.hypot(p1 - l1, r * (u2 - p2)), 0, 99)
    upper = optimize.brentq(lambda r: p1 - r * p2 + np.hypot(u1 - p1, r * (p2 - l2)), 0, 99)
    top, bottom = (proportions.proportion(np.array(p), n, 0.95) for p, n in ((p1, 40), (p2, 50)))
    assert proportions.ratio(top, bottom) == pytest.approx([7.5, lower, upper])


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("method", ["empirical", "bayesian-bootstrap", "binormal", "dpm"])
def test_every_method_finds_the_cutoffs_of_two_normals(method, sign):
    groups = (sign * each for each in normal_groups(300, 1.5))
    found = analyse_groups(
        "cutoffs",
        *groups,
        method=method,
        direction=DIRECTIONS[sign],
        prevalence=0.1,
        cost_ratio=3,
        replicates=200,
    ).estimates
    z = stats.norm.ppf(0.9)
    truths = {"youden": 0.75, "cost": 0.75 + np.log(3) / 1.5, "rule_out": 1.5 - z, "rule_in": z}
    for name, truth in truths.items():
        value, lower, upper = numbers(found[f"cutoff[{name}]"])
        assert lower < sign * truth < upper < lower + 1
        assert value == pytest.approx(sign * truth, abs=0.1)  # the optimum is flat
    assert found["specificity[rule_in]"].estimate == pytest.approx(0.9, abs=0.005)


def test_a_model_keeps_a_tie_whole():
    groups = [0] * 120 + [1] * 60 + [2] * 20, [0] * 20 + [1] * 80 + [2] * 100
    found = analyse_groups("cutoffs", *groups, method="dpm").estimates
    assert rates(found) == pytest.approx((1, 0.9, 0.6), abs=0.03)  # a binomial error


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("method", ["binormal", "dpm"])
def test_a_model_keeps_a_detection_limit_whole(method, sign):
    groups = [sign * np.maximum(each, 0) for each in normal_groups(100, 1.2)]
    result = analyse_groups("cutoffs", *groups, method=method, direction=DIRECTIONS[sign])
    cutoffs, sensitivity, _, specificity, *_ = (
        column.values for column in tables(result)["Every cut-off of marker"].sheet
    )
    # No value is healthier than the limit, and no cut-off lies between it and the next value.
    assert (cutoffs[-1], sensitivity[-1], specificity[-1]) == (0, 1, 0)
    assert sign * cutoffs[-2] == pytest.approx(stats.norm.ppf(0.505))


@pytest.mark.parametrize("ceiling", [False, True])
def test_a_model_keeps_any_large_tie_whole(ceiling):
    controls, cases = (
        np.where((each > 1) & (ceiling | (each < 1.5)), 1.25, each)
        for each in normal_groups(100, 0.7)
    )
    sample = sample_of(controls, cases)
    found = rules.modelled(
        DEFAULT_FITS["binormal"](sample, 0.95, 1, Progress()), sample, Progress()
    )
    (corner,) = np.flatnonzero(abs(found.cutoffs - 1.25) < 0.25)
    # The posterior mean is the predictive t distribution's tail, from halfway to the next value.
    halfway = (1.25 + max(each[each < 1.25].max() for each in (controls, cases))) / 2
    tail = stats.t.sf(halfway, 99, cases.mean(), cases.std(ddof=1) * 1.01**0.5)
    assert found.sensitivity[corner] == pytest.approx(tail, abs=0.002)  # three simulation errors


def test_correction_removes_most_of_the_optimism():
    rng, apparent, corrected = np.random.default_rng(0), [], []
    for seed in range(200):
        seen = rules.observed(sample_of(rng.normal(size=25), rng.normal(1, size=25)))
        best = optima.optima(seen, {"": optima.YOUDEN}, 0.95, 200, seed, Progress())[""]
        at = best.corners[0]
        truth = stats.norm.cdf(seen.cutoffs[at]) - stats.norm.cdf(seen.cutoffs[at] - 1)
        apparent.append(seen.sensitivity[at] - seen.fpr[at] - truth)
        corrected.append(apparent[-1] - sum(best.optimism))
    assert np.mean(apparent) > 0.1
    assert abs(np.mean(corrected)) < np.mean(apparent) / 2


@pytest.mark.parametrize("sign", [1, -1])
def test_zones_are_counted(sign):
    groups = sign * np.arange(1, 11), sign * np.arange(4, 14)
    result = analyse_groups(
        "cutoffs", *groups, direction=DIRECTIONS[sign], edges=[sign * 9, sign * 6]
    )
    grey = tables(result)["Grey zone"].rows
    assert [(row[2].value, row[3].value) for row in grey] == [(1, 4), (5, 5), (4, 1)]
    assert grey[1][1] == ("≥ 5 and < 10" if sign > 0 else "> -10 and ≤ -5")
    assert [result.estimates[f"interval_lr[{i}]"].estimate for i in (1, 2, 3)] == [0.4, 1, 2.5]


@pytest.mark.parametrize("method", ["empirical", "bayesian-bootstrap", "dpm"])
def test_a_target_that_needs_everybody_positive_is_not_reached(method):
    # Every cut-off above 0 misses 8 of the 30 cases.
    groups = [0] * 40 + [1, 2, 3, 4, 5], [0] * 8 + [*range(3, 25)]
    result = analyse_groups("cutoffs", *groups, method=method)
    assert warned(result, "No cut-off reaches a sensitivity of 0.9")
    assert "Grey zone" not in tables(result)
    found = result.estimates
    assert found["cutoff[rule_out]"].text == "Everybody is positive"
    assert rates(found, "[rule_out]")[1:] == (1, 0)
    if method != "dpm":
        assert found["sensitivity_corrected[rule_out]"].estimate == 1
        assert found["specificity_corrected[rule_out]"].estimate == 0


def test_a_target_that_needs_nobody_positive_is_not_reached():
    result = analyse_groups("cutoffs", [1, 2, 3, 9, 9], [4, 5, 9, 9, 9])
    assert warned(result, "No cut-off reaches a specificity of 0.9")
    assert result.estimates["specificity_corrected[rule_in]"].estimate == 1


def test_a_target_is_corrected_as_an_order_statistic():
    # The share of a population above the lowest of 10 values is Beta(10, 1), with mean 10 / 11.
    found = analyse_groups("cutoffs", range(20), np.arange(10) + 14.5, sensitivity=0.95).estimates
    assert found["sensitivity_corrected[rule_out]"].estimate == pytest.approx(10 / 11)
    assert found["specificity_corrected[rule_in]"].estimate == pytest.approx(18 / 21)


def test_a_long_table_keeps_every_cutoff():
    controls, cases = normal_groups(30_000, 1)
    result = analyse_groups("cutoffs", controls, cases, prevalence=0.1, replicates=200)
    cutoff, sensitivity, _, ppv, _ = (
        c.values for c in tables(result)["Every cut-off of marker"].sheet
    )
    assert cutoff.size == 60_000
    assert sensitivity == pytest.approx(stats.norm.sf(cutoff - 1), abs=1e-4)
    found, false = np.mean(cases >= cutoff[12_345]), np.mean(controls >= cutoff[12_345])
    assert ppv[12_345] == pytest.approx(found / (found + 9 * false))
    assert 0.35 < result.estimates["cutoff"].lower < 0.5 < result.estimates["cutoff"].upper < 0.65


def test_the_explorer_recounts():
    (explorer,) = analyse_groups("cutoffs", *TWO_OPTIMA).sections[0].blocks
    rule, _, _, counts, _ = ANALYSES["cutoffs"].explore(explorer.state, {"Cut-off": 4})
    assert rule.text == "Positive if marker ≥ 4: sensitivity 0.500, specificity 0.500."
    assert [[cell.value for cell in row[1:]] for row in counts.rows] == [
        [2, 2, 4],
        [2, 2, 4],
        [4, 4, 8],
    ]


def test_a_yes_no_test_in_words():
    table = table_with(
        marker=["dark", "pale", "dark", "pale", "pale", ""], status=[1, 1, 1, 0, 0, 0]
    )
    with pytest.raises(ChoiceNeeded, match="Positive result"):
        analyse("yes-no", table)
    result = analyse("yes-no", table, test_positive="Dark")
    assert (result.estimates["sensitivity"].estimate, result.n["excluded"]) == (2 / 3, 1)
    assert warned(analyse("yes-no", table, test_positive="pale"), "Check which result")


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("cutoffs", {"cost_ratio": 3}, "Give the Prevalence"),
        ("cutoffs", {"prevalence": 5}, "Prevalence .* must be a number"),
        ("cutoffs", {"replicates": 5}, "at least 200"),
        ("yes-no", {}, "“marker” has 8 different values"),
    ],
)
def test_bad_input_names_its_cause(name, values, message):
    with pytest.raises(InputError, match=message):
        analyse_groups(name, *TWO_OPTIMA, **values)


def test_leaving_out_hopeless_corners_changes_no_interval(monkeypatch):
    # The limits differ only by Monte Carlo error from those found among all corners.
    rng = np.random.default_rng(3)
    groups = rng.normal(size=20_000), rng.normal(1, size=20_000)
    few = analyse_groups("cutoffs", *groups).estimates
    monkeypatch.setattr(optima, "_REACH", 1000)
    every = analyse_groups("cutoffs", *groups).estimates
    for name in ("cutoff[youden]", "cutoff[corner]"):
        assert numbers(few[name]) == pytest.approx(numbers(every[name]), abs=0.03)
