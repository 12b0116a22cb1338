"""The fields of an analysis, generated from its declared options."""

import itertools

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QFormLayout,
    QToolButton,
    QWidget,
)

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.settings import INTERVALS
from rocdesk.analyses.framework.split import SPLIT_BY
from rocdesk.data.table.table import Table
from rocdesk.options import Option, declared
from rocdesk.project.model import Entry
from ui.analysis.editors import Editor, PickEditor, editor_for
from ui.common import labels
from ui.common.controls import stack

_LAST_FOLDS = ("Priors", "Advanced")


class Fold(QToolButton):
    """A heading that shows and hides `body`."""

    def __init__(self, title: str, body: QWidget) -> None:
        super().__init__(autoRaise=True)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._title, self._body = title, body
        self._is_open, self._is_needed, self._given = False, True, 0
        self.clicked.connect(self._toggle)

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self.display(self._is_needed, self._given)

    def display(self, is_needed: bool, given: int) -> None:
        """It opens when a choice first calls for it, or when it first has options `given`."""
        self._is_open |= (is_needed and not self._is_needed) or (given > 0 and not self._given)
        self._is_needed, self._given = is_needed, given
        self.setText(f"{self._title} ({given} set)" if given else self._title)
        self.setVisible(is_needed)
        self._body.setVisible(is_needed and self._is_open)
        self.setArrowType(Qt.ArrowType.DownArrow if self._is_open else Qt.ArrowType.RightArrow)


def _place(option: Option) -> int:
    return _LAST_FOLDS.index(option.group) if option.group in _LAST_FOLDS else -1


def _is_given(option: Option, entry: Entry) -> bool:
    return entry.values.get(option.name) not in (None, "", [], (), option.default)


class OptionsForm(QWidget):
    edited = Signal(str, object)

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self.editors: dict[str, Editor] = {}
        self._groups: list[tuple[QFormLayout, Fold | None, list[str]]] = []
        self.split = PickEditor(SPLIT_BY)
        self.split.edited.connect(self.edited)
        self.coding, self.prompt = labels.label(quiet=True), labels.notice()
        column = stack(self, spacing=6)
        ordered = sorted((x for x in declared(analysis.options) if x != INTERVALS), key=_place)
        for group, options in itertools.groupby(ordered, lambda option: option.group):
            body = QWidget()
            form = QFormLayout(body)
            form.setContentsMargins(0, 0, 0, 0)
            form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
            form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
            fold, names = Fold(group, body) if group else None, list[str]()
            self._groups.append((form, fold, names))
            for option in options:
                names.append(option.name)
                self.editors[option.name] = editor = editor_for(option)
                editor.edited.connect(self.edited)
                form.addRow(option.label, editor)
            if not group and analysis.needs_data:
                form.addRow(SPLIT_BY.label, self.split)
            if fold:
                column.addWidget(fold)
            column.addWidget(body)
            if not group:
                column.addWidget(self.prompt)
                column.addWidget(self.coding)

    def display(self, entry: Entry, table: Table | None) -> None:
        for editor in (*self.editors.values(), self.split):
            editor.display(table, entry.values)
        idle = entry.analysis.idle(entry.values)
        for form, fold, names in self._groups:
            for name in names:
                editor = self.editors[name]
                form.setRowVisible(editor, editor.is_needed and name not in idle)
            if fold:
                used = [self.editors[name].option for name in names if name not in idle]
                fold.display(bool(used), sum(_is_given(each, entry) for each in used))

    def say(self, coding: str, prompt: str) -> None:
        for label, text in ((self.coding, coding), (self.prompt, prompt)):
            label.setText(text)
            label.setVisible(bool(text))

    def focus_next_choice(self) -> None:
        shown = [each for each in self.editors.values() if each.isVisible()]
        if shown:
            editor = next((each for each in shown if each.is_empty), shown[0])
            editor.setFocus(Qt.FocusReason.ShortcutFocusReason)  # which draws its outline
