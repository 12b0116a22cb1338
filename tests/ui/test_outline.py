"""The project list: names, copies and order."""

import pytest
from PySide6.QtWidgets import QLineEdit

from rocdesk.resources import EXAMPLES
from tests.project.test_file import reopened


@pytest.fixture
def first_analysis():
    return "empirical"


def names(driver):
    return [row.name for row in driver.space.tree.rows.values()]


def rename(driver, text):
    before = names(driver)
    driver.command("R&ename")
    field = next(each for each in driver.space.tree.findChildren(QLineEdit) if each.isVisible())
    field.selectAll()
    driver.qtbot.keyClicks(field, f"{text}\r")
    driver.wait(lambda: names(driver) != before)


def test_an_analysis_is_copied_renamed_and_moved(driver, tmp_path):
    driver.open(EXAMPLES[1].path)
    driver.pick(marker="bili", status="died")
    first, result = driver.space.current.key, driver.result
    driver.command("&Duplicate")
    assert names(driver)[1:] == ["bili", "bili (2)"] and driver.result is result
    rename(driver, "<b>Main & only")
    driver.command("Move &up")
    assert names(driver)[1:] == ["<b>Main & only", "bili"]
    assert driver.space.current.entry.is_fresh and not driver.window.action("Move &up").isEnabled()
    saved = reopened(driver.space.project, tmp_path)
    assert [each.title for each in saved.entries.values()] == ["<b>Main & only", ""]

    driver.space.tree.dropped.emit(first, driver.space.current.key)
    driver.wait(lambda: names(driver)[1] == "bili")
    rename(driver, " ")
    assert names(driver)[1:] == ["bili", "bili (2)"]
    driver.command("&Data")
    rename(driver, "Mayo")
    assert names(driver)[0] == "Mayo" and driver.space.current.entry.is_fresh
    for _ in range(6):
        driver.command("&Undo")
    assert names(driver) == ["biliary_cirrhosis.csv", "bili"]
