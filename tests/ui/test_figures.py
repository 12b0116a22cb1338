"""Editing, putting together and exporting figures, through the real window."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QApplication,
    QColorDialog,
    QFileDialog,
    QGraphicsTextItem,
    QLineEdit,
    QMenu,
)

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing import edits
from rocdesk.project.figures import composed
from rocdesk.project.model import Source
from rocdesk.results.figures import Band, Line
from rocdesk.results.tree import NewColumn, Section
from tests.support import figures
from tests.support.analyses import csv_of, shared_path
from tests.support.projects import texts
from ui.common.block_views import NewColumnView
from ui.figures.composer import FigureComposer
from ui.figures.editor import FigureEditor
from ui.figures.export import ExportDialog
from ui.figures.view import FigureView
from ui.results.explorer import ExplorerView


def analysed(driver, method="empirical"):
    driver.open(driver.write(csv_of([5, 2, 4, 1], [3, 3.5, 6, 7])))
    driver.use(ANALYSES[method].method)
    driver.pick(marker="marker", status="status")
    return driver.space.current.key


def another(driver, method):
    driver.new_analysis(ANALYSES[method].method)
    driver.settle()
    return driver.space.current.key


def retype(driver, field, text):
    field.selectAll()
    driver.qtbot.keyClicks(field, text)


def from_its_menu(driver, view, title):
    """By keyboard alone."""
    driver.qtbot.keyClick(view.button, Qt.Key.Key_Space)
    menu = driver.dialog(QMenu)
    menu.setActiveAction(next(each for each in menu.actions() if each.text() == title))
    driver.qtbot.keyClick(menu, Qt.Key.Key_Return)


def put_together(driver, command, places):
    driver.command(command)
    dialog = driver.dialog(FigureComposer)
    tree = dialog.tree
    for place in places:
        tree.scrollToItem(row := dialog.offered[(*place, "")[:3]])
        at = tree.visualItemRect(row).center()
        driver.qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=at)
    driver.click(dialog.ok_button)
    return composed.drawn(driver.space.project, Source(driver.space.own_figure))


def save_as(driver, dialog, path):
    driver.click(dialog.ok_button)
    chooser = driver.dialog(QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()


def export(driver, name, kind):
    dialog = driver.dialog(ExportDialog)
    driver.choose(dialog.format, f"{kind.upper()} (vector)")
    save_as(driver, dialog, driver.folder / name)
    driver.wait(lambda: not driver.window.findChildren(ExportDialog))
    return (driver.folder / f"{name}.{kind}").read_bytes()


def test_the_figures_of_inacio_de_carvalho_and_colleagues(driver):
    """Figures 2 to 6 of their analysis of sEGFR."""
    driver.open(shared_path("segfr_lung.csv"))
    driver.pick(marker="neg_log_segfr", status="status")
    for name in ("bayesian-bootstrap", "binormal"):
        driver.editor("overlay").boxes[name].click()
    driver.settle()
    dpm, bootstrap = driver.space.current.key, another(driver, "bayesian-bootstrap")
    age = another(driver, "conditional")
    driver.choose(driver.editor("covariate").box, "age")
    driver.type("at", "40, 55, 70")
    driver.click(driver.space.panel.run_button)
    driver.settle()
    from_its_menu(driver, driver.plots["auc-by-age"].parent(), "E&xport…")
    assert export(driver, "figure 6", "eps").startswith(b"%!PS-Adobe-3.0 EPSF")

    wanted = {
        2: [(dpm, "density-controls"), (dpm, "density-cases")],
        3: [
            place
            for key in ("cdf-controls", "cdf-cases", "roc")
            for place in ((dpm, key), (bootstrap, key), (dpm, f"overlay-{key}"))
        ],
        4: [(age, "mean-controls-by-age"), (age, "mean-cases-by-age")],
        5: [
            (age, f"{kind}-age={years}", curve)
            for years in (40, 55, 70)
            for kind, curve in (("cdf", "Controls"), ("cdf", "Cases"), ("roc", ""))
        ],
    }
    for number, places in wanted.items():
        figure = put_together(driver, "Arrange &panels…", places)
        assert (len(figure.figures), figure.columns) == ((9, 3) if number % 2 else (2, 2))
        assert len({each.title[4:] for each in figure.figures}) == len(figure.figures)
        driver.click(driver.space.page.figure_page.buttons["export"])
        content = export(driver, f"figure {number}", "pdf")
        assert content.startswith(b"%PDF") and b"/Subtype /Image" not in content
        width = float(re.search(rb"/MediaBox \[ 0 0 (\S+)", content)[1])
        assert width == pytest.approx(175 / 25.4 * 72)
    panel = figure.figures[4]
    assert panel.title == "(e) Distribution functions at age = 55 (Cases only)"
    assert [type(mark) for mark in panel.marks] == [Band, Line]


def test_edits_show_on_screen_survive_a_rerun_and_undo_in_one_step(driver):
    analysed(driver)
    driver.command("&Edit figure…")
    dialog = driver.dialog(FigureEditor)
    driver.wait(lambda: not dialog.paper.is_drawing)
    before = dialog.paper.picture
    retype(driver, dialog.fields["title"], "<b>$x$</b>")
    dialog.fields["x_percent"].click()
    assert dialog.fields["x"].text() == "100 − specificity (%)"
    retype(driver, dialog.fields["x_to"], "-5")
    driver.click(dialog.ok_button)
    assert "lower value to a higher" in dialog.problem.text()
    retype(driver, dialog.fields["x_to"], "50")
    dialog.fields["bands"].click()
    row = dialog.curves.rows[0]
    retype(driver, row.label, "<i>Mine</i>")
    driver.choose(row.dashes, "Dotted")
    driver.click(row.colour)
    (colours := driver.dialog(QColorDialog)).setCurrentColor(QColor("#ff0000"))
    colours.accept()
    driver.wait(lambda: not dialog.paper.is_drawing)
    assert dialog.paper.picture != before
    driver.click(dialog.ok_button)

    driver.type("level", "0.9")
    plot = driver.plots["roc"]
    assert "<b>$x$</b>" in driver.text
    assert plot.getPlotItem().viewRange()[0] == pytest.approx([0, 0.5], abs=0.01)
    assert plot.getAxis("bottom").tickStrings([0.2], 1, 0.1) == ["20"]
    [(sample, label)] = plot.legend.items
    assert label.item.toPlainText() == "<i>Mine</i>"
    pen = sample.item.opts["pen"]
    assert (pen.color().name(), pen.dashPattern()) == ("#ff0000", [1, 1.5])
    assert not any(isinstance(mark, Band) for mark in plot.figure.marks)
    driver.command("&Undo")
    driver.command("&Undo")
    driver.settle()
    assert driver.plots["roc"].figure.title == "ROC curve"


def test_an_explorers_figure_keeps_its_edits_as_the_slider_moves(driver):
    analysed(driver, "cutoffs")
    explorer = next(view for view in driver.space.results.views if isinstance(view, ExplorerView))
    slider, view = explorer.controls["Cut-off"], explorer.views[1]
    driver.qtbot.keyClick(slider, Qt.Key.Key_Home)
    driver.wait(lambda: view.at)
    from_its_menu(driver, view, "&Edit…")
    dialog = driver.dialog(FigureEditor)
    retype(driver, dialog.fields["title"], "Mine")
    driver.click(dialog.ok_button)
    driver.settle()
    assert (view.plot.figure.title, explorer.controls["Cut-off"].value()) == ("Mine", 0)
    before = view.plot.figure
    driver.qtbot.keyClick(slider, Qt.Key.Key_End)
    driver.wait(lambda: view.plot.figure is not before)
    assert view.plot.figure.title == "Mine"


def test_combined_curves_follow_their_sources(driver):
    keys = analysed(driver), another(driver, "binormal")
    figure = put_together(driver, "C&ombine curves…", [(key, "roc") for key in keys])
    space, own, page = driver.space, driver.space.own_figure, driver.space.page.figure_page
    assert [m.label.partition(": AUC")[0] for m in figure.named] == [
        ANALYSES[n].method for n in ("empirical", "binormal")
    ]
    assert space.tree.currentItem().text(0) == "Curves"
    assert page.isVisible() and not space.panel.isVisible()

    driver.click(page.buttons["copy"])
    driver.wait(lambda: QApplication.clipboard().image().width() == round(85 / 25.4 * 300))
    QApplication.clipboard().clear()

    space.select(keys[1])
    driver.command("Re&move")
    space.select(own)
    assert space.tree.currentItem().text(0) == "Curves\nIncomplete"
    assert "1 part" in page.warning.text() and len(page.paper.figure.named) == 1
    driver.command("&Undo")
    assert len(page.paper.figure.named) == 2 and not page.warning.isVisible()
    driver.command("Re&move")
    assert not space.project.figures and len(space.project.entries) == 2
    assert space.results.isVisible() and space.panel.isVisible()


def test_the_screen_draws_facets_and_text_without_hidden_axes(qtbot, warmup):
    qtbot.addWidget(view := FigureView())
    view.display(figures.surface())
    view.resize(400, 480)
    view.show()
    plot = view.plot
    picture = plot.grab().toImage()

    def colour_at(x, y):
        scene = plot.getPlotItem().getViewBox().mapViewToScene(QPointF(x, y))
        return picture.pixelColor(plot.mapFromScene(scene))

    darker, lighter, outside = colour_at(0.8, 0.48), colour_at(-0.8, 0.48), colour_at(-0.9, 1)
    assert darker.lightness() < lighter.lightness() < outside.lightness()
    assert not (plot.getAxis("left").isVisible() or plot.getAxis("bottom").isVisible())
    words = [each.toPlainText() for each in plot.items() if isinstance(each, QGraphicsTextItem)]
    assert "<b>Class</b>" in words


def test_a_failed_export_says_why_and_keeps_the_dialog(driver):
    analysed(driver)
    driver.command("E&xport figure…")
    dialog = driver.dialog(ExportDialog)
    save_as(driver, dialog, driver.folder / "figure.docx")
    driver.wait(dialog.problem.isVisible)
    assert ".pdf" in dialog.problem.text()
    assert not (driver.folder / "figure.docx").exists()


def test_a_results_values_become_a_column_only_while_it_is_fresh(driver):
    key = analysed(driver)
    offer = NewColumn("Add R&D", "marker", np.array([0, 2]), np.array([0.25, 0.5]))
    result = replace(driver.result, sections=[Section("Score", [offer])])
    driver.space.document.record(key, result)
    driver.settle()
    button = driver.space.results.findChild(NewColumnView).button
    assert button.text() == "Add R&&D"
    driver.click(button)
    assert texts(driver.space.grid.dataset, "marker (2)")[:4] == ["0.25", "", "0.5", ""]
    driver.command("&Undo")
    assert driver.space.grid.dataset.names == ["marker", "status"]
    driver.space.grid.edit("Sort", lambda dataset: edits.sort_rows(dataset, "marker"))
    assert not button.isEnabled()
