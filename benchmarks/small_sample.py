"""The small-sample analyses: speed beside ProbYX, agreement with exact limits, and coverage.

python -m benchmarks.small_sample [speed] [exact] [coverage]
"""

import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np

from benchmarks.speed.timing import report, table_of, time_ours, time_r
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.likelihood.families import MODELS, working
from rocdesk.models.likelihood.inference import Profile, Question
from rocdesk.task import Progress

ROLES = {"marker": "marker", "status": "status"}
ANEURYSM = TwoGroups(
    np.sort([4.1, 5.3, 3.8, 6.0, 5.1, 4.7, 5.6, 4.4, 3.5, 5.0]),
    np.sort([6.2, 7.1, 5.4, 8.0, 6.6, 7.7, 5.9, 6.9, 7.4, 5.2]),
)
# The log-normal models are the normal ones on logarithms, and have the same coverage.
SCENARIOS = [
    {"model": "normal"},
    {"model": "exponential"},
    {"model": "normal-unequal", "sd_ratio": 2},
    {"model": "gamma", "control_shape": 2, "case_shape": 4},
    {"model": "truncated-normal", "lower_limit": -1},
    {"model": "truncated-normal", "lower_limit": -1, "upper_limit": 2},
    {"model": "truncated-exponential", "decay": 3},
    {"model": "poisson", "control_mean": 3},
    {"model": "poisson", "control_mean": 0.5},
    {"model": "normal-unequal", "sd_ratio": 2, "min_specificity": 0.8},
    {"model": "gamma", "control_shape": 2, "case_shape": 4, "min_specificity": 0.8},
]


def interval(sample, model, method):
    profile = Profile(working(sample, MODELS[model]), 1, Progress())
    return profile.estimate(method, "AUC", Question(0.5))


def simulate(**values):
    return ANALYSES["coverage"].job(None, values).run()


def speed():
    table = table_of(ANEURYSM)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "aneurysm.csv"
        table.frame.to_csv(path, index=False)
        call = 'Prob(d$marker[d$status == 0], d$marker[d$status == 1], "norm_EV", "RPstar")'
        peer = time_r("ProbYX", call, path)
    whole, _ = time_ours("small-sample", table, 21, **ROLES)
    times = timeit.repeat(lambda: interval(ANEURYSM, "normal", "rstar"), number=1, repeat=101)
    report("r* estimate and interval, normal, 10 + 10", np.median(times), peer)
    report("the whole result: four methods, figures and model check", whole, peer)

    ANALYSES["coverage"].rehearse()
    start = time.perf_counter()
    cells = {
        (n, auc): simulate(controls=n, cases=n, auc=auc) for n in (5, 10, 30) for auc in (0.8, 0.95)
    }
    print(f"Cortese and Ventura's table, 10,000 replicates: {time.perf_counter() - start:.2f} s")
    for cell, result in cells.items():
        shares = (each.estimate for name, each in result.estimates.items() if "coverage" in name)
        print(cell, "r*, r and Wald at 90%, then 95%:", *(f"{share:.3f}" for share in shares))

    for rows in (20, 10_000, 1_000_000):
        rng = np.random.default_rng(rows)
        table = table_of(TwoGroups(rng.gamma(3, 1, rows // 2), rng.gamma(4, 1.5, rows // 2)))
        for values in (
            {"model": "normal"},
            {"model": "gamma"},
            {"model": "truncated-normal", "lower_limit": 0},
            {"model": "gamma", "min_specificity": 0.8},
        ):
            seconds, _ = time_ours("small-sample", table, 1, **ROLES, **values)
            print(f"{rows:,} rows, {values}: {seconds:.3f} s")


def exact():
    rng = np.random.default_rng(1)
    draws = {
        "normal": lambda n, m: (rng.normal(size=n), rng.normal(rng.uniform(0, 3), size=m)),
        "exponential": lambda n, m: (rng.exponential(1, n), rng.exponential(rng.uniform(1, 30), m)),
    }
    for model, draw in draws.items():
        for sizes in ((5, 5), (4, 10), (10, 10)):
            gap = 0
            for _ in range(1000):
                sample = TwoGroups(*map(np.sort, draw(*sizes)))
                ours, true = (interval(sample, model, method) for method in ("rstar", "exact"))
                gap = max(gap, abs(ours.lower - true.lower), abs(ours.upper - true.upper))
            print(f"{model}, {sizes}: r* limits are within {gap:.4f} of the exact ones")


def coverage():
    for scenario in SCENARIOS:
        for auc in (0.8, 0.95):
            count = 5000 if "min_specificity" in scenario else 20_000
            result = simulate(auc=auc, levels=0.95, replicates=count, **scenario)
            shares = (
                each.estimate for name, each in result.estimates.items() if "coverage" in name
            )
            print(scenario, auc, *(f"{share:.4f}" for share in shares), result.details, flush=True)


if __name__ == "__main__":
    for part in (speed, exact, coverage):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
