"""Dashes, decimal marks and row names in text files. Expected values are those written."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocdesk.cli import commands
from rocdesk.data.text.numbers import AmbiguousDecimal
from rocdesk.errors import ImportDoubt
from tests.support.projects import dataset_from, texts


@pytest.mark.parametrize(
    "grades", ["- 1+ 2+ 3+", "- +1 +2", "– trace ++", "- ± (+)", "- positive", "- 1 2 3+"]
)
def test_a_dash_beside_grades_is_a_result(grades):
    text = "x,d\n" + "".join(f"{grade},1\n" for grade in grades.split() * 2)
    column = dataset_from(text).column("x")
    assert column.categories[1] == grades.split()


@pytest.mark.parametrize("cells", ["1.5 - 2", "male - female", "pos - neg"])
def test_any_other_dash_is_a_missing_code_that_is_stated(cells):
    column = dataset_from("x,d\n" + "".join(f"{c},1\n" for c in cells.split())).column("x")
    assert (column.coded_missing.tolist(), column.strays.size) == ([False, True, False], 0)
    assert "missing code (-) in 1 row" in column.remarks()[0]


def test_a_group_in_which_all_are_negative():
    dataset = dataset_from("Controls,Cases\n-,1+\n-,2+\n-,1+\n")
    assert dataset.column("Controls").categories[1] == ["-"]


def test_a_dash_that_is_given_a_place_in_the_order_counts(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text("x,d\n-,0\n-,0\n1,0\n1,1\n2,1\n")
    order = ["--category-order", "x=-,1,2", "--json"]
    commands.main(["run", "empirical", str(path), "--marker", "x", "--status", "d", *order])
    # By hand: 5 of the 6 pairs are in order, and one ties.
    assert json.loads(capsys.readouterr().out)["estimates"]["auc"]["estimate"] == pytest.approx(
        5.5 / 6
    )


@given(st.lists(st.integers(1, 9999), min_size=1, max_size=8), st.permutations(".,."))
def test_each_column_has_its_own_decimal_mark(hundredths, marks):
    values = [each / 100 for each in hundredths]
    lines = (";".join(f"{value:.2f}".replace(".", mark) for mark in marks) for value in values)
    dataset = dataset_from("a;b;c\n" + "\n".join(lines))
    assert [column.numbers.tolist() for column in dataset.columns] == [values] * 3


def test_a_column_settles_its_own_doubtful_numbers_or_asks():
    text = 'a,b,x\n1.5,2.5,"1,250"\n1.5,2.5,"0,5"\n'
    dataset = dataset_from(text)
    assert texts(dataset, "x") == ["1.25", "0.5"]
    assert "“x” has the other decimal mark" in dataset.notes[0]
    with pytest.raises(AmbiguousDecimal, match="“1,250” could be"):
        dataset_from(text + "1.5,2.5,300.5\n")


@pytest.mark.parametrize("separator", ["\t", " ", ",", ";"])
@pytest.mark.parametrize("names", [('"1"', '"4"', '"3"'), ("a", "b", "c")])
def test_rs_row_names_after_a_row_was_dropped(separator, names):
    rows = [("x", "d"), *zip(names, ("1.5", "2", "NA"), "011", strict=True)]
    dataset = dataset_from("".join(separator.join(row) + "\n" for row in rows))
    assert (texts(dataset, "x"), texts(dataset, "d")) == (["1.5", "2", ""], list("011"))


def test_rs_table_of_counts():
    dataset = dataset_from('"1" "2" "3"\n"normal" 8 2 0\n"abnormal" 1 3 1\n')
    assert (dataset.names, texts(dataset, "1")) == (["Column 1", "1", "2", "3"], ["8", "1"])


def test_more_header_lines_than_the_file_has():
    with pytest.raises(ImportDoubt, match="no rows of data"):
        dataset_from("x,d\n1,0\n", header_lines=3)


def test_unquoted_decimal_commas_are_no_row_names():
    with pytest.raises(ImportDoubt, match="line 2 has more cells"):
        dataset_from("x,d\n1,5,0\n4,2,0\n7,1,1\n")


def test_a_file_long_enough_for_pandas_to_read_in_stretches():
    rows = 600_000
    text = "x;code;grade\n" + "1,125;007;A\n" * 400 + "1,125;007;1.10\n" * rows + "<0,5;012;A;;\n"
    for ending in (";;\n", "\n"):
        dataset = dataset_from(text.replace(";;\n", ending), column_type=["grade=category"])
        assert [each.categories[1] for each in dataset.columns] == [
            ["1.125", "<0.5"],
            ["007", "012"],
            ["A", "1.10"],
        ]
