"""From data to an answer: the questions, the list of columns, and the first screen."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QScrollBar,
    QTabBar,
    QToolBar,
    QWidget,
)

from rocdesk.analyses.registry import ANALYSES, by_question
from rocdesk.report.content.outline import outline
from rocdesk.resources import EXAMPLES
from rocdesk.task import Progress
from tests.support.analyses import FOUR_COUNTS
from ui.analysis.gallery import GalleryDialog
from ui.common.block_views import HeadingView, TableView, WarningView
from ui.common.controls import Fold
from ui.results.explorer import ExplorerView
from ui.shell.window import MainWindow

CIRRHOSIS = EXAMPLES[1].path


@pytest.fixture
def first_analysis():
    return None


def ask(driver, name, *columns):
    driver.space.results.all_open = False
    driver.window.resize(1366, 700)
    driver.open(CIRRHOSIS)
    driver.click(driver.space.questions.gallery.cards[ANALYSES[name].question])
    for column in columns:
        driver.double_click_column(column)


def values(driver):
    return dict(driver.space.current.entry.values)


def is_wholly_in_view(driver, view):
    port = driver.space.results.viewport()
    return port.rect().contains(view.rect().translated(view.mapTo(port, QPoint())))


def test_nothing_starts_unasked_and_such_a_project_is_kept(driver):
    driver.open(CIRRHOSIS)
    assert not driver.space.project.entries and driver.space.questions.isVisible()
    assert driver.window.isWindowModified()
    driver.window.files.save_to(path := driver.folder / "a.rocdesk")
    driver.wait(lambda: driver.window.document.path)
    driver.command("&New project")
    driver.window.opener.open(path)
    driver.wait(driver.space.shows_grid)


def test_an_analysis_that_was_never_set_up_stays_out_of_the_report(driver):
    ask(driver, "accuracy", "bili", "died")
    before = len([*outline(driver.space.project, None, "", Progress()).parts])
    driver.space.add_analysis(ANALYSES["dpm"], {"marker": None, "status": None})
    assert len([*outline(driver.space.project, None, "", Progress()).parts]) == before


def test_five_actions_give_the_rates_and_one_more_each_the_model_and_both(driver):
    ask(driver, "accuracy", "died", "bili")  # after the file and its preview
    assert values(driver) == {"status": "died", "marker": ["bili"]}
    for part in ("AUC 0.788", "≥ 1.8", "0.727 (0.653 to 0.790)", "0.743 (0.686 to 0.793)"):
        assert part in driver.text.replace("&gt;", ">").replace("\xa0", " ")
    plain = driver.result.estimates["auc[bili]"]

    driver.click(driver.editor("method").bayesian)
    driver.wait(lambda: driver.result.estimates["auc[bili]"].interval == "credible")
    driver.editor("overlay").boxes["empirical"].click()
    driver.wait(lambda: "empirical_auc[bili]" in driver.result.estimates)
    driver.settle()
    beside = driver.result.estimates["empirical_auc[bili]"]
    assert (beside.estimate, beside.lower, beside.upper) == (
        plain.estimate,
        plain.lower,
        plain.upper,
    )
    assert len(driver.plots["roc"].figure.named) == 2
    driver.click(driver.editor("method").empirical)
    driver.wait(lambda: driver.result.estimates["auc[bili]"] == plain)


def test_the_gallery_has_every_question_and_a_method_keeps_the_columns(driver):
    ask(driver, "accuracy", "bili", "died")
    driver.command("&New analysis…")
    cards = driver.dialog(GalleryDialog).gallery.cards
    assert list(cards) == list(by_question())
    driver.click(cards[ANALYSES["precision-recall"].question])
    driver.use("Decision curve")
    driver.wait(lambda: driver.result and driver.result.analysis == "decision-curve")
    assert values(driver) == {"marker": ["bili"], "status": "died"}


def test_sizes_and_the_last_method_are_remembered(driver, warmup):
    ask(driver, "accuracy")
    driver.use("Binormal model")
    driver.window.resize(driver.window.width(), 555)
    driver.space.moveSplitter(177, 1)
    left = driver.space.sizes()[0]
    driver.window.close_without_asking()
    later = MainWindow(warmup)
    driver.qtbot.addWidget(later, before_close_func=MainWindow.close_without_asking)
    later.resize(driver.window.width(), later.height())  # the screen of the tests is narrower
    later.show()
    later.starter.new_table("groups")
    later.workspace.questions.gallery.cards[ANALYSES["accuracy"].question].click()
    assert later.workspace.current.entry.analysis.name == "binormal"
    assert later.height() == 555 and later.workspace.sizes()[0] == left != 210


def drop(driver, names, editor):
    columns = driver.space.panel.columns.view.columns
    content = columns.mimeData([columns.index(columns.names.index(name)) for name in names])
    how = (
        Qt.DropAction.CopyAction,
        content,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    for event in (QDragEnterEvent(QPointF(5, 5), *how), QDropEvent(QPointF(5, 5), *how)):
        QApplication.sendEvent(editor, event)
    driver.settle()


def test_columns_are_dragged_found_and_removed(driver):
    ask(driver, "accuracy")
    drop(driver, ["copper", "bili", "chol"], markers := driver.editor("marker"))
    drop(driver, ["died"], driver.editor("status"))
    assert values(driver) == {"marker": ["bili", "chol", "copper"], "status": "died"}
    driver.qtbot.keyClicks(driver.space.panel.columns.search, "PROT\r")
    row = markers.chosen.visualRect(markers.chosen.columns.index(1))
    cross = QPoint(row.right() - 8, row.center().y())
    driver.qtbot.mouseClick(markers.chosen.viewport(), Qt.MouseButton.LeftButton, pos=cross)
    markers.chosen.setCurrentIndex(markers.chosen.columns.index(0))
    driver.qtbot.keyClick(markers.chosen, Qt.Key.Key_Delete)
    assert values(driver)["marker"] == ["copper", "protime"]


def test_all_that_a_search_finds_among_5000_columns_are_used_at_once(driver):
    table = np.random.default_rng(1).normal(size=(12, 5000)).round(2)
    lines = [",".join([*(f"gene{i}" for i in range(5000)), "status"])]
    lines += [",".join([*map(str, row), str(i % 2)]) for i, row in enumerate(table)]
    driver.open(driver.write("\n".join(lines)))
    driver.space.add_analysis(ANALYSES["screen"], {"status": "status"})
    columns = driver.space.panel.columns
    columns.search.setText("gene499")
    columns.view.selectAll()
    driver.click(columns.use_button)
    assert values(driver)["marker"] == ["gene499", *(f"gene499{i}" for i in range(10))]


def test_a_column_of_two_values_is_not_called_continuous(driver):
    driver.open(driver.write("x,s\n1,0\n2,1\n3,0\n"))
    cells = driver.space.grid.view.cells
    headings = [cells.headerData(place, Qt.Orientation.Horizontal) for place in range(2)]
    assert headings == ["x\ncontinuous", "s\nbinary"]


def test_a_problem_stands_below_its_field_with_its_remedy(driver):
    ask(driver, "accuracy", "bili", "died")
    form = driver.space.panel.form
    driver.type("prevalence", "36.3")
    field = driver.editor("prevalence")
    driver.wait(lambda: 0 < form.problem.y() - field.geometry().bottom() < 12)
    assert form.problem.parent() is field.parent() and "--" not in form.problem.text.text()
    assert form.problem.button.text() == "Use 36.3%"
    driver.click(form.problem.button)
    driver.wait(lambda: driver.result.options["prevalence"] == 0.363)
    assert not form.problem.isVisible()

    driver.space.panel.edited.emit({"seed": "-1"})
    driver.wait(driver.editor("seed").isVisible)  # its fold opens
    driver.space.panel.edited.emit({"seed": None, "marker": ["sex"]})
    driver.settle()
    assert form.problem.parent() is field.parent() and form.problem.y() < field.y()
    assert form.problem.button.text() == "Column settings…"


def test_a_bayesian_answer_is_on_the_first_screen_and_the_rest_folds(driver):
    ask(driver, "accuracy", "bili", "died")
    driver.use(ANALYSES["dpm"].method)
    driver.wait(lambda: driver.result and "roc" in driver.plots)
    driver.settle()
    views = driver.space.results.views
    assert list(driver.plots) == ["roc"] and driver.text.count("Cases: died") == 1
    driver.wait(lambda: all(is_wholly_in_view(driver, each) for each in views[:3]))
    heading = next(x for x in views if isinstance(x, HeadingView) and x.title == "Convergence")
    assert heading.verdict.text() == "Converged"
    driver.click(heading.fold)
    driver.settle()
    assert "trace" in driver.plots

    driver.editor("overlay").boxes["empirical"].click()
    driver.wait(lambda: "overlay-roc" in driver.plots)  # what an option brings out is unfolded


def test_the_two_by_two_table_is_in_view_beside_the_cutoff(driver):
    ask(driver, "cutoffs", "bili", "died")
    explorer = driver.space.results.findChild(ExplorerView)
    table = next(each for each in explorer.views if isinstance(each, TableView))
    assert table.title.label.text() == "Subjects in this sample"
    needed = [*explorer.controls.values(), *explorer.views[: explorer.views.index(table) + 1]]
    driver.wait(lambda: all(is_wholly_in_view(driver, each) for each in needed))


CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
)


def is_inner(widget):
    """Whether it is a part of another control."""
    owners = (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)
    return isinstance(widget, QScrollBar | QHeaderView) or isinstance(widget.parent(), owners)


def out_of_reach(window):
    shown = [x for x in window.findChildren(QWidget) if x.isVisible() and x.isEnabled()]
    reached, widget = set(), window
    while (widget := widget.nextInFocusChain()) is not window:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            reached.add(widget)
    for each in (x for x in shown if isinstance(x, CONTROLS) and not is_inner(x)):
        name = each.accessibleName() or QAccessible.queryAccessibleInterface(each).text(
            QAccessible.Text.Name
        )
        # The toolbar's commands are in the menus too.
        if not name or not (each in reached or isinstance(each.parent(), QToolBar)):
            yield type(each).__name__, name


def test_every_control_has_a_name_and_is_reached_by_keyboard(driver):
    window, space = driver.window, driver.space
    faults = set(out_of_reach(window))
    driver.open(CIRRHOSIS)
    faults.update(out_of_reach(window))
    for analysis in ANALYSES.values():
        space.add_analysis(analysis)
        for fold in space.panel.form.findChildren(Fold):
            fold.reveal()
        faults.update(out_of_reach(window))
        driver.command("&Undo")
    space.add_analysis(ANALYSES["cutoffs"], {"marker": "bili", "status": "died"})
    for tab in range(space.tabs.count()):
        space.tabs.setCurrentIndex(tab)
        driver.wait(lambda: not window.is_busy)
        faults.update(out_of_reach(window))
    for title in (
        "&New analysis…",
        "&Which analysis?",
        "&Study and style…",
        "Column &settings…",
        "New c&omputed column…",
        "&Filter…",
        "&Table shape…",
        "&Edit figure…",
        "E&xport figure…",
    ):
        driver.command(title)
        dialog = driver.dialog(QDialog)
        faults.update((title, *each) for each in out_of_reach(dialog))
        dialog.reject()
    assert not faults


def test_keys_add_no_column_until_enter_and_undo_works_from_a_field(driver):
    ask(driver, "accuracy", "bili", "albumin", "died")
    driver.command("&Options of the analysis")
    box = driver.editor("marker").box
    assert driver.window.focusWidget() is box
    for key in (Qt.Key.Key_Down, Qt.Key.Key_C):
        driver.qtbot.keyClick(box, key)
    driver.qtbot.keyClicks(box.view(), "op")
    assert values(driver)["marker"] == ["bili", "albumin"]
    driver.qtbot.keyClick(box.view(), Qt.Key.Key_Return)
    assert values(driver)["marker"] == ["bili", "albumin", "copper"]

    driver.type("prevalence", "0.1")
    driver.window.activateWindow()
    driver.wait(driver.window.isActiveWindow)
    driver.qtbot.keyClick(
        driver.editor("prevalence").field, "z", Qt.KeyboardModifier.ControlModifier
    )
    assert "prevalence" not in values(driver)


def test_a_group_s_numbers_stand_under_its_name(driver):
    ask(driver, "accuracy", "bili", "albumin", "died")
    driver.pick(split_by="sex")
    driver.wait(lambda: "split_by" in driver.result.options)
    driver.settle()
    views = [x for x in driver.space.results.views if not isinstance(x, WarningView)]
    assert isinstance(views[1], HeadingView) and views[1].title == "sex = f"


def test_markers_are_inherited_past_table_1(driver):
    ask(driver, "accuracy", "bili", "albumin", "died")
    for name in ("describe", "compare"):
        driver.space.add_analysis(ANALYSES[name])
    assert values(driver) == {"marker": ["bili", "albumin"], "status": "died"}


def test_a_two_by_two_table_starts_at_its_first_count(driver):
    driver.window.starter.new_two_by_two()
    driver.settle()
    at = driver.space.grid.view.currentIndex()
    assert (at.row(), at.column()) == (0, 1)
    assert driver.space.panel.form.prompt.text.text().startswith("Type the counts")


def test_four_typed_counts_give_a_result_with_no_dataset(driver):
    driver.click(driver.window.start_page.counts_button)
    driver.settle()
    for name, count in FOUR_COUNTS.items():
        driver.space.panel.form.editors[name].edited.emit(name, str(count))
    driver.settle()
    entry = driver.space.current.entry
    assert entry.dataset is None and entry.result.estimates["sensitivity"].estimate == 30 / 37
