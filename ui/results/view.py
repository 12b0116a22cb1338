"""A result tree as a scrolling page."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QGridLayout, QScrollArea, QVBoxLayout, QWidget

from rocdesk.results.editing import Edits
from rocdesk.results.tree import Result, Section
from ui.common.block_views import (
    HeadingView,
    NewColumnView,
    NoteView,
)
from ui.common.cards import Empty, EmptyView
from ui.figures.view import FigureView
from ui.results import arrangement
from ui.results.arrangement import Part
from ui.results.explorer import ExplorerView

_TWO_COLUMNS_FROM = 660
_STOCKED_PLOTS = 12
_SPARE_HEIGHT = 1500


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
        self.setAccessibleName("Result")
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
        self.all_open = False
        self._unfolded: set[str] = set()
        self._last: Result | None = None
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
        content: Result | Section | Empty,
        edits: Mapping[str, Edits] | None = None,
        is_fresh: bool = True,
    ) -> None:
        """A finished result with its figures' edits, a preview of one, or a message instead."""
        if is_fresh != self._is_fresh:
            self._is_fresh = is_fresh
            for view in self.views:
                self._enable(view)
        is_same = content is self.shown or (isinstance(content, Empty) and content == self.shown)
        if is_same and edits == self._edits:
            return
        self.shown, self._edits = content, edits
        asked_for = self._take_in(content) if isinstance(content, Result) else []
        if asked_for:
            self.go_to(asked_for[0])
        else:
            self._refill()

    def _take_in(self, result: Result) -> list[str]:
        """Unfolds its answer. Returns the sections that a changed option has just added."""
        last, self._last = self._last, result
        if last is result:
            return []
        self._unfolded |= arrangement.answering(result)
        known = {each.title for each in last.sections} if last else set()
        if not (last and last.analysis == result.analysis and result.sections[0].title in known):
            return []
        added = [x.title for x in result.sections if x.title not in known and not x.verdict]
        self._unfolded.update(added)
        return added

    def start_afresh(self) -> None:
        """For another analysis."""
        self._unfolded, self._last = set(), None
        self.verticalScrollBar().setValue(0)

    def toggle_all(self) -> None:
        self.all_open = not self.all_open
        self._refill()

    def _toggle(self, title: str) -> None:
        self._unfolded, self.all_open = self._open_titles() ^ {title}, False
        self._refill()

    def _open_titles(self) -> set[str]:
        sections = self._last.sections if self._last and self.all_open else ()
        return self._unfolded | {each.title for each in sections}

    def _parts(self) -> list[Part]:
        match content := self.shown:
            case Result():
                edits = self._edits or {}
                return arrangement.parts_of(content, edits, self._open_titles(), self._columns)
            case Section():
                return list(map(arrangement.part_of, content.blocks))
            case Empty():
                return [Part(EmptyView, content)]
        return []

    def go_to(self, title: str) -> None:
        """The section of that title, unfolded."""
        self._unfolded.add(title)
        self._steps = chain(self._fill(self._parts()), self._scroll_to(title))
        self._timer.start()

    def _scroll_to(self, title: str) -> Iterator[None]:
        yield  # until the page has its new height
        tops = (x.y() for x in self.views if isinstance(x, HeadingView) and x.title == title)
        self.verticalScrollBar().setValue(next(tops, 0))

    def _enable(self, view: QWidget) -> None:
        if isinstance(view, NewColumnView):
            view.setEnabled(self._is_fresh)
        elif isinstance(view, FigureView):
            view.button.setEnabled(isinstance(self.shown, Result))

    def _refill(self) -> None:
        self._steps = self._fill(self._parts())
        self._timer.start()

    def _step(self) -> None:
        if next(self._steps, StopIteration) is not StopIteration:
            self._timer.start()

    def _fill(self, parts: list[Part]) -> Iterator[None]:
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

        page, places = self.widget(), arrangement.places_of(parts, self._columns)
        spare_rows = {each.row + each.rows - 1 for each in places if each.rows > 1}
        for row in {*range(self._grid.rowCount()), *spare_rows}:
            self._grid.setRowStretch(row, row in spare_rows)
        for index, (part, place) in enumerate(zip(parts, places, strict=True)):
            if index == len(self.views):
                self.views.append(self._take(part.view))
                yield
            view = self.views[index]
            view.display(part.content)
            self._enable(view)
            if view.isHidden():
                yield
            if view.isHidden() and page:
                # Without room to spare, showing it would squeeze and redraw every other plot.
                page.setMinimumHeight(self._grid.geometry().height() + _SPARE_HEIGHT)
            self._grid.removeWidget(view)
            self._grid.addWidget(view, *place)
            view.show()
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
        if isinstance(view, NoteView | ExplorerView | EmptyView):
            view.suggested.connect(self.suggested)
        if isinstance(view, FigureView | ExplorerView):
            view.asked.connect(self.figure_asked)
        elif isinstance(view, NewColumnView):
            view.wanted.connect(self.column_wanted)
        elif isinstance(view, HeadingView):
            view.toggled.connect(self._toggle)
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
