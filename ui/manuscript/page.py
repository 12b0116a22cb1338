"""The Manuscript tab: what goes into the paper, beside its pages."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout, QWidget

from rocdesk.project.model import Project
from rocdesk.report.export import preview
from rocdesk.report.manuscript import items, paper
from rocdesk.report.manuscript.supplement import supplement
from rocdesk.results import formats
from rocdesk.results.tree import Note, Suggestion
from rocdesk.task import Progress
from ui.common import labels
from ui.common.block_views import WarningView
from ui.common.controls import choice_box, primary_button, side_by_side
from ui.common.document import Document
from ui.manuscript.flow_dialog import FlowDialog
from ui.manuscript.item_list import ItemList
from ui.manuscript.pages import Pages
from ui.manuscript.settings_dialog import SettingsDialog

_STALE = Note("Some results are out of date, or have not been run.", Suggestion("Run them", {}))


class ManuscriptPage(QWidget):
    """`export_asked` says whether it is the supplement that is in view."""

    export_asked = Signal(bool)
    run_asked = Signal()

    def __init__(self, owner: QWidget, document: Document) -> None:
        super().__init__()
        self._document = document
        self._shown: Project | None = None
        self.title, self.items, self.pages = QLineEdit(), ItemList(), Pages(owner)
        self.title.setAccessibleName("Title")
        self.flow_button = QPushButton("Flow diagram…")
        self.settings_button = QPushButton("Study and style…")
        self.export_button = primary_button("Export…")
        self.part = choice_box(
            {"manuscript": "Manuscript", "supplement": "Supplement and STARD checklist"},
            "manuscript",
        )
        self.part.setAccessibleName("Document")
        self.part.setMinimumWidth(250)
        self.length, self.banner = labels.label(quiet=True), WarningView()
        self._lay_out()

        self.title.editingFinished.connect(self._rename)
        self.items.edited.connect(lambda ticked: self._change("Manuscript", items=ticked))
        self.flow_button.clicked.connect(lambda: FlowDialog(self, document).open())
        self.settings_button.clicked.connect(lambda: SettingsDialog(self, document).open())
        self.export_button.clicked.connect(lambda: self.export_asked.emit(self._is_supplement))
        self.part.activated.connect(self._typeset)
        self.pages.finished.connect(self._tell_length)
        self.banner.suggested.connect(self.run_asked)

    def _lay_out(self) -> None:
        choices = QWidget()
        choices.setFixedWidth(330)
        left = QVBoxLayout(choices)
        left.addWidget(labels.label("Title", bold=True))
        left.addWidget(self.title)
        left.addSpacing(6)
        left.addWidget(labels.label("Tables and figures", bold=True))
        left.addWidget(self.items, 1)
        left.addWidget(side_by_side(self.flow_button, self.settings_button))
        bar = QHBoxLayout()
        bar.setContentsMargins(0, 8, 8, 4)
        bar.addWidget(self.part)
        bar.addWidget(self.length, 1)
        bar.addWidget(self.export_button)
        right = QVBoxLayout()
        right.addLayout(bar)
        right.addWidget(self.banner)
        right.addWidget(self.pages, 1)
        sides = QHBoxLayout(self)
        sides.setContentsMargins(0, 0, 0, 0)
        sides.addWidget(choices)
        sides.addLayout(right, 1)

    @property
    def _is_supplement(self) -> bool:
        return self.part.currentData() == "supplement"

    def display(self, is_running: bool) -> None:
        """While analyses run, it waits for them."""
        project = self._document.project
        self.export_button.setEnabled(
            not is_running and any(x.result for x in project.entries.values())
        )
        if is_running:
            self.banner.hide()
            self.length.setText("Waiting for the analyses…")
            self._shown = None
        elif project is not self._shown:
            self._shown = project
            offered = items.on_offer(project)
            chosen = items.chosen(project, offered)
            self.items.display(project, chosen, offered)
            self.title.setPlaceholderText(paper.usual_title(project))
            self.title.setText(project.manuscript.title)
            is_stale = any(x.out_of_date for x, _ in paper.results_in(project, chosen).values())
            self.banner.display(_STALE)
            self.banner.setVisible(
                is_stale or any(not x.result for x in items.lost(project, offered))
            )
            self._typeset()

    def stop(self) -> None:
        self._shown = None
        self.pages.stop()

    def _typeset(self) -> None:
        project, is_supplement = self._document.project, self._is_supplement

        def pages_at(dpi: float, progress: Progress) -> list[bytes]:
            report = supplement(project, progress) if is_supplement else paper.manuscript(project)
            return preview(report, project, dpi, progress)

        self.length.setText("Setting the pages…")
        self.pages.typeset(pages_at)

    def _tell_length(self, pages: int) -> None:
        self.length.setText(formats.counted(pages, "page") if pages else "")

    def _rename(self) -> None:
        if (title := self.title.text().strip()) != self._document.project.manuscript.title:
            self._change("Title", title=title)

    def _change(self, label: str, **changes: Any) -> None:
        project = self._document.project
        self._document.apply(
            label, replace(project, manuscript=replace(project.manuscript, **changes))
        )
