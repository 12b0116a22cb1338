"""The cases' placement values among controls with the same covariates, and the adjusted curve.

That curve is their distribution function (Janes and Pepe, 2009). The cases get Bayesian bootstrap
weights under a posterior (Inácio and Rodríguez-Álvarez, 2022), and are resampled otherwise.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers, run_middles
from rocdesk.data.samples.covariates import CovariateSample
from rocdesk.models.core.curves import INNER_FPR
from rocdesk.models.covariates.conditional import Conditional
from rocdesk.models.covariates.regression import design_of
from rocdesk.models.ranks.resampling import redrawn_counts
from rocdesk.task import Progress, batches, in_parallel

# Beyond this many cases, the draws see as many, evenly spaced in the order of their placements.
MOST_CASES = 3000
_POSTERIOR_DRAWS, _SORTING_DRAWS = 2000, 20
_CELLS_PER_CALL = 50_000


class Placed(NamedTuple):
    """A row for each draw, and a column for each of `cases`. A row of `weights` adds up to 1.

    A case that ties with controls lies amid them in `middle`, and `anywhere` among them.
    """

    cases: Integers
    middle: Floats
    anywhere: Floats
    weights: Floats


@dataclass(frozen=True)
class Placements:
    """`scores` are the cases', and `design` is the controls' model at their covariates."""

    model: Conditional
    scores: Floats
    design: Floats
    seed: int

    @staticmethod
    def of(model: Conditional, sample: CovariateSample, scores: Floats, seed: int) -> "Placements":
        model = model if model.freedom else model.thinned(_POSTERIOR_DRAWS)
        return Placements(model, scores, design_of(model.terms[0], sample, 1), seed)

    def _placed(self, draws: slice, cases: Integers, rng: Generator) -> Placed:
        scores, model = self.scores[cases], self.model
        design = np.ascontiguousarray(self.design[:, cases])
        below, mass = model.draws[0][draws].chances(scores, design, model.censored(scores))

        def at(share: Floats | float) -> Floats:
            cdfs = below + share * mass
            return (1 - cdfs if model.sign > 0 else cdfs).clip(0, 1) - 1e-12

        middle, each = at(0.5), self.scores.size / cases.size
        anywhere = at(rng.random(below.shape)) if mass.any() else middle
        if not model.freedom:
            weights: Floats = rng.standard_gamma(each, below.shape)
        else:
            counts = np.diff(np.arange(cases.size + 1) * self.scores.size // cases.size)
            weights = redrawn_counts(counts, rng, len(below)).astype(float)
            if not draws.start:
                weights[0] = counts
        return Placed(cases, middle, anywhere, weights / weights.sum(axis=1, keepdims=True))

    def _sorted_cases(self) -> Integers:
        """In the order of their typical placement, and at most `MOST_CASES`."""
        few = self.model.draws[0].thinned(1 if self.model.freedom else _SORTING_DRAWS)
        below = few.chances(self.scores, self.design, self.model.censored(self.scores))[0]
        return np.argsort(below.mean(axis=0), kind="stable")[
            run_middles(self.scores.size, MOST_CASES)
        ]

    def measured(self, measure: Callable[[Placed], Floats], progress: Progress) -> Floats:
        """`measure` gives a row for each draw. Here they come back as columns.

        A bootstrap's estimate is from all the cases, and its resamples move with it.
        """
        cases, everyone = self._sorted_cases(), np.arange(self.scores.size)
        calls = batches(len(self.model.draws[0]), max(_CELLS_PER_CALL // cases.size, 1))
        rngs = np.random.default_rng([self.seed, 1]).spawn(len(calls) + 1)
        found = np.concatenate(
            in_parallel(
                lambda i: measure(self._placed(calls[i], cases, rngs[i])),
                range(len(calls)),
                progress,
            )
        )
        if self.model.freedom and cases.size < everyone.size:
            found += measure(self._placed(slice(0, 1), everyone, rngs[-1])) - found[0]
        return found.T


def adjusted(placements: Placements, progress: Progress) -> tuple[Floats, Floats]:
    """Draws of the adjusted AUC, and of the curve's heights on `INNER_FPR`."""
    steps = INNER_FPR.size + 1

    def measure(placed: Placed) -> Floats:
        rows = np.arange(len(placed.weights))[:, None]
        cells = np.searchsorted(INNER_FPR, placed.anywhere) + steps * rows
        masses = np.bincount(cells.ravel(), placed.weights.ravel(), steps * rows.size)
        area = 1 - (placed.weights * placed.middle).sum(axis=1)
        return np.column_stack([area, masses.reshape(-1, steps).cumsum(axis=1)[:, :-1]])

    found = placements.measured(measure, progress).clip(0, 1)
    return found[0], found[1:]
