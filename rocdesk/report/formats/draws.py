"""Posterior draws as CSV: a column for each estimate and a row for each draw, in full precision."""

import csv
import io
import itertools
from collections.abc import Mapping
from typing import IO

from rocdesk.arrays import Floats
from rocdesk.data.table.interpret import defused
from rocdesk.project.model import Project
from rocdesk.report.content.cells import visible
from rocdesk.report.content.parts import stale_mark
from rocdesk.task import Progress, batches


def by_name(project: Project, key: str | None) -> dict[str, Floats]:
    """Those of several analyses are told apart by their numbers in the project's report."""
    wanted = project.entries.values() if key is None else [project.entries[key]]
    run = [(entry, entry.result) for entry in wanted if entry.result]
    return {
        (f"{place}: " if len(run) > 1 else "") + name + stale_mark(entry.out_of_date): draws
        for place, (entry, result) in enumerate(run, 1)
        for name, draws in result.draws.items()
    }


def write(columns: Mapping[str, Floats], stream: IO[bytes], progress: Progress) -> None:
    size = max(map(len, columns.values()))
    names = [defused(visible(name)) for name in columns]
    # Excel needs the mark to read names beyond ASCII.
    encoding = "utf-8" if "".join(names).isascii() else "utf-8-sig"
    text = io.TextIOWrapper(stream, encoding, newline="")
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["draw", *names])
    for batch in batches(size, max(1, 20_000 // len(columns))):
        progress.report(batch.start / size, "Exporting")
        values = (each[batch].tolist() for each in columns.values())
        writer.writerows(itertools.zip_longest(range(batch.start + 1, batch.stop + 1), *values))
    text.detach()
