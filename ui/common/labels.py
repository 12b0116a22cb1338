"""Users' text on screen, shown as typed: Qt would read markup and shortcuts into it."""

import html

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPalette
from PySide6.QtWidgets import QLabel

from rocdesk.results.user_text import font_notice, visible, without_direction_marks

_Role = QPalette.ColorRole


class _Label(QLabel):
    """Remembers its wrapped height: a long page asks again for every part that is added."""

    def __init__(self, text: str) -> None:
        self._heights: dict[int, int] = {}
        super().__init__(visible(text), textFormat=Qt.TextFormat.PlainText, wordWrap=True)

    def setText(self, text: str) -> None:
        self._heights.clear()
        is_plain = self.textFormat() == Qt.TextFormat.PlainText
        super().setText(visible(text) if is_plain else text)

    def changeEvent(self, event: QEvent) -> None:
        self._heights.clear()
        super().changeEvent(event)

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = super().heightForWidth(width)
        return self._heights[width]


def label(text: str = "", scale: float = 1, bold: bool = False, quiet: bool = False) -> QLabel:
    """It wraps, and its text can be selected."""
    widget = _Label(text)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    widget.setFont(font)
    widget.setForegroundRole(_Role.PlaceholderText if quiet else _Role.Text)
    return widget


def rich(text: str) -> str:
    """Text for a place that always or sometimes reads HTML, such as a tooltip."""
    return f"<span>{html.escape(visible(text))}</span>"


def literal(text: str) -> str:
    """Text for a button, a menu or a form's row, where & would mark a shortcut."""
    return visible(text).replace("&", "&&")


def missing_characters(text: str, font: QFont) -> str:
    """A notice of the characters that the screen shows as boxes, if there are any."""
    metrics = QFontMetrics(font)
    seen = [
        each for each in sorted(set(without_direction_marks(visible(text)))) if not each.isascii()
    ]
    boxes = [each for each in seen if not metrics.inFontUcs4(ord(each))]
    return font_notice(boxes, "They are shown as boxes.")


def bold(font: QFont) -> QFont:
    font.setBold(True)
    return font


def notice(text: str = "") -> QLabel:
    """A label on a warning's background. Without `text`, it starts hidden."""
    widget = label(text)
    widget.setContentsMargins(10, 6, 10, 6)
    widget.setBackgroundRole(_Role.ToolTipBase)
    widget.setAutoFillBackground(True)
    if not text:
        widget.hide()
    return widget
