"""Runs any function of a `Progress` in a QThread, and turns its reports into signals."""

import threading
import time
from collections.abc import Callable

from PySide6.QtCore import QObject, QThread, Signal

from rocdesk.errors import Cancelled
from rocdesk.results.tree import Section
from rocdesk.task import Progress

_REPORT_SECONDS = 0.05
_PREVIEW_SECONDS = 0.25
_STACK_BYTES = 16 * 2**20  # macOS gives a thread half a megabyte, which is too little for LLVM


class Worker(QThread):
    """Connect its signals to methods of QObjects: a lambda would run in this thread.

    It deletes itself once finished. `first_preview` is a delay in seconds.
    """

    reported = Signal(object, str)
    previewed = Signal(object)
    succeeded = Signal(object)
    failed = Signal(object)

    def __init__(
        self, parent: QObject, work: Callable[[Progress], object], first_preview: float = 0
    ) -> None:
        super().__init__(parent)
        self.setStackSize(_STACK_BYTES)
        self._work = work
        self._first_preview = first_preview
        self.cancelled = threading.Event()
        self.finished.connect(self.deleteLater)

    def run(self) -> None:
        try:
            self.succeeded.emit(self._work(_Signalling(self, self._first_preview)))
        except Cancelled:
            pass
        except Exception as error:
            self.failed.emit(error)


class _Signalling(Progress):
    def __init__(self, worker: Worker, first_preview: float) -> None:
        self._worker = worker
        self._text = ""
        self._next_report = 0.0
        self._first_preview = self._next_preview = time.monotonic() + first_preview

    def check(self) -> None:
        if self._worker.cancelled.is_set():
            raise Cancelled

    def report(self, fraction: float | None, text: str) -> None:
        self.check()
        if text != self._text or time.monotonic() >= self._next_report:
            self._text, self._next_report = text, time.monotonic() + _REPORT_SECONDS
            self._worker.reported.emit(fraction, text)

    def preview(self, build: Callable[[], Section]) -> None:
        start = time.monotonic()
        if start >= self._next_preview:
            self._worker.previewed.emit(build())
            # Previews may take a tenth of the run's time at most.
            self._next_preview = start + max(_PREVIEW_SECONDS, 10 * (time.monotonic() - start))

    def answer(self, build: Callable[[], Section]) -> None:
        if time.monotonic() >= self._first_preview:
            self._worker.previewed.emit(build())


def stop_workers(owner: QObject) -> None:
    """Cancel every worker under `owner` and wait: Qt aborts if a running thread is destroyed."""
    workers = owner.findChildren(Worker)
    for worker in workers:
        worker.cancelled.set()
    for worker in workers:
        worker.wait()
