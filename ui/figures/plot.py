"""Draws a figure description with pyqtgraph."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QFontMetrics, QMouseEvent, QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QFrame,
    QGraphicsItem,
    QGraphicsScene,
    QSizePolicy,
)

from rocdesk.results import geometry
from rocdesk.results.figures import FONT_SIZE, GUIDE, Axis, Figure, Handle, Mark, Points
from rocdesk.results.geometry import position
from rocdesk.results.user_text import visible
from ui.common import labels, theme
from ui.figures.marks import font_of, item_of
from ui.figures.readout import Readout

_LEFT, _BOTTOM, _MARGIN = 58, 40, 10
_DESCENT = 3  # the lower axis lets the tails of its letters hang out
_LARGEST_SQUARE = 520
_LONGEST_CATEGORY = 150
_LEGEND_ROW, _LEGEND_CHARACTERS = 24, 58
_CORNER_CHARACTERS = 36  # a longer line would run into the curves


def _same(old: Mark, new: Mark) -> bool:
    pairs = zip(vars(old).values(), vars(new).values(), strict=True)
    return type(old) is type(new) and all(a is b or np.array_equal(a, b) for a, b in pairs)


class _Axis(pg.AxisItem):
    """A logarithmic axis is labelled 0.1, 1, 10 in full, with 2 and 5 where there is room."""

    percent = False

    def logTickValues(self, low: float, high: float, size: float, usual: Any) -> Any:
        return [(None, geometry.log_ticks(low, high) or usual[0][1])]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [geometry.log_label(value, self.percent) for value in values]
        return super().tickStrings(values, 100 if self.percent else scale, spacing)


class Plot(pg.PlotWidget):
    """Drag to zoom in, double-click to zoom out. The wheel is left to scroll the page.

    In a figure with a `Handle`, dragging moves that instead: `dragged` names control and position.
    """

    dragged = Signal(str, int)

    def __init__(self) -> None:
        axes = {side: _Axis(side, maxTickLength=4) for side in ("left", "bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        # A few items need no index, and Qt's can crash on one that changes its bounds unannounced.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.figure: Figure | None = None
        self._frame: object = None
        self._handle: Handle | None = None
        self._left, self._bottom, self._row = _LEFT, _BOTTOM, _LEGEND_ROW
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setMinimumWidth(200)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        item = self.getPlotItem()
        item.hideButtons()
        self._box = item.getViewBox()
        self._box.setMouseMode(pg.ViewBox.RectMode)
        self._box.disableAutoRange()
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, maxTextLevel=0, hideOverlappingLabels=False)
        self.legend, self._strip = pg.LegendItem(verSpacing=-6), 0
        self.legend.setParentItem(item)
        self.legend.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        self._items: list[QGraphicsItem] = []
        self.readout = Readout(self._box)

    def draw(self, figure: Figure) -> None:
        old, self.figure = self.figure, figure
        self.readout.hide()
        axes = [(a.label, a.log, a.categories, a.hidden, a.percent) for a in (figure.x, figure.y)]
        legend = [(mark.label, mark.style, type(mark)) for mark in figure.named]
        frame = axes, legend, figure.square, figure.look, theme.is_dark()
        alike = old is not None and frame == self._frame and (old.x, old.y) == (figure.x, figure.y)
        self._draw_marks(figure, old.marks if old and alike else ())
        self._handle = next((m for m in figure.marks if isinstance(m, Handle)), None)
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if self._handle else Qt.CursorShape.ArrowCursor
        )
        # Laying out text is most of a redraw, and a slider changes none of it.
        if frame != self._frame:
            self._frame = frame
            self._draw_frame(figure)
        self.setAccessibleName(figure.title)
        self._zoom_out()

    def _draw_marks(self, figure: Figure, drawn: Sequence[Mark]) -> None:
        """Marks that are `drawn` already stay, so that moving a handle repaints little else."""
        kept = {
            depth: item
            for depth, (item, old, new) in enumerate(
                zip(self._items, drawn, figure.marks, strict=False)
            )
            if _same(old, new)
        }
        for depth, item in enumerate(self._items):
            if depth not in kept:
                self._box.removeItem(item)
        self._items = []
        for depth, mark in enumerate(figure.marks):
            self._items.append(item := kept[depth] if depth in kept else item_of(mark, figure))
            if depth not in kept:
                item.setZValue(depth)
                # Scrolling and hovering then copy pixels instead of stroking paths again.
                item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
                self._box.addItem(item)

    def _draw_axis(self, side: str, axis: Axis, figure: Figure) -> int:
        """Returns the room that it takes."""
        drawn, font = self.getPlotItem().getAxis(side), font_of(figure.look)
        ink, metrics = theme.colour(QPalette.ColorRole.Text), QFontMetrics(font)
        drawn.setPen(theme.pen(theme.mark_colour(GUIDE)))
        drawn.setTextPen(ink)
        drawn.setTickFont(font)
        drawn.label.setFont(font)
        drawn.setLabel(labels.rich(axis.label), color=ink.name())
        drawn.logMode, drawn.percent = axis.log, axis.percent
        self.getPlotItem().showAxis(side, not axis.hidden)
        names = [
            visible(metrics.elidedText(each, Qt.TextElideMode.ElideMiddle, _LONGEST_CATEGORY))
            for each in axis.categories
        ]
        drawn.setTicks([list(enumerate(names))] if names else None)
        room = round((_LEFT if side == "left" else _BOTTOM) * figure.look.font_size / FONT_SIZE)
        if side == "left":
            room = max([room, *(metrics.horizontalAdvance(name) + 14 for name in names)])
        room = 0 if axis.hidden else room
        (drawn.setWidth if side == "left" else drawn.setHeight)(room)
        drawn.resizeEvent()  # nothing else centres a new label on an axis of the same size
        return room

    def _draw_frame(self, figure: Figure) -> None:
        self.setBackground(theme.colour(QPalette.ColorRole.Base))
        self._bottom = self._draw_axis("bottom", figure.x, figure)
        self._left = self._draw_axis("left", figure.y, figure)
        self._row = round(_LEGEND_ROW * figure.look.font_size / FONT_SIZE)
        self.legend.clear()
        self.legend.setLabelTextColor(theme.colour(QPalette.ColorRole.Text))
        self.legend.setLabelTextSize(f"{0.9 * font_of(figure.look).pointSizeF():.0f}pt")
        self._place_legend(figure)
        for mark in figure.named:
            sample = replace(mark, large=True) if isinstance(mark, Points) else mark
            self.legend.addItem(item_of(sample, figure), labels.rich(mark.label))
            label = self.legend.items[-1][1]
            label.item.setFont(font_of(figure.look))
            label.setText(label.text, justify="left")
        self.legend.updateSize()
        self.setMaximumWidth(_LARGEST_SQUARE if figure.square else 2**20)
        self.updateGeometry()

    def _place_legend(self, figure: Figure) -> None:
        names = [mark.label for mark in figure.named]
        is_above = figure.legend == "above" or any(len(x) > _CORNER_CHARACTERS for x in names)
        characters = round(_LEGEND_CHARACTERS * FONT_SIZE / figure.look.font_size)
        columns = max(1, characters // (max(map(len, names), default=0) + 8))
        columns = min(columns, len(names) or 1) if is_above else 1
        self._strip = self._row * -(-len(names) // columns) if is_above else 0
        self.legend.setColumnCount(columns)
        self.getPlotItem().layout.setContentsMargins(0, _MARGIN + self._strip, _MARGIN, _DESCENT)
        if is_above:
            self.legend.anchor((0, 0), (0, 0), (_LEFT - 24, -2))
        else:
            right, lower = "right" in figure.legend, "lower" in figure.legend
            offset = -_MARGIN if right else self._left, -self._bottom if lower else _MARGIN
            self.legend.anchor((right, lower), (right, lower), offset)

    def _zoom_out(self) -> None:
        if self.figure is None:
            return
        across, up = geometry.view(self.figure, 0), geometry.view(self.figure, 1)
        self._box.setRange(xRange=across, yRange=up, padding=0)

    def heightForWidth(self, width: int) -> int:
        side = min(width, self.maximumWidth()) - self._left
        square = self.figure is not None and self.figure.square
        if self.figure and self.figure.y.categories and not square:
            return self._bottom + _MARGIN + self._row * (len(self.figure.y.categories) + 2)
        return self._bottom + self._strip + (side if square else min(round(0.62 * side), 300))

    def sizeHint(self) -> QSize:
        return QSize(300, self.heightForWidth(300))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._zoom_out()

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.readout.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._drag(event):
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._drag(event):
            super().mouseMoveEvent(event)
            above_legend = self.legend.height() + 16 if self.legend.items else 8
            marks = self.figure.marks if self.figure else ()
            self.readout.point_at(self._pointer(event), marks, above_legend)

    def _pointer(self, event: QMouseEvent) -> QPointF:
        return self._box.mapSceneToView(self.mapToScene(event.position().toPoint()))

    def _drag(self, event: QMouseEvent) -> bool:
        handle = self._handle
        if not (handle and self.figure and event.buttons() & Qt.MouseButton.LeftButton):
            return False
        at = self._pointer(event)
        across = position(handle.x, self.figure.x) - at.x()
        distances = np.hypot(across, 0 if handle.y is None else handle.y - at.y())
        self.dragged.emit(handle.control, int(distances.argmin()))
        return True
