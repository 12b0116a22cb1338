"""Importing, editing, saving and recovering, through the real window."""

from dataclasses import replace

import pytest
import shiboken6
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QListWidget

from rocdesk.analyses.framework.analysis import Job
from rocdesk.analyses.registry import ANALYSES
from rocdesk.project import recovery
from rocdesk.project.format import file
from tests.support.analyses import csv_of
from tests.support.projects import plain, texts
from tests.ui.driver import Driver
from tests.ui.walk import borrowed_wrappers
from ui.data import editor
from ui.data.column_settings import ColumnDialog
from ui.data.dialogs import ComputeDialog, FilterDialog, FindDialog
from ui.data.import_dialog import ImportDialog
from ui.figures.editor import FigureEditor
from ui.shell.window import MainWindow

SMALL = csv_of([1, 2, 4, 5], [3, 3.5, 6, 7])


def analysed(driver, text=SMALL):
    driver.open(driver.write(text))
    driver.use(ANALYSES["empirical"].method)
    driver.pick(marker="marker", status="status")
    driver.command("&Data")


def type_down(driver, row, column, values):
    """Faster than the window can draw, as when keys pile up."""
    view = driver.space.grid.view
    view.go_to(row, column)
    for letter in "".join(f"{value}\r" for value in values):
        key = Qt.Key.Key_Return if letter == "\r" else ord(letter)
        press = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, letter)
        QApplication.sendEvent(view.indexWidget(view.currentIndex()) or view, press)


def area(driver):
    driver.settle()
    assert driver.space.current.entry.is_fresh
    return driver.result.estimates["auc"].estimate


def save(driver):
    driver.window.files.save_to(path := driver.folder / "study.rocdesk")
    driver.wait(lambda: not driver.window.document.is_modified)
    return path


def test_fourteen_numbers_on_paper(driver):
    driver.click(driver.window.start_page.type_button)
    driver.new_analysis(ANALYSES["empirical"].method)
    driver.command("&Data")
    type_down(driver, 0, 0, [1, 2, 3, 4, 5, 6, 7, "8,5"])
    type_down(driver, 0, 1, [6.5, 9, 10, 11, 12, 13])
    assert area(driver) == pytest.approx(46 / 48)
    assert driver.result.n == {"controls": 8, "cases": 6, "excluded": 0}
    assert driver.space.shows_grid()


def test_results_follow_edits_and_undo(driver):
    analysed(driver)
    before = plain(driver.space.project)
    type_down(driver, 3, 0, [0])
    assert area(driver) == 14 / 16
    driver.space.grid.view.selectRow(2)
    driver.command("E&xclude rows")
    assert area(driver) == 1
    for _ in range(2):
        driver.command("&Undo")
    assert plain(driver.space.project) == before
    driver.command("&Redo")
    assert area(driver) == 14 / 16


@pytest.mark.parametrize("few_cells", [0, 10**6], ids=["in a thread", "at once"])
def test_copy_paste_sort_and_replace(driver, monkeypatch, few_cells):
    monkeypatch.setattr(editor, "_FEW_CELLS", few_cells)
    analysed(driver)
    grid = driver.space.grid
    grid.view.selectRow(5)
    driver.command("&Copy")
    driver.wait(lambda: QApplication.clipboard().text() == "3.5\t1\n")
    QApplication.clipboard().setText("9\t1\r\n0,5\t0\r\n")
    grid.view.go_to(8, 0)
    driver.command("&Paste")
    driver.wait(lambda: len(grid.dataset) == 10)
    driver.command("Sort &descending")
    driver.wait(lambda: texts(grid.dataset, "marker")[::9] == ["9", "0.5"])
    driver.command("&Find and replace…")
    dialog = driver.dialog(FindDialog)
    dialog.wanted.setText("9")
    dialog.replacement.setText("8")
    driver.click(dialog.replace_button)
    driver.wait(lambda: dialog.outcome.text() == "Replaced in 1 cell.")
    assert texts(grid.dataset, "marker")[0] == "8"


def test_stray_text_is_shown_and_resolved(driver):
    analysed(driver, SMALL + "<0.5,0\nlost,1\n")
    warning = driver.space.grid.warning
    driver.wait(lambda: "“<0.5” in row 9, “lost” in row 10" in warning.text.text())
    driver.click(warning.button)
    dialog = driver.dialog(ColumnDialog)
    driver.choose(dialog.limits, "Keep as the lowest and highest values")
    driver.click(dialog.declare)
    dialog.name.setText("level")
    driver.click(dialog.ok_button)
    assert area(driver) == 16 / 20
    assert "“level” had a missing code (lost) in 1 row" in driver.result.coding
    driver.wait(warning.isHidden)


