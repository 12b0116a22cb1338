"""The menu bar and the toolbar, built from the table of commands."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolButton, QWidget

from rocdesk.project.history import History
from ui.common import dialogs, icons, labels
from ui.common.controls import menu_button
from ui.shell.commands import DATA, EXPORT, RECENT, Command

# Each command with its icon, and with its words unless the icon is known to all.
_TOOLS = (
    (("&Open…", "open", ""), ("&Save", "save", "")),
    (("&Undo", "undo", ""), ("&Redo", "redo", "")),
    (("&New analysis…", "add", "New analysis"),),
    (
        ("Column &settings…", "settings", "Column settings"),
        ("New c&omputed column…", "formula", "Compute"),
        ("&Filter…", "filter", "Filter"),
        ("&Table shape…", "arrangement", "Table shape"),
    ),
)
# macOS moves these to the application's menu. It would guess at others from their first word.
_ROLES = {"&About rocdesk": QAction.MenuRole.AboutRole, "&Quit": QAction.MenuRole.QuitRole}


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
        action = menu.addAction(command.title)
        action.setMenuRole(_ROLES.get(command.title, QAction.MenuRole.NoRole))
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
        bar.setIconSize(QSize(20, 20))
        for group in _TOOLS:
            for title, icon, words in group:
                button = QToolButton()
                button.setDefaultAction(action := self.action(title))
                action.setIcon(icons.icon(icon))
                action.setIconText(words)
                action.setIconVisibleInMenu(False)
                self._add_tool(button, bool(words))
            bar.addSeparator()
        export = menu_button("Export", self._menus[EXPORT])
        export.setIcon(icons.icon("export"))
        self._add_tool(export, True)

    def _add_tool(self, button: QToolButton, has_words: bool) -> None:
        """It takes no focus, which stays with what it acts on. The menus have the same commands."""
        if has_words:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setIconSize(self.toolbar.iconSize())
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.toolbar.addWidget(button)

    def for_outline(self) -> list[QAction]:
        return [*map(self.action, ("R&ename", "&Duplicate", "Move &up", "Move do&wn", "Re&move"))]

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
