"""Starts and ends the Qt application."""

import ctypes
import gc
import platform
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from rocdesk.resources import ICON
from rocdesk.warmup import Warmup
from ui.common import dialogs, theme
from ui.shell.window import MainWindow

# Loading kernels would take the GIL from the first painting of the window.
_FIRST_PAINT_MS = 100
_M_ARENA_MAX = -8  # from glibc's malloc.h
_TRIM_MS = 10_000  # how often free memory goes back to the system


class _Collector(QTimer):
    """Collects garbage in the GUI thread alone.

    Left to itself, Python collects in whichever thread is busy, and destroying a Qt item
    there crashes. A collection can take tens of milliseconds, so it waits for a lull.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=500)
        gc.freeze()
        gc.disable()
        self.timeout.connect(self._collect)
        self.start()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        windows = QApplication.topLevelWidgets()
        busy = any(isinstance(window, MainWindow) and window.is_busy for window in windows)
        if young > (100_000 if busy else 2000):
            gc.collect(0 if busy or middle < 10 else 1 if old < 10 else 2)


def configure(app: QApplication) -> None:
    app.setApplicationName("rocdesk")
    app.setDesktopFileName("rocdesk")
    app.setWindowIcon(QIcon(str(ICON)))
    app.setStyle("Fusion")
    theme.apply(app.styleHints().colorScheme() == Qt.ColorScheme.Dark)
    # Painting asks for the GIL back hundreds of times a frame, and waits this long each time.
    sys.setswitchinterval(0.0002)
    _Collector(app)
    if platform.libc_ver()[0] == "glibc":
        # Each thread would get a heap of its own, and what lies free in one is lost to the others.
        (libc := ctypes.CDLL(None)).mallopt(_M_ARENA_MAX, 1)
        trimmer = QTimer(app, interval=_TRIM_MS)
        trimmer.timeout.connect(lambda: libc.malloc_trim(0))
        trimmer.start()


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
