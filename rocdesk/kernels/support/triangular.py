"""Cholesky factors and solves, in place. For a few dozen rows these beat a call to LAPACK."""

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats
from rocdesk.kernels.support.jit import helper


@helper
def factor(matrix: Floats) -> None:
    """Overwrite the lower triangle with L, where L L' is the matrix. The upper one is ignored."""
    for i in range(len(matrix)):
        for j in range(i + 1):
            value = matrix[i, j]
            for k in range(j):
                value -= matrix[i, k] * matrix[j, k]
            if j < i:
                matrix[i, j] = value / matrix[j, j]
            else:  # rounding can cancel a pivot altogether
                matrix[i, i] = np.sqrt(max(value, 1e-14 * abs(matrix[i, i])))


@helper
def solve(lower: Floats, vector: Floats) -> None:
    """vector <- L^-1 vector"""
    for i in range(vector.size):
        value = vector[i]
        for k in range(i):
            value -= lower[i, k] * vector[k]
        vector[i] = value / lower[i, i]


@helper
def solve_transposed(lower: Floats, vector: Floats) -> None:
    """vector <- L'^-1 vector"""
    for i in range(vector.size - 1, -1, -1):
        value = vector[i]
        for k in range(i + 1, vector.size):
            value -= lower[k, i] * vector[k]
        vector[i] = value / lower[i, i]


@helper
def draw_normal(lower: Floats, vector: Floats, rng: Generator) -> None:
    """vector <- a normal draw with precision P = L L' and mean P^-1 vector"""
    solve(lower, vector)
    for i in range(vector.size):
        vector[i] += rng.standard_normal()
    solve_transposed(lower, vector)
