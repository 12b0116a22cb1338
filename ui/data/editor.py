"""Turns what the user does in the grid into edits of the project."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication, QWidget

from rocdesk.data.editing import clipboard, edits
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.text.numbers import AmbiguousDecimal
from rocdesk.errors import InputError
from ui.common import dialogs
from ui.common.document import Document
from ui.common.waiting import Waiting
from ui.data.view import DataView

Change = Callable[[Dataset], Dataset]
Failed = Callable[[Exception], object]

# Work that takes a few milliseconds at most is done at once, and the rest in a thread.
_FEW_CELLS = 20_000
_FEW_ROWS = 1_000_000


class DataEditor(DataView):
    def __init__(self, owner: QWidget, document: Document) -> None:
        super().__init__(owner, editable=True)
        self.document = document
        self.key: str | None = None
        self.view.cells.typed.connect(self._type)

    def show_dataset(self, key: str | None) -> None:
        is_another, self.key = key != self.key, key
        self.display(None if key is None else self.document.project.datasets[key], is_another)

    def compute(
        self,
        label: str,
        work: Callable[[Dataset], Any],
        done: Callable[[Any], object],
        failed: Failed | None = None,
        at_once: bool | None = None,
    ) -> None:
        """`done` gets the outcome on the dataset as it is by then. By default its size decides
        whether the work is done `at_once`.
        """
        key, failed = self.key or "", failed or partial(dialogs.show_error, self)

        def attempt() -> None:
            if (dataset := self.document.project.datasets.get(key)) is None:
                return

            def finish(outcome: object) -> None:
                if self.document.project.datasets.get(key) is dataset:
                    done(outcome)
                else:
                    attempt()

            is_small = (len(dataset) + 20) * len(dataset.columns) <= _FEW_CELLS
            if not (is_small if at_once is None else at_once):
                waiting = Waiting(self, label, lambda _: work(dataset), finish, failed)
                self.document.await_edit(waiting)
                return
            try:
                outcome = work(dataset)
            except InputError as error:
                failed(error)
            else:
                done(outcome)

        attempt()

    def edit(
        self,
        label: str,
        change: Change,
        done: Callable[[], object] = lambda: None,
        failed: Failed | None = None,
        at_once: bool | None = None,
    ) -> None:
        key = self.key or ""

        def commit(dataset: Dataset) -> None:
            project = self.document.project
            if dataset is not project.datasets[key]:
                self.document.apply(label, project.with_edited(key, dataset))
            done()

        self.compute(label, change, commit, failed, at_once)

    def _enter(self, label: str, change: Callable[..., Dataset], at_once: bool | None) -> None:
        """`change` takes the decimal mark, which the user is asked for if it is in doubt."""

        def failed(error: Exception) -> None:
            if not isinstance(error, AmbiguousDecimal):
                dialogs.show_error(self, error)
                return
            answers = {
                title: partial(self.edit, label, partial(change, decimal=mark))
                for title, mark in (("Decimal comma", ","), ("Decimal point", "."))
            }
            dialogs.ask(self, error.advice, answers)

        self.edit(label, change, failed=failed, at_once=at_once)

    def _type(self, row: int, column: int, text: str) -> None:
        dataset = self.dataset
        is_light = (
            dataset is not None
            and row < len(dataset)
            and len(dataset) * (1 + 20 * sum(bool(c.formula) for c in dataset.columns)) <= _FEW_ROWS
        )
        self._enter(
            "Typing",
            partial(edits.set_block, top=row, left=column, block=[[text]]),
            is_light or None,
        )

    def copy(self, header: bool = False, then: Callable[[], object] = lambda: None) -> None:
        rows, names = self.view.selected_rows, self.view.selected_names
        decimal = QLocale.system().decimalPoint()

        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            then()

        self.compute("Copying", lambda d: clipboard.copied(d, rows, names, decimal, header), done)

    def cut(self) -> None:
        self.copy(then=partial(self.edit, "Cut", self._clearing()))

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        change = partial(clipboard.pasted, text=text, area=self.view.area)
        self._enter("Paste", change, None if len(text) < _FEW_CELLS else False)

    def _clearing(self) -> Change:
        blocks = self.view.blocks()

        def change(dataset: Dataset) -> Dataset:
            for rows, names in blocks:
                if rows.size and names:
                    dataset = edits.clear_cells(dataset, rows, names)
            return dataset

        return change

    def clear(self) -> None:
        self.edit("Clear", self._clearing())

    def insert_rows(self) -> None:
        rows = self.view.area[0]
        self.edit("Insert rows", lambda d: edits.insert_rows(d, min(rows.start, len(d)), len(rows)))

    def insert_columns(self) -> None:
        places = self.view.area[1]
        self.edit(
            "Insert columns",
            lambda d: edits.insert_columns(d, min(places.start, len(d.columns)), len(places)),
        )

    def _edit_rows(self, label: str, change: Callable[..., Dataset], **how: bool) -> None:
        if (rows := self.view.selected_rows).size:
            self.edit(label, lambda dataset: change(dataset, rows[rows < len(dataset)], **how))

    def delete_rows(self) -> None:
        self._edit_rows("Delete rows", edits.delete_rows)

    def exclude_rows(self, excluded: bool) -> None:
        label = "Exclude rows" if excluded else "Include rows"
        self._edit_rows(label, edits.exclude_rows, excluded=excluded)

    def delete_columns(self) -> None:
        if names := self.view.selected_names:
            self.edit("Delete columns", partial(edits.delete_columns, names=names))

    def sort(self, descending: bool) -> None:
        if column := self.view.current_column:
            self.edit("Sort", partial(edits.sort_rows, name=column.name, descending=descending))
