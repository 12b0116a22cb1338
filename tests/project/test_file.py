import contextlib
import functools
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.data.editing import edits
from rocdesk.data.subjects import subjects
from rocdesk.errors import InputError
from rocdesk.project import recovery
from rocdesk.project.entry import Entry
from rocdesk.project.format import file, schema
from rocdesk.project.history import History
from rocdesk.project.model import Project
from rocdesk.results.tree import Explorer
from rocdesk.task import Progress
from tests.support import ROOT
from tests.support.analyses import FOUR_COUNTS
from tests.support.projects import MIXED, apply_change, changes, dataset_from, plain

FIXTURES = ROOT / "tests" / "fixtures"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX processes and permissions")


@functools.cache
def analysed(name, split_by=None):
    rng = np.random.default_rng(1)
    rows = []
    for i in range(80):
        x, age = rng.normal(i % 2), rng.uniform(30, 80)
        coarse = f"{np.clip(round(2 * x), -1, 3)},{int(x > 0.5)},{i // 4}"
        rows.append(
            f"{x:.3f},{i % 2},{age:.0f},{'fm'[i // 40]},{coarse},{1 / (1 + np.exp(-x)):.3f}"
        )
    dataset, analysis = (
        dataset_from("\n".join(["x,s,age,sex,grade,test,id,risk", *rows])),
        ANALYSES[name],
    )
    markers = {
        "ratings": "grade",
        "yes-no": "test",
        "calibration": "risk",
        "combination": ["x", "age"],
        "compare": ["x", "age"],
        "screen": ["x", "age"],
        "bivariate": ["x", "age"],
    }
    wanted = {"marker": markers.get(name, "x"), "status": "s", "covariate": ["age"]}
    wanted |= {"split_by": split_by, "prevalence": 0.2} | (
        {"subject": "id"} if name == "clustered" else {}
    )
    wanted |= {"status": "grade", "order": "-1,1,3"} if name == "surface" else {}
    wanted |= {"base": ["age"]} | ({"time": "age"} if name == "time-dependent" else {})
    wanted |= {"verified": "s", "comparison": "tests", **FOUR_COUNTS}
    if name in ("compare-yes-no", "agreement", "latent-class"):
        wanted |= {"marker": ["test", "x", "s"][: 2 + (name == "latent-class")], "cutoff": "x=0.1"}
    values = {o.name: wanted[o.name] for o in analysis.settings if o.name in wanted}
    if not analysis.needs_data:
        return Project({}, {"e": Entry(None, analysis, values, analysis.job(None, values).run())})
    result = analysis.job(subjects(dataset), values).run()
    return Project({"d": dataset}, {"e": Entry("d", analysis, values, result)})


def reopened(project, folder):
    file.save(project, folder / "a.rocdesk")
    return file.load(folder / "a.rocdesk").project


def explored(entry):
    blocks = [block for section in entry.result.sections for block in section.blocks]
    return [
        entry.analysis.explore(
            each.state, {control.name: control.value for control in each.controls}
        )
        for each in blocks
        if isinstance(each, Explorer)
    ]


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    change(manifest)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("split_by", [None, "sex"])
@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_reopens_whole(name, split_by, tmp_path):
    project = analysed(name, split_by if ANALYSES[name].needs_data else None)
    again = reopened(project, tmp_path)
    assert plain(again) == plain(project)
    assert plain(explored(again.entries["e"])) == plain(explored(project.entries["e"]))


@settings(max_examples=80)
@given(st.lists(changes, max_size=8), st.text(), st.text())
def test_any_project_saved_and_opened_is_equal(tmp_path, sequence, notes, title):
    base = analysed("empirical")
    entries = {
        "m": Entry(
            "mixed", ANALYSES["dpm"], {"marker": "y"}, figure_edits={"roc": {"title": title}}
        )
    }
    history = History(
        Project({"mixed": dataset_from(MIXED), **base.datasets}, entries | base.entries, notes)
    )
    for change in sequence:
        apply_change(history, change)
    assert plain(reopened(history.project, tmp_path)) == plain(history.project)


def test_overwritten_text_is_not_saved(tmp_path):
    history = History(analysed("empirical"))
    for text in ("Jane Doe", "f"):
        apply_change(history, functools.partial(edits.set_block, top=0, left=3, block=[[text]]))
    reopened(history.project, tmp_path)
    with zipfile.ZipFile(tmp_path / "a.rocdesk") as archive:
        assert b"Jane" not in archive.read("project.json")


def test_an_option_keeps_its_value_when_its_default_moves(tmp_path):
    project = analysed("binormal")
    entry = project.entries["e"]
    older = replace(entry.result, options={**entry.result.options, "seed": 7})
    again = reopened(project.with_entry("e", replace(entry, result=older)), tmp_path)
    assert again.entries["e"].values["seed"] == 7


