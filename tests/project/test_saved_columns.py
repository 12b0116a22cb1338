"""A saved column is either what its analysis gives for the present data, or is out of date.

Expected values are those of a new run of that analysis on the data as they then are.
"""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.data.editing import edits
from rocdesk.data.editing.refresh import refreshed
from rocdesk.data.subjects import subjects
from rocdesk.errors import InputError
from rocdesk.project import updating
from rocdesk.project.entry import Entry
from rocdesk.project.figures import composed
from rocdesk.project.format import file
from rocdesk.project.history import History
from rocdesk.project.model import Composition, Project, Source
from rocdesk.project.saved_columns import offers
from rocdesk.task import Progress
from tests.project.test_file import reopened, rewritten
from tests.support.projects import apply_change, dataset_from, plain

SCORE = "logistic_score"
PANEL = {"marker": ["a", "b"], "status": "status", "folds": 5, "repeats": 1}


def study(rows=40):
    rng = np.random.default_rng(3)
    lines = (
        f"{rng.normal(i % 2):.3f},{rng.normal(i % 2):.3f},{i % 2},{30 + i},{'fm'[i // 2 % 2]}"
        for i in range(rows)
    )
    return "\n".join(["a,b,status,age,sex", *lines])


def data(history):
    return history.project.datasets["d"]


def run(history, key):
    entry = history.project.entries[key]
    history.record(key, entry.analysis.job(subjects(data(history)), entry.values).run())


def add(history, key, analysis="empirical", **values):
    entry = Entry("d", ANALYSES[analysis], {"status": "status", **values})
    history.apply("Add", history.project.with_entry(key, entry))
    run(history, key)


def save_column(history, key="source", place=0):
    offer = list(offers(history.project.entries[key].result))[place][1]
    history.apply("New column", history.project.with_new_column(key, offer))


def with_score(place=0, **values):
    history = History(Project({"d": dataset_from(study())}))
    add(history, "source", "combination", **PANEL | values)
    save_column(history, place=place)
    add(history, "user", marker=SCORE)
    return history


def stale(history):
    return [each.name for each in history.project.stale_columns("d")]


def update(history):
    while columns := history.project.stale_columns("d"):
        result = updating.result_for(history.project, "d", columns[0], Progress(), lambda _: None)
        history.apply("Update", history.project.with_column_updated("d", columns[0], result))


def assert_is_current(dataset, name=SCORE, place=0, **values):
    result = ANALYSES["combination"].job(subjects(dataset), PANEL | values).run()
    offer, expected = list(offers(result))[place][1], np.full(len(dataset), np.nan)
    expected[offer.rows] = offer.values
    np.testing.assert_array_equal(dataset.column(name).numbers, expected)


