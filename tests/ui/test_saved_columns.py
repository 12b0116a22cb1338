import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.project.saved_columns import offers
from tests.project.test_saved_columns import PANEL, SCORE, TYPING, assert_is_current, study
from ui.common.block_views import NewColumnView
from ui.data.import_dialog import ImportDialog


@pytest.fixture
def space(driver):
    """With an analysis of a saved score on show."""
    driver.open(driver.write(study()))
    driver.space.add_analysis(ANALYSES["combination"], PANEL)
    driver.settle()
    driver.window.findChild(NewColumnView).button.click()
    assert SCORE in driver.space.grid.dataset.names
    driver.space.add_analysis(ANALYSES["empirical"], {"marker": SCORE, "status": "status"})
    driver.wait(lambda: driver.space.current.entry.is_fresh)
    return driver.space


def test_run_updates_the_score_first(driver, space):
    space.grid.edit("Typing", TYPING)
    driver.settle()
    assert space.banner.isVisible() and f"“{SCORE}”" in space.banner.text.text()
    assert space.tree.rows[space.current.key].state == "Out of date"
    driver.click(space.banner.button)
    driver.wait(lambda: space.current.entry.is_fresh)
    assert_is_current(space.grid.dataset)
    assert not space.banner.isVisible()
    driver.command("&Undo")
    driver.settle()
    assert space.banner.isVisible() and space.current.entry.out_of_date


@pytest.mark.parametrize("is_kept", [False, True])
def test_the_data_tab_updates_the_score_or_keeps_it(driver, space, is_kept):
    banner, before = space.columns_banner, space.grid.dataset.column(SCORE)
    space.select(space.grid.key)
    assert not banner.isVisible()
    space.grid.edit("Typing", TYPING)
    assert banner.isVisible()
    driver.click(banner.keep_button if is_kept else banner.button)
    driver.wait(lambda: space.current.entry.is_fresh)
    assert not banner.isVisible() and space.shows_grid()
    assert (space.grid.dataset.column(SCORE) is before) == is_kept


def test_a_newer_file_brings_the_score_up_to_date(driver, space):
    driver.window.opener.replace(driver.write(study(46)))
    driver.click(driver.dialog(ImportDialog).ok_button)
    driver.wait(lambda: len(space.grid.dataset) == 46 and space.current.entry.is_fresh)
    assert_is_current(space.grid.dataset)
    assert driver.result.n["cases"] == 23


def test_run_all_updates_the_probabilities_of_disease(driver):
    two_peaks = np.random.default_rng(1).normal(np.tile([0, 6], 50))
    driver.open(driver.write("\n".join(["a", *map(str, two_peaks)])))
    space = driver.space
    space.add_analysis(ANALYSES["no-gold-standard"], {"marker": "a", "draws": 200})
    space.run()
    driver.settle()
    driver.window.findChild(NewColumnView).button.click()
    space.grid.edit("Typing", TYPING)
    assert space.project.stale_columns(space.grid.key)
    space.run_all()
    driver.wait(lambda: not space.project.stale_columns(space.grid.key))
    ((_, offer),) = offers(driver.result)
    assert space.current.entry.is_fresh
    assert space.grid.dataset.column(offer.name).numbers[offer.rows].tolist() == [*offer.values]
