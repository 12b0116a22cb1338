"""Widgets for the parts of a result that are not figures."""

import html
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from rocdesk.report.content.cells import is_figures, numeric_columns, shown
from rocdesk.results import formats
from rocdesk.results.tree import Cell, NewColumn, Note, Result, Section, Table
from ui.common import labels, theme
from ui.common.controls import Fold, line_up, stack
from ui.common.table_copying import TableTitle

_VERTICAL = {"th": "bottom", "td": "top"}
_CROWDED = 10  # columns, from which a table needs smaller type to fit a small screen


class HeadlineView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._title = labels.label(scale=1.25, bold=True)
        self.estimate = labels.label(scale=2, bold=True)
        self.estimate.setForegroundRole(QPalette.ColorRole.Link)
        self.interval = labels.label(scale=1.1)
        self._summary = labels.label()
        self._coding = labels.label(scale=0.92, quiet=True)
        self.font_notice = labels.notice()
        lines = (self._title, self.estimate, self.interval, self._summary, self._coding)
        stack(self, *lines, self.font_notice).addStretch()

    def display(self, result: Result) -> None:
        numbers = formats.headline_of(result) or ("", "")
        lines = (self._title, self.estimate, self.interval, self._summary, self._coding)
        for label, text in zip(
            lines, (result.title, *numbers, result.summary, result.coding), strict=True
        ):
            label.setText(text)
            label.setVisible(bool(text))
        # Between them, these name every column and category of the analysis.
        written = [result.title, result.summary, result.coding, result.methods, result.findings]
        written += [*result.estimates, *(each.label for each in result.estimates.values())]
        self.font_notice.setText(labels.missing_characters("".join(written), self.font()))
        self.font_notice.setVisible(bool(self.font_notice.text()))


class Heading(NamedTuple):
    section: Section
    is_open: bool


class HeadingView(QWidget):
    """`toggled` carries the title of the section that is to fold or unfold."""

    toggled = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.fold, self.verdict = Fold(), labels.label(quiet=True)
        self.fold.clicked.connect(lambda: self.toggled.emit(self.title))
        rule = QFrame(frameShape=QFrame.Shape.HLine)
        rule.setForegroundRole(QPalette.ColorRole.Mid)
        row = line_up(heading := QWidget())
        row.addWidget(self.fold)
        row.addWidget(self.verdict, 1)
        stack(self, rule, heading, spacing=2).addStretch()

    def display(self, heading: Heading) -> None:
        self.title = heading.section.title
        self.fold.setText(labels.literal(self.title))
        self.fold.set_open(heading.is_open)
        self.verdict.setText(heading.section.verdict)


class NoteView(QWidget):
    """A sentence, with a button if it suggests something."""

    suggested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._note = Note("")
        self.text = labels.label()
        self.button = QPushButton()
        self.button.clicked.connect(self._accept)
        self._row = line_up(self, self.text, self.button)

    def display(self, note: Note) -> None:
        self._note = note
        self.text.setText(note.text)
        self.button.setVisible(note.suggestion is not None)
        self.button.setText(labels.literal(note.suggestion.label) if note.suggestion else "")

    def _accept(self) -> None:
        self.suggested.emit(self._note.suggestion)


class WarningView(NoteView):
    def __init__(self) -> None:
        super().__init__()
        self._row.setContentsMargins(12, 8, 12, 8)
        self.setBackgroundRole(QPalette.ColorRole.ToolTipBase)
        self.setAutoFillBackground(True)


class NewColumnView(QWidget):
    """The button that adds a result's values to its dataset."""

    wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._offer: NewColumn | None = None
        self.button = QPushButton()
        self.button.clicked.connect(self._want)
        line_up(self, self.button).addStretch(100)

    def display(self, offer: NewColumn) -> None:
        self._offer = offer
        self.button.setText(labels.literal(offer.label))

    def _want(self) -> None:
        self.wanted.emit(self._offer)


class TableView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._table = Table("", (), ())
        self.title = TableTitle()
        self.title.copy_asked.connect(self.copy)
        self._body = labels.label()
        self._body.setTextFormat(Qt.TextFormat.RichText)
        self._note = labels.label(scale=0.92, quiet=True)
        stack(self, self.title, self._body, self._note).addStretch()

    def copy(self) -> None:
        self.title.copy(self._table)

    def display(self, table: Table) -> None:
        rule = f"border-bottom: 1px solid {theme.colour(QPalette.ColorRole.Mid).name()}"
        self._table, numeric = table, numeric_columns(table)

        def cell(tag: str, column: int, content: Cell) -> str:
            right = numeric[column]
            indent = (
                f"; padding-left: {10 if right else 14}px"
                if column > 0 and numeric[column - 1]
                else ""
            )
            wrap = "normal" if isinstance(content, str) else "nowrap"
            place = f'align="{"right" if right else "left"}" valign="{_VERTICAL[tag]}"'
            text = html.escape(shown(content))
            if isinstance(content, str) and is_figures(content):  # it breaks only between numbers
                text = text.replace(" to", "\xa0to").replace("≥ ", "≥\xa0").replace("≤ ", "≤\xa0")
            return f'<{tag} {place} style="{rule}; white-space: {wrap}{indent}">{text}</{tag}>'

        rows = [
            "".join(cell(tag, *pair) for pair in enumerate(row))
            for tag, row in [("th", table.columns), *(("td", row) for row in table.rows)]
        ]
        self.title.label.setText(table.title)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * (0.85 if len(table.columns) >= _CROWDED else 1))
        self._body.setFont(font)
        self._body.setText(
            '<table width="100%" cellpadding="4" style="border-collapse: collapse">'
            f"<tr>{'</tr><tr>'.join(rows)}</tr></table>"
        )
        self._note.setText(table.note)
