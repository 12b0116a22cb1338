from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from rocdesk.analyses.registry import ANALYSES
from tests.support.analyses import csv_of
from tests.support.reports import text_of
from ui.common.block_views import TableView
from ui.results.explorer import ExplorerView
from ui.results.sheet import SheetView


@pytest.fixture
def analysed(driver):
    driver.open(driver.write(csv_of([1, 2, 4, 5], [3, 3.5, 6, 7])))
    assert not driver.window.action("Report of this &analysis…").isEnabled()
    driver.new_analysis("Cut-offs")
    driver.pick(marker="marker", status="status")
    yield driver
    QApplication.clipboard().clear()


def export(driver, title, name):
    driver.command(title)
    dialog = driver.dialog(QFileDialog)
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(driver.folder / name))
    dialog.accept()


def test_reports_and_draws_are_exported_from_the_menu(analysed):
    driver, folder = analysed, analysed.folder
    export(driver, "Report of this &analysis…", "one")
    driver.wait((folder / "one.pdf").exists)
    shown = driver.space.current.key
    driver.space.add_analysis(ANALYSES["compare"])  # which has just one marker
    driver.space.select(shown)
    export(driver, "Report of the whole &project…", "all.html")
    driver.wait((folder / "all.html").exists)
    text = text_of(folder / "all.html")
    assert driver.result.title in text and "Not run, and so left out" in text

    assert not driver.window.action("Posterior &draws as CSV…").isEnabled()
    result = replace(driver.result, draws={"auc": np.array([0.25])})
    driver.window.document.record(driver.space.current.key, result)
    export(driver, "Posterior &draws as CSV…", "draws")
    driver.wait((folder / "draws.csv").exists)
    assert (folder / "draws.csv").read_text() == "draw,auc\n1,0.25\n"

    driver.window.exporter.export(driver.space.project, None, folder / "absent" / "a.docx")
    assert "a.docx was not saved" in driver.dialog().text()


def test_tables_are_copied_as_they_are_shown(analysed):
    driver, board = analysed, QApplication.clipboard()

    def copied(act):
        board.clear()
        act()
        driver.wait(board.text)
        assert "<table" in board.mimeData().html()
        return [line.split("\t") for line in board.text().splitlines()]

    counts = driver.space.results.findChild(ExplorerView).findChild(TableView)
    assert copied(counts.title.button.click)[:2] == [
        ["Test", "Cases", "Controls", "Total"],
        ["Positive", "2", "0", "2"],
    ]
    sheet = driver.space.results.findChild(SheetView)
    sheet.grid.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    cutoffs = [row[0] for row in copied(sheet.title.button.click)[1:]]
    assert cutoffs == ["1", "2", "3", "3.5", "4", "5", "6", "7"]
    driver.window.activateWindow()
    sheet.grid.selectRow(3)
    sheet.grid.setFocus()
    driver.wait(sheet.grid.hasFocus)
    control = Qt.KeyboardModifier.ControlModifier
    rows = copied(lambda: driver.qtbot.keyClick(sheet.grid, Qt.Key.Key_C, control))
    assert [row[0] for row in rows[1:]] == ["3.5"]
