import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter

from rocdesk.errors import Cancelled
from rocdesk.models.mcmc.diagnostics import convergence
from rocdesk.models.mcmc.driver import MOST_DRAWS, Schedule, run_chains
from rocdesk.task import Progress


def autoregression(rng, correlation, shape):
    return lfilter([1], [1, -correlation], rng.standard_normal(shape))


@pytest.mark.parametrize("correlation", [-0.3, 0, 0.6, 0.95])
@pytest.mark.parametrize("offset", [0, 0.1])
def test_diagnostics_match_arviz(correlation, offset):
    draws = autoregression(np.random.default_rng(0), correlation, (4, 1001))
    draws = np.exp(draws / draws.std() + offset * np.arange(4)[:, None])
    ours = convergence(draws)
    assert ours.rhat == pytest.approx(array_stats.rhat(draws), rel=1e-6)
    assert ours.ess == pytest.approx(array_stats.ess(draws, method="bulk"), rel=0.01)
    tail = array_stats.ess(draws, method="tail", prob=(0.05, 0.95))
    assert ours.tail_ess == pytest.approx(tail, rel=0.01)
    assert ours.mcse == pytest.approx(array_stats.mcse(draws, method="mean"), rel=0.01)


class Replay:
    """A stand-in for a sampler that plays back an autoregression."""

    def __init__(self, seed, correlation, mean=0):
        self.draws = mean + autoregression(np.random.default_rng(seed), correlation, MOST_DRAWS)

    def burn(self, sweeps):
        self.draws = self.draws[sweeps:]

    def keep(self, sweeps):
        kept, self.draws = self.draws[:sweeps], self.draws[sweeps:]
        return kept[None], []


def run(samplers, progress=None, **schedule):
    return run_chains(samplers, Schedule(**schedule), 100, 100, progress or Progress()).run


def test_a_slow_chain_runs_on_until_it_converges():
    result = run([Replay(seed, 0.9) for seed in range(4)])
    # An autoregression needs (1 + 0.9) / (1 - 0.9) = 19 draws for each effective one.
    assert result.converged
    assert 15_000 < result.draws < 45_000


def test_chains_that_disagree_end_unconverged():
    result = run([Replay(seed, 0, mean=seed) for seed in range(4)])
    assert (result.converged, result.draws) == (False, MOST_DRAWS)


def test_a_given_length_is_kept_exactly():
    assert run([Replay(seed, 0.9) for seed in range(3)], draws=1001).pooled(0).size == 1001


def test_cancellation_stops_the_run():
    class Stop(Progress):
        def check(self):
            raise Cancelled

    with pytest.raises(Cancelled):
        run([Replay(0, 0)], Stop())
