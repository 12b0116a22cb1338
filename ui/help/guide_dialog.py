"""Asks about the study, one question at a time, and names the analysis that suits it."""

from functools import partial

from PySide6.QtCore import Qt, Signal, SignalInstance
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from rocdesk import manual
from rocdesk.analyses.framework.guide import Answer, Question, first_question
from rocdesk.analyses.registry import ANALYSES
from ui.common import labels
from ui.common.cards import Card
from ui.help.page_view import PageView


class GuideDialog(QDialog):
    """Each signal carries the name of the analysis."""

    chosen = Signal(str)
    typing_asked = Signal(str)
    example_asked = Signal(str)
    help_asked = Signal(str)

    def __init__(self, parent: QWidget, has_data: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle("Which analysis?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(700, 560)
        self._has_data, self._given = has_data, list[Answer]()
        self.answers: list[Card] = []

        self._trail, self.heading = labels.label(quiet=True), labels.label(scale=1.4, bold=True)
        self._choices, self._advice = QVBoxLayout(), PageView(margin=12)
        self.back_button, self.help_button = QPushButton("Back"), QPushButton("Read more")
        self.example_button, self.start_button = QPushButton("Show an example"), QPushButton()
        self.type_button, cancel = QPushButton("Type the data"), QPushButton("Cancel")
        buttons = QHBoxLayout()
        for button in (
            self.back_button,
            self.help_button,
            self.example_button,
            self.type_button,
            self.start_button,
            cancel,
        ):
            button.setAutoDefault(False)
            buttons.addWidget(button)
        buttons.insertStretch(1, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 18, 24, 16)
        column.addWidget(self._trail)
        column.addWidget(self.heading)
        column.addSpacing(6)
        column.addLayout(self._choices)
        column.addWidget(self._advice, 100)
        column.addStretch(1)
        column.addLayout(buttons)

        cancel.clicked.connect(self.reject)
        self.back_button.clicked.connect(self._back)
        self.help_button.clicked.connect(lambda: self.help_asked.emit(self._step))
        for button, signal in (
            (self.example_button, self.example_asked),
            (self.type_button, self.typing_asked),
            (self.start_button, self.chosen),
        ):
            button.clicked.connect(partial(self._end, signal))
        self._display()

    @property
    def _step(self) -> Question | str:
        return self._given[-1].then if self._given else first_question()

    def _answer(self, answer: Answer) -> None:
        self._given.append(answer)
        self._display()

    def _back(self) -> None:
        self._given.pop()
        self._display()

    def _end(self, signal: SignalInstance) -> None:
        self.accept()
        signal.emit(self._step)

    def _display(self) -> None:
        step = self._step
        for button in self.answers:
            button.hide()
            button.deleteLater()
        self.answers = []
        trail = " › ".join(each.text for each in self._given)
        self._trail.setText(trail or "A few questions lead to the analysis that suits your study.")
        self.back_button.setEnabled(bool(self._given))
        for widget in (self._advice, self.help_button, self.example_button, self.start_button):
            widget.setVisible(isinstance(step, str))
        self.type_button.setVisible(isinstance(step, str) and ANALYSES[step].needs_data)
        if isinstance(step, str):
            self._advise(step)
        else:
            self._ask(step)

    def _ask(self, question: Question) -> None:
        self.heading.setText(question.text)
        for answer in question.answers:
            button = Card(answer.text, answer.detail)
            button.clicked.connect(partial(self._answer, answer))
            self._choices.addWidget(button)
            button.show()
            self.answers.append(button)
        self.answers[0].setFocus()

    def _advise(self, name: str) -> None:
        analysis, topic = ANALYSES[name], manual.Topic(ANALYSES[name])
        self.heading.setText(analysis.method)
        when, assumed = topic.section("When to use it"), topic.section("What it assumes")
        text = f"{when}\n\n### What it assumes\n\n{assumed}"
        self._advice.display(manual.LINK.sub(r"\1", text))
        is_ready = self._has_data or not analysis.needs_data
        self.start_button.setText("Start this analysis" if is_ready else "Open my data…")
        self.start_button.setDefault(True)
        self.start_button.setFocus()
