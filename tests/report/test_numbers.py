"""Every report, read back, has the numbers of its result."""

import bisect
import functools
import json
import math
import re
from decimal import Decimal

import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.report.formats import workbook
from rocdesk.results.plain import as_json, json_content
from tests.project.test_file import analysed
from tests.support.analyses import csv_of, tables
from tests.support.projects import dataset_from
from tests.support.reports import DATA, converted, exported, pdf_text, project_of, sheets, text_of


class Numerals:
    """The numbers in a text, each standing for whatever rounds to it."""

    def __init__(self, text):
        found = re.findall(r"(?<![\w.])([<>]?)(-?\d[\d,]*(?:\.\d+)?(?:e[-+]\d+)?)", text)
        self.bounds = {sign + digits for sign, digits in found if sign}
        numbers = [Decimal(digits.replace(",", "")) for _, digits in found]
        self.known = sorted({(float(n), 10.0 ** n.as_tuple().exponent) for n in numbers})

    def show(self, value):
        """To two digits or two decimals at least; a cut-off may be rounded up or down."""
        if (0 <= value < 0.001 and self.bounds & {"<0.001", "<0.0001"}) or (
            0.9999 < value < 1 and ">0.9999" in self.bounds
        ):
            return True
        near = bisect.bisect(self.known, (value, 0))
        return any(
            math.isclose(number, value) or abs(number - value) < unit <= max(abs(value) / 10, 0.01)
            for number, unit in self.known[max(near - 8, 0) : near + 8]
        )


def json_estimates(project):
    return json.loads(as_json(json_content(project.entries["e"].result)))["estimates"]


def assert_shows_the_json(project, text):
    numerals, result = Numerals(text), project.entries["e"].result
    # A simulation shows its standard errors in place of limits.
    margins = ("mcse",) if result.analysis == "coverage" else ("lower", "upper")
    missing = {
        (name, field): estimate[field]
        for name, estimate in json_estimates(project).items()
        if name not in result.unshown
        for field in ("estimate", *margins, "p_value")
        if estimate[field] is not None and not numerals.show(estimate[field])
    }
    assert not missing
    assert all(numerals.show(count) for count in result.n.values() if count)


def test_a_wrong_number_would_be_noticed():
    numerals = Numerals("AUC 0.812 (0.7 to 1), n = 1,234")
    assert numerals.show(0.8124) and numerals.show(1234)
    assert not any(map(numerals.show, (0.814, 0.72, 0.99, -0.812)))


@pytest.fixture(scope="module")
def report_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    return functools.cache(lambda name, end: exported(analysed(name), folder / f"{name}.{end}"))


@pytest.mark.parametrize("suffix", ["pdf", "docx", "html"])
@pytest.mark.parametrize("name", ANALYSES)
def test_every_document_holds_the_numbers_of_the_json(name, suffix, report_of):
    path = report_of(name, suffix)
    assert_shows_the_json(analysed(name), text_of(path))
    if suffix == "pdf":  # A4 is 595 points wide, and its margins 57
        edges = re.findall(r'xMin="([\d.-]+)".*?xMax="([\d.]+)"', pdf_text(path, "-bbox"))
        assert all(float(left) > 55 and float(right) < 542 for left, right in edges)


@pytest.mark.parametrize("name", ANALYSES)
def test_every_workbook_holds_the_numbers_of_the_json_as_numbers(name, tmp_path):
    project = analysed(name)
    header, *rows = sheets(exported(project, tmp_path / "a.xlsx"))["Estimates"]
    found = {row[1]: dict(zip(header, row, strict=True)) for row in rows}
    columns = {"estimate": "Estimate", "lower": "Lower limit", "upper": "Upper limit"}
    columns |= {"p_value": "p", "ess": "Effective draws", "rhat": "R-hat"}
    assert found.keys() == json_estimates(project).keys()
    for key, estimate in json_estimates(project).items():
        for field, column in columns.items():
            if estimate[field] is None:
                assert found[key][column] in ("", "∞", "−∞")
            else:  # a workbook has 16 digits
                assert found[key][column] == pytest.approx(estimate[field], rel=1e-15, abs=0)


def test_libreoffice_opens_a_word_report_of_every_analysis(report_of, tmp_path):
    paths = [report_of(name, "docx") for name in ANALYSES]
    for name, path in zip(ANALYSES, converted(paths, "pdf", tmp_path), strict=True):
        assert_shows_the_json(analysed(name), text_of(path))


def test_a_split_analysis_shows_each_group(tmp_path):
    project = analysed("cutoffs", "sex")
    text = text_of(exported(project, tmp_path / "a.html", subject_rows=True))
    assert_shows_the_json(project, text)
    assert "Dot plot (sex = f)." in text and "Every cut-off of x (sex = m)." in text


def test_a_workbook_has_the_curve_and_every_row_of_a_long_table(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 1000)
    monkeypatch.setattr(workbook, "MOST_IN_MEMORY", 1000)
    values = np.random.default_rng(1).normal([[0], [1]], size=(2, 600))
    project = project_of(dataset_from(csv_of(*values)), "cutoffs", replicates=200)
    (long,) = [each for each in tables(project.entries["e"].result).values() if each.sheet]
    book = sheets(exported(project, tmp_path / "a.xlsx", subject_rows=True))
    rows = [row for name in book if name.startswith("Table") for row in book[name][3:]]
    assert len(long.rows) < len(rows) == len(long.sheet[0]) >= 1199
    for cutoff, sensitivity, *_ in rows[::50]:
        assert sensitivity == pytest.approx(np.mean(values[1] >= cutoff - 1e-14))

    project = project_of(dataset_from(DATA))
    _, header, *points = sheets(exported(project, tmp_path / "b.xlsx"))["Figure 1"]
    assert header[1:3] == ["1 − specificity", "Sensitivity"]
    curve = np.array([row[1:3] for row in points if row[0] == points[-1][0]])
    # Of 24 pairs, the case is higher in 2 + 2 + 4 + 4 + 4.
    assert np.trapezoid(curve[:, 1], curve[:, 0]) == pytest.approx(16 / 24)
