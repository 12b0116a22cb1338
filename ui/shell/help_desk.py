"""Connects the help window and the guide to the main window."""

from functools import cached_property

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from rocdesk import manual
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.dataset import Dataset
from rocdesk.resources import Example
from ui.common import dialogs
from ui.common.waiting import Waiting
from ui.help.guide_dialog import GuideDialog
from ui.help.window import HelpWindow
from ui.shell.starter import Starter
from ui.shell.workspace import Workspace


class HelpDesk(QObject):
    def __init__(self, window: QWidget, space: Workspace, starter: Starter) -> None:
        super().__init__(window)
        self._window, self._space, self._starter = window, space, starter
        starter.guide_asked.connect(self.guide)
        self._space.panel.help_asked.connect(self._show_current)

    @cached_property
    def reader(self) -> HelpWindow:
        reader = HelpWindow()
        reader.example_asked.connect(self._open_example)
        self.destroyed.connect(reader.deleteLater)
        return reader

    def show_contents(self) -> None:
        self.reader.present(manual.WINDOW)

    def show_in_context(self) -> None:
        space, focus = self._space, QApplication.focusWidget()
        if space.manuscript.isVisible():
            self.reader.present(manual.MANUSCRIPT)
        elif space.shows_grid() and not (focus and space.panel.isAncestorOf(focus)):
            self.reader.present(manual.EDITING)
        else:
            self._show_current()

    def _show_current(self) -> None:
        if self._space.current:
            self._show_analysis(self._space.current.entry.analysis.name)
        else:
            self.show_contents()

    def _show_analysis(self, name: str) -> None:
        topic = manual.Topic(ANALYSES[name])
        self.reader.present(topic.page.name, topic.anchor)

    def show_details(self) -> None:
        dialogs.show_fault_report(self._window)

    def guide(self) -> None:
        dialog = GuideDialog(self._window, bool(self._space.project.datasets))
        dialog.chosen.connect(lambda name: self._starter.start(ANALYSES[name]))
        dialog.typing_asked.connect(lambda name: self._starter.start_typing(ANALYSES[name]))
        dialog.help_asked.connect(self._show_analysis)
        dialog.example_asked.connect(self._open_example)
        dialog.open()

    def _open_example(self, name: str) -> None:
        analysis = ANALYSES[name]

        def add(loaded: tuple[Example, Dataset | None]) -> None:
            example, dataset = loaded
            if dataset is None:  # nothing is to carry over from the analysis in view
                defaults = {each.name: each.default for each in analysis.settings}
                self._space.add_analysis(analysis, {**defaults, **example.options})
            else:
                self._space.add_dataset(dataset, analysis, example.options)
            self._space.run()

        self._window.raise_()
        self._window.activateWindow()
        Waiting(
            self._window,
            "Reading the example",
            lambda _: manual.Topic(analysis).load_example(),
            add,
        )
