"""A document's pages as they will print, typeset in the background."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImage, QPalette, QPixmap
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QVBoxLayout, QWidget

from rocdesk.errors import InputError
from rocdesk.task import Progress
from ui.common import dialogs, labels
from ui.common.workers import Worker

_PAPER_INCHES, _MARGIN = 8.5, 16
_LEAST_DPI, _MOST_DPI = 60, 110


class Pages(QScrollArea):
    """The old pages stay until the new ones are ready. `finished` carries their number."""

    finished = Signal(int)

    def __init__(self, owner: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._owner = owner
        self._worker: Worker | None = None
        self.sheets: list[QLabel] = []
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
        self._worker = Worker(
            self._owner, lambda progress: [*map(QImage.fromData, pages_at(dpi, progress))]
        )
        self._worker.succeeded.connect(self._show)
        self._worker.failed.connect(self._fail)
        self._worker.start()

    def stop(self) -> None:
        if self._worker:
            self._worker.cancelled.set()
        self._worker = None

    def _show(self, pictures: list[QImage], message: str = "") -> None:
        if self.sender() is not self._worker:
            return
        self._worker = None
        while len(self.sheets) < len(pictures):
            self.sheets.append(sheet := QLabel())
            self._column.insertWidget(len(self.sheets), sheet, 0, Qt.AlignmentFlag.AlignHCenter)
        for place, sheet in enumerate(self.sheets):
            picture = QPixmap.fromImage(pictures[place]) if place < len(pictures) else QPixmap()
            picture.setDevicePixelRatio(self.devicePixelRatio())
            sheet.setPixmap(picture)
            sheet.setVisible(place < len(pictures))
        self.message.setText(message)
        self.message.setVisible(bool(message))
        self.finished.emit(len(pictures))

    def _fail(self, error: Exception) -> None:
        if self.sender() is self._worker and not isinstance(error, InputError):
            dialogs.show_fault(self, error)
        self._show([], error.advice if isinstance(error, InputError) else "")
