"""A long random walk through the window, with its memory and threads along the way.

python -m benchmarks.speed.walk [ACTIONS] [SEED]  (on Linux)
"""

import os
import sys
import tempfile
import threading
from pathlib import Path

from PySide6.QtWidgets import QApplication

from rocdesk.warmup import Warmup
from tests.ui.walk import Walk
from ui.shell import application
from ui.shell.window import MainWindow

STRETCH = 250


def main(folder, actions=5000, seed=1):
    os.environ["ROCDESK_STATE"] = str(folder)
    app = QApplication([])
    application.configure(app)
    warmup = Warmup()
    window = MainWindow(warmup)
    window.show()
    walk = Walk(window, folder, seed)
    for done in range(STRETCH, actions + 1, STRETCH):
        walk.go(STRETCH)
        walk.finish()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        print(
            f"{done} actions: {pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.0f} MB, "
            f"{len(os.listdir('/proc/self/task'))} threads, {len(app.allWidgets())} widgets, "  # noqa: PTH208
            f"{len(walk.faults)} faults",
            flush=True,
        )
    window.close_without_asking()
    warmup.stop()
    app.clipboard().clear()  # offscreen, it would outlive Python and crash
    print(dict(walk.done.most_common()), [each.name for each in threading.enumerate()])
    print(*dict.fromkeys(walk.faults), sep="\n")
    return bool(walk.faults)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch), *map(int, sys.argv[1:])))
