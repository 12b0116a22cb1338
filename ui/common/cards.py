"""Large buttons with an icon and a line of explanation, and what stands on an empty page."""

from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from rocdesk.results.tree import Note
from ui.common import icons, labels
from ui.common.controls import primary_button
from ui.common.style import LARGE, MEDIUM, SMALL

_CENTRE = Qt.AlignmentFlag.AlignCenter


def picture(icon: QIcon, size: int) -> QLabel:
    shown = QLabel()
    shown.setPixmap(icon.pixmap(size))
    return shown


class Card(QPushButton):
    """With no `description`, it is a plain row."""

    def __init__(self, title: str, description: str = "", icon: QIcon | None = None) -> None:
        super().__init__(autoDefault=False)
        self.setAccessibleName(title)
        self.setAccessibleDescription(description)
        self.title = title
        self.setObjectName("card" if description else "row")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self._row, words = QHBoxLayout(self), QVBoxLayout()
        self._row.setContentsMargins(*[MEDIUM if description else SMALL] * 4)
        self._row.setSpacing(MEDIUM)
        if icon:
            self._row.addWidget(picture(icon, 32 if description else 20))
        self._row.addLayout(words, 1)
        words.setSpacing(2)
        words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        words.addWidget(labels.label(title, bold=bool(description)))
        if description:
            words.addWidget(labels.label(description, quiet=True))
        for part in self.findChildren(QLabel):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._row.minimumSize()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Empty(NamedTuple):
    icon: str
    title: str
    note: Note


class EmptyView(QWidget):
    """Says why there is nothing to see, and offers the next step."""

    suggested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._note, self._picture = Note(""), QLabel()
        self.title, self.text = labels.label(scale=1.3, bold=True), labels.label(quiet=True)
        self.button = primary_button()
        self.button.clicked.connect(lambda: self.suggested.emit(self._note.suggestion))
        column = QVBoxLayout(self)
        column.setContentsMargins(4 * LARGE, 6 * LARGE, 4 * LARGE, LARGE)
        column.setSpacing(MEDIUM)
        for label in (self._picture, self.title, self.text):
            label.setAlignment(_CENTRE)
            column.addWidget(label)
        column.addWidget(self.button, 0, _CENTRE)

    def display(self, empty: Empty) -> None:
        self._note = note = empty.note
        self._picture.setPixmap(icons.icon(empty.icon, icons.QUIET).pixmap(48))
        self.title.setText(empty.title)
        self.text.setText(note.text)
        self.button.setVisible(note.suggestion is not None)
        self.button.setText(labels.literal(note.suggestion.label) if note.suggestion else "")
