"""The project that a window holds, its history, and the file that it came from."""

import re
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rocdesk.project import recovery
from rocdesk.project.format.file import Stamp
from rocdesk.project.history import History
from rocdesk.project.model import Project
from rocdesk.results.tree import Result


class Document(QObject):
    """Every change to the project passes through here. `replaced` precedes a new project.

    `told` carries a line for the user about something that has been done, and `exported` a path.
    """

    changed = Signal()
    told = Signal(str)
    exported = Signal(object)
    replaced = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.history = History(Project())
        self.path: Path | None = None
        self.stamp: Stamp | None = None
        self.edits_under_way = 0
        self._export_folder: Path | None = None
        self._saved: Project | None = self.project

    @property
    def project(self) -> Project:
        return self.history.project

    @property
    def name(self) -> str:
        return self.path.stem if self.path else "Untitled"

    @property
    def stem(self) -> str:
        """What the names of its files start from: its own name, or else that of its first data."""
        names = [Path(each.name).stem for each in self.project.datasets.values()]
        return names[0] if names and not self.path else self.name

    def export_path(self, name: str) -> Path:
        """Where an export is offered: with the last one, or else with the latest file."""
        files = [self.path] if self.path else recovery.recent_files()
        folder = self._export_folder or (files[0].parent if files else Path.home())
        # A dot in the name would pass for a suffix, and the dialog would then add none.
        return folder / re.sub(r'[\\/:*?"<>|.\s]+', " ", name).strip()

    def mark_exported(self, path: Path) -> None:
        self._export_folder = path.parent
        self.exported.emit(path)

    @property
    def is_modified(self) -> bool:
        project = self.project
        has_content = bool(self.path or project.datasets or project.entries or project.notes)
        return self.project is not self._saved and has_content

    def reset(
        self,
        project: Project,
        path: Path | None = None,
        stamp: Stamp | None = None,
        is_saved: bool = True,
    ) -> None:
        self.replaced.emit()
        self.history, self.path, self.stamp = History(project), path, stamp
        self._saved, self._export_folder = project if is_saved else None, None
        self.changed.emit()

    def await_edit(self, work: QObject) -> None:
        """Saving and closing wait for as long as `work` lives."""
        self.edits_under_way += 1
        work.destroyed.connect(self._end_edit)

    def _end_edit(self) -> None:
        self.edits_under_way -= 1

    def mark_saved(self, project: Project, path: Path, stamp: Stamp) -> None:
        self._saved, self.path, self.stamp = project, path, stamp
        self.changed.emit()

    def apply(self, label: str, project: Project, merge: bool = False) -> None:
        self.history.apply(label, project, merge)
        self.changed.emit()

    def record(self, key: str, result: Result) -> None:
        self.history.record(key, result)
        self.changed.emit()

    def undo(self) -> None:
        self.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.history.redo()
        self.changed.emit()
