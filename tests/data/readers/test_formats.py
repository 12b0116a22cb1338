"""Workbooks and the files of statistical programs, and export."""

import gzip
import io
import shutil
import subprocess
import zipfile

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from rocdesk.data.editing import edits
from rocdesk.data.editing.export import export, write_csv
from rocdesk.data.readers import binary
from rocdesk.data.readers.import_options import ImportOptions
from rocdesk.data.readers.reading import read, read_table
from rocdesk.data.table import size
from rocdesk.errors import Cancelled, InputError
from rocdesk.task import Progress
from tests.support.analyses import SHARED, analyse, shared_path
from tests.support.projects import dataset_from, texts

SAMPLES = sorted(each.name[:-13] for each in (SHARED / "formats").glob("*.expected.csv"))


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


@pytest.mark.parametrize("name", SAMPLES)
def test_a_public_sample_reads_as_its_expected_table(name, in_process):
    stream = io.StringIO()
    write_csv(read(shared_path(f"formats/{name}")).dataset, stream, Progress())
    assert stream.getvalue() == shared_path(f"formats/{name}.expected.csv").read_text("utf-8")


def test_spss_labels_and_missing_codes_are_honoured(tmp_path):
    frame = pd.DataFrame({"marker": [1, 2, 999, 3, 4, 0], "status": [1, 1, 1, 2, 2, 9]})
    pyreadstat.write_sav(
        frame,
        str(tmp_path / "a.sav"),
        column_labels=["Serum level", ""],
        missing_ranges={"marker": [999], "status": [9]},
        variable_value_labels={"status": {1: "control", 2: "case", 9: "?"}, "marker": {1: "low"}},
    )
    table = read_table(tmp_path / "a.sav")
    result = analyse("empirical", table)
    assert result.n == {"controls": 2, "cases": 2, "excluded": 2}
    assert "“marker” had a missing code (999) in 1 row" in result.coding
    assert read_table(tmp_path / "a.sav", missing="2").categories("status")[1] == ["control"]
    assert table.column("marker").label == "Serum level (1 = low)"


def test_r_factors_keep_their_order(in_process):
    columns = read(shared_path("formats/aSAH.RData")).dataset.by_name
    assert (columns["wfns"].kind, columns["wfns"].levels) == ("ordered", tuple("12345"))
    assert columns["outcome"].kind == "category"


def test_an_r_workspace_with_dates_repeated_names_and_a_model(tmp_path, in_process):
    if not shutil.which("Rscript"):
        pytest.skip("R is not installed")
    script = (
        "m <- lm(mpg ~ wt, mtcars); d <- data.frame(a = c(1L, NA), a = c(TRUE, NA), "
        'day = as.Date(c(NA, "1900-05-05")), check.names = FALSE); save(m, d, file = "a.RData")'
    )
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    columns = read(tmp_path / "a.RData").dataset.columns
    assert [each.texts() for each in columns] == [["1", ""], ["TRUE", ""], ["", "1900-05-05"]]


def test_sheets_text_numbers_and_errors(tmp_path, in_process):
    rows = [["Title"], [], ["x", "y"], [1.5, "a"], ["2,5", "b"], ["#DIV/0!", "a"], [3, "b"]]
    path = workbook(tmp_path / "a.xlsx", cover=[["Read me"]], data=rows, more=[["p", "q"], [1, 2]])
    reading = read(path)
    assert texts(reading.dataset, "x") == ["1.5", "2.5", "#DIV/0!", "3"]
    assert (reading.understood["header_row"], reading.sheets) == (3, ("cover", "data", "more"))
    assert read(path, {"sheet": "MORE"}).dataset.names == ["p", "q"]
    with pytest.raises(InputError, match="no sheet “nil”"):
        read(path, {"sheet": "nil"})


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(size, "MOST_BYTES", 1000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 2000)
    for content, form in ((packed.getvalue(), "workbook"), (gzip.compress(bytes(2000)), "r")):
        with pytest.raises(InputError, match="unpacks to more than"):
            binary.read_here("a", content, ImportOptions(), form)


def test_a_sheet_with_one_far_cell_gets_a_message(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "x")
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match=r"too large|more than"):
        read(tmp_path / "a.xlsx")


def test_reading_a_workbook_can_be_cancelled(tmp_path):
    class Cancelling(Progress):
        def report(self, fraction, text):
            raise Cancelled

    with pytest.raises(Cancelled):
        read(workbook(tmp_path / "a.xlsx", data=[["x"], [1]]), {}, Cancelling())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_export_reads_back_and_holds_no_formula(suffix, tmp_path, in_process):
    text = "x\t=name\tday\n-1.5\t=1+1\t2020-02-29\n999\t+\t1850-01-01\n"
    text += "<2\t-ve\t\n1e-300\t-\t2001-01-01\n"
    dataset = edits.exclude_rows(dataset_from(text, missing=["999"]), [2])
    export(dataset, path := tmp_path / f"out{suffix}", Progress())
    again = read(path).dataset
    assert texts(again, "x") == ["-1.5", "", "<2", "1e-300"]
    assert [texts(again, n) for n in ("=name", "day")] == [
        texts(dataset, n) for n in ("=name", "day")
    ]
    assert texts(again, "Included") == ["yes", "yes", "no", "yes"]
    if suffix == ".csv":
        assert ",=" not in path.read_text("utf-8")
    else:
        with zipfile.ZipFile(path) as archive:
            assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.zsav", lambda frame, path: pyreadstat.write_sav(frame, path, compress=True)),
        ("a.por", pyreadstat.write_por),
    ],
)
def test_compressed_and_portable_spss_files(name, write, tmp_path, in_process):
    write(pd.DataFrame({"X": [1.5, None, 3], "S": ["a", "b", "a"]}), str(tmp_path / name))
    table = read_table(tmp_path / name)
    assert table.numbers("X") == pytest.approx([1.5, float("nan"), 3], nan_ok=True)
    assert table.categories("S")[1] == ["a", "b"]


def test_stata_floats_read_as_they_were_typed(tmp_path, in_process):
    frame = pd.DataFrame({"x": [0.7, 0.3, None, 123456792]}, dtype="float32")
    frame.to_stata(tmp_path / "a.dta", write_index=False)
    assert texts(read(tmp_path / "a.dta").dataset, "x") == ["0.7", "0.3", "", "123456792"]
