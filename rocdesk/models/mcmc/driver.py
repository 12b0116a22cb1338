"""Runs Markov chains side by side until they have converged, whatever the model."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.random import Generator

from rocdesk.arrays import Floats, evenly_spaced
from rocdesk.models.mcmc.diagnostics import ESS_TARGET, Convergence, convergence
from rocdesk.models.mcmc.store import Draws, Store, joined
from rocdesk.models.refusal import Refusal
from rocdesk.task import Progress, batches, in_parallel

FIRST_DRAWS = 4000
MOST_DRAWS = 200_000
_PREVIEW_DRAWS = 400
# A large sample gives up sooner, after sweeping this many observations: a minute or two.
_MOST_WORK = 3_000_000_000
_FEWEST_PER_CHAIN = 20
# Observations swept by one kernel call, about 20 ms. Cancel takes effect between calls.
_WORK_PER_CALL = 500_000
_MOST_SWEEPS_PER_CALL = 500


class Sampler(Protocol):
    """One chain. Its draws must not depend on how the sweeps are split into calls."""

    def burn(self, sweeps: int) -> None: ...

    def keep(self, sweeps: int) -> tuple[Floats, Sequence[Draws]]:
        """The quantities that must converge, a row each, and the next draws of each part."""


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


@dataclass(frozen=True)
class Sampled:
    """`draws` are those of each of the samplers' parts, thinned alike if the run was long."""

    run: Run
    draws: list[Any]


Snapshot = TypeVar("Snapshot")
# It is offered a function that gives the state so far, and calls it only if someone is looking.
Watch = Callable[[Callable[[], Snapshot]], None]


def unwatched(snapshot: object) -> None:
    """The `Watch` of a run that nobody looks at."""


def seen_as(convert: Callable[[Any], Snapshot], watch: Watch[Snapshot]) -> Watch[Any]:
    """`watch`, shown what `convert` makes of each state."""
    return lambda so_far: watch(lambda: convert(so_far()))


def generators(seed: int, schedule: Schedule, progress: Progress) -> Iterator[Generator]:
    """One for each chain. Starting a chain can take a while, so Cancel acts between them."""
    for rng in np.random.default_rng(seed).spawn(schedule.chains):
        progress.check()
        yield rng


def run_chains(
    samplers: Sequence[Sampler],
    schedule: Schedule,
    sweep_cost: int,
    most_stored: int,
    progress: Progress,
    watch: Watch[Sampled] = unwatched,
) -> Sampled:
    """Burn in, and then sample until the watched quantities have converged.

    `sweep_cost` is in observations. `watch` is offered the traces and a few draws after each step.
    """
    chains = len(samplers)
    length = math.ceil((schedule.draws or FIRST_DRAWS) / chains)
    if length < _FEWEST_PER_CHAIN:
        raise Refusal(
            "few-draws",
            draws=schedule.draws or FIRST_DRAWS,
            chains=chains,
            fewest=_FEWEST_PER_CHAIN * chains,
        )
    step = min(max(_WORK_PER_CALL // sweep_cost, 1), _MOST_SWEEPS_PER_CALL)
    most = min(max(_MOST_WORK // sweep_cost, 2 * FIRST_DRAWS), MOST_DRAWS)
    pieces: list[Floats] = []
    stores: list[dict[int, Store]] = [{} for _ in samplers]

    def burn(sweeps: int) -> None:
        in_parallel(lambda sampler: sampler.burn(sweeps), samplers, progress)

    def keep(sweeps: int) -> None:
        def advance(chain: int) -> Floats:
            watched, parts = samplers[chain].keep(sweeps)
            for part, draws in enumerate(parts):
                stores[chain].setdefault(part, Store(most_stored // chains)).add(draws)
            return watched

        pieces.append(np.stack(in_parallel(advance, range(chains), progress), axis=1))

    def stored() -> list[Any]:
        return [joined([x for own in stores for x in own[part].parts]) for part in stores[0]]

    def so_far() -> Sampled:
        few = [draws[evenly_spaced(len(draws), _PREVIEW_DRAWS)] for draws in stored()]
        return Sampled(Run(traces(), [], traces()[0].size), few)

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
            watch(so_far)
        if not np.isfinite(traces()).all():
            raise Refusal("overflow")
        checks = [convergence(trace) for trace in traces()]
        run = Run(traces(), checks, schedule.draws or kept * chains)
        if schedule.draws or run.converged or run.draws >= most:
            return Sampled(run, stored())
        shortfall = ESS_TARGET / min(min(each.ess, each.tail_ess) for each in checks)
        growth = min(max(1.1 * shortfall, 1.25), 1.5)
        length = min(math.ceil(kept * growth), math.ceil(most / chains))
        activity = "Sampling on until the chains agree"
