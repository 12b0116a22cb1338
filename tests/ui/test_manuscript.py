"""From a spreadsheet to a paper, in the window alone."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from rocdesk.analyses.registry import ANALYSES
from rocdesk.resources import EXAMPLES
from tests.support.analyses import shared_path
from tests.support.reports import converted, pdf_text, text_of
from ui.analysis.gallery import GalleryDialog
from ui.data.import_dialog import ImportDialog
from ui.figures.editor import FigureEditor
from ui.manuscript.flow_dialog import FlowDialog
from ui.manuscript.settings_dialog import SettingsDialog


@pytest.fixture
def first_analysis():
    return "accuracy"


class Clicks:
    """Does what a person would with the mouse, and counts."""

    def __init__(self, driver):
        self.driver, self.count = driver, 0

    def press(self, button):
        self.count += 1
        self.driver.click(button)

    def choose(self, box, text):
        self.count += 2
        self.driver.choose(box, text)
        self.driver.settle()

    def add(self, *columns):
        """A double click on each, in the list of columns."""
        for column in columns:
            self.count += 2
            self.driver.double_click_column(column)

    def new_analysis(self, name):
        self.count += 1
        self.driver.command("&New analysis…")
        self.press(self.driver.dialog(GalleryDialog).gallery.cards[ANALYSES[name].question])
        self.driver.settle()

    def file(self, path, clicks):
        self.count += clicks
        dialog = self.driver.dialog(QFileDialog)
        dialog.setDirectory(str(path.parent))
        dialog.findChild(type(self.driver.space.manuscript.title), "fileNameEdit").setText(
            path.name
        )
        dialog.accept()

    def manuscript_tab(self):
        self.count += 1
        return show_manuscript(self.driver)


def show_manuscript(driver):
    driver.space.tabs.setCurrentWidget(driver.space.manuscript)
    driver.wait(lambda: not driver.window.is_busy)
    return driver.space.manuscript


def test_the_ordinary_paper_takes_thirty_clicks_and_five_pages_at_most(driver, tmp_path):
    mouse = Clicks(driver)
    mouse.press(driver.window.start_page.open_button)
    mouse.file(shared_path("asah.csv"), 2)
    mouse.press(driver.dialog(ImportDialog).ok_button)
    mouse.press(driver.space.questions.gallery.cards[ANALYSES["accuracy"].question])
    mouse.add("s100b", "ndka", "wfns", "outcome")
    for option, text in (("positive", "Poor"), ("design", "Cohort")):
        mouse.choose(driver.editor(option).box, text)
    mouse.new_analysis("compare")
    mouse.new_analysis("describe")
    mouse.add("age", "gender")
    page = mouse.manuscript_tab()
    mouse.press(page.export_button)
    mouse.file(path := tmp_path / "paper.docx", 1)
    driver.wait(path.exists)

    text = text_of(path)
    assert mouse.count <= 30 and sum(not sheet.isHidden() for sheet in page.pages.sheets) <= 5
    for part in ("Table 1. Charact", "Figure 1. Flow", "Table 2. Diagnostic", "Table 3. Diff"):
        assert part in text
    assert "0.795 (0.688 to 0.871)" in text  # 58 of 73, with Wilson's limits
    assert pdf_text(converted([path], "pdf", tmp_path)[0]).count("\f") <= 5


@pytest.fixture
def page(driver):
    driver.open(EXAMPLES[1].path)
    Clicks(driver).add("bili")
    driver.pick(status="died")
    return show_manuscript(driver)


def test_items_are_ticked_and_moved_and_undo_brings_them_back(driver, page):
    def chosen():
        return [each.key or each.kind for each in driver.space.project.manuscript.items]

    page.items.box.item(0).setCheckState(Qt.CheckState.Unchecked)
    driver.wait(lambda: chosen() == ["accuracy", "roc"])
    page.items.box.setCurrentRow(1)
    driver.click(page.items.up_button)
    assert chosen() == ["roc", "accuracy"] and not page.items.up_button.isEnabled()
    for _ in range(2):
        driver.command("&Undo")
    assert not chosen() and page.items.items[0].kind == "flow"


def test_the_users_boxes_and_style_are_kept(driver, page):
    driver.click(page.flow_button)
    dialog = driver.dialog(FlowDialog)
    dialog.rows[0].people.setText("many")
    driver.click(dialog.ok_button)
    assert "whole number" in dialog.problem.text()
    dialog.rows[0].people.setText("418")
    driver.click(dialog.ok_button)
    assert [(x.text, x.count) for x in driver.space.project.manuscript.boxes] == [
        ("Assessed for eligibility", 418)
    ]
    driver.click(page.settings_button)
    dialog = driver.dialog(SettingsDialog)
    driver.choose(dialog.editors["rates"].box, "Per cent")
    driver.qtbot.keyClicks(dialog.editors["cases_name"].field, "Died\r")
    driver.wait(lambda: driver.result.vocabulary.cases == "Died" and not driver.window.is_busy)
    assert "72.7%" in driver.result.findings  # 117 of 161


def test_a_typed_area_becomes_a_field(driver, page):
    driver.space.select(driver.space.current.key)
    driver.settle()
    driver.command("&Edit figure…")
    dialog = driver.dialog(FigureEditor)
    label = dialog.curves.rows[0].label
    label.selectAll()
    driver.qtbot.keyClicks(label, "Bilirubin (0.788)")
    driver.qtbot.keyClicks(dialog.annotations.rows[0].text, "Area 0.79")
    dialog.curves.rows[0].width.setValue(2)
    driver.click(dialog.ok_button)
    edits = driver.space.current.entry.figure_edits["roc"]
    assert (edits["labels"], edits["widths"]) == ({"bili": "Bilirubin ({auc})"}, {"bili": 2})
    assert edits["notes"] == [(0.5, 0.5, "Area {auc}")]
