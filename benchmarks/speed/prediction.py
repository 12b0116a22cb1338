"""Bootstrap validation beside rms, and two time-dependent AUCs beside timeROC.

python -m benchmarks.speed.prediction
"""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed.timing import SEGFR, report, time_ours, time_r
from rocdesk.data.readers.reading import read_table
from rocdesk.data.table.table import Table

PIMA, PAQUID = (SEGFR.with_name(f"{name}.csv") for name in ("pima", "paquid_competing"))
PREDICTORS = [f"x{place}" for place in range(8)]


def cohort(rows):
    rng = np.random.default_rng(rows)
    values = rng.standard_t(5, (rows, len(PREDICTORS))).round(2)
    score = values @ np.linspace(0, 0.6, len(PREDICTORS))
    onset, end = rng.exponential(8 * np.exp(-score / 2)), rng.uniform(0, 15, rows)
    return pd.DataFrame(values, columns=PREDICTORS).assign(
        status=(rng.logistic(size=rows) < score - 1.2).astype(int),
        time=np.minimum(onset, end).round(4) + 0.0001,
        event=np.where(onset < end, rng.choice([1, 2], rows, p=[0.7, 0.3]), 0),
    )


def validation(job, path, status, predictors, replicates):
    model = f"lrm({status} ~ {' + '.join(predictors)}, d, x = TRUE, y = TRUE)"
    values = {"marker": predictors, "status": status, "replicates": replicates}
    report(
        f"{job}, {replicates:,} resamples",
        time_ours("risk-score", read_table(path), **values)[0],
        time_r("rms", f"validate({model}, B = {replicates})", path, 3),
    )


def paquid():
    values = {"marker": ["DSST", "MMSE"], "time": "time", "status": "status", "at": "5,3,10"}
    values |= {"positive": "1", "competing": "2", "direction": "lower"}
    fit = "timeROC(d$time, d$status, -d${}, cause = 1, times = c(3, 5, 10), iid = TRUE)".format
    call = f"{{library(survival); compare({fit('DSST')}, {fit('MMSE')}, adjusted = TRUE)}}"
    report(
        "Two time-dependent AUCs, paquid",
        time_ours("time-dependent", read_table(PAQUID), **values)[0],
        time_r("timeROC", call, PAQUID, 1),
    )


def growth():
    follow_up = {"time": "time", "status": "event", "positive": "1", "competing": "2", "at": 5}
    jobs = {
        "time-dependent": {"marker": PREDICTORS[-2:], **follow_up},
        "decision-curve": {"marker": PREDICTORS[-2:], **follow_up},
        "added-value": {"base": PREDICTORS[:-1], "marker": PREDICTORS[-1], "status": "status"},
    }
    for name, values in jobs.items():
        for rows in (1000, 10_000, 100_000):
            table = Table("simulated", cohort(rows))
            seconds = time_ours(name, table, 3, **values)[0]
            tracemalloc.start()
            time_ours(name, table, 1, **values)
            peak = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
            print(f"{name}, {rows:,} rows: {seconds:.3g} s, {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    if PIMA.exists():
        validation("Pima", PIMA, "type", ["npreg", "glu", "bp", "skin", "bmi", "ped", "age"], 1000)
        paquid()
    with tempfile.TemporaryDirectory() as folder:
        for size, resamples in ((150, 1000), (5000, 1000), (50_000, 200)):
            cohort(size).to_csv(file := Path(folder) / "cohort.csv", index=False)
            validation(f"{size:,} subjects", file, "status", PREDICTORS, resamples)
    growth()
