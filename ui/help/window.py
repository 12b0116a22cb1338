"""The manual's window: contents, search and one page."""

import sys

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QUrl, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenuBar,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from rocdesk import manual
from rocdesk.resources import DOCS
from ui.common import labels
from ui.help.page_view import PageView

_NAME = Qt.ItemDataRole.UserRole


class HelpWindow(QWidget):
    """It has no parent, so that it can lie behind the main window."""

    example_asked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("rocdesk help")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.resize(QSize(1000, 680).boundedTo(self.screen().availableSize() * 0.92))
        self.page: manual.Page | None = None
        self._history: list[tuple[str, int]] = []

        self.query = QLineEdit(placeholderText="Search the help", clearButtonEnabled=True)
        self.topics = QListWidget()
        self.topics.setWordWrap(True)
        self.topics.setAccessibleName("Contents")
        self.topics.setFrameShape(QFrame.Shape.NoFrame)
        self.topics.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.topics.setSpacing(2)
        self.view = PageView()
        self.back_button = QPushButton("Back")

        self.query.setFixedWidth(280)
        bar = QHBoxLayout()
        bar.setContentsMargins(8, 8, 8, 0)
        for widget in (self.query, self.back_button):
            bar.addWidget(widget)
        bar.addStretch(1)
        sides = QSplitter(childrenCollapsible=False)
        sides.addWidget(self.topics)
        sides.addWidget(self.view)
        sides.setStretchFactor(1, 1)
        sides.setSizes([325, 675])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(bar)
        column.addWidget(sides, 1)

        self.query.textChanged.connect(self._list)
        self.query.returnPressed.connect(self._show_best)
        self.topics.currentItemChanged.connect(self._choose)
        self.view.anchorClicked.connect(self._follow)
        self.back_button.clicked.connect(self._back)
        QShortcut(QKeySequence.StandardKey.Back, self, self.back_button.click)
        QShortcut(QKeySequence.StandardKey.Find, self, self.query.setFocus)
        QShortcut(QKeySequence("Esc"), self, self.close)
        if sys.platform == "darwin":  # or the main window's menus, and their keys, would stay on
            menu = QMenuBar(self).addMenu("File")
            menu.addAction("Close", QKeySequence(QKeySequence.StandardKey.Close), self.close)
        self._list()

    def present(self, name: str, anchor: str = "") -> None:
        self.query.clear()
        self.showNormal() if self.isMinimized() else self.show()
        self.go(name, anchor)
        self.raise_()
        self.activateWindow()
        self.view.setFocus()

    def go(self, name: str, anchor: str = "") -> None:
        if self.page and (anchor or name != self.page.name):
            self._history.append((self.page.name, self.view.verticalScrollBar().value()))
        self._display(name)
        self.view.go_to(anchor)

    def _display(self, name: str) -> None:
        self.page = page = manual.pages()[name]
        self.view.folder = (DOCS / name).parent
        self.view.display(page.offline_text)
        self.view.mark(self.query.text().split())
        self.back_button.setEnabled(bool(self._history))
        self._select()

    def _back(self) -> None:
        name, place = self._history.pop()
        self._display(name)
        self.view.verticalScrollBar().setValue(place)

    def _follow(self, url: QUrl) -> None:
        link = url.toString()
        if link.startswith(manual.EXAMPLE_LINK):
            self.example_asked.emit(link.removeprefix(manual.EXAMPLE_LINK))
        elif self.page and (target := self.page.target(link))[0] in manual.pages():
            self.go(*target)

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item and item.data(_NAME):
            self.go(item.data(_NAME))

    def _show_best(self) -> None:
        if self.query.text().strip():
            self._choose(self.topics.item(1))  # the first page, below its heading

    def _list(self) -> None:
        groups = manual.contents()
        if query := self.query.text().strip():
            found = manual.search(query)
            detailed = groups[manual.METHODS]
            groups = {
                "Manual": [each for each in found if each not in detailed],
                manual.METHODS: [each for each in found if each in detailed],
            }
            groups = {k: own for k, own in groups.items() if own} or {"No page has these words": []}
        with QSignalBlocker(self.topics):
            self.topics.clear()
            for heading, pages in groups.items():
                item = QListWidgetItem(heading, self.topics)
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setFont(labels.bold(item.font()))
                for page in pages:
                    QListWidgetItem(f"    {page.title}", self.topics).setData(_NAME, page.name)
        if not query:
            self.view.mark([])
        self._select()

    def _select(self) -> None:
        names = [self.topics.item(row).data(_NAME) for row in range(self.topics.count())]
        is_listed = self.page is not None and self.page.name in names
        with QSignalBlocker(self.topics):
            self.topics.setCurrentRow(
                names.index(self.page.name) if self.page and is_listed else -1
            )
