"""Puts a figure together from those of the project, in the order in which they are ticked."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSpinBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from rocdesk.errors import InputError
from rocdesk.project.figures import composed
from rocdesk.project.figures.composed import MOST_SOURCES
from rocdesk.project.model import Composition, Project, Source
from rocdesk.results.editing import figures_of
from rocdesk.results.figures import LETTERS, Figure
from rocdesk.results.user_text import visible
from ui.common import labels, theme
from ui.common.controls import side_by_side
from ui.figures.dialog import PreviewDialog

TITLES = {"curves": "Combine curves", "panels": "Arrange panels"}
_HINTS = {
    "curves": "Tick the figures, or single curves, to draw on one pair of axes.",
    "panels": "Tick the figures, or single curves, in the order of their panels.",
}
_EMPTY_BOX = "QTreeView::indicator:unchecked { border: 1px solid palette(placeholder-text) }"
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def _place(source: Source) -> tuple[str, str, str]:
    return source.owner, source.figure, source.curve


def _usual_columns(panels: int) -> int:
    return max(panels, 1) if panels < 4 else 2 if panels == 4 else 3


class FigureComposer(PreviewDialog):
    """`offered` holds the row of the tree for each source, by owner, figure and curve."""

    def __init__(
        self,
        parent: QWidget,
        project: Project,
        key: str,
        composition: Composition,
        apply: Callable[[Composition], object],
    ) -> None:
        super().__init__(parent, TITLES[composition.kind])
        self._project, self._key, self._start, self._apply = project, key, composition, apply
        self._sources = list(composition.sources)
        self._columns_are_chosen = key in project.figures
        self._pressed: object = None
        self.name = QLineEdit(composition.name)
        self.name.textEdited.connect(self._preview)
        self.form.addRow("&Name", self.name)
        self.columns = QSpinBox(minimum=1, maximum=6, value=composition.columns)
        self.columns.valueChanged.connect(self._choose_columns)
        self.form.addRow("&Panels in a row", self.columns)
        self.form.setRowVisible(self.columns, composition.kind == "panels")
        self.left.addWidget(labels.label(_HINTS[composition.kind]))
        self.offered: dict[tuple[str, str, str], QTreeWidgetItem] = {}
        self._figures: dict[tuple[str, str, str], Figure] = {}
        self._add_tree()
        self._add_order()
        self.sides.setStretch(0, 2)
        self.sides.setStretch(1, 3)
        self.resize(1120, 640)
        self._display()
        self.tree.setFocus()

    def _add_tree(self) -> None:
        self.tree = tree = QTreeWidget(columnCount=2)
        tree.setHeaderHidden(True)
        tree.setIndentation(16)
        if theme.is_dark():  # the style's own empty box is black on black
            tree.setStyleSheet(_EMPTY_BOX)
        tree.setAccessibleName("Figures of the project")
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        for title, figures in self._groups():
            group = QTreeWidgetItem(tree, [visible(title)])
            group.setToolTip(0, labels.rich(title))
            group.setFont(0, labels.bold(group.font(0)))
            for source, name, figure in figures:
                row = self._offer(group, source, name, figure)
                curves = [each.label for each in composed.curves_of(figure) if each.label]
                for curve in curves if len(curves) > 1 and source.figure else ():
                    self._offer(row, replace(source, curve=curve), f"{curve} only", figure)
                row.setExpanded(len(curves) == 2)
            group.setExpanded(True)
        tree.itemChanged.connect(self._tick)
        tree.itemPressed.connect(self._press)
        tree.itemClicked.connect(self._click)
        self.left.addWidget(tree, 3)
        if self._sources and (first := self.offered.get(_place(self._sources[0]))):
            tree.setCurrentItem(first)

    def _groups(self) -> Iterator[tuple[str, list[tuple[Source, str, Figure]]]]:
        project = self._project
        for key, entry in project.entries.items():
            found, names = figures_of(entry.result), composed.names_of_figures(entry)
            figures = [(Source(key, each), name, found[each][0]) for each, name in names.items()]
            dataset = project.dataset_of(entry)
            where = (
                f" ({dataset.name})" if dataset is not None and len(project.datasets) > 1 else ""
            )
            if figures:
                yield entry.name + where, figures
        own = [
            (Source(key), each.name, composed.draft(project, Source(key)).figure)
            for key, each in project.figures.items()
            if each.kind == "curves" and self._start.kind == "panels"
        ]
        if own:
            yield "Your figures", own

    def _offer(
        self, parent: QTreeWidgetItem, source: Source, name: str, figure: Figure
    ) -> QTreeWidgetItem:
        self.offered[_place(source)] = row = QTreeWidgetItem(parent, [visible(name)])
        self._figures[_place(source)] = figure
        row.setToolTip(0, labels.rich(name))
        row.setCheckState(0, _UNCHECKED)
        return row

    def _add_order(self) -> None:
        self.order = QListWidget()
        self.order.setAccessibleName("Chosen, in order")
        self.order.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        buttons = QWidget()
        column = QVBoxLayout(buttons)
        column.setContentsMargins(0, 0, 0, 0)
        self.moves = {
            step: QPushButton(t) for step, t in ((-1, "&Up"), (1, "&Down"), (0, "&Remove"))
        }
        for step, button in self.moves.items():
            button.setAutoDefault(False)
            button.clicked.connect(lambda _=False, step=step: self._move(step))
            column.addWidget(button)
        column.addStretch()
        holder = side_by_side(self.order, buttons)
        holder.setMaximumHeight(130)
        self.left.addWidget(holder)

    def _press(self, row: QTreeWidgetItem) -> None:
        self._pressed = row.checkState(0)

    def _click(self, row: QTreeWidgetItem) -> None:
        """A click anywhere on a row ticks it, not only one on its box."""
        is_offer = any(row is each for each in self.offered.values())
        if is_offer and not row.isDisabled() and row.checkState(0) == self._pressed:
            row.setCheckState(0, _UNCHECKED if self._pressed == _CHECKED else _CHECKED)
        self._pressed = None

    def _tick(self, row: QTreeWidgetItem) -> None:
        place = next(place for place, each in self.offered.items() if each is row)
        self._sources = [each for each in self._sources if _place(each) != place]
        self._pressed = None
        if row.checkState(0) == _CHECKED and len(self._sources) < MOST_SOURCES:
            self._sources.append(Source(*place))
        self._display(len(self._sources) - 1)

    def _move(self, step: int) -> None:
        """A step of 0 removes."""
        if (row := self.order.currentRow()) >= 0 and 0 <= row + step < len(self._sources):
            source = self._sources.pop(row)
            if step:
                self._sources.insert(row + step, source)
            self._display(min(row + step, len(self._sources) - 1))

    def _choose_columns(self) -> None:
        self._columns_are_chosen = True
        self._preview()

    def _display(self, current: int = 0) -> None:
        places, is_panels = list(map(_place, self._sources)), self._start.kind == "panels"
        marks = [f"({letter})" for letter in LETTERS] if is_panels else [""] * MOST_SOURCES
        first = next((self._figures[each] for each in places if each in self._figures), None)
        with QSignalBlocker(self.tree):
            for place, row in self.offered.items():
                is_chosen, figure = place in places, self._figures[place]
                fits = is_panels or composed.can_overlay(first or figure, figure)
                row.setCheckState(0, _CHECKED if is_chosen else _UNCHECKED)
                row.setText(1, marks[places.index(place)] if is_chosen else "")
                if not place[2]:
                    row.setHidden(not (fits or is_chosen))
        self.order.clear()
        for mark, place in zip(marks, places, strict=False):
            self.order.addItem(visible(f"{mark} {self._described(place)}".strip()))
        self.order.setCurrentRow(current)
        if not self._columns_are_chosen:
            with QSignalBlocker(self.columns):
                self.columns.setValue(_usual_columns(len(places)))
        self._preview()

    def _described(self, place: tuple[str, str, str]) -> str:
        row, names = self.offered.get(place), []
        while row is not None:
            names.append(row.text(0))
            row = row.parent()
        return " – ".join(names) or "Missing"

    def _composition(self) -> Composition:
        name = self.name.text().strip() or self._start.name
        sources = list(self._sources)
        return replace(self._start, name=name, sources=sources, columns=self.columns.value())

    def _preview(self) -> None:
        self.problem.hide()
        if self._sources:
            project = self._project.with_figure(self._key, self._composition())
            self.paper.display(composed.drawn(project, Source(self._key)))
        else:
            self.paper.say("The figure will appear here.")

    def submit(self) -> None:
        if not self._sources:
            self.show_problem(InputError("Tick at least one figure or curve."))
            return
        self._apply(self._composition())
        self.accept()
