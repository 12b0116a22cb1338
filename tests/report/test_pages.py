"""How text, tables and figures are set in a document."""

import io
import re
import zipfile
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from rocdesk.data.editing import edits
from rocdesk.report.content.outline import outline
from rocdesk.report.content.parts import PAGE_MM
from rocdesk.report.figures import drawing
from rocdesk.report.formats import pdf, table_layout
from rocdesk.report.formats.pictures import pictures
from rocdesk.results.tree import Interval, Number, Section, Table
from rocdesk.task import Progress
from tests.project.test_file import analysed
from tests.support.analyses import figures
from tests.support.projects import dataset_from
from tests.support.reports import (
    DATA,
    Page,
    every_format,
    exported,
    pdf_text,
    project_of,
    text_of,
    with_result,
)

AWKWARD = [
    "β-hCG é 血清",
    "<b>x</b> &amp; -->",
    "#eval(1) $x$ *a* _b_ @c // d",
    "=1+1",
    "\"a\" 'b' \\n -- ~",
    "<r>x</r>",
    "_x0041_",
]


@every_format
def test_users_text_appears_as_typed(suffix, tmp_path):
    project = project_of(
        edits.rename_column(dataset_from(DATA), "marker", AWKWARD[1]), marker=AWKWARD[1]
    )
    table = Table("Words", ["Text", "=2+2"], [[each, Number(1)] for each in AWKWARD])
    sections = [Section("Mine", [table]), *project.entries["e"].result.sections]
    notes = "\n\n".join([*AWKWARD, "bell\a nul\0 \udc80"])
    project = replace(with_result(project, sections=sections), notes=notes)
    path = exported(project, tmp_path / f"a.{suffix}")
    text = text_of(path)
    if suffix == "pdf" and drawing.undrawable(["血清"]):  # this machine has no font for Chinese
        text = text.replace(r"\u8840\u6e05", "血清")
    assert [each for each in AWKWARD if text.count(each) < 2] == []
    assert r"bell\x07 nul\x00 \udc80" in text
    assert f"analysis of {AWKWARD[1]}" in text
    if suffix == "xlsx":
        with zipfile.ZipFile(path) as archive:
            assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_nothing_is_fetched(tmp_path):
    page = exported(analysed("empirical"), tmp_path / "a.html").read_text("utf-8")
    tags = Page(page).tags
    assert [tag for tag, _ in tags].count("img") == len(
        figures(analysed("empirical").entries["e"].result)
    )
    assert all(own["src"].startswith("data:") for _, own in tags if "src" in own)
    assert not re.search(r"<script|<link|href=|url\(|@import", page)
    assert not re.search(r"^[^/]*\b(import|include|eval)\b", pdf.TEMPLATE.read_text("utf-8"), re.M)


@given(st.lists(st.text("aW 1.血", max_size=60), min_size=1, max_size=30), st.booleans())
def test_any_table_fits_the_page_and_loses_no_column(texts, as_intervals):
    names = [f"c{place}" for place in range(len(texts))]
    row = [Interval(0.1, 0.2) if as_intervals and i % 2 else text for i, text in enumerate(texts)]
    grids = table_layout.grids(Table("", names, [row]))
    assert all(0 < min(g.widths_mm) <= sum(g.widths_mm) < PAGE_MM + 1e-6 for g in grids)
    assert [names[0], *(name for grid in grids for name in grid.header[1:])] == names


def test_a_table_that_runs_over_a_page_is_named_on_the_next(tmp_path):
    short = [Table(f"Short {size}", ["Row"], [["x"]] * size) for size in range(1, 30, 2)]
    sections = [Section("", [*short, Table("Long", ["Row"], [["x"]] * 200)])]
    project = with_result(project_of(dataset_from(DATA)), sections=sections)
    pages = pdf_text(exported(project, tmp_path / "a.pdf")).split("\f")[:-1]
    captions = [re.findall(r"(Table \d+)\. (\w+)", page) for page in pages]
    assert all(word == "Continued" for page in captions[-2:] for _, word in page)
    assert all(captions[:-1])
    assert all(len(page) == len(dict(page)) for page in captions)


def test_figures_side_by_side_are_equally_tall():
    report = outline(analysed("time-dependent"), None, "", Progress())
    first, second, *_ = pictures(report, "png", Progress()).values()
    assert Image.open(io.BytesIO(first.content)).size == Image.open(io.BytesIO(second.content)).size
