"""Places axes and text on a page, in points from its top left.

matplotlib's own layout draws a figure several times, and cannot wrap a label or tell the height.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from matplotlib.ticker import MaxNLocator

from rocdesk.errors import InputError
from rocdesk.report.figures.fonts import Type
from rocdesk.results import geometry, palette
from rocdesk.results.figures import LETTERS, Figure, Panels, Points

TICK, GAP, _EDGE = 3.0, 2.5, 2.0
# A legend's sample of a line, and the space after it and between columns, in font sizes.
SAMPLE, AFTER_SAMPLE, BETWEEN_COLUMNS = 2.6, 0.6, 1.4
_ASPECT, _TALLEST_PLOT, _SMALLEST_PLOT = 0.72, 230, 30
_SQUARE_BELOW = 115  # a narrow panel needs its height for the axis's label


@dataclass(frozen=True)
class Key:
    """The legend of `figure`, with its labels wrapped."""

    figure: Figure
    type: Type
    labels: Sequence[str]
    columns: int
    entry_width: float

    @classmethod
    def within(cls, width: float, figure: Figure, kind: Type, spread: bool) -> "Key":
        """In one column, or `spread` over as many as fit."""
        sample, between = (SAMPLE + AFTER_SAMPLE) * kind.size, BETWEEN_COLUMNS * kind.size
        labels = [kind.wrapped(mark.label, width - sample - between) for mark in figure.named]
        entry = sample + between + max(map(kind.width, labels), default=0)
        columns = max(1, min(len(labels), int((width + between) // entry))) if spread else 1
        return cls(figure, kind, labels, columns, entry)

    @property
    def height(self) -> float:
        columns = np.array_split(list(map(self.type.height, self.labels)), self.columns)
        return max(float((each + 0.2 * self.type.size).sum()) for each in columns)


@dataclass
class Plot:
    """A figure with its text wrapped to fit. `box` is its axes' left, top, width and height."""

    figure: Figure
    type: Type
    title: str = ""
    labels: tuple[str, str] = ("", "")
    ticks: tuple[dict[float, str], dict[float, str]] = field(default_factory=lambda: ({}, {}))
    key: Key | None = None
    key_place: str = ""
    box: tuple[float, float, float, float] = (0, 0, 0, 0)
    title_top: float = 0

    def fit(self, width: float, height: float, cell: float, titled: bool) -> None:
        """Choose ticks and line breaks for axes of about this size."""
        figure, kind = self.figure, self.type
        self.title = kind.wrapped(figure.title, width, bold=True) if titled else ""
        x, y = (
            "" if axis.hidden else kind.wrapped(axis.label, room)
            for axis, room in ((figure.x, width), (figure.y, height))
        )
        self.labels = x, y
        self.ticks = self._ticks(0, width, cell), self._ticks(1, height, cell)
        if figure.named:
            inside = Key.within(width, figure, kind, spread=False)
            # One that reached past the diagonal would cover a ROC curve.
            is_large = inside.entry_width / width + inside.height / height > 1
            self.key_place = "above" if is_large and not figure.look.legend else figure.legend
            self.key = Key.within(width, figure, kind, spread=self.key_place == "above")

    def _ticks(self, side: int, length: float, cell: float) -> dict[float, str]:
        axis, kind = (self.figure.x, self.figure.y)[side], self.type
        low, high = sorted(geometry.view(self.figure, side))
        if axis.hidden:
            return {}
        if axis.categories:
            room = 0.36 * cell if side else 0.95 * length / (high - low)
            names = enumerate(axis.categories)
            return {i: kind.wrapped(name, room) for i, name in names if low <= i <= high}
        for most in (7, 5, 4, 3, 2):
            numbers = _numbers(low, high, most, axis.log, axis.percent).items()
            ticks = {x: text.replace(".", self.figure.look.decimal_mark) for x, text in numbers}
            sizes = np.array([kind.line if side else kind.width(each) for each in ticks.values()])
            gaps = np.diff([*ticks]) * length / (high - low) - (sizes[1:] + sizes[:-1]) / 2
            if (gaps >= 0.5 * kind.size).all():
                break
        return ticks

    @property
    def left(self) -> float:
        numbers = max(map(self.type.width, self.ticks[1].values()), default=0)
        return _EDGE + _stack(numbers and TICK + numbers + GAP, self.type.height(self.labels[1]))

    @property
    def bottom(self) -> float:
        numbers = max(map(self.type.height, self.ticks[0].values()), default=0)
        return _EDGE + _stack(numbers and TICK + numbers, self.type.height(self.labels[0]))

    @property
    def right(self) -> float:
        return _EDGE + max(map(self.type.width, self.ticks[0].values()), default=0) / 2

    @property
    def top(self) -> float:
        strip = self.key.height if self.key and self.key_place == "above" else 0
        return _EDGE + max(_stack(self.type.height(self.title), strip), self.type.size / 2)

    def natural_height(self, width: float) -> float:
        if self.figure.square or self.figure.aspect:
            return width * (self.figure.aspect or 1)
        names, marks = self.figure.y.categories, self.figure.marks
        # A forest plot has a line of text for each row; a dot plot needs room for its clouds.
        if names and not any(isinstance(m, Points) and m.x.size > len(names) for m in marks):
            row = max(map(self.type.height, self.ticks[1].values()), default=0) + self.type.size
            return row * (len(names) + 1.5)
        return max(min(_ASPECT * width, _TALLEST_PLOT), min(width, _SQUARE_BELOW))


