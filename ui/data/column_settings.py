"""A column's name, type, codes and order, and the treatments of its stray text."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from rocdesk.data.editing import edits
from rocdesk.data.table.column import KINDS, Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.detection import TREATMENTS
from rocdesk.data.table.strays import MOST_LEVELS, Choices, choices
from rocdesk.data.table.value_labels import ValueLabels
from rocdesk.data.text.lists import joined_list, listed, split_list
from rocdesk.errors import InputError
from ui.common import labels
from ui.common.controls import choice_box, list_box
from ui.common.dialogs import FormDialog
from ui.data.editor import DataEditor


class _Order(QWidget):
    def __init__(self, levels: list[str], value_labels: ValueLabels) -> None:
        super().__init__()
        self.list = list_box(map(value_labels.caption, levels))
        for place, level in enumerate(levels):
            self.list.item(place).setData(Qt.ItemDataRole.UserRole, level)
        self.list.setAccessibleName("Order, lowest first")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setFixedHeight(130)
        self.list.setCurrentRow(0)
        buttons = QVBoxLayout()
        for title, step in (("Move up", -1), ("Move down", 1)):
            button = QPushButton(title, autoDefault=False)
            button.clicked.connect(partial(self.move_current, step))
            buttons.addWidget(button)
        buttons.addStretch()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.list)
        row.addLayout(buttons)

    @property
    def levels(self) -> tuple[str, ...]:
        items = map(self.list.item, range(self.list.count()))
        return tuple(item.data(Qt.ItemDataRole.UserRole) for item in items)

    def move_current(self, step: int) -> None:
        row = self.list.currentRow()
        if row >= 0 and 0 <= row + step < self.list.count():
            self.list.insertItem(row + step, self.list.takeItem(row))
            self.list.setCurrentRow(row + step)


class ColumnDialog(FormDialog):
    def __init__(self, editor: DataEditor, column: Column, offered: Choices) -> None:
        super().__init__(editor, "Column settings")
        self._editor, self._column, self._offered = editor, column, offered
        self.name, self.label, self.unit, self.formula, self.missing = (
            QLineEdit(text)
            for text in (
                *(column.name, column.label, column.unit, column.formula),
                joined_list(column.missing),
            )
        )
        self.missing.setPlaceholderText("Such as 999, refused, 90 to 99")
        self.formula.setPlaceholderText("None: keep the values as they are")
        self.kind = choice_box(KINDS, column.kind)
        self.limits = choice_box({"": "Not chosen yet", **TREATMENTS}, column.limits)
        self.order = _Order(offered.levels, column.labels)
        self.codes = list_box(column.labels.captions())
        self.codes.setAccessibleName("Codes and labels")
        self.codes.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.codes.setFixedHeight(self.codes.sizeHintForRow(0) * min(self.codes.count(), 6) + 6)
        self.make_ordered = QPushButton("Put these ratings in order", autoDefault=False)
        words = labels.literal(listed([word[:20] for word in offered.stray_words], 2))
        self.declare = QPushButton(f"Treat {words} as missing", autoDefault=False)
        advice = "Correct it in the grid, change the type, or choose here."
        if offered.holds_ratings:
            advice = "These look like ratings, which need an order."
        self._strays = labels.label(f"{offered.stray_text} {advice}")
        for title, widget in (
            ("&Name", self.name),
            ("La&bel", self.label),
            ("&Unit", self.unit),
            ("&Formula", self.formula),
            ("&Type", self.kind),
            ("Order, lowest first", self.order),
            ("&Missing codes", self.missing),
        ):
            self.form.addRow(title, widget)
        if column.codes:
            self.form.insertRow(self.form.rowCount() - 1, "Codes and labels", self.codes)
        self.form.addRow(self._strays)
        self.form.addRow("Detection &limits", self.limits)
        self.form.addRow("", self.make_ordered)
        self.form.addRow("", self.declare)
        self.form.setRowVisible(self.formula, bool(column.formula))
        self.kind.currentIndexChanged.connect(self._show_rows)
        self.make_ordered.clicked.connect(self._make_ordered)
        self.declare.clicked.connect(self._declare)
        self._show_rows()

    def _show_rows(self) -> None:
        kind, offered = self.kind.currentData(), self._offered
        is_same = kind == self._column.kind
        self.form.setRowVisible(self.order, kind == "ordered")
        if self._column.codes:  # an order shows them itself
            self.form.setRowVisible(self.codes, kind != "ordered")
        self.form.setRowVisible(self.make_ordered, is_same and offered.holds_ratings)
        self.form.setRowVisible(self.limits, kind == "continuous" and offered.has_limits)
        self.form.setRowVisible(self._strays, is_same and bool(offered.stray_text))
        can_declare = bool(offered.stray_words) and not offered.holds_ratings
        self.form.setRowVisible(self.declare, is_same and can_declare)
        self.adjustSize()

    def _make_ordered(self) -> None:
        self.kind.setCurrentIndex(self.kind.findData("ordered"))

    def _declare(self) -> None:
        codes = (*split_list(self.missing.text()), *self._offered.stray_words)
        self.missing.setText(joined_list(list(dict.fromkeys(codes))))

    def submit(self) -> None:
        old, new = self._column.name, " ".join(self.name.text().split())
        shared: dict[str, Any] = {
            "kind": self.kind.currentData(),
            "limits": self.limits.currentData(),
        }
        if shared["kind"] == "ordered":
            if self._offered.has_too_many:
                self.show_problem(InputError(f"An order can have {MOST_LEVELS} values at most."))
                return
            shared["levels"] = self.order.levels
        own = {
            "label": self.label.text().strip(),
            "unit": self.unit.text().strip(),
            "formula": self.formula.text(),
            "missing": split_list(self.missing.text()),
        }

        def change(dataset: Dataset) -> Dataset:
            dataset = edits.configure_column(dataset, old, **shared, **own)
            for name in dataset.alongside(old):
                dataset = edits.configure_column(dataset, name, **shared)
            return edits.rename_column(dataset, old, new)

        self._editor.edit("Column settings", change, self.accept, self.show_problem)


def edit_column(editor: DataEditor, name: str | None = None) -> None:
    """The named column, or else the current one."""
    if name := name or getattr(editor.view.current_column, "name", None):
        editor.compute(
            "Reading the column",
            lambda dataset: (dataset.column(name), choices(dataset, name)),
            lambda found: ColumnDialog(editor, *found).open(),
        )
