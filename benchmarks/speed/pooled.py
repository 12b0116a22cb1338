"""The two-group analyses beside ROCnReg and pROC, and their growth with the number of rows.

python -m benchmarks.speed.pooled
"""

import resource
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.populations.two_groups import POPULATIONS
from benchmarks.speed.timing import SEGFR, report, table_of, time_ours, time_r
from rocdesk.data.readers.reading import read_table

ROLES = {"marker": "marker", "status": "status"}
SEGFR_IN_R = '"neg_log_segfr", "status", 0, d'


def simulated(rows, population="log-normal"):
    rng = np.random.default_rng(rows)
    return table_of(POPULATIONS[population].sample(rows * 3 // 5, rows * 2 // 5, rng))


def growth():
    for rows in (241, 1000, 10_000, 100_000):
        for population in ("log-normal", "counts, half zero"):
            seconds, result = time_ours("dpm", simulated(rows, population), 1, **ROLES)
            print(f"dpm, {rows:,} rows, {population}: {seconds:.2f} s, {result.details}")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def segfr():
    table, roles = read_table(SEGFR), {**ROLES, "marker": "neg_log_segfr"}
    call = f"pooledROC.dpm({SEGFR_IN_R}, mcmc = mcmccontrol(nsave = 8000, nburn = 2000, nskip = 1))"
    peer = time_r("ROCnReg", call, SEGFR, repeats=1)
    for priors in ("default", "published"):
        ours, result = time_ours("dpm", table, draws=8000, priors=priors, **roles)
        report(f"dpm, {priors} priors", ours, peer, f"ESS {result.estimates['auc'].ess:.0f}")
    ours, _ = time_ours("bayesian-bootstrap", table, draws=5000, **roles)
    report(
        "bayesian-bootstrap",
        ours,
        time_r("ROCnReg", f"pooledROC.BB({SEGFR_IN_R}, B = 5000)", SEGFR),
    )


def million():
    table = simulated(1_000_000)
    call = 'ci.auc(roc(d$status, d$marker, levels = 0:1, direction = "<"), method = "delong")'
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "million.csv"
        table.frame.to_csv(path, index=False)
        peer = time_r("pROC", call, path)
    report("empirical, one million rows", time_ours("empirical", table, **ROLES)[0], peer)


if __name__ == "__main__":
    growth()
    if SEGFR.exists():
        segfr()
    million()
