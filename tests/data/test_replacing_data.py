"""A newer file deletes no column. Expected cells were worked out by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocdesk.data.editing import edits
from rocdesk.data.editing.refresh import refreshed
from tests.support.projects import dataset_from, texts


def with_typed(text, words, name="note"):
    dataset = dataset_from(text)
    dataset = edits.set_block(dataset, 0, len(dataset.columns), [[word] for word in words])
    return edits.rename_column(dataset, dataset.names[-1], name)


@pytest.mark.parametrize(
    ("old", "new", "expected", "lost"),
    [
        ("id,x\na,1\nb,2\nc,3", "x,id\n3,c\n9,d\n1,a\n2,b", ["r", "", "p", "q"], ""),
        ("id,x\na,1\nb,2\nc,3", "id,x\na,1\nb,7\nc,3", ["p", "q", "r"], ""),
        ("id,x\na,1\nb,2\nc,3", "id,x\na,1\nd,7\nc,3", ["p", "", "r"], "1 earlier row (2)"),
        # A row has gone, and the others were numbered anew.
        ("n,x\n1,5\n2,6\n3,7", "n,x\n1,5\n2,7", ["p", ""], "2 earlier rows (2, 3)"),
        # One of two identical rows has gone.
        ("x,s\n1,0\n1,0\n2,1", "x,s\n1,0\n2,1", ["", "r"], "2 earlier rows (1, 2)"),
        ("x,s\n1,0\n1,0\n2,1", "y,t\n1,0\n2,1", ["", ""], "3 earlier rows (1, 2, 3)"),
    ],
)
def test_typed_values_stay_with_their_subjects_or_the_user_is_told(old, new, expected, lost):
    replaced = refreshed(with_typed(old, "pqr"), dataset_from(new))
    notes = " ".join(replaced.notes)
    assert texts(replaced, "note") == expected
    assert "“note”" in notes and lost in notes and ("not carried over" in notes) == bool(lost)


@given(st.permutations(range(8)), st.integers(2, 8), st.sets(st.integers(0, 7)))
def test_no_value_moves_to_another_subject(order, count, corrected):
    lines = [f"s{i},{i % 3},{i % 2}" for i in range(8)]
    old = with_typed("\n".join(["id,x,s", *lines]), [f"of s{i}" for i in range(8)])
    newer = [f"s{i},{9 if i in corrected else i % 3},{i % 2}" for i in order[:count]]
    replaced = refreshed(old, dataset_from("\n".join(["id,x,s", *newer])))
    assert texts(replaced, "note") == [f"of s{i}" for i in order[:count]]


def test_a_column_of_the_first_file_is_kept_too():
    replaced = refreshed(dataset_from("id,x,y\na,1,5\nb,2,6"), dataset_from("id,x\nb,2\na,1"))
    assert texts(replaced, "y") == ["6", "5"] and "“y”" in replaced.notes[0]


def test_a_typed_column_may_have_a_renamed_column_s_first_name():
    old = edits.rename_column(with_typed("id,x\na,1\nb,2", "pq"), "x", "level")
    old = edits.add_computed(edits.rename_column(old, "note", "x"), "is p", 'x = "p"')
    replaced = refreshed(old, dataset_from("id,x\nb,2\na,1"))
    assert [texts(replaced, name) for name in ("level", "x")] == [["2", "1"], ["q", "p"]]
    assert replaced.column("is p").numbers.tolist() == [0, 1]


def test_a_saved_column_is_kept_without_a_note():
    old = with_typed("id,x\na,1\nb,2", "56", "score")
    replaced = refreshed(old, dataset_from("id,x\nb,2\nc,3"), saved=["score"])
    assert (texts(replaced, "score"), replaced.notes) == (["6", ""], ())


def test_a_newer_files_case_weights_are_kept():
    old = dataset_from("x,s,n\n1,0,3\n2,1,4\n")
    new = edits.set_shape(old, "frequency", ["n"])
    assert refreshed(old, new).shape_columns == ("n",)
