"""The fields of an analysis, generated from its declared options."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.settings import INTERVALS
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import Option
from rocdesk.project.entry import Entry
from ui.analysis.editors import DatasetEditor, Editor, HeldOutEditor, editor_for
from ui.common import labels
from ui.common.controls import Fold, stack
from ui.common.style import MEDIUM, SMALL

_LAST_FOLDS = ("Priors", "Advanced")
_LABEL_LETTERS = 16


class _Group(Fold):
    """A heading that shows and hides `body`."""

    def __init__(self, title: str, body: QWidget) -> None:
        super().__init__(title)
        self._title, self._body = title, body
        self._is_needed, self._given = True, 0
        self.clicked.connect(lambda: self.display(self._is_needed, self._given, not self.is_open))

    def display(self, is_needed: bool, given: int, is_open: bool) -> None:
        """It opens when a choice first calls for it, or when it first has options `given`."""
        is_open |= (is_needed and not self._is_needed) or (given > 0 and not self._given)
        self._is_needed, self._given = is_needed, given
        self.set_open(is_open)
        self.setText(f"{self._title} ({given} set)" if given else self._title)
        self.setVisible(is_needed)
        self._body.setVisible(is_needed and is_open)

    def reveal(self) -> None:
        self.display(True, self._given, True)


class ProblemView(QFrame):
    """What is wrong with the field above it, or what that still needs."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.setObjectName(kind)
        self.text, self.button = labels.label(), QPushButton()
        column = QVBoxLayout(self)
        column.setContentsMargins(MEDIUM, SMALL, MEDIUM, SMALL)
        column.addWidget(self.text)
        column.addWidget(self.button, 0, Qt.AlignmentFlag.AlignLeft)


class _Boxes(QWidget):
    """Fields in a table, under the headings of their rows and columns."""

    def __init__(self) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, MEDIUM)
        self._grid.setSpacing(SMALL)
        self._rows: dict[str, QLabel] = {}
        self._columns: list[str] = []

    def add(self, editor: Editor, row: str, column: str) -> QLabel:
        """Returns the heading of its row."""
        if row not in self._rows:
            self._rows[row] = labels.label(row)
            self._rows[row].setFixedWidth(_LABEL_LETTERS * self.fontMetrics().averageCharWidth())
            self._grid.addWidget(self._rows[row], len(self._rows), 0)
        if column not in self._columns:
            self._columns.append(column)
            self._grid.addWidget(labels.label(column, bold=True), 0, len(self._columns))
        self._grid.addWidget(editor, [*self._rows].index(row) + 1, self._columns.index(column) + 1)
        return self._rows[row]


class _Field(NamedTuple):
    """The row of its `grid` below `row` is kept free for a problem."""

    label: QLabel
    grid: QGridLayout
    row: int
    group: _Group | None


def _place(option: Option) -> int:
    return _LAST_FOLDS.index(option.group) if option.group in _LAST_FOLDS else -1


def _is_given(option: Option, entry: Entry) -> bool:
    return entry.values.get(option.name) not in (None, "", [], (), option.default)


class OptionsForm(QWidget):
    """`column_asked` asks for the settings of the column that a problem names."""

    edited = Signal(str, object)
    column_asked = Signal(str)
    holdout_asked = Signal()

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self._fields: dict[str, _Field] = {}
        self._fault: tuple[InputError | None, str] = None, ""
        self.coding = labels.label(quiet=True)
        self.problem, self.prompt = ProblemView("problem"), ProblemView("prompt")
        self._column = stack(self, self.problem, self.prompt, spacing=SMALL)
        options = sorted(
            (x for x in analysis.settings if x != INTERVALS), key=lambda x: bool(x.group)
        )
        for title, own in itertools.groupby(sorted(options, key=_place), lambda x: x.group):
            self._add_group(title, list(own))
        self.problem.button.clicked.connect(self._remedy)
        for view in (self.problem, self.prompt, self.prompt.button):
            view.hide()

    def _add_group(self, title: str, options: list[Option]) -> None:
        grid = QGridLayout(body := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(SMALL)
        grid.setColumnStretch(1, 1)
        group = _Group(title, body) if title else None
        for widget in (group, body) if group else (body, self.coding):
            self._column.addWidget(widget)
        boxes = _Boxes()
        for place, option in enumerate(options):
            self.editors[option.name] = editor = editor_for(option)
            editor.edited.connect(self.edited)
            if option.box:
                grid.addWidget(boxes, 0, 0, 1, 2)
                self._fields[option.name] = _Field(boxes.add(editor, *option.box), grid, 0, group)
                continue
            if isinstance(editor, HeldOutEditor):
                editor.button.clicked.connect(self.holdout_asked)
            label = labels.label(option.label)
            label.setFixedWidth(_LABEL_LETTERS * self.fontMetrics().averageCharWidth())
            label.setContentsMargins(0, 3, 0, 0)
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
            label.setToolTip(editor.toolTip())
            grid.addWidget(label, 2 * place, 0)
            grid.addWidget(editor, 2 * place, 1, Qt.AlignmentFlag.AlignTop)
            self._fields[option.name] = _Field(label, grid, 2 * place, group)

    def display(self, entry: Entry, table: Table | None, datasets: Sequence[str]) -> None:
        """`datasets` are the names of the project's others."""
        idle = entry.analysis.idle(entry.values)
        used: dict[_Group, list[Option]] = {}
        for name, editor in self.editors.items():
            if isinstance(editor, DatasetEditor):
                editor.names = datasets
            editor.display(table, entry.values)
            field = self._fields[name]
            for widget in (field.label, editor):
                widget.setVisible(editor.is_needed and name not in idle)
            if field.group:
                used.setdefault(field.group, []).extend([] if name in idle else [editor.option])
        for group, options in used.items():
            group.display(bool(options), sum(_is_given(x, entry) for x in options), group.is_open)

    def say(self, coding: str) -> None:
        self.coding.setText(coding)
        self.coding.setVisible(bool(coding))

    def show_problem(self, problem: InputError | None, option: str) -> QWidget | None:
        """Below the field of that option, or else above them all. Returns a new one's view."""
        if (problem, option) == self._fault:
            return None
        self._fault = problem, option
        for each in (self.problem, self.prompt):
            each.hide()
        if problem is None:
            return None
        view = self.prompt if isinstance(problem, ChoiceNeeded) else self.problem
        view.text.setText(problem.advice)
        remedy = f"Use {problem.likely}" if problem.likely else "Column settings…"
        self.problem.button.setText(labels.literal(remedy))
        self.problem.button.setVisible(bool((problem.likely and option) or problem.column))
        for layout in (self._column, *(each.grid for each in self._fields.values())):
            layout.removeWidget(view)
        if field := self._fields.get(option):
            field.grid.addWidget(view, field.row + 1, 0, 1, 2)
            if field.group:
                field.group.reveal()
        else:
            self._column.insertWidget(0, view)
        view.show()
        return view

    def _remedy(self) -> None:
        problem, option = self._fault
        if problem and problem.likely:
            self.edited.emit(option, problem.likely)
        elif problem and problem.column:
            self.column_asked.emit(problem.column)

    def focus(self, wanted: Sequence[str]) -> None:
        """On the first of those fields, or else on the very first."""
        editors = (*map(self.editors.__getitem__, wanted), *self.editors.values())
        if editor := next((each for each in editors if each.isVisible()), None):
            editor.setFocus(Qt.FocusReason.ShortcutFocusReason)  # which draws its outline
