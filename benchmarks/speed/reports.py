"""How long a report takes to export, warm, and how large it is.

python -m benchmarks.speed.reports
"""

import tempfile
import time
from pathlib import Path

import numpy as np

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.subjects import subjects
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.project.entry import Entry
from rocdesk.project.model import Project
from rocdesk.report.content.outline import outline
from rocdesk.report.content.parts import FigureRow
from rocdesk.report.export import FORMATS, export_report
from rocdesk.task import Progress

REPEATS = 3


def project_of(name, dataset, **values):
    result = ANALYSES[name].job(subjects(dataset), values).run()
    return Project({"d": dataset}, {"e": Entry("d", ANALYSES[name], values, result)})


def simulated(name, rows, seed):
    status = np.arange(rows) % 2
    columns = {"marker": np.random.default_rng(seed).normal(status), "status": status}
    dataset = Dataset.of("simulated", [Column(n, Cells.of_numbers(v)) for n, v in columns.items()])
    return project_of(name, dataset, marker="marker", status="status")


def timed(project, path):
    start = time.perf_counter()
    export_report(project, None, "", path, Progress())
    return time.perf_counter() - start, path.stat().st_size / 1e6


def main():
    print("| Report |", " | ".join(FORMATS), "|")
    jobs = [("dpm", 400), ("empirical", 1_000_000), ("cutoffs", 1000), ("cutoffs", 100_000)]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"report.{suffix}") for suffix in FORMATS.values()]
        for path in paths:
            timed(simulated("empirical", 50, 0), path)
        for name, rows in jobs:
            projects = [simulated(name, rows, seed) for seed in range(REPEATS)]
            parts = outline(projects[0], None, "", Progress()).parts
            figures = sum(len(part.figures) for part in parts if isinstance(part, FigureRow))
            cells = [f"`{name}`, {rows:,} rows, {figures} figures"]
            for path in paths:
                wall, size = np.median([timed(each, path) for each in projects], axis=0)
                cells.append(f"{wall:.2f} s, {size:.2f} MB")
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
