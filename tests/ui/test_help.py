from functools import partial

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QPalette, QTextDocument

from rocdesk import manual
from rocdesk.analyses.framework.guide import first_question
from rocdesk.analyses.registry import ANALYSES
from tests.support.analyses import csv_of
from ui.common import theme
from ui.data.import_dialog import ImportDialog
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
        driver.click(next(each for each in dialog.answers if each.title.startswith(start)))
    return dialog


def test_f1_opens_the_page_of_what_is_in_view(driver, reader):
    assert press_f1(driver, driver.window.start_page.open_button) == manual.WINDOW
    driver.open(driver.write(DATA))
    assert press_f1(driver, driver.space.grid.view) == manual.EDITING
    assert press_f1(driver, driver.space.panel.methods) == ACCURACY
    driver.use("Cut-offs")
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
    opener = driver.window.opener
    monkeypatch.setattr(opener, "browse", partial(opener.open, driver.write(DATA)))
    driver.click(driver.window.start_page.guide_button)
    dialog = answer(driver, "How to plan")
    driver.click(dialog.back_button)
    answer(driver, "How accurate", "Each subject", "A rating")
    assert dialog.start_button.text() == "Open my data…"
    driver.click(dialog.start_button)
    driver.click(driver.dialog(ImportDialog).ok_button)
    assert [each.analysis.name for each in driver.space.project.entries.values()] == ["ratings"]


def test_the_guide_keeps_an_analysis_that_is_set_up(driver):
    driver.open(driver.write(DATA))
    driver.use("Empirical curve (DeLong)")
    driver.pick(marker="marker", status="status")
    driver.window.action("&Which analysis?").trigger()
    driver.click(answer(driver, "How to use", "A cut-off").start_button)
    driver.settle()
    results = [each.result.analysis for each in driver.space.project.entries.values()]
    assert results == ["empirical", "cutoffs"]


def paths(question, answers=()):
    for each in question.answers:
        if isinstance(each.then, str):
            yield pytest.param((*answers, each.text), each.then, id=each.then)
        else:
            yield from paths(each.then, (*answers, each.text))


@pytest.mark.parametrize(("answers", "name"), list(paths(first_question())))
def test_every_path_of_the_guide_ends_in_a_result(driver, answers, name):
    """On the data of its example, which are open already."""
    example, dataset = manual.Topic(ANALYSES[name]).load_example()
    if dataset is not None:
        driver.space.add_dataset(dataset)
    driver.command("&Which analysis?")
    dialog = driver.dialog(GuideDialog)
    for text in answers:
        driver.click(next(each for each in dialog.answers if each.title == text))
    driver.click(dialog.start_button)
    driver.space.results.all_open = False
    driver.space.panel.edited.emit(example.options)
    driver.click(driver.space.panel.run_button)
    driver.wait(lambda: driver.result and driver.space.current.entry.is_fresh)
    assert driver.result.analysis == name and driver.space.results.isVisible()


@pytest.mark.parametrize(
    ("answer_text", "counts", "key", "expected"),
    [
        ("Positive or", [(45, 10), (5, 40)], "sensitivity", 45 / 50),
        # Hanley and McNeil (1982), Table 1.
        ("A rating", [(3, 33), (2, 6), (2, 6), (11, 11), (33, 2)], "auc_empirical", 0.893),
    ],
)
def test_the_guide_leads_to_a_table_of_counts(driver, answer_text, counts, key, expected):
    driver.click(driver.window.start_page.guide_button)
    driver.click(answer(driver, "How accurate", "Each subject", answer_text).type_button)
    cells = driver.space.grid.view.cells
    for row, pair in enumerate(counts):
        for column, count in enumerate(pair, 1):
            cells.setData(cells.index(row, column), str(count))
            driver.settle()
    assert driver.space.shows_grid()
    assert driver.result.estimates[key].estimate == pytest.approx(expected, abs=5e-4)
