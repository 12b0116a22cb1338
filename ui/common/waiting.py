"""Work that the user waits for: in a thread, with a progress dialog if it takes a while."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QProgressDialog, QWidget

from rocdesk.task import Progress
from ui.common import dialogs, labels
from ui.common.workers import Worker

_PATIENCE_MS = 300


class Waiting(QObject):
    """`done` gets the outcome, and `failed` the exception, in the GUI thread, unless cancelled."""

    def __init__(
        self,
        parent: QWidget,
        text: str,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
        can_cancel: bool = True,
    ) -> None:
        # The worker belongs to the main window, which outlives any dialog and waits for it.
        window = parent.window()
        while owner := window.parentWidget():
            window = owner.window()
        super().__init__(window)
        self._window, self._text, self._can_cancel = window, text, can_cancel
        self._done = done
        self._failed = failed or self._show_error
        self._dialog: QProgressDialog | None = None
        self._worker = Worker(window, work)
        self._cancelled = self._worker.cancelled
        self._worker.reported.connect(self._report)
        self._worker.succeeded.connect(self._succeed)
        self._worker.failed.connect(self._fail)
        self._worker.finished.connect(self.deleteLater)
        self._timer = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._timer.timeout.connect(self._show)
        self._timer.start()
        # A dialog can close before its work ends, and then nobody is left to tell.
        parent.destroyed.connect(self._disown)
        self._worker.start()

    def cancel(self) -> None:
        if self._can_cancel:
            self._cancelled.set()
            self._hide()

    def _disown(self) -> None:
        self._done, self._failed = lambda outcome: None, self._show_error

    def _show_error(self, error: Exception) -> None:
        dialogs.show_error(self._window, error)

    def _show(self) -> None:
        self._dialog = dialog = QProgressDialog("", "Cancel", 0, 0, self._window)
        dialog.setWindowTitle("rocdesk")
        dialog.setLabel(labels.label(self._text))
        dialog.setMinimumWidth(360)
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        if not self._can_cancel:
            dialog.setCancelButtonText("")
        dialog.canceled.connect(self.cancel)
        dialog.show()

    def _hide(self) -> None:
        self._timer.stop()
        if self._dialog:
            self._dialog.hide()
            self._dialog.deleteLater()
            self._dialog = None

    def _report(self, fraction: float | None, text: str) -> None:
        # The dialog's own setValue would run the event loop from within this slot.
        if self._dialog and fraction is not None and (bar := self._dialog.findChild(QProgressBar)):
            bar.setRange(0, 100)
            bar.setValue(int(100 * fraction))

    def _succeed(self, outcome: object) -> None:
        self._hide()
        if not self._cancelled.is_set():
            self._done(outcome)

    def _fail(self, error: Exception) -> None:
        self._hide()
        if not self._cancelled.is_set():
            self._failed(error)
