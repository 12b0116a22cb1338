"""Decides which tied values are large enough to need a treatment of their own.

A detection limit, a pile of zeros or a step of a rating is a large tie: models give it a
probability, and no cut-off lies inside it. Smaller ties come of rounding.
"""

from collections.abc import Sequence

import numpy as np

from rocdesk.arrays import Floats, Integers

FEWEST_SUBJECTS = 5
LEAST_SHARE = 0.05


def is_large(counts: Sequence[Integers], sizes: Sequence[int]) -> np.ndarray:
    """Whether a value has five subjects or more, and at least 5% of some group.

    `counts` has each group's number of subjects at each value.
    """
    common = [own >= max(LEAST_SHARE * size, 1) for own, size in zip(counts, sizes, strict=True)]
    return (np.sum(counts, axis=0) >= FEWEST_SUBJECTS) & np.any(common, axis=0)


def large_ties(groups: Sequence[Floats]) -> tuple[Floats, np.ndarray]:
    """The distinct values, and which of them are large ties."""
    distinct, which = np.unique(np.concatenate(groups), return_inverse=True)
    sizes = [each.size for each in groups]
    by_group = np.split(which, np.cumsum(sizes)[:-1])
    return distinct, is_large([np.bincount(x, minlength=distinct.size) for x in by_group], sizes)
