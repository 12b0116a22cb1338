"""Paints the lines, bands, points and bars of one plot, placed by their shares of its axes."""

import itertools
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import BboxBase, BboxTransformTo

from rocdesk.arrays import Floats
from rocdesk.report.figures import thinning
from rocdesk.report.figures.layout import Page
from rocdesk.results import geometry, palette
from rocdesk.results.figures import (
    GUIDE,
    Band,
    Bars,
    Facets,
    Figure,
    Handle,
    Line,
    Mark,
    Points,
    Rug,
)

INK, _RUG_INK = "#000000", "#666666"
THIN, _THICK = 0.6, 1.2
_SYMBOLS = {"circle": "o", "triangle": "^", "square": "s", "diamond": "D"}
# Each page shares these among its marks.
_MOST_VERTICES, _MOST_DOTS = 16_000, 3_600
_FILLS, _MARKS, ABOVE_MARKS = 1, 2, 3


def appearance(mark: Line | Points, figure: Figure, opaque: bool) -> Line2D:
    """A mark's line or symbol, without its points."""
    look = figure.look
    colour = palette.colour(mark.style, look)
    if isinstance(mark, Line):
        dashes = palette.dashes(mark.style, mark.thin, look)
        return Line2D(
            [],
            [],
            linewidth=(THIN if mark.thin else _THICK) * look.widths.get(mark.style, 1),
            linestyle=(0, dashes) if dashes else "-",
            color=colour,
            solid_capstyle="butt",
        )
    size, opacity = palette.dot(mark, figure.marks)
    return Line2D(
        [],
        [],
        linestyle="none",
        marker=_SYMBOLS[palette.symbol(mark.style, look)],
        markersize=size * THIN,
        markeredgewidth=0,
        color=palette.blend(colour, (1 + opacity) / 2) if opaque else colour,
        alpha=None if opaque else opacity,
    )


class MarkPainter:
    """EPS has no transparency: there, `opaque` tints stand in for it."""

    def __init__(
        self, canvas: Canvas, page: Page, figure: Figure, box: BboxBase, opaque: bool
    ) -> None:
        self._canvas, self._figure, self._look = canvas, figure, figure.look
        self._box, self._in_axes, self._opaque = box, BboxTransformTo(box), opaque
        self._views = geometry.view(figure, 0), geometry.view(figure, 1)
        marks = [mark for each in page.plots for mark in each.figure.marks]
        lines = sum(isinstance(mark, Line | Band | Rug) and mark.x.size > 100 for mark in marks)
        clouds = sum(isinstance(mark, Points) and mark.x.size > 100 for mark in marks)
        self._vertices = max(_MOST_VERTICES // (lines or 1), 300)
        self._dots = max(_MOST_DOTS // (clouds or 1), 100)
        self._fills: list[tuple[Path, str, float]] = []

    def paint(self) -> None:
        """All but text."""
        for mark in self._figure.marks:
            self._mark(mark)
        self._paint_fills()

    def share(self, places: Any, side: int) -> Floats:
        """How far along the horizontal (0) or vertical (1) axis these positions are."""
        low, high = self._views[side]
        return (np.asarray(places) - low) / (high - low)

    def at(self, values: Any, side: int) -> Floats:
        """The share of data values, which a logarithmic axis moves."""
        axis = (self._figure.x, self._figure.y)[side]
        return self.share(geometry.position(np.asarray(values), axis), side)

    def _add(self, artist: Artist, depth: int = _MARKS) -> None:
        artist.set(transform=self._in_axes, clip_box=self._box, zorder=depth)
        self._canvas.add_artist(artist)

    def _mark(self, mark: Mark) -> None:
        x = self.at(mark.edges if isinstance(mark, Bars) else mark.x, 0)
        match mark:
            case Line() | Points():
                y, drawn = self.at(mark.y, 1), appearance(mark, self._figure, self._opaque)
                if isinstance(mark, Line):
                    kept = thinning.of_line(x, y, self._vertices)
                else:
                    # A dot at an axis's end is drawn whole, and one beyond it not at all.
                    inside = np.flatnonzero((abs(x - 0.5) <= 0.5) & (abs(y - 0.5) <= 0.5))
                    kept = inside[thinning.of_points(x[inside], y[inside], self._dots)]
                    drawn.set_clip_on(False)
                drawn.set_data(x[kept], y[kept])
                self._add(drawn)
            case Band():
                lower, upper = (self._edge(x, each) for each in (mark.lower, mark.upper))
                colour = palette.colour(mark.style, self._look)
                if len(outline := np.vstack([lower, upper[::-1]])):
                    self._fills.append((Path(outline), colour, palette.BAND_OPACITY))
            case Bars():
                gap, top = 0.02 * np.diff(x), self.at(mark.heights, 1)
                left, right, foot = x[:-1] + gap, x[1:] - gap, self.at(0 * top, 1).clip(-1)
                corners = np.array([[left, left, right, right], [foot, top, top, foot]]).T
                colour = palette.colour(GUIDE, self._look)
                bars = Path.make_compound_path_from_polys(corners)
                self._fills.append((bars, colour, palette.BAR_OPACITY))
            case Rug():
                x = x[thinning.of_points(x, np.zeros(x.size), self._vertices // 3)]
                ends = np.tile([0, palette.RUG_HEIGHT, np.nan], x.size) + geometry.PADDING
                self._add(Line2D(np.repeat(x, 3), ends, linewidth=THIN / 2, color=_RUG_INK))
            case Handle():
                at = x[mark.index]
                if mark.y is None:
                    self._add(Line2D([at, at], [0, 1], linewidth=_THICK, color=INK))
                else:
                    up = self.at(mark.y[mark.index], 1)
                    self._add(Line2D([at], [up], marker="o", markersize=5, color=INK))
            case Facets():
                full = palette.colour(mark.style, self._look)
                tints = [palette.facet(full, shade) for shade in mark.shades]
                polygons: Any = np.stack([x, self.at(mark.y, 1)], axis=-1)
                self._add(PolyCollection(polygons, color=tints, linewidth=0.5, joinstyle="round"))

    def _edge(self, x: Floats, heights: Floats) -> Floats:
        y = self.at(heights, 1).clip(-1e3, 1e3)
        kept = thinning.of_line(x, y, self._vertices // 3)
        edge = np.column_stack([x[kept], y[kept]])
        return edge[np.isfinite(edge).all(axis=1)]

    def _paint_fills(self) -> None:
        for path, colour, opacity in self._fills:
            tint = palette.blend(colour, opacity) if self._opaque else (colour, opacity)
            self._add(PathPatch(path, facecolor=tint, edgecolor="none"), _FILLS)
        if not self._opaque:
            return
        for behind, front in itertools.combinations(self._fills[:8], 2):
            tint = palette.blend(*front[1:], palette.blend(*behind[1:]))
            self._add(overlap := PathPatch(front[0], facecolor=tint, edgecolor="none"), _FILLS)
            overlap.set_clip_path(behind[0], self._in_axes)
        # Where three overlap, the tint of the last two would hide the edge of the first.
        for path, colour, _ in self._fills if len(self._fills) > 2 else ():
            edge = palette.blend(colour, 0.45)
            self._add(PathPatch(path, fill=False, edgecolor=edge, linewidth=0.25), _FILLS)
