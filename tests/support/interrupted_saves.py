"""Kills saves at random moments, then starves them of space, and prints what was left.

It is a process of its own, with no threads, so that it can fork safely.
"""

import json
import os
import random
import resource
import signal
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.errors import InputError
from rocdesk.project.entry import Entry
from rocdesk.project.format import file
from rocdesk.project.model import Project

ROWS = 140_000


def version(number):
    dataset = Dataset.of("data", [Column("x", Cells.of_numbers(np.full(ROWS, number)))])
    return Project({"d": dataset}, {"e": Entry("d", ANALYSES["empirical"])}, str(number))


def stored_version(path):
    project = file.load(path).project
    assert np.array_equal(
        project.datasets["d"].columns[0].numbers, np.full(ROWS, int(project.notes))
    )
    return int(project.notes)


def start_saving(project, path):
    """The child's id, once it is about to save. It stays until it is killed."""
    ready, tell = os.pipe()
    if not (child := os.fork()):
        os.write(tell, b".")
        file.save(project, path)
        signal.pause()
    os.close(tell)
    os.read(ready, 1)
    os.close(ready)
    return child


def main(path):
    rng, counts, current = random.Random(5), Counter(), 0
    file.save(version(0), path)
    span = 0.01
    for number in range(1, 201):
        child = start_saving(version(number), path)
        time.sleep(rng.uniform(0, span))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        counts["drafts"] += any(path.parent.glob(".*.saving"))
        before, current = current, stored_version(path)
        counts[{before: "old", number: "new"}[current]] += 1
        # Keeps the kills within the length of a save, whatever the machine's speed.
        span *= 0.8 if current == number else 1.05
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    for _ in range(20):
        room = rng.randrange(path.stat().st_size - 100)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
        try:
            file.save(version(999), path)
        except InputError:
            counts["refused"] += stored_version(path) == current
    print(json.dumps(counts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
