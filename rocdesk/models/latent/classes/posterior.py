"""Sampling the latent class model, and its highest likelihood."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats
from rocdesk.kernels.latent_classes import Walker, heights, sweeps
from rocdesk.models.latent.classes.design import Design
from rocdesk.models.mcmc.driver import Sampled, Schedule, Watch, generators, run_chains, unwatched
from rocdesk.task import Progress

_MARGIN, _STEP, _STARTS = 1e-4, 1e-6, 4
# A sweep has as many steps as leaps, and enough leaps that this many are accepted. Dependence
# bends the posterior too far for leaps, so it gets the most steps instead.
_ACCEPTED_LEAPS, _FIRST_LEAPS, _MOST_STEPS_PER_PARAMETER = 2, 4, 6
_WINDOW_ENDS = (0.15, 0.4, 0.8)
_ADAPTING, _OLD_DRAWS = 0.01, 10
_STORED = 2000


def _climb(height: Callable[[Floats], Floats], starts: Floats, progress: Progress) -> Floats:
    """The highest peak that is reached from the `starts`. `height` takes a row for each point."""
    from scipy.optimize import minimize  # slow to import

    size = starts.shape[1]
    steps = _STEP * np.vstack([np.zeros(size), np.eye(size), -np.eye(size)])

    def depth(point: Floats) -> tuple[float, Floats]:
        progress.check()
        found = -height(point + steps)
        if not np.isfinite(found).all():
            return 1e300, np.zeros(size)
        return found[0], (found[1 : size + 1] - found[size + 1 :]) / (2 * _STEP)

    bounds, options = [(_MARGIN, np.pi / 2 - _MARGIN)] * size, {"maxfun": 1000}
    tops = (
        minimize(depth, x, method="TNC", jac=True, bounds=bounds, options=options) for x in starts
    )
    return min(tops, key=lambda top: top.fun).x


def peak(design: Design, progress: Progress) -> Floats:
    """Of the posterior, from good tests at prevalences that range from low to high."""
    model, starts = design.model(), np.full((_STARTS, len(design.shapes)), 1.15)
    starts[:, : design.populations] = np.linspace(0.3, 1.1, _STARTS)[:, None]
    starts[:, starts.shape[1] - design.correlations :] = 0.6
    return _climb(lambda points: heights(points, model).sum(axis=0), starts, progress)


def highest_likelihood(design: Design, start: Floats, progress: Progress) -> float:
    model = design.model()
    top = _climb(lambda points: heights(points, model)[0], start[None], progress)
    return float(heights(top[None], model)[0, 0])


def _covariance(design: Design, point: Floats) -> Floats:
    """The inverse of the information in the data and, roughly, in the priors."""
    slopes, chances = design.slopes(point), design.joint_chances(point[None])[0].sum(axis=1)
    weights = design.counts.sum(axis=1, keepdims=True) / chances.clip(min=1e-12)
    prior = np.diag(4 * (design.shapes.sum(axis=1) + 1))
    return np.linalg.inv((slopes * weights.ravel()) @ slopes.T + prior)


class Chain:
    """It learns the posterior's shape during its first `burn_in` sweeps."""

    def __init__(self, design: Design, top: Floats, burn_in: int, rng: Generator) -> None:
        self.design, self.model, self._rng = design, design.model(), rng
        root = np.linalg.cholesky(_covariance(design, top)).T
        near = top + rng.standard_normal(top.size) @ root
        start = np.arcsin(np.abs(np.sin(near)))  # folded back at the bounds
        if not np.isfinite(heights(start[None], self.model)).all():
            start = top
        self._tuning = np.array([2 / np.sqrt(top.size), 0.0, 0.0])
        self._most_steps = _MOST_STEPS_PER_PARAMETER * top.size
        self._leaps = 0 if design.correlations else _FIRST_LEAPS
        self._place(start, top, root)
        self._ends = {round(share * burn_in) for share in _WINDOW_ENDS}
        self._visited = np.empty((0, top.size))
        self._burnt = self._leapt = 0

    def _place(self, point: Floats, centre: Floats, root: Floats) -> None:
        place = np.linalg.solve(root.T, point - centre)
        self._walker = Walker(place, centre, np.ascontiguousarray(root), self._tuning)

    def _visit(self, count: int, rate: float) -> Floats:
        self._tuning[1], steps = rate, self._leaps or self._most_steps
        self._leapt += count * self._leaps
        return sweeps(self._walker, self.model, self._rng, count, self._leaps, steps)

    def _learn(self) -> None:
        """The shape from all points so far, and how many leaps it takes from the latest."""
        centre, root = self._visited.mean(axis=0), self._walker.root
        centred = self._visited - centre
        squares = (centred.T @ centred + _OLD_DRAWS * root.T @ root) / (len(centred) + _OLD_DRAWS)
        self._place(self._visited[-1], centre, np.linalg.cholesky(squares).T)
        needed = math.ceil(_ACCEPTED_LEAPS * self._leapt / max(self._tuning[2], 1))
        self._leaps = min(needed, self._most_steps)
        self._tuning[2] = self._leapt = 0

    def burn(self, sweeps: int) -> None:
        last = self._burnt + sweeps
        for end in sorted({last, *(x for x in self._ends if self._burnt < x < last)}):
            self._visited = np.vstack([self._visited, self._visit(end - self._burnt, _ADAPTING)])
            self._burnt = end
            if end in self._ends:
                self._learn()
            elif end > max(self._ends):
                self._visited = self._visited[:0]

    def keep(self, sweeps: int) -> tuple[Floats, Sequence[Floats]]:
        points = self._visit(sweeps, 0.0)
        return self.design.values(np.sin(points) ** 2).T, [points]


def sample(
    design: Design,
    top: Floats,
    schedule: Schedule,
    seed: int,
    progress: Progress,
    watch: Watch[Sampled] = unwatched,
) -> Sampled:
    """The run traces every parameter, and the draws are points."""
    chains = [
        Chain(design, top, schedule.burn_in, rng) for rng in generators(seed, schedule, progress)
    ]
    model = chains[0].model
    cost = top.size * (50 + model.patterns.size * (2 if design.correlations else 1) // 2)
    return run_chains(chains, schedule, cost, _STORED, progress, watch)


def prior_draws(design: Design, count: int, seed: int) -> Floats:
    """A row for each parameter. Draws that would name the classes the other way are dropped."""
    first, second = design.shapes.T
    shares = np.random.default_rng(seed).beta(first, second, (count, first.size))
    rates = shares[:, design.populations : design.populations + 2 * design.tests]
    return design.values(shares[rates.sum(axis=1) > design.tests]).T


def rehearse() -> None:
    design = Design(np.ones((1, 4), int), np.full((5, 2), 2.0), np.zeros(2, int))
    Chain(design, np.ones(5), 0, np.random.default_rng(1)).keep(1)
