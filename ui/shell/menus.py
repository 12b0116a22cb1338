"""The menu bar and the toolbar, built from the table of commands."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from rocdesk.project.history import History
from ui.common import dialogs, labels
from ui.common.controls import menu_button
from ui.shell.commands import DATA, EXPORT, NEW_ANALYSIS, RECENT, Command

_TOOLS = (
    ("&Open…", "&Save"),
    ("&Undo", "&Redo"),
    ("Column &settings…", "New c&omputed column…", "&Filter…", "&Layout…"),
)


class Menus(QObject):
    """`grid` takes the commands whose keys work only there. `file_asked` names a recent file."""

    file_asked = Signal(object)

    def __init__(self, window: QMainWindow, commands: Iterable[Command], grid: QWidget) -> None:
        super().__init__(window)
        self._window, self._grid = window, grid
        self._menus: dict[tuple[str, ...], QMenu] = {}
        self._actions = [(self._add(command), command) for command in commands]
        self._recent: list[QAction] = []
        self._menus[EXPORT].addAction(self.action("E&xport figure…"))
        self._menus[NEW_ANALYSIS].addSeparator()
        self._menus[NEW_ANALYSIS].addAction(self.action("&Which analysis?"))
        self._add_toolbar()

    def _menu(self, path: tuple[str, ...]) -> QMenu:
        if path not in self._menus:
            parent = self._menu(path[:-1]) if len(path) > 1 else self._window.menuBar()
            self._menus[path] = parent.addMenu(path[-1])
        return self._menus[path]

    def _add(self, command: Command) -> QAction:
        menu = self._menu(command.menu)
        if command.starts_group:
            menu.addSeparator()
        action = menu.addAction(command.caption or command.title)
        action.setIconText(action.iconText().removesuffix("…"))
        action.setShortcuts(QKeySequence.listFromString(command.shortcut))
        if command.grid_keys:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self._grid.addAction(action)
        if ticked := command.ticked:
            action.setCheckable(True)
            menu.aboutToShow.connect(lambda: action.setChecked(ticked()))
        action.triggered.connect(lambda: self._run(command))
        return action

    def _run(self, command: Command) -> None:
        dialogs.finish_typing()
        command.run()

    def _add_toolbar(self) -> None:
        self.toolbar = bar = self._window.addToolBar("Main")
        bar.setMovable(False)
        bar.toggleViewAction().setVisible(False)
        for group in _TOOLS:
            bar.addActions([self.action(title) for title in group])
            bar.addSeparator()
        for title, menu in (("New analysis", NEW_ANALYSIS), ("Export", EXPORT)):
            bar.addWidget(menu_button(title, self._menus[menu]))

    def action(self, title: str) -> QAction:
        return next(action for action, command in self._actions if command.title == title)

    def for_grid(self) -> QMenu:
        menu = QMenu(self._window)
        menu.addActions([self.action(title) for title in ("Cu&t", "&Copy", "&Paste")])
        menu.addSeparator()
        menu.addActions(self._menus[DATA].actions())
        return menu

    def refresh(self, history: History) -> None:
        for action, command in self._actions:
            action.setEnabled(command.enabled())
        for title, label in (("&Undo", history.undo_label), ("&Redo", history.redo_label)):
            self.action(title).setText(f"{title} {(label or '').lower()}".strip())

    def list_recent(self, paths: Iterable[Path]) -> None:
        menu = self._menus[RECENT]
        for action in self._recent:
            menu.removeAction(action)
            action.deleteLater()
        self._recent = []
        for path in paths:
            action = QAction(labels.literal(str(path)), self)
            action.triggered.connect(partial(self._ask_for, path))
            self._recent.append(action)
        menu.insertActions(menu.actions()[0], self._recent)

    def _ask_for(self, path: Path) -> None:
        self.file_asked.emit(path)
