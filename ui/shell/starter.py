"""Starts an analysis, from the gallery or the guide, and first gets it data if there are none."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.dataset import empty_counts, empty_dataset
from ui.analysis.gallery import GalleryDialog
from ui.shell.file_opener import FileOpener
from ui.shell.workspace import Workspace

# The analyses whose data are commonly typed as counts, with the column and its rows.
_COUNTED = {"yes-no": ("Test", ("Positive", "Negative")), "ratings": ("Rating", (*"12345",))}


class Starter(QObject):
    guide_asked = Signal()

    def __init__(self, window: QWidget, space: Workspace, opener: FileOpener) -> None:
        super().__init__(window)
        self._window, self._space, self._opener = window, space, opener
        space.questions.gallery.guide_asked.connect(self.guide_asked)
        space.other_method_asked.connect(self.start)

    def show_gallery(self) -> None:
        dialog = GalleryDialog(self._window)
        dialog.gallery.chosen.connect(self.start)
        dialog.gallery.guide_asked.connect(self.guide_asked)
        dialog.open()

    def start(self, analysis: Analysis) -> None:
        if analysis.needs_data and not self._space.project.datasets:
            self._opener.browse(analysis)
        else:
            self._space.add_analysis(analysis)

    def new_table(self, shape: str) -> None:
        self._space.add_dataset(empty_dataset(shape))

    def start_calculator(self) -> None:
        self.start(ANALYSES["two-by-two"])

    def new_two_by_two(self) -> None:
        self.start_typing(ANALYSES["yes-no"])

    def start_typing(self, analysis: Analysis) -> None:
        """With an empty table of the shape that suits it."""
        needed = {
            each.name for each in analysis.settings if each.kind == "column" and not each.optional
        }
        has_lists = any(
            each.name in ("variable", "covariate", "order") for each in analysis.settings
        )
        if analysis.name in _COUNTED:
            dataset = empty_counts(*_COUNTED[analysis.name])
        elif analysis.name == "accuracy" or (needed == {"marker", "status"} and not has_lists):
            dataset = empty_dataset("groups")
        else:
            dataset = empty_dataset("subjects")
        self._space.add_dataset(dataset, analysis)
        self._space.grid.view.go_to(0, int(dataset.shape == "counts"))
