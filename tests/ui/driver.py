"""Operates the real window as a person would."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMessageBox

from ui.data.import_dialog import ImportDialog
from ui.figures.view import FigureView

PATIENCE = 300_000  # ms; the first run may wait for compilation


class Driver:
    def __init__(self, window, qtbot, folder):
        self.window, self.qtbot, self.folder = window, qtbot, folder
        self.space = window.workspace

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def settle(self):
        self.wait(lambda: not (self.space.current.is_running or self.space.results.is_filling))

    def write(self, text):
        path = self.folder / "data.csv"
        path.write_text(text, encoding="utf-8")
        return path

    def preview(self, path):
        self.window.opener.open(path)
        return self.dialog(ImportDialog)

    def open(self, path):
        self.click(self.preview(path).ok_button)
        self.settle()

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
