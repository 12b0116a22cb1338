"""The grid itself: a spreadsheet's keys, and the selection as rows and columns."""

import numpy as np
from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QObject, QPoint, Qt
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QFrame,
    QMenu,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from rocdesk.arrays import Integers
from rocdesk.data.editing.inspection import Inspection
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from ui.data.grid.model import GridModel

_FITTED_COLUMNS, _FITTED_ROWS = 40, 12
_Move = QTableView.CursorAction


def _is_key(event: QEvent, *keys: Qt.Key) -> bool:
    is_press = event.type() == QEvent.Type.KeyPress
    return is_press and isinstance(event, QKeyEvent) and event.key() in keys


def _is_enter(event: QEvent) -> bool:
    return _is_key(event, Qt.Key.Key_Return, Qt.Key.Key_Enter)


class _Typing(QStyledItemDelegate):
    """Enter ends a cell at once. Qt's own waits, and a quick next digit would join this number.

    So do the left and right arrows, in a cell that was begun by typing rather than by F2.
    """

    def __init__(self, view: "GridView") -> None:
        super().__init__(view)
        self._view = view

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        leaves = self._view.began_by_typing and _is_key(event, Qt.Key.Key_Left, Qt.Key.Key_Right)
        if not (leaves or _is_enter(event)):
            return super().eventFilter(editor, event)
        hints = QAbstractItemDelegate.EndEditHint
        self.commitData.emit(editor)
        self.closeEditor.emit(editor, hints.NoHint if leaves else hints.SubmitModelCache)
        if leaves and isinstance(event, QKeyEvent):
            self._view.keyPressEvent(event)
        return True


class GridView(QTableView):
    def __init__(self, editable: bool) -> None:
        super().__init__(wordWrap=False)
        self.began_by_typing, self._tabbed = False, (0, QModelIndex())
        self.setAlternatingRowColors(True)
        self.cells = GridModel(self, editable)
        self.setModel(self.cells)
        self.setItemDelegate(_Typing(self))
        self.setAccessibleName("Data")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        # A header that knows the selection asks for the flags of every row of a selected column.
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)

    def set_menu(self, menu: QMenu) -> None:
        """For a right click on a cell or a header, which first moves the selection there."""
        self._menu = menu
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(self._show_menu)

    def _show_menu(self, at: QPoint) -> None:
        part, spans = self.sender(), self._spans()
        if part is self.horizontalHeader():
            if not any(self.columnAt(at.x()) in columns for _, columns in spans):
                self.selectColumn(self.columnAt(at.x()))
        elif part is self.verticalHeader() and not any(self.rowAt(at.y()) in r for r, _ in spans):
            self.selectRow(self.rowAt(at.y()))
        self._menu.popup(QCursor.pos())

    def display(self, dataset: Dataset | None) -> None:
        old = self.cells.dataset
        self.cells.set_dataset(dataset)
        if dataset is not None:
            before = [] if old is None else old.names
            for place, column in enumerate(dataset.columns[:_FITTED_COLUMNS]):
                if before[place : place + 1] != [column.name]:
                    self._fit(place, column)
            if not self.currentIndex().isValid():
                self.go_to(0, 0)
        self._repaint()

    def mark(self, inspection: Inspection) -> None:
        self.cells.inspection = inspection
        self._repaint()

    def _repaint(self) -> None:
        """The model's `dataChanged` would also wipe out what is being typed."""
        for part in (self, self.horizontalHeader(), self.verticalHeader()):
            part.viewport().update()

    def _fit(self, place: int, column: Column) -> None:
        rows = range(min(len(column.cells), _FITTED_ROWS))
        texts = [column.name, "⚠ continuous", *(self.cells.index(r, place).data() for r in rows)]
        width = max(self.fontMetrics().horizontalAdvance(text[:50]) for text in texts)
        self.setColumnWidth(place, min(width + 16, 320))

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self.cells.index(row, column))

    @property
    def current_column(self) -> Column | None:
        dataset, place = self.cells.dataset, self.currentIndex().column()
        return (
            None
            if dataset is None or not 0 <= place < len(dataset.columns)
            else dataset.columns[place]
        )

    def _spans(self) -> list[tuple[range, range]]:
        spans = [
            (range(each.top(), each.bottom() + 1), range(each.left(), each.right() + 1))
            for each in self.selectionModel().selection()  # type: ignore[attr-defined]
        ]
        row, column = max(self.currentIndex().row(), 0), max(self.currentIndex().column(), 0)
        return spans or [(range(row, row + 1), range(column, column + 1))]

    @property
    def area(self) -> tuple[range, range]:
        """The block that was selected last. Of a whole row or column, only the data count."""
        (rows, columns), dataset = self._spans()[-1], self.cells.dataset
        if dataset is not None and len(rows) == self.cells.rowCount():
            rows = range(max(len(dataset), 1))
        if dataset is not None and len(columns) == self.cells.columnCount():
            columns = range(len(dataset.columns))
        return rows, columns

    def blocks(self) -> list[tuple[Integers, list[str]]]:
        """The rows and column names of each selected block, without the spare cells."""
        if (dataset := self.cells.dataset) is None:
            return []
        return [
            (np.arange(rows.start, min(rows.stop, len(dataset))), dataset.names[c.start : c.stop])
            for rows, c in self._spans()
        ]

    @property
    def selected_rows(self) -> Integers:
        flags = np.zeros(self.cells.rowCount(), bool)
        for rows, _ in self.blocks():
            flags[rows] = True
        return np.flatnonzero(flags)

    @property
    def selected_names(self) -> list[str]:
        chosen = {name for _, names in self.blocks() for name in names}
        dataset = self.cells.dataset
        return [] if dataset is None else [name for name in dataset.names if name in chosen]

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        old, new = self.currentIndex(), super().moveCursor(action, modifiers)
        if action == _Move.MoveNext:
            first, reached = self._tabbed
            self._tabbed = (first if reached == old else old.column(), new)
        return new

    def _step_down(self) -> None:
        """After tabbing along a row, back to the column where that began."""
        (first, reached), here = self._tabbed, self.currentIndex()
        below = self.moveCursor(_Move.MoveDown, Qt.KeyboardModifier.NoModifier)
        self.go_to(below.row(), first if reached == here else here.column())
        self._tabbed = (0, QModelIndex())

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self.began_by_typing = hint == QAbstractItemDelegate.EndEditHint.EditNextItem
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:  # Enter
            self._step_down()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_enter(event) and self.cells.editable:
            self._step_down()
            return
        was_editing = self.state() == QTableView.State.EditingState
        super().keyPressEvent(event)
        if not was_editing and self.state() == QTableView.State.EditingState:
            self.began_by_typing = bool(event.text())
