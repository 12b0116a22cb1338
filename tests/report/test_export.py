"""Writing reports and draws: the command line, and what a failure leaves."""

import csv
import errno
import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from rocdesk.cli import commands
from rocdesk.errors import Cancelled, InputError
from rocdesk.project.format import file
from rocdesk.report.export import export_draws, export_report
from rocdesk.task import Progress
from tests.project.test_file import analysed
from tests.support import ROOT
from tests.support.projects import dataset_from
from tests.support.reports import (
    DATA,
    every_format,
    exported,
    gone_stale,
    project_of,
    text_of,
    with_result,
)


@every_format
def test_a_failed_or_cancelled_export_leaves_the_old_file(suffix, tmp_path, monkeypatch):
    class Impatient(Progress):
        def report(self, fraction, text):
            raise Cancelled

    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / f"a.{suffix}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        export_report(analysed("empirical"), None, "", path, Impatient())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left"):
        exported(analysed("empirical"), path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_workbook_that_cannot_be_packed_says_why(tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("xlsxwriter.workbook.ZipFile", full)
    with pytest.raises(InputError, match="no space left"):
        exported(analysed("empirical"), tmp_path / "a.xlsx")


def test_the_draws_of_several_analyses_are_told_apart(tmp_path):
    project = with_result(analysed("empirical"), draws={"auc": np.array([0.1, 1 / 3])})
    other = with_result(project, draws={"auc": np.array([0.5])}).entries["e"]
    project = project.with_entry("f", replace(other, out_of_date=True))
    export_draws(project, None, tmp_path / "a.csv", Progress())
    assert (tmp_path / "a.csv").read_text().splitlines() == [
        "draw,1: auc,2: auc (out of date)",
        "1,0.1,0.5",
        f"2,{1 / 3},",
    ]


@pytest.fixture
def command(tmp_path):
    (tmp_path / "data.csv").write_text(DATA)
    roles = ["--marker", "Marker", "--status", "status"]
    return ["run", "binormal", str(tmp_path / "data.csv"), *roles]


def test_the_command_line_writes_reports_and_draws(command, tmp_path, capsys):
    names = ("a.html", "a.XLSX", "a.csv", "a.rocdesk", "b.docx")
    page, book, draws, saved, again = (tmp_path / name for name in names)
    flags = ["--report", page, "--report", book, "--draws-csv", draws, "--save", saved, "--json"]
    assert commands.main([*command, *map(str, flags)]) == 0
    auc = json.loads(capsys.readouterr().out)["estimates"]["auc"]
    values = [float(row["auc"]) for row in csv.DictReader(draws.read_text().splitlines())]
    assert np.quantile(values, 0.025) == pytest.approx(auc["lower"], abs=1e-3)
    assert commands.main(["report", str(saved), "--report", str(again)]) == 0
    assert all(f"{auc['lower']:.3f} to" in text_of(path) for path in (page, again))
    assert zipfile.is_zipfile(book)


@pytest.mark.parametrize(
    ("flag", "name", "words"),
    [
        ("--report", "a.txt", "must end in .pdf, .docx, .html or .xlsx"),
        ("--report", "absent/a.pdf", "no such file"),
        ("--draws-csv", "a.pdf", "must end in .csv."),
        ("--draws-csv", "data.csv", "holds the data"),
    ],
)
def test_a_bad_name_is_refused_before_the_run(flag, name, words, command, tmp_path, capsys):
    assert commands.main([*command, flag, str(tmp_path / name)]) == 2
    output = capsys.readouterr()
    assert words in output.err and not output.out
    assert [path.read_text() for path in tmp_path.iterdir()] == [DATA]


def test_a_failed_export_still_prints_the_result(command, tmp_path, capsys):
    command[1] = "empirical"
    assert commands.main([*command, "--draws-csv", str(tmp_path / "a.csv")]) == 2
    output = capsys.readouterr()
    assert "no posterior draws" in output.err and "AUC 0.667" in output.out


def test_stored_text_names_its_data_and_starts_with_its_staleness(tmp_path, capsys):
    file.save(gone_stale(project_of(dataset_from(DATA))), tmp_path / "a.rocdesk")
    assert commands.main(["report", str(tmp_path / "a.rocdesk")]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[1].startswith("Out of date") and lines[2] == "Data: Pasted table"


def test_the_window_opens_without_the_libraries_of_reports():
    code = "import sys, ui.shell.window, rocdesk.cli.commands; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True)
    assert not {"typst", "docx", "xlsxwriter", "matplotlib"} & {*run.stdout.decode().split()}
