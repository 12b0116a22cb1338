import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from tests.analyses.test_combination import saved
from ui.common.block_views import NewColumnView


def test_the_score_is_saved_beside_its_own_rows(driver):
    rows = [f"{i * i % 7 + i % 2},{i % 5},{i % 2}" for i in range(20)]
    driver.open(driver.write("\n".join(["a,b,status", "3,,1", *rows])))
    driver.space.add_analysis(ANALYSES["combination"], {"marker": ["a", "b"], "status": "status"})
    driver.wait(lambda: driver.result)
    driver.settle()
    expected = saved(driver.space.current.entry.result).values
    driver.window.findChild(NewColumnView).button.click()
    dataset = driver.space.project.dataset_of(driver.space.current.entry)
    column = dataset.column("logistic_score").numbers
    assert column == pytest.approx([np.nan, *expected], nan_ok=True)
