"""Every analysis under its defaults, in the window at four sizes and from the command line.

python -m benchmarks.speed.analyses [ANALYSIS ...]  (on a real or virtual screen)

The marker is skewed and rounded to two digits, and a quarter of the subjects are cases.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QApplication

from benchmarks.speed.window import watch
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.readers.reading import read
from rocdesk.project.model import Project
from rocdesk.task import Progress
from rocdesk.warmup import Warmup
from ui.shell import application
from ui.shell.window import MainWindow

SIZES = (20, 250, 10_000, 1_000_000)
COMMAND_SIZE = 250
PATIENCE = 20  # seconds, after which a run is cancelled
PAIR = {"marker": ["marker", "other"]}
OWN_VALUES = {
    "accuracy": {"marker": ["marker"]},
    "ratings": {"marker": "rating"},
    "yes-no": {"marker": "raised"},
    "two-by-two": {
        "true_positives": 45,
        "false_positives": 12,
        "false_negatives": 5,
        "true_negatives": 88,
    },
    "compare-yes-no": {"marker": ["raised", "other"], "cutoff": "other=4"},
    "agreement": {"status": None, "marker": ["raised", "status"]},
    "latent-class": {"status": None, "marker": ["raised", "status", "other"], "cutoff": "other=4"},
    "clustered": {"subject": "subject"},
    "describe": {"marker": None},
    "conditional": {"covariate": ["age"]},
    "added-value": {"base": ["age", "other"], "marker": ["marker"]},
    "calibration": {"marker": "risk"},
    "surface": {"status": "stage"},
    "time-dependent": {"time": "time", "status": "event"},
    "no-gold-standard": {"status": None, "verified": "verified"},
    **dict.fromkeys(("compare", "screen", "bivariate", "combination", "risk-score"), PAIR),
}


def write_study(path, rows):
    rng = np.random.default_rng(rows)
    status = (np.arange(rows) % 4 == 0).astype(int)
    latent, age = rng.logistic(1.8 * status), rng.integers(30, 85, rows)
    onset, end = rng.weibull(1.3, rows) * np.exp(-latent / 3), rng.uniform(0, 2.5, rows)
    digits = 10 ** (1 - np.floor(latent / 2 / np.log(10)))
    columns = {
        "marker": ((np.exp(latent / 2) * digits).round() / digits).round(8),
        "other": (rng.gamma(2 + status) + np.exp(latent / 6)).round(1),
        "status": status,
        "risk": (1 / (1 + np.exp(2 - latent / 2))).round(4),
        "rating": np.digitize(latent, [-1, 0, 1, 2.5]),
        "raised": (latent > 1).astype(int),
        "subject": np.arange(rows) // 2,
        "age": age,
        "stage": np.where(status, 2, latent + rng.logistic(size=rows) > 0),
        "time": np.ceil(365 * np.minimum(onset, end)),
        "event": (onset < end).astype(int),
        "verified": np.where(np.arange(rows) % 3 == 0, status, np.nan),
    }
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def values_of(name):
    roles = {"marker": "marker", "status": "status"} if ANALYSES[name].needs_data else {}
    return {key: value for key, value in (roles | OWN_VALUES.get(name, {})).items() if value}


def in_window(window, name, dataset):
    """From the click to the whole result drawn."""
    space = window.workspace
    window.document.reset(Project())
    if ANALYSES[name].needs_data:
        space.add_dataset(dataset, ANALYSES[name], values_of(name))
    else:
        space.add_analysis(ANALYSES[name], values_of(name))
    space.run()
    taken, _ = watch(lambda waited: waited > PATIENCE or not window.is_busy)
    runner = space.current
    if runner.is_running:
        space.cancel()
        watch(lambda waited: waited > 1)
        return f"over {PATIENCE}"
    if runner.problem:
        print(f"{name}, {len(dataset):,} rows: {runner.problem}", file=sys.stderr)
        return "refused"
    return f"{taken:.2f}" + "*" * (runner.entry.result.details.get("converged") is False)


def by_command(name, path):
    command = [sys.executable, Path(__file__).parents[2] / "main.py", "run", name, "--json"]
    command += [path] * ANALYSES[name].needs_data
    for key, value in values_of(name).items():
        command += [f"--{key.replace('_', '-')}={each}" for each in np.atleast_1d(value)]
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return f"{time.perf_counter() - start:.1f}"


def main(folder, names):
    os.environ["ROCDESK_STATE"] = str(folder)
    paths = {rows: write_study(folder / f"{rows}.csv", rows) for rows in SIZES}
    datasets = [read(path).dataset for path in paths.values()]
    app = QApplication([])
    application.configure(app)
    warmup = Warmup()
    window = MainWindow(warmup)
    window.show()
    print("| Analysis |", " | ".join(f"{rows:,}" for rows in SIZES), "| Command |")
    print("| --- " * (len(SIZES) + 2) + "|")
    for name in names:
        warmup.wait(ANALYSES[name].rehearsals[-1], Progress())
        cells = ["–"] * len(SIZES)
        for place, dataset in enumerate(datasets if ANALYSES[name].needs_data else datasets[:1]):
            start = time.perf_counter()
            cells[place] = in_window(window, name, dataset)
            if len(dataset) == SIZES[-2] and time.perf_counter() - start > 2:
                break  # a hundred times as many rows would take minutes
        cells.append(by_command(name, paths[COMMAND_SIZE]))
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)
    window.close_without_asking()
    warmup.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), sys.argv[1:] or ANALYSES)
