"""A dataset on screen: the grid, the current column's summary and anything amiss."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from rocdesk.data.editing.inspection import Inspection, inspect
from rocdesk.data.editing.summary import Summary, summarise
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.results.formats import counted
from rocdesk.results.tree import Note, Suggestion
from ui.common import dialogs, labels
from ui.common.block_views import WarningView
from ui.common.controls import stack
from ui.common.workers import Worker
from ui.data.grid.summary_strip import ColumnStrip
from ui.data.grid.view import GridView

_LULL_MS = 60


class DataView(QWidget):
    """What takes a pass over the rows is worked out in a thread of `owner`, after a lull."""

    def __init__(self, owner: QWidget, editable: bool) -> None:
        super().__init__()
        self._owner = owner
        self.view, self.strip, self.warning = GridView(editable), ColumnStrip(), WarningView()
        self.warning.hide()
        self.setFocusProxy(self.view)
        self.facts = labels.label(quiet=True)
        self.facts.setContentsMargins(10, 0, 10, 6)
        stack(self, self.view, self.warning, self.strip, self.facts, spacing=0).setStretch(0, 1)
        self._worker: Worker | None = None
        self._inspected: Dataset | None = None
        self._timer = QTimer(self, singleShot=True, interval=_LULL_MS)
        self._timer.timeout.connect(self._inspect)
        self.view.selectionModel().currentColumnChanged.connect(self._schedule)

    @property
    def dataset(self) -> Dataset | None:
        return self.view.cells.dataset

    def display(self, dataset: Dataset | None, is_another: bool = False) -> None:
        if dataset is self.dataset:
            return
        if is_another:
            self.view.reset()
            self.view.mark(Inspection())
        self.view.display(dataset)
        self._schedule()

    def stop(self) -> None:
        self._timer.stop()

    def _schedule(self) -> None:
        self._worker = None
        self._timer.start()

    def _inspect(self) -> None:
        if (dataset := self.dataset) is None:
            return
        column = self.view.current_column
        known = self.view.cells.inspection if dataset is self._inspected else None
        self._worker = worker = Worker(
            self._owner,
            lambda _: (
                known or inspect(dataset),
                column,
                column and summarise(column, dataset.shape == "groups"),
            ),
        )
        worker.succeeded.connect(self._show)
        worker.failed.connect(self._fail)
        worker.start()

    def _fail(self, error: Exception) -> None:
        self._worker = None
        dialogs.show_error(self, error)

    def _show(self, outcome: tuple[Inspection, Column | None, Summary | None]) -> None:
        if self.sender() is not self._worker:
            return
        inspection, column, summary = outcome
        self._worker, self._inspected = None, self.dataset
        self.view.mark(inspection)
        self.strip.display(column, summary)
        self.facts.setText(inspection.facts)
        problems = inspection.problems
        self.warning.setVisible(bool(problems))
        if problems:
            name = column.name if column and column.name in problems else next(iter(problems))
            others = len(problems) - 1
            text = problems[name] + (
                f" Also marked ⚠: {counted(others, 'column')}." if others else ""
            )
            if self.view.cells.editable:
                self.warning.display(Note(text, Suggestion("Resolve…", {"column": name})))
            else:
                self.warning.display(
                    Note(f"{text} It is kept, for you to resolve after importing.")
                )
