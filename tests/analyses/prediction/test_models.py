"""`added-value` and `risk-score`. R's values are from R 4.2.2, with `glm` run to 1e-14."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq, linprog, minimize
from scipy.special import expit
from scipy.stats import chi2, norm

from rocdesk.data.editing import edits
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import subjects
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.kernels.prediction import logistic as fitting
from rocdesk.kernels.prediction import performance
from rocdesk.models.prediction import logistic
from rocdesk.project.saved_columns import offers
from rocdesk.resources import FOLDER
from tests.support.analyses import (
    analyse,
    numbers,
    pair_scores,
    shared_table,
    table_with,
    tables,
    warned,
)

CIRRHOSIS = FOLDER / "examples" / "biliary_cirrhosis.csv"
ASAH = {"base": ["wfns", "age"], "marker": "s100b", "status": "outcome", "positive": "Poor"}
CURVED = {"base": ["age", "sex", "stage"], "marker": "bili", "status": "died"}
CURVED |= {"spline": "age", "categorical": "stage", "log": "bili", "replicates": 50}
SEPARATED = {"z": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8], "marker": range(1, 13)}
SEPARATED |= {"status": [0] * 6 + [1] * 6}


def simulated(size, effect, seed):
    rng = np.random.default_rng(seed)
    age, marker = rng.normal(size=(2, size))
    status = rng.random(size) < expit(age + effect * marker - 0.7)
    return pd.DataFrame({"age": age, "marker": marker, "status": status * 1})


def added(frame, **values):
    return analyse("added-value", Table("simulated", frame), **{"base": "age", **values})


def test_asah_as_glm_has_it():
    """The profile's limits are the roots of refits with s100b as an offset."""
    found = analyse("added-value", shared_table("asah"), **ASAH).estimates
    test, ratio = found["likelihood_ratio"], found["odds_ratio[s100b]"]
    assert (test.estimate, test.p_value) == pytest.approx((1.09568621, 0.295214754), abs=1e-7)
    assert np.log(numbers(ratio)) == pytest.approx([1.39640388, -1.05811526, 4.3576792], abs=1e-6)
    assert ratio.p_value == pytest.approx(test.p_value)
    assert found["odds_ratio[s100b,per=0.1]"].estimate == pytest.approx(ratio.estimate**0.1)
    assert [x.p_value for name, x in found.items() if "auc" in name] == [None] * 9


def test_classical_odds_ratios_are_walds():
    result = analyse("added-value", shared_table("asah"), **ASAH, intervals="classical")
    ratio = result.estimates["odds_ratio[s100b]"]
    limits = 1.39640388 + norm.ppf([0.5, 0.025, 0.975]) * 1.41390886
    assert [*np.log(numbers(ratio)), ratio.p_value] == pytest.approx(
        [*limits, 0.323339061], abs=1e-6
    )


def test_a_curve_categories_and_a_logarithm_as_rms_has_them():
    """glm(y ~ rcs(age, c(36, 51, 65)) + sex + factor(stage) + log(bili), binomial)."""
    result = analyse("added-value", subjects(read(CIRRHOSIS).dataset), **CURVED)
    found = result.estimates
    assert found["likelihood_ratio"].estimate == pytest.approx(86.7221067, abs=1e-6)
    keys = ("sex", "stage=2", "stage=3", "stage=4", "bili,doubling")
    ratios = np.log([found[f"odds_ratio[{key}]"].estimate for key in keys]) / [
        1,
        1,
        1,
        1,
        np.log(2),
    ]
    assert ratios == pytest.approx(
        [0.404886945, 0.919383473, 1.08599286, 1.71653665, 1.18064068], abs=1e-6
    )
    ((_, saved),) = offers(result)
    assert saved.values[:3] == pytest.approx([0.94472874, 0.286710368, 0.676104121], abs=1e-7)
    assert "knots at 36, 51 and 65" in result.methods


def test_the_formula_pasted_into_a_column_gives_the_saved_risks():
    dataset = read(CIRRHOSIS).dataset
    result = analyse("added-value", subjects(dataset), **CURVED)
    ((_, saved),) = offers(result)
    pasted = (
        edits.add_computed(dataset, "score", result.details["formulas"]["logistic"])
        .column("score")
        .numbers
    )
    assert np.flatnonzero(~np.isnan(pasted)).tolist() == saved.rows.tolist()
    assert logistic.log_odds(saved.values) == pytest.approx(pasted[saved.rows], abs=0.002)


