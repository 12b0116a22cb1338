"""Layouts, filters, orders, limits and splitting. Expected areas are counts of pairs."""

import pytest

from rocdesk.data.editing import edits
from rocdesk.data.samples.unverified import UnverifiedRoles, unverified
from rocdesk.data.subjects import subjects
from rocdesk.errors import InputError
from tests.support.analyses import POOLED, analyse, analyse_groups, csv_of, warned
from tests.support.projects import dataset_from

RATINGS = "marker,status\nhigh,1\nlow,0\nmedium,1\nmedium,0\nLow ,0\nhigh,1\n"
LIMITS = "marker,status\n<0.01,0\n0.01,1\n3,0\n500,0\n>500,1\n<0.01,1\n"


def area(dataset, **values):
    return analyse("empirical", subjects(dataset), **values).estimates["auc"].estimate


def test_ratings_need_their_order_confirmed():
    dataset = dataset_from(RATINGS)
    with pytest.raises(InputError, match="confirm their order"):
        area(dataset)
    with pytest.raises(InputError, match=r"“medium” in row 3.*place in the order"):
        area(edits.configure_column(dataset, "marker", kind="ordered", levels=("low", "high")))
    ordered = edits.configure_column(
        dataset, "marker", kind="ordered", levels=("low", "medium", "high")
    )
    result = analyse("empirical", subjects(ordered))
    assert result.estimates["auc"].estimate == pytest.approx(8.5 / 9)
    assert "low = 1, medium = 2, high = 3" in result.coding


@pytest.mark.parametrize(
    ("treatment", "expected"), [("extreme", 4.5 / 9), ("half", 4 / 9), ("limit", 3.5 / 9)]
)
def test_detection_limits_count_as_the_user_chooses(treatment, expected):
    dataset = dataset_from(LIMITS)
    with pytest.raises(InputError, match=r"“<0.01” in row 1 .*detection limit"):
        area(dataset)
    treated = edits.configure_column(dataset, "marker", limits=treatment)
    assert area(treated) == pytest.approx(expected)
    assert "3 values beyond a detection limit" in analyse("empirical", subjects(treated)).coding


def test_spellings_are_one_category():
    table = subjects(dataset_from("marker,status\n2,Yes\n4,yes \n5,YES\n1,no\n3,No\n"))
    assert analyse("empirical", table).n == {"controls": 2, "cases": 3, "excluded": 0}


@pytest.mark.parametrize("method", POOLED)
def test_every_layout_gives_the_result_of_the_long_one(method):
    expected = analyse_groups(method, [1, 1, 1, 2, 3], [2, 2, 3, 3]).estimates
    for text, shape, names, roles in (
        (
            "Controls,Cases\n1,2\n1,2\n1,3\n2,3\n3,\n",
            "groups",
            ["Controls", "Cases"],
            ("Value", "Group"),
        ),
        ("r,s,n\n1,0,3\n2,0,1\n3,0,1\n1,1,0\n2,1,2\n3,1,2\n", "frequency", ["n"], ("r", "s")),
        (
            "r,normal,abnormal\n1,3,\n2,1,2\n3,1,2\n",
            "counts",
            ["normal", "abnormal"],
            ("r", "Group"),
        ),
        ("s,1,2,3\nnormal,3,1,1\nabnormal,0,2,2\n", "counts", ["3", "2", "1"], ("Group", "s")),
    ):
        table = subjects(edits.set_shape(dataset_from(text), shape, names))
        result = analyse(method, table, marker=roles[0], status=roles[1])
        assert result.estimates == expected
        assert result.n == {"controls": 5, "cases": 4, "excluded": 0}


@pytest.mark.parametrize(
    ("count", "message"),
    [("1.5", "1.5 in row 2"), ("-1", "-1 in row 2"), ("", "nothing in row 2"), ("1e18", "add up")],
)
def test_a_bad_count_is_refused(count, message):
    with pytest.raises(InputError, match=message):
        subjects(edits.set_shape(dataset_from(f"x,n\n1,2\n2,{count}\n"), "frequency", ["n"]))


def test_rows_left_out_are_reported_and_rows_keep_their_numbers():
    dataset = dataset_from(csv_of([100, 9, 1, 2, 4], [3, 5, "inf", 6]))
    dataset = edits.set_filter(edits.exclude_rows(dataset, [1]), "MARKER <> 100")
    with pytest.raises(InputError, match=r"inf, in row 8\."):
        area(dataset)
    result = analyse("empirical", subjects(edits.exclude_rows(dataset, [7])))
    assert result.estimates["auc"].estimate == pytest.approx(8 / 9)
    assert "excluded: 2 rows (2, 8). The filter marker <> 100 leaves out 1 row." in result.coding
    assert (result.n["rows_marked_excluded"], result.n["rows_filtered_out"]) == (2, 1)


def test_a_stacked_value_is_named_by_its_row_in_the_grid():
    dataset = edits.set_shape(dataset_from("a,b\n1,2\n3,oops\n5,6\n"), "groups", ["a", "b"])
    with pytest.raises(InputError, match=r"“oops” in row 2\."):
        area(dataset, marker="Value", status="Group", positive="b")


@pytest.mark.parametrize("method", POOLED)
def test_splitting_equals_filtering_each_group(method):
    rows = [f"{i * 7 % 11},{i % 2},{'fm'[i // 8]}" for i in range(16)]
    dataset = dataset_from("\n".join(["marker,status,sex", *rows, "1,0,x", "2,1,"]))
    result = analyse(method, subjects(dataset), split_by="sex")
    for sex in "fm":
        alone = analyse(method, subjects(edits.set_filter(dataset, f'sex = "{sex}"')))
        assert result.estimates[f"auc[sex={sex}]"] == alone.estimates["auc"]
    assert warned(result, "sex = x was not analysed")
    assert result.n == {"controls": 8, "cases": 8, "excluded": 2}


def test_a_censored_time_is_not_taken_for_a_detection_limit():
    table = subjects(dataset_from("marker,time,status\n1,>5,0\n2,3,1\n3,2,1\n"))
    with pytest.raises(InputError, match="column says whether it is censored"):
        analyse("time-dependent", table, time="time")


def test_verifying_only_controls_needs_no_case():
    rows = "".join(f"{i},{'0' * (i < 9)}\n" for i in range(40))
    roles = UnverifiedRoles(marker="x", verified="known", positive="1")
    sample = unverified(subjects(dataset_from("x,known\n" + rows)), roles)
    assert (sample.n["verified_controls"], sample.n["verified_cases"]) == (9, 0)
