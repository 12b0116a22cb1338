"""Figures as descriptions that any renderer can draw.

A mark's `style` picks a colour and a dash pattern together, so that lines differ in greyscale
too. `GUIDE` is the style of reference lines and of raw data behind a fit.
"""

import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rocdesk.arrays import Floats

GUIDE = -1
FONT_SIZE = 8.0
LOG_SCALE = " (log scale)"
LETTERS = string.ascii_lowercase


@dataclass(frozen=True)
class Axis:
    """`categories` name the positions 0, 1, 2 and so on, in place of numbers.

    A `hidden` axis is not drawn, as for a projection that brings its own. `percent` changes the
    numbers along the axis only: marks and `limits` stay proportions.
    """

    label: str
    limits: tuple[float, float] | None = None
    log: bool = False
    categories: Sequence[str] = ()
    hidden: bool = False
    percent: bool = False

    def in_percent(self) -> "Axis":
        if self.percent:
            return self
        label = "100" + self.label[1:] if self.label.startswith("1 − ") else self.label
        return replace(self, label=f"{label} (%)", percent=True)


@dataclass(frozen=True)
class Plotted:
    """A mark whose numbers a workbook can list.

    It does so unasked only if the mark `is_summary`: if none of its points stands at a subject's
    own value, as those of a scatter plot or the steps of an empirical distribution do.
    """

    is_summary: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Line(Plotted):
    """On a ROC curve, `cutoffs` has a row for each point, as in `models.core.curves.Roc`, and
    `rule` words them, such as "x ≥". `levels` are an ordered marker's categories and their values.

    `label` names the curve for good. The legend shows `legend` in its place, if there is one, with
    `fields` such as {auc} filled in.
    """

    x: Floats
    y: Floats
    label: str = ""
    style: int = 0
    thin: bool = False
    cutoffs: Floats | None = None
    rule: str = ""
    levels: Sequence[tuple[str, float]] = ()
    legend: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Band(Plotted):
    x: Floats
    lower: Floats
    upper: Floats
    style: int = 0


@dataclass(frozen=True)
class Points(Plotted):
    x: Floats
    y: Floats
    label: str = ""
    style: int = 0
    large: bool = False


@dataclass(frozen=True)
class Bars(Plotted):
    edges: Floats
    heights: Floats


@dataclass(frozen=True)
class Rug:
    x: Floats


@dataclass(frozen=True)
class Handle:
    """A dot, or without `y` an upright line, at position `index` of the `Stepper` named `control`.

    `x` and `y` hold every position, so that it can be dragged to the nearest.
    """

    control: str
    index: int
    x: Floats
    y: Floats | None = None


@dataclass(frozen=True)
class Facets:
    """Filled polygons, one for each row of `x` and `y`, later ones in front.

    `shades` run from 0, the lightest tint of the style's colour, to 1, the colour itself.
    """

    x: Floats
    y: Floats
    shades: Floats
    style: int = 0


@dataclass(frozen=True)
class Text:
    """Centred on its place, and turned anticlockwise by `angle` degrees."""

    x: float
    y: float
    text: str
    angle: float = 0.0


Mark = Line | Band | Points | Bars | Rug | Handle | Facets | Text


def summaries(marks: Iterable[Mark]) -> list[Mark]:
    """The marks, declared to hold no subject's own value."""
    return [replace(mark, is_summary=True) if isinstance(mark, Plotted) else mark for mark in marks]


@dataclass(frozen=True)
class Look:
    """The user's choices, which no analysis sets. `results.palette` names the possible values.

    `colours`, `dashes` and `widths` are by style; a width is a multiple of the usual one.
    `font_size` is in points, on paper.
    """

    legend: str = ""
    colours: Mapping[int, str] = field(default_factory=dict)
    dashes: Mapping[int, str] = field(default_factory=dict)
    font: str = ""
    font_size: float = FONT_SIZE
    greyscale: bool = False
    widths: Mapping[int, float] = field(default_factory=dict)
    decimal_mark: str = "."


@dataclass(frozen=True)
class Figure:
    """Marks are drawn in order. `key` stays the same when an analysis is rerun.

    `about_bands` and `about_range` follow the caption while the bands show and the horizontal axis
    keeps its range. A `hint` is for the screen alone. `qualifier` is what sets the figure apart
    from others of its kind in the result, such as "age = 40". With an `aspect`, that is the
    height of the printed plot over its width.
    """

    key: str
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    caption: str = ""
    square: bool = False
    look: Look = field(default_factory=Look)
    about_bands: str = ""
    about_range: str = ""
    hint: str = ""
    qualifier: str = ""
    aspect: float = 0.0

    @property
    def full_caption(self) -> str:
        return " ".join(filter(None, (self.caption, self.about_bands, self.about_range)))

    @property
    def named(self) -> list[Line | Points]:
        """The marks that the legend lists."""
        if self.look.legend == "none":
            return []
        return [mark for mark in self.marks if isinstance(mark, Line | Points) and mark.label]

    @property
    def texts(self) -> list[str]:
        """All that is written in the picture, but for its title and numbers."""
        return [
            *(text for axis in (self.x, self.y) for text in (axis.label, *axis.categories)),
            *(mark.label for mark in self.named),
            *(mark.text for mark in self.marks if isinstance(mark, Text)),
        ]

    @property
    def legend(self) -> str:
        """A ROC plot has a free corner; any other gets a strip above its axes."""
        return self.look.legend or ("lower right" if self.square else "above")


@dataclass(frozen=True)
class Panels:
    """Figures in rows of `columns`, whose titles begin with their letters."""

    title: str
    figures: Sequence[Figure]
    columns: int
    caption: str = ""

    @property
    def full_caption(self) -> str:
        return self.caption
