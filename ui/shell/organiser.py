"""Renames, copies, moves and removes what is chosen in the project list."""

from PySide6.QtCore import QObject, Qt

from rocdesk.project import organising
from rocdesk.project.model import new_key
from ui.common import dialogs
from ui.shell.workspace import Workspace


class Organiser(QObject):
    def __init__(self, space: Workspace) -> None:
        super().__init__(space)
        self._space, self._document = space, space.document
        space.tree.renamed.connect(self._rename)
        space.tree.removal_asked.connect(self.remove)
        # The tree is then built anew, which must wait until the drag is over.
        space.tree.dropped.connect(self._drop, Qt.ConnectionType.QueuedConnection)

    @property
    def _key(self) -> str:
        return self._space.shown_key

    def has_item(self) -> bool:
        return bool(self._key)

    def can_duplicate(self) -> bool:
        return self.has_item() and self._key not in self._document.project.datasets

    def can_move(self, step: int) -> bool:
        order = organising.siblings(self._document.project, self._key)
        return self._key in order and 0 <= order.index(self._key) + step < len(order)

    def _rename(self, key: str, name: str) -> None:
        if key in self._space.tree.rows:
            self._document.apply("Rename", organising.renamed(self._document.project, key, name))

    def duplicate(self) -> None:
        project = organising.duplicated(self._document.project, self._key, copy := new_key())
        self._document.apply("Duplicate", project)
        self._space.select(copy)

    def move(self, step: int) -> None:
        order = organising.siblings(self._document.project, self._key)
        self._drop(self._key, order[order.index(self._key) + step])

    def _drop(self, key: str, target: str) -> None:
        """On a sibling, on its own dataset, or below all."""
        order = organising.siblings(project := self._document.project, key)
        if key in project.entries and target == project.entries[key].dataset:
            target = order[0]
        target = target or next(reversed(order), "")
        if key != target and {key, target} <= {*order}:
            self._document.apply("Move", organising.moved(project, key, order.index(target)))

    def remove(self) -> None:
        key, project = self._key, self._document.project
        if key in project.figures:
            self._document.apply("Remove figure", project.without_figure(key))
        elif key in project.entries:
            self._document.apply("Remove analysis", project.without_entry(key))
        else:
            analyses = " and their analyses" if project.entries_of(key) else ""
            text = f"Remove the data {project.datasets[key].name}{analyses} from this project?"
            dialogs.ask(self._space, text, {"Remove": lambda: self._remove_data(key)})

    def _remove_data(self, key: str) -> None:
        self._document.apply("Remove data", self._document.project.without_dataset(key))
