"""The datasets, their analyses, and the user's own figures."""

from collections.abc import Collection

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from rocdesk.project.figures.composed import count_missing, is_out_of_date
from rocdesk.project.model import Project
from rocdesk.results.user_text import visible
from ui.common import labels
from ui.common.controls import Index


class _Spaced(QStyledItemDelegate):
    """An analysis has two lines, which without a gap would read as two analyses."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 10)


class ProjectTree(QTreeWidget):
    """`chosen` carries the key of a dataset, entry or figure, for the user's choices only."""

    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setItemDelegate(_Spaced(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Project")
        self.items_of: dict[str, QTreeWidgetItem] = {}
        self.currentItemChanged.connect(self._choose)
        self.itemClicked.connect(self._choose)

    def display(self, project: Project, current: str, running: Collection[str]) -> None:
        self.blockSignals(True)
        if set(self.items_of) != {*project.datasets, *project.entries, *project.figures}:
            self._rebuild(project)
        texts = {key: dataset.name for key, dataset in project.datasets.items()}
        for key, entry in project.entries.items():
            state = "(Out of date) " if entry.out_of_date and entry.result else ""
            texts[key] = ("(Running) " if key in running else state) + entry.label
        for key, figure in project.figures.items():
            state = "(Out of date) " if is_out_of_date(project, key) else ""
            texts[key] = ("(Incomplete) " if count_missing(project, key) else state) + figure.name
        for key, text in texts.items():
            self.items_of[key].setText(0, visible(text))
            self.items_of[key].setToolTip(0, labels.rich(text))
        self.setCurrentItem(self.items_of[current])
        self.blockSignals(False)

    def _rebuild(self, project: Project) -> None:
        self.clear()
        self.items_of = {}
        for dataset in project.datasets:
            self.items_of[dataset] = parent = self._heading()
            for entry in project.entries_of(dataset):
                self.items_of[entry] = QTreeWidgetItem(parent)
        for entry in project.entries_of(None):
            self.items_of[entry] = QTreeWidgetItem(self)
        if project.figures:
            parent = self._heading()
            parent.setText(0, "Figures")
            for figure in project.figures:
                self.items_of[figure] = QTreeWidgetItem(parent)
        self.expandAll()

    def _heading(self) -> QTreeWidgetItem:
        item = QTreeWidgetItem(self)
        item.setFont(0, labels.bold(item.font(0)))
        return item

    def _choose(self, item: QTreeWidgetItem | None) -> None:
        chosen = [each for each, known in self.items_of.items() if known is item]
        if chosen:
            self.chosen.emit(chosen[0])
