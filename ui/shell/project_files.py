"""Opens and saves the window's project, and never drops unsaved work without asking."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from rocdesk.paths import resolved
from rocdesk.project import recovery
from rocdesk.project.format import file
from rocdesk.project.model import Project
from ui.common import dialogs
from ui.common.document import Document
from ui.common.waiting import Waiting

Then = Callable[[], object]


class ProjectFiles(QObject):
    recent_changed = Signal()

    def __init__(self, window: QWidget, document: Document) -> None:
        super().__init__(window)
        self._window, self._document = window, document
        self.recent = recovery.recent_files()
        self._is_saving = False

    @property
    def folder(self) -> Path:
        return self.recent[0].parent if self.recent else Path.home()

    def remember(self, path: Path | None) -> None:
        """None forgets all the recent files."""
        paths = [path, *recovery.recent_files()] if path else []
        self.recent = recovery.set_recent_files(paths)
        self.recent_changed.emit()

    def when_safe(self, then: Then) -> None:
        """Go on once the work is saved, or the user has let it go."""
        dialogs.finish_typing()
        if self._document.edits_under_way:
            QTimer.singleShot(50, self, partial(self.when_safe, then))
            return
        if not self._document.is_modified:
            then()
            return
        answers: dict[str, Then] = {
            "Save": partial(self.save, partial(self.when_safe, then)),
            "Don't save": then,
        }
        stem = self._document.stem
        what = (
            f"the changes to {stem}" if self._document.path else f"your work on {stem} as a project"
        )
        dialogs.ask(self._window, f"Save {what}?", answers)

    def new(self) -> None:
        self.when_safe(partial(self._document.reset, Project()))

    def open(self, path: Path) -> None:
        def adopt(opened: file.Opened) -> None:
            self._document.reset(opened.project, path.absolute(), opened.stamp)
            self.remember(path)
            if opened.notes:
                dialogs.message(self._window, "\n\n".join(opened.notes)).open()

        def loaded(opened: file.Opened) -> None:
            # Saving first may rewrite this very file, which must then be read again.
            before = self._document.stamp
            self.when_safe(
                lambda: adopt(opened) if self._document.stamp == before else self.open(path)
            )

        Waiting(self._window, f"Opening {path.name}", partial(file.load, path), loaded)

    def save(self, then: Then = lambda: None) -> None:
        if self._document.path:
            self.save_to(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        start = self._document.path or self.folder / f"{self._document.stem}{file.SUFFIX}"

        def chosen(path: Path) -> None:
            if file.is_project(path):
                self.save_to(path, then)
            elif (named := path.with_name(path.name + file.SUFFIX)).exists():
                replace = {"Choose another name": partial(self.save_as, then)}
                replace["Replace it"] = partial(self.save_to, named, then)
                dialogs.ask(self._window, f"{named.name} already exists.", replace)
            else:
                self.save_to(named, then)

        kinds = {"rocdesk project": "rocdesk"}
        dialogs.ask_path(self._window, "Save the project", kinds, start, chosen, to_save=True)

    def save_to(self, path: Path, then: Then = lambda: None, overwrite: bool = False) -> None:
        if self._is_saving or self._document.edits_under_way:
            QTimer.singleShot(50, self, partial(self.save_to, path, then, overwrite))
            return
        document = self._document
        project, history = document.project, document.history
        is_own = document.path is not None and resolved(path) == resolved(document.path)
        expected = document.stamp if is_own and not overwrite else None

        def done(stamp: file.Stamp) -> None:
            self._is_saving = False
            if document.history is history:
                document.mark_saved(project, path.absolute(), stamp)
            self.remember(path)
            document.told.emit(f"Saved {path.name}")
            then()

        def failed(error: Exception) -> None:
            self._is_saving = False
            if not isinstance(error, file.ChangedOnDisk):
                dialogs.show_error(self._window, error)
                return
            answers = {
                "Save under another name…": partial(self.save_as, then),
                "Overwrite those changes": partial(self.save_to, path, then, True),
            }
            dialogs.ask(self._window, error.advice, answers)

        self._is_saving = True
        work = partial(file.save, project, path, expected=expected)
        Waiting(self._window, f"Saving {path.name}", work, done, failed, can_cancel=False)
