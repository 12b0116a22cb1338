"""The panel of an analysis: its method, its options, and how its run is going."""

import itertools
import math
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyledItemDelegate,
    QVBoxLayout,
    QWidget,
)

from rocdesk.analyses.registry import ANALYSES, by_question
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded
from rocdesk.project.model import Entry
from ui.analysis.form import OptionsForm
from ui.analysis.runner import Runner
from ui.common import labels
from ui.common.controls import ComboBox, Index, stack


class _MethodRows(QStyledItemDelegate):
    """Methods indented under their questions, in rows so low that a small screen shows them all."""

    def initStyleOption(self, option: Any, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.flags() & Qt.ItemFlag.ItemIsEnabled:
            option.text = f"     {option.text}"
        else:
            option.state |= QStyle.StateFlag.State_Enabled
            option.font.setBold(True)


class RunPanel(QWidget):
    edited = Signal(str, object)
    switched = Signal(object)
    help_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumWidth(270)
        self._forms: dict[str, OptionsForm] = {}
        self.form: OptionsForm | None = None
        self._question = labels.label(scale=1.15, bold=True)
        self.methods = self._method_box()

        content = QWidget()
        self._column = QVBoxLayout(content)
        self._column.setSpacing(8)
        self._column.addWidget(self._question)
        self._column.addWidget(self.methods)
        self._column.addStretch(1)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setWidget(content)

        self.status = labels.label(quiet=True)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedHeight(6)
        self.run_button = QPushButton("Run")
        self.cancel_button = QPushButton("Cancel")
        buttons = QHBoxLayout()
        self.help_button = QPushButton("Help")
        self.help_button.setToolTip("About this analysis (F1)")
        self.help_button.clicked.connect(self.help_asked)
        for button in (self.run_button, self.cancel_button, self.help_button):
            buttons.addWidget(button)
        foot = QVBoxLayout()
        foot.setContentsMargins(10, 0, 10, 10)
        foot.addWidget(self.status)
        foot.addWidget(self.bar)
        foot.addLayout(buttons)
        stack(self, scroller).addLayout(foot)

    def _method_box(self) -> ComboBox:
        box = ComboBox()
        box.setAccessibleName("Method")
        model = QStandardItemModel(box)
        box.setModel(model)
        box.setItemDelegate(_MethodRows(box))
        for question, analyses in by_question().items():
            box.addItem(question)
            model.item(box.count() - 1).setEnabled(False)
            for analysis in analyses:
                box.addItem(analysis.method, analysis.name)
        box.activated.connect(self._switch)
        return box

    def _takes_tab(self, widget: QWidget) -> bool:
        return widget.window() is self.window() and bool(
            widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        )

    def _switch(self) -> None:
        self.switched.emit(ANALYSES[self.methods.currentData()])

    def display(self, entry: Entry, table: Table | None) -> None:
        analysis = entry.analysis
        self._question.setText(analysis.question)
        self.methods.setCurrentIndex(self.methods.findData(analysis.name))
        self.methods.setVisible(analysis.needs_data)
        if analysis.name not in self._forms:
            self._forms[analysis.name] = form = OptionsForm(analysis)
            form.edited.connect(self.edited)
            self._column.insertWidget(2, form)
            controls = form.findChildren(QWidget)
            order = [self.methods, *filter(self._takes_tab, controls), self.run_button]
            for first, second in itertools.pairwise([*order, self.cancel_button, self.help_button]):
                self.setTabOrder(first, second)
        self.form = self._forms[analysis.name]
        for form in self._forms.values():
            form.setVisible(form is self.form)
        self.form.display(entry, table)

    def focus_next_choice(self) -> None:
        if self.form:
            self.form.focus_next_choice()

    def display_run(self, runner: Runner, is_result_in_view: bool) -> None:
        running, entry = runner.is_running, runner.entry
        # Pressing Run hands over what was being typed, which starts a brief check of the options.
        # The button must outlast that, and any problem that the typing has solved.
        self.run_button.setEnabled(not runner.is_slow)
        self.cancel_button.setEnabled(running)
        self.bar.setVisible(running)
        self.bar.setRange(0, 0 if runner.fraction is None else 1000)
        self.bar.setValue(round(1000 * (runner.fraction or 0)))
        prompt = runner.problem.advice if isinstance(runner.problem, ChoiceNeeded) else ""
        if self.form:
            self.form.say(runner.coding, prompt)
        if running:
            left = runner.seconds_left
            self.status.setText(
                runner.activity + (f", about {_duration(left)} left" if left else "")
            )
        elif runner.problem:
            self.status.setText("" if prompt else runner.problem.advice)
        elif entry.result and not entry.out_of_date:
            where = "" if is_result_in_view else ": see the Result tab"
            self.status.setText(f"Finished in {max(entry.result.seconds, 0.01):.2f} s{where}")
        else:
            self.status.setText("Ready to run")


def _duration(seconds: float) -> str:
    return f"{math.ceil(seconds)} s" if seconds < 90 else f"{seconds / 60:.0f} min"