TYPING = partial(edits.set_block, top=0, left=0, block=[["4"]])
CHANGES = {
    "marker": TYPING,
    "status": partial(edits.set_block, top=0, left=2, block=[["1"]]),
    "the score itself": partial(edits.set_block, top=0, left=5, block=[["9"]]),
    "missing code": partial(edits.configure_column, name="b", missing=("1 to 1.3",)),
    "exclusion": partial(edits.exclude_rows, rows=[3]),
    "filter": partial(edits.set_filter, formula="age > 33"),
    "insertion": partial(edits.insert_rows, at=2, count=1),
    "deletion": partial(edits.delete_rows, rows=np.array([1])),
    "sorting": partial(edits.sort_rows, name="b"),
    "newer file": lambda old: refreshed(old, dataset_from(study(44))),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_puts_the_score_and_all_that_is_built_on_it_out_of_date(change, tmp_path):
    history = with_score()
    apply_change(history, partial(edits.add_computed, name="odds", formula=f"exp({SCORE})"))
    add(history, "odds", marker="odds")
    figure = Composition("Figure", "curves", [Source("odds", "roc")])
    history.apply("Figure", history.project.with_figure("figure", figure))
    assert apply_change(history, CHANGES[change])
    history.undo()
    assert not stale(history) and history.project.entries["odds"].is_fresh
    history.redo()
    history = History(reopened(history.project, tmp_path))
    for key in ("user", "odds"):
        run(history, key)  # a rerun on the old values is no fresher
        assert history.project.entries[key].out_of_date
    assert stale(history) == [SCORE] and composed.is_out_of_date(history.project, "figure")

    update(history)
    assert_is_current(data(history))
    odds = np.exp(data(history).column(SCORE).numbers)
    np.testing.assert_allclose(data(history).column("odds").numbers, odds)
    run(history, "odds")
    assert not composed.is_out_of_date(history.project, "figure")


@settings(max_examples=15)
@given(st.lists(st.sampled_from([*CHANGES, "undo", "redo", "update", "run"]), max_size=6))
def test_a_score_that_is_not_marked_is_current(steps):
    history = History(with_score().project)
    actions = {"undo": history.undo, "redo": history.redo, "update": partial(update, history)}
    actions["run"] = partial(run, history, "user")
    for step in steps:
        if step in CHANGES:
            apply_change(history, CHANGES[step])
        else:
            actions[step]()
        if stale(history):
            assert not history.project.entries["user"].is_fresh
        else:
            assert_is_current(data(history))


def test_other_columns_and_new_names_leave_it_current():
    history = with_score()
    apply_change(history, partial(edits.set_filter, formula="age > 31"))
    update(history)
    apply_change(history, partial(edits.set_block, top=0, left=4, block=[["m"]]))
    for old, new in (("a", "first"), ("age", "years"), (SCORE, "risk")):
        assert apply_change(history, partial(edits.rename_column, old=old, new=new))
    assert not stale(history)
    apply_change(history, partial(edits.set_block, top=9, left=0, block=[["4"]]))
    assert stale(history) == ["risk"]
    update(history)
    assert_is_current(data(history), "risk", marker=["first", "b"])


def test_it_keeps_its_own_options_and_outlives_its_analysis():
    history = with_score()
    other = history.project.entries["source"].changed({"marker": ["a", "age"]})
    history.apply("Option", history.project.with_entry("source", other))
    run(history, "source")
    save_column(history)
    history.apply("Remove", history.project.without_entry("source"))
    assert not stale(history)
    apply_change(history, TYPING)
    update(history)
    assert_is_current(data(history))
    assert_is_current(data(history), f"{SCORE} (2)", marker=["a", "age"])


def test_saving_it_again_updates_it():
    history = with_score()
    apply_change(history, TYPING)
    run(history, "source")
    save_column(history)
    assert data(history).names[5:] == [SCORE] and not stale(history)
    assert_is_current(data(history))


def test_a_filter_on_the_score_passes_on_its_staleness_and_does_not_refit_it():
    history = with_score()
    apply_change(history, partial(edits.set_filter, formula=f"{SCORE} > -1"))
    add(history, "age", marker="age")
    assert history.project.entries["age"].is_fresh
    apply_change(history, TYPING)
    assert history.project.entries["age"].out_of_date
    update(history)
    assert_is_current(replace(data(history), filter=""))


def test_a_score_made_from_a_score_follows_it():
    history = with_score()
    add(history, "second", "combination", **PANEL | {"marker": [SCORE, "age"]})
    save_column(history, "second")
    apply_change(history, TYPING)
    assert stale(history) == [SCORE, f"{SCORE} (2)"]
    update(history)
    assert_is_current(data(history), f"{SCORE} (2)", marker=[SCORE, "age"])


def test_one_group_s_score_stays_that_group_s():
    history = with_score(place=1, split_by="sex")
    apply_change(history, partial(edits.rename_column, old="sex", new="gender"))
    apply_change(history, partial(edits.set_block, top=2, left=0, block=[["4"]]))
    update(history)
    assert_is_current(data(history), place=1, split_by="gender")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (partial(edits.delete_columns, names=["b"]), "“b”"),
        (partial(edits.configure_column, name="b", formula=f"2 * {SCORE}"), "the column itself"),
    ],
)
def test_a_score_that_cannot_be_updated_says_why_and_can_be_kept(change, cause):
    history = with_score()
    apply_change(history, change)
    with pytest.raises(InputError, match=f"cannot be brought up to date.*{cause}"):
        update(history)
    history.apply("Keep", history.project.with_values_kept("d", [SCORE]))
    run(history, "user")
    assert history.project.entries["user"].is_fresh


def test_a_new_column_does_not_inherit_a_deleted_one_s_origin():
    history = with_score()
    apply_change(history, partial(edits.delete_columns, names=[SCORE]))
    assert not history.project.saved_columns


def test_the_command_line_marks_a_stale_result_and_updates_for_a_new_one(tmp_path, capsys):
    history, path = with_score(), tmp_path / "a.rocdesk"
    apply_change(history, TYPING)
    run(history, "user")
    file.save(history.project, path)
    assert commands.main(["report", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)[1]["out_of_date"]
    assert commands.main(["show", str(path)]) == 0
    assert f"“{SCORE}” was saved" in capsys.readouterr().err
    flags = ["--marker", SCORE.upper(), "--status", "status", "--save", str(path)]
    assert commands.main(["run", "empirical", str(path), *flags]) == 0
    assert "computed anew" in capsys.readouterr().err
    project = file.load(path).project
    assert_is_current(project.datasets["d"])
    assert [each.is_fresh for each in project.entries.values()] == [False, False, True]


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_score_in_a_file_that_records_no_origins_is_recognised(is_edited, tmp_path):
    history, path = with_score(), tmp_path / "a.rocdesk"
    history = History(history.project.with_values_kept("d", [SCORE]))
    if is_edited:
        apply_change(history, TYPING)
    assert not reopened(history.project, tmp_path).saved_columns
    rewritten(path, lambda manifest: manifest.update(version=1))
    older = History(file.load(path).project)
    assert plain(older.project.datasets) == plain(history.project.datasets)
    assert older.project.entries["user"].out_of_date == is_edited
    apply_change(older, CHANGES["status"])
    update(older)
    assert_is_current(data(older))
