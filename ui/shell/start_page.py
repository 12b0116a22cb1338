"""What the window shows before any data are open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget

from rocdesk.analyses.registry import ANALYSES
from rocdesk.project.format.file import is_project
from rocdesk.resources import EXAMPLES, ICON
from ui.analysis.gallery import icon_name
from ui.common import labels
from ui.common.cards import Card, picture
from ui.common.icons import icon
from ui.common.style import LARGE, MEDIUM

_COLUMNS = 3


class StartPage(QWidget):
    file_asked = Signal(object)
    example_asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.open_button = Card(
            "Open data or a project…",
            "Excel, CSV, SPSS, Stata, SAS or R. Or drop a file here, or paste a table.",
            icon("open"),
        )
        self.type_button = Card(
            "Type in measurements",
            "A column for the controls and one for the cases.",
            icon("table"),
        )
        self.counts_button = Card(
            "Type in a 2 × 2 table", "The four counts of a yes/no test.", icon("yes-no")
        )
        self.example_buttons = [
            Card(x.title, x.description, icon(icon_name(ANALYSES[x.analysis]))) for x in EXAMPLES
        ]
        for button, example in zip(self.example_buttons, EXAMPLES, strict=True):
            button.clicked.connect(partial(self.example_asked.emit, example))
        self.gallery_button = Card(
            "See all the questions", "What rocdesk can tell you.", icon("add")
        )
        self.guide_button = Card("Which analysis?", "Answer a few questions.", icon("guide"))
        self.help_button = Card("Read the manual", "Or press F1 at any time.", icon("help"))
        self.recent_buttons: list[Card] = []
        self._recent_heading = labels.label("Recent", bold=True)
        self._lay_out()

    def _lay_out(self) -> None:
        names, brand = QVBoxLayout(), QHBoxLayout()
        names.setSpacing(0)
        names.addWidget(labels.label("rocdesk", scale=2.2, bold=True))
        names.addWidget(labels.label("How good is your diagnostic test?", scale=1.2, quiet=True))
        brand.addWidget(picture(QIcon(str(ICON)), 64))
        brand.addLayout(names, 1)
        self._grid = grid = QGridLayout()
        grid.setSpacing(MEDIUM)
        rows = {
            "Your data": [self.open_button, self.type_button, self.counts_button],
            "Or try an example": self.example_buttons,
            "Not sure where to start?": [self.gallery_button, self.guide_button, self.help_button],
        }
        for row, (heading, cards) in enumerate(rows.items()):
            grid.addWidget(labels.label(heading, bold=True), 2 * row, 0, 1, _COLUMNS)
            for column, card in enumerate(cards):
                grid.addWidget(card, 2 * row + 1, column)
                grid.setColumnStretch(column, 1)
        self._recent_row = 2 * len(rows) + 1
        grid.addWidget(self._recent_heading, self._recent_row - 1, 0)
        whole = QVBoxLayout(content := QWidget(maximumWidth=1000))
        whole.setSpacing(LARGE)
        whole.addStretch(2)
        whole.addLayout(brand)
        whole.addLayout(grid)
        whole.addStretch(3)
        sides = QHBoxLayout(self)
        sides.addStretch(1)
        sides.addWidget(content, 100)
        sides.addStretch(1)

    def list_recent(self, paths: list[Path]) -> None:
        for button in self.recent_buttons:
            button.hide()
            button.deleteLater()
        self.recent_buttons = []
        for place, path in enumerate(paths[: 2 * _COLUMNS]):
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 240)
            button = Card(name, icon=icon("page" if is_project(path) else "table"))
            button.setToolTip(labels.rich(str(path)))
            button.clicked.connect(partial(self.file_asked.emit, path))
            self._grid.addWidget(button, self._recent_row + place // _COLUMNS, place % _COLUMNS)
            self.recent_buttons.append(button)
        self._recent_heading.setVisible(bool(paths))
