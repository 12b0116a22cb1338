"""What can be done to any figure: edit, copy, export, and use in a figure of the user's own."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from rocdesk.data.table.dataset import free_name
from rocdesk.project.entry import OUT_OF_DATE
from rocdesk.project.figures import composed
from rocdesk.project.model import Composition, Project, Source, new_key
from rocdesk.report.figures import drawing
from rocdesk.results.editing import figures_of
from rocdesk.results.figures import LETTERS, Panels
from rocdesk.task import Progress
from ui.common import dialogs
from ui.common.document import Document
from ui.common.waiting import Waiting
from ui.figures.composer import TITLES, FigureComposer
from ui.figures.editor import Changes, FigureEditor
from ui.figures.export import ExportDialog, ExportHabits

_COPY_DPI = 300


class FigureActions(QObject):
    """`composed` carries the key of a user's figure that has just been put together."""

    composed = Signal(str)

    def __init__(self, owner: QWidget, document: Document) -> None:
        super().__init__(owner)
        self._owner, self._document = owner, document
        self._habits = ExportHabits()

    @property
    def _project(self) -> Project:
        return self._document.project

    def has_any_figure(self) -> bool:
        return any(figures_of(entry.result) for entry in self._project.entries.values())

    def do(self, action: str, source: Source) -> None:
        act: Callable[[Source], None] = getattr(self, action)
        act(source)

    def edit(self, source: Source) -> None:
        project = self._project
        if entry := project.entries.get(source.owner):
            parts = [
                (name, source if key == source.figure else Source(source.owner, key))
                for key, name in composed.names_of_figures(entry).items()
            ]
        else:
            whole = composed.drawn(project, source)
            panels = whole.figures if isinstance(whole, Panels) else ()
            parts = [("The whole figure", source)] + [
                (f"Panel {panel.title}", Source(source.owner, letter))
                for letter, panel in zip(LETTERS, panels, strict=False)
            ]
        first = next((i for i, (_, each) in enumerate(parts) if each is source), 0)
        if parts:
            FigureEditor(self._owner, project, parts, first, self._apply_edits).open()

    def _apply_edits(self, changes: Changes) -> None:
        """To the project as it is now: a run may have finished meanwhile."""
        project = self._project
        for source, edits in changes:
            project = composed.with_edits(project, source, edits)
        self._document.apply("Figure edits", project)

    def copy(self, source: Source) -> None:
        figure = self._project.decimal_mark.figure(composed.drawn(self._project, source))

        def work(_: Progress) -> tuple[QImage, str]:
            width = drawing.usual_width_mm(figure)
            picture = QImage.fromData(drawing.render(figure, "png", width, _COPY_DPI))
            return picture, drawing.notice(drawing.texts(figure))

        def done(outcome: tuple[QImage, str]) -> None:
            picture, notice = outcome
            QApplication.clipboard().setImage(picture)
            self._document.told.emit("Copied the figure")
            dialogs.warn(self._owner, notice)

        Waiting(self._owner, "Copying the figure", work, done)

    def export(self, source: Source) -> None:
        project = self._project
        if entry := project.entries.get(source.owner):
            warnings = [OUT_OF_DATE.text] if entry.out_of_date else []
        else:
            warnings = composed.warnings(project, source.owner)
        figure = project.decimal_mark.figure(composed.drawn(project, source))
        ExportDialog(self._owner, figure, warnings, self._habits, self._document).open()

    def combine(self, source: Source | None = None) -> None:
        self._start("curves", source)

    def arrange(self, source: Source | None = None) -> None:
        self._start("panels", source)

    def _start(self, kind: Literal["curves", "panels"], source: Source | None) -> None:
        taken = {each.name for each in self._project.figures.values()}
        name = free_name(kind.capitalize(), taken)
        self._compose(new_key(), Composition(name, kind, [source] if source else []))

    def recompose(self, source: Source) -> None:
        self._compose(source.owner, self._project.figures[source.owner])

    def _compose(self, key: str, start: Composition) -> None:
        def apply(composition: Composition) -> None:
            self._document.apply(TITLES[start.kind], self._project.with_figure(key, composition))
            self.composed.emit(key)

        FigureComposer(self._owner, self._project, key, start, apply).open()