def test_optimism_as_rms_has_it():
    """validate(lrm(...), B = 3000). Four Monte Carlo errors of the difference are allowed."""
    markers = ["npreg", "glu", "bp", "skin", "bmi", "ped", "age"]
    table = shared_table("pima")
    found = analyse("risk-score", table, marker=markers, status="type", replicates=3000).estimates
    assert found["apparent_auc"].estimate == pytest.approx(0.5 + 0.7194875467 / 2, abs=1e-9)
    assert found["apparent_brier"].estimate == pytest.approx(0.1415038423, abs=1e-9)
    for name, value in {
        "auc": 0.5 + 0.70225329 / 2,
        "slope": 0.94565971,
        "brier": 0.14718384,
    }.items():
        error = found[name].standard_error * (2 / 3000) ** 0.5
        assert found[name].estimate == pytest.approx(value, abs=4 * error), name


def test_separation_gets_firths_penalty_and_says_so():
    """brglm2's MPL_Jeffreys gives the coefficients; SciPy maximises for the test and a limit."""
    result = analyse("added-value", table_with(**SEPARATED), base="z")
    found = result.estimates
    ratios = np.log([found[f"odds_ratio[{name}]"].estimate for name in ("z", "marker")])
    assert ratios == pytest.approx([-0.252224548, 0.896781866], abs=1e-6)
    assert warned(result, "Firth") and "Firth, 1993" in result.methods
    design, y = (
        np.array([np.ones(12), SEPARATED["z"], SEPARATED["marker"]]).T,
        np.array(SEPARATED["status"]),
    )

    def loss(coefficients):
        risks = expit(design @ coefficients)
        penalty = np.linalg.slogdet(design.T * risks * (1 - risks) @ design)[1]
        return 2 * np.logaddexp(0, (1 - 2 * y) * (design @ coefficients)).sum() - penalty

    def statistic(slope):
        held = minimize(lambda x: loss([*x, slope]), [-6.5 * slope, 0], tol=1e-10).fun
        return held - loss([-4.51601857, *ratios])

    assert found["likelihood_ratio"].estimate == pytest.approx(statistic(0), abs=1e-6)
    lower = brentq(lambda slope: statistic(slope) - chi2.ppf(0.95, 1), 0, 0.8)
    assert np.log(found["odds_ratio[marker]"].lower) == pytest.approx(lower, abs=1e-5)
    ((_, saved),) = offers(result)
    assert saved.values.mean() == pytest.approx(0.5)


@given(st.integers(0, 10**6), st.integers(8, 25))
def test_separation_is_found_where_a_linear_programme_finds_it(seed, size):
    """Konis (2007): some direction moves every subject the right way, and one of them strictly."""
    rng = np.random.default_rng(seed)
    terms = np.array([rng.normal(size=size).round(1), np.arange(size) % 3 == 0], float)
    status = np.append([0, 1], rng.random(size - 2) < expit(2 * terms[0, 2:] + terms[1, 2:]))
    signed = np.vstack([np.ones(size), terms]).T * (2 * status[:, None] - 1)
    moved = -linprog(-signed.sum(axis=0), -signed, np.zeros(size), bounds=(-1, 1)).fun
    assert logistic.fit(terms, status).firth == (moved > 1e-7)


@given(st.integers(0, 10**6))
def test_a_resample_is_fitted_and_judged_as_its_rows_would_be(seed):
    rng = np.random.default_rng(seed)
    terms = np.array([rng.normal(size=40).round(), np.arange(40) < 2], float)
    status = (np.arange(40) % 3 == 0) * 1.0
    whole, counts = logistic.fit(terms, status), rng.multinomial(40, np.full(40, 1 / 40), 1) * 1.0
    rows, scores = np.repeat(np.arange(40), counts[0].astype(int)), np.empty((1, 40))
    fitting.refit(whole.design, status, whole.coefficients, counts, scores)
    shown = np.ptp(terms[:, rows], axis=1) > 0  # a category that was not drawn has no effect
    plain = logistic.fit(terms[shown][:, rows], status[rows])
    assert scores[0, rows] == pytest.approx(plain.scores(), abs=1e-3)
    found, drawn, ill = np.empty((1, 3)), scores[0, rows].round(10), status[rows] > 0
    performance.measure(scores, scores.argsort(), status, counts, np.array([-0.75]), found)
    benefit = ((drawn >= -0.75) * np.where(ill, 1, -np.exp(-0.75))).mean()
    by_hand = (
        pair_scores(drawn[~ill], drawn[ill]).mean(),
        ((expit(drawn) - ill) ** 2).mean(),
        benefit,
    )
    assert found[0] == pytest.approx(by_hand, abs=1e-8)


def test_a_noise_marker_gains_nothing_on_average():
    found = [added(simulated(120, 0, seed), replicates=50).estimates for seed in range(60)]
    apparent, corrected = (
        np.mean([x[key].estimate for x in found]) for key in ("apparent_auc_gain", "auc_gain")
    )
    assert corrected < 0 < apparent


