"""The analysis without a gold standard, as a user meets it."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy import optimize, special, stats

from benchmarks.populations.latent import ACCURACY, REFERENCE, STUDIES, Study
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.models.latent.beliefs import Belief
from rocdesk.results.tree import NewColumn
from tests.analyses.test_writeups import check_prose
from tests.support.analyses import (
    normal_quantiles,
    pair_scores,
    shared_path,
    shared_table,
    tables,
    warned,
)

SHORT = {"chains": 2, "draws": 400, "burn_in": 150}
TWO_PEAKS = np.append(normal_quantiles(280), normal_quantiles(120) + 6)


def analyse(data, **values):
    table = data if isinstance(data, Table) else Table("data", pd.DataFrame(data))
    return ANALYSES["no-gold-standard"].job(table, {"marker": "marker", **values}).run()


def covers(result, key, truth):
    return result.estimates[key].lower <= truth <= result.estimates[key].upper


def new_column(result):
    blocks = (block for section in result.sections for block in section.blocks)
    return next(block for block in blocks if isinstance(block, NewColumn))


def frame(size=300, apart=1.5):
    return Study(apart).frame(size, np.random.default_rng(0))


@settings(max_examples=30, deadline=None)
@given(st.floats(0, 1), st.floats(0.06, 0.94))
def test_a_belief_gives_the_beta_distribution_that_it_describes(mode, bound):
    if abs(mode - bound) > 0.002:
        a, b = Belief(mode, bound).shapes
        assert (a - 1) / (a + b - 2) == pytest.approx(mode, abs=1e-9)
        assert stats.beta(a, b).cdf(bound) == pytest.approx(0.95 if bound > mode else 0.05)


def test_a_known_truth_is_recovered():
    study = STUDIES["A fifth verified"]
    result = analyse(study.table(5000, np.random.default_rng(3)), **study.options, level=0.99)
    for key, truth in zip(("auc", "prevalence"), study.truth(), strict=True):
        assert covers(result, key, truth) and result.estimates[key].standard_error < 0.035
    assert result.details["converged"] and not result.warnings
    check_prose(result)


def test_a_reference_test_leaves_the_doubt_of_its_priors():
    """Against an imperfect reference, the AUC's excess over one half shrinks by PPV + NPV - 1."""
    data, rng = frame(5000), np.random.default_rng(0)
    positive = data.test.mean()
    apparent = stats.mannwhitneyu(*(data.marker[data.test == each] for each in (1, 0))).statistic
    apparent /= positive * (1 - positive) * len(data) ** 2

    def corrected(sensitivity, specificity):
        prevalence = (positive + specificity - 1) / (sensitivity + specificity - 1)
        shrunk = prevalence * (sensitivity / positive - (1 - sensitivity) / (1 - positive))
        return 0.5 + (apparent - 0.5) / shrunk

    priors = [rng.beta(*Belief(*each).shapes, 20_000) for each in ((0.88, 0.75), (0.9, 0.8))]
    areas = corrected(*priors)
    areas = areas[(areas > 0.5) & (areas < 1)]
    result = analyse(data, **REFERENCE, chains=2, draws=1000)
    auc = result.estimates["auc"]
    assert auc.estimate == pytest.approx(areas.mean(), abs=areas.std() / 2)
    assert auc.standard_error == pytest.approx(areas.std(), rel=0.25)
    assert all(covers(result, f"reference_{key}", truth) for key, truth in ACCURACY.items())
    told = float(re.search(r"the AUC would be about (\S+) lower", result.findings)[1])
    assert told == pytest.approx(corrected(0.86, 0.88) - corrected(0.89, 0.91), abs=0.01)
    check_prose(result)


def test_an_auc_that_could_be_anything_is_no_finding():
    """Nobody is ill: the reference's positives are the false ones that its prior expects."""
    rng = np.random.default_rng(0)
    data = {"marker": rng.exponential(size=1000), "test": 1 * (rng.random(1000) < 0.04)}
    result = analyse(data, **REFERENCE)  # a short run finds this for only half of the seeds
    assert warned(result, "add little to the prior for the AUC")
    assert "largely the prior" in result.summary and "AUC was" not in result.findings


