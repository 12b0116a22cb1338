"""How long the window takes to show a result, the longest stall of its thread, and Cancel.

python -m benchmarks.speed.window  (on a real or virtual screen)
"""

import itertools
import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.speed.pooled import ROLES, simulated
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.dataset import Dataset
from rocdesk.warmup import Warmup
from ui.common.workers import Worker
from ui.shell import application
from ui.shell.window import MainWindow


def watch(until):
    """Run the event loop. Returns the time taken and the longest gap between 1 ms ticks."""
    loop, ticks = QEventLoop(), [time.perf_counter()]

    def tick():
        ticks.append(time.perf_counter())
        if until(ticks[-1] - ticks[0]):
            loop.quit()

    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], max(b - a for a, b in itertools.pairwise(ticks))


def main(cases):
    app = QApplication([])
    application.configure(app)
    warmup = Warmup()
    window = MainWindow(warmup)
    window.show()
    space = window.workspace

    def is_idle(_):
        return not (space.current.is_running or space.results.is_filling)

    for name, table, values in cases:
        space.add_dataset(
            Dataset.of(table.name, [table.column(c) for c in table.columns]),
            ANALYSES[name],
        )
        watch(lambda seconds: seconds > 2)
        space.change_entry("Option", space.current.entry.changed(values))
        space.run()
        seconds, stall = watch(is_idle)
        space.run()
        watch(lambda waited, half=seconds / 3: waited > half)
        space.cancel()
        stop, _ = watch(lambda _: not any(each.isRunning() for each in window.findChildren(Worker)))
        print(
            f"{name}, {len(table):,} rows: on screen in {seconds:.2f} s, longest stall "
            f"{1000 * stall:.0f} ms, cancelled in {1000 * stop:.0f} ms",
            flush=True,
        )
    window.close_without_asking()
    warmup.stop()


if __name__ == "__main__":
    sizes = {
        "dpm": (241, 10_000, 100_000),
        "bayesian-bootstrap": (241, 100_000),
        "empirical": (241, 10**6),
    }
    main([(name, simulated(rows), ROLES) for name in sizes for rows in sizes[name]])
