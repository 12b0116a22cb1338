"""The run panel, and what carries over from one method to the next."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDesktopServices, QPalette
from PySide6.QtWidgets import QApplication, QCheckBox

from rocdesk.analyses.registry import ANALYSES
from rocdesk.project import recovery
from rocdesk.project.entry import Entry
from rocdesk.project.figures import composed
from rocdesk.project.format import file
from rocdesk.project.model import Source
from rocdesk.results.editing import figures_of
from rocdesk.task import Progress
from tests.support.analyses import csv_of
from ui.analysis.form import Fold
from ui.common import theme
from ui.common.block_views import HeadingView
from ui.data.column_settings import ColumnDialog

GRADES = ("low", "middle", "high")
ROWS = "id,x,grade,ill\n" + "".join(
    f"{i},{(i * 7) % 11 + 3 * (i % 2) + 1},{GRADES[(i // 2 % 3 + i % 2 * 2) // 2]},{i % 2}\n"
    for i in range(24)
)


def start(driver, method="empirical", text=ROWS, **choices):
    driver.open(driver.write(text))
    driver.use(ANALYSES[method].method)
    driver.pick(**({"marker": "x", "status": "ill"} | choices))


def change_column(driver, name, **changes):
    project, key = driver.space.project, driver.space.current.entry.dataset
    dataset = project.datasets[key]
    columns = tuple(replace(c, **changes) if c.name == name else c for c in dataset.columns)
    driver.space.document.apply("Edit", project.with_edited(key, replace(dataset, columns=columns)))
    driver.settle()


def test_run_takes_what_is_still_being_typed(driver, monkeypatch):
    monkeypatch.setitem(vars(ANALYSES["empirical"]), "is_quick", lambda *_: False)
    start(driver)
    panel, field = driver.space.panel, driver.editor("level").field
    driver.type("level", "nonsense")
    field.selectAll()
    driver.qtbot.keyClicks(field, "90%")
    driver.qtbot.mousePress(panel.run_button, Qt.MouseButton.LeftButton)
    field.editingFinished.emit()  # as when the press takes the focus
    driver.qtbot.mouseRelease(panel.run_button, Qt.MouseButton.LeftButton)
    driver.settle()
    assert driver.result.estimates["auc"].level == 0.9


def test_a_model_shows_its_own_options_and_any_that_hold_a_value(driver):
    start(driver, "small-sample")
    limit = driver.editor("lower_limit")
    assert limit.isHidden()
    driver.pick(model="Truncated normal")
    assert limit.isVisible()
    driver.type("lower_limit", "0")
    driver.pick(model="Gamma")
    assert limit.isVisible()
    assert not driver.editor("upper_limit").isVisible()


@pytest.mark.parametrize(
    "goal", ["auc", "auc-width", "two-aucs", "accuracy", "accuracy-width", "two-tests"]
)
def test_the_hidden_options_of_a_goal_are_those_that_change_nothing(goal):
    analysis = ANALYSES["sample-size"]
    other = {
        **{"power": 0.95, "width": 0.2, "auc": 0.7, "null_auc": 0.65, "correlation": 0.5},
        **{"sensitivity": 0.85, "specificity": 0.85, "alpha": 0.001, "sides": "one", "level": 0.8},
        **{"null_sensitivity": 0.8, "null_specificity": 0.8, "margin": 0.05},
    }

    def estimates(**values):
        return analysis.job(None, {"goal": goal, **values}).run().estimates

    without_effect = {name for name in other if estimates(**{name: other[name]}) == estimates()}
    assert analysis.idle({"goal": goal}) == without_effect


def test_unused_options_exist():
    for analysis in ANALYSES.values():
        names = {each.name for each in analysis.settings}
        for option in analysis.settings:
            for choice in option.choices:
                assert analysis.idle({option.name: choice}) <= names


def test_every_method_fits_a_small_screen(driver):
    driver.open(driver.write(ROWS))
    box = driver.space.panel.methods
    assert sum(box.view().sizeHintForRow(row) for row in range(box.count())) < 720


def test_another_method_keeps_figure_edits_but_not_the_caption(driver):
    start(driver)
    space, edits = driver.space, {"title": "Mine", "x_percent": True, "caption": "DeLong's band"}
    source = Source(space.current.key, "roc")
    space.document.apply("Edit", composed.with_edits(space.project, source, edits))
    driver.use(ANALYSES["binormal"].method)
    driver.settle()
    figure = driver.plots["roc"].figure
    assert (figure.title, figure.x.percent) == ("Mine", True)
    assert "credible" in figure.full_caption


def test_the_marker_follows_between_one_and_several():
    one = Entry("d", ANALYSES["empirical"], {"marker": "a"})
    assert one.values_for(ANALYSES["compare"])["marker"] == ["a"]
    assert "marker" not in one.values_for(ANALYSES["screen"])
    several = Entry("d", ANALYSES["compare"], {"marker": ["a", "b"]})
    assert several.values_for(ANALYSES["cutoffs"])["marker"] == "a"
    assert "marker" not in several.changed({"opposite": ["a"]}).values_for(ANALYSES["cutoffs"])


def test_pointing_at_a_curve_names_the_category(driver):
    start(driver)
    change_column(driver, "grade", kind="ordered", levels=GRADES)
    driver.pick(marker="grade")
    plot = driver.plots["roc"]
    # Of the 12 controls 4 are middle; all 12 cases are middle or high.
    plot.readout.point_at(QPointF(4 / 12, 1), plot.figure.marks, 0)
    assert "Positive if grade ≥ middle\nSensitivity 1.000" in plot.readout.text.toPlainText()
    file.save(driver.space.project, path := driver.folder / "saved.rocdesk", Progress())
    [entry] = file.load(path).project.entries.values()
    assert [name for name, _ in figures_of(entry.result)["roc"][0].marks[-1].levels] == [*GRADES]


def test_an_axis_label_is_centred_after_a_change_of_text(driver):
    start(driver)
    plot = driver.plots["roc"]
    plot.draw(
        replace(plot.figure, x=replace(plot.figure.x, label="A far longer label than before"))
    )
    axis = plot.getAxis("bottom")
    middle = axis.label.x() + axis.label.boundingRect().width() / 2
    assert middle == pytest.approx(axis.size().width() / 2, abs=1)


def test_column_settings_open_at_the_column_that_a_message_names(driver):
    start(driver, text=ROWS + "24,<0.01,low,0\n")
    driver.command("&Result")
    assert "Column settings" in driver.text
    assert driver.space.column_in_question() == "x"
    driver.command("Column &settings…")
    assert driver.dialog(ColumnDialog)


def test_a_label_shows_in_the_picker_and_the_report(driver):
    start(driver)
    change_column(driver, "x", label="Troponin T", unit="ng/L")
    assert driver.editor("marker").box.currentText() == "x – Troponin T"
    driver.window.exporter.export(driver.space.project, None, path := driver.folder / "report.html")
    driver.wait(path.exists)
    assert "x is “Troponin T”, in ng/L." in path.read_text(encoding="utf-8")


def test_a_report_of_cutoffs_has_no_advice_for_the_screen_and_no_keys(driver):
    start(driver, "cutoffs")
    driver.window.exporter.export(driver.space.project, None, path := driver.folder / "report.html")
    driver.wait(path.exists)
    page = path.read_text(encoding="utf-8")
    assert "The dot marks the cut-off." in page
    assert "Drag it" not in page and "[youden]" not in page


def test_reports_and_figures_start_from_the_data_and_then_the_last_export(driver):
    start(driver)
    document = driver.space.document
    assert document.export_path(f"{document.stem} v1.2") == driver.folder / "data v1 2"
    (out := driver.folder / "out").mkdir()
    driver.window.exporter.export(driver.space.project, None, out / "report.html")
    driver.wait(lambda: document.export_path("a").parent != driver.folder)
    assert document.export_path("a") == out / "a"


def test_the_recovery_prompt_names_the_work(driver):
    start(driver)
    copy = recovery.Autosave()
    copy.write(driver.space.project, None, None, Progress())
    copy.release()
    driver.window.autosaver.offer_recovery()
    assert "unsaved work on data.csv" in driver.dialog().text()
    driver.answer("Discard it")


def test_the_dark_theme_is_remembered_and_outlines_check_boxes(driver):
    try:
        theme.apply(False)
        driver.command("Switch &light and dark")
        theme.apply(False)
        theme.restore()
        assert theme.is_dark()
        outline = QApplication.palette(QCheckBox()).color(QPalette.ColorRole.Window).darker(140)
        assert outline.lightness() > theme.colour(QPalette.ColorRole.Window).lightness() + 40
    finally:
        theme.apply(False)


def test_no_competing_event_is_shown_unless_one_is_chosen(driver):
    start(driver, "time-dependent", time="x", marker="id")
    competing = driver.editor("competing").box
    assert (driver.editor("positive").box.currentText(), competing.currentText()) == ("1", "None")
    driver.pick(competing="0")
    driver.pick(competing="None")
    assert driver.space.current.entry.values["competing"] is None
    assert driver.space.current.entry.is_fresh


def test_a_fold_shows_the_options_that_are_set(driver):
    start(driver)
    assert not driver.editor("level").isVisible()
    driver.space.add_analysis(ANALYSES["empirical"], {"level": 0.9})
    assert driver.editor("level").isVisible()
    assert driver.space.panel.form.findChildren(Fold)[-1].text() == "Advanced (1 set)"


def test_a_new_analysis_has_the_focus_on_its_first_empty_field(driver):
    start(driver)
    driver.space.add_analysis(ANALYSES["conditional"])
    assert driver.window.focusWidget() is driver.editor("covariate").box


def test_a_waiting_result_has_its_own_run_button(driver, monkeypatch):
    monkeypatch.setitem(vars(ANALYSES["empirical"]), "is_quick", lambda *_: False)
    start(driver)
    driver.click(driver.space.results.views[0].button)
    driver.settle()
    assert driver.space.current.entry.is_fresh
    driver.type("level", "0.9")
    driver.click(driver.space.banner.button)
    driver.settle()
    assert driver.result.estimates["auc"].level == 0.9
    driver.command("&Undo")  # running made no step of its own
    assert "level" not in driver.space.current.entry.values


def test_go_to_finds_a_section_and_another_analysis_starts_at_its_top(driver):
    start(driver)
    first, results = driver.space.current.key, driver.space.results
    driver.space.add_analysis(ANALYSES["cutoffs"])
    driver.settle()
    menu = driver.space.page.contents.menu()
    menu.aboutToShow.emit()
    assert [each.text() for each in menu.actions()] == [s.title for s in driver.result.sections]
    menu.actions()[1].trigger()
    driver.settle()
    heading = next(each for each in results.views if isinstance(each, HeadingView))
    assert heading.title == menu.actions()[1].text() and heading.y() > results.height() / 2
    assert 0 <= heading.mapTo(results, QPoint()).y() < 20
    driver.space.select(first)
    assert results.verticalScrollBar().value() == 0


def test_an_exported_file_can_be_opened(driver, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    start(driver)
    driver.window.exporter.export(driver.space.project, None, path := driver.folder / "a #1.html")
    driver.wait(driver.window.news.button.isVisible)
    driver.click(driver.window.news.button)
    assert opened == [path.as_posix()]


def test_classical_intervals_hold_for_the_project_until_undone(driver):
    driver.open(driver.write(csv_of([1, 2, 4, 5], [3, 3.5, 6, 7])))
    driver.new_analysis(ANALYSES["empirical"].method)
    driver.pick(marker="marker", status="status")
    tick = driver.window.action("Classical &intervals, as in pROC, MedCalc and SPSS")
    for step, method in ((tick, "delong"), (driver.window.action("&Undo"), "scaled-score")):
        step.trigger()
        driver.wait(lambda method=method: driver.result.estimates["auc"].method == method)
        assert driver.space.project.chosen.classical == (method == "delong")
