"""Studies in which only some subjects had the reference standard."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.samples.partly_verified.predictors import MOST_STEPS
from rocdesk.data.samples.partly_verified.sample import METHODS
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.models.verification.dependence import dependence_p
from rocdesk.models.verification.masses import Cells
from rocdesk.results import formats
from tests.analyses.test_interval_names import check_methods_are_named
from tests.analyses.test_writeups import check_prose
from tests.support.analyses import (
    analyse,
    numbers,
    pair_scores,
    shared_table,
    table_with,
    tables,
    warned,
)

HEPATIC = {"marker": "test", "status": "disease"}
EOC = {"marker": "CA125", "status": "D", "verification_covariate": ["CA153", "Age"]}
TRUE_AUC, TRUE_RATE = special.ndtr(1.5 / 2**0.5), special.ndtr(0.75)


def study(size=600, seed=1, shape=np.exp):
    """High values are mostly verified, and low ones seldom. The best cut-off is shape(0.75)."""
    rng = np.random.default_rng(seed)
    status = rng.integers(2, size=size)
    scores = rng.normal(1.5 * status)
    chances = np.where(scores > 1, 0.9, 0.2)
    known = np.where(rng.random(size) < chances, status, np.nan)
    columns = {"marker": shape(scores), "status": known, "weight": 1 / chances}
    return pd.DataFrame(columns).assign(other=rng.normal(status), age=rng.integers(30, 80, size))


def run(name, frame, **values):
    return analyse(name, Table("study", frame), **values)


def test_the_liver_scans_are_corrected_by_default():
    """Begg and Greenes's estimates, and the verified subjects' own."""
    result = analyse("yes-no", shared_table("hepatic_verification"), **HEPATIC)
    keys = ("sensitivity", "specificity", "sensitivity[verified]", "specificity[verified]")
    found = [result.estimates[key].estimate for key in keys]
    assert found == pytest.approx([0.83647, 0.73840, 0.89535, 0.62791], abs=5e-6)
    assert result.n == {"cases": 258, "controls": 86, "excluded": 0, "not_verified": 306}
    assert [(x.count, *x.parts.values()) for x in result.branches] == [
        (429, 231, 32, 166),
        (221, 27, 54, 140),
    ]
    # Their variance of the logit: (1 / 429 + 1 / 221) + 32 / (231 × 263) + 54 / (27 × 81).
    reach = 1.96 * np.sqrt(1 / 429 + 1 / 221 + 32 / (231 * 263) + 54 / (27 * 81))
    limits = special.expit(special.logit(0.83647) + np.array([-reach, reach]))
    assert numbers(result.estimates["sensitivity"])[1:] == pytest.approx(limits, abs=0.01)


def test_a_yes_no_marker_has_the_same_correction_in_a_curve():
    found = analyse("accuracy", shared_table("hepatic_verification"), **HEPATIC).estimates
    assert found["sensitivity[test]"].estimate == pytest.approx(0.83647, abs=5e-6)
    assert found["auc[test]"].estimate == pytest.approx((0.83647 + 0.73840) / 2, abs=5e-6)


@pytest.mark.parametrize(
    ("method", "volume"),
    [
        ("full-imputation", 0.514974),
        ("mean-score", 0.518255),
        ("inverse-weights", 0.549975),
        ("doubly-robust", 0.558073),
    ],
)
def test_the_ovarian_surface_is_that_of_bcrocsurface(method, volume):
    """vus_mar, version 1.0-6. Its multinomial fit stops at a relative gain of 1e-8."""
    result = analyse(
        "surface", shared_table("eoc_3class"), **EOC, verification_method=method, draws=100
    )
    assert result.estimates["vus"].estimate == pytest.approx(volume, abs=1e-5)


@pytest.mark.parametrize(
    "values", [*({"verification_method": x} for x in METHODS), {"sampling_weight": "weight"}]
)
def test_a_known_population_is_recovered(values):
    """With 40,000 subjects, the standard errors are under 0.006."""
    frame, values = study(40_000), {"cutoff": str(np.exp(0.75)), "replicates": 200} | values
    if values.get("verification_method") == "inverse-weights":  # its own model must be right
        scores, rng = np.log(frame.marker), np.random.default_rng(2)
        status = rng.random(len(frame)) < special.expit(1.5 * (scores - 0.75))
        frame["status"] = np.where(
            rng.random(len(frame)) < special.expit(scores - 0.5), status, np.nan
        )
    result = run("accuracy", frame, **values)
    found = [
        result.estimates[f"{x}[marker]"].estimate for x in ("auc", "sensitivity", "specificity")
    ]
    assert found == pytest.approx([TRUE_AUC, TRUE_RATE, TRUE_RATE], abs=0.015)
    assert f"grouped at {MOST_STEPS:,} quantiles" in result.methods
    ignored = run("accuracy", frame, cutoff=values["cutoff"], verification="ignored", replicates=0)
    assert ignored.estimates["specificity[marker]"].estimate < TRUE_RATE - 0.1


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(1, 4)), min_size=4, max_size=14),
    st.sampled_from(["higher", "lower"]),
)
def test_a_whole_weight_is_so_many_subjects(rows, direction):
    values, weights = np.array([(0, 1), (5, 2), *rows]).T
    status = np.arange(values.size) % 2
    table = table_with(marker=values, status=status, weight=weights)
    result = analyse(
        "empirical", table, sampling_weight="weight", direction=direction, replicates=200
    )
    sign = 1 if direction == "higher" else -1
    groups = (sign * values[status == g].repeat(weights[status == g]) for g in (0, 1))
    assert result.estimates["auc"].estimate == pytest.approx(pair_scores(*groups).mean())


def test_with_everyone_verified_the_estimates_are_the_plain_ones():
    frame = study().dropna()
    plain, corrected = (
        run("cutoffs", frame, verification=x, cutoff=2).estimates for x in ("auto", "corrected")
    )
    for key in (key for key in corrected if not key.startswith("diagnostic")):
        assert corrected[key].estimate == pytest.approx(plain[key].estimate), key


def test_turning_the_marker_round_changes_nothing():
    frame = study(shape=np.array)
    rising = run("cutoffs", frame, cutoff=0.5).estimates
    falling = run(
        "cutoffs", frame.assign(marker=-frame.marker), cutoff=-0.5, direction="lower"
    ).estimates
    assert numbers(falling["sensitivity[cutoff=-0.5]"]) == pytest.approx(
        numbers(rising["sensitivity[cutoff=0.5]"])
    )
    value, lower, upper = numbers(rising["cutoff"])
    assert numbers(falling["cutoff"]) == (-value, -upper, -lower)


def test_one_marker_corrects_for_the_other_that_decided():
    frame = study(40_000, shape=np.array)
    frame["other"] = 0.8 * frame.marker + np.random.default_rng(3).normal(0, 0.6, len(frame))
    found = run("accuracy", frame, marker=["other", "marker"], replicates=200).estimates
    assert found["auc[other]"].estimate == pytest.approx(special.ndtr(1.2 / 2**0.5), abs=0.015)


def test_a_status_that_is_left_out_is_a_class_of_its_own():
    """Of the 20 unverified negatives, a quarter are taken to be neither."""
    marker = [1] * 12 + [0] * 40
    status = ["ill"] * 8 + ["well"] * 4 + ["ill"] * 5 + ["well"] * 10 + ["other"] * 5 + [""] * 20
    values = {"positive": "ill", "negative": "well", "verification": "corrected"}
    found = analyse("yes-no", table_with(marker=marker, status=status), **values).estimates
    assert [found[x].estimate for x in ("sensitivity", "specificity")] == pytest.approx(
        [8 / 18, 20 / 24]
    )


def coded(frame, word):
    return frame.assign(status=frame.status.map({0: "no", 1: "yes"}).fillna(word))


@pytest.mark.parametrize("word", ["not done", "ND", "Unverified", "no biopsy"])
def test_a_status_in_words_for_not_done_is_a_missing_one(word):
    found = run("empirical", coded(study(), word), positive="yes", negative="no")
    assert found.estimates == run("empirical", study()).estimates


def test_a_value_that_was_put_in_a_class_stays_there():
    frame = coded(study(), "ND")
    found = run("empirical", frame, positive="yes", negative=["no", "ND"])
    assert found.n["controls"] == (frame.status != "yes").sum()


@pytest.mark.parametrize("weight", [10, 200])
def test_sampling_by_status_leaves_the_accuracy_and_its_limits_as_they_are(weight):
    """Each rate is within one class, where all weigh the same."""
    frame = study().dropna()
    plain = run("accuracy", frame, cutoff="2").estimates
    frame["weight"] = np.where(frame.status, 1, weight)
    found = run("accuracy", frame, cutoff="2", sampling_weight="weight").estimates
    for name in ("auc[marker]", "sensitivity[marker]", "specificity[marker]"):
        assert numbers(found[name]) == pytest.approx(numbers(plain[name]), abs=0.01)


def test_a_threshold_for_verification_gives_the_weights_of_the_design():
    """All above it were verified, and a tenth of the rest. A spline gave one of them a million."""
    rng = np.random.default_rng(19)
    status = rng.random(10_000) < 0.03
    marker = (rng.normal(size=status.size) + 1.5 * status).round(1)
    is_verified = rng.random(status.size) < np.where(marker > 1.25, 1, 0.1)
    table = table_with(marker=marker, status=np.where(is_verified, status, np.nan))
    sample = ANALYSES["empirical"].job(table, {"marker": "marker", "status": "status"}).sample
    cells = Cells(sample, "doubly-robust")
    weights = cells.inverse_chances(cells.counts[None])[0, cells.is_verified]
    is_high = marker[cells.first][cells.is_verified] > 1.25
    assert weights[is_high] == pytest.approx(1, abs=0.01)
    # The verified below it stand for everyone below it, and none for twice their share.
    counts = cells.counts[cells.is_verified]
    assert (weights * counts)[~is_high].sum() == pytest.approx((marker < 1.25).sum(), rel=0.01)
    assert weights.max() < 20


@pytest.mark.parametrize(
    ("name", "values", "words"),
    [
        ("accuracy", {"marker": ["marker", "other"], "direction": "lower"}, "Check its direction"),
        ("surface", {"direction": "lower"}, "change the direction"),
        ("yes-no", {"test_positive": "0"}, "Check which result"),
    ],
)
def test_a_corrected_test_that_runs_backwards_says_so(name, values, words):
    frame = study()
    if name == "yes-no":
        frame["marker"] = 1 * (frame.marker > 2)
    if name == "surface":
        frame["status"] += frame.status * (frame.marker > 5)
    assert warned(run(name, frame, **values), words)


def test_indeterminate_results_are_a_stratum():
    marker = ["pos"] * 10 + ["neg"] * 20 + ["?!"] * 8
    status = [1] * 8 + [0] * 2 + [1] + [0] * 4 + [""] * 15 + [1, 0, 0, 0] + [""] * 4
    found = analyse(
        "yes-no", table_with(marker=marker, status=status), indeterminate="?!"
    ).estimates
    keys = ("", "[indeterminate=positive]", "[indeterminate=negative]")
    assert [found[f"sensitivity{x}"].estimate for x in keys] == pytest.approx(
        [8 / 12, 10 / 14, 8 / 14]
    )


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("binormal", {}),
        ("compare", {"marker": ["marker", "other"]}),
        ("screen", {"marker": []}),
        ("empirical", {"min_specificity": 0.8}),
        ("empirical", {"verification": "ignored"}),
    ],
)
def test_an_uncorrected_figure_is_not_presented_as_the_accuracy(name, values):
    result = run(name, study(), **values)
    assert result.title.endswith("in verified subjects only") and warned(result, "are biased")
    assert not result.headline or formats.headline_of(result)[0].startswith("Verified")
    assert "biased" in result.findings
    assert all("erified subjects only" in each.note for each in tables(result).values())


def test_missing_by_chance_is_left_out_as_ever():
    frame = study().dropna()
    frame.loc[frame.index[::4], "status"] = np.nan
    assert run("empirical", frame).estimates == run("empirical", frame.dropna()).estimates


def test_the_test_of_dependence_holds_its_size_and_sees_the_middle():
    rng = np.random.default_rng(1)
    false = [dependence_p(rng.normal(size=200), rng.random(200) < 0.2) < 0.01 for _ in range(2000)]
    assert sum(false) <= stats.binom.ppf(0.99, 2000, 0.01)
    values = rng.normal(size=300)
    assert dependence_p(values, rng.random(300) < np.where(abs(values) > 0.8, 0.7, 0.1)) < 1e-6


@pytest.mark.parametrize("name", [name for name, x in ANALYSES.items() if x.correction])
def test_a_corrected_result_says_how(name):
    frame = study()
    if name == "yes-no":
        frame["marker"] = frame.marker > 2
    if name == "surface":
        frame["status"] += frame.status * (frame.other > 1)
    result = run(name, frame, verification_covariate="age")
    check_prose(result)
    check_methods_are_named(result)
    assert "doubly robust" in result.methods and "depended on marker" in result.methods
    assert f"600 subjects who were tested, {frame.status.count()} were verified" in result.findings


@pytest.mark.parametrize(
    ("name", "change", "values", "words"),
    [
        (
            "yes-no",
            lambda x: x.assign(marker=x.marker > 2, status=x.status.where(x.marker > 2)),
            {},
            "Nobody with marker negative was verified",
        ),
        (
            "empirical",
            lambda x: x.assign(status=x.status.where(x.marker > 2)),
            {},
            "Nobody with marker below 2",
        ),
        (
            "empirical",
            lambda x: x.assign(site=np.where(x.status.isna() & (x.age > 70), "far", "near")),
            {"verification_covariate": "site"},
            "Nobody with site far was verified",
        ),
        (
            "empirical",
            lambda x: x.assign(weight=x.weight - 2),
            {"sampling_weight": "weight"},
            "above 0.*row",
        ),
        ("empirical", lambda x: x, {"sampling_weight": "status"}, "two roles"),
        (
            "accuracy",
            lambda x: x.assign(other=x.other.where(x.status.notna())),
            {"marker": ["marker", "other"]},
            "“other” is missing in .* depends on “marker”",
        ),
        (
            "accuracy",
            lambda x: x.assign(status=x.status.where((x.marker > 3) | (x.other > 1.5))).round(1),
            {"marker": ["marker", "other"]},
            "Nobody with marker below 3.* and other below 1.",
        ),
        (
            "empirical",
            lambda x: x.assign(marker=x.age // 10, status=x.status.where(x.age // 10 != 5)),
            {},
            "Nobody with marker above 4 and below 6",
        ),
        (
            "yes-no",
            lambda x: x.assign(marker=x.marker > 2, status=x.status.where(x.marker > 2)),
            {"sampling_weight": "weight"},
            "Nobody with marker negative was verified",
        ),
        (
            "empirical",
            lambda x: x.fillna(9),
            {"positive": "1", "negative": "0", "verification": "corrected"},
            "nobody is unverified.*9.*missing code",
        ),
        (
            "cutoffs",
            lambda x: x,
            {"method": "dpm", "verification": "corrected"},
            "--method.*cannot be combined",
        ),
    ],
)
def test_what_cannot_be_corrected_is_refused(name, change, values, words):
    with pytest.raises(InputError, match=words):
        run(name, change(study()), **values)