def test_covariates_have_their_effects():
    """With every status known, the odds ratio is that of a logistic regression."""
    study = STUDIES["Reference and both covariates"]
    data = study.frame(1500, np.random.default_rng(3))
    result = analyse(data, **study.options, verified="ill", **SHORT)
    odds, controls, _ = (key for key in result.estimates if "age:" in key)
    design = np.vander(2 * data.age.rank(pct=True) - 1, 4)
    slopes = optimize.root(lambda b: (data.ill - special.expit(design @ b)) @ design, np.zeros(4)).x
    low, high = np.polyval(slopes, [-0.5, 0.5])
    assert result.estimates[odds].estimate == pytest.approx(np.exp(high - low), rel=0.05)
    quartiles = 2 * stats.norm.ppf(0.75)
    assert result.estimates[controls].estimate == pytest.approx(study.shift * quartiles, abs=0.25)
    check_prose(result)


@pytest.mark.parametrize(("direction", "share"), [("higher", 0.3), ("lower", 0.7)])
def test_the_direction_names_the_classes(direction, share):
    """Classes so far apart are as good as observed, so the prevalence has a beta posterior."""
    result = analyse({"marker": TWO_PEAKS}, direction=direction)
    exact, prevalence = (
        stats.beta(1 + 400 * share, 401 - 400 * share),
        result.estimates["prevalence"],
    )
    assert prevalence.estimate == pytest.approx(exact.mean(), abs=0.005)
    assert prevalence.standard_error == pytest.approx(exact.std(), rel=0.15)
    assert result.draws["auc"].min() > 0.9 and 2 < result.estimates["cutoff"].estimate < 4
    assert result.details["identified_by"] == ["trough"] and warned(result, "can check neither")


def test_wild_values_and_a_detection_limit_change_little():
    marker = np.append(np.exp(TWO_PEAKS).clip(min=0.3), [1e15, 0.0])
    result = analyse({"marker": marker})
    assert result.estimates["prevalence"].estimate == pytest.approx(0.3, abs=0.01)
    assert result.estimates["auc"].lower > 0.97 and result.details["converged"]


def partly_verified(marker_of, seed, size=2000):
    """A study in which 15% are verified, at random."""
    rng = np.random.default_rng(seed)
    ill = rng.random(size) < 0.3
    marker = marker_of(ill, rng)
    return pd.DataFrame({"marker": marker, "known": np.where(rng.random(size) < 0.15, ill, np.nan)})


def verified_area(data):
    return pair_scores(*(data.marker[data.known == status].to_numpy() for status in (0, 1))).mean()


@pytest.mark.parametrize(("direction", "sign"), [("higher", 1), ("lower", -1)])
def test_neither_the_unit_nor_the_code_for_an_undetected_result_matters(direction, sign):
    data = partly_verified(lambda ill, rng: rng.normal(10 + 1.5 * ill), 0)
    found = [
        analyse(
            data.assign(marker=sign * unit * data.marker.where(data.marker > 10.2, code)),
            verified="known",
            direction=direction,
            **SHORT,
        ).estimates["auc"]
        for unit, code in ((1, 0), (2.0**-30, 5.1))
    ]
    assert found[0].estimate == pytest.approx(found[1].estimate, abs=1e-9)
    area = verified_area(data.assign(marker=data.marker.clip(lower=10.2)))
    assert found[0].estimate == pytest.approx(area, abs=found[0].standard_error)


@pytest.mark.parametrize(
    "marker_of",
    [
        lambda ill, rng: rng.lognormal(np.where(rng.random(ill.size) < 0.03, 6, 0.7 * ill), 0.5),
        lambda ill, rng: rng.standard_t(3, ill.size) + 2 * ill,
    ],
    ids=["wild values", "long tails"],
)
def test_the_tails_of_the_unverified_do_not_overrule_the_verified(marker_of):
    """Subjects verified at random give an unbiased AUC, with a standard error of about 0.025."""
    studies = [partly_verified(marker_of, seed) for seed in range(3)]
    errors = [
        analyse(data, verified="known", **SHORT).estimates["auc"].estimate - verified_area(data)
        for data in studies
    ]
    assert abs(np.mean(errors)) < 0.025


def test_a_rare_class_is_not_lost_in_an_open_interval():
    marker = np.append(normal_quantiles(1960), normal_quantiles(40) + 8)
    result = analyse({"marker": marker}, **SHORT)
    assert result.estimates["prevalence"].estimate == pytest.approx(0.02, abs=0.003)
    assert np.abs(new_column(result).values - (marker > 4.5)).sum() < 3


