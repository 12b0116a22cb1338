"""Elimination for matrices of four rows at most, where LAPACK's overhead would dominate."""

import math

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.kernels.support.jit import kernel


@kernel
def solve_definite(matrix: Floats, vector: Floats, size: int, ridge: float) -> tuple[Floats, float]:
    """The solution for the leading block plus a ridge, and that block's log determinant.

    The determinant is NaN unless the block is positive definite.
    """
    work, solution = np.empty((size, size)), np.empty(size)
    for i in range(size):
        solution[i] = vector[i]
        for j in range(size):
            work[i, j] = matrix[i, j] + (ridge if i == j else 0.0)
    determinant = 1.0
    for i in range(size):
        if not work[i, i] > 0:
            return solution, np.nan
        determinant *= work[i, i]
        for row in range(size):
            if row != i:
                factor = work[row, i] / work[i, i]
                solution[row] -= factor * solution[i]
                for j in range(i, size):
                    work[row, j] -= factor * work[i, j]
    for i in range(size):
        solution[i] /= work[i, i]
    return solution, math.log(determinant)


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
