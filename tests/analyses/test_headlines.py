"""What a result leads with, and that its numbers agree with one another."""

import re

import numpy as np
import pytest
from scipy import stats

from rocdesk.analyses.registry import ANALYSES
from rocdesk.results import formats
from rocdesk.results.plain import as_text
from rocdesk.results.tree import Explorer, Interval, Note
from tests.support.analyses import (
    analyse,
    analyse_groups,
    normal_quantiles,
    numbers,
    shared_table,
    table_with,
    tables,
    warned,
)

RNG = np.random.default_rng(3)
STATUS = np.repeat([0, 1], 60)
MARKERS = {name: RNG.normal(gap * STATUS) for name, gap in {"a": 0.8, "b": 0.5, "c": 2}.items()}


def test_a_posterior_reading_is_the_mean_of_its_own_draws():
    result = analyse_groups("bayesian-bootstrap", range(1, 26), [20.5] * 25, at_sensitivity=0.99)
    # The weight of the 20 lower controls among 25 is Beta(20, 5), whatever the sensitivity.
    exact = stats.beta(20, 5)
    assert numbers(result.estimates["specificity[sensitivity=0.99]"]) == pytest.approx(
        (0.8, *exact.interval(0.95)), abs=0.008
    )


def test_a_posterior_partial_area_is_the_mean_of_its_own_draws():
    result = analyse_groups("bayesian-bootstrap", range(1, 26), [20.5] * 25, min_sensitivity=0.9)
    assert result.estimates["pauc_normalised"].estimate == pytest.approx(0.8, abs=0.004)


def test_three_markers_lead_with_the_overall_test_and_the_ranking():
    result = analyse("compare", table_with(status=STATUS, **MARKERS), marker=list(MARKERS))
    overall = result.estimates[result.headline]
    assert overall.p_value == result.details["overall"]["p_value"] < 0.001
    assert "all 3 areas are equal: p < 0.001" in as_text(result).split("\n\n")[1]
    areas = {x: stats.mannwhitneyu(v[60:], v[:60]).statistic for x, v in MARKERS.items()}
    ranking = sorted(areas, key=areas.get, reverse=True)
    assert result.details["ranking"] == ranking == re.findall(r"for (\w)\b", result.summary)


def test_asah_leads_with_wfns():
    result = analyse(
        "compare",
        shared_table("asah"),
        marker=["s100b", "ndka", "wfns"],
        status="outcome",
        positive="Poor",
    )
    assert result.estimates[result.headline].text.endswith("p = 0.003")
    # The areas are pROC's.
    assert "0.824 for wfns, 0.731 for s100b and 0.612 for ndka" in result.summary


@pytest.mark.parametrize("name", ["compare", "screen"])
def test_no_sentence_has_both_an_interval_and_an_adjusted_p(name):
    margin = {"margin": 0.1} if name == "compare" else {}
    result = analyse(name, table_with(status=STATUS, **MARKERS), marker=list(MARKERS), **margin)
    with_limits = [x for x in re.split(r"\. (?=[A-Z])", result.findings) if "interval" in x]
    unadjusted = {formats.p_clause(x.p_value) for x in result.estimates.values() if x.p_value}
    assert with_limits
    for sentence in with_limits:
        assert "after adjustment" not in sentence.lower()
        assert set(re.findall(r"p [<=] [\d.]*\d", sentence)) <= unadjusted


def cutoffs(**values):
    return analyse("cutoffs", table_with(marker=MARKERS["a"].round(2), status=STATUS), **values)


def explorer_of(result):
    blocks = (block for section in result.sections for block in section.blocks)
    return next(block for block in blocks if isinstance(block, Explorer))


def test_a_cutoff_fixed_in_advance_is_the_headline():
    result = cutoffs(cutoff=[1.5, 0])
    assert formats.headline(result.estimates[result.headline]) == (
        "Positive if marker ≥ 1.5",
        "fixed in advance",
    )
    found = np.mean(MARKERS["a"].round(2)[60:] >= 1.5)
    assert f"sensitivity {found:.3f}" in result.summary and "Youden" not in result.summary
    assert f"sensitivity {found:.3f}" in explorer_of(result).blocks[0].text


