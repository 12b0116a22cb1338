"""The dialogs for formulas, the layout of the data, and find and replace."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialogButtonBox, QLineEdit

from rocdesk.data.editing import edits, search
from rocdesk.data.formula.evaluation import FUNCTIONS
from rocdesk.data.table.dataset import SHAPES, Dataset, free_name
from rocdesk.data.text.formula_syntax import quoted
from rocdesk.results.formats import counted
from ui.common import labels
from ui.common.controls import choice_box, list_box
from ui.common.dialogs import FormDialog
from ui.data.editor import DataEditor

_SHAPE_HELP = {
    "subjects": "A row holds one subject's marker, status and anything else.",
    "groups": "Tick each group's column. Analyses then offer Value as the marker, and Group as "
    "the status.",
    "frequency": "Tick the column that says how many subjects each row stands for.",
    "counts": "Tick the columns of counts. Analyses then offer their names as Group.",
}


class _FormulaDialog(FormDialog):
    def __init__(self, editor: DataEditor, dataset: Dataset, title: str, examples: str) -> None:
        super().__init__(editor, title)
        self._editor = editor
        self.formula = QLineEdit()
        self._columns = QComboBox(placeholderText="Insert a column…")
        self._columns.setAccessibleName("Insert a column")
        self._columns.addItems(dataset.names)
        self._columns.textActivated.connect(self._insert)
        self.form.addRow("&Formula", self.formula)
        self.form.addRow("", self._columns)
        for heading, text in (("Examples", examples), ("Functions", ", ".join(FUNCTIONS))):
            self.form.addRow(heading, labels.label(text, quiet=True))

    def _insert(self, name: str) -> None:
        self.formula.insert(quoted(name))
        self.formula.setFocus()
        self.formula.deselect()
        self._columns.setCurrentIndex(-1)


class ComputeDialog(_FormulaDialog):
    def __init__(self, editor: DataEditor, dataset: Dataset) -> None:
        examples = (
            "-log(x)\nweight / height^2\n(visit - birth) / 365.25\ncut(age, 40, 60)\n"
            'recode(stage, 1, "early", 2, "early", "late")\nif(age >= 65, "older", "younger")'
        )
        super().__init__(editor, dataset, "New computed column", examples)
        self.name = QLineEdit(free_name("Computed", dataset.by_name))
        self.form.insertRow(0, "&Name", self.name)
        self.setTabOrder(self.name, self.formula)
        self.name.setFocus()
        self.name.selectAll()

    def submit(self) -> None:
        name = " ".join(self.name.text().split())
        change = partial(edits.add_computed, name=name, formula=self.formula.text())
        self._editor.edit("New computed column", change, self._reveal, self.show_problem)

    def _reveal(self) -> None:
        if (dataset := self._editor.dataset) is not None:
            self._editor.view.go_to(0, len(dataset.columns) - 1)
        self.accept()


class FilterDialog(_FormulaDialog):
    def __init__(self, editor: DataEditor, dataset: Dataset) -> None:
        examples = 'age >= 18\nsex = "f" and not missing(bmi)\nvisit < "2024-01-01"'
        super().__init__(editor, dataset, "Filter rows", examples)
        text = "Analyses use only the rows that meet this condition, and say so."
        self.form.insertRow(0, labels.label(text))
        self.formula.setPlaceholderText("None: use every row")
        self.formula.setText(dataset.filter)

    def submit(self) -> None:
        change = partial(edits.set_filter, formula=self.formula.text())
        self._editor.edit("Filter", change, self.accept, self.show_problem)


class ShapeDialog(FormDialog):
    def __init__(self, editor: DataEditor, dataset: Dataset) -> None:
        super().__init__(editor, "Table shape")
        self._editor = editor
        self.shape, self._help = choice_box(SHAPES, dataset.shape), labels.label(quiet=True)
        self.columns = list_box(dataset.names)
        self._items = [self.columns.item(row) for row in range(self.columns.count())]
        for item in self._items:
            is_used = item.text() in dataset.shape_columns
            item.setCheckState(Qt.CheckState.Checked if is_used else Qt.CheckState.Unchecked)
        self.form.addRow("&Shape", self.shape)
        self._help.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        self._help.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.form.addRow("", self._help)
        self.form.addRow("&Columns", self.columns)
        self.shape.currentIndexChanged.connect(self._explain)
        self._explain()

    def _explain(self) -> None:
        self._help.setText(_SHAPE_HELP[self.shape.currentData()])
        self.columns.setEnabled(self.shape.currentData() != "subjects")

    def submit(self) -> None:
        names = [each.text() for each in self._items if each.checkState() == Qt.CheckState.Checked]
        change = partial(edits.set_shape, shape=self.shape.currentData(), names=names)
        self._editor.edit("Table shape", change, self.accept, self.show_problem)


class FindDialog(FormDialog):
    """It stays open beside the grid."""

    def __init__(self, editor: DataEditor) -> None:
        super().__init__(editor, "Find and replace", "Find next")
        self._editor = editor
        self.wanted, self.replacement = QLineEdit(), QLineEdit()
        self.whole_cell = QCheckBox("Match the &whole cell")
        self.whole_cell.setChecked(True)
        self.everywhere = QCheckBox("Search &all columns, not just the current one")
        self.outcome = labels.label(quiet=True)
        self.form.addRow("&Find", self.wanted)
        self.form.addRow("&Replace with", self.replacement)
        for widget in (self.whole_cell, self.everywhere, self.outcome):
            self.form.addRow("", widget)
        self.cancel_button.setText("Close")
        self.replace_button = self.buttons.addButton(
            "Replace all", QDialogButtonBox.ButtonRole.ActionRole
        )
        self.replace_button.clicked.connect(self._replace)

    def _search(self) -> search.Search:
        self.problem.hide()
        column = self._editor.view.current_column
        only = None if self.everywhere.isChecked() or not column else column.name
        return search.Search(self.wanted.text(), self.whole_cell.isChecked(), only)

    def submit(self) -> None:
        at = self._editor.view.currentIndex()
        work = partial(self._search().next_after, row=at.row(), place=at.column())
        self._editor.compute("Searching", work, self._go, self.show_problem)

    def _go(self, found: tuple[int, int, int]) -> None:
        row, place, count = found
        self._editor.view.go_to(row, place)
        self.outcome.setText(f"Found in {counted(count, 'cell')}.")

    def _replace(self) -> None:
        wanted, counts = self._search(), []

        def change(dataset: Dataset, new: str = self.replacement.text()) -> Dataset:
            changed, count = wanted.replaced(dataset, new)
            counts.append(count)
            return changed

        def done() -> None:
            self.outcome.setText(f"Replaced in {counted(counts[-1], 'cell')}.")

        self._editor.edit("Replace all", change, done, self.show_problem)
