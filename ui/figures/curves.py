"""A row for each curve of a figure: whether it shows, its label, its colour, dashes and width."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QDoubleSpinBox,
    QFrame,
    QGridLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QWidget,
)

from rocdesk.results import palette
from rocdesk.results.editing import WIDTHS, Edits, Series, edited, series_of
from rocdesk.results.fields import with_fields_for_numbers
from rocdesk.results.figures import GUIDE, Figure, Line, Look, Points
from ui.common import labels
from ui.common.controls import ComboBox, choice_box


class Row(NamedTuple):
    series: Series
    shown: QCheckBox
    label: QLineEdit
    colour: QPushButton
    dashes: ComboBox
    width: QDoubleSpinBox


def _unlabelled(series: Series) -> str:
    kinds = set(map(type, series.marks))
    if Line in kinds:
        return "Reference line" if series.style == GUIDE else "Curve"
    return "Points" if Points in kinds else "Shading"


class CurveRows(QScrollArea):
    """`edited` carries the name of an edit, that of the curve, and the value."""

    edited = Signal(str, str, object)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows: list[Row] = []
        self._look = Look()

    def display(self, figure: Figure, edits: Edits) -> None:
        page = QWidget()
        grid = QGridLayout(page)
        grid.setContentsMargins(0, 8, 0, 0)
        grid.setColumnStretch(1, 3)
        grid.setColumnStretch(3, 1)
        series = sorted(series_of(figure), key=lambda each: each.style == GUIDE)
        self.rows = [self._row(each, edits) for each in series]
        for column, title in enumerate(("Show", "Label in the legend", "Colour", "Line", "Width")):
            if series:
                grid.addWidget(labels.label(title, quiet=True), 0, column)
        for number, row in enumerate(self.rows, 1):
            for column, widget in enumerate(row[1:]):
                grid.addWidget(widget, number, column)
        grid.setRowStretch(len(series) + 1, 1)
        self.setWidget(page)
        self.show_looks(figure, edits)

    def _row(self, series: Series, edits: Edits) -> Row:
        name, kinds = series.name, set(map(type, series.marks))
        label = edits.get("labels", {}).get(name, series.legend)
        dashes = choice_box({each: each.capitalize() for each in palette.DASHES})
        width = QDoubleSpinBox(decimals=2, singleStep=0.25, prefix="× ")
        width.setRange(*WIDTHS)
        width.setValue(edits.get("widths", {}).get(name, 1))
        width.setEnabled(Line in kinds)
        width.valueChanged.connect(partial(self.edited.emit, "widths", name))
        row = Row(series, QCheckBox(), QLineEdit(label), QPushButton(), dashes, width)
        row.shown.setChecked(edits.get("shown", {}).get(name, True))
        row.shown.toggled.connect(partial(self.edited.emit, "shown", name))
        row.label.setPlaceholderText(f"{_unlabelled(series)}, not in the legend")
        row.label.setEnabled(bool(kinds & {Line, Points}))
        row.label.textEdited.connect(
            lambda text: self.edited.emit(
                "labels", name, with_fields_for_numbers(text, series.fields)
            )
        )
        row.colour.setAutoDefault(False)
        row.colour.setFixedWidth(56)
        row.colour.clicked.connect(lambda: self._ask_colour(series))
        row.dashes.setEnabled(Line in kinds)
        row.dashes.activated.connect(
            lambda index: self.edited.emit("dashes", name, list(palette.DASHES)[index])
        )
        for widget, what in zip(row[1:], ("Show", "Label", "Colour", "Line", "Width"), strict=True):
            widget.setAccessibleName(f"{what}: {label or _unlabelled(series)}")
        return row

    def show_looks(self, figure: Figure, edits: Edits) -> None:
        self._look = look = edited(figure, edits).look
        for row in self.rows:
            swatch, style = QPixmap(32, 14), row.series.style
            swatch.fill(QColor(palette.colour(style, look)))
            row.colour.setIcon(QIcon(swatch))
            row.colour.setIconSize(swatch.size())
            thin = all(mark.thin for mark in row.series.marks if isinstance(mark, Line))
            row.dashes.setCurrentIndex(row.dashes.findData(palette.dash_name(style, thin, look)))

    def _ask_colour(self, series: Series) -> None:
        dialog = QColorDialog(QColor(palette.colour(series.style, self._look)), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for style in range(len(palette.DASHES)):
            dialog.setCustomColor(style, QColor(palette.colour(style, Look())))
        dialog.colorSelected.connect(
            lambda colour: self.edited.emit("colours", series.name, colour.name())
        )
        dialog.open()
