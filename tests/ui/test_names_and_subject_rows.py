"""In the window: right-to-left names, missing fonts, and the tick box for subjects' values."""

from PySide6.QtWidgets import QLabel, QMenu

from tests.report.test_user_text import HEBREW, UNDRAWABLE, reads_in_order
from tests.support.analyses import csv_of
from tests.support.reports import text_of
from tests.ui.test_reports import export
from ui.common.block_views import HeadlineView

TICK_BOX = "List single &subjects' values in the next report"


def analyse(driver, marker):
    driver.open(driver.write(csv_of([1, 2, 4, 5], [3, 3.5, 6, 7]).replace("marker", marker)))
    driver.new_analysis("Cut-offs")
    driver.pick(marker=marker, status="status")
    return driver.space.results.findChild(HeadlineView)


def test_a_rule_reads_in_order_on_screen(driver):
    headline = analyse(driver, HEBREW)
    assert reads_in_order(headline.estimate.text(), "≥")
    texts = [each.text() for each in driver.space.results.findChildren(QLabel)]
    assert any(text.startswith("<table") and f"{HEBREW}\u200e ≥" in text for text in texts)
    assert headline.font_notice.isHidden()


def test_a_character_that_no_font_has_is_named_on_screen_and_on_export(driver):
    headline = analyse(driver, f"x{UNDRAWABLE}")
    assert "U+0378" in headline.font_notice.text() and not headline.font_notice.isHidden()
    export(driver, "Report of this &analysis…", "a.html")
    assert "U+0378" in driver.dialog().text()


def test_the_tick_box_holds_for_one_report(driver):
    analyse(driver, "x")
    action = driver.window.action(TICK_BOX)
    (menu,) = [each for each in action.associatedObjects() if isinstance(each, QMenu)]
    driver.command(TICK_BOX)
    for name, is_ticked in (("first.html", True), ("second.html", False)):
        menu.aboutToShow.emit()
        assert action.isChecked() == is_ticked
        export(driver, "Report of this &analysis…", name)
        driver.wait((driver.folder / name).exists)
        assert ("is left out" not in text_of(driver.folder / name)) == is_ticked
