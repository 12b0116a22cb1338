"""Asks how to divide the rows into a derivation and a validation set."""

from PySide6.QtWidgets import QLineEdit

from rocdesk.data.editing.holdout import Holdout
from rocdesk.errors import InputError
from rocdesk.options import build
from ui.common import labels
from ui.common.controls import choice_box
from ui.common.dialogs import FormDialog
from ui.shell.workspace import Workspace


class HoldoutDialog(FormDialog):
    def __init__(self, space: Workspace) -> None:
        super().__init__(space, "Divide for validation")
        self._space = space
        names = space.grid.dataset.names if space.grid.dataset is not None else []
        status = space.current.entry.values.get("status") if space.current else None
        choices = {"": "Nothing in particular"} | {name: name for name in names}
        self.share, self.seed = QLineEdit("50%"), QLineEdit("1")
        self.by = choice_box(choices, status if status in choices else "")
        text = (
            "A new column assigns each row at random to derivation or to validation. Divide once, "
            "before you look at any result."
        )
        self.form.addRow(labels.label(text))
        self.form.addRow("Share for &validation", self.share)
        self.form.addRow("Sets &alike in", self.by)
        self.form.addRow("&Seed", self.seed)

    def submit(self) -> None:
        values = {
            "holdout": self.share.text(),
            "holdout_by": self.by.currentData(),
            "holdout_seed": self.seed.text(),
        }
        try:
            self._space.hold_out(build(Holdout, values))
        except InputError as error:
            self.show_problem(error)
        else:
            self.accept()
