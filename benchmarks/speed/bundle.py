"""Times the installed bundle: `python run.py bundle`, then `python -m benchmarks.speed.bundle`.

Every run has a new home folder, so nothing is cached but the system's copy of the files.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "packaging"))

from stranger import fresh_install  # noqa: E402

REPEATS = 5
COLUMNS = ["--marker", "bili", "--status", "died", "--json"]
# Of a fixed length, since other rounding leads a chain elsewhere, and so to another stop.
SAMPLERS = [
    (400, "dpm --sampler marginal --draws 20000"),
    (400, "dpm --sampler blocked --draws 20000"),
    (10_000, "dpm --sampler blocked --draws 2000"),
    (400, "conditional --covariate age --draws 4000"),
    (400, "bayesian-bootstrap --draws 50000"),
]


def simulated(folder, rows):
    random = np.random.default_rng(1)
    died, age = np.arange(rows) % 2, random.uniform(30, 80, rows)
    marker = random.lognormal(died * age / 50)
    pd.DataFrame({"bili": marker, "died": died, "age": age}).to_csv(folder / "a.csv", index=False)
    return folder / "a.csv"


def report(job, times):
    """`times` holds pairs of wall and CPU seconds."""
    (wall, cpu), longest = np.median(times, 0), np.max(times, 0)[0]
    print(f"| {job} | {wall:.2f} s ({longest:.2f} s at most) | CPU {cpu:.2f} s |", flush=True)


def clocks():
    spent = os.times()
    return np.array([time.perf_counter(), spent.children_user + spent.children_system])


def time_starts(user):
    windows = [user.use_window(user.new_home()) for _ in range(REPEATS)]
    report("Start to window ready", [each["ready"] for each in windows])
    report(
        "Click on an example to `dpm` drawn",
        [np.subtract(w["result"], w["ready"]) for w in windows],
    )
    report("Start to `dpm` drawn", [each["result"] for each in windows])
    commands = []
    for _ in range(REPEATS):
        home = user.new_home()
        data = shutil.copy(ROOT / "resources/examples/biliary_cirrhosis.csv", home)
        start = clocks()
        user.run(home, "run", "dpm", data, *COLUMNS)
        commands.append(clocks() - start)
    report("`rocdesk run dpm`, start to exit", commands)


def time_samplers(user):
    for rows, job in SAMPLERS:
        home, (name, *options) = user.new_home(), job.split()
        arguments = ["run", name, simulated(home, rows), *COLUMNS, *options]
        outputs = [
            (
                user.run(home, *arguments),
                subprocess.check_output([sys.executable, ROOT / "main.py", *arguments]),
            )
            for _ in range(REPEATS)
        ]
        bundle, source = np.median([[json.loads(o)["seconds"] for o in two] for two in outputs], 0)
        ratio = bundle / source
        print(f"| `{job}`, {rows:,} rows | {bundle:.2f} s | {source:.2f} s | {ratio:.2f} |")


if __name__ == "__main__":
    with fresh_install() as stranger:
        time_starts(stranger)
        time_samplers(stranger)
    for download in sorted(ROOT.glob("dist/rocdesk-*")):
        print(f"| {download.name} | {download.stat().st_size / 1e6:.0f} MB |")
