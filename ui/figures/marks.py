"""Each kind of mark as an item of a pyqtgraph scene."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QPainter, QPalette, QPen, QPolygonF
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsPathItem

from rocdesk.results import palette
from rocdesk.results.figures import (
    FONT_SIZE,
    GUIDE,
    Band,
    Bars,
    Facets,
    Figure,
    Handle,
    Line,
    Look,
    Mark,
    Points,
    Rug,
    Text,
)
from rocdesk.results.geometry import limits, position, view
from rocdesk.results.user_text import visible
from ui.common import theme

_SYMBOLS = {"circle": "o", "triangle": "t1", "square": "s", "diamond": "d"}


def font_of(look: Look) -> QFont:
    """The usual size on paper is the usual size on screen."""
    font = QApplication.font()
    if look.font:
        font.setFamily(look.font)
    font.setPointSizeF(font.pointSizeF() * look.font_size / FONT_SIZE)
    return font


def item_of(mark: Mark, figure: Figure) -> QGraphicsItem:
    look, ink = figure.look, theme.colour(QPalette.ColorRole.Text)
    x = position(mark.edges if isinstance(mark, Bars) else np.asarray(mark.x), figure.x)
    match mark:
        case Line():
            return _line(mark, figure)
        case Points():
            size, opacity = palette.dot(mark, figure.marks)
            return pg.ScatterPlotItem(
                x,
                position(mark.y, figure.y),
                size=size,
                pen=None,
                brush=theme.mark_colour(mark.style, round(255 * opacity), look),
                symbol=_SYMBOLS[palette.symbol(mark.style, look)],
            )
        case Band():
            outline = position(np.append(mark.lower, mark.upper[::-1]), figure.y)
            shape = QGraphicsPathItem(pg.arrayToQPath(np.append(x, x[::-1]), outline))
            shape.setPen(QPen(Qt.PenStyle.NoPen))
            shape.setBrush(theme.mark_colour(mark.style, round(255 * palette.BAND_OPACITY), look))
            return shape
        case Bars():
            brush = theme.mark_colour(GUIDE, round(255 * palette.BAR_OPACITY), look)
            edge = theme.colour(QPalette.ColorRole.Base)
            return pg.BarGraphItem(x0=x[:-1], x1=x[1:], height=mark.heights, brush=brush, pen=edge)
        case Handle():
            at = x[[mark.index]]
            if mark.y is not None:
                return pg.ScatterPlotItem(at, mark.y[[mark.index]], size=12, pen=None, brush=ink)
            ends = position(np.array(limits(figure, 1)), figure.y)
            return pg.PlotCurveItem(np.repeat(at, 2), ends, pen=theme.pen(ink, 2))
        case Rug():
            low, high = position(np.array(limits(figure, 1)), figure.y)
            ticks = np.tile([low, low + palette.RUG_HEIGHT * (high - low)], x.size)
            ink = theme.colour(QPalette.ColorRole.PlaceholderText)
            return pg.PlotCurveItem(np.repeat(x, 2), ticks, connect="pairs", pen=ink)
        case Facets():
            return _Facets(mark, figure)
        case Text():
            words = pg.TextItem(visible(mark.text), ink, anchor=(0.5, 0.5), angle=mark.angle)
            words.setFont(font_of(look))
            words.setPos(float(x), float(position(np.asarray(mark.y), figure.y)))
            return words


def _line(mark: Line, figure: Figure) -> QGraphicsItem:
    pen = theme.mark_pen(mark.style, mark.thin, figure.look)
    pen.setWidthF(pen.widthF() * figure.look.widths.get(mark.style, 1))
    is_trace = mark.thin and mark.x.size > 100
    if is_trace:
        pen.setWidth(1)  # anything wider takes a hundred times as long
    line = pg.PlotCurveItem(
        position(mark.x, figure.x),
        position(mark.y, figure.y),
        pen=pen,
        antialias=not is_trace,
        connect="finite",
    )
    # Stroking a long wide path whole takes Qt hundreds of milliseconds.
    if mark.x.size > 400 and pen.style() == Qt.PenStyle.SolidLine and not mark.thin:
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        line.setPen(pen)
        line.setSegmentedLineMode("on")
    return line


class _Facets(QGraphicsItem):
    """One item for all the polygons: a surface has hundreds, and is redrawn as it turns."""

    def __init__(self, mark: Facets, figure: Figure) -> None:
        super().__init__()
        paper = theme.colour(QPalette.ColorRole.Base).name()
        full = theme.mark_colour(mark.style, look=figure.look).name()
        x, y = position(mark.x, figure.x).tolist(), position(mark.y, figure.y).tolist()
        shades = mark.shades.round(2).tolist()
        fills = {shade: QColor(palette.facet(full, shade, paper)) for shade in set(shades)}
        # An outline closes the seams that antialiasing leaves.
        tools = {shade: (QPen(fill, 0), QBrush(fill)) for shade, fill in fills.items()}
        self._polygons = [
            (QPolygonF(list(map(QPointF, across, up))), *tools[shade])
            for across, up, shade in zip(x, y, shades, strict=True)
        ]
        corners = zip(view(figure, 0), view(figure, 1), strict=True)
        self._bounds = QRectF(*(QPointF(*corner) for corner in corners)).normalized()

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        for polygon, pen, brush in self._polygons:
            painter.setPen(pen)
            painter.setBrush(brush)
            painter.drawPolygon(polygon)
