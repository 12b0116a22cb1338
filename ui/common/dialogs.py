"""Message boxes and forms. None blocks the event loop, and none reads its text as markup."""

import sys
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

import shiboken6
from PySide6.QtCore import Qt, qVersion
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from rocdesk import faults
from rocdesk.errors import InputError
from rocdesk.paths import user_path
from rocdesk.results.user_text import visible
from ui.common import labels

# Where the desktop has no file dialog of its own, Qt's has black arrows in any theme.
_ARROWS = {
    "backButton": Qt.ArrowType.LeftArrow,
    "forwardButton": Qt.ArrowType.RightArrow,
    "toParentButton": Qt.ArrowType.UpArrow,
}


def message(
    parent: QWidget | None, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning
) -> QMessageBox:
    """A box for the caller to add to and `open`."""
    box = QMessageBox(icon, "rocdesk", visible(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(
    parent: QWidget,
    text: str,
    answers: Mapping[str, Callable[[], object]],
    way_out: str = "Cancel",
    declined: Callable[[], object] = lambda: None,
) -> QMessageBox:
    """A question with a button for each answer. The first is the default, so make it safe."""
    box = message(parent, text, QMessageBox.Icon.Question)
    buttons = [box.addButton(title, QMessageBox.ButtonRole.AcceptRole) for title in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(box.addButton(way_out, QMessageBox.ButtonRole.RejectRole))
    acts: dict[object, Callable[[], object]] = dict(zip(buttons, answers.values(), strict=True))
    box.finished.connect(lambda: acts.get(box.clickedButton(), declined)())
    box.open()
    return box


def warn(parent: QWidget, text: str) -> None:
    """Of something that was done, but not wholly as asked. Empty text shows nothing."""
    if text:
        message(parent, text).open()


def _toolkit() -> str:
    return f"Qt {qVersion()} ({QApplication.platformName()})"


def _offer_copy(box: QMessageBox, details: str) -> None:
    box.setDetailedText(details)
    box.addButton(QMessageBox.StandardButton.Close)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.open()


def show_fault(parent: QWidget | None, error: BaseException) -> None:
    """The error's message may quote the data, so it goes only to a terminal, if there is one."""
    text = (
        "rocdesk met a fault of its own. Your work is still here, and you can save it. "
        "Please copy the details, which hold none of your data, and report them."
    )
    box = message(parent, text, QMessageBox.Icon.Critical)
    if sys.stderr:
        traceback.print_exception(error)
    _offer_copy(box, faults.report(_toolkit(), faults.remember(error)))


def show_fault_report(parent: QWidget) -> None:
    details = faults.report(_toolkit())
    about, _, last = details.partition("\n\n")
    text = "Send these details with a report of a fault. They hold none of your data or file names."
    box = message(parent, text, QMessageBox.Icon.Information)
    box.setInformativeText(f"{about}\n\n{last.splitlines()[0]}")
    _offer_copy(box, details)


def show_error(parent: QWidget, error: Exception) -> None:
    if isinstance(error, InputError):
        message(parent, error.advice).open()
    else:
        show_fault(parent, error)


def ask_path(
    parent: QWidget,
    title: str,
    kinds: Mapping[str, str],
    start: Path,
    then: Callable[[Path], object],
    to_save: bool = False,
) -> None:
    """`kinds` maps descriptions to suffixes, with spaces between them."""
    patterns = {name: " ".join(f"*.{s}" for s in each.split()) for name, each in kinds.items()}
    filters = {f"{name} ({patterns[name].replace('*.*', '*')})": kinds[name] for name in kinds}
    dialog = QFileDialog(parent, title, str(start), ";;".join(filters))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if to_save:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds.values())))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    for name, arrow in _ARROWS.items():
        if button := dialog.findChild(QToolButton, name):
            button.setArrowType(arrow)
    dialog.accepted.connect(lambda: then(user_path(dialog.selectedFiles()[0])))
    dialog.open()


def finish_typing() -> None:
    """A cell or a field hands over its text when it loses the focus."""
    if widget := QApplication.focusWidget():
        widget.clearFocus()
        # A cell's editor has now closed, and its grid takes over.
        (widget if widget.isVisible() else widget.parentWidget() or widget).setFocus()


class FormDialog(QDialog):
    """A mistake is shown under the fields, which keep what was typed."""

    def __init__(self, parent: QWidget, title: str, action: str = "OK") -> None:
        super().__init__(parent)
        self._owner = parent
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(500)
        self.form = QFormLayout()
        self.problem = labels.notice()
        self.buttons = QDialogButtonBox()
        self.cancel_button = self.buttons.addButton(
            "Cancel", QDialogButtonBox.ButtonRole.RejectRole
        )
        self.ok_button = self.buttons.addButton(action, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.submit)
        self.buttons.rejected.connect(self.reject)
        self.body = QVBoxLayout(self)
        self.body.addLayout(self.form)
        self.body.addWidget(self.problem)
        self.body.addWidget(self.buttons)
        self.ok_button.setDefault(True)

    def showEvent(self, event: QShowEvent) -> None:
        """The buttons were made before the fields, but come after them."""
        super().showEvent(event)
        if not self.focusWidget() or self.focusWidget() is self.cancel_button:
            (self.findChild(QLineEdit) or self.findChild(QComboBox) or self.ok_button).setFocus()

    def submit(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        """The dialog may be gone by the time that slow work ends."""
        if shiboken6.isValid(self):
            super().accept()

    def show_problem(self, error: Exception) -> None:
        if not shiboken6.isValid(self):
            show_error(self._owner, error)
        elif isinstance(error, InputError):
            self.problem.setText(error.advice)
            self.problem.show()
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        else:
            show_fault(self, error)
