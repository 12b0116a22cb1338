"""A table on the clipboard."""

import csv
import math

from rocdesk.report.formats import clipboard
from rocdesk.results.tree import Interval, Number, Table
from rocdesk.task import Progress
from tests.support.reports import converted, sheets

COPIED = Table(
    "",
    ["=A1", "n", "AUC", "Limits"],
    [
        ["=1+1", Number(1234, "count"), Number(0.81249, "proportion"), Interval(-0.1, 0.2)],
        ["<b>β\t血", Number(math.nan), Number(1e-9, "p"), "1-2"],
    ],
)


def test_copied_text_has_local_numbers_and_no_formula():
    text, _ = clipboard.copied(COPIED, Progress(), decimal=",")
    assert list(csv.reader(text.splitlines(), "excel-tab")) == [
        ["'=A1", "n", "AUC", "Limits"],
        ["'=1+1", "1234", "0,812", "'-0.100 to 0.200"],
        ["<b>β\t血", "–", "<0,001", "1-2"],
    ]


def test_a_spreadsheet_reads_copied_html_as_numbers_and_text(tmp_path):
    path = tmp_path / "copied.html"
    path.write_text(clipboard.copied(COPIED, Progress())[1], "utf-8")
    (book,) = converted([path], "xlsx", tmp_path, "--infilter=HTML (StarCalc)")
    (rows,) = sheets(book).values()
    assert rows[:2] == [["=A1", "n", "AUC", "Limits"], ["=1+1", 1234, 0.81249, "-0.100 to 0.200"]]
    assert rows[2][0].startswith("<b>β") and rows[2][1:] == ["–", 1e-9, "1-2"]
