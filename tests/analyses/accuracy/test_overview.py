"""`accuracy`, and the measures that depend on the study's design."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.intervals.proportions import Counted
from rocdesk.results.editing import edited
from tests.support.analyses import (
    analyse,
    analyse_groups,
    figures,
    numbers,
    shared_table,
    table_with,
    tables,
    tied_groups,
)

ASAH = {"status": "outcome", "positive": "Poor"}
MEASURES = ("cutoff", "sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")


def wilson(right, size):
    return right / size, *stats.binomtest(right, size).proportion_ci(method="wilson")


def study():
    rng, status = np.random.default_rng(3), np.arange(120) % 2
    up, down = np.round(rng.normal([status, -status], size=(2, 120)), 2).astype(object)
    down[:7] = ""
    return table_with(up=up, down=down, status=status, site=np.arange(120) // 2 % 3)


def test_the_subarachnoid_haemorrhage_study():
    markers = ["s100b", "ndka", "wfns"]
    found = analyse(
        "accuracy", shared_table("asah"), marker=markers, design="cohort", **ASAH
    ).estimates
    # The areas, cut-offs and counts of SOURCES.md.
    areas = [found[f"auc[{each}]"].estimate for each in markers]
    assert areas == pytest.approx([0.7314, 0.6120, 0.8237], abs=5e-5)
    for marker, cutoff, counts in (
        ("s100b", 0.22, [(26, 41), (58, 72), (26, 40), (58, 73), (84, 113)]),
        ("wfns", 4, [(26, 41), (60, 72), (26, 38), (60, 75), (86, 113)]),
    ):
        assert found[f"cutoff[{marker}]"].estimate == cutoff
        for name, pair in zip((*MEASURES[1:5], "accuracy"), counts, strict=True):
            assert numbers(found[f"{name}[{marker}]"]) == pytest.approx(wilson(*pair))


@pytest.mark.parametrize(
    "method", ["empirical", "bayesian-bootstrap", "binormal", "polya-tree", "dpm"]
)
def test_it_agrees_with_the_separate_analyses_to_the_last_digit(method):
    shared = {"method": method, "design": "cohort"}
    found = analyse("accuracy", study(), marker=["up", "down"], opposite="down", **shared).estimates
    for marker, direction in (("up", "higher"), ("down", "lower")):
        own = {"marker": marker, "direction": direction}
        assert found[f"auc[{marker}]"] == analyse(method, study(), **own).estimates["auc"]
        rule = analyse("cutoffs", study(), **own, **shared).estimates
        assert [found[f"{x}[{marker}]"] for x in MEASURES] == [rule[x] for x in MEASURES]


@pytest.mark.parametrize("criterion", ["corner", "rule-out", "rule-in", "cost"])
def test_each_criterion_is_that_of_cutoffs(criterion):
    shared = {"marker": "up", "cost_ratio": 3, "prevalence": 0.2, "sensitivity": 0.8}
    found = analyse("accuracy", study(), criterion=criterion, **shared).estimates
    rule = analyse("cutoffs", study(), **shared).estimates
    assert found["cutoff[up]"] == rule[f"cutoff[{criterion.replace('-', '_')}]"]


@pytest.mark.parametrize("intervals", ["recommended", "classical"])
@pytest.mark.parametrize("sites", [2, 3])
def test_subgroups_are_tested_as_compare_does(sites, intervals):
    table = study().subset(study().numbers("site") < sites)
    shared = {"group": "site", "intervals": intervals}
    result = analyse("accuracy", table, marker=["up", "down"], opposite="down", **shared)
    separate = analyse("compare", table, marker="down", direction="lower", **shared)
    assert (
        result.estimates["subgroup_test[down]"].p_value
        == separate.estimates[separate.headline].p_value
    )
    own, theirs = result.estimates["auc[down,site = 1]"], separate.estimates["auc[site = 1]"]
    assert numbers(own) == pytest.approx(numbers(theirs), abs=1e-12)
    rows = next(x for x in tables(result).values() if x.key == "subgroups").rows
    assert len(rows) == 2 * sites and rows[0][2] == "20 / 20"


@given(
    tied_groups, st.sampled_from(["higher", "lower"]), st.booleans(), st.none() | st.integers(-4, 4)
)
def test_the_printed_rule_gives_the_printed_counts(groups, direction, is_strict, fixed):
    values = {
        "direction": direction,
        "positive_if": "beyond" if is_strict else None,
        "replicates": 0,
    }
    result = analyse_groups(
        "accuracy", *groups, cutoff=None if fixed is None else str(fixed), **values
    )
    (table,) = result.crosstabs
    if table.rule.endswith(("always", "never")):
        expected = [len(each) if table.rule.endswith("always") else 0 for each in groups]
    else:
        _, sign, value = table.rule.split()
        assert (sign in "<>") == is_strict and float(value) == result.estimates[
            "cutoff[marker]"
        ].estimate
        test = {"≥": np.greater_equal, ">": np.greater, "≤": np.less_equal, "<": np.less}[sign]
        expected = [test(each, float(value)).sum() for each in groups]
    assert [table.false, table.found] == expected
    assert result.estimates["sensitivity[marker]"].estimate == pytest.approx(
        table.found / table.cases
    )


@pytest.mark.parametrize(
    ("cutoff", "words"),
    [
        ("1", "which marker"),
        ("side=1", "no marker “side”"),
        ("up>=1", "which side"),
        ("up=x", "a number"),
        ("up=1; UP=2", "one fixed"),
    ],
)
def test_an_unclear_cutoff_is_refused(cutoff, words):
    with pytest.raises(InputError, match=words):
        analyse("accuracy", study(), marker=["up", "down"], cutoff=cutoff)


def test_an_offer_to_turn_a_marker_turns_only_that_one():
    (warning,) = [
        x for x in analyse("accuracy", study(), marker=["up", "down"]).warnings if x.suggestion
    ]
    assert warning.text.startswith("down: ") and warning.suggestion.options == {
        "opposite": ["down"]
    }


def test_the_legend_has_each_area():
    result = analyse("accuracy", study(), marker=["up", "down"], opposite="down")
    expected = [
        "{}: AUC {:.3f} ({:.3f} to {:.3f})".format(x, *numbers(result.estimates[f"auc[{x}]"]))
        for x in ("up", "down")
    ]
    assert [mark.label for mark in edited(figures(result)["roc"], {}).named] == expected


def two_by_two(found, missed, false, cleared, **values):
    groups = [1] * false + [0] * cleared, [1] * found + [0] * missed
    return analyse_groups("yes-no", *groups, **values).estimates


def test_the_odds_ratio_has_woolfs_interval():
    # Bland and Altman (2000, BMJ 320:1468): 4.89, with 0.103 as the error of its logarithm.
    found = two_by_two(141, 420, 928, 13525)["diagnostic_odds_ratio"]
    assert found.estimate == pytest.approx(4.89, abs=5e-3)
    errors = np.log([found.estimate / found.lower, found.upper / found.estimate]) / 1.959964
    assert errors == pytest.approx(0.103, abs=5e-4)
    value, lower, upper = numbers(two_by_two(10, 0, 3, 7)["diagnostic_odds_ratio"])
    error = (1 / 10.5 + 1 / 0.5 + 1 / 3.5 + 1 / 7.5) ** 0.5
    assert (value, upper) == (np.inf, np.inf)
    assert lower == pytest.approx(10.5 * 7.5 / (0.5 * 3.5) / np.exp(stats.norm.ppf(0.975) * error))


def test_overall_accuracy_needs_a_prevalence_and_covers_at_one():
    assert "accuracy" not in two_by_two(8, 2, 3, 7) and "ppv" not in two_by_two(
        8, 2, 3, 7, design="case-control"
    )
    false, found = (each.ravel() for each in np.meshgrid(np.arange(41), np.arange(26)))
    _, lower, upper = Counted(0.95).overall(false / 40, found / 25, 40, 25, 0.3)["accuracy"]
    coverages = []
    for fpr, sensitivity in itertools.product(
        np.linspace(0.05, 0.5, 10), np.linspace(0.5, 0.95, 10)
    ):
        chances = stats.binom.pmf(false, 40, fpr) * stats.binom.pmf(found, 25, sensitivity)
        truth = 0.3 * sensitivity + 0.7 * (1 - fpr)
        coverages.append(chances[(lower <= truth) & (truth <= upper)].sum())
    # Summed over every possible table. Discrete counts make single coverages swing about the level.
    assert np.mean(coverages) == pytest.approx(0.95, abs=0.01) and min(coverages) > 0.925


def test_a_models_predictive_values_allow_for_the_cohorts_prevalence():
    known, own = (
        analyse("cutoffs", study(), marker="up", method="binormal", **each).estimates["ppv"]
        for each in ({"prevalence": 0.5}, {"design": "cohort"})
    )
    assert own.estimate == pytest.approx(known.estimate, abs=0.005)
    assert own.lower < known.lower and own.upper > known.upper


@pytest.mark.parametrize("name", ["precision-recall", "decision-curve"])
def test_the_samples_prevalence_suits_only_a_cohort(name):
    assert not analyse(name, study(), marker="up", design="cohort").warnings
    assert analyse(name, study(), marker="up").warnings
    with pytest.raises(ChoiceNeeded, match="case-control"):
        analyse(name, study(), marker="up", design="case-control")
