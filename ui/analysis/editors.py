"""One editor for each kind of declared option."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QLineEdit, QListView, QPushButton, QSizePolicy, QWidget

from rocdesk.analyses.shared.pooled.methods import METHODS
from rocdesk.data.samples.classes import plain_order
from rocdesk.data.samples.coding import plain_positive
from rocdesk.data.samples.sets import VALIDATE_IN
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import joined_list, shortened, split_list
from rocdesk.data.text.numbers import category_key
from rocdesk.options import Option, as_tuple
from ui.analysis.column_list import ChosenColumns, caption, dragged_names
from ui.common import labels
from ui.common.controls import ComboBox, line_up, stack

_EMPIRICAL = "empirical"
_MOVES = range(Qt.Key.Key_Home, Qt.Key.Key_PageDown + 1)  # with the arrows between them


def _captions(table: Table | None) -> dict[str, str]:
    return {} if table is None else {x: caption(table.whole_column(x)) for x in table.columns}


def _categories(table: Table | None, source: str | None) -> dict[str, str]:
    """The categories of a column that has few, each with its code if it has one."""
    if table is None or not source:
        return {}
    return {
        name: table.column(source).labels.caption(name) for name in table.few_categories(source)
    }


def _named(table: Table | None, source: str | None, texts: Sequence[str]) -> list[str]:
    """The categories that the texts name, in whatever spelling or by their codes."""
    by_key = {category_key(name): name for name in _categories(table, source)}
    if table is None or not source or not by_key:
        return []
    keys = map(category_key, table.column(source).labels.labels_of(texts))
    return [by_key[key] for key in keys if key in by_key]


class Editor(QWidget):
    """`edited` carries the option's name and raw value, and fires for the user's changes only."""

    edited = Signal(str, object)

    def __init__(self, option: Option) -> None:
        super().__init__()
        self.option = option
        self.is_needed = True
        self.setToolTip(labels.rich(option.help))
        self.setAcceptDrops(option.kind in ("column", "columns"))
        self._layout = stack(self, spacing=3)

    def _add(self, widget: QWidget, heading: str = "") -> None:
        if heading:
            self._layout.addWidget(labels.label(heading, scale=0.92, quiet=True))
        self._layout.addWidget(widget)
        widget.setAccessibleName(self.option.label)
        if self.focusProxy() is None:
            self.setFocusProxy(widget)

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        raise NotImplementedError

    def take(self, names: Sequence[str]) -> None:
        """Columns that were dropped on it."""
        self.edited.emit(self.option.name, names[0])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(dragged_names(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self.take(dragged_names(event.mimeData()))


class PickEditor(Editor):
    """One of the declared choices, of the table's columns, or of a column's categories."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.box = ComboBox()
        self.box.activated.connect(self._pick)
        self._items: dict[str | None, str] = {}
        self._add(self.box)

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        option = self.option
        value = values.get(option.name) or option.default
        items: dict[str | None, str] = {}
        if option.kind == "choice":
            items |= {} if option.default else {None: option.unset.capitalize()}
            items.update(option.choices.items())
        elif table is not None and option.kind == "column":
            items |= {None: option.unset.capitalize()} if option.optional else {}
            items.update(_captions(table).items())
        elif table is not None and (source := values.get(option.source)):
            categories = _categories(table, source)
            items |= {None: option.unset.capitalize()} if option.optional else {}
            items.update(categories.items())
            if value:
                value = next(iter(_named(table, source, as_tuple(value))), "")
            elif not (option.optional or values.get(option.excludes)):
                value = plain_positive(list(categories))
        if [*items.items()] != [*self._items.items()]:
            self._items = items
            self.box.clear()
            self.box.addItems(list(items.values()))
        self.box.setEnabled(bool(items))
        self.box.setCurrentIndex(list(items).index(value) if value in items else -1)

    def _pick(self, index: int) -> None:
        self.edited.emit(self.option.name, list(self._items)[index])


