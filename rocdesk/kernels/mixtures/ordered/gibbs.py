"""Sampling the usual mixture and the rival of `likelihood`.

Given both latent values of every case the mixtures are ordinary ones, which the blocked sampler
sweeps. But the smaller value is never seen, and the latent ones would hold in place a rival that
seldom wins, or the mixture of a few controls. So Metropolis steps move both with the latent
values integrated out, before those are drawn afresh.

`atoms` and `tables` hold each mixture's, and two places on, a proposal's.
"""

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, Integers
from rocdesk.kernels.mixtures.blocked_gibbs import blocked_sweeps
from rocdesk.kernels.mixtures.ordered.likelihood import (
    RIVAL,
    USUAL,
    Observed,
    draw_latents,
    log_likelihood,
    tabulate,
)
from rocdesk.kernels.mixtures.state import (
    ALPHA,
    MEAN,
    SD,
    TAU2,
    WEIGHT,
    Chain,
    Part,
    Prior,
    draw_base_atom,
    record_atom,
)
from rocdesk.kernels.support.jit import helper, kernel


@helper
def _step(data: Observed, rng: Generator) -> float:
    """Of any size, from what these data allow a mixture in full view to what the prior allows."""
    return rng.standard_normal() * data.cases ** (-0.5 * rng.random() ** 2)


@helper
def _copy(source: Floats, target: Floats, columns: int) -> None:
    for row in range(len(source)):
        for i in range(columns):
            target[row, i] = source[row, i]


@helper
def _map(old: Floats, new: Floats, part: Part, factor: float, offset: float) -> float:
    """Propose x -> factor x + offset. Returns the log ratio of the prior, with its Jacobian.

    The base measure goes along, so only the ratio of its own prior is left.
    """
    chain, prior = part.chain, part.prior
    for k in range(len(old)):
        new[k, WEIGHT], new[k, SD] = old[k, WEIGHT], factor * old[k, SD]
        new[k, MEAN] = factor * old[k, MEAN] + offset
    before = chain.base_mean[0] - prior.mu_m
    after = factor * chain.base_mean[0] + offset - prior.mu_m
    return (
        (1 + prior.tau_s1 - prior.nu) * np.log(factor)
        + (before**2 - after**2) / (2 * prior.s_m)
        + prior.tau_s2 * chain.hyper[TAU2] * (1 - factor**2) / 2
        + prior.psi * chain.base_root[0, 0] ** 2 * (1 - factor**-2) / 2
    )


@kernel
def _move_whole(
    atoms: Floats, tables: Floats, parts: tuple[Part, Part], data: Observed, both: bool,
    rng: Generator,
) -> None:  # fmt: skip
    """Shift or stretch the rival. If `both`, the usual mixture goes the other way."""
    step, pivot, stretch = _step(data, rng), 1 + rng.standard_normal(), rng.random() < 0.4
    share = rng.random() if both else 0.0
    steps, log_ratio = (-share * step, (1 - share) * step), 0.0
    factors = (np.exp(stretch * steps[USUAL]), np.exp(stretch * steps[RIVAL]))
    offsets = ((1 - factors[USUAL]) * pivot, (1 - factors[RIVAL]) * pivot) if stretch else steps
    for g in range(not both, 2):
        log_ratio += _map(atoms[g], atoms[g + 2], parts[g], factors[g], offsets[g])
        tabulate(atoms[g + 2], data.points[: data.case_points] if g else data.points, tables[g + 2])
    log_ratio += log_likelihood(tables[USUAL + 2 * both], tables[RIVAL + 2], data, both)
    log_ratio -= log_likelihood(tables[USUAL], tables[RIVAL], data, both)
    if log_ratio > -rng.standard_exponential():
        for g in range(not both, 2):
            _copy(atoms[g + 2], atoms[g], MEAN + 1)
            _copy(tables[g + 2], tables[g], data.points.size)
            chain = parts[g].chain
            chain.base_mean[0] = factors[g] * chain.base_mean[0] + offsets[g]
            chain.base_root[0, 0] /= factors[g]
            chain.hyper[TAU2] *= factors[g] ** 2


@helper
def _reweigh(mixture: Floats, k: int, new: Floats, step: float, alpha: float) -> float:
    """Propose a weight. Returns the log ratio of the stick-breaking prior, with its Jacobian."""
    new[WEIGHT] *= np.exp(step)
    gain = new[WEIGHT] - mixture[k, WEIGHT]
    left, ratio = 0.0, 1.0
    for j in range(len(mixture) - 1, -1, -1):
        left += mixture[j, WEIGHT]
        if j <= k:
            ratio *= left / (left + gain)
    return step - alpha * np.log1p(gain) + np.log(ratio)


