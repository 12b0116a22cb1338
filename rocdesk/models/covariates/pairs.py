"""The accuracy of the controls' and the cases' distributions at one covariate value.

Each kind of pair gives one value for each draw. Cut-offs are in the user's units.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.resampling.shifted import shifted_measures
from rocdesk.models.core.curves import FPR, INNER_FPR, with_end_heights
from rocdesk.models.core.polygons import corner_cutoffs, polygon_areas, polygon_heights
from rocdesk.models.core.scale import Scale
from rocdesk.models.covariates.shifted import Shifted
from rocdesk.models.mixtures.draws import Mixtures, areas, roc_draws


@dataclass(frozen=True)
class Accuracy:
    """`cutoff` is where `youden` is reached."""

    auc: Floats
    partial_auc: Floats
    youden: Floats
    cutoff: Floats


class Pair(Protocol):
    def auc(self) -> Floats: ...

    def accuracy(self, min_specificity: float) -> Accuracy: ...

    def curve(self) -> tuple[Floats, Floats]:
        """Sensitivities on `INNER_FPR`, a column for each draw, and one cut-off for each row."""

    def rule(self, focus: str, target: float) -> tuple[Floats, Floats]:
        """The cut-off at which the sensitivity or specificity is `target`, and the other rate."""


def _partial_areas(heights: Floats, width: float) -> Floats:
    """Under the straight-line curve through `heights`, up to the false positive rate `width`."""
    steps = np.diff(FPR)
    covered = np.clip((width - FPR[:-1]) / steps, 0, 1)
    ends = steps * covered**2 / 2
    weights = np.append(steps * covered - ends, 0) + np.append(0, ends)
    return np.einsum("p,pd->d", weights, with_end_heights(heights))


@dataclass(frozen=True)
class MixturePair:
    controls: Mixtures
    cases: Mixtures
    scale: Scale
    sign: int

    @cached_property
    def _points(self) -> tuple[Floats, Floats]:
        return roc_draws(self.controls, self.cases, self.sign)

    def auc(self) -> Floats:
        return areas(self.controls, self.cases, self.sign)

    def accuracy(self, min_specificity: float) -> Accuracy:
        heights, scores = self._points
        indices = heights - INNER_FPR[:, None].astype(heights.dtype)
        best = indices.argmax(axis=0), np.arange(len(self.cases))
        partial, youden = _partial_areas(heights, 1 - min_specificity), indices[best].clip(0)
        return Accuracy(self.auc(), partial, youden.astype(float), self.scale.values(scores[best]))

    def curve(self) -> tuple[Floats, Floats]:
        return self._points[0], self.scale.typical(self._points[1])

    def rule(self, focus: str, target: float) -> tuple[Floats, Floats]:
        groups, sign = (self.controls, self.cases), self.sign
        if focus == "sensitivity":  # the same question, with the groups' roles exchanged
            groups, sign = (self.cases, self.controls), -sign
        rates, scores = roc_draws(*groups, sign, np.array([1 - target]))
        return self.scale.values(scores[0]), rates[0].astype(float)


@dataclass(frozen=True)
class PolygonPair:
    """Rates rise from 0 to 1, and `cutoffs` belong to the rows between.

    `tied` has each side's tied value, inside which no rule exists, or NaN where it is continuous.
    """

    fpr: Floats
    sensitivity: Floats
    cutoffs: Floats
    tied: Floats
    sign: int

    @cached_property
    def _heights(self) -> Floats:
        return polygon_heights(self.fpr, self.sensitivity)

    def auc(self) -> Floats:
        return polygon_areas(self.fpr, self.sensitivity)

    def accuracy(self, min_specificity: float) -> Accuracy:
        indices = (self.sensitivity - self.fpr)[1:-1]
        partial = _partial_areas(self._heights, 1 - min_specificity)
        return Accuracy(self.auc(), partial, indices.max(axis=0).clip(0), self._peaks(indices))

    def _peaks(self, indices: Floats) -> Floats:
        """The best corner's cut-off, or between continuous sides that of a parabola's vertex."""
        best, draws = indices.argmax(axis=0), np.arange(indices.shape[1])
        near = (best + np.array([[-1], [0], [1]])).clip(0, len(indices) - 1)
        x, y = self.cutoffs[near], indices[near, draws]
        with np.errstate(divide="ignore", invalid="ignore"):
            before, after = np.diff(y, axis=0) / np.diff(x, axis=0)
            vertex = (x[0] + x[1] + (x[2] - x[0]) * before / (before - after)) / 2
        is_free = np.isnan(self.tied[best]) & np.isnan(self.tied[best + 1]) & np.isfinite(vertex)
        return np.where(is_free, vertex, x[1])

    def curve(self) -> tuple[Floats, Floats]:
        rounded = np.array([float(f"{x:.6g}") for x in self.cutoffs])
        return self._heights, corner_cutoffs(self.fpr[1:-1].mean(axis=1), rounded)

    def rule(self, focus: str, target: float) -> tuple[Floats, Floats]:
        """On a tied side, the corner that reaches the target: perhaps the curve's end."""
        if focus == "specificity":
            rates, wanted, other, corner = self.fpr, 1 - target, self.sensitivity, 0
            side = (rates[1:-1] <= wanted).sum(axis=0)
        else:
            rates, wanted, other, corner = self.sensitivity, target, 1 - self.fpr, 1
            side = (rates[1:-1] < wanted).sum(axis=0)
        ends = side + np.array([[0], [1]]), np.arange(side.size)
        low, high = rates[ends]
        along = np.where(
            np.isnan(self.tied[side]), (wanted - low) / (high - low).clip(1e-300), corner
        )
        nobody = np.nextafter(self.cutoffs[0], self.sign * np.inf)
        everybody = self.cutoffs[-1] if np.isnan(self.tied[-1]) else self.tied[-1]
        cutoffs = np.concatenate([[nobody], self.cutoffs, [everybody]])[ends[0]]
        weights = np.array([1 - along, along])
        return (weights * cutoffs).sum(axis=0), (weights * other[ends]).sum(axis=0)


