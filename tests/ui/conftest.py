import gc
import sys

import pytest

from rocdesk.warmup import Warmup
from tests.ui.driver import Driver
from ui.common.workers import Worker
from ui.shell import application
from ui.shell.window import MainWindow


@pytest.fixture(scope="package")
def warmup(qapp):
    interval = sys.getswitchinterval()
    application.configure(qapp)
    background = Warmup()
    yield background
    background.stop()
    # The offscreen clipboard outlives Python, and crashes if it then frees a copied table.
    qapp.clipboard().clear()
    sys.setswitchinterval(interval)
    gc.collect()
    gc.enable()


@pytest.fixture
def first_analysis():
    """What the driver starts on opening data. Most tests need a sampler's run."""
    return "dpm"


@pytest.fixture
def driver(qtbot, warmup, tmp_path, first_analysis):
    window = MainWindow(warmup)
    qtbot.addWidget(window, before_close_func=MainWindow.close_without_asking)
    window.show()
    yield Driver(window, qtbot, tmp_path, first_analysis)
    window.close_without_asking()
    assert not any(worker.isRunning() for worker in window.findChildren(Worker))
