"""The study's design, its words and its style, which hold for the whole project."""

from typing import Any

from PySide6.QtWidgets import QWidget

from rocdesk.analyses.framework.settings import SETTINGS
from ui.analysis.editors import editor_for
from ui.common import dialogs, labels
from ui.common.dialogs import FormDialog
from ui.common.document import Document


class SettingsDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Study and style")
        self._document, self._values = document, dict(document.project.settings)
        self.editors = {option.name: editor_for(option) for option in SETTINGS}
        for editor in self.editors.values():
            editor.display(None, self._values)
            editor.edited.connect(self._set)
            self.form.addRow(editor.option.label, editor)
        hint = "A column's label and unit are under Data > Column settings."
        self.form.addRow(labels.label(hint, quiet=True))

    def _set(self, name: str, value: Any) -> None:
        self._values[name] = value

    def submit(self) -> None:
        dialogs.finish_typing()
        project = self._document.project.with_settings(self._values)
        if project.settings != self._document.project.settings:
            self._document.apply("Study and style", project)
        self.accept()
