"""Cholesky factors, solves and determinants. For a few dozen rows these beat a call to LAPACK."""

import math

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats
from rocdesk.kernels.support.jit import helper, kernel


@helper
def factor(matrix: Floats) -> bool:
    """Overwrite the lower triangle with L, where L L' is the matrix. The upper one is ignored.

    Returns whether the matrix is positive definite.
    """
    is_definite = True
    for i in range(len(matrix)):
        for j in range(i + 1):
            value = matrix[i, j]
            for k in range(j):
                value -= matrix[i, k] * matrix[j, k]
            if j < i:
                matrix[i, j] = value / matrix[j, j]
            else:  # rounding can cancel a pivot altogether
                is_definite &= value > 0
                matrix[i, i] = np.sqrt(max(value, 1e-14 * abs(matrix[i, i])))
    return is_definite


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


@kernel
def solve_definite(matrix: Floats, vector: Floats, size: int, ridge: float) -> tuple[Floats, float]:
    """The solution for the leading block plus a ridge, and that block's log determinant.

    The determinant is NaN unless the block is positive definite.
    """
    lower, solution = np.empty((size, size)), np.empty(size)
    for i in range(size):
        solution[i] = vector[i]
        for j in range(size):
            lower[i, j] = matrix[i, j] + (ridge if i == j else 0.0)
    if not factor(lower):
        return solution, np.nan
    solve(lower, solution)
    solve_transposed(lower, solution)
    root_determinant = 1.0
    for i in range(size):
        root_determinant *= lower[i, i]
    return solution, 2 * math.log(root_determinant)


@kernel
def log_volume(matrix: Floats, size: int) -> float:
    """The logarithm of the leading block's absolute determinant. Overwrites `matrix`."""
    total = 0.0
    for i in range(size):
        for row in range(i + 1, size):
            if abs(matrix[row, i]) > abs(matrix[i, i]):
                for j in range(size):
                    matrix[i, j], matrix[row, j] = matrix[row, j], matrix[i, j]
            factor = matrix[row, i] / matrix[i, i] if matrix[row, i] != 0 else 0.0
            for j in range(size):
                matrix[row, j] -= factor * matrix[i, j]
        total += math.log(abs(matrix[i, i]))
    return total
