"""Names cannot turn a sentence round, command a terminal, or vanish into boxes.

The order in which text is seen comes from Qt's, Typst's and matplotlib's own implementations of
the Unicode bidirectional algorithm.
"""

import re
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QTextLayout

from rocdesk.data.editing import edits
from rocdesk.report.export import export_report
from rocdesk.report.figures import drawing
from rocdesk.report.formats.clipboard import copied
from rocdesk.results.plain import as_json, as_text, for_terminal, json_content
from rocdesk.results.tree import Section, Table
from rocdesk.results.user_text import LEFT_TO_RIGHT_MARK, visible
from rocdesk.task import Progress
from tests.support import figures
from tests.support.projects import dataset_from
from tests.support.reports import (
    DATA,
    every_format,
    exported,
    pdf_text,
    project_of,
    sheets,
    text_of,
    with_result,
)

HEBREW, ARABIC = "\u05e1\u05de\u05df", "\u0645\u0624\u0634\u0631"
UNDRAWABLE = "\u0378"  # Unicode has not assigned it
# Letters of both directions, three kinds of digit, punctuation, and every kind of control.
names = st.builds(
    "{}{}".format,
    st.sampled_from([HEBREW, ARABIC, f"\u202e{HEBREW}", "\u0662", "x"]),
    st.text(f"{HEBREW}{ARABIC}x2\u0662\u06f2 ()[]-_./%\u200f\u061c\u202b\u202e\u2067", max_size=6),
)


def reads_in_order(text, *landmarks):
    """Whether these characters are seen from left to right, with all else between its own two."""
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    line.setLineWidth(1e5)
    layout.endLayout()
    places = [text.index(each) for each in landmarks]
    lefts = {
        place: run.positions()[0].x()
        for place in range(len(text))
        for run in line.glyphRuns(place, 1)
        if text[place].isalnum() or place in places
    }
    return all((lefts[each] < lefts[at]) == (each < at) for at in places for each in lefts)


def named(name, analysis="cutoffs"):
    dataset = edits.rename_column(dataset_from(DATA), "marker", name)
    return project_of(dataset, analysis, marker=name)


def test_the_check_sees_the_fault(qapp):
    assert reads_in_order("if x ≥ 10.44", "≥")
    assert not reads_in_order(f"if {HEBREW} ≥ 10.44", "≥")
    assert not reads_in_order(f"of {HEBREW} − {ARABIC}", "−")


@given(names, names)
def test_any_names_leave_a_sentence_in_order(qapp, first, second):
    assert reads_in_order(visible(f"{first} ≥ 10.44"), "≥")
    assert reads_in_order(visible(f"{first} − {second}: 0.19, p = 0.1"), *"−:=")
    assert reads_in_order(visible(f"0.5 × {first}, {second}"), *"×,")
    assert visible(visible(first)) == visible(first)


@pytest.mark.parametrize(
    "name",
    [f"{HEBREW} {HEBREW}", f"{HEBREW}-2", f"{HEBREW} 2 {HEBREW}", f"{ARABIC}\u200c{ARABIC}"],
)
def test_a_name_stays_in_one_piece(name):
    assert visible(f"{name} ≥ 1") == f"\u200e{name}\u200e ≥ 1"


@pytest.mark.parametrize("suffix", ["docx", "html", "xlsx"])
def test_a_rule_reads_in_order_in_a_document(qapp, suffix, tmp_path):
    text = text_of(exported(named(HEBREW), tmp_path / f"a.{suffix}"))
    rules = re.findall(rf"if \S*{HEBREW}\S* ≥ \d", text)
    assert len(rules) > 3 and all(reads_in_order(rule, "≥") for rule in rules)


def test_a_rule_and_a_difference_read_in_order_in_a_pdf(tmp_path):
    table = Table("Mine", ["Text"], [[f"{HEBREW} ≥ 77.77"], [f"{HEBREW} − {ARABIC}"]])
    project = with_result(named("x"), sections=[Section("", [table])], estimates={}, headline=None)
    boxes = pdf_text(exported(project, tmp_path / "a.pdf"), "-bbox")
    # Each word's letters are listed as they are seen, and so a phrase's are backwards.
    words = re.findall(r'xMin="([\d.]+)" yMin="[\d.]+"[^>]* yMax="([\d.]+)">([^<]*)<', boxes)
    in_order = sorted(words, key=lambda word: (round(float(word[1])), float(word[0])))
    seen = " ".join(word for *_, word in in_order).replace(LEFT_TO_RIGHT_MARK, "")
    assert f"{HEBREW[::-1]} ≥ 77.77" in seen and f"{HEBREW[::-1]} − {ARABIC[::-1]}" in seen


