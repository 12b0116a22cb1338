"""Runs Markov chains side by side until they have converged, whatever the model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, Self, TypeVar

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.errors import InputError
from rocdesk.models.mcmc.diagnostics import ESS_TARGET, Convergence, convergence
from rocdesk.task import Progress, batches, in_parallel

FIRST_DRAWS = 4000
MOST_DRAWS = 200_000
PREVIEW_DRAWS = 400
# A large sample gives up sooner, after sweeping this many observations: a minute or two.
_MOST_WORK = 1_500_000_000
_FEWEST_PER_CHAIN = 20
# Observations swept by one kernel call, about 20 ms. Cancel takes effect between calls.
_WORK_PER_CALL = 500_000
_MOST_SWEEPS_PER_CALL = 500


class Sampler(Protocol):
    """One chain. Its draws must not depend on how the sweeps are split into calls."""

    def burn(self, sweeps: int) -> None: ...

    def keep(self, sweeps: int) -> Floats:
        """Store the next draws, and return the watched quantities: one row for each."""


@dataclass(frozen=True)
class Schedule:
    """`draws` counts all chains together; None runs until convergence."""

    chains: int = 4
    burn_in: int = 500
    draws: int | None = None


@dataclass(frozen=True)
class Run:
    """`traces` is indexed by quantity, chain and sweep; `convergence` by quantity.

    If the chains cannot share `draws` equally, the last sweep of some is surplus.
    """

    traces: Floats
    convergence: list[Convergence]
    draws: int

    @property
    def converged(self) -> bool:
        return all(each.reached for each in self.convergence)

    def pooled(self, quantity: int) -> Floats:
        return self.traces[quantity].T.ravel()[: self.draws]


class _Sliceable(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, draws: slice, /) -> Self: ...


Draws = TypeVar("Draws", bound=_Sliceable)


class Store(Generic[Draws]):
    """Keeps every draw at first, and every second, fourth, ... once there are more than `most`.

    `join` makes a new whole of its parts, which frees whatever they were cut from.
    """

    def __init__(self, most: int, join: Callable[[list[Draws]], Draws]) -> None:
        self._parts: list[Draws] = []
        self._most, self._join, self._seen, self._stride = most, join, 0, 1

    def add(self, draws: Draws) -> None:
        self.add_picked(len(draws), draws.__getitem__)

    def add_picked(self, count: int, pick: Callable[[slice], Draws]) -> None:
        """Of `count` more draws, only those that are kept need be made."""
        if (first := -self._seen % self._stride) < count:
            self._parts.append(self._join([pick(slice(first, None, self._stride))]))
        self._seen += count
        while self._seen > self._most * self._stride:
            self._stride *= 2
            self._parts = [self._join([self._join(self._parts)[::2]])]

    @staticmethod
    def joined(stores: Sequence["Store[Draws]"]) -> Draws:
        return stores[0]._join([part for store in stores for part in store._parts])


def evenly_spaced(total: int, count: int) -> Integers:
    return np.linspace(0, total - 1, count).round().astype(int)


def run_chains(
    samplers: Sequence[Sampler],
    schedule: Schedule,
    sweep_cost: int,
    progress: Progress,
    watch: Callable[[Callable[[], Floats]], None],
) -> Run:
    """`sweep_cost` is in observations. `watch` is offered the traces so far after each step."""
    chains = len(samplers)
    length = math.ceil((schedule.draws or FIRST_DRAWS) / chains)
    if length < _FEWEST_PER_CHAIN:
        raise InputError(
            f"{schedule.draws} draws are too few for {chains} chains. "
            f"Ask for at least {_FEWEST_PER_CHAIN * chains}, or for fewer chains."
        )
    step = min(max(_WORK_PER_CALL // sweep_cost, 1), _MOST_SWEEPS_PER_CALL)
    most = min(max(_MOST_WORK // sweep_cost, 2 * FIRST_DRAWS), MOST_DRAWS)
    pieces: list[Floats] = []

    def burn(sweeps: int) -> None:
        in_parallel(lambda sampler: sampler.burn(sweeps), samplers, progress)

    def keep(sweeps: int) -> None:
        watched = in_parallel(lambda sampler: sampler.keep(sweeps), samplers, progress)
        pieces.append(np.stack(watched, axis=1))

    def traces() -> Floats:
        pieces[:] = [np.concatenate(pieces, axis=2)]
        return pieces[0]

    for batch in batches(schedule.burn_in, step):
        progress.report(batch.start / (schedule.burn_in + length), "Warming up the chains")
        burn(batch.stop - batch.start)
    kept, activity = 0, "Sampling"
    while True:
        for batch in batches(length - kept, step):
            progress.report((schedule.burn_in + kept) / (schedule.burn_in + length), activity)
            keep(batch.stop - batch.start)
            kept += batch.stop - batch.start
            watch(traces)
        if not np.isfinite(traces()).all():
            raise InputError(
                "The model cannot be computed: its draws overflow. Check the priors and any "
                "limits for extreme values, or use the empirical curve."
            )
        checks = [convergence(trace) for trace in traces()]
        run = Run(traces(), checks, schedule.draws or kept * chains)
        if schedule.draws or run.converged or run.draws >= most:
            return run
        shortfall = ESS_TARGET / min(min(each.ess, each.tail_ess) for each in checks)
        growth = min(max(1.2 * shortfall, 1.5), 3.0)
        length = min(math.ceil(kept * growth), math.ceil(most / chains))
        activity = "Sampling on until the chains agree"