@settings(max_examples=200)
@given(st.lists(st.tuples(st.floats(0, 0.9999), st.integers(0, 255)), max_size=3), st.floats(0, 9))
def test_damaged_bytes_give_the_project_or_a_message(tmp_path, flips, kept):
    path, project = (
        tmp_path / "a.rocdesk",
        Project({"d": dataset_from(MIXED)}, {"e": Entry("d", ANALYSES["dpm"])}),
    )
    file.save(project, path)
    content = bytearray(path.read_bytes())
    for place, byte in flips:
        content[int(place * len(content))] = byte
    path.write_bytes(content := content[: int(kept * len(content))])
    with contextlib.suppress(InputError):
        assert plain(file.load(path).project) == plain(project)
    assert path.read_bytes() == content


def _places(node):
    for key in node if isinstance(node, dict) else range(len(node) * isinstance(node, list)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


@settings(max_examples=80)
@given(
    st.randoms(), st.sampled_from([None, -1, 1e300, "", "x", "arrays/0.npy", [], {}, [[1]], True])
)
def test_a_damaged_manifest_gives_a_usable_project_or_a_message(tmp_path, random, junk):
    def spoil(manifest):
        node, key = random.choice(list(_places(manifest)))
        node[key] = junk

    file.save(analysed("empirical"), path := tmp_path / "a.rocdesk")
    rewritten(path, spoil)
    assert commands.main(["report", str(path)]) in (0, 2)
    assert commands.main(["show", str(path)]) in (0, 2)


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(version=schema.VERSION + 1),
        lambda manifest: manifest["project"]["value"].update(novelty=1),
    ],
)
def test_a_newer_file_is_refused_and_left_alone(change, tmp_path, capsys):
    file.save(analysed("empirical"), path := tmp_path / "a.rocdesk")
    rewritten(path, change)
    content = path.read_bytes()
    assert commands.main(["run", "empirical", "unread.csv", "--save", str(path)]) == 2
    assert "newer version of rocdesk" in capsys.readouterr().err
    assert path.read_bytes() == content


def test_a_project_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    file.save(analysed("empirical"), tmp_path / "a.rocdesk")
    monkeypatch.setattr(file, "MOST_UNPACKED", 1000)
    with pytest.raises(InputError, match="unpacks to more"):
        file.load(tmp_path / "a.rocdesk")


def test_two_windows_cannot_overwrite_each_other(tmp_path):
    path, project = tmp_path / "a.rocdesk", analysed("empirical")
    stamp = file.save(project, path)
    assert file.load(path).stamp == stamp
    file.save(replace(project, notes="first"), path, expected=stamp)
    with pytest.raises(file.ChangedOnDisk):
        file.save(replace(project, notes="second"), path, expected=stamp)
    assert file.load(path).project.notes == "first"
    assert list(tmp_path.iterdir()) == [path]


@posix_only
def test_kills_and_a_full_disk_leave_a_whole_project(tmp_path):
    command = [sys.executable, "-m", "tests.support.interrupted_saves", str(tmp_path / "a.rocdesk")]
    counts = json.loads(subprocess.check_output(command, cwd=ROOT))
    assert counts["old"] + counts["new"] == 200
    assert min(counts["old"], counts["new"], counts["drafts"]) > 0  # the kills fell all over
    assert counts["refused"] == 20
    assert [each.name for each in tmp_path.iterdir()] == ["a.rocdesk"]


@posix_only
def test_an_autosave_is_private_and_offered_only_once_abandoned():
    copy = recovery.Autosave()
    copy.write(analysed("empirical"), None, None, Progress())
    assert [each.stat().st_mode & 0o777 for each in (copy.path, copy.path.parent)] == [0o600, 0o700]
    assert not list(recovery.abandoned())
    copy.release()
    (found,) = recovery.abandoned()
    found.discard()
    assert not list(copy.path.parent.iterdir())


@posix_only
def test_saving_keeps_permissions_and_links(tmp_path):
    real, link = tmp_path / "real.rocdesk", tmp_path / "link.rocdesk"
    file.save(Project(), real)
    real.chmod(0o640)
    link.symlink_to(real)
    file.save(Project(notes="new"), link)
    assert (file.load(real).project.notes, real.stat().st_mode & 0o777) == ("new", 0o640)


@pytest.mark.parametrize("name", schema.RECORDS)
def test_a_change_to_a_stored_class_must_be_made_in_the_schema_too(name):
    record = schema.RECORDS[name]
    assert sorted(record.fields) == sorted(each.name for each in fields(record.cls))
