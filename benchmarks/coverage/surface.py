"""Bias and coverage of the `surface` analysis.

python -m benchmarks.coverage.surface [polya-tree]  (with that word, only the trees)
"""

import sys

import numpy as np
from scipy import stats

from benchmarks.populations.two_groups import normal
from benchmarks.speed.timing import table_of
from rocdesk.analyses.surface.analysis import ANALYSIS, with_score_limits
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.models.mcmc.driver import Schedule
from rocdesk.models.polya.trees import TreeSettings
from rocdesk.models.three_classes import fits, surface
from rocdesk.task import Progress

# The three classes' distributions, and what is recorded of a value.
POPULATIONS = {
    "log-normal": ((normal(0), normal(1.2), normal(3, 1.5)), np.exp),
    "log-normal, far apart": ((normal(0), normal(2.7), normal(5.4)), np.exp),
    "bimodal": (
        (
            stats.Mixture([normal(-1, 0.4), normal(1, 0.5)], weights=[0.6, 0.4]),
            stats.Mixture([normal(0.3, 0.5), normal(3, 0.6)], weights=[0.5, 0.5]),
            stats.Mixture([normal(2, 0.5), normal(6, 1)], weights=[0.4, 0.6]),
        ),
        np.asarray,
    ),
    "counts, many zero": ((normal(-0.7), normal(0.6), normal(2)), lambda x: np.floor(np.exp(x))),
}
SIZES = ((15, 15, 15), (100, 100, 100))
CUTOFFS = ("cutoff[0,1]", "cutoff[1,2]")
SHORT_RUN = TreeSettings(schedule=Schedule(1, 200, 600))


def drawn(population, sizes, seed):
    laws, observe = population
    rng = np.random.default_rng([*sizes, seed])
    groups = (observe(law.sample(n, rng=rng)) for law, n in zip(laws, sizes, strict=True))
    return ThreeClasses(tuple(map(np.sort, groups)))


def quantiles(population):
    """200,000 evenly spaced ones of each class."""
    (laws, observe), x = population, np.linspace(-12, 20, 200_001)
    levels = (np.arange(200_000) + 0.5) / 200_000
    groups = tuple(observe(np.interp(levels, law.cdf(x), x)) for law in laws)
    return ThreeClasses(groups)


def true_volume(population):
    return float(surface.volumes(surface.observed(quantiles(population)).below))


def estimate(method, sample, seed):
    if method == "empirical":
        return surface.volume_estimate(surface.observed(sample), sample, 0.95)
    fit, last = {
        "polya-tree": (fits.fit_trees, SHORT_RUN),
        "bayesian-bootstrap": (fits.fit_bayesian_bootstrap, 500),
    }[method]
    return with_score_limits(fit(sample, 0.95, seed, Progress(), last), sample).volume


def recovery(method, population, sizes, truth, data_sets):
    found = [estimate(method, drawn(population, sizes, seed), seed) for seed in range(data_sets)]
    bias = np.mean([each.estimate for each in found]) - truth
    return f"{bias:+.3f}; {np.mean([each.lower <= truth <= each.upper for each in found]):.2f}"


def cutoff_coverage(population, sizes, data_sets=400):
    """Of the empirical surface's two intervals, as the result gives them."""
    whole = surface.observed(quantiles(population))
    truths, covered = whole.cutoffs[list(surface.optima(whole.below)[0])], []
    for seed in range(data_sets):
        table = table_of(drawn(population, sizes, seed))
        found = ANALYSIS.job(table, {"marker": "marker", "status": "status"}).run().estimates
        limits = np.array([[found[k].lower, found[k].upper] for k in CUTOFFS], float)
        covered.append(~(truths < limits[:, 0]) & ~(truths > limits[:, 1]))  # NaN is an open end
    return ", ".join(f"{share:.2f}" for share in np.mean(covered, axis=0))


def main(only=None):
    counts = {"empirical": 1000, "bayesian-bootstrap": 400, "polya-tree": 400}
    print(f"Bias of the volume; coverage of its 95% interval. Data sets: {counts}")
    for name, population in POPULATIONS.items():
        truth = true_volume(population)
        for sizes in SIZES if only else (*SIZES, (100, 30, 8)):
            used = [only] if only else counts if sizes in SIZES else ["empirical"]
            cells = [recovery(each, population, sizes, truth, counts[each]) for each in used]
            cells += [] if only else [cutoff_coverage(population, sizes)]
            print(f"| {name} | {truth:.3f} | {sizes} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
