"""Starts and ends the Qt application."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from rocdesk import runtime
from rocdesk.resources import ICON
from rocdesk.warmup import Warmup
from ui.common import dialogs, theme
from ui.shell.window import MainWindow

# Loading kernels would take the GIL from the first painting of the window.
_FIRST_PAINT_MS = 100
_COLLECT_MS = 100
_RELEASE_MS = 10_000


def _collect_garbage() -> None:
    windows = QApplication.topLevelWidgets()
    runtime.collect_garbage(any(isinstance(x, MainWindow) and x.is_busy for x in windows))


def configure(app: QApplication) -> None:
    app.setApplicationName("rocdesk")
    app.setDesktopFileName("rocdesk")
    app.setWindowIcon(QIcon(str(ICON)))
    app.setStyle("Fusion")
    theme.apply(app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    runtime.for_window()
    for interval, chore in (
        (_COLLECT_MS, _collect_garbage),
        (_RELEASE_MS, runtime.release_free_memory),
    ):
        timer = QTimer(app, interval=interval)
        timer.timeout.connect(chore)
        timer.start()


class _Application(QApplication):
    """macOS delivers a double-clicked file as an event, where others pass an argument."""

    file_asked = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_asked.emit(Path(event.file()))
            return True
        return super().event(event)


def run(path: Path | None, when_shown: Callable[[MainWindow], None] | None = None) -> int:
    app = _Application(sys.argv)
    configure(app)
    warmup = Warmup()
    window = MainWindow(warmup)
    app.file_asked.connect(window.opener.open)
    sys.excepthook = lambda kind, error, trace: dialogs.show_fault(window, error)
    window.show()
    QTimer.singleShot(_FIRST_PAINT_MS, window, warmup.start)
    if path:
        window.opener.open(path)
    window.autosaver.offer_recovery()
    if when_shown:
        QTimer.singleShot(0, window, partial(when_shown, window))
    try:
        return app.exec()
    finally:
        window.close_without_asking(discard=False)
        warmup.stop()
