"""Opening and editing a million rows, and the size and opening time of a project.

python -m benchmarks.speed.files  (on a real or virtual screen)
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QApplication

from benchmarks.speed.timing import SEGFR
from benchmarks.speed.window import watch
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import subjects
from rocdesk.project.entry import Entry
from rocdesk.project.format import file
from rocdesk.project.model import Project
from rocdesk.warmup import Warmup
from ui.data.import_dialog import ImportDialog
from ui.shell import application
from ui.shell.window import MainWindow

ROWS = 1_000_000


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def write_large_file(path):
    rng = np.random.default_rng(0)
    columns = {f"x{i}": rng.normal(50, 10, ROWS).round(3) for i in range(14)}
    columns |= {f"k{i}": rng.integers(0, 100, ROWS) for i in range(3)}
    for name, values in (("status", "yes no"), ("site", "A B C D E"), ("sex", "f m")):
        columns[name] = rng.choice(values.split(), ROWS)
    pd.DataFrame(columns).to_csv(path, index=False)


def time_reading(path):
    pairs = [(seconds(lambda: read(path)), seconds(lambda: pd.read_csv(path))) for _ in range(15)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"Reading: {ours:.2f} s; pandas.read_csv {theirs:.2f} s; ratio {ours / theirs:.2f}")


def time_editing(window, path):
    window.opener.open(path)
    taken, stall = watch(lambda _: window.findChild(ImportDialog))
    print(f"Preview on screen in {taken:.2f} s, longest stall {1000 * stall:.0f} ms")
    window.findChild(ImportDialog).submit()
    grid = window.workspace.grid
    view = grid.view
    watch(lambda waited: waited > 1)

    def scroll(step):
        view.verticalScrollBar().setValue(step * 47_001)

    def edit(step):
        view.cells.setData(view.cells.index(view.rowAt(0) + step, 0), str(step))

    actions = {
        "Scrolling": scroll,
        "Editing a cell": edit,
        "Undoing": lambda step: window.document.undo(),
        "Selecting a column": view.selectColumn,
    }
    for name, act in actions.items():
        times = []
        for step in range(20):
            times.append(seconds(lambda: (act(step), QApplication.processEvents())))  # noqa: B023
            watch(lambda waited: waited > 0.2)
        median, longest = 1000 * statistics.median(times), 1000 * max(times)
        print(f"{name}, painting included: median {median:.0f} ms, longest {longest:.0f} ms")
    for name, act in (("Sorting", lambda: grid.sort(False)), ("Inserting", grid.insert_rows)):
        view.go_to(5, 0)
        before = grid.dataset
        act()
        taken, stall = watch(lambda _, before=before: grid.dataset is not before)
        print(f"{name} rows: {taken:.2f} s, longest stall {1000 * stall:.0f} ms")


def time_project(window, path):
    dataset, entries = read(SEGFR).dataset, {}
    for name in ("dpm", "empirical", "bayesian-bootstrap", "binormal", "conditional"):
        if name in ANALYSES:
            values = {"marker": "neg_log_segfr", "status": "status"}
            values |= {"covariate": ["age"]} if name == "conditional" else {}
            result = ANALYSES[name].job(subjects(dataset), values).run()
            entries[name] = Entry("segfr", ANALYSES[name], values, result)
    file.save(Project({"segfr": dataset}, entries), path)
    window.document.reset(Project())
    window.opener.open(path)
    space = window.workspace
    shown, _ = watch(lambda _: space.current and not space.results.is_filling)
    print(
        f"sEGFR with {', '.join(entries)}: {path.stat().st_size / 1e6:.2f} MB, "
        f"read in {seconds(lambda: file.load(path)):.3f} s, on screen in {shown:.2f} s"
    )


def main(folder):
    os.environ["ROCDESK_STATE"] = str(folder)
    write_large_file(folder / "large.csv")
    time_reading(folder / "large.csv")
    app = QApplication([])
    application.configure(app)
    warmup = Warmup()
    window = MainWindow(warmup)
    window.show()
    watch(lambda waited: waited > 3)
    time_editing(window, folder / "large.csv")
    if SEGFR.exists():
        time_project(window, folder / "segfr.rocdesk")
    window.close_without_asking()
    warmup.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
