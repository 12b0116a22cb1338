"""Subsets, held-out rows, other datasets, and scores that are saved from one set for another."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.data.editing import edits
from rocdesk.data.editing.holdout import Holdout, held_out, with_holdout
from rocdesk.errors import InputError
from rocdesk.project import organising
from rocdesk.project.entry import Entry
from rocdesk.project.format import file
from rocdesk.project.history import History
from rocdesk.project.jobs import job_of
from rocdesk.project.model import Project
from rocdesk.project.saved_columns import offers
from rocdesk.report.manuscript import flow
from rocdesk.results.figures import Text
from tests.support.analyses import numbers, warned
from tests.support.projects import dataset_from

RNG = np.random.default_rng(3)
STATUS = np.arange(120) % 3 == 0
FRAME = pd.DataFrame(
    {
        "x": RNG.normal(STATUS).round(3),
        "age": RNG.normal(50 + 5 * STATUS, 9).round(),
        "site": np.repeat(["north", "south"], 60),
        "status": STATUS * 1,
    }
)
NORTH, SOUTH = FRAME[:60], FRAME[60:]
DERIVING = ("accuracy", "combination", "risk-score")


def dataset_of(frame, name="data.csv"):
    return replace(dataset_from(frame.to_csv(index=False)), name=name)


def with_run(project, name, key="e", **values):
    entry = Entry("d", ANALYSES[name], {"marker": ["x", "age"], "status": "status", **values})
    return project.with_entry(key, replace(entry, result=job_of(project, entry).run()))


def run(name, frame=FRAME, **values):
    return with_run(Project({"d": dataset_of(frame)}), name, **values).entries["e"].result


def all_numbers(result, start=""):
    return {k: numbers(x) for k, x in result.estimates.items() if k.startswith(start)}


@pytest.mark.parametrize("name", ["compare", *DERIVING])
def test_a_subset_is_as_if_the_other_rows_were_not_there(name):
    result = run(name, subset='SITE = "North"')
    assert all_numbers(result) == all_numbers(run(name, NORTH))
    assert result.n["outside_subset"] == 60 and "60 of 120 subjects" in result.methods


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"subset": "age > 200"}, "subset .* is empty"),
        ({"subset": "age"}, "Subset .*neither true nor false in row 1"),
        ({"subset": "aeg > 5"}, "Subset .*Did you mean"),
        ({"subset": "1 = 1"}, "names no column"),
        ({"subset": "age >"}, "formula ends"),
        ({"validate_in": "age > 200"}, "validation set is empty"),
        ({"validate_in": "age < 200"}, "derivation set is empty"),
        ({"validate_in": "age > 50", "subset": "age <= 50"}, "within the subset"),
        ({"validate_in": "status = 1 and age > 60"}, "In the validation set .*one group only"),
        ({"validate_with": "gone.csv"}, "no other dataset"),
    ],
)
def test_bad_rows_name_their_cause(values, words):
    with pytest.raises(InputError, match=words):
        run("accuracy", **values)


@pytest.mark.parametrize("name", DERIVING)
def test_the_validation_set_has_no_say_in_what_is_derived(name):
    alone, held = run(name, NORTH), run(name, validate_in='site = "south"')
    for start in ("apparent", "corrected", "odds_ratio", "cutoff", "auc["):
        assert all_numbers(held, start) == all_numbers(alone, start)
    project = Project({"d": dataset_of(NORTH), "o": dataset_of(SOUTH, "south.csv")})
    project = with_run(project, name, validate_with="south.csv")
    assert all_numbers(project.entries["e"].result) == all_numbers(held)
    diagram = flow.diagram(project)
    texts = [
        mark.text.replace("\xa0", " ") for mark in diagram.figure.marks if isinstance(mark, Text)
    ]
    assert "Validation set (n = 60)" in texts and not diagram.warnings


def test_a_frozen_cutoff_is_the_one_that_is_printed():
    """1.0000412 is printed as 1, which also calls the new control at 1.00002 positive."""
    own = {"x": [0.1, 0.2, 0.3, 1.0000412, 2, 3], "status": [0, 0, 0, 1, 1, 1], "new": 0}
    other = {"x": [0.1, 0.2, 1.00002, 0.5, 2, 3], "status": [0, 0, 0, 1, 1, 1], "new": 1}
    result = run(
        "accuracy", pd.concat(map(pd.DataFrame, (own, other))), marker="x", validate_in="new = 1"
    )
    assert result.estimates["cutoff[x]"].text == "Positive if x ≥ 1"
    rates = [result.estimates[f"validated_{x}[x]"].estimate for x in ("sensitivity", "specificity")]
    assert rates == pytest.approx([2 / 3, 2 / 3])


def test_a_result_follows_its_other_dataset_through_edits_renaming_and_saving(tmp_path):
    project = Project({"d": dataset_of(NORTH), "o": dataset_of(SOUTH, "south.csv")})
    project = with_run(project, "risk-score", validate_with="south.csv", subset="age > 30")
    history = History(project)
    history.apply(
        "Edit", project.with_edited("o", edits.set_block(project.datasets["o"], 0, 0, [["9"]]))
    )
    assert history.project.entries["e"].out_of_date
    project = organising.renamed(project, "o", "Second cohort")
    project = project.with_edited(
        "d", edits.rename_column(project.datasets["d"], "age", "in years")
    )
    file.save(project, tmp_path / "a.rocdesk")
    values = file.load(tmp_path / "a.rocdesk").project.entries["e"].values
    assert (values["validate_with"], values["subset"]) == ("Second cohort", "[in years] > 30")


@given(st.floats(0.05, 0.95), st.integers(0, 99))
def test_each_group_is_divided_in_the_given_shares(share, seed):
    how = Holdout(holdout=share, holdout_by="status", holdout_seed=seed)
    dataset = with_holdout(dataset_of(FRAME), how)
    held = np.array(dataset.column("set").texts()) == "validation"
    assert abs(held[STATUS].sum() - 40 * share) <= 1 >= abs(held[~STATUS].sum() - 80 * share)
    assert (
        with_holdout(dataset_of(FRAME), how).column("set").texts() == dataset.column("set").texts()
    )
    assert held_out(edits.set_block(dataset, 0, 4, [["validation"]])) is None


def saved(name, **values):
    frame = FRAME.assign(
        status=FRAME.status.where(FRAME.index != 5), x=FRAME.x.where(FRAME.index != 7)
    )
    dataset = edits.exclude_rows(dataset_of(frame), np.array([3]))
    project = with_run(Project({"d": dataset}), name, **values)
    ((_, offer),) = offers(project.entries["e"].result)
    return project.with_new_column("e", offer), offer


@pytest.mark.parametrize("name", ["combination", "risk-score"])
def test_a_saved_score_has_every_row_with_its_inputs(name):
    assert {*range(120)} - {*saved(name, subset='site = "north"')[1].rows} == {7}


@pytest.mark.parametrize("name", ["combination", "risk-score"])
def test_a_saved_score_is_never_tested_against_its_parts_where_it_was_fitted(name):
    project, offer = saved(name, validate_in='site = "south"')
    project = project.with_edited(
        "d", edits.add_computed(project.datasets["d"], "twice", f"2 * {offer.name}")
    )
    for marker in (offer.name, "twice"):
        with pytest.raises(InputError, match="A test of their AUCs would be wrong"):
            with_run(project, "compare", marker=["x", marker])
    fair = (
        with_run(project, "compare", marker=["x", offer.name], subset='site = "south"')
        .entries["e"]
        .result
    )
    assert fair.estimates["auc_difference"].p_value and not warned(fair, "fitted")
    alone = with_run(project, "empirical", marker=offer.name).entries["e"].result
    assert warned(alone, "fitted to 59 of these subjects")


def test_the_command_line_holds_out_rows_or_reads_a_second_file(tmp_path, capsys):
    for name, frame in (("all", FRAME), ("north", NORTH), ("south", SOUTH)):
        frame.to_csv(tmp_path / f"{name}.csv", index=False)

    def printed(name, *flags):
        model = ["--marker", "y", "--compute", "y=2*x", "--status", "status", "--json"]
        assert commands.main(["run", "risk-score", str(tmp_path / name), *model, *flags]) == 0
        return json.loads(capsys.readouterr().out)

    other = printed("north.csv", "--validate-with", str(tmp_path / "south.csv"))
    assert other["estimates"] == printed("all.csv", "--validate-in", 'site = "south"')["estimates"]
    held = printed("all.csv", "--holdout", "0.25")
    assert (held["n"]["validation_cases"], held["n"]["validation_controls"]) == (10, 20)
    assert "25% of the rows to validation at random" in held["methods"]
    assert "validation_cases" in printed("all.csv", "--holdout", "0.5", "--subset", "x > -9")["n"]
    half = printed("all.csv", "--holdout", "0.25", "--subset", 'set = "validation"')["n"]
    assert (half["cases"], half["controls"]) == (10, 20)
