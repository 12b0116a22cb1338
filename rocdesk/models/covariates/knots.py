"""How flexible each covariate's curve needs to be.

A cubic that will do for 200 subjects can miss by many standard errors with 20,000. A mixture then
makes up for it with components that follow different curves, and mixes slowly among the ways of
doing so.

The curve that predicts best still has a bias of about half a standard error, which intervals do not
allow for. So curves are undersmoothed (Hall, 1992): they get one knot more than the best.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.covariates import CovariateSample
from rocdesk.models.covariates.design import MOST_COEFFICIENTS, Shape, design, terms_of
from rocdesk.models.refusal import Refusal

MOST_KNOTS = 10
_MOST_SUBJECTS = 100_000
_SUBJECTS_PER_COEFFICIENT = 10
# The search ends after this many further knots have failed to help.
_PATIENCE = 2


def _criterion(blocks: list[Floats], scores: Floats) -> float:
    """Schwarz's, for least squares. Infinite if the subjects are too few, or the terms clash."""
    rows, n = np.vstack([np.ones((1, scores.size)), *blocks]), scores.size
    coefficients, _, rank, _ = np.linalg.lstsq(rows @ rows.T, rows @ scores, rcond=1e-10)
    if rank < len(rows) or rank > min(MOST_COEFFICIENTS, n / _SUBJECTS_PER_COEFFICIENT):
        return np.inf
    return float(
        n * np.log(np.mean((scores - coefficients @ rows) ** 2) + 1e-20) + rank * np.log(n)
    )


def adapted(sample: CovariateSample, group: int, shape: Shape, scores: Floats) -> Shape:
    """If the shape `adapts`: for each covariate, one knot more than the BIC prefers."""
    if not shape.adapts:
        return shape
    sample, kept = sample.thinned(_MOST_SUBJECTS)
    scores = scores[kept[group]]
    own = [each for each in sample.covariates if group in each.groups]
    curved = [x for x in own if not x.levels and x.name not in shape.linear]

    def with_knots(counts: Mapping[str, int]) -> Shape:
        return replace(shape, knots_of={**shape.knots_of, **counts})

    @cache
    def rows(place: int, knots: int) -> Floats:
        trial = with_knots({own[place].name: knots})
        return design(terms_of(own[place], sample, group, trial, True), sample.values[group])[1:]

    def criterion(counts: Mapping[str, int]) -> float:
        try:
            blocks = [rows(place, counts.get(x.name, 0)) for place, x in enumerate(own)]
        except Refusal:
            return np.inf
        return _criterion(blocks, scores)

    counts = {each.name: 0 for each in curved}
    if (best := criterion(counts)) == np.inf:
        return shape
    for name in counts:
        for knots in range(1, MOST_KNOTS):
            if knots > counts[name] + _PATIENCE:
                break
            if (found := criterion({**counts, name: knots})) < best:
                counts[name], best = knots, found
    for name in counts:
        counts[name] += criterion({**counts, name: counts[name] + 1}) < np.inf
    return with_knots(counts)
