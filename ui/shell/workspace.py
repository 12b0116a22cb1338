"""The project tree, the data or result, and the run panel, kept in step with the project."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QSplitter, QStackedWidget, QTabWidget

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.settings import DESIGN
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing.holdout import Holdout, held_out, with_holdout
from rocdesk.data.subjects import outline
from rocdesk.data.table.dataset import Dataset, free_name
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.project.entry import Entry
from rocdesk.project.figures.composed import entries_behind
from rocdesk.project.model import Project, new_key
from rocdesk.results.tree import Suggestion
from rocdesk.warmup import Warmup
from ui.analysis.gallery import QuestionsPanel, remember_method
from ui.analysis.panel import RunPanel
from ui.analysis.runner import Runner
from ui.analysis.runners import Runners
from ui.common import dialogs, icons
from ui.common.document import Document
from ui.data.column_settings import edit_column
from ui.data.editor import DataEditor
from ui.data.saved_columns import SavedColumnsBanner
from ui.manuscript.page import ManuscriptPage
from ui.results.page import ResultPage
from ui.shell.notes_editor import NotesEditor
from ui.shell.outline import ProjectTree


class Workspace(QSplitter):
    """Data with no analysis have no `current` one, and the questions stand in the panel's place.

    While a figure of the user's own is chosen, it takes the place of the result and the panel.
    """

    changed = Signal()
    other_method_asked = Signal(object)

    def __init__(self, warmup: Warmup, document: Document) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.document = document
        self.runners = Runners(self, document, warmup)
        self.current: Runner | None = None
        self._data_key: str | None = None
        self._figure_key = ""
        self._awaiting_outcome = False
        self._in_panel: tuple[object, ...] = ()

        self.tree, self.grid, self.panel = ProjectTree(), DataEditor(self, document), RunPanel()
        self.page, self.notes = ResultPage(self, document), NotesEditor(document)
        self.results, self.banner = self.page.results, self.page.banner
        self.columns_banner, self.questions = SavedColumnsBanner(), QuestionsPanel()
        self.manuscript = ManuscriptPage(self, document)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        cast(QBoxLayout, self.grid.layout()).insertWidget(0, self.columns_banner)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("View")
        self.tabs.addTab(self.grid, icons.icon("table"), "Data")
        self.tabs.addTab(self.page, icons.icon("accuracy"), "Result")
        self.tabs.addTab(self.notes, icons.icon("notes"), "Notes")
        self.tabs.addTab(self.manuscript, icons.icon("page"), "Manuscript")
        self.tabs.setCornerWidget(self.page.contents)
        self._side = QStackedWidget()
        self._side.setMinimumWidth(300)
        self._side.addWidget(self.questions)
        self._side.addWidget(self.panel)
        for widget in (self.tree, self.tabs, self._side):
            self.addWidget(widget)
        self.setStretchFactor(1, 1)
        self.setSizes([210, 800, 340])

    def _connect(self) -> None:
        self.document.replaced.connect(self.stop)
        self.document.changed.connect(self._follow_project)
        self.tree.chosen.connect(self.select)
        self.tabs.currentChanged.connect(self._refresh)
        self.runners.changed.connect(self._refresh)
        self.runners.crashed.connect(self._show_fault)
        self.results.suggested.connect(self._follow)
        self.banner.suggested.connect(self._follow)
        self.columns_banner.suggested.connect(self._update_columns)
        self.columns_banner.kept.connect(self._keep_columns)
        self.manuscript.run_asked.connect(self.run_all)
        self.page.figures.composed.connect(self.select)
        self.questions.gallery.chosen.connect(self.add_analysis)
        self.panel.edited.connect(self._edit)
        self.panel.switched.connect(self._switch)
        self.panel.column_asked.connect(lambda name: edit_column(self.grid, name))
        self.panel.holdout_asked.connect(self._hold_out_half)
        self.panel.run_button.clicked.connect(self.run)
        self.panel.cancel_button.clicked.connect(self.cancel)

    @property
    def project(self) -> Project:
        return self.document.project

    @property
    def shown_key(self) -> str:
        """That of the dataset, entry or figure on show. It is empty only if the project is."""
        if self.current and not self.shows_grid():
            return self.own_figure or self.current.key
        return self.own_figure or self._data_key or ""

    def has_data(self) -> bool:
        return self._data_key is not None

    def shows_grid(self) -> bool:
        return self.has_data() and self.tabs.currentWidget() is self.grid

    @property
    def own_figure(self) -> str:
        """The key of the user's own figure that is on show, if one is."""
        is_shown = self.tabs.currentWidget() is self.page
        return self._figure_key if is_shown and self._figure_key in self.project.figures else ""

    def column_in_question(self) -> str | None:
        """Away from the grid: the one that a problem names, or else the analysis's first."""
        if self.shows_grid() or self.grid.dataset is None:
            return None
        wanted, names = [], self.grid.dataset.names
        if runner := self.current:
            wanted = [getattr(runner.problem, "column", None)]
            wanted += runner.entry.analysis.columns(runner.entry.values)
        return next((name for name in (*wanted, *names) if name in names), None)

    def add_dataset(
        self,
        dataset: Dataset,
        analysis: Analysis | None = None,
        values: Mapping[str, Any] | None = None,
    ) -> None:
        """Given `values` too, as by an example, it opens at the result."""
        key, names = new_key(), [each.name for each in self.project.datasets.values()]
        project = self.project.with_dataset(
            key, replace(dataset, name=free_name(dataset.name, names))
        )
        entry_key = new_key()
        if analysis:
            entry = Entry(key, analysis, dict(values or {}))
            project = project.with_entry(
                entry_key, entry if values else entry.following(None, dataset)
            )
        self.document.apply("Add data", project)
        self.select(entry_key if analysis and values else key)
        self.panel.offer_columns(not values)
        if self.shows_grid():
            self.grid.view.setFocus()

    def add_analysis(self, analysis: Analysis, values: Mapping[str, Any] | None = None) -> None:
        """It starts from the current analysis's columns and settings."""
        dataset = (
            (self._data_key or list(self.project.datasets)[-1]) if analysis.needs_data else None
        )
        donors = [self.current.entry] if self.current else []
        if donors and not donors[0].markers:  # such as Table 1
            siblings = (self.project.entries[x] for x in self.project.entries_of(donors[0].dataset))
            donors[:0] = [each for each in siblings if each.markers][-1:]
        inherited = {name: x for each in donors for name, x in each.values_for(analysis).items()}
        entry = Entry(dataset, analysis, {**inherited, **(values or {})})
        if dataset and entry.is_blank:
            entry = entry.following(None, self.project.datasets[dataset])
        self.document.apply("New analysis", self.project.with_entry(key := new_key(), entry))
        if entry.is_blank and self.shows_grid():  # the data stay in view while columns are picked
            self.current = self.runners.by_key[key]
            self.select(dataset or key)
        else:
            self.select(key)
        self.focus_next_choice()

    def focus_next_choice(self) -> None:
        if self.current:
            self.panel.focus_next_choice()
        else:
            next(iter(self.questions.gallery.cards.values())).setFocus()

    def select(self, key: str) -> None:
        """`key` is an entry's, a dataset's or a figure's."""
        self._figure_key = key if key in self.project.figures else ""
        is_data = key in self.project.datasets
        if key in self.project.entries:
            self.current = self.runners.by_key[key]
            self._data_key = self.current.entry.dataset
        elif is_data:
            self._data_key, own = key, self.project.entries_of(key)
            if not (self.current and self.current.key in own):
                self.current = self.runners.by_key[own[-1]] if own else None
        self._awaiting_outcome = False
        self._display()
        self.tabs.setCurrentWidget(self.grid if is_data else self.page)
        self._refresh()

    def run(self) -> None:
        """The current analysis, or those behind the figure on show that are out of date."""
        dialogs.finish_typing()
        if self.own_figure:
            self.runners.run_stale(entries_behind(self.project, self.own_figure))
        elif self.current:
            self._figure_key = ""
            self._awaiting_outcome = True
            if self.project.stale_columns_behind(self.current.entry):
                self.runners.run_stale([self.current.key])
            else:
                self.current.start(even_if_slow=True)

    def run_all(self) -> None:
        self.runners.bring_up_to_date(self.project.entries)

    def toggle_classical_intervals(self) -> None:
        choice = "recommended" if self.project.chosen.classical else "classical"
        self.document.apply("Intervals", self.project.with_settings({"intervals": choice}))

    def _update_columns(self) -> None:
        dialogs.finish_typing()
        self.runners.update_columns(self.grid.key or "")

    def _keep_columns(self) -> None:
        key = self.grid.key or ""
        names = [each.name for each in self.project.stale_columns(key)]
        self.document.apply("Keep the values", self.project.with_values_kept(key, names))

    def cancel(self) -> None:
        if self.current:
            self.current.cancel()

    def stop(self) -> None:
        self.current, self._data_key, self._figure_key = None, None, ""
        self.grid.stop()
        self.manuscript.stop()
        self.runners.stop()

    def _follow_project(self) -> None:
        project, shown, data = self.project, self.current, self._data_key
        self.current = self._data_key = None  # nothing is drawn until every runner has caught up
        self.runners.follow(shown)
        siblings = project.entries_of(data) if data in project.datasets else None
        if shown.key in project.entries if shown else siblings == []:
            self.current, self._data_key = shown, data
            self._display()
            self._refresh()
        elif candidates := list(project.entries) if siblings is None else siblings[-1:]:
            self.current = self.runners.by_key[key := candidates[0]]
            entry = project.entries[key]
            self.select(key if entry.result else entry.dataset or key)
        elif project.datasets:
            self.select(data if data and siblings is not None else next(iter(project.datasets)))
        else:
            self.grid.show_dataset(None)
            self.changed.emit()

    def change_entry(self, label: str, entry: Entry) -> None:
        if self.current:
            self._awaiting_outcome, self._figure_key = True, ""
            self.document.apply(label, self.project.with_entry(self.current.key, entry))

    def _edit(self, changes: Mapping[str, Any]) -> None:
        if DESIGN.name in changes:
            self.document.apply(DESIGN.label, self.project.with_settings(changes))
        elif self.current and changes != {x: self.current.entry.values.get(x) for x in changes}:
            self.change_entry("Option", self.current.entry.changed(changes))

    def hold_out(self, how: Holdout | None) -> None:
        """Divides the data on show anew, or with None as they already are. If the current analysis
        derives a rule, it is validated in the rows held out.
        """
        key, project = self._data_key or "", self.project
        if how:
            project = project.with_edited(key, with_holdout(project.datasets[key], how))
        if self.current:
            entry = project.entries[self.current.key].validated_in(held_out(project.datasets[key]))
            project = project.with_entry(self.current.key, entry)
        self.document.apply("Divide for validation", project)

    def _hold_out_half(self) -> None:
        if self.current and (dataset := self.project.dataset_of(self.current.entry)):
            how = Holdout(holdout_by=self.current.entry.values.get("status"))
            try:
                self.hold_out(None if held_out(dataset) else how)
            except InputError as error:
                dialogs.show_error(self, error)

    def _switch(self, analysis: Analysis) -> None:
        """Between a method that needs data and one that does not, the old one stays too."""
        if not self.current or analysis is (entry := self.current.entry).analysis:
            return
        if analysis.needs_data == entry.analysis.needs_data:
            remember_method(analysis)
            self.change_entry("Method", entry.switched(analysis))
        else:
            self._in_panel = self._in_panel[:1]
            self._display()
            self.other_method_asked.emit(analysis)

    def _follow(self, suggestion: Suggestion) -> None:
        if suggestion.analysis:
            self.add_analysis(ANALYSES[suggestion.analysis], suggestion.options)
        elif self.current and suggestion.options:
            self.change_entry("Option", self.current.entry.changed(suggestion.options))
        self.run()

    def _show_fault(self, error: Exception) -> None:
        dialogs.show_fault(self, error)

    def _display(self) -> None:
        dataset = self.project.datasets.get(self._data_key or "")
        self.tabs.setTabEnabled(0, dataset is not None)
        if dataset is not self.grid.dataset:
            self._awaiting_outcome = False  # whoever is editing the data stays with them
        self.grid.show_dataset(self._data_key)
        self.columns_banner.display_columns(self.project.stale_columns(self._data_key))
        self._side.setCurrentWidget(self.panel if self.current else self.questions)
        if not self.current:
            return
        # A result that arrives must not wipe out an option that is being typed.
        columns = None if dataset is None else [(c.name, c.label, c.kind) for c in dataset.columns]
        others = [each.name for each in self.project.datasets.values() if each is not dataset]
        state = (self.current.key, self.current.inputs, columns, others)
        if state != self._in_panel:
            if self._in_panel[:1] != state[:1]:
                self.panel.offer_columns(self.current.entry.result is None)
            self._in_panel = state
            table = None if dataset is None else outline(dataset)
            self.panel.display(self.current.entry, table, others)

    def _refresh(self) -> None:
        if not ((runner := self.current) or self._data_key):
            return
        # The data stay in view while columns are being picked, until there is something to see.
        if runner and self._awaiting_outcome and (runner.activity or not runner.is_running):
            self._awaiting_outcome = False
            if not isinstance(runner.problem, ChoiceNeeded):
                self.tabs.setCurrentWidget(self.page)

        is_in_view = self.tabs.currentWidget() is self.page
        self.page.display(runner, self.own_figure, is_in_view)
        if shows_manuscript := self.tabs.currentWidget() is self.manuscript:
            self.manuscript.display(self.runners.any_running)
        self._side.setHidden(bool(self.own_figure) or shows_manuscript)
        if runner:
            self.panel.display_run(runner, is_in_view)
        self.tree.display(self.project, self.shown_key, self.runners.slow)
        self.changed.emit()
