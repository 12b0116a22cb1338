"""What the window shows before any data are open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon, QPalette
from PySide6.QtWidgets import QHBoxLayout, QStyle, QVBoxLayout, QWidget

from rocdesk.project.format.file import is_project
from rocdesk.resources import EXAMPLES, ICON
from ui.common import labels
from ui.common.controls import LinkButton

_MOST_RECENT = 4


class StartPage(QWidget):
    open_asked = Signal()
    table_asked = Signal(str)
    file_asked = Signal(object)
    example_asked = Signal(object)
    guide_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self.open_button = self._button(
            "Open a project or data…",
            "Excel, CSV, SPSS, Stata, SAS or R. You can also drop a file here, or paste a table.",
            QStyle.StandardPixmap.SP_DirOpenIcon,
        )
        self.type_button = self._button(
            "Type in data",
            "A new table, with a column for the controls and one for the cases.",
            QStyle.StandardPixmap.SP_FileIcon,
        )
        self.guide_button = self._button(
            "Which analysis?",
            "Answer a few questions, or press F1 for help.",
            QStyle.StandardPixmap.SP_MessageBoxQuestion,
        )
        self.guide_button.clicked.connect(self.guide_asked)
        self.open_button.clicked.connect(self.open_asked)
        self.type_button.clicked.connect(partial(self.table_asked.emit, "groups"))
        self.example_buttons = [self._button(each.title, each.description) for each in EXAMPLES]
        self.recent_buttons: list[LinkButton] = []
        self._recent_heading = labels.label("Recent", quiet=True)

        self._own, examples = QVBoxLayout(), QVBoxLayout()
        self._own.addWidget(labels.label("Your data", quiet=True))
        self._own.addWidget(self.open_button)
        self._own.addWidget(self.type_button)
        self._own.addSpacing(12)
        self._own.addWidget(self._recent_heading)
        examples.addWidget(labels.label("Or try an example", quiet=True))
        for button, example in zip(self.example_buttons, EXAMPLES, strict=True):
            button.clicked.connect(partial(self.example_asked.emit, example))
            examples.addWidget(button)
        examples.addSpacing(12)
        examples.addWidget(labels.label("Not sure where to start?", quiet=True))
        examples.addWidget(self.guide_button)
        sides = QHBoxLayout()
        sides.setSpacing(40)
        for side in (self._own, examples):
            side.setSpacing(4)
            side.addStretch(1)
            sides.addLayout(side, 1)

        content = QWidget()
        content.setFixedWidth(900)
        column = QVBoxLayout(content)
        column.addWidget(labels.label("rocdesk", scale=2.6, bold=True))
        column.addWidget(labels.label("How good is your diagnostic test?", scale=1.3, quiet=True))
        column.addSpacing(24)
        column.addLayout(sides)
        QHBoxLayout(self).addWidget(content, 0, Qt.AlignmentFlag.AlignCenter)

    def list_recent(self, paths: list[Path]) -> None:
        for button in self.recent_buttons:
            button.hide()
            button.deleteLater()
        self.recent_buttons = []
        for path in paths[:_MOST_RECENT]:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 300)
            icon = None if is_project(path) else QStyle.StandardPixmap.SP_FileIcon
            button = self._button(labels.literal(name), "", icon)
            button.setToolTip(labels.rich(str(path)))
            button.clicked.connect(partial(self.file_asked.emit, path))
            self._own.insertWidget(self._own.count() - 1, button)
            self.recent_buttons.append(button)
        self._recent_heading.setVisible(bool(paths))

    def _button(
        self, title: str, description: str, icon: QStyle.StandardPixmap | None = None
    ) -> LinkButton:
        picture = self.style().standardIcon(icon) if icon else QIcon(str(ICON))
        return LinkButton(title, description, picture)
