"""Lists of columns with their types: all of a table's, to pick from, and those that were picked."""

import json
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QMimeData, QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListView,
    QPushButton,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from rocdesk.data.table.column import Column
from rocdesk.data.table.table import Table
from rocdesk.results.user_text import visible
from ui.common import icons, labels
from ui.common.controls import ROOT, Index, side_by_side, stack

_FORMAT = "application/x-rocdesk-columns"
_Role = Qt.ItemDataRole
_ROW, _CROSS = 22, 16


def caption(column: Column) -> str:
    """Its name, with its label: SPSS and Stata names are often mere codes."""
    is_plain = column.label.casefold() in ("", column.name.casefold())
    return column.name if is_plain else f"{column.name} – {column.label}"


def dragged_names(content: QMimeData) -> list[str]:
    return json.loads(bytes(content.data(_FORMAT).data()) or b"[]")


class _Columns(QAbstractListModel):
    """A name may be that of a column which has been deleted."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.names: Sequence[str] = ()
        self.table: Table | None = None

    def display(self, table: Table | None, names: Sequence[str]) -> None:
        self.table = table
        if list(names) != list(self.names):
            self.beginResetModel()
            self.names = names
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.DecorationRole, _Role.ToolTipRole):
            return None
        name, table = self.names[index.row()], self.table
        if table is None or not table.has(name):
            is_icon = role == _Role.DecorationRole
            return icons.icon("warning", icons.ALERT) if is_icon else f"{visible(name)} (deleted)"
        column = table.whole_column(name)
        if role == _Role.DecorationRole:
            return icons.icon(column.shown_kind)
        if role == _Role.ToolTipRole:
            return labels.rich(f"{caption(column)} ({column.shown_kind})")
        return visible(caption(column))

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        content = QMimeData()
        names = [self.names[row] for row in sorted(each.row() for each in indexes)]
        content.setData(_FORMAT, json.dumps(names).encode())
        return content


class _Rows(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> Any:
        size = super().sizeHint(option, index)
        size.setHeight(max(size.height(), _ROW))
        return size


class _View(QListView):
    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True)
        self.setObjectName("columns")
        self.setAccessibleName(name)
        self.columns = _Columns(self)
        self.setModel(self.columns)
        self.setIconSize(QSize(16, 16))
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_Rows(self))

    @property
    def selected(self) -> list[str]:
        rows = sorted(index.row() for index in self.selectedIndexes())
        return [self.columns.names[row] for row in rows]


class ColumnList(QWidget):
    """`used` carries the names that were double-clicked or entered. They can also be dragged."""

    used = Signal(list)

    def __init__(self) -> None:
        super().__init__()
        self._table: Table | None = None
        self.search = QLineEdit(placeholderText="Find a column")
        self.search.setAccessibleName("Find a column")
        self.search.addAction(
            icons.icon("search", icons.QUIET), QLineEdit.ActionPosition.LeadingPosition
        )
        self.use_button = QPushButton("Use")
        self.use_button.setToolTip("Or double-click a column, or drag columns to a field below")
        self.view = _View("Columns")
        self.view.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.view.setFixedHeight(6 * _ROW + 4)
        stack(self, side_by_side(self.search, self.use_button), self.view)
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._use_found)
        self.view.selectionModel().selectionChanged.connect(self._enable)
        self.view.doubleClicked.connect(self._use)
        self.use_button.clicked.connect(self._use)

    def display(self, table: Table | None) -> None:
        self._table = table
        self._list()

    def _list(self) -> None:
        table, words = self._table, self.search.text().casefold().split()
        names = [] if table is None else list(table.columns)
        if table is not None and words:
            texts = ((name, caption(table.whole_column(name)).casefold()) for name in names)
            names = [name for name, text in texts if all(word in text for word in words)]
        self.view.columns.display(table, names)
        self.view.viewport().update()
        self._enable()

    def _enable(self) -> None:
        self.use_button.setEnabled(self.view.selectionModel().hasSelection())

    def _use(self) -> None:
        if names := self.view.selected:
            self.view.clearSelection()
            self.used.emit(names)

    def _use_found(self) -> None:
        """The only column that is left, or else on to the list."""
        if len(names := list(self.view.columns.names)) == 1:
            self.search.clear()
            self.used.emit(names)
        else:
            self.view.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._use()
        else:
            super().keyPressEvent(event)


def _cross(row: QRect) -> QRect:
    return QRect(row.right() - _CROSS - 2, row.center().y() - _CROSS // 2 + 1, _CROSS, _CROSS)


class _RemovableRows(_Rows):
    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        cross = _cross(option.rect)
        option.rect = option.rect.adjusted(0, 0, -_CROSS - 4, 0)
        super().paint(painter, option, index)
        icons.icon("remove", icons.QUIET).paint(painter, cross)


class ChosenColumns(_View):
    """`removed` carries the names whose cross was clicked, or that were selected for Delete."""

    removed = Signal(list)
    _MOST_ROWS = 5

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setItemDelegate(_RemovableRows(self))

    def display(self, table: Table | None, names: Sequence[str]) -> None:
        self.columns.display(table, names)
        self.setVisible(bool(names))
        self.setFixedHeight(min(len(names), self._MOST_ROWS) * max(self.sizeHintForRow(0), 0) + 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(point := event.position().toPoint())
        if index.isValid() and _cross(self.visualRect(index)).contains(point):
            self.removed.emit([self.columns.names[index.row()]])
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removed.emit(self.selected or [self.columns.names[self.currentIndex().row()]])
        else:
            super().keyPressEvent(event)
