"""The preview of a file: what was understood, and the means to correct it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from rocdesk.data.readers.import_options import ImportOptions
from rocdesk.data.readers.reading import Reading, read
from rocdesk.data.table.column import KINDS
from rocdesk.errors import ImportDoubt
from rocdesk.options import declared
from ui.analysis.editors import Editor, PickEditor, TextEditor
from ui.common import labels
from ui.common.controls import choice_box
from ui.common.dialogs import FormDialog
from ui.common.waiting import Waiting
from ui.data.view import DataView


class ImportDialog(FormDialog):
    """It shows the whole file as it would be imported. `imported` carries the dataset."""

    imported = Signal(object)

    def __init__(
        self,
        window: QWidget,
        source: Path | str,
        values: Mapping[str, Any],
        outcome: Reading | ImportDoubt,
    ) -> None:
        name = source.name if isinstance(source, Path) else "the pasted table"
        super().__init__(window, f"Import {name}", "Import")
        self.resize(1080, 620)
        self._source, self._values = source, dict(values)
        self._understood: Mapping[str, object] = {}
        self._waiting: Waiting | None = None
        self._is_submitted = False
        self.preview = DataView(window, editable=False)
        self.editors: dict[str, Editor] = {}
        for option in declared(ImportOptions):
            if option.name == "sheet":
                option = replace(option, kind="choice", choices={n: n for n in outcome.sheets})
            if option.name != "column_type":
                editor = (PickEditor if option.kind == "choice" else TextEditor)(option)
                editor.edited.connect(self._change)
                self.editors[option.name] = editor
                self.form.addRow(option.label, editor)
        self.form.setRowVisible(self.editors["sheet"], len(outcome.sheets) > 1 or "sheet" in values)
        self.kind = choice_box(KINDS, "")
        self.kind.activated.connect(self._retype)
        self.form.addRow(QLabel())
        self.form.addRow(labels.label("Click a column to change its type.", quiet=True))
        self.form.addRow("Type", self.kind)
        self._arrange()
        self.preview.view.selectionModel().currentColumnChanged.connect(self._show_kind)
        self.finished.connect(self._stop)
        if isinstance(outcome, Reading):
            self._show(outcome)
        else:
            self._fail(outcome)
        self.ok_button.setFocus()

    def _arrange(self) -> None:
        self.body.removeItem(self.form)
        side = QWidget()
        side.setFixedWidth(290)
        side.setLayout(self.form)
        row = QHBoxLayout()
        row.addWidget(side)
        row.addWidget(self.preview, 1)
        self.body.insertLayout(0, row, 1)

    def _stop(self) -> None:
        self.preview.stop()
        if self._waiting:
            self._waiting.cancel()

    def _change(self, name: str, value: Any) -> None:
        if name in ("sheet", "header_row", "header_lines", "separator", "encoding"):
            self._values.pop("column_type", None)  # the columns may get other names
        if name == "sheet":
            self._values.pop("header_row", None)
            self._values.pop("header_lines", None)
        self._values[name] = value
        self._stop()
        self._is_submitted = False
        source, values = self._source, dict(self._values)
        self._waiting = Waiting(
            self, "Reading", lambda progress: read(source, values, progress), self._show, self._fail
        )

    def _retype(self) -> None:
        if column := self.preview.view.current_column:
            types = [
                *self._values.get("column_type", ()),
                f"{column.name}={self.kind.currentData()}",
            ]
            self._change("column_type", list(dict.fromkeys(reversed(types)))[::-1])

    def _show_kind(self) -> None:
        column = self.preview.view.current_column
        self.kind.setEnabled(column is not None)
        self.kind.setCurrentIndex(self.kind.findData(column.kind) if column else -1)

    def _show(self, reading: Reading) -> None:
        self._understood = reading.understood
        self.problem.hide()
        self.preview.display(reading.dataset)
        self._refresh(is_read=True)
        if self._is_submitted:
            self.submit()

    def _fail(self, error: Exception) -> None:
        self.show_problem(error)
        self._refresh(is_read=False)

    def _refresh(self, is_read: bool) -> None:
        self._waiting = None
        self.ok_button.setEnabled(is_read)
        self.preview.setEnabled(is_read)
        given = {name: value for name, value in self._values.items() if value is not None}
        for name, editor in self.editors.items():
            editor.display(None, {**self._understood, **given})
            if self._understood and name not in ("sheet", "missing"):
                self.form.setRowVisible(editor, name in self._understood)
        self._show_kind()

    def submit(self) -> None:
        """The click that leaves a text field also starts a new reading, and so waits for it."""
        self._is_submitted = True
        if self._waiting:
            return
        self.imported.emit(self.preview.dataset)
        self.accept()
