from tests.ui.walk import Walk


def test_a_random_walk_meets_no_fault_and_no_stale_result(driver, tmp_path):
    walk = Walk(driver.window, tmp_path, seed=1)
    # Timing steers the walk, and now and then 300 steps bring no result on show.
    for _ in range(5):
        walk.go(300)
        if has_checked := any(name.startswith("checked") for name in walk.done):
            break
    walk.finish()
    assert walk.faults == []
    assert has_checked
