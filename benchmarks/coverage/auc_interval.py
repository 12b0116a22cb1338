"""Coverage and width of the AUC's default interval, and the power of its test.

python -m benchmarks.coverage.auc_interval [DATA_SETS]
"""

import sys

import numpy as np
from scipy import stats

from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.intervals import wald
from rocdesk.models.ranks import empirical

# Controls, cases, the AUC, and the cases' standard deviation over the controls'.
POPULATIONS = [
    (15, 15, 0.7, 1),
    (15, 15, 0.95, 1),
    (40, 40, 0.85, 2),
    (100, 10, 0.9, 2),
    (100, 100, 0.95, 1),
    (200, 20, 0.95, 2),
    (500, 50, 0.8, 2),
    (500, 50, 0.95, 1),
    (500, 50, 0.95, 2),
    (2000, 200, 0.95, 2),
    (100, 5, 0.6, 2),
    (500, 50, 0.8, 0.5),
]
# Controls, cases, and the shares of each that have a positive result.
YES_NO = [(15, 15, 0.02, 0.2), (50, 50, 0.1, 0.1), (200, 20, 0.04, 0.08), (200, 20, 0.01, 0.9)]
POWER_SIZES = [(6, 6), (7, 7), (8, 8), (9, 9), (10, 10), (12, 12), (20, 20), (30, 30), (30, 6)]
POWER_AUCS = (0.5, 0.7, 0.8, 0.9)


def normal_studies(controls, cases, auc, spread, count, seed=0):
    rng, shift = np.random.default_rng(seed), stats.norm.ppf(auc) * np.hypot(1, spread)
    return rng.normal(size=(count, controls)), rng.normal(shift, spread, (count, cases))


def estimates(controls, cases):
    pairs = zip(np.sort(controls), np.sort(cases), strict=True)
    return [empirical.area_estimate(empirical.segments(TwoGroups(*each)), 0.95) for each in pairs]


def coverage_and_width(found, truth):
    """No interval counts as a miss, and has no width."""
    lower, upper = np.array([(each.lower, each.upper) for each in found], float).T
    return np.mean((lower <= truth) & (truth <= upper)), np.nanmean(upper - lower)


def powers(controls, cases):
    """Of rocdesk's test and of Mann and Whitney's exact one, at the 5% level."""
    exact = stats.mannwhitneyu(controls, cases, axis=1, method="exact").pvalue
    own = np.array([each.p_value for each in estimates(controls, cases)])
    return np.mean(own < 0.05), np.mean(exact < 0.05)


def print_coverage(name, studies, truth):
    found = estimates(*studies)
    kinds = (found, [wald.of_area(each) for each in found])
    cells = ("{:.3f}; {:.3f}".format(*coverage_and_width(each, truth)) for each in kinds)
    print(f"| {name} |", " | ".join(cells), "|", flush=True)


def main(count):
    print("| Controls + cases | Population | Scaled score | Plain DeLong |")
    for m, n, auc, spread in POPULATIONS:
        studies = normal_studies(m, n, auc, spread, count)
        print_coverage(f"{m:,} + {n} | AUC {auc}, spread {spread}", studies, auc)
    rng = np.random.default_rng(0)
    for m, n, false, true in YES_NO:
        studies = [1.0 * (rng.random((count, size)) < p) for size, p in ((m, false), (n, true))]
        name = f"{m} + {n} | Yes/no, {false:.0%} and {true:.0%} positive"
        print_coverage(name, studies, (1 + true - false) / 2)
    print("\n| Controls + cases |", " | ".join(f"AUC {auc}" for auc in POWER_AUCS), "|")
    for m, n in POWER_SIZES:
        found = (powers(*normal_studies(m, n, auc, 1, count)) for auc in POWER_AUCS)
        print(f"| {m} + {n} |", " | ".join("{:.3f}; {:.3f}".format(*each) for each in found), "|")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