class CategoriesEditor(PickEditor):
    """The cases or the controls. Of two values one is picked; of more, any may be ticked."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self._pool: list[QCheckBox] = []
        self.ticks: dict[str, QCheckBox] = {}
        self.left_out = labels.label(quiet=True)
        self._layout.addWidget(self.left_out)

    def _add_tick(self) -> None:
        tick = QCheckBox()
        tick.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        tick.clicked.connect(self._tick)
        self._layout.insertWidget(self._layout.count() - 1, tick)
        self.setTabOrder(self._pool[-1] if self._pool else self.box, tick)
        self._pool.append(tick)

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        super().display(table, values)
        option, source = self.option, values.get(self.option.source)
        given, rival = (as_tuple(values.get(name)) for name in (option.name, option.excludes))
        chosen, taken = _named(table, source, given), _named(table, source, rival)
        captions = _categories(table, source)
        if len(captions) <= 2 and len(given) <= (0 if option.optional else 1):
            captions = {}
        while len(self._pool) < len(captions):
            self._add_tick()
        self.ticks = dict(zip(captions, self._pool, strict=False))
        for place, tick in enumerate(self._pool):
            tick.setVisible(place < len(captions))
        for name, tick in self.ticks.items():
            tick.setText(labels.literal(captions[name]))
            tick.setAccessibleName(f"{option.label}: {captions[name]}")
            tick.setChecked(name in chosen)
            tick.setEnabled(name in chosen or name not in taken)
        self.box.setVisible(not captions)
        self.setFocusProxy(self._pool[0] if captions else self.box)
        self.is_needed = bool(captions) or not option.optional
        others = [name for name in captions if name not in chosen and name not in taken]
        self.left_out.setText(f"Left out: {shortened(others, 6)}")
        self.left_out.setVisible(bool(option.optional and chosen and taken and others))

    def _tick(self) -> None:
        ticked = [name for name, tick in self.ticks.items() if tick.isChecked()]
        self.edited.emit(self.option.name, self.option.parse(ticked))


class ChecksEditor(Editor):
    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.boxes = {name: QCheckBox(label) for name, label in option.choices.items()}
        for box in self.boxes.values():
            box.clicked.connect(self._tick)
            self._add(box)
            box.setAccessibleName(box.text())

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        for name, box in self.boxes.items():
            box.setChecked(name in (values.get(self.option.name) or self.option.default))

    def _tick(self) -> None:
        self.edited.emit(self.option.name, [n for n, box in self.boxes.items() if box.isChecked()])


class _AddBox(ComboBox):
    """A key opens its list. Closed, it would add a column at each letter or arrow."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().strip().isprintable() and (event.text().strip() or event.key() in _MOVES):
            self.showPopup()
            self.view().keyboardSearch(event.text())
        else:
            super().keyPressEvent(event)


class ColumnsEditor(Editor):
    """The chosen columns, above a list with which to add another."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.chosen, self.box = ChosenColumns(option.label), _AddBox()
        self._names: Sequence[str] = ()
        self._offered: dict[str, str] = {}
        self._layout.addWidget(self.chosen)
        self._add(self.box)
        self.box.setAccessibleName(f"{option.label}: add a column")
        self.box.activated.connect(lambda index: self.take([list(self._offered)[index]]))
        self.chosen.removed.connect(self._remove)

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        self._names = self.option.parse(values.get(self.option.name))
        self.chosen.display(table, self._names)
        offered = _captions(table)
        if among := as_tuple(values.get(self.option.among)):
            offered = {name: offered[name] for name in among if name in offered}
        self.is_needed = len(among) != 1 or bool(self._names)
        if [*offered.items()] != [*self._offered.items()]:
            self._offered = offered
            self.box.clear()
            self.box.addItems(list(offered.values()))
        self.box.setCurrentIndex(-1)
        takes_all = self.option.optional and not self._names
        self.box.setPlaceholderText("All, or add some…" if takes_all else "Add a column…")

    def take(self, names: Sequence[str]) -> None:
        self.box.setCurrentIndex(-1)
        self.edited.emit(self.option.name, list(dict.fromkeys([*self._names, *names])))

    def _remove(self, names: list[str]) -> None:
        gone = set(names)
        self.edited.emit(self.option.name, [name for name in self._names if name not in gone])


class CurveEditor(PickEditor):
    """Empirical or Bayesian in one click, and then the list of the Bayesian models."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.empirical, self.bayesian = QPushButton("Empirical"), QPushButton("Bayesian")
        self._model = next(iter(option.choices))
        row = line_up(pair := QWidget())
        row.setSpacing(3)
        for button in (self.empirical, self.bayesian):
            button.setCheckable(True)
            button.setAutoExclusive(True)
            button.clicked.connect(self._switch)
            row.addWidget(button)
        self._layout.insertWidget(0, pair)
        self.box.setAccessibleName("Bayesian model")

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        super().display(table, values)
        method = values.get(self.option.name) or self.option.default
        is_model = method != _EMPIRICAL
        self._model = method if is_model else self._model
        (self.bayesian if is_model else self.empirical).setChecked(True)
        self.box.setVisible(is_model)
        cast(QListView, self.box.view()).setRowHidden(list(self._items).index(_EMPIRICAL), True)

    def _switch(self) -> None:
        self.edited.emit(self.option.name, self._model if self.bayesian.isChecked() else _EMPIRICAL)


