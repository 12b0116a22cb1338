"""Operates the real window as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMessageBox

from rocdesk.analyses.registry import ANALYSES
from ui.data.import_dialog import ImportDialog
from ui.figures.view import FigureView

PATIENCE = 300_000  # ms; the first run may wait for compilation


def by_method(method):
    return next(each for each in ANALYSES.values() if each.method == method)


class Driver:
    def __init__(self, window, qtbot, folder, first_analysis):
        self.window, self.qtbot, self.folder = window, qtbot, folder
        self.space, self.first_analysis = window.workspace, first_analysis
        self.space.results.all_open = True

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        space = self.space
        self.wait(
            lambda: not ((space.current and space.current.is_running) or space.results.is_filling)
        )

    def write(self, text):
        path = self.folder / "data.csv"
        path.write_text(text, encoding="utf-8")
        return path

    def preview(self, path):
        self.window.opener.open(path)
        return self.dialog(ImportDialog)

    def open(self, path):
        self.click(self.preview(path).ok_button)
        self.start()

    def start(self):
        if self.first_analysis:
            self.space.add_analysis(ANALYSES[self.first_analysis])
        self.settle()

    def use(self, method):
        """In place of the current one, even if it answers another question."""
        if self.space.panel.methods.findText(method) >= 0:
            self.choose(self.space.panel.methods, method)
        else:
            self.space.change_entry("Method", self.space.current.entry.switched(by_method(method)))

    def new_analysis(self, method):
        self.space.add_analysis(by_method(method))

    def click(self, widget):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def editor(self, name):
        return self.space.panel.form.editors[name]

    def choose(self, box, text):
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
        self.qtbot.keyClick(box.view(), Qt.Key.Key_Return)

    def pick(self, **choices):
        for name, text in choices.items():
            self.choose(self.editor(name).box, text)
        self.settle()

    def column_point(self, name):
        view = self.space.panel.columns.view
        view.scrollTo(index := view.columns.index(list(view.columns.names).index(name)))
        return view.visualRect(index).center()

    def double_click_column(self, name):
        port, point = self.space.panel.columns.view.viewport(), self.column_point(name)
        assert port.isVisible()
        self.qtbot.mouseClick(port, Qt.MouseButton.LeftButton, pos=point)
        self.qtbot.mouseDClick(port, Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def type(self, name, text):
        field = self.editor(name).field
        field.selectAll()
        self.qtbot.keyClicks(field, text)
        self.qtbot.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def dialog(self, kind=QMessageBox):
        def shown():
            return [each for each in self.window.findChildren(kind) if each.isVisible()]

        self.wait(shown)
        return shown()[-1]

    def answer(self, title):
        self.click(next(button for button in self.dialog().buttons() if button.text() == title))

    def command(self, title):
        action = self.window.action(title)
        assert action.isEnabled()
        action.trigger()

    @property
    def result(self):
        return self.space.current.entry.result

    @property
    def plots(self):
        views = (view for view in self.space.results.views if isinstance(view, FigureView))
        return {view.plot.figure.key: view.plot for view in views}

    @property
    def text(self):
        labels = self.space.results.findChildren(QLabel)
        return "\n".join(label.text() for label in labels if label.isVisible())
