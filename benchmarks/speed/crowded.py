"""How soon the window is ready, and its longest stalls with 60 analyses or 5,000 columns.

python -m benchmarks.speed.crowded  (on a real or virtual screen)
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.speed.window import watch
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.readers.reading import read
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.project.model import Project
from rocdesk.resources import EXAMPLES
from rocdesk.warmup import Warmup
from ui.shell import application
from ui.shell.window import MainWindow

METHODS = ("accuracy", "empirical", "cutoffs", "dpm", "binormal", "decision-curve")
READY = (
    "import os; from rocdesk import runtime; runtime.before_imports(); from ui.shell import "
    "application; "
    "application.run(None, lambda window: (window.repaint(), os._exit(0)))"
)


def seconds_until_ready():
    """With Python's compiled modules kept, as they are for a user."""
    kept = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": os.environ["ROCDESK_STATE"]}
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", READY], check=True, env=os.environ | kept)
    return time.perf_counter() - start


def report(window, title, *actions):
    """The longest stall from each action until the window has caught up with it."""
    stalls = []
    for action in actions:
        QTimer.singleShot(5, action)
        stalls.append(watch(lambda waited: waited > 0.1 and not window.is_busy)[1])
    middle, most = (1000 * each(stalls) for each in (statistics.median, max))
    print(f"| {title} | {middle:.0f} ms | {most:.0f} ms |", flush=True)


def untick(item_at):
    item_at(0).setCheckState(Qt.CheckState.Unchecked)


def many_analyses(window):
    space, dataset = window.workspace, read(EXAMPLES[0].path).dataset
    space.add_dataset(dataset)
    markers = [name for name in dataset.names if name.startswith("mean")]
    pairs = [(ANALYSES[name], marker) for marker in markers[:10] for name in METHODS]
    adding = (
        partial(space.add_analysis, x, {"marker": m, "status": "diagnosis"}) for x, m in pairs
    )
    report(window, f"Adding {len(pairs)} analyses", *adding)
    keys = list(space.project.entries)
    report(window, "Choosing one", *(partial(space.select, key) for key in keys[::5]))
    levels = (partial(space.panel.edited.emit, {"level": x}) for x in (0.9, 0.8, 0.99))
    report(window, "Changing an option", *levels)
    titles = ("&Duplicate", "Move &up", "Re&move", "&Undo", "&Redo")
    report(
        window, "Copying, moving, removing, undoing", *(window.action(x).trigger for x in titles)
    )
    window.action("&Data").trigger()
    cells = space.grid.view.cells
    place = dataset.names.index(markers[0])
    typing = (partial(cells.setData, cells.index(row, place), "12") for row in range(3))
    report(window, "Correcting a value that six of them use", *typing)
    report(window, "Opening the manuscript", window.action("&Manuscript").trigger)
    report(window, "Leaving out one of its items", partial(untick, space.manuscript.items.box.item))


def many_columns(window):
    space, rng = window.workspace, np.random.default_rng(1)
    values = {f"gene{i}": rng.normal(size=200) for i in range(5000)} | {
        "status": np.arange(200) % 2
    }
    dataset = Dataset.of("genes", [Column(n, Cells.of_numbers(v)) for n, v in values.items()])
    report(window, "5,000 columns: opening", partial(space.add_dataset, dataset))
    report(window, "Starting an analysis", partial(space.add_analysis, ANALYSES["accuracy"]))
    columns = space.panel.columns
    texts = ("g", "ge", "gene4", "gene49", "")
    report(window, "Searching", *(partial(columns.search.setText, text) for text in texts))
    names = ("status", "gene1", "gene2")
    report(window, "Using a column", *(partial(columns.used.emit, [name]) for name in names))


def main():
    print(f"Ready in {statistics.median(seconds_until_ready() for _ in range(5)):.2f} s")
    app = QApplication([])
    application.configure(app)
    warmup = Warmup()
    window = MainWindow(warmup)
    window.show()
    warmup.start()
    watch(lambda waited: waited > 8)
    many_analyses(window)
    window.document.reset(Project())
    many_columns(window)
    window.close_without_asking()
    warmup.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["ROCDESK_STATE"] = state
        main()
