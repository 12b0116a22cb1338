"""A result tree as a scrolling page."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QScrollArea, QVBoxLayout, QWidget

from rocdesk.analyses.registry import ANALYSES
from rocdesk.project.stored_results import explored
from rocdesk.results.editing import Edits, dressed, explorer_tag
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Explorer, NewColumn, Note, Result, Section, Table
from ui.common.block_views import (
    HeadingView,
    HeadlineView,
    NewColumnView,
    NoteView,
    TableView,
    WarningView,
)
from ui.figures.view import FigureView
from ui.results.explorer import ExplorerView, Exploring
from ui.results.sheet import SheetView

_TWO_COLUMNS_FROM = 660
_NARROW_TABLE_COLUMNS = 4
_STOCKED_PLOTS = 12
_SPARE_HEIGHT = 1500


class _Part(NamedTuple):
    view: type
    content: object
    wide: bool = True


def _part(block: Block) -> _Part:
    match block:
        case NewColumn():
            return _Part(NewColumnView, block)
        case Figure():
            return _Part(FigureView, block, wide=False)
        case Table() if block.sheet:
            return _Part(SheetView, block)
        case Table():
            return _Part(
                TableView, block, wide=block.wide or len(block.columns) > _NARROW_TABLE_COLUMNS
            )
        case _:
            return _Part(NoteView, block)


def _result_parts(result: Result, edits: Mapping[str, Edits]) -> Iterator[_Part]:
    yield _Part(HeadlineView, result)
    yield from (_Part(WarningView, warning) for warning in result.warnings)
    analysis = ANALYSES[result.analysis]
    explore = partial(explored, result)
    for section in result.sections:
        yield _Part(HeadingView, section)
        for block in dressed(section.blocks, edits):
            if not isinstance(block, Explorer):
                yield _part(block)
            elif analysis.explore:
                tag = explorer_tag(result, section)
                yield _Part(ExplorerView, Exploring(block, explore, edits, tag))


class ResultView(QScrollArea):
    """Fills itself one part per turn of the event loop, so that the window stays responsive.

    Widgets are reused from one result to the next, which keeps the scroll position and avoids
    flicker as options change.
    """

    suggested = Signal(object)
    figure_asked = Signal(str, object)
    column_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        page = QWidget()
        page.setBackgroundRole(QPalette.ColorRole.Base)
        self.setWidget(page)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(24)
        self._grid.setVerticalSpacing(12)
        column = QVBoxLayout(page)
        column.setContentsMargins(20, 16, 20, 16)
        column.addLayout(self._grid)
        column.addStretch(1)
        self.views: list[Any] = []
        self._spares: list[Any] = []
        self.shown: object = None
        self._edits: Mapping[str, Edits] | None = None
        self._is_fresh = True
        self._parts: list[_Part] = []
        self._columns = 2
        self._steps: Iterator[None] = iter(())
        self._timer = QTimer(self, interval=2, singleShot=True)
        self._timer.timeout.connect(self._step)
        self._stocker = QTimer(self, interval=50)
        self._stocker.timeout.connect(self._stock)
        self._stocker.start()

    @property
    def is_filling(self) -> bool:
        return self._timer.isActive()

    @property
    def figure_in_view(self) -> FigureView | None:
        """The one with the focus, if it is in sight, or else the first that is mostly in sight."""
        page, port, focus = self.widget(), self.viewport(), QApplication.focusWidget()
        if page is None or not isinstance(self.shown, Result):
            return None
        views = [each for each in page.findChildren(FigureView) if each.isVisibleTo(page)]
        middles = {each: each.mapTo(port, each.plot.geometry().center()) for each in views}
        for view in views:
            if focus and view.isAncestorOf(focus) and not view.visibleRegion().isEmpty():
                return view
        return min(
            views,
            key=lambda each: (
                middles[each].y() < 0,
                abs(middles[each].y()) // 100,
                middles[each].x(),
            ),
            default=None,
        )

    def display(
        self,
        content: Result | Section | Note,
        edits: Mapping[str, Edits] | None = None,
        is_fresh: bool = True,
    ) -> None:
        """A finished result with its figures' edits, a preview of one, or a message instead."""
        if is_fresh != self._is_fresh:
            self._is_fresh = is_fresh
            for view in self.views:
                self._enable(view)
        if content is self.shown and edits == self._edits:
            return
        self.shown, self._edits = content, edits
        match content:
            case Result():
                self._parts = list(_result_parts(content, edits or {}))
            case Section():
                self._parts = [_Part(HeadingView, content), *map(_part, content.blocks)]
            case Note():
                self._parts = [_Part(NoteView, content)]
        self._refill()

    def scroll_to(self, view: QWidget) -> None:
        self.verticalScrollBar().setValue(view.y() - self._grid.verticalSpacing())

    def _enable(self, view: QWidget) -> None:
        if isinstance(view, NewColumnView):
            view.setEnabled(self._is_fresh)
        elif isinstance(view, FigureView):
            view.button.setEnabled(isinstance(self.shown, Result))

    def _refill(self) -> None:
        self._steps = self._fill(self._parts)
        self._timer.start()

    def _step(self) -> None:
        if next(self._steps, StopIteration) is not StopIteration:
            self._timer.start()

    def _fill(self, parts: list[_Part]) -> Iterator[None]:
        reusable = 0
        for view, part in zip(self.views, parts, strict=False):
            if type(view) is not part.view:
                break
            reusable += 1
        for view in self.views[reusable:]:
            view.hide()
            self._grid.removeWidget(view)
            self._spares.insert(0, view)
        del self.views[reusable:]
        self._grid.setColumnStretch(0, 1)
        self._grid.setColumnStretch(1, self._columns - 1)

        row, column, page = 0, 0, self.widget()
        for index, part in enumerate(parts):
            if index == len(self.views):
                self.views.append(self._take(part.view))
                yield
            is_last = index + 1 == len(parts) or parts[index + 1].wide
            is_lone_table = part.view is TableView and is_last and column in (0, self._columns)
            span = self._columns if part.wide or is_lone_table else 1
            if column + span > self._columns:
                row, column = row + 1, 0
            view = self.views[index]
            view.display(part.content)
            self._enable(view)
            if view.isHidden():
                yield
            if view.isHidden() and page:
                # Without room to spare, showing it would squeeze and redraw every other plot.
                page.setMinimumHeight(self._grid.geometry().height() + _SPARE_HEIGHT)
            self._grid.removeWidget(view)
            self._grid.addWidget(view, row, column, 1, span)
            view.show()
            column += span
            yield
        if page:
            page.setMinimumHeight(0)

    def _stock(self) -> None:
        """Plots are slow to build, so have enough ready before the first result."""
        if (
            sum(isinstance(view, FigureView) for view in self._spares + self.views)
            >= _STOCKED_PLOTS
        ):
            self._stocker.stop()
        elif not self.is_filling:
            self._spares.append(self._make(FigureView))

    def _take(self, kind: type) -> Any:
        for view in self._spares:
            if type(view) is kind:
                self._spares.remove(view)
                return view
        return self._make(kind)

    def _make(self, kind: type) -> Any:
        view = kind()
        view.setParent(self.widget())
        view.hide()  # or it would appear with the page, before it has any content
        if isinstance(view, NoteView | ExplorerView):
            view.suggested.connect(self.suggested)
        if isinstance(view, FigureView | ExplorerView):
            view.asked.connect(self.figure_asked)
        elif isinstance(view, NewColumnView):
            view.wanted.connect(self.column_wanted)
        return view

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        columns = 2 if self.width() >= _TWO_COLUMNS_FROM else 1
        if columns != self._columns:
            self._columns = columns
            self._refill()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.widget():
            self._refill()
