import numpy as np
import pytest
from scipy import optimize, special, stats

from rocdesk.errors import InputError
from rocdesk.models.core.outcomes import Outcomes
from rocdesk.models.decisions import average_precision, rules
from rocdesk.models.prediction import net_benefit
from rocdesk.task import Progress
from tests.support.analyses import (
    POOLED,
    analyse_groups,
    normal_quantiles,
    numbers,
    sample_of,
    warned,
)

QUANTILES = normal_quantiles(300)


def test_average_precision_by_hand():
    # The cases are met at precisions 1/1, 2/2, and (a tie of two with a control) 4/6.
    result = analyse_groups("precision-recall", [1, 2, 3, 5], [3, 3, 6, 7])
    assert result.estimates["average_precision"].estimate == pytest.approx((2 + 2 * 4 / 6) / 4)
    assert warned(result, "only for a cohort")


def test_average_precision_of_a_rare_disease_is_unbiased_covered_and_warned_of():
    # The population's value, by integrating the precision of two normals over the recall.
    recall = (np.arange(100_000) + 0.5) / 100_000
    truth = np.mean(recall / (recall + 99 * stats.norm.cdf(stats.norm.ppf(recall) - 1.19)))
    rng, covered, values = np.random.default_rng(0), [], []
    for seed in range(60):
        seen = rules.observed(sample_of(rng.normal(size=50), rng.normal(1.19, size=50)))
        found, _ = average_precision.estimate(seen, 0.01, 0.95, seed, Progress(), bayesian=True)
        covered.append(found.lower < truth < found.upper)
        values.append(found.estimate)
    # Three simulation errors. The plain sum averages 0.2.
    assert np.mean(values) == pytest.approx(truth, abs=0.016)
    assert np.mean(covered) > 0.89  # two simulation errors below 0.95
    for prevalence, expected in (0.01, True), (0.4, False):
        result = analyse_groups("precision-recall", QUANTILES, QUANTILES + 1, prevalence=prevalence)
        assert warned(result, "far below") == expected


def test_average_precision_of_a_rare_disease_keeps_cases_that_lie_far_beyond_the_controls():
    # Two cases in five are found with no false positive, and the rest at chance: about 0.41.
    recall = (np.arange(100_000) + 0.5) / 100_000
    truth = np.mean(recall / (recall + 99 * np.maximum(recall - 0.4, 0) / 0.6))
    normal = stats.norm.ppf((np.arange(200) + 0.5) / 200)
    cases = normal + 8 * (np.arange(200) % 5 < 2)
    result = analyse_groups("precision-recall", normal, cases, prevalence=0.01)
    # One standard error of a study of this size. Equal spreads in both groups would give 0.22.
    assert result.estimates["average_precision"].estimate == pytest.approx(truth, abs=0.04)


def test_net_benefit_by_hand():
    result = analyse_groups(
        "decision-curve", [0.1, 0.1, 0.2, 0.6], [0.1, 0.2, 0.7, 0.9], risk="given", threshold=0.2
    )
    # Three true and two false positives among eight, at odds of 1 to 4.
    assert result.estimates["net_benefit[threshold=0.2]"].estimate == pytest.approx((3 - 2 / 4) / 8)


@pytest.mark.parametrize("method", POOLED)
def test_every_method_recovers_two_normals(method):
    groups = -QUANTILES, -QUANTILES - 1.5
    values = {"method": method, "direction": "lower", "prevalence": 0.2}
    recall = (np.arange(5000) + 0.5) / 5000
    truth = np.mean(recall / (recall + 4 * stats.norm.cdf(stats.norm.ppf(recall) - 1.5)))
    value, lower, upper = numbers(
        analyse_groups("precision-recall", *groups, **values).estimates["average_precision"]
    )
    assert value == pytest.approx(truth, abs=0.015)  # under half a standard error
    assert lower < truth < upper < lower + 0.2
    # Where the threshold is the prevalence, the rule is Youden's.
    truth = 0.2 * (2 * stats.norm.cdf(0.75) - 1)
    value, lower, upper = numbers(
        analyse_groups("decision-curve", *groups, **values).estimates["net_benefit[threshold=0.2]"]
    )
    assert value == pytest.approx(truth, abs=0.003)
    assert lower < truth < upper < lower + 0.04


def test_logistic_regression_matches_a_general_optimiser():
    rng = np.random.default_rng(0)
    controls, cases = rng.lognormal(size=60), rng.lognormal(1, size=20)

    pooled = np.append(controls, cases)
    scores = stats.norm.ppf((stats.rankdata(pooled) - 0.5) / 80)

    def deviance(line):
        return (
            -special.log_expit(line[0] + line[1] * scores[60:]).sum()
            - special.log_expit(-line[0] - line[1] * scores[:60]).sum()
        )

    intercept, slope = optimize.minimize(deviance, [0, 0]).x
    risks = np.array([0.2, 0.6])
    sample = sample_of(controls, cases)
    outcomes = Outcomes.known(np.arange(sample.size) >= sample.controls.size)
    cutoffs = net_benefit.logistic_cutoffs(
        sample, np.concatenate(sample.groups), outcomes, risks, 0.25
    )
    at = np.interp(cutoffs, np.sort(pooled), np.sort(scores))
    assert special.expit(intercept + slope * at) == pytest.approx(risks, abs=1e-5)


@pytest.mark.parametrize("sign", [1, -1])
def test_skewness_does_not_change_the_net_benefit(sign):
    groups = normal_quantiles(300), normal_quantiles(100) + 1.2
    direction = "higher" if sign > 0 else "lower"
    plain = analyse_groups("decision-curve", *groups).estimates
    skewed = analyse_groups(
        "decision-curve", *(sign * np.exp(2 * each) for each in groups), direction=direction
    ).estimates
    assert skewed == plain
    # The population's best rule, where the likelihood ratio is 3 × 0.3 / 0.7.
    cutoff = 0.6 + np.log(9 / 7) / 1.2
    truth = stats.norm.sf(cutoff - 1.2) / 4 - 3 / 4 * stats.norm.sf(cutoff) * 3 / 7
    # One case more or less is worth 1 / 400.
    assert skewed["net_benefit[threshold=0.3]"].estimate == pytest.approx(truth, abs=1 / 400)


def test_an_outlier_counts_only_as_the_highest_value():
    far, near = (
        analyse_groups("decision-curve", [*range(1, 30), top], range(25, 55)).estimates
        for top in (2000, 55)
    )
    assert far == near
    # By counting: each cut-off from 25 to 30 gains 24 true positives more than false ones.
    assert far["net_benefit[threshold=0.5]"].estimate == pytest.approx(24 / 60)


@pytest.mark.parametrize("method", POOLED)
def test_risks_beyond_the_data_treat_all_or_none(method):
    found = analyse_groups(
        "decision-curve", QUANTILES, QUANTILES + 0.1, method=method, prevalence=0.5,
        threshold=[0.2, 0.8],
    ).estimates  # fmt: skip
    # Net benefits; then, per 100, treating none at 0.8 avoids 50 - 50 / 4.
    assert [each.estimate for each in found.values()] == pytest.approx([0.5 - 0.5 / 4, 0, 0, 37.5])


@pytest.mark.parametrize(
    ("cases", "values", "message"),
    [
        ([2, 5], {"risk": "given"}, "runs from 1 to 5"),
        ([4, 5], {}, "do not overlap"),
        ([2, 5], {"direction": "lower"}, "Direction"),
    ],
)
def test_bad_input_names_its_cause(cases, values, message):
    with pytest.raises(InputError, match=message):
        analyse_groups("decision-curve", [1, 3], cases, **values)
