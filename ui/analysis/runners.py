"""A runner for each entry of the project."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocdesk.warmup import Warmup
from ui.analysis.column_updater import ColumnUpdater
from ui.analysis.runner import Runner
from ui.common.document import Document


class Runners(QObject):
    """`changed` and `crashed` pass on those of every runner."""

    changed = Signal()
    crashed = Signal(object)

    def __init__(self, owner: QWidget, document: Document, warmup: Warmup) -> None:
        super().__init__(owner)
        self.by_key: dict[str, Runner] = {}
        self._document, self._warmup = document, warmup
        self._updater = ColumnUpdater(owner, document, warmup)

    @property
    def any_running(self) -> bool:
        return any(runner.is_running for runner in self.by_key.values())

    @property
    def slow(self) -> list[str]:
        return [key for key, runner in self.by_key.items() if runner.is_slow]

    def follow(self, shown: Runner | None) -> None:
        """Catch up with the project. A new entry is about to be shown."""
        entries = self._document.project.entries
        self._drop(self.by_key.keys() - entries.keys())
        unseen = {*self.by_key.values()} - {shown}
        for key in entries:
            if key not in self.by_key:
                self.by_key[key] = runner = Runner(self, self._document, key, self._warmup)
                runner.changed.connect(self.changed)
                runner.crashed.connect(self.crashed)
        for runner in self.by_key.values():
            runner.follow(runner not in unseen)

    def bring_up_to_date(self, keys: Iterable[str]) -> None:
        """Those entries, and all the saved columns of their datasets."""
        project, keys = self._document.project, list(keys)
        datasets = dict.fromkeys(project.entries[key].dataset or "" for key in keys)
        wanted = [(key, each.name) for key in datasets for each in project.stale_columns(key)]
        self._updater.update(wanted, partial(self._start_stale, keys))

    def run_stale(self, keys: Iterable[str]) -> None:
        """Those entries that are not fresh, after just the saved columns that they need."""
        project, keys = self._document.project, list(keys)
        wanted = [
            (entry.dataset or "", each.name)
            for entry in (project.entries[key] for key in keys)
            for each in project.stale_columns_behind(entry)
        ]
        self._updater.update(wanted, partial(self._start_stale, keys))

    def update_columns(self, dataset: str) -> None:
        """The dataset's saved columns, and the entries that are built on them."""
        project = self._document.project
        keys = [
            key
            for key in project.entries_of(dataset)
            if project.stale_columns_behind(project.entries[key])
        ]
        wanted = [(dataset, each.name) for each in project.stale_columns(dataset)]
        self._updater.update(wanted, partial(self._start_stale, keys))

    def _start_stale(self, keys: Iterable[str]) -> None:
        """No run helps an entry whose column could not be updated."""
        project = self._document.project
        for key in keys:
            entry = project.entries.get(key)
            if entry and not (entry.is_fresh or project.stale_columns_behind(entry)):
                self.by_key[key].start(even_if_slow=True)

    def stop(self) -> None:
        self._drop(list(self.by_key))

    def _drop(self, keys: Iterable[str]) -> None:
        for key in keys:
            runner = self.by_key.pop(key)
            runner.changed.disconnect(self.changed)
            runner.cancel()
            runner.deleteLater()
