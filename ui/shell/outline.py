"""The datasets, their analyses, and the user's own figures."""

from collections.abc import Collection
from typing import Any, NamedTuple, cast

from PySide6.QtCore import QAbstractItemModel, QRect, QSize, Qt, Signal
from PySide6.QtGui import QDropEvent, QKeyEvent, QKeySequence, QPainter, QPalette
from PySide6.QtWidgets import (
    QFrame,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from rocdesk.project import organising
from rocdesk.project.figures.composed import count_missing, is_out_of_date
from rocdesk.project.model import Project
from rocdesk.results.user_text import visible
from ui.analysis.gallery import icon_name
from ui.common import icons, labels, theme
from ui.common.controls import Index
from ui.common.style import SMALL

_KEY = Qt.ItemDataRole.UserRole
_ICON, _INDENT = 20, 12
_RUNNING = "Running"


class Row(NamedTuple):
    """A `state`, such as "Out of date", goes before the `detail` on the second line."""

    icon: str
    name: str
    detail: str = ""
    state: str = ""
    is_heading: bool = False

    @property
    def second_line(self) -> str:
        return " · ".join(filter(None, (self.state, self.detail)))


def _rows(project: Project, running: Collection[str]) -> dict[str, Row]:
    rows = {key: Row("table", x.name, is_heading=True) for key, x in project.datasets.items()}
    for key, lines in organising.captions(project).items():
        entry = project.entries[key]
        state = "Out of date" if entry.out_of_date and entry.result else ""
        rows[key] = Row(icon_name(entry.analysis), *lines, _RUNNING if key in running else state)
    for key, figure in project.figures.items():
        state = "Out of date" if is_out_of_date(project, key) else ""
        rows[key] = Row(
            "figure", figure.name, "", "Incomplete" if count_missing(project, key) else state
        )
    return rows


class _Painter(QStyledItemDelegate):
    """Draws a `Row`, and lets its name be typed over."""

    renamed = Signal(str, str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.rows: dict[str, Row] = {}

    def sizeHint(self, option: Any, index: Index) -> QSize:
        lines = 1 if self.rows[index.data(_KEY)].is_heading else 2
        return QSize(0, lines * option.fontMetrics.height() + 2 * SMALL)

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        row, roles = self.rows[index.data(_KEY)], QPalette.ColorRole
        box = option.rect.adjusted(SMALL, 1, -SMALL, -1)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.colour(roles.Highlight) if has_focus else theme.tint())
            painter.setBrush(theme.tint())
            painter.drawRoundedRect(box, 5, 5)
        left = box.left() + SMALL + _INDENT * index.parent().isValid()
        is_amiss = row.state not in ("", _RUNNING)
        icon = icons.icon("warning", icons.ALERT) if is_amiss else icons.icon(row.icon)
        icon.paint(painter, QRect(left, box.center().y() - _ICON // 2, _ICON, _ICON))
        box.setLeft(left + _ICON + SMALL)
        painter.setFont(labels.bold(painter.font()) if row.is_heading else painter.font())
        lines = [(row.name, roles.Text), (row.second_line, roles.PlaceholderText)]
        lines, metrics = lines[: 1 + bool(row.second_line)], painter.fontMetrics()
        baseline = box.center().y() - len(lines) * metrics.height() // 2 + metrics.ascent() + 1
        for place, (text, role) in enumerate(lines):
            painter.setPen(theme.colour(role))
            shown = metrics.elidedText(visible(text), Qt.TextElideMode.ElideRight, box.width())
            painter.drawText(box.left(), baseline + place * metrics.height(), shown)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = QLineEdit(self.rows[index.data(_KEY)].name, parent)
        field.setAccessibleName("Name")
        return field

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """A run that ends meanwhile must not wipe out the typing."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if (field := cast(QLineEdit, editor)).isModified():
            field.setModified(False)
            self.renamed.emit(index.data(_KEY), field.text())


class ProjectTree(QTreeWidget):
    """The signals carry the key of a dataset, entry or figure, for the user's own acts only."""

    chosen = Signal(str)
    renamed = Signal(str, str)
    dropped = Signal(str, str)
    removal_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(0)
        self.setMinimumWidth(140)
        self.setItemsExpandable(False)
        self._painter = _Painter(self)
        self.setItemDelegate(self._painter)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportMargins(0, SMALL, 0, 0)
        self.setAccessibleName("Project")
        triggers = QTreeWidget.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed)
        self.setDragDropMode(QTreeWidget.DragDropMode.InternalMove)
        self.items_of: dict[str, QTreeWidgetItem] = {}
        self._order: object = None
        self.currentItemChanged.connect(self._choose)
        self.itemClicked.connect(self._choose)
        self._painter.renamed.connect(self.renamed, Qt.ConnectionType.QueuedConnection)

    @property
    def rows(self) -> dict[str, Row]:
        return self._painter.rows

    @property
    def current_key(self) -> str:
        return self.currentIndex().data(_KEY) or ""

    def drawRow(self, painter: QPainter, option: Any, index: Index) -> None:
        """Without the style's own mark of what is selected."""
        option.rect = self.visualRect(index)
        if index == self.currentIndex():
            option.state |= QStyle.StateFlag.State_Selected
            if self.hasFocus():
                option.state |= QStyle.StateFlag.State_HasFocus
        self._painter.paint(painter, option, index)

    def display(self, project: Project, current: str, running: Collection[str]) -> None:
        self.blockSignals(True)
        before, self._painter.rows = self.rows, _rows(project, running)
        if (order := list(self.rows)) != self._order:
            self._order, before = order, {}
            self._rebuild(project)
        for key, row in self.rows.items():
            if row != before.get(key):
                text = f"{row.name}\n{row.second_line}".strip()
                self.items_of[key].setText(0, visible(text))  # for screen readers
                self.items_of[key].setToolTip(0, labels.rich(text))
        self.setCurrentItem(self.items_of[current])
        self.blockSignals(False)

    def rename_current(self) -> None:
        if self.state() != QTreeWidget.State.EditingState:
            self.edit(self.currentIndex())

    def _rebuild(self, project: Project) -> None:
        self.clear()
        self.items_of = {}
        for dataset in project.datasets:
            self._add(dataset, self)
            for entry in project.entries_of(dataset):
                self._add(entry, self.items_of[dataset])
        for key in (*project.entries_of(None), *project.figures):
            self._add(key, self)
        self.expandAll()

    def _add(self, key: str, parent: QTreeWidget | QTreeWidgetItem) -> None:
        self.items_of[key] = item = QTreeWidgetItem(parent)
        item.setData(0, _KEY, key)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)

    def _choose(self) -> None:
        if self.current_key:
            self.chosen.emit(self.current_key)

    def dropEvent(self, event: QDropEvent) -> None:
        """The project decides the order, and Qt must move nothing itself."""
        event.setDropAction(Qt.DropAction.IgnoreAction)
        event.accept()
        self.dropped.emit(
            self.current_key, self.indexAt(event.position().toPoint()).data(_KEY) or ""
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Delete):
            self.removal_asked.emit()
        else:
            super().keyPressEvent(event)
