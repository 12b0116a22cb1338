"""The panel of an analysis: its method, its options, and how its run is going."""

import itertools
import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from rocdesk.analyses.framework import placing
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.registry import ANALYSES, by_question
from rocdesk.data.table.table import Table
from rocdesk.project.entry import Entry
from ui.analysis.column_list import ColumnList
from ui.analysis.form import OptionsForm
from ui.analysis.runner import Runner
from ui.common import icons, labels
from ui.common.controls import (
    ComboBox,
    Fold,
    primary_button,
    scrolling,
    side_by_side,
    stack,
    tool_button,
)
from ui.common.style import MEDIUM, SMALL

_STOCK_MS = 200


class RunPanel(QWidget):
    """`edited` carries the changed options by name."""

    edited = Signal(object)
    switched = Signal(object)
    column_asked = Signal(str)
    help_asked = Signal()
    holdout_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._forms: dict[str, OptionsForm] = {}
        self.form: OptionsForm | None = None
        self._shown: tuple[Entry, Table | None] | None = None
        self._question = labels.label(scale=1.15, bold=True)
        self.help_button = tool_button(icons.icon("help"), "About this analysis (F1)")
        self.methods, self.columns, self.columns_fold = (
            ComboBox(),
            ColumnList(),
            Fold("List of columns"),
        )
        self.methods.setAccessibleName("Method")
        self.status, self.bar = labels.label(quiet=True), QProgressBar(textVisible=False)
        self.bar.setFixedHeight(SMALL)
        self.bar.setAccessibleName("Progress")
        self.run_button = primary_button("Run")
        self.cancel_button = QPushButton("Cancel")
        self._lay_out()

        self.help_button.clicked.connect(self.help_asked)
        self.methods.activated.connect(self._switch)
        self.columns.used.connect(self._use)
        self.columns_fold.clicked.connect(self._fold_columns)
        self._stocker = QTimer(self, interval=_STOCK_MS)
        self._stocker.timeout.connect(self._stock)
        self._stocker.start()

    def _lay_out(self) -> None:
        # The columns stay put while the fields scroll, so that any field can take a drop.
        head = QVBoxLayout()
        head.setContentsMargins(MEDIUM, SMALL, MEDIUM, SMALL)
        head.setSpacing(SMALL)
        title = side_by_side(self._question, self.help_button)
        for widget in (title, self.methods, self.columns_fold, self.columns):
            head.addWidget(widget)
        self._fields = QVBoxLayout(content := QWidget())
        self._fields.setContentsMargins(MEDIUM, SMALL, MEDIUM, SMALL)
        self._fields.addStretch(1)
        self._scroller = scrolling(content)
        foot = QHBoxLayout()
        foot.setContentsMargins(MEDIUM, SMALL, MEDIUM, MEDIUM)
        foot.setSpacing(SMALL)
        foot.addWidget(self.status, 1)
        foot.addWidget(self.cancel_button)
        foot.addWidget(self.run_button)
        whole = stack(self, self._scroller, self.bar, spacing=0)
        whole.setStretch(0, 1)
        whole.insertLayout(0, head)
        whole.addLayout(foot)

    def _takes_tab(self, widget: QWidget) -> bool:
        return widget.window() is self.window() and bool(
            widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        )

    def _switch(self) -> None:
        self.switched.emit(ANALYSES[self.methods.currentData()])

    def _fold_columns(self) -> None:
        self.offer_columns(not self.columns_fold.is_open)

    def _use(self, names: list[str]) -> None:
        if self._shown and (table := self._shown[1]) is not None:
            entry, columns = self._shown[0], [table.whole_column(name) for name in names]
            self.edited.emit(placing.placed(entry.analysis, entry.values, columns))

    def _edit(self, name: str, value: object) -> None:
        self.edited.emit({name: value})

    def _stock(self) -> None:
        """A form is slow to build, so each is made before it is first wanted."""
        if missing := [each for name, each in ANALYSES.items() if name not in self._forms]:
            self._form_for(missing[0]).ensurePolished()
        else:
            self._stocker.stop()

    def _form_for(self, analysis: Analysis) -> OptionsForm:
        if (name := analysis.name) not in self._forms:
            self._forms[name] = form = OptionsForm(analysis)
            form.hide()
            form.edited.connect(self._edit)
            form.column_asked.connect(self.column_asked)
            form.holdout_asked.connect(self.holdout_asked)
            self._fields.insertWidget(0, form)
        return self._forms[name]

    def display(self, entry: Entry, table: Table | None, datasets: Sequence[str] = ()) -> None:
        self._shown, analysis = (entry, table), entry.analysis
        self._question.setText(analysis.question)
        methods = by_question()[analysis.question]
        if self.methods.findData(analysis.name) < 0:
            self.methods.clear()
            for each in methods:
                self.methods.addItem(each.method, each.name)
        self.methods.setCurrentIndex(methods.index(analysis))
        self.methods.setVisible(len(methods) > 1)
        self.columns.display(table)
        self.columns_fold.setVisible(table is not None)
        self.offer_columns(self.columns_fold.is_open)
        before, self.form = self.form, self._form_for(analysis)
        self.form.display(entry, table, datasets)
        if before is not self.form:
            self._bring_out(self.form)

    def _bring_out(self, form: OptionsForm) -> None:
        for each in self._forms.values():
            each.setVisible(each is form)
        controls = filter(self._takes_tab, form.findChildren(QWidget))
        order = [self.columns.view, *controls, self.cancel_button, self.run_button]
        for first, second in itertools.pairwise(order):
            self.setTabOrder(first, second)

    def offer_columns(self, is_open: bool) -> None:
        self.columns_fold.set_open(is_open)
        self.columns.setVisible(is_open and not self.columns_fold.isHidden())

    def focus_next_choice(self) -> None:
        if self.form and self._shown:
            entry = self._shown[0]
            self.form.focus(placing.wanting(entry.analysis, entry.values))

    def display_run(self, runner: Runner, is_result_in_view: bool) -> None:
        running, entry, problem = runner.is_running, runner.entry, runner.problem
        # Pressing Run hands over what was being typed, which starts a brief check of the options.
        # The button must outlast that, and any problem that the typing has solved.
        self.run_button.setEnabled(not runner.is_slow)
        self.cancel_button.setVisible(running and bool(runner.activity))
        self.bar.setVisible(running and bool(runner.activity))
        self.bar.setRange(0, 0 if runner.fraction is None else 1000)
        self.bar.setValue(round(1000 * (runner.fraction or 0)))
        if self.form:
            self.form.say("" if is_result_in_view and entry.is_fresh else runner.coding)
            option = (
                placing.option_at_fault(entry.analysis, entry.values, problem) if problem else ""
            )
            if view := self.form.show_problem(problem, option):
                QTimer.singleShot(50, view, partial(self._scroller.ensureWidgetVisible, view))
        if running:
            left = runner.seconds_left
            self.status.setText(
                runner.activity + (f", about {_duration(left)} left" if left else "")
            )
        elif entry.result and entry.is_fresh:
            self.status.setText(f"Finished in {max(entry.result.seconds, 0.01):.2f} s")
        else:
            self.status.setText("" if problem else "Ready to run")


def _duration(seconds: float) -> str:
    return f"{math.ceil(seconds)} s" if seconds < 90 else f"{seconds / 60:.0f} min"
