"""Connects the help window and the guide to the main window."""

from functools import cached_property

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from rocdesk import manual
from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.dataset import Dataset
from rocdesk.resources import Example
from ui.common.waiting import Waiting
from ui.help.guide_dialog import GuideDialog
from ui.help.window import HelpWindow
from ui.shell.file_opener import FileOpener
from ui.shell.workspace import Workspace


class HelpDesk(QObject):
    def __init__(self, window: QWidget, space: Workspace, opener: FileOpener) -> None:
        super().__init__(window)
        self._window, self._space, self._opener = window, space, opener
        self._awaiting_data: Analysis | None = None
        opener.opened.connect(self._resume)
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
        if space.current is None:
            self.show_contents()
        elif space.tabs.currentWidget() is space.manuscript:
            self.reader.present(manual.MANUSCRIPT)
        elif space.shows_grid() and not (focus and space.panel.isAncestorOf(focus)):
            self.reader.present(manual.EDITING)
        else:
            self._show_current()

    def _show_current(self) -> None:
        if self._space.current:
            self._show_analysis(self._space.current.entry.analysis.name)

    def _show_analysis(self, name: str) -> None:
        topic = manual.Topic(ANALYSES[name])
        self.reader.present(topic.page.name, topic.anchor)

    def guide(self) -> None:
        dialog = GuideDialog(self._window, bool(self._space.project.datasets))
        dialog.chosen.connect(self._start)
        dialog.help_asked.connect(self._show_analysis)
        dialog.example_asked.connect(self._open_example)
        dialog.open()

    def _is_blank(self) -> bool:
        """Whether the panel shows only the analysis that came with newly opened data."""
        return self._space.has_data() and not (
            self._space.current and self._space.current.entry.values
        )

    def _start(self, name: str) -> None:
        analysis = ANALYSES[name]
        if analysis.needs_data and not self._space.project.datasets:
            self._awaiting_data = analysis
            self._opener.browse()
        elif self._is_blank():
            self._space.panel.switched.emit(analysis)
        else:
            self._space.add_analysis(analysis)

    def _resume(self) -> None:
        analysis, self._awaiting_data = self._awaiting_data, None
        if analysis and self._is_blank():
            self._space.panel.switched.emit(analysis)

    def _open_example(self, name: str) -> None:
        analysis = ANALYSES[name]

        def add(loaded: tuple[Example, Dataset | None]) -> None:
            example, dataset = loaded
            if dataset is None:  # nothing is to carry over from the analysis in view
                defaults = {each.name: each.default for each in analysis.settings}
                self._space.add_analysis(analysis, {**defaults, **example.options})
            else:
                self._space.add_dataset(dataset, example)
            self._space.run()

        self._window.raise_()
        self._window.activateWindow()
        Waiting(
            self._window,
            "Reading the example",
            lambda _: manual.Topic(analysis).load_example(),
            add,
        )
