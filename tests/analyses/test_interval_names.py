"""Every interval in every table is called credible or confidence, and rightly so."""

import re
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from rocdesk.analyses.framework import interval_methods, refusals
from rocdesk.analyses.registry import ANALYSES
from rocdesk.models.refusal import Cause
from rocdesk.results import formats, references
from rocdesk.results.tree import Explorer, Interval, Method, Table
from tests.analyses.test_writeups import CITATION
from tests.project.test_file import analysed
from tests.support.analyses import analyse, analyse_groups, normal_quantiles, table_with

KIND = re.compile("credible|confidence")
# Limits of a prior, or of simulated data, are neither. Nor are a group's quartiles.
NEITHER = re.compile(r"^Prior |of simulated$|\(n = \d+\)$")
LIMITS = re.compile(r"(^|\(|interval )-?[\d.]+ to -?[\d.]+\)?$")


def all_tables(result):
    blocks = [block for section in result.sections for block in section.blocks]
    blocks += [inner for block in blocks if isinstance(block, Explorer) for inner in block.blocks]
    return [block for block in blocks if isinstance(block, Table)]


def kinds_by_limits(result):
    """The kinds of the estimates, by each way in which a cell may hold their limits."""
    kinds = {}
    for each in result.estimates.values():
        if each.lower is not None and each.upper is not None:
            worded = formats.with_interval(each), formats.cutoff_limits(each.lower, each.upper)
            for key in ((each.lower, each.upper), *worded):
                kinds.setdefault(key, set()).add(each.interval)
    return kinds


def named_kinds(result):
    """Checks each interval against the estimates, and gives the kinds that each table names.

    The limits of an estimate must be named by its kind, and some table must show such limits.
    """
    true, found, compared = kinds_by_limits(result), {}, 0
    for table in all_tables(result):
        for row in table.rows:
            cells = dict(zip(table.columns, row, strict=True))
            for heading, cell in zip(table.columns, row, strict=True):
                text = formats.cell(cell)
                is_limits = isinstance(cell, Interval) or LIMITS.search(text)
                if not is_limits or text == formats.ABSENT or NEITHER.search(heading):
                    continue
                places = (text, cells.get("Kind", ""), heading, table.title)
                named = next(filter(None, map(KIND.search, places)), None)
                assert named, (table.title, heading, text)
                key = (cell.lower, cell.upper) if isinstance(cell, Interval) else cell
                if key in true:
                    assert named[0] in true[key], (table.title, heading, text)
                    compared += 1
                found.setdefault(table.title, set()).add(named[0])
    assert compared or not found
    return found


def sample(gap):
    status = np.repeat([0, 1], 30)
    noise = np.random.default_rng(2).normal(size=(2, 60))
    marker, other = np.round(10 + noise + np.outer([gap, 0.5], status), 3)
    return table_with(marker=marker, other=other, status=status, age=30 + np.arange(60) * 7 % 41)


def test_a_wrong_kind_would_be_noticed():
    result = analyse("empirical", sample(1))
    auc = replace(result.estimates["auc"], interval="credible")
    with pytest.raises(AssertionError, match="confidence"):
        named_kinds(replace(result, estimates={"auc": auc}))


def check_methods_are_named(result):
    """In the methods paragraph and under a table, with rocdesk's own marked as such."""
    notes = " ".join(table.note for table in all_tables(result))
    for key, estimate in result.estimates.items():
        if key in result.unshown or (estimate.lower is None and estimate.upper is None):
            continue
        assert estimate.method, key
        wording = interval_methods.METHODS[estimate.method]
        if wording.is_own:
            assert interval_methods.sentences([estimate])[0] in result.methods, key
            assert f"{wording.name} (rocdesk's own)" in notes, key


@pytest.mark.parametrize("name", ANALYSES)
def test_every_interval_has_a_method(name):
    check_methods_are_named(analysed(name).entries["e"].result)


def test_every_method_and_every_refusal_has_its_words():
    assert {*interval_methods.METHODS, ""} == {*get_args(Method)}
    assert {*refusals.MESSAGES} == {*get_args(Cause)}
    sentences = " ".join(each.sentence for each in interval_methods.METHODS.values())
    for citation in CITATION.findall(sentences):
        assert any(label.endswith(citation) for label in references.known()), citation


@pytest.mark.parametrize("name", ANALYSES)
def test_under_the_defaults(name):
    has_none = name in ("sample-size", "coverage", "describe")
    assert named_kinds(analysed(name).entries["e"].result) or has_none