@pytest.mark.parametrize("method", ["empirical", "binormal"])
def test_a_dragged_cutoff_can_be_kept_and_is_not_called_prespecified(method):
    note, *_ = ANALYSES["cutoffs"].explore(
        explorer_of(cutoffs(method=method)).state, {"Cut-off": 30}
    )
    assert isinstance(note, Note)
    result = cutoffs(method=method, **note.suggestion.options)
    rule, rates = note.text.split(": ")
    assert result.estimates[result.headline].text == rule
    assert all(rate in result.summary for rate in rates.rstrip(".").split(", "))
    assert "after seeing the data" in result.methods
    assert "pre-specified" not in result.methods + result.findings


@pytest.mark.parametrize("method", ["empirical", "bayesian-bootstrap", "binormal"])
def test_one_sensitivity_has_one_interval(method):
    youden = cutoffs(method=method).estimates["cutoff"].estimate
    result = cutoffs(method=method, cutoff=youden)
    own = result.estimates["sensitivity"]
    assert result.estimates[f"sensitivity[cutoff={formats.exact(youden)}]"] == own
    shown = [
        explorer_of(result).blocks[-1].rows[0],
        tables(result)["Accuracy of the rules"].rows[0],
    ]
    assert [row[2] for row in shown] == [Interval(own.lower, own.upper, "rate")] * 2
    if method != "binormal":
        wilson = stats.binomtest(round(60 * own.estimate), 60).proportion_ci(method="wilson")
        assert (own.lower, own.upper) == pytest.approx(wilson)
        assert result.estimates["sensitivity_corrected"].label == "Optimism-corrected sensitivity"


@pytest.mark.parametrize("values", [{}, {"censoring": "pooled"}, {"model": "ddp", "draws": 100}])
def test_the_risk_of_an_event_is_kaplan_and_meiers_under_any_marker(values):
    rng = np.random.default_rng(1)
    marker = rng.normal(size=200)
    event, lost = rng.exponential(np.exp(-marker)), rng.exponential(np.exp(marker))
    time, status = np.minimum(event, lost), 1 * (event <= lost)
    table = table_with(marker=marker, other=rng.normal(size=200), time=time, status=status)
    curve = stats.ecdf(stats.CensoredData.right_censored(time, status == 0)).cdf
    for name in ("marker", "other"):
        result = analyse("time-dependent", table, marker=name, time="time", at=1, **values)
        assert tables(result)["Area under the curve"].rows[0][-1].value == pytest.approx(
            curve.evaluate(1)
        )
        assert result.details["strata"] == (1 if "censoring" in values else 6)


def test_a_limit_far_beyond_the_data_plays_no_part():
    table = table_with(marker=MARKERS["a"], status=STATUS)
    far = analyse("detection-limit", table, upper_limit=1e20, draws=200)
    assert far.estimates["auc"] == analyse("dpm", table, draws=200).estimates["auc"]
    assert warned(far, "plays no part")


def test_mcclishs_area_stays_on_its_scale():
    controls, cases = normal_quantiles(30), normal_quantiles(30) + 1
    above = analyse_groups("empirical", controls, cases, max_sensitivity=0.1)
    assert above.estimates["pauc_mcclish"].lower == 0
    below = analyse_groups("empirical", cases, controls - 1, max_sensitivity=0.1)
    assert numbers(below.estimates["pauc_mcclish"]) == (None, None, None)
    assert "too far below" in below.findings


def test_a_category_of_two_subjects_is_not_the_headline_contrast():
    site = np.tile([*"ab" * 29, "a", "z"], 2)
    table = table_with(marker=MARKERS["a"], status=STATUS, site=site)
    result = analyse("conditional", table, covariate="site", draws=200)
    assert "site = a minus that at site = b" in result.summary
    assert warned(result, "fewer than 5 cases with this site")
    assert result.details["extrapolated"] == ["site=z"]


def test_no_cutoff_prints_with_every_digit():
    result = analyse("cutoffs", table_with(marker=np.exp(MARKERS["a"]) / 300, status=STATUS))
    assert not re.findall(r"\d{9}", as_text(result))


def test_average_precision_far_below_the_samples_prevalence_leads_with_its_range():
    table = table_with(marker=MARKERS["c"], status=STATUS)
    rare, own = (analyse("precision-recall", table, prevalence=p) for p in (0.01, 0.5))
    average = rare.estimates["average_precision"]
    limits = f"{average.lower:.3f} to {average.upper:.3f}"
    assert formats.headline(average)[0] == f"Average precision {limits}"
    assert f"from {limits}" in rare.findings and warned(rare, "extrapolation")
    assert own.estimates["average_precision"].text is None
