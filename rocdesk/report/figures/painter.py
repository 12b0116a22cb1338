"""Paints a laid-out page with matplotlib: its axes, legends and text, around the marks."""

import io
from typing import Any

import matplotlib
import numpy as np
from matplotlib import patheffects
from matplotlib import text as lettering
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure as Canvas
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, Bbox, TransformedBbox
from PIL import Image

from rocdesk.report.figures import layout
from rocdesk.report.figures.fonts import LEADING, Type, printable
from rocdesk.report.figures.layout import GAP, TICK, Key, Page, Plot
from rocdesk.report.figures.marks import ABOVE_MARKS, INK, THIN, MarkPainter, appearance
from rocdesk.results.figures import Text
from rocdesk.results.user_text import LEFT_TO_RIGHT_MARK, isolated

_SETTINGS: Any = {"pdf.fonttype": 42, "text.parse_math": False, "svg.hashsalt": "rocdesk"}
_KEY_DOT = 3.5  # points: a cloud's own dots may be too faint to name it
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "eps": None}


def paint(page: Page, format: str, dpi: int | None) -> bytes:
    """`dpi` is for pixel formats only."""
    inches = np.array([page.width, page.height]) / 72
    if dpi:
        inches = ((inches * dpi).round() + 1e-6) / dpi
    stream = io.BytesIO()
    with matplotlib.rc_context():
        matplotlib.rcdefaults()  # whatever matplotlibrc the user may have
        matplotlib.rcParams.update(_SETTINGS)
        canvas = Canvas(tuple(inches), dpi or 72)
        for plot in page.plots:
            _Painter(canvas, page, plot, format).paint()
        if dpi:
            pixels, _ = FigureCanvasAgg(canvas).print_to_buffer()
            size = tuple((inches * dpi).astype(int))
            picture = Image.frombytes("RGBA", size, pixels).convert("RGB")
            packing = {"compression": "tiff_lzw"} if format == "tiff" else {"compress_level": 3}
            picture.save(stream, format, dpi=(dpi, dpi), **packing)
        else:
            canvas.savefig(stream, format=format, metadata=_UNDATED[format])
    return stream.getvalue()


