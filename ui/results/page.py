"""The Result tab: an analysis's outcome or a figure of the user's own, and what they ask for."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.project.entry import OUT_OF_DATE
from rocdesk.project.model import Source
from rocdesk.project.saved_columns import out_of_date_text
from rocdesk.results.editing import figures_of
from rocdesk.results.tree import NewColumn, Note, Result, Suggestion
from ui.analysis.runner import Runner
from ui.common import dialogs, labels
from ui.common.block_views import WarningView
from ui.common.cards import Empty
from ui.common.controls import menu_button, stack
from ui.common.document import Document
from ui.figures.actions import FigureActions
from ui.figures.page import FigurePage
from ui.figures.view import FigureView
from ui.results.view import ResultView

_RUN = Suggestion("Run", {})
_UPDATE = Suggestion("Update and run", {})
_NOT_RUN = Empty(
    "run", "Ready to run", Note("This analysis takes a little longer, so it waits for you.", _RUN)
)
_NO_ANALYSIS = Empty(
    "accuracy", "No analysis yet", Note("Choose what you want to know, from the list on the right.")
)
_RUN_AGAIN = Note(OUT_OF_DATE.text, _RUN)


def _held_up(problem: InputError) -> Empty:
    """The panel has the same words at the field, with any remedy."""
    if isinstance(problem, ChoiceNeeded):
        return Empty("settings", "One more step", Note(problem.advice))
    return Empty("warning", "Correct this to see the result", Note(problem.advice))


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

    def display(self, runner: Runner | None, figure_key: str, is_in_view: bool) -> None:
        """A figure of the user's own, if `figure_key` names one, has the place of the result."""
        if (key := runner.key if runner else "") != self._key:
            self.results.start_afresh()
        self._key, self._figure_key = key, figure_key
        if not is_in_view:
            pass  # drawing it unseen would only slow down typing
        elif figure_key:
            self.figure_page.display(self._document.project, figure_key)
        elif runner:
            self._show_outcome(runner)
        else:
            self.results.display(_NO_ANALYSIS)
        warning = self._staleness(runner) if runner and is_in_view and not figure_key else None
        if warning:
            self.banner.display(warning)
        self.banner.setVisible(warning is not None)
        has_sections = isinstance(self.results.shown, Result) and not figure_key
        self.contents.setEnabled(is_in_view and has_sections)
        self.results.setHidden(bool(figure_key))
        self.figure_page.setVisible(bool(figure_key))

    def _show_outcome(self, runner: Runner) -> None:
        entry = runner.entry
        if runner.problem:
            self.results.display(_held_up(runner.problem))
        elif runner.preview:
            self.results.display(runner.preview)
        elif entry.result:
            self.results.display(entry.result, entry.figure_edits, entry.is_fresh)
        elif runner.is_running:
            self.results.display(Empty("run", "Running", Note(runner.activity)))
        else:
            self.results.display(_NOT_RUN)

    def _staleness(self, runner: Runner) -> Note | None:
        if stale := self._document.project.stale_columns_behind(runner.entry):
            return Note(out_of_date_text(stale), _UPDATE)
        if not (runner.entry.out_of_date and isinstance(self.results.shown, Result)):
            return None
        if runner.is_running:
            return OUT_OF_DATE if runner.is_slow else None
        return _RUN_AGAIN

    def _list_sections(self) -> None:
        self._sections.clear()
        for section in (
            self.results.shown.sections if isinstance(self.results.shown, Result) else ()
        ):
            go = partial(self.results.go_to, section.title)
            self._sections.addAction(labels.literal(section.title), go)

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
