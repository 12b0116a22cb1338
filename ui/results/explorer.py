"""Sliders and lists that redraw part of a result from its stored draws."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QSlider, QVBoxLayout, QWidget

from rocdesk.results import formats
from rocdesk.results.editing import Edits, dressed
from rocdesk.results.figures import Figure, Handle
from rocdesk.results.tree import Explore, Explorer, Note, Selector, Slider, Stepper
from ui.common import labels
from ui.common.block_views import NoteView, TableView
from ui.common.controls import ComboBox
from ui.figures.view import FigureView

_PAUSE_MS = 150


class StepSlider(QSlider):
    def __init__(self, count: int, value: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, count - 1)
        self.setValue(value)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def number(self) -> float:
        return self.value()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ValueSlider(StepSlider):
    """Moves in round steps, of which there are 40 to 400."""

    def __init__(self, control: Slider) -> None:
        digits = -math.floor(math.log10((control.high - control.low) / 40))
        unit = 10.0**-digits
        first = math.ceil(control.low / unit)
        super().__init__(
            math.floor(control.high / unit) - first + 1, round(control.value / unit) - first
        )
        self._digits, self._unit, self._first = digits, unit, first

    @property
    def number(self) -> float:
        return round((self._first + self.value()) * self._unit, self._digits)


class Exploring(NamedTuple):
    """`edits` are by figure key, and `tag` is what the keys of this explorer's figures end in."""

    explorer: Explorer
    explore: Explore
    edits: Mapping[str, Edits] = {}
    tag: str = ""


class ExplorerView(QWidget):
    """`asked` passes on what its figures are asked, and `suggested` what its notes suggest."""

    asked = Signal(str, object)
    suggested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.controls: dict[str, StepSlider | QComboBox] = {}
        self.views: list[Any] = []
        self._readouts: dict[str, Any] = {}
        self._panel = QWidget()
        self._source: Exploring | None = None
        self._at: dict[str, Any] = {}
        self._column, self._cells = QVBoxLayout(self), QGridLayout()
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self._panel)
        self._column.addLayout(self._cells)
        self._cells.setVerticalSpacing(12)
        # Moves that arrive during a redraw are merged into one.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self.redraw)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._resume_layout)

    def display(self, source: Exploring) -> None:
        """An edit of a figure leaves the controls where they are."""
        self._resume_layout()
        shown, self._source = self._source, source
        if shown and shown.explorer is source.explorer and self._at:
            self._show(source.explore(source.explorer.state, self._at), source)
            return
        self._at = {}
        old, self._panel = self._panel, QWidget()
        self._column.replaceWidget(old, self._panel)
        old.deleteLater()
        grid = QGridLayout(self._panel)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(2, 70)
        self.controls, self._readouts = {}, {}
        for row, control in enumerate(source.explorer.controls):
            self.controls[control.name] = widget = self._control(control)
            widget.setAccessibleName(control.name)
            grid.addWidget(labels.label(control.name, bold=True), row, 0)
            grid.addWidget(widget, row, 1)
            if isinstance(control, Slider):
                self._readouts[control.name] = labels.label(formats.exact(control.value), bold=True)
                grid.addWidget(self._readouts[control.name], row, 2)
        self._show(source.explorer.blocks, source)

    def _control(self, control: Slider | Selector | Stepper) -> StepSlider | QComboBox:
        if not isinstance(control, Selector):
            slider = (
                ValueSlider(control)
                if isinstance(control, Slider)
                else StepSlider(control.count, control.value)
            )
            slider.valueChanged.connect(self._moved)
            return slider
        box = ComboBox()
        box.addItems(control.choices)
        box.setCurrentText(control.value)
        box.currentIndexChanged.connect(self._moved)
        return box

    def _moved(self) -> None:
        self._timer.start()

    def _drag(self, name: str, index: int) -> None:
        if isinstance(slider := self.controls[name], StepSlider):
            slider.setValue(index)

    def redraw(self) -> None:
        if self._source is None:
            return
        values: dict[str, Any] = {
            name: each.number if isinstance(each, StepSlider) else each.currentText()
            for name, each in self.controls.items()
        }
        for name, readout in self._readouts.items():
            readout.setText(formats.exact(values[name]))
        source, self._at = self._source, values
        # New text would have the whole page laid out again, which costs more than the drawing.
        for view in self.views:
            view.layout().setEnabled(False)
        self._pause.start()
        self._show(source.explore(source.explorer.state, values), source)

    def _resume_layout(self) -> None:
        for view in self.views:
            view.layout().setEnabled(True)
            view.layout().invalidate()
            view.layout().activate()

    def _show(self, blocks: Any, source: Exploring) -> None:
        """Notes go under the controls; figures and tables go in two columns below them.

        With a cut-off to drag, the first table joins the figures, so that it stays in view.
        """
        blocks = dressed(blocks, source.edits, source.tag)
        kinds = [{Figure: FigureView, Note: NoteView}.get(type(each), TableView) for each in blocks]
        if kinds != list(map(type, self.views)):
            for view in self.views:
                view.deleteLater()
            self.views = [kind() for kind in kinds]
            marks = (mark for each in blocks if isinstance(each, Figure) for mark in each.marks)
            columns = 3 if any(isinstance(mark, Handle) for mark in marks) else 2
            count, placed = sum(kind is not NoteView for kind in kinds), 0
            self._cells.setHorizontalSpacing(24 if columns == 2 else 12)
            for column in range(3):
                self._cells.setColumnStretch(column, column < min(columns, count))
            for view in self.views:
                if isinstance(view, FigureView):
                    view.plot.dragged.connect(self._drag)
                    view.asked.connect(self.asked)
                if isinstance(view, NoteView):
                    view.suggested.connect(self.suggested)
                    self._column.insertWidget(self._column.count() - 1, view)
                else:
                    span = columns if placed >= columns > 2 else 1
                    self._cells.addWidget(view, *divmod(placed, columns), 1, span)
                    placed += 1
        for view, block in zip(self.views, blocks, strict=True):
            view.display(block)
            if isinstance(view, FigureView):
                view.at = self._at
