"""Timing a job of ours and the same job in R."""

import shutil
import statistics
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.table import Table

SEGFR = Path(__file__).parents[3] / "shared" / "data" / "segfr_lung.csv"


def table_of(sample):
    """Shuffled, so that sorting is part of what is timed."""
    parts = [pd.DataFrame({"marker": x, "status": i}) for i, x in enumerate(sample.groups)]
    return Table("simulated", pd.concat(parts).sample(frac=1, random_state=0, ignore_index=True))


def time_ours(name, table, repeats=5, **values):
    """The median wall time from table to result, warm, and the last result."""
    analysis = ANALYSES[name]
    analysis.rehearse()
    times = []
    for _ in range(repeats):
        fresh = table and replace(table)  # a table remembers its categories
        start = time.perf_counter()
        result = analysis.job(fresh, values).run()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def time_r(package, call, path=None, repeats=5):
    """The median wall time of `call` on the data frame `d`; None if the peer is absent."""
    check = ["Rscript", "-e", f"library({package})"]
    if not shutil.which("Rscript") or subprocess.run(check, capture_output=True).returncode:
        return None
    script = (
        f"suppressMessages(library({package})); f <- commandArgs(TRUE); "
        "if (length(f)) d <- read.csv(f); "
        f'cat("\\n", median(replicate({repeats}, system.time({call})[["elapsed"]])))'
    )
    command = ["Rscript", "-e", script, *([str(path)] if path else [])]
    return float(subprocess.check_output(command, text=True).split()[-1])


def report(job, ours, peer, remark=""):
    versus = f"{peer:.3g} s | {peer / ours:.0f}×" if peer else "not installed | –"
    print(f"| {job} | {ours:.3g} s | {versus} | {remark}", flush=True)
