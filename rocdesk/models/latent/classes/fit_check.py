"""How well the latent classes account for the counts (Gelman, Meng and Stern, 1996)."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import xlogy

from rocdesk.arrays import Floats, evenly_spaced
from rocdesk.models.latent.classes.design import Design, all_patterns

_MOST_DRAWS, _MOST_CELLS = 1000, 2_000_000


@dataclass(frozen=True)
class FitCheck:
    """`expected` counts and the `risks` of disease are by population and pattern.

    `p` is the chance that new data would fit worse, by their deviance. `agreements` has, for each
    pair of tests, in how many they agree, how many are expected, and the chance of as many.
    """

    expected: Floats
    risks: Floats
    p: float
    agreements: dict[tuple[int, int], tuple[float, float, float]]


def fit_check(design: Design, points: Floats, seed: int) -> FitCheck:
    count = min(_MOST_DRAWS, _MOST_CELLS // design.counts.size)
    joint = design.joint_chances(points[evenly_spaced(len(points), count)]).clip(min=1e-300)
    chances, sizes = joint.sum(axis=2), design.counts.sum(axis=1)
    risks = (joint[:, :, 1] / chances).mean(axis=0)
    chances /= chances.sum(axis=2, keepdims=True)
    expected, new = (
        chances * sizes[:, None],
        np.random.default_rng(seed).multinomial(sizes, chances),
    )
    seen, again = (xlogy(x, x / expected).sum(axis=(1, 2)) for x in (design.counts, new))
    patterns, agreements = all_patterns(design.tests), {}
    totals = [x.sum(axis=-2) for x in (design.counts, expected.mean(axis=0), new)]
    for a, b in combinations(range(design.tests), 2):
        found, due, drawn = (x @ (patterns[:, a] == patterns[:, b]) for x in totals)
        agreements[a, b] = float(found), float(due), float(np.mean(drawn >= found))
    return FitCheck(expected.mean(axis=0), risks, float(np.mean(again >= seen)), agreements)
