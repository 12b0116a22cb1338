"""How one column enters a risk model: as it is, by its logarithm, as a curve or as categories."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples import splines
from rocdesk.data.table.column import Column
from rocdesk.data.text.numbers import category_key
from rocdesk.results import vocabulary
from rocdesk.results.formats import exact, general

Form = Literal["linear", "log", "spline", "category"]


class Contrast(NamedTuple):
    """A difference between two subjects' terms. `key` is for JSON, and `label` for readers."""

    key: str
    label: str
    weights: Floats


@dataclass(frozen=True)
class Predictor:
    """A category's value indexes `levels`. `landmarks` are its 2.5th, 25th, 50th, 75th and 97.5th
    percentiles, rounded. A straight line's odds ratio is for a rise of `step`.
    """

    name: str
    form: Form
    levels: Sequence[str] = ()
    knots: Floats = field(default_factory=lambda: np.zeros(0))
    landmarks: Floats = field(default_factory=lambda: np.zeros(0))
    step: float = 1.0

    @property
    def basis(self) -> Floats:
        """A row for each term, with its weight of each of the `pieces`."""
        if self.form == "spline":
            return splines.basis(self.knots)
        return np.eye(max(len(self.levels) - 1, 1))

    def pieces(self, values: Floats) -> Floats:
        """What a formula adds up, a row each."""
        match self.form:
            case "category":
                return (values == np.arange(1, len(self.levels))[:, None]).astype(float)
            case "spline":
                return splines.pieces(values, self.knots)
        return (np.log(values) if self.form == "log" else values)[None]

    def terms(self, values: Floats) -> Floats:
        # Subject by subject, so that equal values give equal terms to the last digit.
        pieces = self.pieces(values)
        if self.form != "spline":
            return pieces
        return np.array([(row[:, None] * pieces).sum(axis=0) for row in self.basis])

    def piece_texts(self, name: str) -> list[str]:
        """As a formula writes them, with the column spelt as `name`."""
        match self.form:
            case "category":
                texts = (level.replace('"', '""') for level in self.levels[1:])
                return [f'({name} = "{text}")' for text in texts]
            case "spline":
                shifts = (f"{'-+'[x < 0]} {exact(abs(x))}" for x in self.knots.tolist())
                return [name, *(f"max({name} {shift}, 0)^3" for shift in shifts)]
        return [f"log({name})" if self.form == "log" else name]

    def contrasts(self) -> list[Contrast]:
        """Those whose odds ratios are reported."""
        name, label = self.name, vocabulary.label(self.name)
        match self.form:
            case "category":
                first, *others = self.levels
                return [
                    Contrast(
                        f"{name}={x}" if others[1:] else name, f"{label}, {x} against {first}", row
                    )
                    for x, row in zip(others, self.basis, strict=True)
                ]
            case "log":
                return [Contrast(f"{name},doubling", f"{label}, per doubling", np.log([2]))]
            case "spline":
                ends = self.landmarks[[1, 3] if self.landmarks[1] < self.landmarks[3] else [0, 4]]
                low, high = map(exact, ends)
                text = f"{label}, {high} against {vocabulary.with_unit(low, name)}"
                return [Contrast(f"{name},quartiles", text, np.diff(self.terms(ends))[:, 0])]
        key = name if self.step == 1 else f"{name},per={exact(self.step)}"
        amount = vocabulary.with_unit(exact(self.step), name)
        return [
            Contrast(
                key, f"{label}, per {'unit' if amount == '1' else amount}", np.array([self.step])
            )
        ]

    def values_in(self, column: Column) -> Floats:
        """NaN wherever a cell is empty, or the model has no term for it."""
        if self.form == "category":
            codes, names = column.categories
            places = {category_key(level): place for place, level in enumerate(self.levels)}
            return np.array([*(places.get(category_key(x), np.nan) for x in names), np.nan])[codes]
        values = column.numbers
        return np.where(
            np.isfinite(values) & (values > 0 if self.form == "log" else True), values, np.nan
        )


def rounded(points: Floats) -> Floats:
    """To two digits of their range, or more finely if that would join some."""
    for digits in range(2, 16):
        unit = math.floor(math.log10(np.ptp(points) or 1)) - digits + 1
        near = np.array([float(general(round(x, -unit), 15)) for x in points.tolist()])
        if np.unique(near).size == np.unique(points).size:
            break
    return near


def usual_step(values: Floats) -> float:
    """The power of ten that fits into the interquartile range."""
    low, high = np.quantile(values, [0.25, 0.75])
    return float(f"1e{math.floor(math.log10(high - low or np.ptp(values)) + 1e-9)}")