def test_verification_may_follow_the_marker():
    """Against the estimates that weight each verified subject by the inverse of that chance."""
    rng = np.random.default_rng(0)
    ill = rng.random(4000) < 0.2
    marker = rng.lognormal(1.2 * ill)
    chances = np.where(marker > 2.5, 0.8, 0.05)
    known = np.where(rng.random(4000) < chances, ill, np.nan)
    controls, cases = ((known == status) / chances for status in (0, 1))
    area = (cases @ (marker[:, None] > marker) @ controls) / cases.sum() / controls.sum()
    result = analyse({"marker": marker, "known": known}, verified="known", **SHORT)
    for key, weighted in (("auc", area), ("prevalence", cases.sum() / (cases + controls).sum())):
        found = result.estimates[key]
        assert found.estimate == pytest.approx(weighted, abs=found.standard_error)
    assert "extrapolated" not in result.findings
    known[marker < 2.5] = np.nan
    result = analyse({"marker": marker, "known": known}, verified="known", **SHORT)
    assert warned(result, "subjects with marker below 2.5") and "extrapolated" in result.findings


def heaped(rng):
    pressure = rng.normal(80, 10, 1000)
    return np.where(rng.random(1000) < 0.6, pressure.round(-1), 2 * (pressure / 2).round())


@pytest.mark.parametrize(
    "population",
    [
        lambda rng: rng.exponential(size=60),
        lambda rng: rng.random(60),
        lambda rng: rng.lognormal(0, 0.5, 1000) * (rng.random(1000) > 0.04),
        heaped,
    ],
    ids=["skewed", "flat", "a few zeros", "round numbers preferred"],
)
def test_one_population_is_never_split(population):
    for seed in range(3):
        with pytest.raises(InputError, match="does not show two separate peaks"):
            analyse({"marker": population(np.random.default_rng([60, seed + 2]))})


def test_two_overlapping_bells_are_told_apart_and_the_assumption_is_stated():
    marker = np.append(normal_quantiles(560), normal_quantiles(240) + 3.2)
    result = analyse({"marker": marker}, **SHORT)
    assert covers(result, "auc", stats.norm.cdf(3.2 / 2**0.5)) and covers(result, "prevalence", 0.3)
    assert "This assumes" in result.summary and not result.details["poor_fit"]


def test_chance_seldom_hides_two_bells():
    """In a few samples one skewed bell fits nearly as well, and refusing them is right."""
    study, refused = STUDIES["Two bells, 800 subjects"], 0
    for seed in range(20):
        try:
            analyse(study.table(800, np.random.default_rng(seed)), chains=1, draws=20, burn_in=5)
        except InputError:
            refused += 1
    assert refused <= 2


def test_a_shallow_trough_is_no_bar_where_two_classes_fit_decisively_better():
    marker = np.append(normal_quantiles(1400), normal_quantiles(600) + 2.7)
    result = analyse({"marker": marker}, **SHORT)
    assert result.details["identified_by"] == ["shape"] and "Jones and Pewsey" in result.methods
    assert result.estimates["prevalence"].estimate == pytest.approx(0.3, abs=0.03)


def test_covariate_specific_curves_follow_a_known_truth():
    """Cases lie 1 standard deviation above the controls among women, and 2.5 among men."""
    rng = np.random.default_rng(1)
    ill, male = rng.random((2, 1500)) < 0.4
    data = {
        "marker": rng.normal(male + ill * np.where(male, 2.5, 1)),
        "sex": np.where(male, "m", "f"),
        "known": np.where(rng.random(1500) < 0.5, ill, np.nan),
    }
    result = analyse(data, verified="known", marker_covariate="sex", **SHORT)
    for sex, gap in (("f", 1), ("m", 2.5)):
        found = result.estimates[f"auc[sex={sex}]"]
        assert found.estimate == pytest.approx(
            stats.norm.cdf(gap / 2**0.5), abs=3 * found.standard_error
        )
        assert found.standard_error < 0.03


def test_against_rocwogs():
    """ROCwoGS 1.0: NPROCwoGS(score, 20, 4000, 0.95), with its loop over the bins mended.

    Like is compared with like: it had uniform priors on the rates, and its free bins are matched
    by a loose tree.
    """
    data = pd.read_csv(shared_path("rocwogs_score.csv"))
    data = data.assign(marker=data.t, test=1.0 * (data.r >= 3))
    loose = {"tree_weight": 0.25, "levels": 6}
    result = analyse(data, reference="test", risk_covariate="Group", **loose, **SHORT)
    prevalence = np.average([0.0663, 0.0119, 0.0230], weights=data.groupby("Group").size())
    theirs = {
        "auc": 0.8475,
        "prevalence": prevalence,
        "reference_sensitivity": 0.9160,
        "reference_specificity": 0.9969,
    }
    assert all(covers(result, key, value) for key, value in theirs.items())


