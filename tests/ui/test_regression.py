from PySide6.QtCore import Qt

from tests.support.analyses import shared_path
from ui.results.explorer import ExplorerView


def test_from_a_file_to_the_published_regression_figures(driver):
    driver.open(shared_path("segfr_lung.csv"))
    driver.use("ROC regression")
    driver.pick(marker="neg_log_segfr", status="status")
    driver.choose(driver.editor("covariate").box, "age")
    driver.type("at", "40, 55, 70")
    driver.click(driver.space.panel.run_button)
    driver.settle()
    assert {"mean-cases-by-age", "cdf-age=55", "roc-age=70", "auc-by-age"} < driver.plots.keys()

    result = driver.result
    explorer = next(view for view in driver.space.results.views if isinstance(view, ExplorerView))
    slider, (note, curve, _) = explorer.controls["age"], explorer.views
    before = curve.plot.figure
    driver.qtbot.keyClick(slider, Qt.Key.Key_Home)
    driver.wait(lambda: curve.plot.figure is not before)
    assert "no cases at this age" in note.text.text()
    assert driver.result is result
