import threading

import numpy as np
import pytest
import shiboken6
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QDialog

from rocdesk.analyses.registry import ANALYSES
from tests.support.analyses import analyse_groups, csv_of, shared_path
from ui.common.block_views import WarningView
from ui.common.waiting import Waiting
from ui.common.workers import Worker

RNG = np.random.default_rng(0)
GROUPS = RNG.normal(size=300), RNG.normal(1, 1, 300)
EMPIRICAL = ANALYSES["empirical"].method


def open_groups(driver, controls, cases, method=None):
    driver.open(driver.write(csv_of(controls, cases)))
    if method:
        driver.use(method)
    driver.pick(marker="marker", status="status")


def start_long_run(driver):
    driver.type("draws", "1000000")
    driver.click(driver.space.panel.run_button)
    driver.wait(lambda: driver.space.current.preview and not driver.space.results.is_filling)


def test_from_a_file_to_the_published_figures(driver):
    driver.open(shared_path("segfr_lung.csv"))
    assert driver.space.grid.isVisible()
    assert driver.space.grid.view.cells.index(240, 0).data()
    driver.pick(marker="neg_log_segfr", status="status")
    assert "AUC 0.79" in driver.text
    assert "Cases: status = 1 (101)" in driver.text and not driver.space.panel.form.coding.text()
    for name in ("bayesian-bootstrap", "binormal"):
        driver.editor("overlay").boxes[name].click()
    driver.settle()
    assert {"density-controls", "cdf-cases", "trace", "autocorrelation"} < driver.plots.keys()
    for key in ("overlay-roc", "overlay-cdf-controls", "overlay-cdf-cases"):
        assert len(driver.plots[key].legend.items) == 3


def test_examples_open_from_the_start_page(driver):
    driver.click(driver.window.start_page.example_buttons[2])
    driver.wait(lambda: "AUC 0.893" in driver.text)
    driver.window.action("Re&move").trigger()
    assert driver.space.questions.isVisible() and driver.space.shows_grid()
    driver.window.action("Re&move").trigger()
    driver.answer("Remove")
    assert driver.window.start_page.isVisible()


def test_every_option_has_an_editor(driver):
    driver.open(driver.write(csv_of(*GROUPS)))
    for analysis in ANALYSES.values():
        driver.new_analysis(analysis.method)
        own = {each.name for each in analysis.settings if each.name != "intervals"}
        assert set(driver.space.panel.form.editors) == own


def test_hovering_names_the_cutoff(driver):
    open_groups(driver, [1, 2, 4, 5], [3, 3.5, 6, 7], EMPIRICAL)
    plot = driver.plots["roc"]
    box = plot.getPlotItem().getViewBox()
    assert box.width() == pytest.approx(box.height(), abs=3)
    at = QPointF(plot.mapFromScene(box.mapViewToScene(QPointF(0.51, 0.98))))
    none = Qt.MouseButton.NoButton
    plot.mouseMoveEvent(
        QMouseEvent(QEvent.Type.MouseMove, at, at, none, none, Qt.KeyboardModifier.NoModifier)
    )
    assert plot.readout.text.isVisible()
    assert plot.readout.text.toPlainText().endswith(
        "Positive if marker ≥ 3\nSensitivity 1.000\nSpecificity 0.500"
    )


def test_a_suggestion_changes_the_direction(driver):
    open_groups(driver, [4, 5, 6, 7], [1, 2, 3, 5], EMPIRICAL)
    warning = next(view for view in driver.space.results.views if isinstance(view, WarningView))
    driver.click(warning.button)
    driver.settle()
    assert "AUC 0.906" in driver.text
    assert driver.editor("direction").box.currentText() == "Lower indicates disease"


def test_unclear_coding_waits_for_the_user(driver):
    driver.open(driver.write("x,s,t\n1,A,B\n3,A,A\n2,B,B\n4,B,A\n"))
    driver.pick(marker="x", status="s")
    assert driver.result is None
    assert "means disease" in driver.space.panel.form.prompt.text.text()
    driver.pick(positive="B")
    assert "Cases: s = B" in driver.text
    driver.pick(status="t")
    assert driver.editor("positive").box.currentIndex() == -1
    assert "AUC" not in driver.text


def test_bad_input_replaces_the_result(driver):
    open_groups(driver, *GROUPS)
    driver.type("chains", "many")
    assert driver.text.endswith("Chains must be a whole number from 1 to 16, not “many”.")
    driver.type("chains", "2")
    assert "AUC 0.7" in driver.text


def test_an_unreadable_file_gets_a_message(driver):
    driver.window.opener.open(driver.write(""))
    assert driver.dialog().text() == "data.csv is empty."


def test_a_doubtful_decimal_mark_is_asked_about(driver):
    dialog = driver.preview(driver.write("x;y\n1.234;0\n987;1\n"))
    assert "could be 1.234 or 1234" in dialog.problem.text()
    assert not dialog.ok_button.isEnabled()
    driver.choose(dialog.editors["decimal"].box, "Comma: 1,5")
    driver.wait(dialog.ok_button.isEnabled)
    driver.click(dialog.ok_button)
    assert driver.space.grid.view.model().index(0, 0).data() == "1234"


def test_names_are_never_markup(driver):
    driver.open(driver.write(csv_of(*GROUPS).replace("marker", "<b>x</b> & y")))
    driver.pick(marker="<b>x</b> & y", status="status")
    assert (
        driver.plots["cdf-cases"].getPlotItem().getAxis("bottom").label.toPlainText().strip()
        == "<b>x</b> & y"
    )


def test_a_slow_run_streams_and_can_be_cancelled(driver):
    open_groups(driver, *GROUPS)
    start_long_run(driver)
    assert driver.plots.keys() == {"roc", "trace"}
    driver.wait(lambda: " left" in driver.space.panel.status.text())
    driver.click(driver.space.panel.cancel_button)
    driver.wait(lambda: not driver.window.findChildren(Worker))
    assert driver.result.details["draws"] < 1_000_000
    assert driver.space.banner.isVisible()


def test_two_runs_at_once_and_closing_during_one(driver):
    open_groups(driver, *GROUPS)
    start_long_run(driver)
    first = driver.space.current
    driver.space.add_analysis(ANALYSES["dpm"], {"draws": None})
    driver.settle()
    assert first.is_running
    assert driver.result.estimates == analyse_groups("dpm", *GROUPS).estimates
    driver.window.close()
    driver.answer("Don't save")
    assert not any(worker.isRunning() for worker in driver.window.findChildren(Worker))


def test_work_that_outlives_its_dialog_tells_nobody(driver):
    dialog, released, told = QDialog(driver.window), threading.Event(), []
    Waiting(dialog, "Working", lambda progress: released.wait(), told.append)
    shiboken6.delete(dialog)
    released.set()
    driver.wait(lambda: not driver.window.findChildren(Worker))
    assert not told
