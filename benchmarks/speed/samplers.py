"""Effective draws of the AUC per second for both samplers, which sets `BLOCKED_FROM`.

python -m benchmarks.speed.samplers
"""

import time

import numpy as np

from benchmarks.populations.two_groups import POPULATIONS
from rocdesk.analyses.shared.pooled.methods import rehearse
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.mixtures import dpm
from rocdesk.models.mixtures.posterior import Settings
from rocdesk.task import Progress


def rate(sample, sampler):
    settings = Settings(sampler=sampler, schedule=Schedule(draws=4000))
    start = time.perf_counter()
    fit = dpm.fit(sample, 0.95, 1, Progress(), settings)
    return fit.auc.ess / (time.perf_counter() - start)


def main():
    rehearse()
    print("| Rows | Marginal | Blocked |")
    for rows in (30, 100, 240, 500, 1000, 3000, 10_000, 30_000):
        rng = np.random.default_rng(rows)
        samples = [each.sample(rows // 2, rows // 2, rng) for each in POPULATIONS.values()]
        rates = [[rate(sample, name) for sample in samples] for name in ("marginal", "blocked")]
        marginal, blocked = np.exp(np.log(rates).mean(axis=1))
        print(f"| {rows:,} | {marginal:,.0f} | {blocked:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
