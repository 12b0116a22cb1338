"""Exports the manuscript, reports of an analysis or the project, and posterior draws."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from rocdesk.project.entry import OUT_OF_DATE
from rocdesk.project.model import Project
from rocdesk.report.export import (
    FORMATS,
    MANUSCRIPT_FORMATS,
    export_draws,
    export_manuscript,
    export_report,
    export_supplement,
)
from rocdesk.report.figures import drawing
from rocdesk.report.manuscript import flow
from rocdesk.results.tree import Result
from rocdesk.task import Progress
from ui.common import dialogs
from ui.common.document import Document
from ui.common.waiting import Waiting
from ui.shell.workspace import Workspace


class ReportExporter:
    """An entry's `key` picks one analysis; None stands for the whole project.

    What is exported is the project as it was when the export was asked for. A request for
    `subject_rows` holds for one report, so that a forgotten tick cannot disclose anything later.
    """

    def __init__(self, window: QWidget, space: Workspace) -> None:
        self._window, self._space = window, space
        self._formats = dict(FORMATS)
        self.subject_rows = False
        space.document.replaced.connect(self._forget_subject_rows)
        space.manuscript.export_asked.connect(self.browse_manuscript)

    def toggle_subject_rows(self) -> None:
        self.subject_rows = not self.subject_rows

    def _forget_subject_rows(self) -> None:
        self.subject_rows = False

    def _result(self) -> Result | None:
        """None while a composed figure has the place of the current analysis."""
        current = self._space.current
        return current.entry.result if current and not self._space.own_figure else None

    def has_result(self) -> bool:
        return self._result() is not None

    def has_any_result(self) -> bool:
        return any(entry.result for entry in self._space.project.entries.values())

    def has_draws(self) -> bool:
        return bool((result := self._result()) and result.draws)

    def browse_analysis(self) -> None:
        if current := self._space.current:
            start = self._start(current.entry.analysis.method.partition(" (")[0])
            then = partial(self.export, self._space.project, current.key)
            self._ask("this analysis", start, then)

    def browse_project(self) -> None:
        start, then = self._start("report"), partial(self.export, self._space.project, None)
        self._ask("the whole project", start, then)

    def _ask(self, what: str, start: Path, then: Callable[[Path], None]) -> None:
        if self.subject_rows:
            what += ", with single subjects' values,"
        title = f"Export {what} as PDF, Word, HTML or Excel"
        dialogs.ask_path(self._window, title, self._formats, start, then, True)

    def browse_manuscript(self, is_supplement: bool = False) -> None:
        dialogs.finish_typing()
        name = "supplement" if is_supplement else "manuscript"
        export, project = (
            export_supplement if is_supplement else export_manuscript,
            self._space.project,
        )

        def write(path: Path) -> None:
            write_export(self._window, self._space.document, path, partial(export, project, path))

        title = f"Export the {name} as Word, PDF or HTML"
        dialogs.ask_path(self._window, title, MANUSCRIPT_FORMATS, self._start(name), write, True)

    def browse_flow(self) -> None:
        project = self._space.project
        if not (diagram := flow.diagram(project)):
            return
        figure = project.decimal_mark.figure(diagram.figure)

        def write(path: Path) -> None:
            def work(progress: Progress) -> str:
                drawing.save(figure, path, flow.WIDTH_MM, 600, False, last_check=progress.check)
                return " ".join(
                    [*diagram.warnings, *([OUT_OF_DATE.text] if diagram.entry.out_of_date else [])]
                )

            write_export(self._window, self._space.document, path, work)

        kinds = {each.upper(): each for each in drawing.FORMATS}
        dialogs.ask_path(
            self._window, "Export the flow diagram", kinds, self._start("flow"), write, True
        )

    def browse_draws(self) -> None:
        if current := self._space.current:
            start = self._start("draws")
            then = partial(self.export_draws, self._space.project, current.key)
            dialogs.ask_path(self._window, "Export the draws", {"CSV": "csv"}, start, then, True)

    def export(self, project: Project, key: str | None, path: Path) -> None:
        document = self._space.document
        # The dialog starts at the first format, so the last one used moves there.
        self._formats = dict(sorted(FORMATS.items(), key=lambda kind: kind[1] != path.suffix[1:]))
        name = document.name if document.path else "Report"
        work = partial(export_report, project, key, name, path, subject_rows=self.subject_rows)
        self._forget_subject_rows()
        write_export(self._window, document, path, work)

    def export_draws(self, project: Project, key: str, path: Path) -> None:
        write_export(
            self._window,
            self._space.document,
            path,
            partial(export_draws, project, key, path),
        )

    def _start(self, ending: str) -> Path:
        document = self._space.document
        return document.export_path(f"{document.stem} {ending}")


def write_export(
    window: QWidget, document: Document, path: Path, work: Callable[[Progress], str | None]
) -> None:
    """`work` may return something that the user must know about the file."""

    def done(notice: str | None) -> None:
        document.mark_exported(path)
        dialogs.warn(window, notice or "")

    Waiting(window, f"Exporting {path.name}", work, done)
