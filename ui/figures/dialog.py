"""What the dialogs that edit, put together and export a figure have in common."""

from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from ui.common.dialogs import FormDialog
from ui.figures.paper import Paper


class PreviewDialog(FormDialog):
    """Controls go in `left`, which begins with the form; the preview heads `right`."""

    def __init__(self, parent: QWidget, title: str, action: str = "OK") -> None:
        super().__init__(parent, title, action)
        self.paper = Paper(parent)
        self.left, self.right = QVBoxLayout(), QVBoxLayout()
        self.body.removeItem(self.form)
        self.form.setParent(None)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.left.setSpacing(7)
        self.left.addLayout(self.form)
        self.right.addWidget(self.paper, 1)
        self.sides = QHBoxLayout()
        self.sides.setSpacing(18)
        self.sides.addLayout(self.left, 1)
        self.sides.addLayout(self.right, 1)
        self.body.insertLayout(0, self.sides, 1)
