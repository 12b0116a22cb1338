import json
import os
import subprocess
import sys
import threading

from rocdesk import warmup
from rocdesk.task import Progress
from tests.support import ROOT

# Runs in a process of its own, since this one has long since compiled everything.
SCRIPT = """
import json
from numba.core import event
from rocdesk import warmup
from rocdesk.analyses.registry import ANALYSES
from rocdesk.task import Progress
from tests.support.analyses import POOLED, analyse, analyse_groups, table_from

class Listener(Progress):
    said = set()
    def report(self, fraction, text):
        self.said.add(text)

with event.install_recorder("numba:run_pass") as passes:
    background = warmup.Warmup()
    # The plain mixture needs nothing beyond the early part.
    background.wait(ANALYSES["dpm"].rehearsals[0], Listener())
    analyse_groups("dpm", [0, 0, 0, 0, 0, 0, 1, 2, 5], [0, 3, 4, 9], prior_sensitivity="yes")
    for rehearsal in warmup.REHEARSALS.values():
        background.wait(rehearsal, Listener())
    background.stop()
    for name in POOLED:
        analyse_groups(name, [1, 2, 2, 5], [3, 4, 9], direction="lower")
    analyse_groups("dpm", [1, 2, 2, 5], [3, 4, 9], sampler="blocked", prior_a=3)
    analyse_groups("empirical", [1, 2, 2, 5], [3, 4, 9], bootstrap="bca", min_sensitivity=0.5)
    analyse_groups("dpm", [1, 2, 2, 5], [3, 4, 9], min_specificity=0.5, at_sensitivity=0.5)
    analyse_groups("cutoffs", [1, 2, 2, 5], [3, 4, 9], method="dpm")
    rows = [f"{i * i % 7 + i % 2},{i % 2},{i}" for i in range(40)]
    table = table_from("\\n".join(["marker,status,x", *rows]))
    analyse("added-value", table, base="x", reclassify=0.5)
    analyse("risk-score", table, marker=["marker", "x"], validate_in="x > 25")
    analyse("time-dependent", table, time="x")
    tests = {"marker": ["marker", "status", "x"], "cutoff": "marker=3; x=20", "draws": 100}
    ANALYSES["latent-class"].job(table, tests).run()
    analyse("clustered", table, subject="x")
    analyse("time-dependent", table, time="x", model="ddp", draws=100)
    analyse("compare", table, marker=["marker", "x"], resampling="bayesian-bootstrap")
    for model in ("spline", "gp-mixture", "gp", "linear", "polya-tree", "semiparametric"):
        analyse("conditional", table, covariate="x", model=model, draws=100, at_sensitivity=0.8)
print(json.dumps([len(passes.buffer), warmup.WAIT_TEXT in Listener.said]))
"""


def test_kernels_compile_once_in_a_child_process_and_the_wait_is_explained(tmp_path):
    def start():
        output = subprocess.check_output(
            [sys.executable, "-c", SCRIPT],
            cwd=ROOT,
            env={**os.environ, "ROCDESK_CACHE": str(tmp_path)},
        )
        return json.loads(output)

    assert start() == [0, True]
    assert start() == [0, False]


def test_the_analysis_that_someone_waits_for_is_compiled_first(monkeypatch):
    monkeypatch.setattr(warmup, "is_compiled", lambda analysis: False)
    asked, start = [], subprocess.Popen

    def echo_once(command, **settings):
        """In place of the compiler, a child that answers one request and then stalls."""
        script = "import time; print(input(), flush=True); time.sleep(60)"
        child = start([sys.executable, "-c", script], **settings)
        write = child.stdin.write
        child.stdin.write = lambda line: (asked.append(line), write(line))
        return child

    monkeypatch.setattr(subprocess, "Popen", echo_once)
    background = warmup.Warmup()
    background.wait(warmup.REHEARSALS["sample-size"], Progress())
    background.stop()
    assert asked[0] == b"sample-size\n"
    assert not any(thread.name == "warmup" for thread in threading.enumerate())
