"""What differs on Windows and macOS, as far as any system can stand in for them."""

import sys
from pathlib import Path

import numpy as np
import pytest

from rocdesk import atomic, runtime
from rocdesk.errors import InputError
from rocdesk.paths import marked_if_long
from rocdesk.task import Progress, in_parallel

DEEP = "\\folder" * 40


# The forms are those of Microsoft's page “Maximum Path Length Limitation”.
@pytest.mark.parametrize(
    ("given", "marked"),
    [
        (r"C:\study\a.csv", r"C:\study\a.csv"),
        (f"C:{DEEP}", rf"\\?\C:{DEEP}"),
        (rf"\\server\share{DEEP}", rf"\\?\UNC\server\share{DEEP}"),
        (rf"\\?\C:{DEEP}", rf"\\?\C:{DEEP}"),
    ],
)
def test_a_long_windows_path_is_marked(given, marked):
    assert marked_if_long(given) == marked


def hold(monkeypatch, tries):
    """As Windows refuses to replace a file that is open, for so many `tries`."""
    replace, left = Path.replace, iter(range(tries))

    def refuse(draft, target):
        if next(left, None) is None:
            return replace(draft, target)
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr(Path, "replace", refuse)


def test_a_save_outwaits_a_brief_lock_and_checks_again_before_each_try(tmp_path, monkeypatch):
    hold(monkeypatch, 2)
    checks = []
    with atomic.replacing(tmp_path / "a.docx", last_check=lambda: checks.append(1)) as stream:
        stream.write(b"new")
    assert (tmp_path / "a.docx").read_bytes() == b"new" and len(checks) == 3


def test_a_file_that_stays_open_is_to_be_closed_and_is_unchanged(tmp_path, monkeypatch):
    (path := tmp_path / "a.docx").write_bytes(b"old")
    hold(monkeypatch, 1000)
    with pytest.raises(InputError, match="Close it there"), atomic.replacing(path) as stream:
        stream.write(b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_windows_is_asked_for_no_wait_that_it_would_round_to_zero(monkeypatch):
    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "setswitchinterval", asked.append)
        for name in ("freeze", "disable"):
            patch.setattr(runtime.gc, name, lambda: None)
        runtime.for_window()
    assert int(asked[0] * 1e6) // 1000 == 1  # CPython's microseconds, then Windows's milliseconds


def test_chains_may_use_linear_algebra_side_by_side():
    """With OpenBLAS's own threads, this crashed or hung on Windows."""
    matrix = np.cov(np.random.default_rng(0).normal(size=(40, 100)))
    alone = np.linalg.eigh(matrix)[0]
    found = in_parallel(lambda _: np.linalg.eigh(matrix)[0], range(400), Progress())
    assert np.allclose(found, alone, rtol=1e-12, atol=0)
