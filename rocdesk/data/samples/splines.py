"""Restricted cubic splines, which are straight beyond their outer knots (Harrell, 2015)."""

import numpy as np

from rocdesk.arrays import Floats

_OUTER_SHARES = {3: 0.1, 4: 0.05, 5: 0.05}


def knots_of(values: Floats, count: int) -> Floats:
    """At Harrell's quantiles. Ties can leave fewer, and with under three there is no curve."""
    outer = _OUTER_SHARES[count]
    return np.unique(np.quantile(values, np.linspace(outer, 1 - outer, count)))


def pieces(values: Floats, knots: Floats) -> Floats:
    """The values, and then the cube of how far they pass each knot."""
    return np.vstack([values, np.maximum(values - knots[:, None], 0) ** 3])


def basis(knots: Floats) -> Floats:
    """A row for each term, with its weight of each of the `pieces`."""
    inner, (before, last) = knots[:-2], knots[-2:]
    ends = np.column_stack([inner - last, before - inner]) / (last - before)
    weights = np.zeros((knots.size - 1, knots.size + 1))
    weights[0, 0] = 1
    weights[1:, 1:] = np.hstack([np.eye(inner.size), ends]) / (last - knots[0]) ** 2
    return weights