def test_reclassification_by_counting():
    frame = simulated(300, 1, 1).assign(held=np.arange(300) % 2)
    result = added(frame, reclassify="0.3", validate_in="held = 1")
    own, other = frame[frame.held == 0], frame[frame.held == 1]
    before, after = (
        expit(
            logistic.fit(own[x].to_numpy().T, own.status.to_numpy()).scores(other[x].to_numpy().T)
        )
        for x in (["age"], ["age", "marker"])
    )
    moved, ill, found = (after >= 0.3) * 1 - (before >= 0.3), other.status == 1, result.estimates
    assert found["nri"].estimate == pytest.approx(moved[ill].mean() - moved[~ill].mean())
    assert found["idi"].estimate == pytest.approx(
        (after - before)[ill].mean() - (after - before)[~ill].mean()
    )
    counts = tables(result)["Cases: reclassification"].rows
    assert (counts[0][2].value, counts[1][1].value) == (
        (moved[ill] > 0).sum(),
        (moved[ill] < 0).sum(),
    )
    assert all(x.p_value is None for name, x in found.items() if "nri" in name or "idi" in name)
    assert found["auc"].estimate == pytest.approx(pair_scores(after[~ill], after[ill]).mean())
    benefit = (moved * np.where(ill, 1, -0.3 / 0.7)).mean()
    assert found["net_benefit_gain[threshold=0.3]"].estimate == pytest.approx(benefit)
    assert "nri" not in added(frame).estimates


def test_neither_the_order_of_rows_nor_the_units_change_anything():
    frame = simulated(150, 0.5, 2)
    first, second = (added(x).estimates for x in (frame, frame[::-1].assign(age=frame.age * 1e6)))
    for name in ("likelihood_ratio", "auc_gain", "brier", "odds_ratio[marker]"):
        assert numbers(second[name]) == pytest.approx(numbers(first[name]))


def test_a_case_control_study_gets_no_risks():
    result = added(simulated(150, 0.5, 2), design="case-control")
    assert not [name for name in result.estimates if "brier" in name or "benefit" in name]
    assert [each.name for _, each in offers(result)] == ["model_score"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"base": ["age", "site"]}, "terms, more than 13 cases allow"),
        ({"base": ["age", "twice"]}, "“twice” follows from the variables before it"),
        ({"base": "same"}, "“same” is the same in all"),
        ({"base": "marker"}, "two roles"),
        ({"log": "marker"}, "no logarithm .* in row"),
        ({"log": "site"}, "not in the model"),
        ({"log": "age", "spline": "age"}, "two forms"),
        ({"base": "rare", "spline": "rare", "knots": 4}, "too few different values"),
        ({"per": "age"}, "as in age=10"),
        ({"per": "age=-1"}, "must be a number"),
        (
            {"base": "rare", "categorical": "rare", "validate_in": 'site = "e"'},
            "“rare” is “2” in row 40.*no weight",
        ),
        ({"reclassify": "0.2", "design": "case-control"}, "no risks"),
    ],
)
def test_bad_input_names_its_cause(values, words):
    frame = simulated(42, 0, 1).assign(status=[1] * 13 + [0] * 29, site=list("abcdefg") * 6, same=1)
    frame = frame.assign(twice=2 * frame.age, rare=[0, 1] * 19 + [0, 2, 0, 1])
    with pytest.raises(InputError, match=words) as refusal:
        added(frame, **values)
    assert not isinstance(refusal.value, ChoiceNeeded)


@pytest.mark.parametrize("seed", range(5))
def test_a_very_skewed_marker_is_not_taken_for_separation(seed):
    """At the maximum, the residuals are orthogonal to every term."""
    rng, status = np.random.default_rng(seed), np.arange(200) % 2
    marker = np.exp(rng.normal(1 + 8 * status, 1 + 3 * status))
    marker[[0, 1]] = 30, 1
    fit = logistic.fit(marker[None], status)
    residuals = status - expit(fit.scores())
    assert not fit.firth
    assert [residuals.sum(), residuals @ marker] == pytest.approx([0, 0], abs=1e-5)


def test_a_model_that_could_as_well_point_the_other_way_has_no_corrected_slope():
    table = table_with(marker=[0] * 50 + [1] * 50, status=np.repeat([1, 0, 1, 0], [20, 30, 27, 23]))
    assert "slope" not in analyse("risk-score", table).estimates


def test_a_validation_set_in_other_units_or_with_the_same_subjects_is_pointed_out():
    frame = simulated(100, 1, 1).assign(year=1, marker=lambda x: x.marker + 100)
    for divisor, words in ((18, "Check the units"), (1, "shows nothing")):
        both = pd.concat([frame, frame.assign(year=2, marker=frame.marker / divisor)])
        table = Table("data", both.reset_index(drop=True))
        assert warned(analyse("risk-score", table, validate_in="year = 2"), words)