class OrderEditor(Editor):
    """Three of a column's categories. Picking one that already has a place swaps the two."""

    PLACES = ("Healthiest", "Middle", "Most diseased")

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.boxes = [ComboBox() for _ in self.PLACES]
        self._categories: list[str] = []
        self._chosen: list[str] = []
        for box, place in zip(self.boxes, self.PLACES, strict=True):
            self._add(box, place)
            box.setAccessibleName(f"{option.label}: {place.lower()}")
            box.activated.connect(self._pick)

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        source = values.get(self.option.source) or ""
        captions = _categories(table, source)
        categories = list(captions)
        self._chosen = _named(table, source, split_list(values.get(self.option.name) or ""))
        if table is not None and categories and not self._chosen:
            self._chosen = plain_order(table.column(source))
        for place, box in enumerate(self.boxes):
            if categories != self._categories:
                box.clear()
                box.addItems(list(captions.values()))
            filled = place < len(self._chosen)
            box.setCurrentIndex(categories.index(self._chosen[place]) if filled else -1)
            box.setEnabled(bool(categories) and place <= len(self._chosen))
        self._categories = categories

    def _pick(self, index: int) -> None:
        place = [box is self.sender() for box in self.boxes].index(True)
        picked, chosen = self._categories[index], [*self._chosen, ""][: len(self.boxes)]
        if picked in chosen:
            chosen[chosen.index(picked)] = chosen[place]
        chosen[place] = picked
        chosen = list(filter(None, chosen))
        if len(left := [each for each in self._categories if each not in chosen]) == 1:
            chosen += left
        self.edited.emit(self.option.name, joined_list(chosen[: len(self.boxes)]))


class _Field(QLineEdit):
    """Once its text has been handed over, Undo and Redo are the project's."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            keys = QKeySequence.StandardKey
            if any(map(cast(QKeyEvent, event).matches, (keys.Undo, keys.Redo))):
                return False
        return super().event(event)


class TextEditor(Editor):
    """Keeps what was typed; the option's own validation explains a mistake."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.field = _Field(placeholderText=option.show(option.default))
        self.field.editingFinished.connect(self._finish)
        self._add(self.field)

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        value = values.get(self.option.name)
        self.field.setText("" if value is None else self.option.show(value))

    def _finish(self) -> None:
        if self.field.isModified():
            self.field.setModified(False)
            self.edited.emit(self.option.name, self.field.text().strip() or None)


class HeldOutEditor(TextEditor):
    """The rows for validation. Its button asks for a random half."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.button = QPushButton("Hold out a random half")
        self.button.setToolTip("Or the rows that Data > Divide for validation has held out")
        self._layout.addWidget(self.button)


class DatasetEditor(Editor):
    """One of the project's other datasets, which are its `names`."""

    def __init__(self, option: Option) -> None:
        super().__init__(option)
        self.box = ComboBox()
        self.names: Sequence[str] = ()
        self.box.activated.connect(self._pick)
        self.box.setToolTip("Open the other data in this project first")
        self._add(self.box)

    def display(self, table: Table | None, values: Mapping[str, Any]) -> None:
        items, value = [None, *self.names], values.get(self.option.name)
        self.box.clear()
        self.box.addItems([self.option.unset.capitalize(), *self.names])
        self.box.setCurrentIndex(items.index(value) if value in items else -1)

    def _pick(self, index: int) -> None:
        self.edited.emit(self.option.name, [None, *self.names][index])


def editor_for(option: Option) -> Editor:
    if option == VALIDATE_IN:
        return HeldOutEditor(option)
    if option.kind == "choice" and option.choices == METHODS:
        return CurveEditor(option)
    if option.kind in ("column", "category", "choice"):
        return PickEditor(option)
    editors = {
        "categories": CategoriesEditor,
        "choices": ChecksEditor,
        "columns": ColumnsEditor,
        "dataset": DatasetEditor,
        "order": OrderEditor,
    }
    return editors.get(option.kind, TextEditor)(option)
