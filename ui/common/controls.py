"""Lists, buttons and layouts that many views and dialogs use."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QIcon, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ui.common import icons, labels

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
    button.setText(f"{title} ▾")
    button.setMenu(menu)
    # The pointer leaves over the menu, so the button would stay lit.
    menu.aboutToHide.connect(lambda: button.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return button


class Fold(QToolButton):
    """A heading with an arrow that says whether it is open."""

    def __init__(self, title: str = "") -> None:
        super().__init__(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setText(title)
        self.setFont(labels.bold(self.font()))
        self.set_open(False)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self.setIcon(icons.icon("unfolded" if is_open else "folded", icons.QUIET))
        self.setAccessibleDescription("Open" if is_open else "Folded")


def tool_button(icon: QIcon, name: str) -> QToolButton:
    """Shows only its icon."""
    button = QToolButton()
    button.setIcon(icon)
    button.setToolTip(name)
    button.setAccessibleName(name)
    return button


def primary_button(title: str = "") -> QPushButton:
    """The one that stands out on its page."""
    button = QPushButton(title)
    button.setObjectName("primary")
    button.setMinimumWidth(80)
    return button


def scrolling(content: QWidget) -> QScrollArea:
    """Up and down only, with no frame. Tab goes straight to what it holds."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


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
