import os
import sys
from importlib.resources import files

import pytest
from hypothesis import HealthCheck, settings

import rocdesk  # noqa: F401 (before any test imports NumPy)

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # where that platform knows of no fonts
    _FONTS = files("matplotlib") / "mpl-data" / "fonts" / "ttf"
    os.environ.setdefault("QT_QPA_FONTDIR", str(_FONTS))

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as failed")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("no_skips"):
        report.outcome, report.longrepr = "failed", report.longrepr[-1]
    return report


@pytest.fixture(autouse=True)
def private_state(tmp_path_factory, monkeypatch):
    """Autosaves and recent files stay out of the user's own folder."""
    monkeypatch.setenv("ROCDESK_STATE", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def in_process(monkeypatch):
    """Spares starting a child for each file that is read."""
    from rocdesk.data.readers import binary

    monkeypatch.setattr(binary, "read", lambda *given: binary.read_here(*given[:4], *given[5:]))
