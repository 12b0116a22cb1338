"""Choosing among a column's categories in the window."""

import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.subjects import outline
from tests.support.labelled import study
from ui.data.column_settings import ColumnDialog, edit_column


def tick(driver, option, value):
    driver.editor(option).ticks[value].click()
    driver.settle()


def test_cases_and_controls_are_ticked_and_the_rest_left_out(driver):
    rows = zip(
        [1, 2, 6, 3, 4, 8, 5, 7, 9], ["healthy"] * 3 + ["benign"] * 3 + ["cancer"] * 3, strict=True
    )
    driver.open(driver.write("x,d\n" + "".join(f"{x},{d}\n" for x, d in rows)))
    driver.new_analysis(ANALYSES["empirical"].method)
    driver.pick(marker="x", status="d")
    tick(driver, "positive", "cancer")
    controls = driver.editor("negative")
    assert driver.result is None
    assert not controls.ticks["cancer"].isEnabled()
    tick(driver, "negative", "healthy")
    assert driver.result.estimates["auc"].estimate == pytest.approx(8 / 9)  # counted by hand
    assert controls.left_out.isVisible()
    assert controls.left_out.text() == "Left out: benign"
    tick(driver, "negative", "benign")
    assert driver.result.n == {"controls": 6, "cases": 3, "excluded": 0}
    assert not controls.left_out.isVisible()


def test_two_values_need_one_choice_which_a_code_can_stand_for(driver):
    driver.open(driver.write("x,d\n1,0\n2,0\n3,1\n4,1\n"))
    driver.new_analysis(ANALYSES["empirical"].method)
    driver.pick(marker="x", status="d")
    assert not driver.editor("negative").isVisible()
    cases = driver.editor("positive")
    cases.display(outline(study()), {"status": "d", "positive": "1"})
    assert cases.box.currentText() == "1 = Disease"


def test_ratings_are_put_in_order_from_the_column_dialog(driver):
    driver.open(driver.write("x,d\n4b,1\n3,0\n4a,0\n2,0\n5,1\n4a,1\n"))
    driver.new_analysis(ANALYSES["empirical"].method)
    driver.pick(marker="x", status="d")
    edit_column(driver.space.grid, "x")
    dialog = driver.dialog(ColumnDialog)
    assert not dialog.declare.isVisible()
    driver.click(dialog.make_ordered)
    assert dialog.order.levels == ("2", "3", "4a", "4b", "5")
    driver.click(dialog.ok_button)
    driver.wait(lambda: driver.result)
    assert driver.result.estimates["auc"].estimate == pytest.approx(8.5 / 9)  # one tied pair


def test_the_column_dialog_shows_codes_with_labels(driver):
    driver.open(driver.write("x,d\n1,0\n"))
    editor = driver.space.grid
    editor.edit("Replace", lambda _: study())
    driver.wait(lambda: "sex" in editor.dataset.names)
    edit_column(editor, "sex")
    dialog = driver.dialog(ColumnDialog)
    assert dialog.codes.isVisible()
    assert [dialog.codes.item(row).text() for row in range(2)] == ["1 = male", "2 = female"]
    dialog.kind.setCurrentIndex(dialog.kind.findData("ordered"))
    dialog.order.move_current(1)
    assert dialog.order.list.item(0).text() == "2 = female"
    assert dialog.order.levels == ("female", "male")
    dialog.reject()