@dataclass(frozen=True)
class ShiftedPair:
    """`control_means` and `case_means` are the groups' `means` at this covariate value."""

    controls: Shifted
    cases: Shifted
    control_means: Floats
    case_means: Floats
    scale: Scale

    def _values(self, oriented: Floats) -> Floats:
        return self.scale.values(self.cases.sign * oriented)

    def _measures(self, min_specificity: float) -> Floats:
        controls, cases = self.controls, self.cases
        return shifted_measures(
            controls.errors, controls.spans, controls.smooth, cases.errors, cases.spans,
            cases.smooth, self.case_means - self.control_means, cases.tie, 1.0 - min_specificity,
        )  # fmt: skip

    def auc(self) -> Floats:
        return self._measures(0.0)[0].clip(0, 1)

    def accuracy(self, min_specificity: float) -> Accuracy:
        """The resamples' Youden indices are centred on the estimate less its optimism (Efron,
        1983).

        That is how much better a resample's cut-off does in it than in the sample.
        """
        auc, partial, youden, errors = self._measures(min_specificity)
        cutoffs = self.control_means + errors
        specificities, missed = (
            group[:1].shares(cutoffs[None, 1:], means[0] + group.tie)[0]
            for group, means in ((self.controls, self.control_means), (self.cases, self.case_means))
        )
        optimism = youden[1:].mean() - (specificities - missed).mean()
        youden[1:] += youden[0] - optimism - youden[1:].mean()
        return Accuracy(auc.clip(0, 1), partial, youden.clip(0, 1), self._values(cutoffs))

    def _at_specificities(self, rising: Floats) -> tuple[Floats, Floats]:
        cutoffs = self.control_means + self.controls.quantiles(rising)
        heights = 1 - self.cases.shares(cutoffs.T, self.case_means - self.cases.tie).T
        if self.cases.tie:  # a subject at the cut-off is positive, so it must lie past the tie
            beyond = np.minimum(
                self.controls.next_above(cutoffs, self.control_means),
                self.cases.next_above(cutoffs, self.case_means),
            )
            cutoffs = np.where(beyond < np.inf, beyond, cutoffs + self.cases.tie)
        return cutoffs, heights

    def curve(self) -> tuple[Floats, Floats]:
        cutoffs, heights = self._at_specificities(1 - INNER_FPR[::-1])
        return np.ascontiguousarray(heights[::-1], np.float32), self._values(cutoffs[::-1, 0])

    def rule(self, focus: str, target: float) -> tuple[Floats, Floats]:
        if focus == "specificity":
            cutoffs, rates = self._at_specificities(np.array([target]))
        else:
            cutoffs = self.case_means + self.cases.quantiles(np.array([1 - target]), upwards=True)
            rates = self.controls.shares(cutoffs.T, self.control_means + self.cases.tie).T
        return self._values(cutoffs[0]), rates[0]
