"""The main window: menus and toolbars around the start page or the workspace."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

from rocdesk import __version__
from rocdesk.paths import user_path
from rocdesk.warmup import Warmup
from ui.common import dialogs, memory, theme
from ui.common.document import Document
from ui.common.workers import stop_workers
from ui.data.column_settings import edit_column
from ui.shell.autosaver import Autosaver
from ui.shell.commands import commands
from ui.shell.file_opener import FileOpener
from ui.shell.help_desk import HelpDesk
from ui.shell.menus import Menus
from ui.shell.news import News
from ui.shell.organiser import Organiser
from ui.shell.project_files import ProjectFiles
from ui.shell.report_export import ReportExporter
from ui.shell.start_page import StartPage
from ui.shell.starter import Starter
from ui.shell.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self, warmup: Warmup) -> None:
        super().__init__()
        theme.restore()
        self.resize(1340, 730)
        self.setAcceptDrops(True)
        self.document = Document(self)
        self.start_page, self.workspace = StartPage(), Workspace(warmup, self.document)
        self.files = ProjectFiles(self, self.document)
        self.opener = FileOpener(self, self.workspace, self.files)
        self.exporter = ReportExporter(self, self.workspace)
        self.autosaver = Autosaver(self, self.document, self.files)
        self.starter = Starter(self, self.workspace, self.opener)
        self.organiser = Organiser(self.workspace)
        self.help = HelpDesk(self, self.workspace, self.starter)
        self._may_close = False
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_page)
        self._pages.addWidget(self.workspace)
        self.setCentralWidget(self._pages)

        self._menus = Menus(self, commands(self), self.workspace.grid.view)
        self._menus.file_asked.connect(self._open_later)
        self.news = News()
        self._menus.toolbar.addWidget(self.news)
        self._connect_grid()
        self._connect_start_page()
        self.workspace.tree.addActions(self._menus.for_outline())
        self.files.recent_changed.connect(self._list_recent)
        self.document.told.connect(self.news.tell)
        self.document.exported.connect(self.news.offer)
        self.autosaver.trouble.connect(self._show_trouble)
        self.workspace.changed.connect(self._refresh)
        self._list_recent()
        self._refresh()
        self.restoreGeometry(memory.recalled_state("geometry"))
        self.workspace.restoreState(memory.recalled_state("splitters"))

    def _connect_start_page(self) -> None:
        page = self.start_page
        page.open_button.clicked.connect(lambda: self.opener.browse())
        page.type_button.clicked.connect(partial(self.starter.new_table, "groups"))
        page.counts_button.clicked.connect(self.starter.start_calculator)
        page.gallery_button.clicked.connect(self.starter.show_gallery)
        page.guide_button.clicked.connect(self.help.guide)
        page.help_button.clicked.connect(self.help.show_contents)
        page.file_asked.connect(self.opener.open)
        page.example_asked.connect(self.opener.open_example)

    def _connect_grid(self) -> None:
        grid = self.workspace.grid
        grid.view.set_menu(self._menus.for_grid())
        grid.view.horizontalHeader().sectionDoubleClicked.connect(lambda: edit_column(grid))
        grid.warning.suggested.connect(lambda fix: edit_column(grid, fix.options["column"]))

    @property
    def is_busy(self) -> bool:
        space = self.workspace
        return (
            space.results.is_filling or space.runners.any_running or space.manuscript.pages.is_busy
        )

    @property
    def has_content(self) -> bool:
        return bool(self.workspace.shown_key) or self.document.is_modified

    def action(self, title: str) -> QAction:
        return self._menus.action(title)

    def _refresh(self) -> None:
        is_open = bool(self.workspace.shown_key)
        self._pages.setCurrentWidget(self.workspace if is_open else self.start_page)
        self._menus.toolbar.setVisible(is_open)
        self._menus.refresh(self.document.history)
        self.setWindowTitle(f"{self.document.name}[*] – rocdesk" if is_open else "rocdesk[*]")
        self.setWindowModified(self.document.is_modified)

    def _list_recent(self) -> None:
        self._menus.list_recent(self.files.recent)
        self.start_page.list_recent(self.files.recent)

    def _open_later(self, path: Path) -> None:
        QTimer.singleShot(0, self, partial(self.opener.open, path))

    def _show_trouble(self, text: str) -> None:
        self.statusBar().showMessage(text)
        self.statusBar().setVisible(bool(text))

    def about(self) -> None:
        text = (
            f"rocdesk {__version__}\nROC analysis of diagnostic tests. It never uses the network."
        )
        dialogs.message(self, text, QMessageBox.Icon.Information).open()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self._open_later(user_path(url.toLocalFile()))

    def close_without_asking(self, discard: bool = True) -> None:
        """Unless `discard`, the autosaved copy stays for the next start."""
        if not self._may_close:
            self._may_close = True
            memory.remember("geometry", self.saveGeometry())
            memory.remember("splitters", self.workspace.saveState())
            self.workspace.stop()
            stop_workers(self)
            self.autosaver.stop(discard)
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.files.when_safe(self.close_without_asking)
        event.setAccepted(self._may_close)
