"""The Q–Q plot."""

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.results.figures import GUIDE, Axis, Band, Figure, Line, Mark, Points


def quantile_figure(
    key: str,
    title: str,
    axes: tuple[Axis, Axis],
    expected: Floats,
    observed: Floats,
    limits: tuple[Floats, Floats] | None = None,
) -> Figure:
    """Rising `observed` values against those that a model expects, within any `limits`."""
    ends = np.array([min(expected[0], observed[0]), max(expected[-1], observed[-1])])
    marks: list[Mark] = [Line(ends, ends, style=GUIDE, thin=True), Points(expected, observed)]
    caption = "If the model is right, the points scatter about the line."
    if limits is None:
        return Figure(key, title, *axes, marks, caption)
    band, about_band = Band(expected, *limits, GUIDE), "Nearly all should lie in the shaded area."
    return Figure(key, title, *axes, [band, *marks], caption, about_bands=about_band)
