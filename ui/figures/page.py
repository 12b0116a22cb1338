"""A figure of the user's own, as it will print, with what can be done to it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from rocdesk.project.figures import composed
from rocdesk.project.model import Project, Source
from ui.common import labels
from ui.common.controls import stack
from ui.figures.paper import Paper

_BUTTONS = {"edit": "Edit…", "recompose": "Change the parts…", "copy": "Copy", "export": "Export…"}


class FigurePage(QWidget):
    """`asked` names a method of `FigureActions`."""

    asked = Signal(str, object)

    def __init__(self, owner: QWidget) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._key = ""
        self._project: Project | None = None
        self.warning, self.paper = labels.notice(), Paper(owner)
        self.caption = labels.label(scale=0.92, quiet=True)
        self.buttons = {action: QPushButton(title) for action, title in _BUTTONS.items()}
        side = QVBoxLayout()
        for action, button in self.buttons.items():
            button.clicked.connect(partial(self._ask, action))
            side.addWidget(button)
        side.addSpacing(12)
        side.addWidget(self.caption)
        side.addStretch()
        self.caption.setFixedWidth(240)
        row = QHBoxLayout()
        row.setContentsMargins(16, 12, 16, 12)
        row.setSpacing(16)
        row.addWidget(self.paper, 1)
        row.addLayout(side)
        side.setSpacing(6)
        stack(self, self.warning).addLayout(row, 1)

    def display(self, project: Project, key: str) -> None:
        if project is self._project and key == self._key:
            return
        if key != self._key:
            self.paper.say("")
        self._project, self._key = project, key
        figure, warnings = composed.drawn(project, Source(key)), composed.warnings(project, key)
        self.paper.display(figure)
        self.caption.setText(figure.full_caption)
        self.warning.setText("\n".join(warnings))
        self.warning.setVisible(bool(warnings))

    def _ask(self, action: str, _: bool = False) -> None:
        self.asked.emit(action, Source(self._key))
