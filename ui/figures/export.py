"""Asks for a figure file's format and size, and writes it in the background."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QSpinBox, QWidget

from rocdesk.report.figures import drawing
from rocdesk.results.figures import Figure, Panels
from rocdesk.task import Progress
from ui.common import dialogs, labels
from ui.common.controls import ComboBox, choice_box, side_by_side
from ui.common.document import Document
from ui.common.waiting import Waiting
from ui.figures.dialog import PreviewDialog

_FORMATS = {
    name: f"{name.upper()} ({'vector' if name in drawing.VECTOR_FORMATS else 'pixels'})"
    for name in drawing.FORMATS
}
_WIDTHS = {
    drawing.ONE_COLUMN_MM: "One column",
    120.0: "One and a half columns",
    drawing.TWO_COLUMNS_MM: "Two columns",
}


@dataclass
class ExportHabits:
    """What the last export chose, and the next one starts from."""

    format: str = "pdf"
    dpi: int = 600
    titled: bool = False


class ExportDialog(PreviewDialog):
    """It stays open until the file is written, so that a failure costs no settings."""

    def __init__(
        self,
        parent: QWidget,
        figure: Figure | Panels,
        warnings: Sequence[str],
        habits: ExportHabits,
        document: Document,
    ) -> None:
        super().__init__(parent, "Export figure", "&Save…")
        self._figure, self._habits, self._document = figure, habits, document
        self.format = choice_box(_FORMATS, habits.format)
        self.preset = ComboBox()
        self.preset.setAccessibleName("Standard width")
        self.preset.addItems([*_WIDTHS.values(), "Other"])
        self.width_mm = QDoubleSpinBox(minimum=30, maximum=600, decimals=1, suffix=" mm")
        self.width_mm.setAccessibleName("Width")
        self.width_mm.setValue(drawing.usual_width_mm(figure))
        self.fitted = QCheckBox("To &fit")
        self.fitted.setChecked(True)
        self.height_mm = QDoubleSpinBox(minimum=20, maximum=2000, decimals=1, suffix=" mm")
        self.height_mm.setAccessibleName("Height")
        self.dpi = QSpinBox(
            minimum=72, maximum=2400, singleStep=100, value=habits.dpi, suffix=" dpi"
        )
        self.titled = QCheckBox("Draw the &title")
        self.titled.setChecked(habits.titled)
        self.outcome = labels.label(quiet=True)
        self.form.addRow("F&ormat", self.format)
        self.form.addRow("&Width", side_by_side(self.preset, self.width_mm))
        self.form.addRow("&Height", side_by_side(self.fitted, self.height_mm))
        self.form.addRow("&Resolution", self.dpi)
        self.form.addRow("", self.titled)
        self.form.addRow("", self.outcome)
        for text in warnings:
            self.left.addWidget(labels.notice(text))
        self.left.addStretch()
        self.sides.setStretch(0, 2)
        self.sides.setStretch(1, 3)
        self.resize(960, 600)
        self.preset.activated.connect(self._use_preset)
        for signal in (self.width_mm.valueChanged, self.height_mm.valueChanged):
            signal.connect(self._preview)
        for signal in (self.fitted.toggled, self.titled.toggled):
            signal.connect(self._preview)
        for signal in (self.format.currentIndexChanged, self.dpi.valueChanged, self.paper.drawn):
            signal.connect(self._describe)
        self._preview()
        self.format.setFocus()

    @property
    def _tall_mm(self) -> float | None:
        return None if self.fitted.isChecked() else self.height_mm.value()

    def _use_preset(self, index: int) -> None:
        if index < len(_WIDTHS):
            self.width_mm.setValue(list(_WIDTHS)[index])
        else:
            self.width_mm.setFocus()

    def _preview(self) -> None:
        width = self.width_mm.value()
        self.preset.setCurrentText(_WIDTHS.get(width, "Other"))
        self.height_mm.setEnabled(not self.fitted.isChecked())
        self.paper.display(self._figure, width, self.titled.isChecked(), self._tall_mm)
        self._describe()

    def _describe(self) -> None:
        has_pixels = self.format.currentData() in drawing.PIXEL_FORMATS
        self.dpi.setEnabled(has_pixels)
        if self.fitted.isChecked() and self.paper.size_mm[1]:
            with QSignalBlocker(self.height_mm):
                self.height_mm.setValue(self.paper.size_mm[1])
        across, up = (
            round(mm * self.dpi.value() / drawing.MM_PER_INCH) for mm in self.paper.size_mm
        )
        pixels = f"{across:,} × {up:,} pixels. " if has_pixels and up else ""
        self.outcome.setText(f"{pixels}The caption is not drawn: journals set it themselves.")

    def submit(self) -> None:
        start = self._document.export_path(self._figure.title.strip()[:60] or "Figure")
        kinds = {self.format.currentData().upper(): self.format.currentData()}
        dialogs.ask_path(self, "Export figure", kinds, start, self._save, to_save=True)

    def _save(self, path: Path) -> None:
        habits, width, tall = self._habits, self.width_mm.value(), self._tall_mm
        habits.format = self.format.currentData()
        habits.dpi, habits.titled = self.dpi.value(), self.titled.isChecked()
        save = partial(drawing.save, self._figure, path, width, habits.dpi, habits.titled, tall)
        written, owner = drawing.texts(self._figure, habits.titled), self._owner

        def work(progress: Progress) -> str:
            save(progress.check)
            return drawing.notice(written)

        def done(notice: str) -> None:
            self._document.mark_exported(path)
            self.accept()
            dialogs.warn(owner, notice)

        text = f"Exporting {path.name}"
        waiting = Waiting(self, text, work, done, self.show_problem)
        self.rejected.connect(waiting.cancel)
