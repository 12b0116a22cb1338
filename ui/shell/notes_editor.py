"""The project's notes."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from ui.common.document import Document


class NotesEditor(QPlainTextEdit):
    def __init__(self, document: Document) -> None:
        super().__init__(placeholderText="Notes are saved with the project.")
        self._document = document
        self.setAccessibleName("Notes")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(16)
        self.textChanged.connect(self._store)
        document.changed.connect(self._follow_project)

    def _store(self) -> None:
        project = replace(self._document.project, notes=self.toPlainText())
        self._document.apply("Notes", project, merge=True)

    def _follow_project(self) -> None:
        if self.toPlainText() != (notes := self._document.project.notes):
            with QSignalBlocker(self):
                self.setPlainText(notes)