def test_probabilities_belong_to_their_rows():
    marker = np.random.default_rng(0).permutation(np.append(TWO_PEAKS, [np.nan] * 9))
    known = np.where(np.arange(marker.size) % 20 == 0, marker > 3, np.nan)
    table = Table("data", pd.DataFrame({"marker": marker, "known": known}))
    result = analyse(table.subset(np.arange(marker.size) >= 30), verified="known", **SHORT)
    column = new_column(result)
    assert column.rows.tolist() == [i for i in np.flatnonzero(~np.isnan(marker)) if i >= 30]
    assert np.abs(column.values - (marker[column.rows] > 3)).mean() < 0.01
    verified = column.rows % 20 == 0
    assert np.array_equal(column.values[verified], known[column.rows[verified]])
    assert np.array_equal(tables(result)["Each subject"].sheet[0].values, column.rows + 1)


def test_verified_cases_alone_need_no_coding():
    known = np.where(TWO_PEAKS > 7, "yes", None)
    result = analyse({"marker": TWO_PEAKS, "known": known}, verified="known", **SHORT)
    assert (result.n["verified_cases"], result.n["verified_controls"]) == ((TWO_PEAKS > 7).sum(), 0)


def test_a_useless_marker_is_not_made_to_look_good():
    data = frame(600).assign(marker=np.random.default_rng(1).lognormal(size=600))
    for values in (REFERENCE, {"verified": "known"}):
        auc = analyse(data, **values, **SHORT).estimates["auc"]
        assert auc.lower < 0.5 < auc.upper and auc.estimate == pytest.approx(0.5, abs=0.1)


def test_a_covariate_of_risk_stands_in_for_priors_on_the_reference():
    table = Study(1.5, risk=1.5).table(600, np.random.default_rng(0))
    result = analyse(table, reference="test", risk_covariate="age", level=0.99, **SHORT)
    assert result.details["identified_by"] == ["risk"]
    assert all(covers(result, f"reference_{key}", truth) for key, truth in ACCURACY.items())


def test_a_wrong_direction_is_pointed_out():
    result = analyse(frame(), **REFERENCE, direction="lower", **SHORT)
    assert result.estimates["auc"].upper < 0.5 and warned(result, "cases tend to have higher")


def test_a_prior_is_not_presented_as_a_finding():
    result = analyse({"marker": TWO_PEAKS}, likely_prevalence=0.3, prevalence_bound=0.31, **SHORT)
    assert warned(result, "add little to the prior for the prevalence")
    assert "largely the prior" in result.summary and "prevalence was" not in result.findings
    assert "most likely 30%, 95% sure below 31%" in result.methods


def test_a_prior_that_the_data_contradict_is_named():
    result = analyse({"marker": TWO_PEAKS}, likely_prevalence=0.03, prevalence_bound=0.1, **SHORT)
    assert warned(result, "contradict your prior on the prevalence")


ONE_PEAK = frame().assign(
    marker=np.random.default_rng(0).permutation(np.exp(normal_quantiles(300))),
    cut=lambda data: 1.0 * (data.marker > 1),
    limited=lambda data: data.marker.clip(lower=0.7),
    sex=np.arange(300) % 2,
    by_sex=lambda data: np.log(data.marker) + 6 * data.sex,
    few=lambda data: np.where(data.marker < 0.25, 1, np.nan),
    rating=np.arange(300) % 4,
    months=lambda data: 12 * data.age,
    same=1.0,
)
REFUSALS = [
    ({}, "does not show two separate peaks"),
    ({"likely_prevalence": 0.3, "prevalence_bound": 0.5}, "come from the priors"),
    ({"marker": "limited"}, "does not show two separate peaks"),
    ({"marker": "by_sex", "marker_covariate": "sex"}, "once its covariates are allowed for"),
    ({"risk_covariate": "age"}, "no second test shows"),
    ({"reference": "test"}, "own accuracy is unknown"),
    ({**REFERENCE, "reference": "cut"}, "is a cut-off on"),
    ({"reference": "rating"}, "4 different values"),
    ({"reference": "test", "reference_positive": "yes"}, "--reference-positive"),
    ({"verified": "few"}, "Check the direction"),
    ({"marker": "rating"}, "only 4 different values"),
    ({"verified": "marker"}, "two roles"),
    ({"risk_covariate": ["age", "months"]}, "determined by the covariates before it"),
    ({"marker_covariate": "same"}, "same for every subject"),
    ({"likely_prevalence": 0.3}, "needs both"),
    ({"likely_prevalence": 0.3, "prevalence_bound": 0.3}, "too close"),
    ({"likely_prevalence": 0.3, "prevalence_bound": 0.99}, "too far"),
    ({**REFERENCE, "reference": None}, "none is chosen"),
    ({**REFERENCE, "likely_sensitivity": 0.05, "sensitivity_bound": 0.2}, "tossing a coin"),
]


