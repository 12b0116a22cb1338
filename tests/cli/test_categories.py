"""Codes, orders and left-out values, from a command to its result. Counts are by hand."""

import json

import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.data.editing import edits
from rocdesk.data.editing.refresh import refreshed
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import subjects
from rocdesk.errors import InputError
from rocdesk.project.entry import Entry
from rocdesk.project.format import file
from rocdesk.project.model import Project
from tests.support.labelled import study


@pytest.fixture
def run(tmp_path, capsys):
    def run(analysis, flags, text=None):
        path = tmp_path / ("data.csv" if text else "study.rocdesk")
        if text:
            path.write_text(text)
        else:
            entry = Entry("data", ANALYSES["empirical"])
            file.save(Project({"data": study()}, {"entry": entry}), path)
        assert commands.main(["run", analysis, str(path), *flags.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize(
    "flags",
    ["--cutoff 2", "--cutoff moderate", "--cutoff 2 --category-order grade=0,mild,2,3"],
)
def test_a_cutoff_and_an_order_take_codes_or_labels(run, flags):
    found = run("cutoffs", f"--marker grade --status d --positive 1 --replicates 0 {flags}")
    assert found["estimates"]["sensitivity[cutoff=2]"]["estimate"] == 3 / 4
    assert found["estimates"]["specificity[cutoff=2]"]["estimate"] == 3 / 4


def test_an_order_cannot_name_a_category_by_both():
    with pytest.raises(InputError, match="twice"):
        edits.configure_column(study(), "sex", kind="ordered", levels=("1", "male", "2"))


def test_a_positive_result_takes_a_code(run):
    found = run("yes-no", "--marker sex --test-positive 2 --status d --positive 1")
    assert "Positive if sex = female" in found["coding"]


def test_a_covariates_value_takes_a_code():
    given = {"marker": "x", "status": "d", "positive": "1", "covariate": "sex", "at": "sex=2"}
    dataset = edits.set_shape(edits.add_computed(study(), "n", "5"), "frequency", ["n"])
    points = ANALYSES["conditional"].job(subjects(dataset), given).sample.points
    assert [points.label(point) for point in points.reported] == ["sex = female"]


def test_a_newer_file_of_bare_codes_keeps_the_labels():
    newer = refreshed(study(), read("x,d,sex,grade\n1,0,2,3\n").dataset)
    assert newer.column("sex").categories[1] == ["female"]
    assert newer.column("grade").numbers.tolist() == [3]


def test_a_plain_order_need_not_be_given(run):
    text = "x,d\n4b,1\n3,0\n4a,0\n2,0\n5,1\n4a,1\n"
    found = run("empirical", "--marker x --status d --column-type x=ordered", text)
    assert found["estimates"]["auc"]["estimate"] == pytest.approx(8.5 / 9)


def test_the_report_says_who_was_left_out(run, tmp_path):
    text = "x,d\n1,a\n2,a\n3,b\n4,b\n5,c\n6,c\n7,e\n"
    flags = "--marker x --status d --positive c --positive e --negative a"
    found = run("empirical", f"{flags} --report {tmp_path / 'report.html'}", text)
    assert "“c” or “e” were cases" in found["methods"]
    assert "Those with “b” (2) were left out." in found["methods"]
    assert "A further 2 had another status" in found["findings"]
    assert "Left out: d = b<" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_pooled_groups_follow_a_renamed_column():
    old = edits.set_shape(read("a,b,c\n1,2,3\n").dataset, "groups", ["a", "b", "c"])
    values = {"marker": "Value", "status": "Group", "positive": "c", "negative": ("a", "b")}
    entry = Entry("data", ANALYSES["empirical"], values)
    renamed = entry.following(old, edits.rename_column(old, "b", "benign"))
    assert renamed.values["negative"] == ("a", "benign")
