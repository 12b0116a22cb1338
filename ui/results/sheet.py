"""A long table that scrolls and sorts, formatting only the cells in view."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from rocdesk.report.content.cells import shown
from rocdesk.results import formats
from rocdesk.results.tree import Table
from ui.common import labels
from ui.common.controls import ROOT, Index, stack
from ui.common.table_copying import TableTitle

_VISIBLE_ROWS = 14
_GUTTER = 14


class SheetModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table("", (), ())
        self.order = np.arange(0)

    def display(self, table: Table) -> None:
        self.beginResetModel()
        self.table, self.order = table, np.arange(len(table.sheet[0]))
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return self.order.size

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.sheet)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        text = self.table.sheet[column].values is None
        side = Qt.AlignmentFlag.AlignLeft if text else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            column = self.table.sheet[index.column()]
            return shown(formats.column_cell(column, self.order[index.row()]))
        return (
            self._alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None
        )

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return shown(self.table.columns[section])
        return self._alignment(section) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        """Undefined values go last either way."""
        if not 0 <= column < self.columnCount():
            return
        source = self.table.sheet[column]
        keys: Any = source.values
        if keys is None:
            keys = np.unique([text.casefold() for text in source.texts], return_inverse=True)[1]
        self.layoutAboutToBeChanged.emit()
        self.order = np.argsort(
            keys if order == Qt.SortOrder.AscendingOrder else -keys, kind="stable"
        )
        self.layoutChanged.emit()


class SheetView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title = TableTitle()
        self.title.copy_asked.connect(self.copy)
        self._note = labels.label(scale=0.92, quiet=True)
        self.model = SheetModel()
        self.grid = QTableView(showGrid=False, wordWrap=False)
        self.grid.setAlternatingRowColors(True)
        self.grid.setModel(self.model)
        self.grid.setSortingEnabled(True)
        self.grid.setTabKeyNavigation(False)
        self.grid.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.grid.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.grid.horizontalHeader().setResizeContentsPrecision(_VISIBLE_ROWS)
        copy = QAction("Copy the selected rows", self.grid)
        copy.setShortcuts(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy_selection)
        self.grid.addAction(copy)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        rows = self.grid.verticalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
        stack(self, self.title, self.grid, self._note)

    def copy(self) -> None:
        """Every row, in the order shown."""
        self.title.copy(self.model.table, self.model.order.tolist())

    def copy_selection(self) -> None:
        chosen = np.full(self.model.rowCount(), not self.grid.selectionModel().hasSelection())
        selection = self.grid.selectionModel().selection()
        for block in map(selection.at, range(selection.size())):
            chosen[block.top() : block.bottom() + 1] = True
        self.title.copy(self.model.table, self.model.order[chosen].tolist())

    def display(self, table: Table) -> None:
        grid, header = self.grid, self.grid.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.model.display(table)
        self.title.label.setText(table.title)
        self._note.setText(f"{table.note} Click a heading to sort.")
        grid.setAccessibleName(table.title)
        grid.resizeColumnsToContents()
        for column in range(header.count()):
            header.resizeSection(column, header.sectionSize(column) + _GUTTER)
        rows = (
            min(self.model.rowCount(), _VISIBLE_ROWS) * grid.verticalHeader().defaultSectionSize()
        )
        edges = header.sizeHint().height() + grid.horizontalScrollBar().sizeHint().height()
        grid.setFixedHeight(rows + edges + 2 * grid.frameWidth())