def test_an_order_is_confirmed(driver):
    analysed(driver, csv_of(["high", "low", "low"], ["high", "high", "low"]))
    driver.command("Column &settings…")
    dialog = driver.dialog(ColumnDialog)
    driver.choose(dialog.kind, "Ordered")
    assert dialog.order.levels == ("low", "high")
    dialog.order.move_current(1)
    driver.click(dialog.ok_button)
    assert area(driver) == pytest.approx(3 / 9)


def test_formulas_filters_and_splitting(driver):
    analysed(driver)
    driver.command("New c&omputed column…")
    dialog = driver.dialog(ComputeDialog)
    dialog.formula.setText("markr > 0")
    driver.click(dialog.ok_button)
    assert "Did you mean “marker”" in dialog.problem.text()
    dialog.formula.setText("marker > 0")
    driver.click(dialog.ok_button)
    driver.command("&Filter…")
    dialog = driver.dialog(FilterDialog)
    dialog.formula.setText("marker <> 5")
    driver.click(dialog.ok_button)
    driver.choose(driver.editor("split_by").box, "Computed")
    driver.settle()
    assert driver.result.estimates["auc[Computed=1]"].estimate == pytest.approx(10 / 12)
    assert "The filter marker <> 5 leaves out 1 row" in driver.text


