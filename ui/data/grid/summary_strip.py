"""The current column at a glance: its name, summary and a small histogram."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from rocdesk.data.editing.summary import Summary
from rocdesk.data.table.column import Column
from ui.common import labels, theme


class _Histogram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.bars: list[int] = []
        self.setFixedSize(140, 44)
        self.setAccessibleName("Histogram")

    def paintEvent(self, event: QPaintEvent) -> None:
        if not any(self.bars):
            return
        with QPainter(self) as painter:
            step = min(self.width() // len(self.bars), 28)
            for place, count in enumerate(self.bars):
                height = max(self.height() * count / max(self.bars), bool(count))
                bar = QRectF(place * step, self.height() - height, step - 1, height)
                painter.fillRect(bar, theme.mark_colour(0, 190))


class ColumnStrip(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.summary = labels.label(bold=True), labels.label(quiet=True)
        self._histogram = _Histogram()
        texts = QVBoxLayout()
        texts.setSpacing(0)
        for label in (self.title, self.summary):
            label.setWordWrap(False)  # a changing height would make the grid jump
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            texts.addWidget(label)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 6, 10, 2)
        row.addLayout(texts, 1)
        row.addWidget(self._histogram)

    def display(self, column: Column | None, summary: Summary | None) -> None:
        if column and summary:
            name = f"{column.name} = {column.formula}" if column.formula else column.name
            facts = [name, column.shown_kind.capitalize(), column.unit, column.label]
            self.title.setText(" · ".join(filter(None, facts)))
            self.summary.setText(" ".join(summary.text.split()))
        else:
            self.title.setText("New column")
            self.summary.setText("Type or paste here to add it.")
        self.summary.setToolTip(labels.rich(self.summary.text()))
        self._histogram.bars = summary.bars if summary else []
        self._histogram.update()
