"""Undo and redo. A step remembers the whole project, which shares all that it left alone."""

from dataclasses import dataclass, replace

from rocdesk.project.model import Project
from rocdesk.results.tree import Result

# Once the cells that only the history holds pass this size, its oldest steps are forgotten.
MOST_BYTES = 2 * 2**30


@dataclass(frozen=True)
class _Step:
    label: str
    project: Project
    cost: int


def _cost(before: Project, after: Project) -> int:
    old, new = (
        {id(c.cells): c.cells for each in project.datasets.values() for c in each.columns}
        for project in (before, after)
    )
    return sum(
        cells.numbers.nbytes + cells.codes.nbytes for i, cells in old.items() if i not in new
    )


class History:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def apply(self, label: str, project: Project, merge: bool = False) -> None:
        """Results whose inputs change go out of date. `merge` extends a step of the same label."""
        before = self.project
        for key, entry in project.entries.items():
            is_old = key in before.entries and entry.is_fresh
            if is_old and project.inputs(key) != before.inputs(key):
                project = project.with_entry(key, replace(entry, out_of_date=True))
        if not (merge and self.undo_label == label):
            self._done.append(_Step(label, before, _cost(before, project)))
        while len(self._done) > 1 and sum(step.cost for step in self._done) > MOST_BYTES:
            del self._done[0]
        self.project, self._undone = project, []

    def record(self, key: str, result: Result) -> None:
        """A finished run is no step of its own: it belongs to the edit that called for it.

        A result that was computed from an out-of-date column is out of date from the start.
        """
        entry = self.project.entries[key]
        is_stale = bool(self.project.stale_columns_behind(entry))
        entry = replace(entry, result=result, out_of_date=is_stale)
        self.project = self.project.with_entry(key, entry)

    def undo(self) -> None:
        self._move(self._done, self._undone)

    def redo(self) -> None:
        self._move(self._undone, self._done)

    def _move(self, source: list[_Step], target: list[_Step]) -> None:
        if not source:
            return
        step, left = source.pop(), self.project
        target.append(replace(step, project=left))
        self.project = step.project
        # A run that ended after an unrelated edit is not lost with that edit.
        for key, entry in left.entries.items():
            if (
                entry.result
                and not entry.out_of_date
                and left.inputs(key) == step.project.inputs(key)
            ):
                restored = step.project.entries[key]
                if not restored.is_fresh:
                    self.record(key, entry.result)
