import pytest

from rocdesk.report.export import export_manuscript
from rocdesk.task import Progress
from tests.support.analyses import shared_path
from tests.support.reports import text_of
from ui.shell.holdout_dialog import HoldoutDialog


def derive(driver, path, *markers):
    driver.open(path)
    driver.use("Derive and validate a score")
    for name in markers:
        driver.pick(marker=name)
    driver.pick(status="type")


def test_a_score_is_derived_in_half_and_validated_in_the_other_in_one_manuscript(driver, tmp_path):
    derive(driver, shared_path("pima.csv"), "glu", "bmi", "age")
    driver.editor("validate_in").button.click()
    driver.settle()
    n = driver.result.n
    assert n["validation_cases"] + n["validation_controls"] == 266
    assert driver.editor("validate_in").field.text() == 'set = "validation"'
    export_manuscript(driver.space.project, tmp_path / "paper.docx", Progress())
    text = text_of(tmp_path / "paper.docx")
    for stage in ("apparent", "validated"):
        assert f"{driver.result.estimates[f'{stage}_auc'].estimate:.3f}" in text
    assert "at random, within each value of “type” (seed 1)" in text

    driver.new_analysis("AUC, cut-off and rates")
    driver.settle()
    assert driver.result.n == n and "validated_sensitivity[glu]" in driver.result.estimates
    driver.command("&Undo")
    driver.command("&Undo")
    assert "set" not in driver.space.grid.dataset.names


def test_the_dialog_sets_the_share_and_explains_a_wrong_one(driver):
    derive(driver, shared_path("pima.csv"), "glu")
    driver.command("Divide for &validation…")
    dialog = driver.dialog(HoldoutDialog)
    dialog.share.setText("120%")
    driver.click(dialog.ok_button)
    assert "from 0.05 to 0.95" in dialog.problem.text()
    dialog.share.setText("25%")
    driver.click(dialog.ok_button)
    driver.settle()
    assert driver.result.n["validation_cases"] in (44, 45)


def test_another_dataset_is_picked_from_a_list(driver):
    driver.open(shared_path("pima.csv"))
    derive(driver, shared_path("pima.csv"), "glu")
    driver.pick(validate_with="pima.csv")
    found = driver.result.estimates
    assert found["validated_auc"].estimate == pytest.approx(found["apparent_auc"].estimate)
