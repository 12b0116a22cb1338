"""What a fitted regression says at given covariate values."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.mixtures.functionals import mixture_cdfs
from rocdesk.kernels.mixtures.state import MEAN, WEIGHT
from rocdesk.models.core.curves import (
    FPR,
    INNER_FPR,
    Distribution,
    Grid,
    Roc,
    closed_roc,
    posterior_curve,
    with_end_heights,
)
from rocdesk.models.core.polygons import corner_cutoffs, polygon_areas, polygon_heights
from rocdesk.models.core.scale import Scale
from rocdesk.models.covariates.design import Term
from rocdesk.models.covariates.regression import Point, subject_at
from rocdesk.models.mixtures.censored_ties import Ties
from rocdesk.models.mixtures.draws import (
    Mixtures,
    areas,
    posterior_distribution,
    roc_draws,
    summarise_roc,
)


@dataclass(frozen=True)
class Accuracy:
    """One value for each draw. `cutoff`, in the user's units, is where `youden` is reached."""

    auc: Floats
    partial_auc: Floats
    youden: Floats
    cutoff: Floats


def _partial_area_weights(width: float) -> Floats:
    """Weights on `FPR` that integrate the straight-line curve from 0 to `width`."""
    steps = np.diff(FPR)
    covered = np.clip((width - FPR[:-1]) / steps, 0, 1)
    ends = steps * covered**2 / 2
    return np.append(steps * covered - ends, 0) + np.append(0, ends)


@dataclass(frozen=True)
class Conditional:
    """Both groups' draws and designs. No method uses the thread pool, so any may run in it."""

    draws: Sequence[Mixtures]
    terms: Sequence[Sequence[Term]]
    scale: Scale
    sign: int
    ties: Ties | None

    def thinned(self, most: int) -> "Conditional":
        return replace(self, draws=[group.thinned(most) for group in self.draws])

    def _at(self, point: Point) -> list[Mixtures]:
        designs = subject_at(self.terms, point)
        return [group.at(design) for group, design in zip(self.draws, designs, strict=True)]

    def auc(self, point: Point) -> Floats:
        controls, cases = self._at(point)
        return (self.ties.areas if self.ties else areas)(controls, cases, self.sign)

    def accuracy(self, point: Point, min_specificity: float, level: float) -> tuple[Accuracy, Roc]:
        controls, cases = self._at(point)
        if self.ties:
            fpr, rates = (self.ties.rates(group, self.sign) for group in (controls, cases))
            auc, heights = polygon_areas(fpr, rates), polygon_heights(fpr, rates)
            indices, options = (rates - fpr)[1:-1], self.ties.cutoffs(self.scale, self.sign)
            cutoff = options[indices.argmax(axis=0)]
            rounded = np.array([float(f"{x:.6g}") for x in options])
            shown = corner_cutoffs(fpr[1:-1].mean(axis=1), rounded)
            roc = closed_roc(posterior_curve(INNER_FPR, heights, level), shown)
        else:
            heights, scores = roc_draws(controls, cases, self.sign)
            auc, indices = areas(controls, cases, self.sign), heights - INNER_FPR[:, None]
            cutoff = self.scale.values(scores[indices.argmax(axis=0), np.arange(len(cases))])
            roc = summarise_roc(heights, scores, self.scale, level)
        weights = _partial_area_weights(1 - min_specificity)
        partial = np.einsum("p,pd->d", weights, with_end_heights(heights))
        return Accuracy(auc, partial, indices.max(axis=0).clip(0), cutoff), roc

    def distributions(self, point: Point, grid: Grid, level: float) -> list[Distribution]:
        x = grid.values
        scores = self.ties.thresholds(x, self.scale) if self.ties else self.scale.scores(x)
        return [posterior_distribution(group, scores, grid, level) for group in self._at(point)]

    def means(self, point: Point, group: int, scores: Floats) -> Floats:
        """Each draw's mean in the user's units; `scores` are the observed ones of both groups.

        Under a bent scale the prior's tails make the mean infinite, so values are capped at one
        standard deviation beyond the observed range.
        """
        draws = self.draws[group].at(subject_at(self.terms, point)[group])
        if not self.scale.bent and not self.ties:
            products = draws.atoms[:, WEIGHT] * draws.atoms[:, MEAN]
            return replace(self.scale, fence=np.inf).values(
                np.add.reduceat(products, draws.spans[:, 0])
            )
        low, high = (
            max(scores.min() - 1, -self.scale.fence),
            min(scores.max() + 1, self.scale.fence),
        )
        edges = self.ties.edges if self.ties else np.linspace(low, high, 64)
        masses = np.diff(mixture_cdfs(draws.atoms, draws.spans, edges), axis=0, prepend=0, append=1)
        middles = np.concatenate(
            [
                [min(low, edges[0] - 1e-9)],
                (edges[:-1] + edges[1:]) / 2,
                [max(high, edges[-1] + 1e-9)],
            ]
        )
        values = (
            self.ties.observed(middles, self.scale) if self.ties else self.scale.values(middles)
        )
        return np.einsum("x,xd->d", values, masses)

    def state(self) -> dict[str, Any]:
        """Arrays and JSON values from which `restored` rebuilds this."""
        state: dict[str, Any] = {
            "terms": [[asdict(term) for term in group] for group in self.terms],
            "scale": self.scale.plain(),
            "sign": self.sign,
        }
        for index, group in enumerate(self.draws):
            state |= {f"atoms{index}": group.atoms, f"spans{index}": group.spans}
        return state | {
            f"ties_{name}": x for name, x in (asdict(self.ties) if self.ties else {}).items()
        }

    @staticmethod
    def restored(state: Mapping[str, Any]) -> "Conditional":
        # Copies are writable and contiguous, which is what the kernels were compiled for.
        draws = [
            Mixtures(*(np.array(state[f"{part}{i}"]) for part in ("atoms", "spans")))
            for i in range(2)
        ]
        # The kernels do not check their indices, and a state may come from a damaged file.
        for group in draws:
            starts, ends = group.spans.T
            is_inside = (starts >= 0) & (starts < ends) & (ends <= len(group.atoms))
            if group.spans.dtype.kind != "i" or not is_inside.all() or len(group) != len(draws[0]):
                raise ValueError("the draws disagree with their atoms")
        terms = [[Term(**term) for term in group] for group in state["terms"]]
        ties = {key[5:]: np.array(x) for key, x in state.items() if key.startswith("ties_")}
        scale = Scale(**state["scale"])
        return Conditional(draws, terms, scale, state["sign"], Ties(**ties) if ties else None)
