"""A malformed stored result is left out on opening, by name, and costs nothing else."""

from dataclasses import replace

import numpy as np
import pytest

from rocdesk.cli import commands
from rocdesk.errors import InputError
from rocdesk.project.format import file
from rocdesk.project.stored_results import explored
from rocdesk.results import figures, tree
from rocdesk.results.figures import Axis, Figure, Line, Look
from tests.project.test_file import analysed
from tests.support.projects import plain

TWO, THREE, SQUARE = np.arange(2.0), np.arange(3.0), np.eye(2)
FIGURE = Figure("key", "Title", Axis("x"), Axis("y"), [Line(TWO, TWO)])
MARKS = [
    Line(TWO, THREE),
    Line(SQUARE, SQUARE),
    Line(np.array(["a", "b"]), TWO),
    Line(TWO, TWO, style=0.5),
    Line(TWO, TWO, cutoffs=TWO),
    figures.Band(TWO, TWO, THREE),
    figures.Points(THREE, TWO),
    figures.Bars(TWO, TWO),
    figures.Rug(SQUARE),
    figures.Handle("control", 2, TWO),
    figures.Facets(SQUARE, SQUARE, THREE),
    figures.Text(0, 0, "words", np.nan),
]
LOOKS = [Look("nowhere"), Look(colours={0: "red"}), Look(dashes={0: "wavy"}), Look(font_size=-1)]
UNEVEN = [tree.SheetColumn(TWO), tree.SheetColumn(THREE)]
BLOCKS = [
    *(("a figure", replace(FIGURE, marks=[mark])) for mark in MARKS),
    *(("a figure", replace(FIGURE, look=look)) for look in LOOKS),
    *(("a figure", replace(FIGURE, x=Axis("x", ends))) for ends in ((1,), (1, 2, 3), TWO)),
    ("a figure", tree.Explorer([], {}, [replace(FIGURE, marks=MARKS[:1])])),
    ("a table", tree.Table("", ["a", "b"], [["one cell"]])),
    ("a table", tree.Table("", ["a", "b"], [], sheet=UNEVEN)),
    ("a table", tree.Table("", ["a"], [], sheet=[tree.SheetColumn(TWO, upper=THREE)])),
    ("a control", tree.Explorer([tree.Slider("s", 1, 1, 1)], {}, [])),
    ("a control", tree.Explorer([tree.Stepper("s", 2, 2)], {}, [])),
    ("a column to save", tree.NewColumn("Add", "x", np.array([0, 80]), TWO)),
]
FAULTS = [
    *((part, {"sections": [tree.Section("", [block])]}) for part, block in BLOCKS),
    ("the headline", {"headline": "absent"}),
    ("the name of its analysis", {"analysis": "absent"}),
    ("the posterior draws", {"draws": {"auc": SQUARE}}),
    ("its options or details", {"details": {"array": TWO}}),
]


def saved_with(folder, **fields):
    project, path = analysed("empirical"), folder / "a.rocdesk"
    entry = project.entries["e"]
    spoilt = replace(entry, result=replace(entry.result, **fields))
    file.save(project.with_entry("spoilt", spoilt), path)
    return path


@pytest.mark.parametrize(("part", "fields"), FAULTS)
def test_the_rest_of_the_project_opens(part, fields, tmp_path):
    opened, whole = file.load(saved_with(tmp_path, **fields)), analysed("empirical")
    (note,) = opened.notes
    assert f"is damaged, in {part}," in note and whole.entries["e"].analysis.method in note
    assert opened.project.entries["spoilt"].result is None
    assert plain(opened.project.without_entry("spoilt")) == plain(whole)


def test_a_report_tells_what_it_left_out(tmp_path, capsys):
    path, page = saved_with(tmp_path, **FAULTS[0][1]), tmp_path / "a.html"
    assert commands.main(["report", str(path), "--report", str(page)]) == 0
    assert "is damaged, in a figure" in capsys.readouterr().err and page.exists()


@pytest.mark.parametrize("ends", [(0, 0), (1, 0), (np.nan, 1), (0, np.inf), (-1, 1)])
def test_limits_that_make_no_sense_are_still_exported(ends, tmp_path):
    figure = replace(FIGURE, x=Axis("x", ends), y=Axis("y", ends, log=True))
    path, page = saved_with(tmp_path, sections=[tree.Section("", [figure])]), tmp_path / "a.html"
    assert commands.main(["report", str(path), "--report", str(page)]) == 0
    assert "Title" in page.read_text("utf-8")


def test_a_number_too_large_for_a_float_is_damage(tmp_path):
    with pytest.raises(InputError, match="is damaged"):
        file.load(saved_with(tmp_path, n={"cases": 10**400}))


@pytest.mark.parametrize("spoilt", [{"positives": TWO}, {"cutoffs": None}, {"measures": ["no"]}])
def test_an_explorer_with_a_malformed_state_says_so(spoilt):
    entry = analysed("cutoffs").entries["e"]
    blocks = (block for section in entry.result.sections for block in section.blocks)
    explorer = next(each for each in blocks if isinstance(each, tree.Explorer))
    values = {control.name: control.value for control in explorer.controls}
    assert plain(explored(entry.result, explorer.state, values)) == plain(explorer.blocks)
    (note,) = explored(entry.result, explorer.state | spoilt, values)
    assert "Run the analysis again" in note.text
