"""Uses the real window: `rocdesk -m window_check FOLDER [PROJECT]`.

It runs the first example and writes FOLDER/times.json, with each step's clock and CPU time.
Given a project, it also shows the help, writes the exports that only the window offers, and
opens the project.
"""

import json
import os
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from rocdesk.project.model import Project
from rocdesk.report.figures import drawing
from rocdesk.resources import EXAMPLES
from rocdesk.results.editing import figures_of
from ui.shell import application
from ui.shell.window import MainWindow

Condition = Callable[[], object]


def steps(window: MainWindow, folder: Path, project: Path | None) -> Iterator[Condition]:
    """Each condition must hold before the next step."""
    space = window.workspace

    def shows_result() -> bool:
        return bool(space.current and space.current.entry.result and not window.is_busy)

    yield window.windowHandle().isExposed
    window.repaint()
    times = {"ready": (time.time(), time.process_time())}
    window.start_page.example_asked.emit(EXAMPLES[0])
    yield shows_result
    times["result"] = (time.time(), time.process_time())
    (folder / "times.json").write_text(json.dumps(times))
    if project is None:
        return
    assert space.current
    window.help.show_in_context()
    yield window.help.reader.view.toPlainText
    window.help.reader.close()
    window.grab().save(str(folder / "window.png"))
    figure, *_ = next(iter(figures_of(space.current.entry.result).values()))
    for format in drawing.FORMATS:
        (folder / f"figure.{format}").write_bytes(drawing.render(figure, format, 90))
    for path in (folder / "data.csv", folder / "data.xlsx"):
        window.opener.export(path)
        yield path.exists
    window.document.reset(Project())
    QApplication.sendEvent(QApplication.instance() or window, QFileOpenEvent(str(project)))
    yield lambda: window.document.path == project and shows_result()


def fail(kind: object, error: BaseException, trace: object) -> None:
    """The window would show the fault in a dialog, and wait."""
    traceback.print_exception(error)
    sys.stderr.flush()
    os._exit(1)


def check(window: MainWindow) -> None:
    sys.excepthook = fail
    folder, *project = map(Path, sys.argv[1:])
    remaining = steps(window, folder, project[0] if project else None)

    def advance(condition: Condition | None) -> None:
        if condition is None:
            window.close_without_asking()
            return
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            raise RuntimeError(f"The window says: {box.text()}\n{box.detailedText()}")
        waiting = next(remaining, None) if condition() else condition
        QTimer.singleShot(10, window, lambda: advance(waiting))

    advance(next(remaining))


if __name__ == "__main__":
    sys.exit(application.run(None, check))
