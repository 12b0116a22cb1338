"""The Result tab: an analysis's outcome or a figure of the user's own, and what they ask for."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from rocdesk.errors import InputError
from rocdesk.project.model import OUT_OF_DATE, Source
from rocdesk.project.saved_columns import out_of_date_text
from rocdesk.results.editing import figures_of
from rocdesk.results.tree import NewColumn, Note, Result, Suggestion
from ui.analysis.runner import Runner
from ui.common import dialogs, labels
from ui.common.block_views import HeadingView, WarningView
from ui.common.controls import menu_button, stack
from ui.common.document import Document
from ui.figures.actions import FigureActions
from ui.figures.page import FigurePage
from ui.figures.view import FigureView
from ui.results.view import ResultView

_RUN = Suggestion("Run", {})
_UPDATE = Suggestion("Update and run", {})
_PRESS_RUN = Note("This analysis has not been run yet.", _RUN)
_RUN_AGAIN = Note(OUT_OF_DATE.text, _RUN)


class ResultPage(QWidget):
    def __init__(self, owner: QWidget, document: Document) -> None:
        super().__init__()
        self._document = document
        self._key = self._figure_key = ""
        self.banner, self.results, self.figure_page = WarningView(), ResultView(), FigurePage(owner)
        self.figures = FigureActions(owner, document)
        self._sections = QMenu(self)
        self._sections.aboutToShow.connect(self._list_sections)
        self.contents = menu_button("Go &to", self._sections)
        column = stack(self, self.banner, spacing=0)
        column.addWidget(self.results, 1)
        column.addWidget(self.figure_page, 1)
        self.banner.hide()
        self.figure_page.hide()
        self.results.figure_asked.connect(self._act_on_view)
        self.results.column_wanted.connect(self._add_column)
        self.figure_page.asked.connect(self.figures.do)

    def display(self, runner: Runner, figure_key: str, is_in_view: bool) -> None:
        """A figure of the user's own, if `figure_key` names one, has the place of the result."""
        if runner.key != self._key:
            self.results.verticalScrollBar().setValue(0)
        self._key, self._figure_key = runner.key, figure_key
        entry, is_old = runner.entry, False
        if not is_in_view:
            pass  # drawing it unseen would only slow down typing
        elif figure_key:
            self.figure_page.display(self._document.project, figure_key)
        elif runner.problem:
            self.results.display(Note(runner.problem.advice))
        elif runner.preview:
            self.results.display(runner.preview)
        elif entry.result:
            self.results.display(entry.result, entry.figure_edits, entry.is_fresh)
            is_old = entry.out_of_date and (not runner.is_running or runner.is_slow)
        else:
            self.results.display(Note(runner.activity) if runner.is_running else _PRESS_RUN)
        if stale := self._document.project.stale_columns_behind(entry):
            self.banner.display(Note(out_of_date_text(stale), _UPDATE))
            is_old = is_in_view and not figure_key
        else:
            self.banner.display(OUT_OF_DATE if runner.is_running else _RUN_AGAIN)
        self.banner.setVisible(is_old)
        has_sections = isinstance(self.results.shown, Result) and not figure_key
        self.contents.setEnabled(is_in_view and has_sections)
        self.results.setHidden(bool(figure_key))
        self.figure_page.setVisible(bool(figure_key))

    def _list_sections(self) -> None:
        self._sections.clear()
        self._sections.addAction("Summary", partial(self.results.verticalScrollBar().setValue, 0))
        for view in self.results.views:
            if isinstance(view, HeadingView):
                go = partial(self.results.scroll_to, view)
                self._sections.addAction(labels.literal(view.title.text()), go)

    def _figure_keys(self) -> list[str]:
        entry = self._document.project.entries.get(self._key)
        return list(figures_of(entry.result)) if entry else []

    def has_figure(self) -> bool:
        return self._figure_key in self._document.project.figures or bool(self._figure_keys())

    def act_on_figure(self, action: str) -> None:
        """On the figure that is in view, or else on the first of the current result."""
        if self._figure_key:
            self.figures.do(action, Source(self._figure_key))
        elif self.results.isVisible() and (view := self.results.figure_in_view):
            self._act_on_view(action, view)
        elif keys := self._figure_keys():
            self.figures.do(action, Source(self._key, keys[0]))

    def _act_on_view(self, action: str, view: FigureView) -> None:
        if (figure := view.plot.figure) and figure.key in self._figure_keys():
            self.figures.do(action, Source(self._key, figure.key, at=view.at))

    def _add_column(self, offer: NewColumn) -> None:
        before = self._document.project
        try:
            project = before.with_new_column(self._key, offer)
        except InputError as error:
            dialogs.show_error(self, error)
            return
        key = project.entries[self._key].dataset or ""
        names = project.datasets[key].names
        if names == before.datasets[key].names:
            self._document.apply("Update column", project)
            self._document.told.emit("Updated the column that was saved before")
        else:
            self._document.apply("New column", project)
            self._document.told.emit(f"Added the column “{names[-1]}” to the data")
