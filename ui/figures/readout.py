"""Names the cut-off of the point of a ROC curve that is nearest to the pointer."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPalette

from rocdesk.arrays import Floats
from rocdesk.results import formats
from rocdesk.results.figures import Line, Mark
from rocdesk.results.user_text import visible
from ui.common import theme

_HOVER_PIXELS = 40


class Readout:
    def __init__(self, box: pg.ViewBox) -> None:
        self._box = box
        self._dot, self.text = pg.ScatterPlotItem(size=9, pen=None), pg.TextItem(anchor=(1, 1))
        for overlay in (self._dot, self.text):
            overlay.setZValue(100)
            box.addItem(overlay, ignoreBounds=True)
        self.hide()

    def hide(self) -> None:
        self._dot.hide()
        self.text.hide()

    def point_at(self, at: QPointF, marks: Sequence[Mark], raised: float) -> None:
        """The words go in the lower right corner, `raised` by so many pixels."""
        across, up = self._box.viewPixelSize()
        nearest: tuple[Line, Floats, int] | None = None
        closest = float(_HOVER_PIXELS)
        for mark in marks:
            if isinstance(mark, Line) and mark.cutoffs is not None:
                pixels = np.hypot((mark.x - at.x()) / across, (mark.y - at.y()) / up)
                pixels[~np.isfinite(mark.cutoffs[:, 0])] = np.inf
                if pixels.min() < closest:
                    nearest, closest = (mark, mark.cutoffs, int(pixels.argmin())), pixels.min()
        if nearest is None:
            self.hide()
            return
        line, cutoffs, i = nearest
        category = next((name for name, value in line.levels if value == cutoffs[i, 0]), "")
        lines = [
            line.label,
            f"Positive if {line.rule} {category or formats.cutoff(*cutoffs[i])}",
            f"Sensitivity {formats.proportion(line.y[i])}",
            f"Specificity {formats.proportion(1 - line.x[i])}",
        ]
        self._dot.setData([line.x[i]], [line.y[i]], brush=theme.mark_colour(line.style))
        self.text.fill = pg.mkBrush(theme.colour(QPalette.ColorRole.Window))
        words = visible("\n".join(filter(None, lines)))
        self.text.setText(words, theme.colour(QPalette.ColorRole.Text))
        (_, right), (bottom, _) = self._box.viewRange()
        self.text.setPos(right - 8 * across, bottom + raised * up)
        self._dot.show()
        self.text.show()
