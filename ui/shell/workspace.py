"""The project tree, the data or result, and the run panel, kept in step with the project."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QBoxLayout, QSplitter, QTabWidget

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.framework.settings import DESIGN
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.subjects import outline
from rocdesk.data.table.dataset import Dataset, empty_dataset, free_name
from rocdesk.errors import ChoiceNeeded
from rocdesk.project.figures.composed import entries_behind
from rocdesk.project.model import Entry, Project, new_key
from rocdesk.resources import Example
from rocdesk.results.tree import Suggestion
from rocdesk.warmup import Warmup
from ui.analysis.panel import RunPanel
from ui.analysis.runner import Runner
from ui.analysis.runners import Runners
from ui.common import dialogs
from ui.common.document import Document
from ui.data.editor import DataEditor
from ui.data.saved_columns import SavedColumnsBanner
from ui.manuscript.page import ManuscriptPage
from ui.results.page import ResultPage
from ui.shell.notes_editor import NotesEditor
from ui.shell.outline import ProjectTree

# What newly opened data start with.
FIRST_ANALYSIS = "accuracy"


class Workspace(QSplitter):
    """Every dataset has at least one entry, so that the panel always has one to show.

    While a figure of the user's own is chosen, it takes the place of the result and the panel.
    """

    changed = Signal()

    def __init__(self, warmup: Warmup, document: Document) -> None:
        super().__init__(childrenCollapsible=False)
        self.document = document
        self.runners = Runners(self, document, warmup)
        self.current: Runner | None = None
        self._figure_key = ""
        self._awaiting_outcome = False
        self._in_panel: object = None

        self.tree, self.grid, self.panel = ProjectTree(), DataEditor(self, document), RunPanel()
        self.page, self.notes = ResultPage(self, document), NotesEditor(document)
        self.results, self.banner = self.page.results, self.page.banner
        self.columns_banner = SavedColumnsBanner()
        cast(QBoxLayout, self.grid.layout()).insertWidget(0, self.columns_banner)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.grid, "Data")
        self.tabs.addTab(self.page, "Result")
        self.tabs.addTab(self.notes, "Notes")
        self.manuscript = ManuscriptPage(self, document)
        self.tabs.addTab(self.manuscript, "Manuscript")
        self.tabs.setCornerWidget(self.page.contents)
        for widget in (self.tree, self.tabs, self.panel):
            self.addWidget(widget)
        self.setStretchFactor(1, 1)
        self.setSizes([210, 850, 300])

        document.replaced.connect(self.stop)
        document.changed.connect(self._follow_project)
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
        self.panel.edited.connect(self._edit)
        self.panel.switched.connect(self._switch)
        self.panel.run_button.clicked.connect(self.run)
        self.panel.cancel_button.clicked.connect(self.cancel)

    @property
    def project(self) -> Project:
        return self.document.project

    def has_data(self) -> bool:
        return self.current is not None and self.current.entry.dataset is not None

    def shows_grid(self) -> bool:
        return self.has_data() and self.tabs.currentWidget() is self.grid

    @property
    def own_figure(self) -> str:
        """The key of the user's own figure that is on show, if one is."""
        is_shown = self.tabs.currentWidget() is self.page
        return self._figure_key if is_shown and self._figure_key in self.project.figures else ""

    def column_in_question(self) -> str | None:
        """Away from the grid: the one that a problem names, or else the analysis's first."""
        if self.shows_grid() or not self.current or self.grid.dataset is None:
            return None
        entry, names = self.current.entry, self.grid.dataset.names
        at_fault = getattr(self.current.problem, "column", None)
        return next(
            (x for x in (at_fault, *entry.analysis.columns(entry.values), *names) if x in names),
            None,
        )

    def add_dataset(self, dataset: Dataset, example: Example | None = None) -> None:
        key, names = new_key(), [each.name for each in self.project.datasets.values()]
        project = self.project.with_dataset(
            key, replace(dataset, name=free_name(dataset.name, names))
        )
        analysis = ANALYSES[example.analysis if example else FIRST_ANALYSIS]
        entry = Entry(key, analysis, dict(example.options) if example else {})
        self._add_entry("Add data", project, entry.following(None, dataset))
        if not example:
            self.select(key)
            self.grid.view.setFocus()

    def add_empty_dataset(self, shape: str) -> None:
        self.add_dataset(empty_dataset(shape))

    def add_analysis(self, analysis: Analysis, values: Mapping[str, Any] | None = None) -> None:
        """It starts from the current analysis's columns and settings."""
        entry = self.current.entry if self.current else None
        dataset = None
        if analysis.needs_data:
            dataset = (entry and entry.dataset) or list(self.project.datasets)[-1]
        inherited = entry.values_for(analysis) if entry else {}
        new = Entry(dataset, analysis, {**inherited, **(values or {})})
        self._add_entry("New analysis", self.project, new)
        self.panel.focus_next_choice()

    def _add_entry(self, label: str, project: Project, entry: Entry) -> None:
        key = new_key()
        self.document.apply(label, project.with_entry(key, entry))
        self.select(key)

    def remove(self) -> None:
        """Remove the current analysis, and with its last one, if the user agrees, the dataset."""
        if self.own_figure:
            self.document.apply("Remove figure", self.project.without_figure(self.own_figure))
            return
        if not self.current:
            return
        key = self.current.entry.dataset
        if key is None or len(self.project.entries_of(key)) > 1:
            self.document.apply("Remove analysis", self.project.without_entry(self.current.key))
            return
        text = (
            f"This is the last analysis of {self.project.datasets[key].name}. Remove the data too?"
        )

        def remove_data() -> None:
            self.document.apply("Remove data", self.project.without_dataset(key))

        dialogs.ask(self, text, {"Remove both": remove_data})

    def select(self, key: str) -> None:
        """`key` is an entry's, a dataset's or a figure's."""
        self._figure_key = key if key in self.project.figures else ""
        is_data = key in self.project.datasets
        if key in self.project.entries:
            self.current = self.runners.by_key[key]
        elif is_data and not (self.current and self.current.entry.dataset == key):
            self.current = self.runners.by_key[self.project.entries_of(key)[-1]]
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
        self.current, self._figure_key = None, ""
        self.grid.stop()
        self.manuscript.stop()
        self.runners.stop()

    def _follow_project(self) -> None:
        project, shown = self.project, self.current
        self.current = None  # nothing is drawn until every runner has caught up
        self.runners.follow()
        if shown and shown.key in self.project.entries:
            self.current = shown
            self._display()
            self._refresh()
        elif project.entries:
            siblings = project.entries_of(shown.entry.dataset) if shown else []
            key = siblings[-1] if siblings else next(iter(project.entries))
            entry = project.entries[key]
            self.current = self.runners.by_key[key]
            self.select(key if entry.result else entry.dataset or key)
        else:
            self.grid.show_dataset(None)
            self.changed.emit()

    def change_entry(self, label: str, entry: Entry) -> None:
        if self.current:
            self._awaiting_outcome, self._figure_key = True, ""
            self.document.apply(label, self.project.with_entry(self.current.key, entry))

    def _edit(self, name: str, value: object) -> None:
        if name == DESIGN.name:
            self.document.apply(DESIGN.label, self.project.with_settings({name: value}))
        elif self.current and value != self.current.entry.values.get(name):
            self.change_entry("Option", self.current.entry.changed({name: value}))

    def _switch(self, analysis: Analysis) -> None:
        if not analysis.needs_data:
            self.add_analysis(analysis)
        elif self.current and analysis is not self.current.entry.analysis:
            self.change_entry("Method", self.current.entry.switched(analysis))

    def _follow(self, suggestion: Suggestion) -> None:
        if suggestion.analysis:
            self.add_analysis(ANALYSES[suggestion.analysis], suggestion.options)
        elif self.current and suggestion.options:
            self.change_entry("Option", self.current.entry.changed(suggestion.options))
        self.run()

    def _show_fault(self, error: Exception) -> None:
        dialogs.show_fault(self, error)

    def _display(self) -> None:
        if not self.current:
            return
        entry = self.current.entry
        dataset = self.project.dataset_of(entry)
        self.tabs.setTabEnabled(0, dataset is not None)
        if dataset is not self.grid.dataset:
            self._awaiting_outcome = False  # whoever is editing the data stays with them
        self.grid.show_dataset(entry.dataset)
        self.columns_banner.display_columns(self.project.stale_columns(entry.dataset))
        # A result that arrives must not wipe out an option that is being typed.
        columns = None if dataset is None else [(c.name, c.label) for c in dataset.columns]
        state = (self.current.key, self.current.inputs, columns)
        if state != self._in_panel:
            self._in_panel = state
            self.panel.display(entry, None if dataset is None else outline(dataset))

    def _refresh(self) -> None:
        if not (runner := self.current):
            return
        entry = runner.entry
        # The data stay in view while columns are being picked, until there is something to see.
        has_outcome = runner.activity or not runner.is_running
        if self._awaiting_outcome and has_outcome:
            self._awaiting_outcome = False
            if not isinstance(runner.problem, ChoiceNeeded):
                self.tabs.setCurrentWidget(self.page)

        is_in_view = self.tabs.currentWidget() is self.page
        self.page.display(runner, self.own_figure, is_in_view)
        if shows_manuscript := self.tabs.currentWidget() is self.manuscript:
            self.manuscript.display(self.runners.any_running)
        self.panel.setHidden(bool(self.own_figure) or shows_manuscript)
        self.panel.display_run(runner, is_in_view)
        shown = self.own_figure or (self.shows_grid() and entry.dataset) or runner.key
        self.tree.display(self.project, shown, self.runners.slow)
        self.changed.emit()
