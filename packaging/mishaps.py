"""The smoke check's rough ground: bad files, files in use, odd paths and consoles, and a kill."""

import contextlib
import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from product import PACKAGING
from rocdesk.paths import user_path
from stranger import Failure, Stranger

_MARKER = "Τροπονίνη"
_WAIT_SECONDS = 60


def _study(folder: Path, rows: int = 40) -> list[str | Path]:
    """The arguments that analyse a new file in `folder`."""
    status = np.arange(rows) % 2
    marker = np.random.default_rng(1).normal(status)
    data = user_path(str(folder / "data.csv"))
    pd.DataFrame({_MARKER: marker, "status": status}).to_csv(data, index=False)
    return ["run", "empirical", folder / "data.csv", "--marker", _MARKER, "--status", "status"]


def _expect(words: str, text: str) -> None:
    if words not in text:
        raise Failure(f"“{words}” is missing from:\n{text}")


def _wait_for(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _WAIT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise Failure(f"it waited in vain for {what}")
        time.sleep(0.002)


def bad_workbooks(user: Stranger, home: Path) -> None:
    """By the window's executable, whose children have no console to complain to."""
    pd.DataFrame({"marker": range(2000)}).to_excel(whole := home / "whole.xlsx")
    content = whole.read_bytes()
    third = len(content) // 3
    locked = b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le")
    for bad, words in (
        (locked, "protected by a password"),
        (content[:third], "damaged"),
        (content[:third] + bytes(third) + content[2 * third :], "damaged"),
    ):
        (path := home / "bad.xlsx").write_bytes(bad)
        _expect(words, user.outputs(home, "show", path, status=2, program=user.window)[1])


def failing_child(user: Stranger, home: Path) -> None:
    """One that gets no request dies of an exception. It must end, and not wait in a dialog."""
    child = ["-m", "rocdesk.data.readers.binary"]
    _expect("EOFError", user.outputs(home, *child, status=1, program=user.window)[1])


def long_path(user: Stranger, home: Path) -> None:
    folder = home.joinpath(*["a folder with a long name, as on a hospital's shared drive"] * 5)
    user_path(str(folder)).mkdir(parents=True)
    user.own(user_path(str(folder)))
    project, report = folder / "study.rocdesk", folder / "report.pdf"
    user.run(home, *_study(folder), "--save", project)
    _expect(_MARKER, user.run(home, "report", project, "--report", report))
    _expect("%PDF", user_path(str(report)).read_text("latin-1")[:10])
    shutil.rmtree(user_path(str(folder)))  # later tidying may not reach so deep


def legacy_pipe(user: Stranger, home: Path) -> None:
    """Both outputs are in UTF-8, though the system's own encoding has no Greek."""
    *analysis, _ = _study(home)
    _expect(_MARKER, user.run(home, *analysis, "status", language="C"))
    _expect(_MARKER, user.outputs(home, *analysis, "absent", status=2, language="C")[1])


def kill_while_saving(user: Stranger, home: Path) -> None:
    project = home / "study.rocdesk"
    user.run(home, *_study(home), "--save", project)
    saved, larger = project.read_bytes(), _study(home, 500_000)

    def drafts() -> list[Path]:
        return list(home.glob(".*.saving"))

    with user.start(home, *larger, "--save", project) as saving:
        _wait_for("the save to begin", drafts)
        saving.kill()
    if not drafts() or project.read_bytes() != saved:
        raise Failure("the project changed, or the kill came too late")
    user.run(home, *larger, "--save", project)
    (result,) = json.loads(user.run(home, "report", project, "--json"))
    if drafts() or result["n"]["cases"] != 250_000:
        raise Failure("the next save left the draft, or did not hold")


def fault_report(user: Stranger, home: Path) -> None:
    _expect("Routines: installed", user.run(home, "details"))


CHECKS: list[Callable[[Stranger, Path], None]] = [
    bad_workbooks,
    failing_child,
    long_path,
    legacy_pipe,
    kill_while_saving,
    fault_report,
]

if sys.platform == "win32":
    import desktop

    def report_in_use(user: Stranger, home: Path) -> None:
        """Held for good, as by Word; then for a moment, as by a virus scanner."""
        (report := home / "report.docx").write_bytes(b"earlier")
        command = [*_study(home), "--report", report]
        with report.open("rb") as held:
            _expect("Close it there", user.outputs(home, *command, status=2)[1])
            if held.read() != b"earlier":
                raise Failure("the report that was open changed")

            def is_drafted() -> bool:
                with contextlib.suppress(OSError):  # an empty one comes and goes before the run
                    return any(each.stat().st_size for each in home.glob(".*.saving"))
                return False

            def let_go() -> None:
                _wait_for("the report's draft", is_drafted)
                time.sleep(0.4)
                held.close()

            threading.Thread(target=let_go, daemon=True).start()
            user.run(home, *command)
        _expect("PK", report.read_text("latin-1")[:2])

    def legacy_console(user: Stranger, home: Path) -> None:
        data, python = _study(home, 4)[2], Path(sys.executable)
        in_console: list[str | Path] = [
            PACKAGING / "desktop.py",
            "437",
            user.command_line,
            "show",
            data,
        ]
        _expect(_MARKER, user.run(home, *in_console, program=python))

    def double_click(user: Stranger, home: Path) -> None:
        """The shell finds the program by the file's type, and gives it no console or pipes."""
        project = home / f"{_MARKER} {os.getpid()}.rocdesk"
        user.run(home, *_study(home), "--save", project)
        start = "import os, sys; os.startfile(sys.argv[1])"
        with user.start(home, "-c", start, project, program=Path(sys.executable)):

            def shown() -> list[desktop.Window]:
                return [x for x in desktop.visible_windows() if x.title.startswith(project.stem)]

            _wait_for("the project's window", shown)
            shown()[0].close()
            _wait_for("the window to close", lambda: not shown())

    CHECKS += [report_in_use, legacy_console, double_click]