def test_word_is_told_which_runs_are_right_to_left(tmp_path):
    with zipfile.ZipFile(exported(named(HEBREW), tmp_path / "a.docx")) as archive:
        runs = re.findall("<w:r>.*?</w:r>", archive.read("word/document.xml").decode())
    written = [run for run in runs if "<w:drawing" not in run]
    assert {(HEBREW in run, "<w:rtl/>" in run) for run in written} == {(True, True), (False, False)}


def test_a_figure_draws_a_difference_in_order():
    def glyphs(label):
        svg = drawing.render(figures.density(label), "svg", 175).decode()
        part = re.findall(r"<!--.*?-->(.*?)</g>", svg, re.S)[-1]
        uses = re.findall(r'href="#([^"]+)"(?: transform="translate\(([\d.]+))?', part)
        return [name for name, left in sorted(uses, key=lambda use: float(use[1] or 0))]

    first, second = glyphs(HEBREW[0]), glyphs(HEBREW[1])
    (first,), (second,) = set(first) - set(second), set(second) - set(first)
    both = glyphs(f"{HEBREW[0]} − {HEBREW[1]}")
    assert both.index(first) < both.index(second)


def test_a_copied_table_is_in_order_and_a_lone_name_is_as_typed(qapp):
    text, page = copied(Table("", [HEBREW], [[f"{HEBREW} ≥ 1"], ["\u200f=1+1"]]), Progress())
    heading, rule, formula = text.splitlines()
    assert heading == HEBREW and reads_in_order(rule, "≥") and rule in page
    assert not formula.startswith("=")


def test_notes_and_json_keep_the_users_text(tmp_path):
    notes = f"{HEBREW}, {ARABIC}."
    project = replace(named(HEBREW), notes=notes)
    assert notes in text_of(exported(project, tmp_path / "a.html"))
    assert [notes] in [row[:1] for row in sheets(exported(project, tmp_path / "a.xlsx"))["Report"]]
    assert "\\u200e" not in as_json(json_content(project.entries["e"].result))


def test_text_for_the_terminal_is_in_order_and_its_columns_line_up(qapp):
    table = Table("", ["Name", "Other"], [[HEBREW, ARABIC], ["a\x1bb", "|"], ["e\u0301", "|"]])
    result = with_result(named(HEBREW), sections=[Section("", [table])]).entries["e"].result
    lines = as_text(result).splitlines()
    assert reads_in_order(next(line for line in lines if "≥" in line), "≥")
    assert [line.replace(LEFT_TO_RIGHT_MARK, "") for line in lines[-3:]] == [
        f"{HEBREW}     {ARABIC}",
        r"a\x1bb  |",
        "e\u0301       |",
    ]


def test_no_control_character_reaches_the_terminal():
    text = as_text(named("a\x1b[2J\x9b1m\x07\x08\u202eb").entries["e"].result, ["Data: \x1b[0m\r"])
    assert r"a\x1b[2J\x9b1m\x07\x08b" in text
    assert text.replace("\n", "").isprintable()
    controls = "".join(map(chr, [*range(32), *range(127, 160)]))
    assert {each for each in for_terminal(controls) if not each.isprintable()} == {"\t", "\n"}


@every_format
def test_an_export_names_the_characters_that_no_font_has(suffix, tmp_path):
    def notice(name):
        return export_report(named(name), None, "", tmp_path / f"a.{suffix}", Progress())

    assert notice(f"{HEBREW}\u2067 {ARABIC} β\x07") == ""  # the bundled DejaVu Sans has these
    assert "characters: U+0378." in notice(f"x{UNDRAWABLE}")
    if suffix == "pdf":
        assert r"Cut-offs of x\u0378" in text_of(tmp_path / "a.pdf")


def test_a_figure_shows_the_code_of_a_character_that_no_font_has():
    figure = figures.density(UNDRAWABLE)
    assert rb"\u0378" in drawing.render(figure, "svg", 85)
    assert "U+0378" in drawing.notice(drawing.texts(figure))
