from PySide6.QtCore import QPointF, Qt

from tests.support.analyses import csv_of
from ui.results.explorer import ExplorerView
from ui.results.sheet import SheetView


def opened(driver, kind):
    driver.open(driver.write(csv_of([1, 2, 4, 5], [3, 3.5, 6, 7])))
    driver.use("Cut-offs")
    driver.pick(marker="marker", status="status")
    return next(view for view in driver.space.results.views if isinstance(view, kind))


def test_dragging_either_figure_moves_the_cutoff(driver):
    rule, curve, dots, *_ = opened(driver, ExplorerView).views
    result = driver.result
    for view, point, expected in ((curve, (0.49, 0.98), "≥ 3:"), (dots, (4.9, 0.5), "≥ 5:")):
        plot = view.plot
        at = plot.mapFromScene(plot.getPlotItem().getViewBox().mapViewToScene(QPointF(*point)))
        driver.qtbot.mousePress(
            plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.rect().center()
        )
        driver.qtbot.mouseMove(plot.viewport(), at)
        driver.qtbot.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=at)
        driver.qtbot.waitUntil(lambda text=expected: text in rule.text.text())
    assert driver.result is result


def test_the_full_table_sorts(driver):
    sheet = opened(driver, SheetView)
    sheet.grid.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert [sheet.model.index(0, column).data() for column in (0, 1, 3)] == ["1", "1.000", "0.000"]


def test_a_dragged_cutoff_can_be_reported(driver):
    explorer = opened(driver, ExplorerView)
    explorer.controls["Cut-off"].setValue(4)
    explorer.redraw()
    explorer.views[0].button.click()
    driver.qtbot.waitUntil(lambda: driver.result.headline == "cutoff[cutoff=4]")
    assert driver.result.estimates["sensitivity[cutoff=4]"].estimate == 0.5