@pytest.mark.parametrize(("values", "words"), REFUSALS)
def test_refusals_name_their_cause(values, words):
    with pytest.raises(InputError, match=words):
        analyse(ONE_PEAK, **values)


@settings(max_examples=10, deadline=None, derandomize=True, phases=[Phase.generate])
@given(
    st.lists(
        st.floats(-1e30, 1e30).map(lambda x: round(x, 20)), min_size=5, max_size=30, unique=True
    ),
    st.sampled_from([30, 60, 2000]),
    st.integers(0, 29),
    st.sampled_from(["higher", "lower"]),
)
def test_odd_markers_give_a_result(values, ties, tied, direction):
    marker = np.array(values + [values[tied % len(values)]] * ties)
    data = {"marker": marker, "known": np.arange(marker.size) % 2}
    result = analyse(data, verified="known", direction=direction, chains=1, burn_in=30, draws=40)
    assert np.isfinite([each.estimate for each in result.estimates.values()]).all()
    assert 0 <= result.estimates["auc"].lower <= result.estimates["auc"].upper <= 1


def test_a_value_far_off_the_axis_does_not_upset_the_histogram():
    marker = np.append([-1e30, -5e29, 6e16, 1e7], np.arange(60) % 8)
    result = analyse({"marker": marker, "known": np.arange(64) % 2}, verified="known", **SHORT)
    assert result.estimates["auc"].lower < 0.5 < result.estimates["auc"].upper


def test_limits_on_size():
    with pytest.raises(InputError, match="at least 30 subjects"):
        analyse(frame(29))
    with pytest.raises(InputError, match="at most 50,000"):
        analyse(frame(50_001), risk_covariate="age")


@pytest.mark.parametrize(
    ("marker", "laboratory"), [("parvouml", "parvo_res"), ("VZVmUIml", "vzv_res")]
)
def test_serology_agrees_with_the_laboratory(marker, laboratory):
    """The laboratory's cut-offs are no gold standard, but should be within a few points."""
    table = shared_table("serology_parvo_vzv")
    result = analyse(table, marker=marker)
    assert result.details["converged"] and result.estimates["auc"].lower > 0.97
    share = np.nanmean(table.numbers(laboratory))
    assert result.estimates["prevalence"].estimate == pytest.approx(share, abs=0.03)
    with pytest.raises(InputError, match="is a cut-off on"):
        analyse(table, marker=marker, reference=laboratory)


@pytest.mark.parametrize(
    ("file", "marker", "area"),  # the empirical areas of the data's SOURCES.md
    [("diabetes_cairo", "marker", 0.8928), ("segfr_lung", "neg_log_segfr", 0.7903)],
)
def test_real_data_with_most_of_the_status_hidden(file, marker, area):
    data = pd.read_csv(shared_path(f"{file}.csv"))
    found = []
    for third in range(3):  # together the thirds hold every status, so their errors cancel
        data["known"] = data.status.where(data.index % 3 == third)
        result = analyse(data, marker=marker, verified="known", **SHORT if third else {})
        assert third or result.details["converged"]
        found.append([result.estimates[key].estimate for key in ("auc", "prevalence")])
    assert np.mean(found, axis=0) == pytest.approx([area, data.status.mean()], abs=0.03)
    with pytest.raises(InputError, match="cannot tell cases from controls"):
        analyse(data, marker=marker, risk_covariate="age")


def test_verifying_by_the_marker_is_no_poor_fit():
    rng = np.random.default_rng(1)
    status = rng.random(800) < 0.35
    marker = 1.5 * status + rng.standard_normal(800)
    known = np.where(rng.random(800) < np.where(marker > 0.7, 0.9, 0.15), status, np.nan)
    result = analyse({"marker": marker, "known": known}, verified="known", **SHORT)
    assert not result.details["poor_fit"]
