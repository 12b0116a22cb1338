"""Sets finished text and figures with another decimal mark. It must be done only once."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rocdesk.results.figures import Axis, Figure, Line, Mark, Panels, Points, Text

MARKS = {"point": ".", "comma": ",", "raised": "·"}
# Not a part of a name, such as PM2.5, nor a version, such as 0.3.0.
_NUMBER = r"(?<![\w.])(?P<number>(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)(?![.]?\d)"


class DecimalMark:
    """`names`, such as "CA 19.9", stay as they are. Thousands are then set apart by a space."""

    def __init__(self, mark: str, names: Iterable[str] = ()) -> None:
        self.mark = mark
        kept = sorted({x for x in names if re.search(r"\d[.,]\d", x)}, key=len, reverse=True)
        self._pattern = re.compile("|".join([*map(re.escape, kept), _NUMBER]))
        self._changes = str.maketrans({",": "\xa0", ".": mark})

    def text(self, text: str) -> str:
        if self.mark == ".":
            return text
        return self._pattern.sub(
            lambda x: x[0].translate(self._changes) if x["number"] else x[0], text
        )

    def figure(self, figure: Figure | Panels) -> Figure | Panels:
        """What is drawn in it. Its caption is text."""
        if isinstance(figure, Panels):
            panels = [self._plot(each) for each in figure.figures]
            return replace(figure, title=self.text(figure.title), figures=panels)
        return self._plot(figure)

    def _plot(self, figure: Figure) -> Figure:
        return replace(
            figure,
            title=self.text(figure.title),
            x=self._axis(figure.x),
            y=self._axis(figure.y),
            marks=[self._mark(each) for each in figure.marks],
            look=replace(figure.look, decimal_mark=self.mark),
        )

    def _axis(self, axis: Axis) -> Axis:
        return replace(
            axis, label=self.text(axis.label), categories=[*map(self.text, axis.categories)]
        )

    def _mark(self, mark: Mark) -> Mark:
        if isinstance(mark, Line | Points):
            return replace(mark, label=self.text(mark.label))
        return replace(mark, text=self.text(mark.text)) if isinstance(mark, Text) else mark
