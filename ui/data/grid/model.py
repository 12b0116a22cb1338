"""A dataset for a grid. Only the visible cells are ever turned into text."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QWidget

from rocdesk.data.editing.inspection import Inspection
from rocdesk.data.table.cells import Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from ui.common import labels, theme
from ui.common.controls import ROOT, Index

_Role = Qt.ItemDataRole
_DISPLAY, _EDIT, _TOOLTIP = int(_Role.DisplayRole), int(_Role.EditRole), int(_Role.ToolTipRole)
_ALIGNMENT, _FONT = int(_Role.TextAlignmentRole), int(_Role.FontRole)
_BACKGROUND, _FOREGROUND = int(_Role.BackgroundRole), int(_Role.ForegroundRole)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_READABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READABLE | Qt.ItemFlag.ItemIsEditable
_SPARE_ROWS, _SPARE_COLUMNS = 30, 2


def _flagged(flags: Flags | None, row: int) -> bool:
    """The marks follow an edit a moment later, and so may be a few rows short."""
    return flags is not None and row < len(flags) and bool(flags[row])


class GridModel(QAbstractTableModel):
    """An editable grid has spare rows and columns to type in. `typed` carries a cell's text."""

    typed = Signal(int, int, str)

    def __init__(self, parent: QWidget, editable: bool) -> None:
        super().__init__(parent)
        self.dataset: Dataset | None = None
        self.inspection = Inspection()
        self.editable = editable
        self._columns: tuple[Column, ...] = ()
        self._rows = self._height = self._width = 0
        self._struck = QFont(parent.font())
        self._struck.setStrikeOut(True)

    def set_dataset(self, dataset: Dataset | None) -> None:
        """The grid grows or shrinks at its ends, which keeps the selection and scroll position."""
        self.dataset = dataset
        self._columns, self._rows = ((), 0) if dataset is None else (dataset.columns, len(dataset))
        height = self._rows + (_SPARE_ROWS if self.editable else 0)
        width = len(self._columns) + (_SPARE_COLUMNS if self.editable else 0)
        if height > self._height:
            self.beginInsertRows(ROOT, self._height, height - 1)
            self._height = height
            self.endInsertRows()
        elif height < self._height:
            self.beginRemoveRows(ROOT, height, self._height - 1)
            self._height = height
            self.endRemoveRows()
        if width > self._width:
            self.beginInsertColumns(ROOT, self._width, width - 1)
            self._width = width
            self.endInsertColumns()
        elif width < self._width:
            self.beginRemoveColumns(ROOT, width, self._width - 1)
            self._width = width
            self.endRemoveColumns()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._height

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if self.editable else _READABLE

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        row, place = index.row(), index.column()
        if row >= self._rows or place >= len(self._columns):
            return None
        column, marks = self._columns[place], self.inspection
        if role == _DISPLAY:
            content = column.cells[row]
            if column.formula and column.kind == "continuous" and not isinstance(content, str):
                content = float(f"{content:.8g}")
            return column.spell(content)
        if role == _EDIT:
            return column.text(row)
        if role == _ALIGNMENT:
            return _RIGHT if column.is_numeric else None
        if role == _BACKGROUND and _flagged(marks.strays.get(column.name), row):
            return theme.colour(QPalette.ColorRole.ToolTipBase)
        if role in (_FONT, _FOREGROUND, _TOOLTIP) and (reason := self._why_unused(row, column)):
            quiet = theme.colour(QPalette.ColorRole.PlaceholderText)
            return {_FONT: self._struck, _FOREGROUND: quiet, _TOOLTIP: reason}[role]
        return None

    def _why_unused(self, row: int, column: Column) -> str:
        marks = self.inspection
        if row < len(marks.included) and not marks.included[row]:
            return "This row is excluded, or left out by the filter."
        is_code = _flagged(marks.coded_missing.get(column.name), row)
        return "A missing code: analyses treat this cell as empty." if is_code else ""

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        # A highlighted cell is read afresh: its text may be a number under the other decimal mark.
        if value != (self.data(index, _EDIT) or "") or self.data(index, _BACKGROUND):
            self.typed.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _TOOLTIP):
            return None
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == _DISPLAY else None
        if section >= len(self._columns):
            return "\n" if role == _DISPLAY else None
        column = self._columns[section]
        if role == _TOOLTIP:
            return labels.rich(
                " · ".join(filter(None, [column.name, column.label, column.formula]))
            )
        kind = "computed" if column.formula else column.shown_kind
        if self.dataset is not None and self.dataset.shape in ("counts", "frequency"):
            kind = "counts" if column.name in self.dataset.shape_columns else kind
        warning = "⚠ " if column.name in self.inspection.problems else ""
        return f"{column.name}\n{warning}{column.unit or kind}"
