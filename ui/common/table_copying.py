"""Puts a result's table on the clipboard, for Word and Excel."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QLocale, QMimeData, QTimer, Signal
from PySide6.QtWidgets import QApplication, QToolButton, QWidget
from shiboken6 import isValid

from rocdesk.report.formats.clipboard import copied
from rocdesk.results.tree import Table
from ui.common import labels
from ui.common.controls import line_up
from ui.common.waiting import Waiting


class TableTitle(QWidget):
    """A table's title, with the button that asks for a copy."""

    copy_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.label = labels.label(bold=True)
        self.button = QToolButton(autoRaise=True)
        self.button.setText("Copy")
        self.button.setToolTip("Copy this table, to paste into Word or Excel")
        self.button.clicked.connect(self.copy_asked)
        self._timer = QTimer(self, singleShot=True, interval=1500)
        self._timer.timeout.connect(partial(self.button.setText, "Copy"))
        line_up(self, self.label, self.button)

    def copy(self, table: Table, order: Sequence[int] | None = None) -> None:
        """`order` picks rows of a long table."""
        work = partial(copied, table, decimal=QLocale.system().decimalPoint(), order=order)
        Waiting(self, "Copying", work, self._hand_over)

    def _hand_over(self, copy: tuple[str, str]) -> None:
        text, page = copy
        content = QMimeData()
        content.setText(text)
        if page:
            content.setHtml(page)
        QApplication.clipboard().setMimeData(content)
        if isValid(self):  # a rerun may have replaced the table meanwhile
            self.button.setText("Copied")
            self._timer.start()
