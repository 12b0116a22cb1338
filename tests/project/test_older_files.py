"""Projects that released versions saved. No fixture is ever saved anew: users have such files.

version-1-every-analysis.rocdesk is from 0.2.0. It has the example of each analysis under its name,
a split one, a model's cut-offs, an edited figure, and two figures of the user's own.
"""

import functools
import json
import zipfile

import pytest

from rocdesk.data.subjects import subjects
from rocdesk.project import stored_results
from rocdesk.project.figures.composed import drawn
from rocdesk.project.format import file, schema
from rocdesk.project.model import Source
from rocdesk.results import formats
from rocdesk.results.figures import Line
from rocdesk.results.plain import as_text
from rocdesk.results.tree import Explorer, Note, Selector, Slider, Table
from tests.project.test_file import FIXTURES, explored, reopened
from tests.support.projects import plain, texts
from tests.support.reports import exported, text_of

EVERY_ANALYSIS = FIXTURES / "version-1-every-analysis.rocdesk"


@functools.cache
def released_project():
    opened = file.load(EVERY_ANALYSIS)
    assert not opened.notes
    return opened.project


def blocks_of(result, kind):
    return [x for section in result.sections for x in section.blocks if isinstance(x, kind)]


def test_format_version_1_opens_whole():
    """The fixture is never saved anew: it stands for the files that users have."""
    project = file.load(FIXTURES / "version-1.rocdesk").project
    ratings, cirrhosis = project.datasets.values()
    assert (len(ratings), len(cirrhosis), project.notes) == (109, 418, "Saved by rocdesk 0.1.0.")
    assert (cirrhosis.filter, int(cirrhosis.excluded.sum())) == ("age >= 30", 1)
    assert texts(cirrhosis, "age group")[0] == "50 and over"
    empirical, *others = project.entries.values()
    assert empirical.result.estimates["auc"].estimate == pytest.approx(0.8932, abs=5e-5)
    assert empirical.edited_result.sections[0].blocks[0].title == "Figure 1"
    assert any(map(explored, others))
    for entry in project.entries.values():
        assert entry.is_fresh
        assert entry.result.title in as_text(entry.result)
        job = entry.analysis.job(subjects(project.dataset_of(entry)), entry.values)
        assert job.sample.n.items() <= entry.result.n.items()


def test_each_version_has_a_fixture_that_opens():
    versions = set()
    for path in FIXTURES.glob("*.rocdesk"):
        with zipfile.ZipFile(path) as archive:
            versions.add(json.loads(archive.read("project.json"))["version"])
        opened = file.load(path)
        assert not opened.notes and all(x.is_fresh for x in opened.project.entries.values())
    assert versions == set(range(1, schema.VERSION + 1))


def test_every_stored_estimate_and_array_is_kept(tmp_path):
    with zipfile.ZipFile(EVERY_ANALYSIS) as archive:
        stored = json.loads(archive.read("project.json"))["project"]["value"]["entries"]["value"]
        arrays = {archive.read(name) for name in archive.namelist() if name.endswith(".npy")}
    entries = released_project().entries
    assert len({entry.analysis.name for entry in entries.values()}) == 24
    for key, entry in stored:
        for name, estimate in entry["value"]["result"]["value"]["estimates"]["value"]:
            found = vars(entries[key].result.estimates[name])
            numbers = {k: v for k, v in estimate["value"].items() if not isinstance(v, dict)}
            assert numbers.items() <= found.items()
    assert plain(reopened(released_project(), tmp_path)) == plain(released_project())
    with zipfile.ZipFile(tmp_path / "a.rocdesk") as archive:
        assert arrays <= {archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("key", ["cutoffs", "modelled cutoffs", "conditional", "surface"])
def test_explorers_still_move(key):
    entry = released_project().entries[key]
    (explorer,) = blocks_of(entry.result, Explorer)
    start = {each.name: each.value for each in explorer.controls}
    moved = {
        x.name: x.low if isinstance(x, Slider) else x.choices[-1] if isinstance(x, Selector) else 0
        for x in explorer.controls
    }
    same, other = (
        stored_results.explored(entry.result, explorer.state, each) for each in (start, moved)
    )
    kinds = [type(block) for block in explorer.blocks]
    assert [*map(type, same)] == [*map(type, other)] == kinds and plain(same) != plain(other)
    for before, after in zip(explorer.blocks, same, strict=True):
        if isinstance(before, Table):
            assert before.columns == after.columns
            for was, now in zip(before.rows, after.rows, strict=False):  # rows have been added
                assert [*map(formats.cell, was)] == [*map(formats.cell, now)]


def test_what_version_1_left_to_its_wording_is_recovered():
    entries = released_project().entries
    assert {each.group for each in entries["split"].result.sections} == {"", "sex = f", "sex = m"}
    assert [each.is_offer for each in blocks_of(entries["dpm"].result, Note)][-1]
    assert blocks_of(entries["screen"].result, Table)[0].is_summary
    assert "band" in drawn(released_project(), Source("binormal", "roc")).full_caption
    edited = drawn(released_project(), Source("dpm", "roc"))
    assert edited.title == "Figure 1" and "band" not in edited.full_caption
    curves, dragged = drawn(released_project(), Source("panels")).figures
    assert sum(isinstance(mark, Line) and bool(mark.label) for mark in curves.marks) == 2
    assert dragged.full_caption == "The dot marks the cut-off."


def test_the_whole_of_it_is_reported(tmp_path):
    text = "".join(text_of(exported(released_project(), tmp_path / "a.html")).split())
    for entry in released_project().entries.values():
        assert "".join(entry.result.findings.split()) in text


def test_stored_options_are_still_accepted():
    """test_manual.py runs the examples, and looks for every name that their JSON had."""
    for entry in released_project().entries.values():
        dataset = released_project().dataset_of(entry)
        job = entry.analysis.job(None if dataset is None else subjects(dataset), entry.values)
        assert job.sample.n.items() <= entry.result.n.items()
