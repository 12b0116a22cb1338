"""A normal regression whose mean and log variance are both linear in the design.

    y ~ N(z' beta, exp(z' gamma))

Given a low-rank Gaussian-process basis, this is the model of Rodríguez and Martínez (2014).
Coefficients are normal about zero, with one unknown precision for each block.
"""

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats
from rocdesk.kernels.mixtures.conjugate_updates import draw_block_precisions
from rocdesk.kernels.mixtures.state import (
    MEAN,
    SD,
    WEIGHT,
    Prior,
    Structure,
    fill_residuals,
    redraw_censored,
    residual,
)
from rocdesk.kernels.support.jit import helper, kernel
from rocdesk.kernels.support.linear_algebra import draw_normal, factor, solve, solve_transposed

# Shares of a full Fisher-scoring step. The short ones still move when the full one is refused.
_STEPS = (1.0, 0.5, 0.1)


@helper
def _weighted_root(design: Floats, weights: Floats, precisions: Floats, root: Floats) -> None:
    for a in range(len(design)):
        for b in range(a + 1):
            value = precisions[a] if a == b else 0.0
            for i in range(weights.size):
                value += weights[i] * design[a, i] * design[b, i]
            root[a, b] = value
    factor(root)


@helper
def _log_target(
    design: Floats,
    residuals: Floats,
    gamma: Floats,
    precisions: Floats,
    weights: Floats,
    gradient: Floats,
) -> float:
    """The log conditional of gamma. Fills in its gradient and each subject's precision."""
    for i in range(weights.size):
        weights[i] = 0.0
    fill_residuals(weights, design, 0, gamma, weights)
    value = 0.0
    for i in range(weights.size):
        value += weights[i] / 2
        weights[i] = np.exp(weights[i])
        value -= weights[i] * residuals[i] ** 2 / 2
    for a in range(gamma.size):
        slope = -precisions[a] * gamma[a]
        value += slope * gamma[a] / 2
        for i in range(weights.size):
            slope += design[a, i] * (weights[i] * residuals[i] ** 2 - 1) / 2
        gradient[a] = slope
    return value


@kernel
def heteroscedastic_sweeps(
    y: Floats,
    design: Floats,
    state: Floats,
    prior: Prior,
    structure: Structure,
    rng: Generator,
    sweeps: int,
) -> Floats:
    """`state` has the rows beta and gamma. Returns one atom a sweep, with both after MEAN."""
    q, n = design.shape
    beta, gamma = state[0], state[1]
    atoms = np.empty((sweeps, MEAN + 2 * q))
    precisions, vectors, root = np.empty((2, q)), np.empty((4, q)), np.empty((q, q))
    gradient, proposal, noise, move = vectors[0], vectors[1], vectors[2], vectors[3]
    residuals, weights, halves = np.zeros(n), np.empty(n), np.full(n, 0.5)
    for sweep in range(sweeps):
        for part in range(2):
            for a in range(q):
                precisions[part, a] = state[part, a] ** 2
            draw_block_precisions(
                precisions[part],
                1,
                structure.blocks,
                prior.nu,
                prior.psi,
                structure.mean_scales,
                rng,
            )
        _log_target(design, residuals, gamma, precisions[1], weights, gradient)
        for row in range(len(structure.censored)):
            i = int(structure.censored[row, 0])
            mean = y[i] - residual(y, design, i, state, 0)
            redraw_censored(y, structure.censored[row], mean, 1 / np.sqrt(weights[i]), rng)
        _weighted_root(design, weights, precisions[0], root)
        for a in range(q):
            value = 0.0
            for i in range(n):
                value += weights[i] * design[a, i] * y[i]
            beta[a] = value
        draw_normal(root, beta, rng)
        fill_residuals(y, design, 0, beta, residuals)

        # Metropolis-adjusted Fisher scoring, in coordinates where the information is the identity.
        _weighted_root(design, halves, precisions[1], root)
        for step in _STEPS:
            spread = np.sqrt(step * (2 - step))
            log_ratio = -_log_target(design, residuals, gamma, precisions[1], weights, gradient)
            solve(root, gradient)
            for a in range(q):
                noise[a] = rng.standard_normal()
                move[a] = proposal[a] = step * gradient[a] + spread * noise[a]
            solve_transposed(root, proposal)
            for a in range(q):
                proposal[a] += gamma[a]
            log_ratio += _log_target(design, residuals, proposal, precisions[1], weights, gradient)
            solve(root, gradient)
            for a in range(q):
                log_ratio += (noise[a] ** 2 - ((move[a] + step * gradient[a]) / spread) ** 2) / 2
            if -rng.standard_exponential() < log_ratio:
                for a in range(q):
                    gamma[a] = proposal[a]

        atoms[sweep, WEIGHT] = atoms[sweep, SD] = 1.0
        for a in range(q):
            atoms[sweep, MEAN + a], atoms[sweep, MEAN + q + a] = beta[a], gamma[a]
    return atoms
