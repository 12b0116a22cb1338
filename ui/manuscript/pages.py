"""A document's pages as they will print, typeset in the background."""

import time
from collections.abc import Callable

from PySide6.QtCore import QBuffer, Qt, Signal
from PySide6.QtGui import QImageReader, QPainter, QPaintEvent, QPalette, QPixmap
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from rocdesk.errors import InputError
from rocdesk.task import Progress
from ui.common import dialogs, labels
from ui.common.workers import Worker

_PAPER_INCHES, _MARGIN = 8.5, 16
_LEAST_DPI, _MOST_DPI = 60, 110
# The window is painted first, which would take far longer if it had to share the GIL.
_PAINTING_SECONDS = 0.08


class _Sheet(QWidget):
    """Its PNG file is decoded only when it is first seen, so that many pages cost no time."""

    def __init__(self) -> None:
        super().__init__()
        self._file, self._picture = b"", QPixmap()

    def display(self, file: bytes) -> None:
        self._file, self._picture = file, QPixmap()
        self.setVisible(bool(file))
        if file:
            stream = QBuffer()
            stream.setData(file)
            self.setFixedSize(QImageReader(stream).size() / self.devicePixelRatio())
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture.isNull():
            self._picture.loadFromData(self._file)
        with QPainter(self) as painter:
            painter.drawPixmap(self.rect(), self._picture)


class Pages(QScrollArea):
    """The old pages stay until the new ones are ready. `finished` carries their number."""

    finished = Signal(int)

    def __init__(self, owner: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._owner = owner
        self._worker: Worker | None = None
        self.sheets: list[_Sheet] = []
        self.message = labels.label()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Pages")
        desk = QWidget(autoFillBackground=True)
        desk.setBackgroundRole(QPalette.ColorRole.Midlight)
        self._column = QVBoxLayout(desk)
        self._column.setContentsMargins(*[_MARGIN] * 4)
        self._column.setSpacing(_MARGIN)
        self._column.addWidget(self.message)
        self._column.addStretch(1)
        self.setWidget(desk)

    @property
    def is_busy(self) -> bool:
        return self._worker is not None

    def typeset(self, pages_at: Callable[[float, Progress], list[bytes]]) -> None:
        """`pages_at` gives PNG files at a resolution, and runs in another thread."""
        self.stop()
        room = self.width() - 2 * _MARGIN - self.verticalScrollBar().sizeHint().width()
        dpi = min(max(room / _PAPER_INCHES, _LEAST_DPI), _MOST_DPI) * self.devicePixelRatio()

        def work(progress: Progress) -> list[bytes]:
            time.sleep(_PAINTING_SECONDS)
            progress.check()
            return pages_at(dpi, progress)

        self._worker = Worker(self._owner, work)
        self._worker.succeeded.connect(self._show)
        self._worker.failed.connect(self._fail)
        self._worker.start()

    def stop(self) -> None:
        if self._worker:
            self._worker.cancelled.set()
        self._worker = None

    def _show(self, pictures: list[bytes], message: str = "") -> None:
        if self.sender() is not self._worker:
            return
        self._worker = None
        while len(self.sheets) < len(pictures):
            self.sheets.append(sheet := _Sheet())
            self._column.insertWidget(len(self.sheets), sheet, 0, Qt.AlignmentFlag.AlignHCenter)
        for place, sheet in enumerate(self.sheets):
            sheet.display(pictures[place] if place < len(pictures) else b"")
        self.message.setText(message)
        self.message.setVisible(bool(message))
        self.finished.emit(len(pictures))

    def _fail(self, error: Exception) -> None:
        if self.sender() is self._worker and not isinstance(error, InputError):
            dialogs.show_fault(self, error)
        self._show([], error.advice if isinstance(error, InputError) else "")