@helper
def _nudge(new: Floats, shift: float, stretch: float, chain: Chain, prior: Prior) -> float:
    """Propose a mean and a spread. Returns the log ratio of the base measure."""
    before = (new[MEAN] - chain.base_mean[0]) * chain.base_root[0, 0]
    after = before + shift * chain.base_root[0, 0]
    gain = (np.exp(-2 * stretch) - 1) / new[SD] ** 2
    new[MEAN] += shift
    new[SD] *= np.exp(stretch)
    return (before**2 - after**2 - chain.hyper[TAU2] * gain) / 2 - prior.tau1 * stretch


@kernel
def _move_components(
    atoms: Floats, tables: Floats, g: int, part: Part, data: Observed, moves: int, rng: Generator
) -> None:
    """One component of mixture `g` at a time, so that its table need only be corrected."""
    chain, prior, mixture, change = part.chain, part.prior, atoms[g], atoms[g + 2, :2]
    old, new, table, proposal = change[0], change[1], tables[g], tables[g + 2]
    points = data.points[: data.case_points] if g else data.points
    usual, rival = (tables[USUAL], proposal) if g else (proposal, tables[RIVAL])
    current = log_likelihood(tables[USUAL], tables[RIVAL], data, g == USUAL)
    for _ in range(moves):
        k, kind = min(int(3 * rng.standard_exponential()), len(mixture) - 2), rng.random()
        for j in range(MEAN + 1):
            old[j] = new[j] = mixture[k, j]
        old[WEIGHT], log_ratio, step = -old[WEIGHT], 0.0, _step(data, rng)
        if kind < 1 / 3:
            log_ratio = _reweigh(mixture, k, new, 2 * step, chain.hyper[ALPHA])
        elif kind < 2 / 3:
            log_ratio = _nudge(new, step, step * rng.standard_normal() / 2, chain, prior)
        else:
            new[SD] = 1 / np.sqrt(draw_base_atom(chain, prior, new[MEAN:], rng))
        shrink = 1 / (1 + new[WEIGHT] + old[WEIGHT])
        tabulate(change, points, proposal)
        for row in range(2):
            for i in range(points.size):
                proposal[row, i] = max(table[row, i] + proposal[row, i], 0.0) * shrink
        proposed = log_likelihood(usual, rival, data, g == USUAL)
        if np.isfinite(log_ratio) and proposed - current + log_ratio > -rng.standard_exponential():
            current = proposed
            _copy(proposal, table, points.size)
            for j in range(MEAN + 1):
                mixture[k, j] = new[j]
            for j in range(len(mixture)):
                mixture[j, WEIGHT] *= shrink


@kernel
def ordered_sweeps(
    parts: tuple[Part, Part], data: Observed, moves: Integers, rng: Generator, sweeps: int
) -> tuple[Floats, Integers, Floats]:
    """What `blocked_sweeps` returns, for each mixture; the atoms end in unused rows.

    `moves` has a row for each round of Metropolis steps: their number for each mixture.
    """
    usual, rival = parts
    slots = usual.chain.weights.size
    atoms, tables = np.empty((4, slots, MEAN + 1)), np.zeros((4, 2, data.points.size))
    drawn, sizes = np.empty((2, sweeps * slots, MEAN + 1)), np.empty((2, sweeps), np.int64)
    rows, last_weights = np.zeros(2, np.int64), np.zeros(2)
    one = min(sweeps, 1)  # a literal would have `blocked_sweeps` compiled again
    for sweep in range(sweeps):
        for g in range(2):
            for k in range(slots):
                record_atom(atoms[g, k], parts[g].chain.weights[k], parts[g].chain, k)
            tabulate(atoms[g], data.points[: data.case_points] if g else data.points, tables[g])
        for turn in range(len(moves)):
            _move_whole(atoms, tables, parts, data, turn > 0, rng)
            for g in range(2):
                _move_components(atoms, tables, g, parts[g], data, moves[turn, g], rng)
        labels = usual.chain.labels, rival.chain.labels
        draw_latents(atoms, tables, data, (usual.y, rival.y), labels, rng)
        for g in range(2):
            y, design, chain, prior, structure = parts[g]
            for k in range(slots):
                chain.weights[k], chain.coefficients[k, 0] = atoms[g, k, WEIGHT], atoms[g, k, MEAN]
                chain.precisions[k] = atoms[g, k, SD] ** -2
            new, _, last = blocked_sweeps(y, design, chain, prior, structure, rng, one)
            _copy(new, drawn[g, rows[g] :], MEAN + 1)
            sizes[g, sweep] = len(new)
            rows[g] += len(new)
            last_weights[g] += last
    return drawn, sizes, last_weights
