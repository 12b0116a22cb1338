"""ROC regression beside ROCnReg, at 50,000 rows, and the slider's redraw.

python -m benchmarks.speed.regression  (on a real or virtual screen)
"""

import resource
import time

import numpy as np
import pandas as pd
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.speed.timing import SEGFR, report, time_ours, time_r
from rocdesk.analyses.covariates.analysis import ANALYSIS
from rocdesk.data.readers.reading import read_table
from rocdesk.data.table.table import Table
from rocdesk.results.tree import Explorer
from ui.results.explorer import ExplorerView, Exploring
from ui.shell import application

BY_AGE = {
    "marker": "neg_log_segfr",
    "status": "status",
    "covariate": "age",
    "at": "40,45,50,55,60,65,70,75",
}
PEER = (
    "cROC.bnp(neg_log_segfr ~ f(age, K = 0), neg_log_segfr ~ f(age, K = 0), group = 'status', "
    "tag.h = 0, data = d, newdata = data.frame(age = seq(40, 75, 5)), "
    "mcmc = mcmccontrol(nsave = 8000, nburn = 2000, nskip = 1))"
)


def slider(result):
    blocks = (block for section in result.sections for block in section.blocks)
    view = ExplorerView()
    explorer = next(each for each in blocks if isinstance(each, Explorer))
    view.display(Exploring(explorer, ANALYSIS.explore))
    view.resize(790, 480)
    view.show()
    QTest.qWait(300)
    control, times = view.controls["age"], []
    for position in range(0, control.maximum(), max(control.maximum() // 40, 1)):
        start = time.perf_counter()
        control.setValue(position)
        for _ in range(3):  # the redraw, the scene's update, and the paint
            QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    view.close()
    return f"slider {np.median(times):.0f} ms, at most {max(times):.0f}"


def segfr():
    table, peer = read_table(SEGFR), time_r("ROCnReg", PEER, SEGFR, repeats=1)
    for priors in ("default", "published"):
        same_job = {"draws": 8000, "knots": 0, "priors": priors}
        ours, result = time_ours("conditional", table, 3, **same_job, **BY_AGE)
        ess = min(each.ess for key, each in result.estimates.items() if key.startswith("auc["))
        report(f"conditional, {priors} priors", ours, peer, f"ESS {ess:.0f}; {slider(result)}")
    seconds, result = time_ours("conditional", table, 1, **BY_AGE)
    print(f"Run until converged: {seconds:.2f} s, {result.details['draws']} draws")


def semiparametric():
    """The peer's two calls give the covariate-specific curves and the adjusted one."""
    common = "group = 'status', tag.h = 0, data = d, B = 1000"
    call = (
        f"{{f <- neg_log_segfr ~ age; cROC.sp(f, f, {common}, est.cdf = 'empirical', "
        "newdata = data.frame(age = seq(40, 75, 5)), pauc = pauccontrol(TRUE, 'FPF', 0.2)); "
        f"AROC.sp(f, {common}, est.cdf.h = 'empirical')}}"
    )
    peer, table = time_r("ROCnReg", call, SEGFR, repeats=1), read_table(SEGFR)
    same_model = {"model": "semiparametric", "transform": "none", "linear": "age"}
    ours, _ = time_ours("conditional", table, **same_model, **BY_AGE)
    report("conditional, semiparametric", ours, peer)


def large(rows, seed=0, **values):
    rng = np.random.default_rng(rows + seed)
    age, weight = rng.uniform(20, 80, rows), rng.lognormal(4.3, 0.2, rows)
    sex, status = rng.integers(2, size=rows), (rng.random(rows) < 0.3).astype(int)
    signal = 0.01 * age + 0.2 * sex + status * (0.5 + np.sin(age / 15) ** 2)
    marker = np.exp(signal + rng.gumbel(0, 0.5, rows))
    frame = pd.DataFrame(
        {"marker": marker, "status": status, "age": age, "weight": weight, "sex": sex}
    )
    roles = {"marker": "marker", "status": "status", "covariate": ["age", "weight", "sex"]}
    seconds, result = time_ours("conditional", Table("simulated", frame), 1, **roles, **values)
    ran = {key: result.details.get(key) for key in ("draws", "converged")} | values
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{rows:,} rows, three covariates: {seconds:.1f} s, {peak:.0f} MB, {ran}", flush=True)


if __name__ == "__main__":
    application.configure(QApplication([]))
    if SEGFR.exists():
        segfr()
        semiparametric()
    for size, seeds in ((2000, 3), (20_000, 3), (50_000, 6)):
        for seed in range(seeds):
            large(size, seed)
    large(1_000_000, model="semiparametric")
