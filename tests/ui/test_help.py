import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QPalette, QTextDocument

from rocdesk import manual
from tests.support.analyses import csv_of
from ui.common import theme
from ui.help.guide_dialog import GuideDialog

ACCURACY = "manual/questions/how-accurate.md"
DATA = csv_of([1, 2, 3, 5], [4, 6, 7, 8])


@pytest.fixture
def reader(driver):
    yield driver.window.help.reader
    driver.window.help.reader.close()


def press_f1(driver, widget):
    driver.window.activateWindow()
    widget.setFocus()
    driver.wait(widget.hasFocus)
    driver.qtbot.keyClick(widget, Qt.Key.Key_F1)
    return driver.window.help.reader.page.name


def heading_at_the_top(reader):
    corner = reader.view.rect().adjusted(30, 20, 0, 0).topLeft()
    return reader.view.cursorForPosition(corner).block().text()


def answer(driver, *starts):
    dialog = driver.dialog(GuideDialog)
    for start in starts:
        driver.click(next(each for each in dialog.answers if each.text().startswith(start)))
    return dialog


def test_f1_opens_the_page_of_what_is_in_view(driver, reader):
    assert press_f1(driver, driver.window.start_page.open_button) == manual.WINDOW
    driver.open(driver.write(DATA))
    assert press_f1(driver, driver.space.grid.view) == manual.EDITING
    assert press_f1(driver, driver.space.panel.methods) == ACCURACY
    driver.choose(driver.space.panel.methods, "Cut-offs")
    driver.click(driver.space.panel.help_button)
    assert reader.isVisible() and heading_at_the_top(reader) == "Cut-offs"


def test_a_page_shows_its_picture(reader):
    reader.present(ACCURACY)
    picture = reader.view.document().resource(
        QTextDocument.ResourceType.ImageResource, QUrl("../pictures/how-accurate.png")
    )
    assert 0 < picture.width() < reader.view.viewport().width()


def test_links_back_and_search(driver, reader):
    reader.present(ACCURACY)
    reader.view.anchorClicked.emit(QUrl("https://example.org/data.md"))
    assert reader.page.name == ACCURACY and not reader.back_button.isEnabled()
    reader.view.anchorClicked.emit(QUrl("../../methods/two-group-methods.md#binormal"))
    assert heading_at_the_top(reader) == "Binormal"
    driver.click(reader.back_button)
    assert reader.page.name == ACCURACY
    driver.qtbot.keyClicks(reader.query, "net benefit\r")
    assert reader.page.title == "Is the test useful in practice?" and reader.view.extraSelections()
    assert reader.topics.count() == 2 + len(manual.search("net benefit"))


def test_a_page_follows_the_theme(driver, reader):
    reader.present(ACCURACY)
    theme.apply(True)
    try:
        link = theme.colour(QPalette.ColorRole.Link).name()
        driver.wait(lambda: link in reader.view.toHtml())
    finally:
        theme.apply(False)


def test_one_click_opens_an_example_with_its_preparation(driver, reader):
    reader.view.anchorClicked.emit(QUrl("example:yes-no"))
    driver.wait(lambda: driver.space.current and driver.space.current.entry.result)
    # Counted in the file: 107 of the 161 who died have a bilirubin above 2.
    assert driver.space.current.entry.result.estimates["sensitivity"].estimate == 107 / 161


def test_an_example_without_data_inherits_no_options(driver, reader):
    for _ in range(2):
        before = driver.space.current
        reader.view.anchorClicked.emit(QUrl("example:sample-size"))
        driver.wait(lambda before=before: driver.space.current is not before)
        driver.settle()
        assert driver.space.current.entry.result.estimates["cases"].estimate == 36
        driver.type("power", "0.95")


def test_the_guide_waits_for_data_and_then_opens_its_panel(driver, monkeypatch):
    monkeypatch.setattr(driver.window.opener, "browse", lambda: None)
    driver.click(driver.window.start_page.guide_button)
    dialog = answer(driver, "How to plan")
    driver.click(dialog.back_button)
    answer(driver, "How accurate", "Each subject", "A rating")
    assert dialog.start_button.text() == "Open my data…"
    driver.click(dialog.start_button)
    driver.open(driver.write(DATA))
    assert [each.analysis.name for each in driver.space.project.entries.values()] == ["ratings"]


def test_the_guide_keeps_an_analysis_that_is_set_up(driver):
    driver.open(driver.write(DATA))
    driver.choose(driver.space.panel.methods, "Empirical curve (DeLong)")
    driver.pick(marker="marker", status="status")
    driver.window.action("&Which analysis?").trigger()
    driver.click(answer(driver, "How to use", "A cut-off").start_button)
    driver.settle()
    results = [each.result.analysis for each in driver.space.project.entries.values()]
    assert results == ["empirical", "cutoffs"]
