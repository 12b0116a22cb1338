"""A figure on a result's page."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QToolButton,
    QWidget,
)

from rocdesk.results.figures import Figure
from ui.common import labels
from ui.common.controls import stack
from ui.figures.plot import Plot

# By the names of the methods of `FigureActions`.
ACTIONS = {
    "edit": "&Edit…",
    "copy": "&Copy as a picture",
    "export": "E&xport…",
    "combine": "Combine with &other curves…",
    "arrange": "Use as a &panel…",
}


class FigureView(QWidget):
    """A plot with its title, caption and menu. `asked` carries a key of `ACTIONS` and this view.

    `at` holds the values of the controls, where the figure is in an explorer.
    """

    asked = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.plot = Plot()
        self.at: Mapping[str, Any] = {}
        self._title = labels.label(bold=True)
        self._caption = labels.label(scale=0.92, quiet=True)
        self.button = QToolButton(autoRaise=True)
        self.button.setText("Figure ▾")
        self.button.setToolTip("Edit, copy or export this figure")
        self.button.clicked.connect(self._open_menu_at_button)
        heading = QHBoxLayout()
        heading.addWidget(self._title, 1)
        heading.addWidget(self.button)
        layout = stack(self, self.plot, self._caption, spacing=2)
        layout.insertSpacing(1, 6)
        layout.insertLayout(0, heading)
        layout.addStretch(1)

    def display(self, figure: Figure) -> None:
        self._title.setText(figure.title)
        self._caption.setText(f"{figure.full_caption} {figure.hint}".strip())
        self.button.setAccessibleName(f"Edit, copy or export {figure.title}")
        self.plot.draw(figure)

    def _open_menu_at_button(self) -> None:
        self._open_menu(self.button.mapToGlobal(self.button.rect().bottomLeft()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.button.isEnabled():
            self._open_menu(event.globalPos())

    def _open_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for action, title in ACTIONS.items():
            menu.addAction(title, partial(self.asked.emit, action, self))
        menu.popup(at)
