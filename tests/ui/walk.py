"""A seeded random walk through the real window, which checks at each step what is on show."""

import random
import sys
import time
import traceback
from collections import Counter

import numpy as np
import shiboken6
from PySide6.QtCore import QEvent, QMetaObject, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QProgressDialog,
    QSlider,
    QToolButton,
)

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.subjects import subjects
from rocdesk.results.tree import Result
from ui.analysis.editors import Editor
from ui.common.dialogs import FormDialog
from ui.common.workers import Worker
from ui.shell.commands import commands

PATIENCE = 300  # seconds; the first run may wait for compilation
TEXTS = ["", "0", "1", "2", "0.5", "0.9", "-3", "7,5", "40", "yes", "<1", "a + b", "=1+1", "<b>β"]
# What each kind of option is most often pointed at, so that most analyses get to run.
ROLES = {
    "marker": ["a", "b"],
    "status": ["status"],
    "covariate": ["age"],
    "time": ["time"],
    "subject": ["id"],
}
COMMANDS = {
    "&Undo": 10,
    "&Redo": 4,
    "&Run": 8,
    "&Cancel": 4,
    "&Save": 3,
    "Delete colu&mns": 2,
    "Report of this &analysis…": 2,
    "Re&move": 4,
    "R&ename": 2,
    "&Duplicate": 1,
    "&New project": 0.2,
    "&Quit": 0,
    "&Open…": 0,  # `open` and `reopen` stand for it
}


