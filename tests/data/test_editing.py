"""Edits, formulas and undo."""

import contextlib
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing import clipboard, edits
from rocdesk.data.editing.inspection import inspect
from rocdesk.data.editing.refresh import refreshed
from rocdesk.data.editing.search import Search
from rocdesk.data.editing.summary import summarise
from rocdesk.data.formula.evaluation import FUNCTIONS, evaluate
from rocdesk.data.subjects import outline, subjects
from rocdesk.data.table.dataset import empty_dataset
from rocdesk.data.table.strays import choices
from rocdesk.errors import InputError
from rocdesk.project.entry import Entry
from rocdesk.project.history import History
from rocdesk.project.model import Project
from tests.support.analyses import analyse
from tests.support.projects import MIXED, apply_change, changes, dataset_from, plain, texts

DATA = dataset_from(MIXED, missing=["999"])
BAD = "#UNDEFINED"


def started():
    values = {"marker": "y", "status": "status"}
    entry = Entry("data", ANALYSES["empirical"], values)
    return History(Project({"data": dataset_from(MIXED.replace("3,,", "3,1,"))}, {"entry": entry}))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("-y^2 + 2^3^2 * 2^-9", ["-3", "-15", "", "", "-48"]),
        ("x * 2", ["3", BAD, "6", "8", "4"]),
        ("sqrt(y + 2)", ["2", BAD, "", "", "3"]),
        ("round(y / 4)", ["1", "-1", "", "", "2"]),
        ("y ^ 0", ["1", "1", "", "", "1"]),
        ('floor(day - "2020-01-01")', ["30", "60", "", "366", "-1"]),
        ("cut(y, 2, 7)", ["2 to <7", "under 2", "", "", "7 and over"]),
        ('recode(grade, "LOW", 1, "high", 2, 0)', ["1", "2", "0", "1", "2"]),
        ('recode(x, "<0.5", 0.25)', ["1.5", "0.25", "3", "4", "2"]),
        ('if(y > 0, sqrt(y * y), "no")', ["2", "no", "", "", "7"]),
        ("y > 0 or status = 1", ["1", "1", "", "1", "1"]),
        ("not missing(y) and status = 1", ["0", "1", "0", "0", "1"]),
    ],
)
def test_formulas(formula, expected):
    assert evaluate(formula, DATA).texts() == expected


def test_ordered_categories_compare_by_their_order():
    ordered = edits.configure_column(DATA, "grade", kind="ordered", levels=("None", "low", "high"))
    assert evaluate('grade > "low"', ordered).texts() == ["0", "1", "0", "0", "1"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("__import__('os')", "no function"),
        ("y +", "ends where"),
        ("1 < y < 3", "two things at a time"),
        ("grad", "Did you mean “grade”"),
        ("(" * 500 + "1" + ")" * 500, "too many steps"),
        ("1" + "+1" * 900, "too many steps"),
        ("new + 1", "depend on itself"),
        ("day > 2020-01-01", "quotation marks"),
    ],
)
def test_a_bad_formula_names_its_mistake(formula, message):
    with pytest.raises(InputError, match=message):
        edits.add_computed(DATA, "new", formula)


_atoms = st.sampled_from([*DATA.names, "1", "0", "1e999", '"low"', '""', '"2020-01-01"'])
_formulas = st.recursive(
    _atoms,
    lambda inner: (
        st.tuples(inner, st.sampled_from([*"+-*/^<=", "<>", " and ", " or "]), inner).map(
            lambda parts: "({}{}{})".format(*parts)
        )
        | st.tuples(st.sampled_from(FUNCTIONS), st.lists(inner, min_size=1, max_size=4)).map(
            lambda call: f"{call[0]}({','.join(call[1])})"
        )
    ),
)


@settings(max_examples=400)
@given(st.text() | st.text('xy1.e+-*/^()[],"<=> ') | _formulas, st.booleans())
def test_any_formula_gives_a_value_or_a_message(formula, is_empty):
    dataset = edits.delete_rows(DATA, np.arange(5)) if is_empty else DATA
    with contextlib.suppress(InputError):
        column = edits.add_computed(dataset, "new", formula).column("new")
        assert len(column.texts()) == len(dataset)
    with contextlib.suppress(InputError):
        assert len(subjects(edits.set_filter(dataset, formula))) <= len(dataset)


def test_computed_columns_follow_values_and_names():
    dataset = edits.add_computed(edits.add_computed(DATA, "a", "-log(Y)"), "b", "a * 2")
    dataset = edits.rename_column(edits.set_block(dataset, 0, 1, [["10"]]), "y", "new [y]")
    assert dataset.column("b").numbers[0] == pytest.approx(-2 * math.log(10))
    assert edits.set_block(dataset, 0, 1, [["1"]]).column("b").numbers[0] == 0
    with pytest.raises(InputError, match="formula of “a” uses"):
        edits.delete_columns(dataset, ["new [y]"])


def test_sorting_moves_whole_rows_with_their_exclusions():
    dataset = edits.sort_rows(edits.exclude_rows(DATA, [0]), "y", descending=True)
    assert texts(dataset, "x") == ["2", "1.5", "<0.5", "3", "4"]
    assert dataset.excluded.tolist() == [False, True, False, False, False]