def test_dropping_and_pasting_bring_a_preview(driver):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(driver.write(SMALL)))])
    how = (
        Qt.DropAction.CopyAction,
        content,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    driver.window.dropEvent(QDropEvent(QPointF(), *how))
    dialog = driver.dialog(ImportDialog)
    assert dialog.editors["separator"].box.currentText() == "Comma"
    dialog.reject()
    QApplication.clipboard().setText("a\tb\n1\t2\n")
    driver.command("&Paste")
    dialog = driver.dialog(ImportDialog)
    driver.choose(dialog.kind, "Category")
    driver.click(dialog.ok_button)  # while the table is being read again
    driver.wait(lambda: driver.space.grid.dataset)
    assert [column.kind for column in driver.space.grid.dataset.columns] == [
        "category",
        "continuous",
    ]


def test_a_saved_project_reopens_without_a_run(driver, monkeypatch):
    analysed(driver)
    driver.space.notes.setPlainText("For table 2")
    driver.command("&Edit figure…")
    dialog = driver.dialog(FigureEditor)
    dialog.fields["title"].selectAll()
    driver.qtbot.keyClicks(dialog.fields["title"], "Figure 1")
    driver.click(dialog.ok_button)
    driver.command("&New project")
    driver.answer("Save")
    chooser = driver.dialog(QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(driver.folder / "v1.2"))
    before = plain(driver.space.project)
    chooser.accept()
    driver.wait(driver.window.start_page.isVisible)
    monkeypatch.setattr(Job, "run", lambda *_: pytest.fail("it ran again"))
    driver.click(driver.window.start_page.recent_buttons[0])
    driver.wait(lambda: "AUC 0.750" in driver.text)
    driver.settle()
    assert plain(driver.space.project) == before
    assert driver.plots["roc"].figure.title == "Figure 1"
    assert driver.window.document.path.name == "v1.2.rocdesk"
    assert not driver.window.isWindowModified()


def test_another_windows_save_is_not_overwritten(driver):
    analysed(driver)
    path = save(driver)
    file.save(replace(driver.space.project, notes="theirs"), path)
    type_down(driver, 0, 0, [0])
    driver.command("&Save")
    assert "changed by another window" in driver.dialog().text()
    assert file.load(path).project.notes == "theirs"
    driver.answer("Overwrite those changes")
    driver.wait(lambda: not driver.window.document.is_modified)
    assert file.load(path).project.notes == ""


def test_unsaved_work_is_copied_recovered_and_cleared(driver, warmup):
    analysed(driver)
    path = save(driver)
    type_down(driver, 0, 0, [0.25])
    driver.settle()
    driver.wait(driver.window.autosaver.copy.path.exists)
    driver.window.close_without_asking(discard=False)

    later = Driver(MainWindow(warmup), driver.qtbot, driver.folder, None)
    driver.qtbot.addWidget(later.window, before_close_func=MainWindow.close_without_asking)
    later.window.show()
    later.window.autosaver.offer_recovery()
    later.answer("Recover")
    later.wait(lambda: later.space.current)
    assert texts(later.space.grid.dataset, "marker")[0] == "0.25"
    assert (later.window.document.path, later.window.isWindowModified()) == (path, True)
    save(later)
    later.wait(lambda: not later.window.autosaver.copy.path.exists())
    assert not list(recovery.abandoned())


def test_a_newer_file_reruns_everything(driver):
    analysed(driver)
    driver.space.add_analysis(ANALYSES["bayesian-bootstrap"])
    driver.window.opener.replace(driver.write(SMALL + "0,0\n"))
    driver.click(driver.dialog(ImportDialog).ok_button)
    driver.wait(lambda: not driver.window.is_busy)
    areas = [
        each.result.estimates["auc"].estimate for each in driver.space.project.entries.values()
    ]
    assert areas == [16 / 20] * 2


def test_the_work_can_be_saved_after_a_fault(driver, monkeypatch):
    analysed(driver)
    monkeypatch.setattr(Job, "run", lambda *_: float("Patient 4711"))
    type_down(driver, 0, 0, [0])
    assert "4711" not in driver.dialog().detailedText()
    driver.answer("Copy details")
    copied = QApplication.clipboard().text()
    assert "ValueError" in copied and "4711" not in copied
    QApplication.clipboard().clear()
    driver.command("&Details for a fault report…")
    driver.answer("Copy details")
    assert QApplication.clipboard().text() == copied
    (entry,) = file.load(save(driver)).project.entries.values()
    assert entry.out_of_date


def press(driver, *keys):
    """Each goes to the widget with the focus, through the window's shortcuts."""
    for key in keys:
        driver.qtbot.keyClick(QApplication.focusWidget(), key)


def focused_grid(driver):
    analysed(driver)
    view = driver.space.grid.view
    driver.window.activateWindow()
    view.setFocus()
    driver.wait(view.hasFocus)
    view.go_to(0, 0)
    return view


def first_rows(view):
    return [[view.cells.index(row, column).data() for column in range(2)] for row in range(2)]


def test_arrows_and_tabs_move_on_as_in_a_spreadsheet(driver):
    view, key = focused_grid(driver), Qt.Key
    press(driver, "8", key.Key_Right, "1", key.Key_Return)
    assert first_rows(view)[0] == ["8", "1"]
    view.go_to(0, 0)
    press(driver, "6", key.Key_Tab, "0", key.Key_Return, "7", key.Key_Tab, "1", key.Key_Return)
    assert first_rows(view) == [["6", "0"], ["7", "1"]]


def test_typing_goes_on_after_a_command_ends_a_cell(driver):
    view = focused_grid(driver)
    press(driver, "8")
    driver.command("&Data")
    press(driver, Qt.Key.Key_Return, "9", Qt.Key.Key_Return)
    assert first_rows(view) == [["8", "0"], ["9", "0"]]


def test_delete_clears_a_cell_only_from_the_grid(driver):
    view = focused_grid(driver)
    driver.space.tree.setFocus()
    press(driver, Qt.Key.Key_Delete)
    assert first_rows(view)[0] == ["1", "0"]
    view.setFocus()
    press(driver, Qt.Key.Key_Delete)
    assert not first_rows(view)[0][0]


@pytest.mark.parametrize("formula", ["marker > 1", "absent > 1"])
def test_an_edit_may_outlive_its_dialog(driver, monkeypatch, formula):
    driver.open(driver.write(csv_of([1, 2], [3, 4])))
    monkeypatch.setattr(editor, "_FEW_CELLS", 0)
    driver.command("&Filter…")
    dialog = driver.dialog(FilterDialog)
    dialog.formula.setText(formula)
    dialog.submit()
    shiboken6.delete(dialog)
    if formula.startswith("absent"):
        assert "absent" in driver.dialog().text()
    else:
        driver.wait(lambda: driver.space.grid.dataset.filter == formula)


@pytest.mark.parametrize("command", ["&Table shape…", "Column &settings…"])
def test_a_dialog_holds_no_item_that_qt_may_delete_unnoticed(driver, command):
    driver.open(driver.write("grade,status\nlow,0\nhigh,1\n"))
    driver.command(command)
    items = [each.item(0) for each in driver.dialog(QDialog).findChildren(QListWidget)]
    assert items and None not in items and not borrowed_wrappers()