def write_study(path, rng):
    grade = rng.integers(1, 4, 90)
    status = (grade + rng.normal(size=90) > 2).astype(int)
    a, b = (rng.lognormal(shift * status).round(2) for shift in (1.5, 0.7))
    time, age = rng.exponential(400 / (1 + a)).round() + 1, rng.integers(30, 80, 90)
    rows = zip(a, b, status, grade, age, time, np.arange(90) // 2, strict=True)
    lines = ["a,b,status,grade,age,time,id", *(",".join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines))


def borrowed_wrappers():
    """The kinds of object that Qt could delete without PySide's knowledge."""
    return {
        type(each).__name__
        for each in shiboken6.getAllValidWrappers()
        if not isinstance(each, QObject | QMetaObject)
        and not (shiboken6.createdByPython(each) or shiboken6.ownedByPython(each))
    }


class Walk:
    """`faults` collects what went wrong, and `done` counts the actions by name."""

    def __init__(self, window, folder, seed):
        self.window, self.space, self.folder = window, window.workspace, folder
        self.random = random.Random(seed)
        self.faults, self.done = [], Counter()
        self._commands, self._checked = commands(window), None
        write_study(folder / "study.csv", np.random.default_rng(seed))

    def go(self, steps):
        hook, sys.excepthook = sys.excepthook, self._note
        try:
            for _ in range(steps):
                action = self._next()
                self.done[action() or action.__name__] += 1
                self._pause(self.random.choice([0, 0, 0.01, 0.03]))
                self._check()
                if self._dialogs():
                    self.faults += borrowed_wrappers()
        finally:
            sys.excepthook = hook

    def finish(self):
        """Close every dialog, and let the work that is under way end."""
        self.settle()
        while dialogs := self._dialogs():
            dialogs[-1].reject()
            self.settle()

    def _note(self, kind, error, trace):
        self.faults.append("".join(traceback.format_exception(error)))

    def _pause(self, seconds):
        end = time.monotonic() + seconds
        while True:
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if time.monotonic() >= end:
                return
            time.sleep(0.002)

    def _dialogs(self):
        return [each for each in self.window.findChildren(QDialog) if each.isVisible()]

    def _next(self):
        if self._dialogs():
            return self.answer
        if not self.space.project.datasets:
            return self.open
        weights = {
            self.command: 30,
            self.edit_cell: 10,
            self.set_option: 10,
            self.start_analysis: 6,
            self.use_columns: 3,
            self.organise: 3,
            self.choose_in_tree: 5,
            self.use_result: 5,
            self.settle: 8,
            self.reopen: 1,
            self.open: 0.5,
        }
        return self.random.choices(list(weights), list(weights.values()))[0]

    def _check(self):
        """A result that is not marked out of date equals a new run on today's data."""
        space = self.space
        runner, shown = space.current, space.results.shown
        if not (runner and isinstance(shown, Result) and space.results.isVisible()):
            return
        entry = runner.entry
        dataset = space.project.dataset_of(entry)
        state = (id(shown), id(dataset), entry.values)
        if space.banner.isVisible() or runner.is_running or state == (self._checked or [0])[0]:
            return
        self._checked = state, shown, dataset  # held, so that their ids stay their own
        fresh = entry.analysis.job(dataset and subjects(dataset), entry.values).run()
        self.done[f"checked {entry.analysis.name}"] += 1
        with np.printoptions(legacy="1.25"):  # a saved NumPy number comes back as Python's
            is_same = repr((fresh.estimates, fresh.n)) == repr((shown.estimates, shown.n))
        if not is_same:
            self.faults.append(f"A stale result is shown: {entry.analysis.name} {entry.values}")

    def settle(self):
        end = time.monotonic() + PATIENCE
        while self.window.is_busy or self.window.findChildren(Worker):
            if time.monotonic() > end:
                raise TimeoutError("The window hangs.")
            self._pause(0.005)

    def open(self):
        self.window.opener.open(self.folder / "study.csv")
        self.settle()

    def reopen(self):
        if projects := sorted(self.folder.glob("*.rocdesk")):
            self.window.opener.open(self.random.choice(projects))

    def command(self):
        titles = [each.title for each in self._commands if each.enabled()]
        weights = [COMMANDS.get(title, 0.5) for title in titles]
        title = self.random.choices(titles, weights)[0]
        self.window.action(title).trigger()
        return title

    def edit_cell(self):
        if self.space.has_data():
            self.window.action("&Data").trigger()
            view = self.space.grid.view
            view.go_to(self.random.randrange(30), self.random.randrange(view.cells.columnCount()))
            text = self.random.choice([*"0101010123", *TEXTS[:8]])
            view.cells.setData(view.currentIndex(), text)

    def start_analysis(self):
        analysis = self.random.choice(list(ANALYSES.values()))
        self.space.add_analysis(analysis)
        for name, editor in self.space.panel.form.editors.items():
            if not editor.option.optional and editor.option.kind.startswith("column"):
                for column in ROLES.get(name, ())[: 1 + editor.option.repeats]:
                    self._pick(editor.box, editor.box.findText(column))

    def set_option(self):
        if self.space.panel.isVisible():
            self._use_one(self.space.panel)
        elif self.space.questions.isVisible():
            self._use_one(self.space.questions)

    def use_columns(self):
        """Several at once: by the button, or dropped on a field, or taken off one."""
        panel = self.space.panel
        names = list(panel.columns.view.columns.names)
        fields = [x for x in panel.findChildren(Editor) if x.isVisible() and x.acceptDrops()]
        if names and fields:
            names = self.random.sample(names, self.random.randint(1, min(len(names), 3)))
            field = self.random.choice(fields)
            removers = [field.chosen.removed.emit] if field.option.repeats else []
            self.random.choice([panel.columns.used.emit, field.take, *removers])(names)

    def organise(self):
        tree = self.space.tree
        if isinstance(field := tree.findChild(QLineEdit), QLineEdit) and field.isVisible():
            field.insert(self.random.choice(TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)
        elif tree.items_of:
            tree.dropped.emit(*self.random.choices(list(tree.items_of), k=2))

    def use_result(self):
        if self.space.current:
            self.window.action("&Result").trigger()
            self._use_one(self.space.results)

    def choose_in_tree(self):
        tree = self.space.tree
        if tree.items_of:
            tree.setCurrentItem(self.random.choice(list(tree.items_of.values())))

    def answer(self):
        dialog = self._dialogs()[-1]
        if isinstance(dialog, QProgressDialog):
            self.settle()
        elif isinstance(dialog, QFileDialog):
            self._name_file(dialog)
        elif isinstance(dialog, QMessageBox):
            if dialog.detailedText() and dialog.icon() == QMessageBox.Icon.Critical:
                self.faults.append(dialog.detailedText())
                dialog.reject()
            else:
                self.random.choice(dialog.buttons()).click()
        elif (chance := self.random.random()) < 0.35:
            self._use_one(dialog)
        elif chance < 0.85 and isinstance(dialog, FormDialog):
            dialog.ok_button.click()
        else:
            dialog.reject()

    def _name_file(self, dialog):
        path = self.folder / "study.csv"
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            kind = self.random.choice(dialog.nameFilters())
            suffix = kind.rpartition("*.")[2].rstrip(")")
            path = self.folder / f"out{self.random.randrange(3)}.{suffix}"
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            self.done[f"saved {suffix}"] += 1
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def _pick(self, box, index):
        if index >= 0 and box.model().flags(box.model().index(index, 0)) & Qt.ItemIsEnabled:
            box.setCurrentIndex(index)
            box.activated.emit(index)

    def _use_one(self, parent):
        kinds = (QComboBox, QLineEdit, QAbstractButton, QSlider)
        controls = [
            each
            for kind in kinds
            for each in parent.findChildren(kind)
            if each.isVisible() and each.isEnabled()
            # A button's menu would wait for a click; its actions are in the main menus too.
            if not (isinstance(each, QToolButton) and each.menu())
        ]
        match self.random.choice(controls or [None]):
            case QComboBox() as box if box.count():
                self._pick(box, self.random.randrange(box.count()))
            case QLineEdit() as field:
                field.selectAll()
                field.insert(self.random.choice(TEXTS))
                QTest.keyClick(field, Qt.Key.Key_Return)
            case QAbstractButton() as button:
                button.click()
            case QSlider() as slider:
                slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))
