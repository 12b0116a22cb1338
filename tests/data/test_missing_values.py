"""What a result says of missing values, and the advice on stray text. Counts are by hand."""

import math

import pytest

from rocdesk.data.editing import edits
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import subjects
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.strays import choices
from rocdesk.errors import InputError
from tests.support.analyses import analyse, table_with
from tests.support.labelled import labelled, numeric


def with_marker(ending, **settings):
    """Twenty subjects, of whom the last have those values."""
    marker = numeric("marker", [*range(20 - len(ending)), *ending], **settings)
    return Dataset.of("study", [marker, numeric("status", [0, 1] * 10)])


def test_the_values_of_more_than_a_tenth_of_the_rows_are_named():
    dataset = with_marker([999, 999, -1, math.nan], missing=("-1", "999"), emptied=("NA", "n/a"))
    result = analyse("empirical", subjects(dataset))
    sentence = "missing in 4 of 20 rows: empty, “NA” or “n/a” (1), “999” (2), “-1” (1)."
    assert sentence in result.coding
    assert sentence in result.methods


def test_a_tenth_is_not_remarked_on():
    assert "was missing" not in analyse("empirical", subjects(with_marker([math.nan] * 2))).coding


def test_gaps_in_several_columns_add_up_and_a_missing_code_has_its_label():
    labels = {0: "no", 1: "yes", 9: "refused"}
    status = labelled("status", [9, 9, *[0, 1] * 9], labels, missing=("9",))
    dataset = Dataset.of("study", [with_marker([math.nan]).columns[0], status])
    coding = analyse("empirical", subjects(dataset)).coding
    assert "“status” was missing in 2 of 20 rows: “9 = refused” (2)." in coding
    assert "“marker” was missing in 1 of 20 rows: empty (1)." in coding


def test_only_the_rows_that_pass_the_filter_count():
    dataset = edits.set_filter(with_marker([math.nan] * 5), "not missing(marker)")
    assert "was missing" not in analyse("empirical", subjects(dataset)).coding


def test_the_values_behind_a_computed_column_are_named():
    dataset = edits.add_computed(with_marker([999] * 3, missing=("999",)), "y", "marker * 2")
    assert "“999” (3)" in analyse("empirical", subjects(dataset), marker="y").coding


def test_limits_that_are_treated_as_missing_are_named():
    dataset = read("marker,status\n1,0\n2,0\n3,1\n4,1\n<1,0\n").dataset
    table = subjects(edits.configure_column(dataset, "marker", limits="missing"))
    assert "missing in 1 of 5 rows: “<1” (1)." in analyse("empirical", table).coding


def test_a_screen_of_all_columns_names_them_too():
    table = subjects(with_marker([999] * 3, missing=("999",)))
    assert "“999” (3)" in analyse("screen", table, marker=None).coding


def test_groups_side_by_side_say_which_words_were_emptied():
    columns = [numeric("Controls", [1, 2, math.nan], emptied=("NA",)), numeric("Cases", [3, 4, 5])]
    dataset = edits.set_shape(Dataset.of("study", columns), "groups", ["Controls", "Cases"])
    result = analyse("empirical", subjects(dataset), marker="Value", status="Group")
    assert "read “NA” in the file were taken as empty" in result.coding


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("4a", r"look like ratings.*\(1, 2, 3, 4a, 5\)"),
        ("<1", "detection limits"),
        ("BLQ", "a limit such as"),
        ("4 mg/L", "“mg/L” is a unit or a footnote"),
        ("4*", r"“\*” is a unit or a footnote"),
        ("haemolysed", "missing code"),
    ],
)
def test_the_advice_on_stray_text_fits_its_cause(text, advice):
    table = table_with(marker=[5, text, 1, 2, 3, 3], status=[1, 1, 0, 0, 0, 1])
    with pytest.raises(InputError, match=advice) as caught:
        analyse("empirical", table)
    assert ("limit" in str(caught.value)) == ("limit" in advice)


def test_a_letter_after_a_measurement_is_no_rating():
    assert not choices(read("x\n1.5\n2.25\n4a\n").dataset, "x").holds_ratings