def _stack(*sizes: float) -> float:
    return sum(size + GAP for size in sizes if size)


def _numbers(low: float, high: float, most: int, log: bool, percent: bool) -> dict[float, str]:
    if log and (places := geometry.log_ticks(low, high)):
        stride = math.ceil(len(places) / (most + 1))
        return {place: geometry.log_label(place, percent) for place in places[::stride]}
    low, high = (10**low, 10**high) if log else (low, high)
    values = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    scale = 100 if percent else 1
    digits = -math.floor(math.log10((values[1] - values[0]) * scale) + 1e-6)
    style = f"z.{max(digits, 0)}f" if -7 < digits < 6 else "z.10g"
    return {
        math.log10(value) if log else value: format(value * scale, style).replace("-", "−")
        for value in values
        if low <= value <= high
    }


@dataclass(frozen=True)
class Page:
    """`title` is over all panels. `key` is under them, after the letters of those it is for."""

    width: float
    height: float
    plots: Sequence[Plot]
    title: str
    key: Key | None
    key_letters: str


def _share_legend(plots: Sequence[Plot], width: float) -> tuple[Key | None, str]:
    """Takes from the panels an automatic legend that several have alike, to be drawn once."""
    alike: dict[object, list[int]] = {}
    for index, plot in enumerate(plots):
        look = plot.figure.look
        entries = tuple(
            (type(m), m.label, palette.colour(m.style, look), m.style, look.dashes.get(m.style))
            for m in plot.figure.named
        )
        if entries and not look.legend:
            alike.setdefault(entries, []).append(index)
    sharing = max(alike.values(), key=len, default=[])
    if len(sharing) < 2:
        return None, ""
    first = plots[sharing[0]]
    letters = f"({', '.join(LETTERS[i] for i in sharing)})" if len(sharing) < len(plots) else ""
    room = width - first.type.width(letters, bold=True) - 2 * first.type.size
    key = Key.within(room, first.figure, first.type, spread=True)
    for plot in (plots[index] for index in sharing):
        plot.figure = replace(plot.figure, look=replace(plot.figure.look, legend="none"))
    return key, letters


def lay_out(drawing: Figure | Panels, width: float, titled: bool, height: float = 0) -> Page:
    """All panels have the same margins at their sides, so that their axes line up."""
    figures, columns, title = [drawing], 1, ""
    if isinstance(drawing, Panels):
        figures, title = [*drawing.figures], drawing.title if titled else ""
        columns, titled = min(drawing.columns, len(figures)), True
    plots = [
        Plot(
            each,
            Type.for_texts(each.look.font, each.look.font_size, [title, each.title, *each.texts]),
        )
        for each in figures
        if isinstance(each, Figure)
    ]
    if not plots:
        raise InputError("The figure has nothing to draw.")
    kind = plots[0].type
    title = kind.wrapped(title, width - 2 * _EDGE, bold=True)
    rows = [plots[start : start + columns] for start in range(0, len(plots), columns)]
    heading, gutter = _stack(kind.height(title)) * 1.3, kind.size * 0.6
    key, letters = _share_legend(plots, width)
    footer = key.height + gutter if key else 0
    cell = (width - gutter * (columns - 1)) / columns
    across, heights = 0.85 * cell, [0.7 * cell] * len(rows)
    # Margins depend on line breaks, and those on the margins. Only shrinking makes that settle.
    for attempt in range(4):
        for row, tall in zip(rows, heights, strict=True):
            for plot in row:
                plot.fit(
                    min(across, tall) if attempt and plot.figure.square else across,
                    tall,
                    cell,
                    titled,
                )
        left = max(plot.left for plot in plots)
        room = cell - left - max(plot.right for plot in plots)
        across = min(room, across) if attempt > 1 else room
        heights = [max(plot.natural_height(across) for plot in row) for row in rows]
        margins = [(max(p.top for p in row), max(p.bottom for p in row)) for row in rows]
        text = heading + footer + sum(map(sum, margins)) + gutter * (len(rows) - 1)
        if height:
            heights = [each * (height - text) / (sum(heights) or 1) for each in heights]
        if across < _SMALLEST_PLOT or (height and min(heights) < _SMALLEST_PLOT):
            raise InputError(
                "At this size the text leaves no room for the plot. Make the figure larger, or "
                "its font smaller."
            )
    top = heading
    for row, tall, (above, below) in zip(rows, heights, margins, strict=True):
        for column, plot in enumerate(row):
            size = (min(across, tall),) * 2 if plot.figure.square else (across, tall)
            start = column * (cell + gutter) + left + (across - size[0]) / 2
            plot.box, plot.title_top = (start, top + above, *size), top + _EDGE
        top += above + tall + below + gutter
    return Page(width, top - gutter + footer, plots, title, key, letters)
