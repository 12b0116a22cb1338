"""Colours and pens, in light and dark."""

from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, QPen
from PySide6.QtWidgets import QApplication

from rocdesk.results import palette
from rocdesk.results.figures import Look
from ui.common import memory
from ui.common.style import sheet

_USUAL = Look()
_Role = QPalette.ColorRole
_PALETTE = {
    _Role.Window: ("#f3f4f6", "#26282c"),
    _Role.Base: ("#ffffff", "#1b1c1f"),
    _Role.AlternateBase: ("#f7f8fa", "#222428"),
    _Role.Button: ("#fafafa", "#36393f"),
    _Role.WindowText: ("#1c1e21", "#e6e7e9"),
    _Role.Text: ("#1c1e21", "#e6e7e9"),
    _Role.ButtonText: ("#1c1e21", "#e6e7e9"),
    _Role.PlaceholderText: ("#62676e", "#a0a4ab"),
    _Role.Mid: ("#cfd2d7", "#484b52"),
    _Role.Highlight: ("#0b6bab", "#2f7fb8"),
    _Role.HighlightedText: ("#ffffff", "#ffffff"),
    _Role.Link: ("#0b6bab", "#6cbcf0"),
    _Role.ToolTipBase: ("#fff4d6", "#453a1a"),
    _Role.ToolTipText: ("#1c1e21", "#e6e7e9"),
}
_IN_SHEET = {
    "base": _PALETTE[_Role.Base],
    "button": _PALETTE[_Role.Button],
    "text": _PALETTE[_Role.Text],
    "quiet": _PALETTE[_Role.PlaceholderText],
    "accent": _PALETTE[_Role.Highlight],
    "link": _PALETTE[_Role.Link],
    "warning": _PALETTE[_Role.ToolTipBase],
    "line": ("#dcdfe4", "#3a3d43"),
    "edge": ("#b9bdc4", "#5c6068"),
    "tint": ("#e1edf7", "#263a4b"),
}
# Fusion draws outlines and grid lines in a darker shade of the window, which a dark one swallows.
_OUTLINED = {_Role.Window: "#8d9198"}
_LIGHTER_IN_DARK = {
    **dict.fromkeys(("QCheckBox", "QLineEdit", "QListWidget", "QTreeWidget"), _OUTLINED),
    **dict.fromkeys(("QComboBoxPrivateContainer", "QMenu"), _OUTLINED),
    "QSlider": {**_OUTLINED, _Role.Button: "#a0a4ab"},
    "QTableView": {_Role.Window: "#484b52"},
}


def apply(dark: bool) -> None:
    roles = QPalette(QColor(_PALETTE[_Role.Button][dark]), QColor(_PALETTE[_Role.Window][dark]))
    for role, colours in _PALETTE.items():
        roles.setColor(role, QColor(colours[dark]))
    for role in (_Role.Text, _Role.ButtonText, _Role.WindowText):
        roles.setColor(QPalette.ColorGroup.Disabled, role, QColor("#8d9198"))
    QApplication.setPalette(roles)
    for kind, lighter in _LIGHTER_IN_DARK.items():
        own = QPalette(roles)
        for role, shade in lighter.items() if dark else ():
            own.setColor(role, QColor(shade))
        QApplication.setPalette(own, kind)  # type: ignore[arg-type]
    app = cast(QApplication, QApplication.instance())
    app.setStyleSheet(sheet({name: both[dark] for name, both in _IN_SHEET.items()}))


def switch() -> None:
    apply(not is_dark())
    memory.remember("theme", "dark" if is_dark() else "light")


def restore() -> None:
    """The user's last choice, if there was one, in place of the system's."""
    if (chosen := memory.recalled_text("theme")) and (chosen == "dark") != is_dark():
        apply(chosen == "dark")


def colour(role: QPalette.ColorRole) -> QColor:
    return QApplication.palette().color(role)


def tint() -> QColor:
    """The ground of what is chosen in a list."""
    return QColor(_IN_SHEET["tint"][is_dark()])


def is_dark() -> bool:
    return colour(_Role.Base).lightness() < 128


def mark_colour(style: int, alpha: int = 255, look: Look = _USUAL) -> QColor:
    chosen = QColor(palette.colour(style, look, is_dark()))
    chosen.setAlpha(alpha)
    return chosen


def pen(ink: QColor, width: int = 1) -> QPen:
    """Qt measures a cosmetic pen in the screen's own pixels, however small they are."""
    made = QPen(ink, width * QApplication.primaryScreen().devicePixelRatio())
    made.setCosmetic(True)
    made.setCapStyle(Qt.PenCapStyle.FlatCap)
    return made


def mark_pen(style: int, thin: bool, look: Look) -> QPen:
    made = pen(mark_colour(style, look=look), 1 if thin else 2)
    if dashes := palette.dashes(style, thin, look):
        made.setDashPattern(dashes)
    return made
