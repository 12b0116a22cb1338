"""Brings data into the project from a file or the clipboard, and exports them again."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing.export import export
from rocdesk.data.editing.refresh import refreshed
from rocdesk.data.readers.reading import SUFFIXES, Reading, read
from rocdesk.data.table.dataset import Dataset
from rocdesk.errors import ImportDoubt
from rocdesk.project.format import file
from rocdesk.resources import Example
from ui.common import dialogs
from ui.common.waiting import Waiting
from ui.data.import_dialog import ImportDialog
from ui.shell.project_files import ProjectFiles
from ui.shell.report_export import write_export
from ui.shell.workspace import Workspace

_DATA = " ".join(SUFFIXES.values())


class FileOpener(QObject):
    def __init__(self, window: QWidget, space: Workspace, files: ProjectFiles) -> None:
        super().__init__(window)
        self._window, self._space, self._files = window, space, files

    def browse(self, analysis: Analysis | None = None) -> None:
        """Data then start with that `analysis`."""
        kinds = {"Projects and data": f"rocdesk {_DATA}", **SUFFIXES, "All files": "*"}
        dialogs.ask_path(
            self._window, "Open", kinds, self._files.folder, partial(self.open, analysis=analysis)
        )

    def open(self, path: Path, analysis: Analysis | None = None) -> None:
        if file.is_project(path):
            self._files.open(path)
        else:
            self._preview(path, {}, partial(self._add, path, analysis))

    def paste(self) -> None:
        self._preview(QApplication.clipboard().text(), {}, self._space.add_dataset)

    def open_example(self, example: Example) -> None:
        Waiting(
            self._window,
            f"Reading {example.title}",
            lambda progress: read(example.path, {}, progress).dataset,
            lambda dataset: self._space.add_dataset(
                dataset, ANALYSES[example.analysis], example.options
            ),
        )

    def _add(self, path: Path, analysis: Analysis | None, dataset: Dataset) -> None:
        self._space.add_dataset(dataset, analysis)
        self._files.remember(path)

    def _preview(
        self, source: Path | str, values: Mapping[str, Any], then: Callable[[Dataset], object]
    ) -> None:
        def show(outcome: Reading | Exception) -> None:
            if isinstance(outcome, Reading | ImportDoubt):
                dialog = ImportDialog(self._window, source, values, outcome)
                dialog.imported.connect(then)
                dialog.open()
            else:
                dialogs.show_error(self._window, outcome)

        text = f"Reading {source.name if isinstance(source, Path) else 'the clipboard'}"
        Waiting(self._window, text, lambda progress: read(source, values, progress), show, show)

    def browse_newer(self) -> None:
        kinds = {"Data": _DATA, "All files": "*"}
        dialogs.ask_path(self._window, "Replace the data", kinds, self._files.folder, self.replace)

    def replace(self, path: Path) -> None:
        """The current dataset gives way to a newer file, and its analyses run again."""
        editor = self._space.grid
        if (old := editor.dataset) is None:
            return

        def rerun() -> None:
            self._space.runners.bring_up_to_date(self._space.project.entries_of(editor.key))
            if editor.dataset is not None and (editor.dataset.notes or old.excluded.any()):
                text = " ".join(["The data have been replaced.", *editor.dataset.notes])
                dialogs.message(self._window, text, QMessageBox.Icon.Information).open()

        def merge(new: Dataset) -> None:
            saved = [x.name for x in self._space.project.saved_columns.get(editor.key or "", ())]
            editor.edit("Replace the data", partial(refreshed, new=new, saved=saved), rerun)

        # The columns keep their types anyway, and the newer file may lack some of them.
        values = {name: each for name, each in old.import_options.items() if name != "column_type"}
        self._preview(path, values, merge)

    def browse_export(self) -> None:
        if (dataset := self._space.grid.dataset) is not None:
            start = self._space.document.export_path(f"{Path(dataset.name).stem} export")
            kinds = {"Excel workbook": "xlsx", "CSV": "csv"}
            dialogs.ask_path(self._window, "Export data", kinds, start, self.export, to_save=True)

    def export(self, path: Path) -> None:
        if (dataset := self._space.grid.dataset) is not None:
            write_export(self._window, self._space.document, path, partial(export, dataset, path))