class _Painter:
    def __init__(self, canvas: Canvas, page: Page, plot: Plot, format: str) -> None:
        self._canvas, self._page, self._plot, self._format = canvas, page, plot, format
        self._figure, self._opaque = plot.figure, format == "eps"
        scale = Affine2D().scale(1 / page.width, -1 / page.height).translate(0, 1)
        self._on_page = scale + canvas.transFigure
        left, top, width, height = plot.box
        corners = np.array([[left, top + height], [left + width, top]])
        box = TransformedBbox(Bbox(scale.transform(corners)), canvas.transFigure)
        self._marks = MarkPainter(canvas, page, plot.figure, box, self._opaque)

    def paint(self) -> None:
        self._marks.paint()
        for mark in self._figure.marks:
            if isinstance(mark, Text):
                self._label(mark)
        self._paint_axes()
        plot, page = self._plot, self._page
        if plot.key and plot.key_place == "above":
            self._paint_key(plot.key, "lower left", plot.box[0], plot.box[1] - GAP)
        elif plot.key:
            (left, top, width, height), inset = plot.box, 0.7 * plot.type.size
            x = left + (width - inset if "right" in plot.key_place else inset)
            y = top + (height - inset if "lower" in plot.key_place else inset)
            self._paint_key(plot.key, plot.key_place, x, y)
        self._write(plot.title, plot.box[0], plot.title_top, "left", "top", bold=True)
        if plot is page.plots[0]:
            self._write(page.title, page.width / 2, GAP, "center", "top", bold=True)
        if plot is page.plots[0] and (key := page.key):
            letters = key.type.width(page.key_letters, True) + key.type.size
            left = max(GAP, (page.width - letters - key.columns * key.entry_width) / 2)
            top = page.height - key.height
            self._write(page.key_letters, left, top, "left", "top", bold=True)
            self._paint_key(key, "upper left", left + letters, top)

    def _label(self, mark: Text) -> None:
        left, top, width, height = self._plot.box
        across, up = float(self._marks.at(mark.x, 0)), float(self._marks.at(mark.y, 1))
        if -0.05 <= across <= 1.05 and -0.05 <= up <= 1.05:
            place = left + across * width, top + (1 - up) * height
            self._write(printable(mark.text), *place, "center", "center", mark.angle)

    def _paint_axes(self) -> None:
        plot, kind = self._plot, self._plot.type
        left, top, width, height = plot.box
        foot, strokes = top + height, []
        if not self._figure.x.hidden:
            strokes.append([(left, foot), (left + width, foot)])
        if not self._figure.y.hidden:
            strokes.append([(left, foot), (left, top)])
        for place, text in plot.ticks[0].items():
            x = left + width * float(self._marks.share(place, 0))
            strokes.append([(x, foot), (x, foot + TICK)])
            self._write(text, x, foot + TICK + GAP, "center", "top")
        for place, text in plot.ticks[1].items():
            y = foot - height * float(self._marks.share(place, 1))
            strokes.append([(left, y), (left - TICK, y)])
            self._write(text, left - TICK - GAP, y, "right", "center")
        x_label, y_label = plot.labels
        below = foot + plot.bottom - kind.height(x_label) - GAP / 2
        self._write(x_label, left + width / 2, below, "center", "top")
        self._write(y_label, left - plot.left + GAP, top + height / 2, "center", "top", 90)
        if strokes:
            x, y = np.vstack([[*stroke, (np.nan, np.nan)] for stroke in strokes]).T
            frame = Line2D(
                x, y, linewidth=THIN, color=INK, transform=self._on_page, zorder=ABOVE_MARKS
            )
            self._canvas.add_artist(frame)

    def _write(
        self,
        text: str,
        x: float,
        y: float,
        across: str,
        up: str,
        angle: float = 0,
        bold: bool = False,
    ) -> None:
        if text:
            written = self._canvas.text(
                x,
                y,
                text,
                transform=self._on_page,
                fontproperties=self._plot.type.font(bold),
                horizontalalignment=across,
                verticalalignment=up,
                rotation=angle,
                rotation_mode="anchor",
                zorder=ABOVE_MARKS,
            )
            self._finish(written, self._plot.type)

    def _finish(self, text: lettering.Text, kind: Type) -> None:
        """Text is outlined where matplotlib's only sound font is Type 3, which journals refuse.

        So is text with direction marks in a PDF, where matplotlib misplaces the letters by them.
        """
        words = isolated(text.get_text())
        text.set_text(words)
        text.set_linespacing(LEADING * 0.92)
        if self._format == "eps" or (
            self._format == "pdf" and (LEFT_TO_RIGHT_MARK in words or not kind.is_truetype(words))
        ):
            text.set_path_effects([patheffects.Normal()])

    def _paint_key(self, key: Key, corner: Any, x: float, y: float) -> None:
        """With that corner of it at this place on the page."""
        samples = [appearance(mark, key.figure, self._opaque) for mark in key.figure.named]
        for each in samples:
            each.set(alpha=None, markersize=max(each.get_markersize(), _KEY_DOT))
        legend = Legend(
            self._canvas,
            samples,
            ["label"] * len(key.labels),  # some releases leave out a label that begins with _
            loc=corner,
            bbox_to_anchor=(x, y),
            bbox_transform=self._on_page,
            ncols=key.columns,
            prop=key.type.font(),
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            labelspacing=0.3,
            handlelength=layout.SAMPLE,
            handletextpad=layout.AFTER_SAMPLE,
            columnspacing=layout.BETWEEN_COLUMNS,
        )
        for text, label in zip(legend.get_texts(), key.labels, strict=True):
            text.set_text(label)
            self._finish(text, key.type)
        self._canvas.add_artist(legend)
