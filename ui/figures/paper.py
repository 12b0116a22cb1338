"""Shows a figure as it will be exported, by drawing it with the same code in a thread."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPalette, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from rocdesk.errors import InputError
from rocdesk.report.figures import drawing
from rocdesk.results.figures import Figure, Panels
from rocdesk.task import Progress
from ui.common import dialogs, theme
from ui.common.workers import Worker

_MOST_PIXELS_PER_MM = 6.5
_MARGIN = 10


class Paper(QWidget):
    """One drawing is made at a time, of the latest figure. `owner` outlives any dialog."""

    drawn = Signal()

    def __init__(self, owner: QWidget) -> None:
        super().__init__()
        self.figure: Figure | Panels | None = None
        self.picture = QImage()
        self.message = ""
        self.size_mm = 0.0, 0.0
        self._owner = owner
        self._settings: tuple[float, bool, float | None] = (0.0, True, None)
        self._worker: Worker | None = None
        self._is_behind = False
        self._dpi = 0
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(300, 240)

    @property
    def is_drawing(self) -> bool:
        return self._worker is not None

    def sizeHint(self) -> QSize:
        return QSize(520, 480)

    def display(
        self,
        figure: Figure | Panels,
        width_mm: float = 0,
        titled: bool = True,
        tall_mm: float | None = None,
    ) -> None:
        self.figure = figure
        self._settings = width_mm or drawing.usual_width_mm(figure), titled, tall_mm
        self.setAccessibleName(f"Preview of {figure.title}")
        self._draw()

    def say(self, message: str) -> None:
        self.figure, self.picture, self.message = None, QImage(), message
        self.update()

    def _scale(self, width_mm: float, height_mm: float) -> float:
        """Pixels for each millimetre."""
        across, up = (side - 2 * _MARGIN for side in (self.width(), self.height()))
        return min(across / width_mm, up / height_mm if height_mm else across, _MOST_PIXELS_PER_MM)

    def _wanted_dpi(self) -> int:
        """Twice the screen's resolution, which then shrinks smoothly to any size."""
        scale = 2 * self._scale(self._settings[0], 0) * self.devicePixelRatioF() ** 0.5
        return round(scale * drawing.MM_PER_INCH)

    def _draw(self) -> None:
        self._is_behind = self._worker is not None or not self.isVisible()
        if self._is_behind or (figure := self.figure) is None:
            return
        width, titled, tall = self._settings
        self._dpi = dpi = self._wanted_dpi()

        def work(_: Progress) -> tuple[QImage, tuple[float, float]]:
            height = tall or drawing.height_mm(figure, width, titled)
            # However long the figure, the screen shows only so many rows of pixels.
            enough = min(dpi, round(2400 * drawing.MM_PER_INCH / height))
            picture = drawing.render(figure, "png", width, enough, titled, tall)
            return QImage.fromData(picture), (width, height)

        self._worker = Worker(self._owner, work)
        self._worker.succeeded.connect(self._finish)
        self._worker.failed.connect(self._fail)
        self._worker.start()
        self.update()

    def _finish(self, outcome: tuple[QImage, tuple[float, float]], message: str = "") -> None:
        self._worker = None
        if self.figure is not None:
            (self.picture, self.size_mm), self.message = outcome, message
        self.update()
        if self._is_behind:
            self._draw()
        self.drawn.emit()

    def _fail(self, error: Exception) -> None:
        self._finish((QImage(), (0, 0)), error.advice if isinstance(error, InputError) else "")
        if not isinstance(error, InputError):
            dialogs.show_fault(self._owner, error)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_behind:
            self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.figure is not None and self._wanted_dpi() > 1.3 * self._dpi:
            self._draw()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.picture.isNull():
                painter.setPen(theme.colour(QPalette.ColorRole.PlaceholderText))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), flags, self.message or "Drawing…")
                return
            scale, ratio = self._scale(*self.size_mm), self.devicePixelRatioF()
            width, height = (round(side * scale) for side in self.size_mm)
            place = QRectF((self.width() - width) // 2, _MARGIN, width, height)
            painter.setPen(theme.colour(QPalette.ColorRole.Mid))
            painter.setBrush(Qt.GlobalColor.white)
            painter.drawRect(place.adjusted(-_MARGIN, -_MARGIN, _MARGIN - 1, _MARGIN - 1))
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.drawImage(place, self.picture.scaledToWidth(round(width * ratio), smooth))