def test_a_change_of_type_loses_no_cell():
    for name in DATA.names:
        for kind in ("category", "date", "continuous"):
            there = edits.configure_column(DATA, name, kind=kind)
            back = edits.configure_column(there, name, kind=DATA.column(name).kind)
            assert texts(back, name) == texts(DATA, name)


def test_find_and_replace():
    assert Search("LOW").next_after(DATA, 0, 2) == (3, 2, 2)
    dataset, count = Search("<", whole_cell=False, column="x").replaced(DATA, "")
    assert (count, dataset.column("x").numbers[1]) == (1, 0.5)


@pytest.mark.parametrize("decimal", ".,")
def test_a_copied_block_pastes_as_it_was(decimal):
    source = edits.set_block(DATA, 0, 2, [["=a\tb"], ['two\n"lines"']])
    text = clipboard.copied(source, np.arange(5), source.names, decimal, header=True)
    pasted = clipboard.pasted(empty_dataset("subjects"), text, (range(1), range(1)))
    assert [texts(pasted, name) for name in source.names] == [c.texts() for c in source.columns]


def test_a_newer_file_keeps_the_settings():
    old = edits.exclude_rows(dataset_from("id,x\na,1\nb,99\nc,3\nd,5\n"), [2, 3])
    old = edits.configure_column(edits.rename_column(old, "x", "level"), "level", missing=("99",))
    old = edits.set_filter(edits.add_computed(old, "twice", "2 * level"), "twice > 0")
    new = refreshed(old, dataset_from("x,id\n7,e\n3,c\n99,b\n6,d\n"))
    assert texts(new, "twice") == ["14", "6", "", "12"]
    assert (new.excluded.tolist(), new.filter) == ([False, True, False, False], "twice > 0")
    assert "lacks 1 row that you had excluded" in new.notes[-1]
    with pytest.raises(InputError, match="not replaced"):
        refreshed(old, dataset_from("id,z\na,1\n"))


@settings(max_examples=150)
@given(st.lists(changes, max_size=10))
def test_any_edits_undone_restore_the_project(sequence):
    history = started()
    states = [plain(history.project)]
    for change in sequence:
        if apply_change(history, change):
            states.append(plain(history.project))
        dataset = history.project.datasets["data"]
        assert all(len(column.cells) == len(dataset) for column in dataset.columns)
        # Whatever the window asks of a dataset must work in every state.
        inspect(dataset), outline(dataset)
        for column in dataset.columns:
            summarise(column), choices(dataset, column.name)
        with contextlib.suppress(InputError):
            subjects(dataset)
    for step, expected in [(history.undo, s) for s in states[-2::-1]] + [
        (history.redo, s) for s in states[1:]
    ]:
        step()
        assert plain(history.project) == expected


def test_only_a_change_to_its_inputs_puts_a_result_out_of_date():
    history = started()
    apply_change(history, lambda d: edits.set_block(d, 0, 0, [["8"]]))
    history.record(
        "entry", analyse("empirical", subjects(history.project.datasets["data"]), marker="y")
    )
    history.undo()
    assert history.project.entries["entry"].is_fresh
    for change in (
        lambda d: edits.set_block(d, 0, 1, [["8"]]),
        lambda d: edits.exclude_rows(d, [0]),
        lambda d: edits.set_filter(d, "y > 0"),
        lambda d: edits.configure_column(d, "y", missing=("999",)),
        lambda d: edits.rename_column(d, "y", "z"),
    ):
        assert apply_change(history, change)
        assert history.project.entries["entry"].out_of_date
        history.undo()
        assert history.project.entries["entry"].is_fresh
    history.redo()
    assert history.project.entries["entry"].values["marker"] == "z"


@pytest.mark.parametrize(
    "change",
    [
        lambda data: edits.set_block(data, top=0, left=1, block=[["9"]]),
        lambda data: edits.rename_column(data, "b", "c"),
        lambda data: edits.delete_columns(data, ["b"]),
    ],
)
def test_a_screen_of_all_columns_goes_out_of_date_with_any_of_them(change):
    data = dataset_from("a,b,status\n1,2,0\n2,1,0\n3,4,1\n4,3,1\n")
    entry = Entry("data", ANALYSES["screen"], {"status": "status"})
    history = History(Project({"data": data}, {"entry": entry}))
    history.record("entry", entry.analysis.job(subjects(data), entry.values).run())
    history.apply("Edit", history.project.with_edited("data", change(data)))
    assert history.project.entries["entry"].out_of_date


def test_the_order_of_classes_follows_a_group_whose_new_name_has_a_comma():
    dataset = edits.set_shape(dataset_from("A,B,C\n1,2,3\n2,3,4\n"), "groups", ["A", "B", "C"])
    values = {"marker": "Value", "status": "Group", "order": "A, B, C"}
    entry = Entry("d", ANALYSES["surface"], values)
    for old, new in (("B", "Mild, treated"), ("Mild, treated", "Mild, early")):
        renamed = edits.rename_column(dataset, old, new)
        entry, dataset = entry.following(dataset, renamed), renamed
        sample = entry.analysis.job(subjects(dataset), entry.values).sample
        assert sample.names == ("A", new, "C")
