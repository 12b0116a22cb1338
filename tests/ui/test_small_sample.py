from rocdesk.analyses.registry import ANALYSES
from tests.analyses.small_sample.test_inference import ANEURYSM
from tests.support.analyses import csv_of
from ui.common.block_views import NoteView


def press(driver, label):
    views = (view for view in driver.space.results.views if isinstance(view, NoteView))
    driver.click(next(view.button for view in views if view.button.text() == label))
    driver.settle()


def test_from_the_empirical_curve_to_rstar_to_its_coverage(driver):
    driver.open(driver.write(csv_of(ANEURYSM[0], ANEURYSM[1])))
    driver.use(ANALYSES["empirical"].method)
    driver.pick(marker="marker", status="status")
    press(driver, "Small-sample analysis")
    assert "AUC 0.933" in driver.text  # ProbYX
    assert "0.763 to 0.989" in driver.text
    assert {"roc", "auc-statistics", "auc-likelihood", "quantiles-cases"} < driver.plots.keys()

    driver.pick(model="Exponential")
    assert "The data contradict the exponential model" in driver.text

    press(driver, "Simulate coverage")
    assert "(10 cases and 10 controls) from the exponential model" in driver.text
    assert "coverage" in driver.plots
