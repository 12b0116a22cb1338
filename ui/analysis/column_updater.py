"""Brings saved columns up to date, by running the analyses that made them."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from rocdesk.project import updating
from rocdesk.project.saved_columns import SavedColumn
from rocdesk.results.tree import Result
from rocdesk.task import Progress
from rocdesk.warmup import Warmup
from ui.common import dialogs
from ui.common.document import Document
from ui.common.waiting import Waiting


class ColumnUpdater:
    """Updates one column at a time, since one may be an input of the next."""

    def __init__(self, owner: QWidget, document: Document, warmup: Warmup) -> None:
        self._owner, self._document, self._warmup = owner, document, warmup

    def update(self, wanted: Sequence[tuple[str, str]], then: Callable[[], object]) -> None:
        """`wanted` has a dataset's key and a name for each column, inputs first."""
        if not wanted:
            then()
            return
        project, history = self._document.project, self._document.history
        key, name = wanted[0]
        saved = next((c for c in project.stale_columns(key) if c.name == name), None)
        if saved is None:
            self.update(wanted[1:], then)
            return

        def work(progress: Progress) -> Result:
            await_kernels = partial(self._warmup.wait, progress=progress)
            return updating.result_for(project, key, saved, progress, await_kernels)

        def done(result: Result) -> None:
            if self._document.history is not history:
                return  # another project has been opened
            now = self._document.project
            is_same_data = now.datasets.get(key) is project.datasets[key]
            if is_same_data and saved in now.saved_columns.get(key, ()):
                self._store(key, saved, result)
            self.update(wanted, then)

        def failed(error: Exception) -> None:
            dialogs.show_error(self._owner, error)
            if self._document.history is history:
                then()

        Waiting(self._owner, f"Updating the column “{name}”", work, done, failed)

    def _store(self, key: str, saved: SavedColumn, result: Result) -> None:
        document = self._document
        for entry_key in updating.entries_like(document.project, key, saved):
            document.record(entry_key, result)
        document.apply("Update column", document.project.with_column_updated(key, saved, result))
        document.told.emit(f"Updated the column “{saved.name}”")
