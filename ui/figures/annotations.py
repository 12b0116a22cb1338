"""A row for each text that the user has placed in a figure, and an empty one for the next."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from rocdesk.data.text.numbers import plain_number
from rocdesk.results import formats, geometry
from rocdesk.results.figures import Figure
from ui.common.controls import side_by_side, stack

Annotation = tuple[float, float, str]


class Row(NamedTuple):
    text: QLineEdit
    x: QLineEdit
    y: QLineEdit


class AnnotationRows(QWidget):
    """`edited` carries all the annotations. One without a place stands in the middle."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._column = stack(self, spacing=2)
        self._middle = self._factors = (1.0, 1.0)

    def display(self, figure: Figure, annotations: Sequence[Annotation]) -> None:
        middles = (float(np.mean(geometry.view(figure, side))) for side in range(2))
        axes = figure.x, figure.y
        x, y = (
            10**middle if axis.log else middle for middle, axis in zip(middles, axes, strict=True)
        )
        self._middle, self._factors = (
            (x, y),
            (100.0 if figure.x.percent else 1.0, 100.0 if figure.y.percent else 1.0),
        )
        while len(self.rows) <= len(annotations):
            self._add_row()
        for place, row in enumerate(self.rows):
            *at, text = annotations[place] if place < len(annotations) else (None, None, "")
            row.text.setText(text)
            for field, value, middle, factor in zip(
                row[1:], at, self._middle, self._factors, strict=True
            ):
                field.setPlaceholderText(formats.general(middle * factor, 3))
                field.setText("" if value is None else formats.general(value * factor, 6))

    def _add_row(self) -> None:
        row = Row(
            QLineEdit(placeholderText="Text to place in the figure"), QLineEdit(), QLineEdit()
        )
        for field, name in zip(
            row, ("Annotation", "Its place across", "Its place up"), strict=True
        ):
            field.setAccessibleName(name)
            field.textEdited.connect(self._tell)
        for field in row[1:]:
            field.setFixedWidth(9 * self.fontMetrics().averageCharWidth())
        self._column.addWidget(side_by_side(row.text, QLabel("at x"), row.x, QLabel("y"), row.y))
        self.rows.append(row)

    def _place(self, field: QLineEdit, side: int) -> float:
        typed = plain_number(field.text().strip().replace(",", "."))
        if typed is None or not np.isfinite(typed):
            return self._middle[side]
        return typed / self._factors[side]

    def _tell(self) -> None:
        written = [row for row in self.rows if row.text.text().strip()]
        if self.rows[-1] in written:
            self._add_row()
        self.edited.emit(
            [(self._place(x.x, 0), self._place(x.y, 1), x.text.text()) for x in written]
        )
