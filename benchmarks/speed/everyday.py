"""Bootstrap intervals and cut-off tables beside pROC, many markers, and dragging a cut-off.

python -m benchmarks.speed.everyday
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.speed.pooled import ROLES, simulated
from benchmarks.speed.timing import SEGFR, report, time_ours, time_r
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.readers.reading import read_table
from rocdesk.data.table.table import Table

CURVE = 'roc(d$status, d${}, levels = 0:1, direction = "<")'


def bootstrap():
    table, roles = read_table(SEGFR), {**ROLES, "marker": "neg_log_segfr"}
    curve, quiet = CURVE.format("neg_log_segfr"), 'boot.n = 2000, progress = "none"'
    report(
        "Bootstrap interval of the AUC",
        time_ours("empirical", table, 25, bootstrap="percentile", **roles)[0],
        time_r("pROC", f'ci.auc({curve}, method = "bootstrap", {quiet})', SEGFR, 3),
    )
    report(
        "Bootstrap interval of a partial AUC",
        time_ours("empirical", table, 25, bootstrap="percentile", min_specificity=0.8, **roles)[0],
        time_r("pROC", f"ci.auc(auc({curve}, partial.auc = c(1, .8)), {quiet})", SEGFR, 1),
    )
    report(
        "Bootstrap interval of the best cut-off",
        time_ours("cutoffs", table, 25, **roles)[0],
        time_r(
            "pROC",
            f'ci.coords({curve}, "best", ret = "threshold", best.policy = "random", {quiet})',
            SEGFR,
            3,
        ),
    )


def million():
    table = simulated(1_000_000)
    call = (
        f'coords({CURVE.format("marker")}, "all", ret = c("threshold", "se", "sp", "ppv", "npv"))'
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "million.csv"
        table.frame.to_csv(path, index=False)
        peer = time_r("pROC", call, path, 3)
    for job, replicates in (("no bootstrap", 0), ("with the default bootstrap", 2000)):
        ours, _ = time_ours("cutoffs", table, prevalence=0.4, replicates=replicates, **ROLES)
        report(f"Every cut-off of a million rows, {job}", ours, peer)


def many_markers():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 5000))).add_prefix("m")
    table = Table(
        "simulated", pd.concat([frame, pd.Series(np.arange(200) % 2, name="status")], axis=1)
    )
    print(
        f"5,000 markers on 200 subjects: {time_ours('screen', table, 3, status='status')[0]:.2f} s"
    )


def dragging():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from ui.results.explorer import ExplorerView
    from ui.results.view import ResultView
    from ui.shell import application

    app = QApplication([])
    application.configure(app)
    page = ResultView()
    page.resize(830, 900)
    page.show()
    for rows in (241, 1_000_000):
        page.display(ANALYSES["cutoffs"].job(simulated(rows), {"prevalence": 0.1, **ROLES}).run())
        while page.is_filling:
            app.processEvents()
        explorer = next(view for view in page.views if isinstance(view, ExplorerView))
        times = []
        for step in range(20, 220, 2):
            start = time.perf_counter()
            explorer.views[1].plot.dragged.emit("Cut-off", step)
            for _ in range(4):  # the redraw, then the layout and painting that it posts
                app.processEvents()
            times.append(1000 * (time.perf_counter() - start))
        median, slow = np.percentile(times, [50, 95])
        print(
            f"Dragging a cut-off, {rows:,} rows: median {median:.0f} ms, 95th percentile "
            f"{slow:.0f} ms"
        )


if __name__ == "__main__":
    if SEGFR.exists():
        bootstrap()
    million()
    many_markers()
    dragging()
