"""The study's design and style, which hold for the whole project, and the names of its groups."""

from typing import Any

from PySide6.QtWidgets import QWidget

from rocdesk.analyses.framework.settings import NAMES, SETTINGS
from rocdesk.project.entry import Entry
from ui.analysis.editors import editor_for
from ui.common import dialogs, labels
from ui.common.dialogs import FormDialog
from ui.common.document import Document


class SettingsDialog(FormDialog):
    """It names the groups of `entry`, or else of the first analysis that has any."""

    def __init__(self, parent: QWidget, document: Document, entry: Entry | None = None) -> None:
        super().__init__(parent, "Study and style")
        project = document.project
        entries = filter(None, (entry, *project.entries.values()))
        self._named = next(filter(project.outcome, entries), None)
        self._document, self._values = document, dict(project.settings)
        self.editors = {option.name: editor_for(option) for option in SETTINGS}
        hint = "A column's label and unit are under Data > Column settings."
        if self._named:
            self._values |= project.group_names(self._named)
            self.editors |= {option.name: editor_for(option) for option in NAMES}
            hint = f"These are the groups of “{self._named.values['status']}”. {hint}"
        for editor in self.editors.values():
            editor.display(None, self._values)
            editor.edited.connect(self._set)
            self.form.addRow(editor.option.label, editor)
        self.form.addRow(labels.label(hint, quiet=True))

    def _set(self, name: str, value: Any) -> None:
        self._values[name] = value

    def submit(self) -> None:
        dialogs.finish_typing()
        before, values = self._document.project, dict(self._values)
        names = {each.name: values.pop(each.name, None) for each in NAMES}
        project = before.with_settings(values)
        if self._named:
            project = project.with_group_names(self._named, names)
        if (project.settings, project.entries) != (before.settings, before.entries):
            self._document.apply("Study and style", project)
        self.accept()
