from rocdesk.analyses.registry import ANALYSES

ROWS = "marker,status\n1,well\n2,well\n3,mild\n4,mild\n5,ill\n6,ill\n"


def test_two_picks_order_the_classes_and_another_swaps_them(driver):
    driver.open(driver.write(ROWS))
    driver.space.add_analysis(ANALYSES["surface"], {"marker": "marker", "status": "status"})
    boxes = driver.space.panel.form.editors["order"].boxes
    assert [box.currentText() for box in boxes] == ["", "", ""]
    driver.choose(boxes[0], "well")
    driver.choose(boxes[1], "mild")
    driver.wait(lambda: "VUS 1.000" in driver.text)
    assert boxes[2].currentText() == "ill"
    driver.choose(boxes[0], "ill")
    assert [box.currentText() for box in boxes] == ["ill", "mild", "well"]
    driver.wait(lambda: "VUS 0.000" in driver.text)
