"""The everyday paper, warm: its analyses on a large study, and its manuscript.

python -m benchmarks.speed.paper
"""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.speed.timing import time_ours
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.subjects import subjects
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.project.entry import Entry
from rocdesk.project.model import Project
from rocdesk.report.export import MANUSCRIPT_FORMATS, export_manuscript
from rocdesk.task import Progress

MARKERS = [f"marker{number}" for number in range(12)]
LISTS = {"describe": "variable", "accuracy": "marker", "compare": "marker"}


def study(rows):
    rng, status = np.random.default_rng(rows), (np.arange(rows) % 4 == 0).astype(int)
    columns = {name: rng.lognormal(status * rng.random()) for name in MARKERS} | {"status": status}
    return Dataset.of("study", [Column(n, Cells.of_numbers(v)) for n, v in columns.items()])


def project_of(dataset, markers):
    entries = {}
    for name, option in LISTS.items():
        values = {option: markers, "status": "status"}
        result = ANALYSES[name].job(subjects(dataset), values).run()
        entries[name] = Entry("data", ANALYSES[name], values, result)
    return Project({"data": dataset}, entries)


def exporting(project, path):
    times = []
    for _ in range(4):
        start = time.perf_counter()
        export_manuscript(project, path, Progress())
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times):.2f} s"


def main(folder):
    for rows in (100_000, 1_000_000):
        for name in ("accuracy", "describe"):
            values = {LISTS[name]: MARKERS, "status": "status"}
            seconds, _ = time_ours(name, subjects(study(rows)), 3, **values)
            print(f"| `{name}`, 12 markers, {rows:,} rows | {seconds:.2f} s |", flush=True)
    for rows, count in ((113, 3), (100_000, 12)):
        project = project_of(study(rows), MARKERS[:count])
        paths = (folder / f"paper.{suffix}" for suffix in MANUSCRIPT_FORMATS.values())
        times = ", ".join(f"{exporting(project, path)} as {path.suffix[1:]}" for path in paths)
        print(f"| Manuscript, {count} markers, {rows:,} rows | {times} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
