"""Edits the words, axes and looks of figures, beside a preview."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QDoubleSpinBox,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from rocdesk.errors import InputError
from rocdesk.project.figures import composed
from rocdesk.project.model import Project, Source
from rocdesk.results import formats, geometry, palette
from rocdesk.results.editing import (
    FONT_SIZES,
    Edits,
    can_be_log,
    can_be_percent,
    edited,
    fields_of,
    merged,
)
from rocdesk.results.fields import with_fields_for_numbers
from rocdesk.results.figures import FONT_SIZE, Band, Figure
from ui.common import labels
from ui.common.controls import choice_box, side_by_side
from ui.figures.annotations import Annotation, AnnotationRows
from ui.figures.curves import CurveRows
from ui.figures.dialog import PreviewDialog

_AXES = {"x": "&Horizontal axis", "y": "&Vertical axis"}
_USUAL = {"legend": "", "font": "", "font_size": FONT_SIZE, "bands": True, "greyscale": False}
Changes = list[tuple[Source, Edits]]


class FigureEditor(PreviewDialog):
    """`parts` are the figures or panels on offer, with their names. OK makes one undoable step."""

    def __init__(
        self,
        parent: QWidget,
        project: Project,
        parts: list[tuple[str, Source]],
        first: int,
        apply: Callable[[Changes], object],
    ) -> None:
        super().__init__(parent, "Edit figure")
        self._project, self._parts, self._apply = project, parts, apply
        self._changes: dict[int, Edits] = {}
        self.fields: dict[str, Any] = {}
        self.part = choice_box({str(i): name for i, (name, _) in enumerate(parts)}, str(first))
        self.part.currentIndexChanged.connect(self._load)
        self.form.addRow("&Figure", self.part)
        self.form.setRowVisible(self.part, len(parts) > 1)
        self._one_plot_only: list[QWidget] = []
        self._add_words()
        for name in _AXES:
            self._add_axis(name)
        self._add_looks()
        self.annotations = AnnotationRows()
        self.annotations.edited.connect(self._annotate)
        self._one_plot_only.append(self.annotations)
        self.form.addRow("&Annotation", self.annotations)
        self.curves = CurveRows()
        self.curves.edited.connect(self._set_for_curve)
        self.left.addWidget(self.curves, 1)
        self.left.addStretch()
        self.reset_button = self.buttons.addButton("&Reset", QDialogButtonBox.ButtonRole.ResetRole)
        self.reset_button.setToolTip("Drop every edit of this figure")
        self.reset_button.clicked.connect(self._reset)
        self.resize(1200, 640)
        self._load()
        self.fields["title"].setFocus()

    def _line(self, name: str) -> QLineEdit:
        self.fields[name] = field = QLineEdit()
        field.textEdited.connect(partial(self._set, name))
        return field

    def _check(self, name: str, text: str) -> QCheckBox:
        self.fields[name] = box = QCheckBox(text)
        box.toggled.connect(partial(self._set, name))
        return box

    def _list(self, name: str, titles: Mapping[str, str]) -> QComboBox:
        self.fields[name] = box = choice_box(titles)
        box.currentIndexChanged.connect(lambda: self._set(name, box.currentData()))
        return box

    def _add_words(self) -> None:
        self.form.addRow("&Title", self._line("title"))
        self.fields["caption"] = caption = QPlainTextEdit(tabChangesFocus=True)
        caption.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 14)
        caption.textChanged.connect(lambda: self._set("caption", caption.toPlainText()))
        self.form.addRow("&Caption", caption)
        self._about_fields = labels.label(scale=0.92, quiet=True)
        self.form.addRow("", self._about_fields)

    def _add_axis(self, name: str) -> None:
        widgets: list[QWidget] = [self._line(name)]
        widgets[0].setAccessibleName(f"{_AXES[name][1:]} label")
        for end in ("from", "to"):
            self.fields[f"{name}_{end}"] = field = QLineEdit()
            field.setFixedWidth(9 * self.fontMetrics().averageCharWidth())
            field.setAccessibleName(f"{_AXES[name][1:]} {end}")
            field.textEdited.connect(partial(self._set_range, name))
            widgets += [QLabel(end), field]
        widgets.append(self._check(f"{name}_percent", "Per cent"))
        widgets.append(self._check(f"{name}_log", "Log"))
        self._one_plot_only.append(row := side_by_side(*widgets))
        self.form.addRow(_AXES[name], row)

    def _add_looks(self) -> None:
        places = {"": "Automatic", **{each: each.capitalize() for each in palette.LEGENDS}}
        self._one_plot_only.append(legend := self._list("legend", places))
        self.form.addRow("&Legend", legend)
        families = [f for f in QFontDatabase.families() if QFontDatabase.isSmoothlyScalable(f)]
        font = self._list("font", {"": "Standard", **{family: family for family in families}})
        font.setAccessibleName("Font")
        self.fields["font_size"] = size = QDoubleSpinBox(decimals=1, singleStep=0.5, suffix=" pt")
        size.setRange(*FONT_SIZES)
        size.setAccessibleName("Font size")
        size.valueChanged.connect(partial(self._set, "font_size"))
        self.form.addRow("F&ont", side_by_side(font, size))
        ticks = self._check("bands", "&Bands"), self._check("greyscale", "&Greyscale")
        self.form.addRow("", side_by_side(*ticks))

    @property
    def _source(self) -> Source:
        return self._parts[self.part.currentIndex()][1]

    @property
    def _edits(self) -> dict[str, Any]:
        return merged(self._draft.inherited, self._draft.own)

    def _load(self) -> None:
        """Fill every field from the chosen part."""
        self._redraw()
        figure, edits = self._draft.figure, self._edits
        composition = self._project.figures.get(self._source.owner)
        is_whole = bool(composition and composition.kind == "panels" and not self._source.figure)
        for row in self._one_plot_only:
            self.form.setRowVisible(row, not is_whole)
        for name, usual in _USUAL.items():
            self._fill(name, edits.get(name, usual))
        self.fields["bands"].setEnabled(is_whole or any(isinstance(m, Band) for m in figure.marks))
        for side, (name, axis) in enumerate(zip(_AXES, (figure.x, figure.y), strict=True)):
            self._fill(f"{name}_percent", edits.get(f"{name}_percent", False) or axis.percent)
            is_free = can_be_percent(axis) and not (axis.hidden or axis.percent)
            self.fields[f"{name}_percent"].setEnabled(is_free)
            self._fill(f"{name}_log", edits.get(f"{name}_log", axis.log))
            self.fields[f"{name}_log"].setEnabled(can_be_log(figure, side))
            self.fields[name].setEnabled(not axis.hidden)
            for end in ("from", "to"):
                self.fields[f"{name}_{end}"].setEnabled(not (axis.categories or axis.hidden))
        self._fill_words()
        self._fill_ranges()
        self.curves.display(figure, edits)
        self.annotations.display(self._draft.finished, edits.get("notes", ()))
        examples = ", ".join(f"{{{name}}}" for name in list(fields_of(figure))[:3])
        self._about_fields.setText(
            f"Fields such as {examples} follow the data. An AUC or a limit that you type becomes "
            f"one."
        )
        self.form.setRowVisible(self._about_fields, bool(examples))

    def _fill(self, name: str, value: Any) -> None:
        field = self.fields[name]
        with QSignalBlocker(field):
            match field:
                case QComboBox():
                    if field.findData(value) < 0:  # a font of another computer
                        field.addItem(value, value)
                    field.setCurrentIndex(field.findData(value))
                case QCheckBox():
                    field.setChecked(value)
                case QDoubleSpinBox():
                    field.setValue(value)
                case QPlainTextEdit():
                    field.setPlainText(value)
                case _:
                    field.setText(value)
                    field.setCursorPosition(0)

    def _fill_words(self) -> None:
        for name, text in _words(self._draft.finished).items():
            self._fill(name, self._edits.get(name, text))  # an edit keeps its fields

    def _annotate(self, annotations: list[Annotation]) -> None:
        fields = fields_of(self._draft.figure)
        notes = [(x, y, with_fields_for_numbers(text, fields)) for x, y, text in annotations]
        self._set("notes", notes or False)

    def _factor(self, name: str) -> int:
        return 100 if getattr(self._draft.finished, name).percent else 1

    def _fill_ranges(self) -> None:
        self.problem.hide()
        for side, name in enumerate(_AXES):
            usual, factor = geometry.limits(self._draft.figure, side), self._factor(name)
            for end, value in zip(("from", "to"), usual, strict=True):
                own = self._edits.get(key := f"{name}_{end}")
                self.fields[key].setPlaceholderText(formats.general(value * factor, 3))
                self._fill(key, "" if own is None else f"{own * factor:.12g}")

    def _set(self, name: str, value: Any) -> None:
        """An edit that changes nothing is dropped, so that the figure follows its analysis."""
        draft = self._draft
        own = {key: each for key, each in draft.own.items() if key != name}
        without = merged(draft.inherited, own)
        logs = {"x_log": draft.figure.x.log, "y_log": draft.figure.y.log}
        usual = {**_USUAL, **logs, **without, **_words(edited(draft.figure, without))}.get(
            name, False
        )
        if name in ("title", "caption") and value != usual:
            value = with_fields_for_numbers(value, fields_of(draft.figure))
        self._store(own if value == usual else {**own, name: value})
        if name.endswith("_percent"):
            self._fill_ranges()
        if name.endswith(("_percent", "_log")) or name == "bands":
            self._fill_words()
        if name == "greyscale":
            self.curves.show_looks(self._draft.figure, self._edits)

    def _set_for_curve(self, name: str, curve: str, value: object) -> None:
        self._store(merged(self._draft.own, {name: {curve: value}}))
        self.curves.show_looks(self._draft.figure, self._edits)

    def _range(self, name: str) -> dict[str, float]:
        """The ends that were typed, as the figure stores them."""
        side, ends = "xy".index(name), {}
        for key in (f"{name}_from", f"{name}_to"):
            if text := self.fields[key].text().strip():
                try:
                    ends[key] = float(text.replace(",", ".").replace("−", "-")) / self._factor(name)
                except ValueError:
                    ends[key] = math.nan
                if not abs(ends[key]) < 1e150:
                    raise InputError(f"An axis must end at a number, not at “{text}”.")
        low, high = geometry.limits(self._draft.figure, side)
        low, high = ends.get(f"{name}_from", low), ends.get(f"{name}_to", high)
        if ends and low >= high:
            raise InputError("An axis must run from a lower value to a higher one.")
        if ends and low <= 0 and getattr(self._draft.finished, name).log:
            raise InputError("A logarithmic axis must start above zero.")
        return ends

    def _set_range(self, name: str, _: str) -> None:
        try:
            ends = self._range(name)
        except InputError:
            return  # it may be half typed; OK says what is wrong
        own = {k: v for k, v in self._draft.own.items() if k not in (f"{name}_from", f"{name}_to")}
        self.problem.hide()
        self._store({**own, **ends})
        self._fill_words()

    def _reset(self) -> None:
        self._store({})
        self._load()

    def _store(self, edits: Edits) -> None:
        self._changes[self.part.currentIndex()] = edits
        self._project = composed.with_edits(self._project, self._source, edits)
        self._redraw()

    def _redraw(self) -> None:
        self._draft = composed.draft(self._project, self._source)
        self.paper.display(composed.drawn(self._project, self._source))

    def submit(self) -> None:
        try:
            for name in _AXES:
                self._range(name)
        except InputError as error:
            self.show_problem(error)
            return
        if self._changes:
            self._apply([(self._parts[index][1], each) for index, each in self._changes.items()])
        self.accept()


def _words(figure: Figure) -> dict[str, str]:
    return {
        "title": figure.title,
        "caption": figure.full_caption,
        "x": figure.x.label,
        "y": figure.y.label,
    }
