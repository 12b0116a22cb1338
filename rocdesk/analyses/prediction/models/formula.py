"""The model in the user's units, to print and to paste into a computed column."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.prediction.models.findings import term_slices
from rocdesk.analyses.shared.formulas import rounded, sum_text, worded
from rocdesk.arrays import Floats, evenly_spaced
from rocdesk.data.samples.predictors.sample import Predictors
from rocdesk.data.text.formula_syntax import quoted
from rocdesk.models.prediction.logistic import Fit

# Printed numbers give a subject's log odds to within this.
_ACCURACY = 0.002
_MOST_CHECKED = 20_000


@dataclass(frozen=True)
class Formula:
    """`weights` are the intercept and then one for each piece of each predictor."""

    sample: Predictors
    weights: Floats

    def terms(self, spell: Callable[[str], str] = worded) -> list[str]:
        return [
            text for each in self.sample.predictors for text in each.piece_texts(spell(each.name))
        ]

    @property
    def typed(self) -> str:
        return sum_text(self.weights, self.terms(quoted), "*")

    @property
    def in_prose(self) -> str:
        return sum_text(self.weights, self.terms(), "×")


def formula(sample: Predictors, model: Fit) -> Formula:
    """With the fewest digits that suffice."""
    intercept, *_ = in_units = model.in_units
    owners = zip(sample.predictors, term_slices([*sample.predictors]), strict=True)
    exact = np.concatenate([[intercept], *(in_units[1:][own] @ x.basis for x, own in owners)])
    extremes = [*sample.values.argmin(axis=1), *sample.values.argmax(axis=1)]
    values = sample.values[
        :, np.append(evenly_spaced(sample.is_case.size, _MOST_CHECKED), extremes)
    ]
    pieces = [each.pieces(own) for each, own in zip(sample.predictors, values, strict=True)]
    design = np.vstack([np.ones(values.shape[1]), *pieces])
    for digits in range(4, 18):
        if np.abs((rounded(exact, digits) - exact) @ design).max() <= _ACCURACY:
            break
    return Formula(sample, rounded(exact, digits))
