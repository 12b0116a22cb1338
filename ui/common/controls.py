"""Lists, buttons and layouts that many views and dialogs use."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QCommandLinkButton,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_WIDEST_LIST = 480


class ComboBox(QComboBox):
    """Fits the panel whatever its items, and leaves the wheel to scroll the panel."""

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=8, maxVisibleItems=24, placeholderText="Choose…")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, _WIDEST_LIST))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def choice_box(titles: Mapping[str, str], current: str | None = None) -> ComboBox:
    """`titles` are by value, which `currentData` then gives."""
    box = ComboBox()
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(box.findData(current))
    return box


def list_box(texts: Iterable[str]) -> QListWidget:
    """PySide is not told when an item made by `addItems` is deleted. It then takes the next object
    at that address for the item, which can crash the program.
    """
    box = QListWidget()
    for text in texts:
        QListWidgetItem(text, box)
    return box


def menu_button(title: str, menu: QMenu) -> QToolButton:
    button = QToolButton(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(f"{title}  ")  # room for the arrow
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    button.setMenu(menu)
    # The pointer leaves over the menu, so the button would stay lit.
    menu.aboutToHide.connect(lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return button


class LinkButton(QCommandLinkButton):
    """The style's own gives no sign of having the keyboard's focus."""

    def __init__(self, title: str, description: str, icon: QIcon) -> None:
        super().__init__(title, description)
        self.setIcon(icon)
        self.setIconSize(QSize(0, 0) if icon.isNull() else QSize(22, 22))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus():
            with QPainter(self) as painter:
                painter.setPen(self.palette().link().color())
                painter.drawRect(self.rect().adjusted(1, 1, -2, -2))


def stack(owner: QWidget, *widgets: QWidget, spacing: int = 4) -> QVBoxLayout:
    """Lays out `owner` from the top down, with no margin."""
    layout = QVBoxLayout(owner)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def line_up(owner: QWidget, *widgets: QWidget) -> QHBoxLayout:
    """Lays out `owner` from the left, with no margin. The first widget takes the spare room."""
    layout = QHBoxLayout(owner)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is widgets[0]))
    return layout


def side_by_side(*widgets: QWidget) -> QWidget:
    """One field of a form, whose shortcut leads to the first widget."""
    line_up(holder := QWidget(), *widgets)
    holder.setFocusProxy(widgets[0])
    return holder
