"""A passing line in the toolbar about what has been done, and a way to open an exported file."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QSizePolicy, QToolButton, QWidget

from ui.common import labels
from ui.common.controls import line_up

_TOLD_MS, _EXPORTED_MS = 8000, 30_000
_LONGEST_PIXELS = 380


class News(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._path = Path()
        self.text, self.button = labels.label(bold=True), QToolButton()
        self.text.setWordWrap(False)
        self.button.setText("Open it")
        self.button.clicked.connect(self._open)
        line_up(self, self.text, self.button).setContentsMargins(24, 0, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._clear)
        self._clear()

    def tell(self, text: str) -> None:
        metrics = self.text.fontMetrics()
        self.text.setText(metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, _LONGEST_PIXELS))
        self.button.hide()
        self._timer.start(_TOLD_MS)

    def offer(self, path: Path) -> None:
        self._path = path
        self.tell(f"Exported {path.name}")
        self.button.show()
        self._timer.start(_EXPORTED_MS)

    def _clear(self) -> None:
        self.text.clear()
        self.button.hide()

    def _open(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._path.absolute())):
            self.tell("No program here opens this kind of file")
