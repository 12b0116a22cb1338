"""The boxes of the flow diagram that only the user knows: who came before the data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from rocdesk.errors import InputError
from rocdesk.options import Option
from rocdesk.project.manuscript import MOST_BOXES, Box
from ui.common import labels
from ui.common.controls import ComboBox, choice_box, side_by_side
from ui.common.dialogs import FormDialog
from ui.common.document import Document

_KINDS = {"step": "Step", "exclusion": "Excluded"}
_EXAMPLES = ("Assessed for eligibility", "Did not meet the criteria", "Declined to take part")
_COUNT = Option("integer", "Each number of people", "", limits=(0, 1e9), name="n")


class Row(NamedTuple):
    kind: ComboBox
    text: QLineEdit
    people: QLineEdit


def _box(row: Row) -> Box:
    text, count = row.text.text().strip() or row.text.placeholderText(), row.people.text().strip()
    if not (text and count):
        raise InputError("Give each box its words and its number, or clear both.")
    return Box(text, _COUNT.parse(count), row.kind.currentData() == "exclusion")


class FlowDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, "Flow diagram")
        self._document = document
        self.rows: list[Row] = []
        self.form.addRow(
            labels.label(
                "The diagram follows your data from the subjects in them on. Add what came before, "
                "from the top down: each step, and who was excluded after it."
            )
        )
        self.add_button = QPushButton("Add a box", autoDefault=False)
        self.add_button.clicked.connect(lambda: self._add_row())
        self.form.addRow(self.add_button)
        boxes: Sequence[Box] = document.project.manuscript.boxes
        for box in boxes:
            self._add_row(box)
        while len(self.rows) < len(_EXAMPLES):
            self._add_row()

    def _add_row(self, box: Box | None = None) -> None:
        is_exclusion = box.is_exclusion if box else bool(self.rows)
        kind = choice_box(_KINDS, "exclusion" if is_exclusion else "step")
        row = Row(
            kind, QLineEdit(box.text if box else ""), QLineEdit(str(box.count) if box else "")
        )
        if len(self.rows) < len(_EXAMPLES):
            row.text.setPlaceholderText(_EXAMPLES[len(self.rows)])
        row.people.setPlaceholderText("n")
        row.people.setFixedWidth(80)
        kind.setFixedWidth(110)
        for field, name in zip(row, ("Kind of box", "Words", "Number of people"), strict=True):
            field.setAccessibleName(name)
        self.rows.append(row)
        self.form.insertRow(len(self.rows), side_by_side(*row))
        self.add_button.setEnabled(len(self.rows) < MOST_BOXES)

    def submit(self) -> None:
        try:
            boxes = [_box(x) for x in self.rows if x.text.text().strip() or x.people.text().strip()]
            if boxes and boxes[0].is_exclusion:
                raise InputError("Start with a step, such as those assessed for eligibility.")
        except InputError as error:
            self.show_problem(error)
            return
        project = self._document.project
        manuscript = replace(project.manuscript, boxes=boxes)
        self._document.apply("Flow diagram", replace(project, manuscript=manuscript))
        self.accept()
