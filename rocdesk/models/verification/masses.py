"""How much each subject counts towards each class, so that all who were tested are represented.

Within categories this is Begg and Greenes's (1983) correction. Otherwise it is one of the four
estimators of Alonzo and Pepe (2005), which To Duc et al. (2016) extend to three classes.
"""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import ndtri, xlogy

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples import splines
from rocdesk.data.samples.partly_verified.predictors import Predictor, alike
from rocdesk.data.samples.partly_verified.sample import UNVERIFIED, PartlyVerified
from rocdesk.data.table.cells import Flags
from rocdesk.models.core.outcomes import effective_size
from rocdesk.models.verification import multinomial

_KNOTS = 4
_LEAST_CHANCE = 1e-6


def _linear(predictor: Predictor) -> Floats:
    """A row for each term, and a column for each step."""
    if predictor.categories:
        return np.eye(predictor.size)[np.unique(predictor.steps)[1:]]
    values = (predictor.lowest + predictor.highest) / 2
    low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
    return (values[None] - middle) / (high - low or 1)


def _curves(predictor: Predictor) -> list[Floats]:
    """What may be added to the line: the normal score, or a restricted cubic spline of it."""
    if predictor.categories or predictor.size <= _KNOTS + 1:
        return []
    counts = np.bincount(predictor.steps)
    scores = ndtri((counts.cumsum() - counts / 2) / counts.sum())
    if (knots := splines.knots_of(scores[predictor.steps], _KNOTS)).size < 3:
        return [scores[None]]
    return [scores[None], splines.basis(knots) @ splines.pieces(scores, knots)]


def _threshold(predictor: Predictor, is_verified: Flags) -> Floats:
    """A jump at the step that best divides the verified from the others."""
    tested, verified = (np.bincount(predictor.steps, x).cumsum() for x in (None, is_verified))
    n, k = (np.array([x[:-1], x[-1] - x[:-1]]) for x in (tested, verified))
    heights = (xlogy(k, k) + xlogy(n - k, n - k) - xlogy(n, n)).sum(axis=0)
    return 1.0 * (np.arange(predictor.size) > heights.argmax())[None]


@dataclass(frozen=True)
class Regression:
    """Of `classes` on `terms`, in the cells that are `used`. `curved` names markers."""

    terms: Floats
    classes: Integers
    used: Integers
    coefficients: Floats
    penalty: float = 0.0
    height: float = -np.inf
    curved: tuple[str, ...] = ()

    def _fit(self, weights: Floats) -> tuple[Floats, Floats]:
        own = self.terms[:, self.used], self.classes[self.used], weights[:, self.used]
        return multinomial.fit(*own, self.coefficients)

    def chances(self, weights: Floats) -> Floats:
        """In every cell, refitted under each row of `weights`."""
        return multinomial.chances(self._fit(weights)[0], self.terms)

    def with_terms(
        self, terms: Floats, counts: Floats, marker: str = "", chosen: int = 0
    ) -> "Regression":
        """Fitted with these too. BIC's `penalty` also counts what was `chosen` to make them."""
        start = np.pad(self.coefficients, ((0, 0), (0, len(terms))))
        wider = replace(self, terms=np.vstack([self.terms, terms]), coefficients=start)
        (found,), (height,) = wider._fit(counts[None])
        penalty = self.penalty + (len(found) * len(terms) + chosen) * np.log(
            counts[self.used].sum()
        )
        curved = (*self.curved, marker) if marker else self.curved
        return replace(wider, coefficients=found, penalty=penalty, height=height, curved=curved)


def _regression(
    sample: PartlyVerified[Any], first: Integers, classes: Integers, counts: Floats, jumps: bool
) -> Regression:
    """Linear in each predictor, with a curve in a marker where BIC prefers that.

    If it `jumps`, a threshold competes too. A curve that imitates one overshoots in the tails, and
    gives a subject there an enormous weight.
    """
    used, start = np.flatnonzero(classes != UNVERIFIED), np.zeros((classes.max(), 1))
    lines = np.vstack([_linear(each)[:, each.steps[first]] for each in sample.predictors])
    model = Regression(np.ones((1, first.size)), classes, used, start).with_terms(lines, counts)
    for each in sample.markers:
        steps = each.steps[first]
        rivals = [model.with_terms(x[:, steps], counts, each.name) for x in _curves(each)]
        if jumps and not each.categories and each.size > 2:
            jump = _threshold(each, sample.classes != UNVERIFIED)
            rivals.append(model.with_terms(jump[:, steps], counts, each.name, chosen=1))
        model = min([model, *rivals], key=lambda rival: rival.penalty - 2 * rival.height)
    return model


def _by_status(sample: PartlyVerified[Any]) -> Floats | None:
    """Each class's effective size, if each was sampled at rates of its own."""
    if sample.weights is None or sample.not_verified:
        return None
    weights = [sample.weights[sample.classes == each] for each in range(sample.size)]
    if any(max(x.min(), y.min()) <= min(x.max(), y.max()) for x, y in combinations(weights, 2)):
        return None
    return np.array([*map(effective_size, weights)])


class Cells:
    """The subjects, with those who are alike as one cell. `first` is a subject of each.

    `kind` is "weights", "strata" or the estimator's name. `verified` counts each class.
    """

    def __init__(self, sample: PartlyVerified[Any], method: str) -> None:
        predictors, weights = sample.predictors, sample.weights
        _, strata, _ = alike(each.steps for each in predictors)
        by_weight = [] if weights is None else [np.unique(weights, return_inverse=True)[1]]
        self.first, _, counts = alike([strata, sample.classes, *by_weight])
        self.counts, classes = counts.astype(float), sample.classes[self.first]
        self.is_verified = classes != UNVERIFIED
        self._seen = np.equal.outer(np.arange(classes.max() + 1), classes)
        self.verified = self._seen @ self.counts
        self._strata, self.sizes_by_status = strata[self.first], _by_status(sample)
        self.stand_for = np.ones(counts.size) if weights is None else weights[self.first]
        are_few = all(each.has_few_steps for each in predictors)
        self.disease: Regression | None = None
        self.selection: Regression | None = None
        if weights is not None or self.is_verified.all():
            self.kind = "weights"
        elif are_few and np.bincount(self._strata, self.is_verified).all():
            self.kind = "strata"
        else:
            self.kind = method
            if method != "inverse-weights":
                self.disease = _regression(sample, self.first, classes, self.counts, False)
            if method in ("inverse-weights", "doubly-robust"):
                outcome = self.is_verified.astype(int)
                self.selection = _regression(sample, self.first, outcome, self.counts, True)

    def inverse_chances(self, counts: Floats) -> Floats:
        """For how many subjects each verified one stands, under each row of `counts`."""
        if self.selection:
            return self.is_verified / self.selection.chances(counts)[:, 1].clip(min=_LEAST_CHANCE)
        if self.kind != "strata":
            return self.is_verified * self.stand_for[None]
        starts = np.flatnonzero(np.diff(self._strata, prepend=-1))
        tested, verified = (
            np.add.reduceat(x, starts, 1) for x in (counts, counts * self.is_verified)
        )
        return self.is_verified * (tested / verified)[:, self._strata]

    def masses(self, counts: Floats) -> Floats:
        """Of one subject, by row of counts, class and cell. Doubly robust ones may be below 0."""
        expected = self.disease.chances(counts) if self.disease else np.zeros(1)
        if self.kind == "full-imputation":
            return expected
        return expected + self.inverse_chances(counts)[:, None] * (self._seen - expected)
