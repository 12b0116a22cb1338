"""Wall time to a converged result for the harder study designs, under their defaults.

python -m benchmarks.speed.designs [ANALYSIS ...]
"""

import sys
import time
from functools import partial

import numpy as np

from benchmarks.coverage import bivariate, detection_limits, surface
from benchmarks.populations import follow_up
from benchmarks.populations.latent import STUDIES
from benchmarks.populations.panels import PANELS
from benchmarks.populations.two_groups import POPULATIONS
from benchmarks.speed.timing import table_of
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.samples.limits import limited
from rocdesk.errors import InputError
from rocdesk.task import Progress

SIZES, DATA_SETS = (500, 5000), 3
ROLES = {"marker": "marker", "status": "status"}


def from_table(table, values):
    def job(analysis, size, rng):
        return analysis.job(table(size, rng), values).run

    return job


def two_groups(population):
    def table(size, rng):
        return table_of(population.sample(size // 2, size // 2, rng))

    return from_table(table, ROLES)


def with_limits(name):
    def job(analysis, size, rng):
        population = detection_limits.POPULATIONS[name]
        sample = detection_limits.sample_of(population, [size // 2] * 2, rng)
        if population[2] is None:
            sample = limited(sample, sample.groups, np.zeros((2, size // 2)))
        return partial(analysis.run, sample, analysis.options(), Progress())

    return job


def panel(name):
    def job(analysis, size, rng):
        return analysis.job(*PANELS[name].table(rng, size // 2, size // 2)).run

    return job


def three_classes(size, rng):
    return table_of(
        surface.drawn(surface.POPULATIONS["bimodal"], [size // 3] * 3, rng.integers(99))
    )


def two_tests(size, rng):
    return bivariate.table_of(bivariate.close, size // 2, rng.integers(99))


def survival(name, model):
    return from_table(follow_up.STUDIES[name].table, {**follow_up.ROLES, "model": model})


JOBS = [
    ("polya-tree", "two peaks in each group", two_groups(POPULATIONS["bimodal"])),
    ("detection-limit", "a floor and a ceiling", with_limits("Both limits")),
    ("detection-limit", "two lower limits", with_limits("Two lower limits")),
    ("bivariate", "correlated 0.95", from_table(two_tests, bivariate.ROLES)),
    ("surface", "Polya trees", from_table(three_classes, {**ROLES, "method": "polya-tree"})),
    ("combination", "4 markers", panel("4 log-normal markers")),
    ("combination", "30 markers", panel("30 markers, 15 cases")),
    ("time-dependent", "weights", survival("Rare events", "ipcw")),
    ("time-dependent", "mixture", survival("Weibull times, log-normal marker", "ddp")),
    ("time-dependent", "mixture, rare events", survival("Rare events", "ddp")),
    *(
        (
            "no-gold-standard",
            name.lower(),
            from_table(each.table, {"marker": "marker", **each.options}),
        )
        for name, each in STUDIES.items()
    ),
]


def cell(analysis, job, size):
    """The range over the data sets, with a star for each that did not converge."""
    times, stars = [], ""
    for seed in range(DATA_SETS):
        run, start = job(analysis, size, np.random.default_rng([size, seed])), time.perf_counter()
        try:
            stars += "*" * (run().details.get("converged") is False)
        except InputError:
            stars += " (one refused)"
            continue
        times.append(time.perf_counter() - start)
    return "–".join(dict.fromkeys(f"{x:.2g}" for x in (min(times), max(times)))) + stars


if __name__ == "__main__":
    for name, case, job in JOBS:
        if name in (sys.argv[1:] or ANALYSES):
            ANALYSES[name].rehearse()
            cells = (cell(ANALYSES[name], job, size) for size in SIZES)
            print(f"| `{name}` | {case} |", " | ".join(cells), "|", flush=True)
