"""The preview can answer what a reader asks."""

from tests.support.files import sheet_file
from tests.support.projects import texts


def test_the_preview_settles_percentages(driver):
    rows = [["x", "d"], [25, 0], [0.5, 1], [60, 1]]
    dialog = driver.preview(sheet_file(driver.folder / "a.xlsx", rows, percentages=[(2, 0)]))
    assert not dialog.editors["case_weights"].isVisible()
    driver.choose(dialog.editors["percent"].box, "50% is 50")
    driver.wait(lambda: texts(dialog.preview.dataset, "x") == ["25", "50", "60"])
    dialog.reject()
