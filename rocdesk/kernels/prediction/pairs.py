"""Sums over pairs of subjects in n log n steps, by Fenwick's tree."""

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.support.jit import kernel


@kernel
def earlier_and_lower(keys: Integers, ranks: Integers, weights: Floats) -> Floats:
    """Two rows: the weight of those with a lower key and a lower rank, and of all with a lower key.

    `keys` never fall. An equal rank counts one half.
    """
    tree, at_rank = np.zeros(ranks.size + 1), np.zeros(ranks.size)
    sums, entered, total = np.empty((2, ranks.size)), 0, 0.0
    for i in range(ranks.size):
        while keys[entered] < keys[i]:
            weight, node = weights[entered], ranks[entered] + 1
            at_rank[node - 1] += weight
            total += weight
            while weight and node < tree.size:
                tree[node] += weight
                node += node & -node
            entered += 1
        node, below = ranks[i], at_rank[ranks[i]] / 2
        while node:
            below += tree[node]
            node -= node & -node
        sums[0, i], sums[1, i] = below, total
    return sums
