"""Faults that ROC software is prone to. Expected values are counts of pairs, done on paper."""

import numpy as np
import pytest

from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.results import formats
from tests.support.analyses import (
    POOLED,
    analyse,
    analyse_groups,
    csv_of,
    figures,
    numbers,
    table_from,
    warned,
)

RANKED = ("empirical", "bayesian-bootstrap")
every_method = pytest.mark.parametrize("method", POOLED)


@every_method
def test_direction_is_never_guessed(method):
    groups = [4, 5, 6, 7], [1, 2, 3, 5]
    result = analyse_groups(method, *groups)
    flipped = analyse_groups(method, *groups, **result.warnings[0].suggestion.options)
    auc, other = result.estimates["auc"].estimate, flipped.estimates["auc"].estimate
    assert auc < 0.25
    assert other == pytest.approx(1 - auc)
    assert method not in RANKED or (auc, other) == (0.09375, 0.90625)
    assert "Lower marker" in flipped.coding


@pytest.mark.parametrize(("first", "second"), [("1", "2"), ("A", "B")])
def test_unclear_coding_must_be_chosen(first, second):
    table = table_from(f"marker,status\n1,{first}\n3,{first}\n2,{second}\n4,{second}\n")
    with pytest.raises(ChoiceNeeded, match="“status”"):
        analyse("empirical", table)
    assert analyse("empirical", table, positive=first).estimates["auc"].estimate == 0.25
    assert analyse("empirical", table, positive=second).estimates["auc"].estimate == 0.75


@pytest.mark.parametrize(
    ("case", "control"),
    [("1", "0"), ("Yes", "No"), ("True", "False"), ("case", "control"), ("POSITIVE", "negative")],
)
def test_plain_coding_is_preselected_and_stated(case, control):
    table = table_from(f"marker,status\n2,{case}\n1,{control}\n3,{control}\n4,{case}\n")
    result = analyse("empirical", table)
    assert result.estimates["auc"].estimate == 0.75
    assert f"Cases: status = {case} (2)" in result.coding


@pytest.mark.parametrize("method", RANKED)
def test_ties_count_one_half(method):
    assert analyse_groups(method, [1, 2, 2, 3], [2, 3, 3, 4]).estimates["auc"].estimate == 0.8125


def test_ties_are_diagonal_in_any_row_order():
    header, *rows = csv_of([1, 2, 2, 3], [2, 3, 3, 4]).splitlines()
    for ordered in (rows, rows[::-1]):
        result = analyse("empirical", table_from("\n".join([header, *ordered])))
        line = figures(result)["roc"].marks[-1]
        assert line.x.tolist() == [0, 0, 0.25, 0.75, 1]
        assert line.y.tolist() == [0, 0.25, 0.75, 1, 1]


@pytest.mark.parametrize("method", ["bayesian-bootstrap", "dpm"])
def test_no_cutoff_is_offered_inside_a_large_tie(method):
    result = analyse_groups(method, [0] * 60 + [1] * 30 + [2] * 10, [0] * 10 + [1, 2] * 45)
    line = figures(result)["roc"].marks[-1]
    offered = np.isfinite(line.cutoffs[:, 0])
    assert dict(zip(line.cutoffs[offered, 0], line.x[offered], strict=True)) == {
        2: 0.1,
        1: 0.4,
        0: 1,
    }


@every_method
def test_constant_marker_is_refused(method):
    with pytest.raises(InputError, match="“marker” does not vary"):
        analyse_groups(method, [5, 5, 5], [5, 5, 5])


@pytest.mark.parametrize(
    ("start", "unit"), [(0, 1e-12), (1, 1e-12), (0, 1e140)], ids=["tiny", "close", "huge"]
)
def test_close_values_stay_apart(start, unit):
    controls, cases = (start + unit * np.array(group) for group in ([1, 2, 4], [3, 5, 6]))
    result = analyse_groups("empirical", controls, cases)
    assert result.estimates["auc"].estimate == pytest.approx(8 / 9, abs=1e-15)
    shown = {formats.cutoff(*row) for row in figures(result)["roc"].marks[-1].cutoffs[1:]}
    assert len(shown) == 6
    for method in ("binormal", "dpm"):
        plain = analyse_groups(method, [1, 2, 4], [3, 5, 6]).estimates["auc"].estimate
        scaled = analyse_groups(method, controls, cases).estimates["auc"].estimate
        assert scaled == pytest.approx(plain, abs=0.015)  # three Monte Carlo errors


@every_method
def test_infinite_value_is_named_by_row(method):
    with pytest.raises(InputError, match=r"“marker” has an infinite value, -inf, in row 2\."):
        analyse_groups(method, [1, -np.inf, 3], [2, 4, 5])


@every_method
@pytest.mark.parametrize("gap", [0, 1000])
def test_separation_is_not_certainty(method, gap):
    result = analyse_groups(method, range(1, 6), range(6 + gap, 11 + gap))
    estimate, lower, _ = numbers(result.estimates["auc"])
    assert method not in RANKED or estimate == 1
    assert 0.55 < lower < 0.85
    assert warned(result, "do not overlap")
    assert all(each.lower != 1 for each in result.estimates.values())


@every_method
def test_one_subject_in_a_group(method):
    with pytest.raises(InputError, match=r"Only one case \(status = 1\)"):
        analyse_groups(method, [1, 2, 4], [3])


@every_method
def test_missing_values_are_excluded_and_counted(method):
    result = analyse(method, table_from(csv_of([1, 2, 4], [3, 5, 6]) + "9,\n,1\nNA,0\n"))
    assert result.n == {"controls": 3, "cases": 3, "excluded": 3}
    assert "3 rows" in result.coding


def test_pair_counts_do_not_overflow():
    n = 60_000
    result = analyse_groups("empirical", np.arange(n), np.arange(n) + 0.5)
    auc = result.estimates["auc"]
    # Each group's placement values are 1/n, 2/n, ..., 1, whose variance is (n + 1) / 12n.
    assert auc.estimate == pytest.approx((n + 1) / (2 * n), rel=1e-12)
    assert auc.standard_error**2 == pytest.approx(2 * (n + 1) / (12 * n) / n, rel=1e-9)
    line = figures(result)["roc"].marks[-1]
    for rates in (line.x, line.y):
        assert (rates[0], rates[-1]) == (0, 1)
        assert (np.diff(rates) >= 0).all()


@pytest.mark.parametrize(
    ("text", "values", "message"),
    [
        ("1,1\n2,1\n", {}, "“status” has one group only"),
        ("1,0\n2,1\n3,2\n", {}, "“status” has 3 different values"),
        ("1,0\n2,0\nhigh,1\n4,1\n", {}, "“marker” must hold numbers.*“high” in row 3"),
        ("1,0\n<0.01,0\n3,1\n4,1\n", {}, "“<0.01” in row 2"),
        ("1,0\n2,0\n,1\n,1\n", {}, "No case"),
        ("1,0\n2,0\n3,1\n4,1\n", {"positive": "7"}, "no value “7”"),
        ("1,0\n2,0\n3,1\n4,1\n", {"marker": "markr"}, "Did you mean “marker”"),
        ("1,0\n2,0\n3,1\n4,1\n", {"marker": "status"}, "both the marker and the status"),
        ("1,0\n2,0\n3,1\n4,1\n", {"level": "95"}, "from 0.5 to 0.999"),
    ],
)
def test_bad_input_names_its_cause(text, values, message):
    with pytest.raises(InputError, match=message):
        analyse("dpm", table_from("marker,status\n" + text), **values)
