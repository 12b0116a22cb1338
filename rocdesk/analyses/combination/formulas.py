"""The linear scores in the user's units, written as a computed column would take them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.analyses.shared.formulas import rounded, sum_text, worded
from rocdesk.arrays import Floats
from rocdesk.data.text.formula_syntax import quoted
from rocdesk.models.scores.linear_scores import Linear
from rocdesk.models.scores.marker_terms import Terms
from rocdesk.results.formats import exact

# Printed numbers reproduce every subject's score to this share of the scores' spread.
_ACCURACY = 0.002


@dataclass(frozen=True)
class Formulas:
    """`coefficients` has a row for each score: its intercept, then a weight for each of `terms`.

    `worded` are the same terms as a sentence or a table has them, under the columns' labels.
    """

    terms: list[str]
    worded: list[str]
    coefficients: Floats

    def text(self, score: int, in_prose: bool = False) -> str:
        terms, times = (self.worded, "×") if in_prose else (self.terms, "*")
        return sum_text(self.coefficients[score], terms, times)


def _term(text: str, side: float, origin: float, low: float, high: float) -> str:
    text = f"max({text}, {exact(low)})" if np.isfinite(low) else text
    text = f"min({text}, {exact(high)})" if np.isfinite(high) else text
    if side < 0:
        return f"log({exact(origin)} - {text})"
    shift = f" {'-' if origin > 0 else '+'} {exact(abs(origin))}" if origin else ""
    return f"log({text}{shift})" if side else text


def formulas(
    names: Sequence[str], values: Floats, terms: Terms, scores: Sequence[Linear]
) -> Formulas:
    """With the fewest digits that suffice, and only the limits that some subject passes."""
    targets = np.array([each.scores(terms.scores(values)) for each in scores])
    weights = np.array([each.weights for each in scores]) / terms.spreads
    intercepts = np.array([each.intercept for each in scores]) - weights @ terms.centres
    lows = np.where(values.min(axis=0) < terms.lows, terms.lows, -np.inf)
    highs = np.where(values.max(axis=0) > terms.highs, terms.highs, np.inf)
    plain = replace(terms, centres=np.zeros(len(names)), spreads=np.ones(len(names)))
    for digits in range(4, 18):
        coefficients = rounded(np.column_stack([intercepts, weights]), digits)
        origins, low, high = rounded(np.array([terms.origins, lows, highs]), digits)
        printed = replace(plain, origins=origins, lows=low, highs=high).scores(values)
        errors = coefficients[:, :1] + coefficients[:, 1:] @ printed.T - targets
        if (np.abs(errors).max(axis=1) <= _ACCURACY * targets.std(axis=1) + 1e-9).all():
            break
    coefficients[:, 1:] *= np.where(terms.sides < 0, -1, 1)
    parts = list(zip(names, terms.sides, origins, low, high, strict=True))
    typed, in_prose = (
        [_term(spell(name), *rest) for name, *rest in parts] for spell in (quoted, worded)
    )
    return Formulas(typed, in_prose, coefficients)
