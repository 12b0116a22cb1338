"""Tells of saved columns that are out of date."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from rocdesk.project.saved_columns import SavedColumn, out_of_date_text
from rocdesk.results.tree import Note, Suggestion
from ui.common.block_views import WarningView


class SavedColumnsBanner(WarningView):
    """`suggested` asks for an update, and `kept` for the columns to become ordinary ones."""

    kept = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.button.setToolTip("Run the analysis again, and put its values in the column")
        self.keep_button = QPushButton("Keep the values")
        self.keep_button.setToolTip("Make it an ordinary column, which stays as it is")
        self.keep_button.clicked.connect(self.kept)
        self._row.addWidget(self.keep_button)
        self.hide()

    def display_columns(self, columns: Sequence[SavedColumn]) -> None:
        self.setVisible(bool(columns))
        if columns:
            self.display(Note(out_of_date_text(columns), Suggestion("Update", {})))