PAIR = {"marker": ["marker", "other"]}
SHORT = {"draws": 200, "burn_in": 20}
VARIANTS = [
    *(
        (name, {"method": method, "prevalence": 0.1})
        for name in ("cutoffs", "precision-recall")
        for method in ("bayesian-bootstrap", "binormal")
    ),
    ("empirical", {"bootstrap": "bca", "min_specificity": 0.8, "overlay": "binormal"}),
    ("binormal", {"transform": "box-cox", "at_specificity": 0.9}),
    ("dpm", {"prior_sensitivity": "yes", **SHORT}),
    ("compare", PAIR | {"resampling": ["bootstrap", "bayesian-bootstrap"], "margin": 0.1}),
    ("bivariate", PAIR | SHORT),
    ("conditional", {"covariate": "age", "model": "linear"}),
    ("conditional", {"covariate": "age", "prior_sensitivity": "yes", **SHORT}),
]


@pytest.mark.parametrize("gap", [1, 12])
@pytest.mark.parametrize(("name", "values"), VARIANTS)
def test_under_other_methods_and_where_a_score_interval_stands_in(name, values, gap):
    result = analyse(name, sample(gap), **values)
    assert named_kinds(result)
    check_methods_are_named(result)


@pytest.mark.parametrize(
    ("method", "kind"),
    [("empirical", "confidence"), ("bayesian-bootstrap", "confidence"), ("binormal", "credible")],
)
def test_the_list_of_every_cutoff_is_counted_unless_there_is_a_model(method, kind):
    found = named_kinds(analyse("cutoffs", sample(1), method=method))
    assert found["Every cut-off of marker"] == {kind}
    assert found["Interval likelihood ratios"] == {"confidence"}


@pytest.mark.parametrize("method", ["bayesian-bootstrap", "binormal"])
def test_a_posterior_net_benefit_is_credible(method):
    found = named_kinds(analyse("decision-curve", sample(1), method=method))
    assert found["Net benefit"] == {"credible"}


def three_classes(means, **values):
    marker = np.add.outer(means, normal_quantiles(40)).ravel()
    data = table_with(marker=marker, status=np.repeat([1, 2, 3], 40))
    return analyse("surface", data, order="1,2,3", **values)


def test_a_model_s_cutoffs_are_credible_even_if_an_area_is_not():
    found = named_kinds(three_classes([0, 12, 13], method="trinormal"))
    assert found["Volume and areas"] == {"credible", "confidence"}
    assert found["Cut-offs"] == {"credible"}


def test_resamples_stand_in_for_a_surface_s_cutoff_that_few_subjects_cross():
    drawn, resampled = (
        three_classes([0, 3, 4], method=method, draws=1000)
        for method in ("bayesian-bootstrap", "empirical")
    )
    assert drawn.estimates["cutoff[1,2]"] == resampled.estimates["cutoff[1,2]"]
    assert drawn.estimates["cutoff[2,3]"].interval == "credible"
    assert drawn.estimates["auc[1,2]"] == resampled.estimates["auc[1,2]"]
    assert drawn.estimates["auc[2,3]"].interval == "credible"
    assert named_kinds(drawn)["Cut-offs"] == {"credible", "confidence"}
    assert "fewer than 5" in drawn.methods and "fewer than 5" not in resampled.methods
    assert "fewer than 5" not in three_classes([0, 0.8, 1.6], method="bayesian-bootstrap").methods


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize(
    ("wrong", "kind"), [((4, 9), "confidence"), ((9, 4), "confidence"), ((5, 5), "credible")]
)
def test_resamples_stand_in_below_five_misclassified_in_either_group(wrong, kind, direction):
    sign = 1 if direction == "higher" else -1
    controls = sign * np.array([*range(20, 50), *range(90, 90 + wrong[0])])
    cases = sign * np.array([*range(wrong[1]), *range(55, 85)])
    drawn, resampled = (
        analyse_groups("cutoffs", controls, cases, method=method, direction=direction)
        for method in ("bayesian-bootstrap", "empirical")
    )
    cutoff, stood_in = drawn.estimates["cutoff"], kind == "confidence"
    assert (cutoff.estimate, cutoff.interval) == (sign * 55, kind)
    assert (cutoff == resampled.estimates["cutoff"]) == stood_in
    note = next(each.note for each in all_tables(drawn) if each.title == "Optimal rules")
    assert ("fewer than 5" in note) == ("fewer than 5" in drawn.methods) == stood_in
    assert named_kinds(drawn)["Optimal rules"] == {kind, "confidence"}
