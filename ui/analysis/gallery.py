"""The questions that rocdesk answers, from which a new analysis is chosen."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QGridLayout, QVBoxLayout, QWidget

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.registry import by_question
from ui.common import icons, labels, memory
from ui.common.cards import Card
from ui.common.controls import scrolling, stack
from ui.common.style import LARGE, MEDIUM, SMALL

# By each question's first method, which also names its icon.
_LINES = {
    "accuracy": "ROC curve, AUC, cut-off and rates; empirical or Bayesian.",
    "yes-no": "Sensitivity, specificity and predictive values from a 2 × 2 table.",
    "describe": "Table 1, and a box plot of each variable.",
    "cutoffs": "Try cut-offs by dragging, or choose one by a criterion.",
    "compare": "Test the difference between markers or groups, or rank many.",
    "agreement": "Per cent agreement and kappa, where neither is the truth.",
    "conditional": "ROC regression, and the curve adjusted for covariates.",
    "added-value": "Beyond age, sex and known markers: test, odds ratios and gain.",
    "risk-score": "Derive and validate a score, or check the calibration of risks.",
    "combination": "One score from several markers, cross-validated.",
    "precision-recall": "Precision-recall and decision curves.",
    "time-dependent": "ROC curves over time and the C index, with censoring.",
    "surface": "The ROC surface, its volume and two cut-offs.",
    "small-sample": "Intervals that hold with a handful of subjects.",
    "no-gold-standard": "Accuracy when the true status is unknown.",
    "sample-size": "Sample size, power or precision. It needs no data.",
}
_GUIDE = ("Not sure?", "Answer a few questions about your study.")


def icon_name(analysis: Analysis) -> str:
    return by_question()[analysis.question][0].name


def remember_method(analysis: Analysis) -> None:
    memory.remember(f"method/{icon_name(analysis)}", analysis.name)


class Gallery(QWidget):
    """`chosen` carries the method last used for that question. In one column it is brief."""

    chosen = Signal(object)
    guide_asked = Signal()

    def __init__(self, columns: int) -> None:
        super().__init__()
        self.cards: dict[str, Card] = {}
        for question, methods in by_question().items():
            name = methods[0].name
            self.cards[question] = card = self._card(question, _LINES[name], name, columns)
            card.clicked.connect(partial(self._choose, methods))
        self.guide_card = self._card(*_GUIDE, "guide", columns)
        self.guide_card.clicked.connect(self.guide_asked)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(MEDIUM if columns > 1 else 2)
        for place, card in enumerate([*self.cards.values(), self.guide_card]):
            grid.addWidget(card, *divmod(place, columns))
            grid.setColumnStretch(place % columns, 1)

    @staticmethod
    def _card(title: str, line: str, icon: str, columns: int) -> Card:
        card = Card(title, line if columns > 1 else "", icons.icon(icon))
        card.setToolTip(line if columns == 1 else "")
        return card

    def _choose(self, methods: list[Analysis]) -> None:
        last = memory.recalled_text(f"method/{methods[0].name}")
        self.chosen.emit(next((each for each in methods if each.name == last), methods[0]))


class QuestionsPanel(QWidget):
    """Stands beside data that have no analysis yet."""

    def __init__(self) -> None:
        super().__init__()
        self.gallery, content = Gallery(1), QWidget()
        heading = labels.label("What do you want to know?", scale=1.15, bold=True)
        heading.setContentsMargins(SMALL, SMALL, 0, SMALL)
        column = QVBoxLayout(content)
        column.addWidget(heading)
        column.addWidget(self.gallery)
        column.addStretch(1)
        stack(self, scrolling(content))


class GalleryDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("New analysis")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.gallery = Gallery(3)
        self.gallery.chosen.connect(self.accept)
        self.gallery.guide_asked.connect(self.accept)
        column = QVBoxLayout(self)
        column.setContentsMargins(*[LARGE] * 4)
        column.setSpacing(MEDIUM)
        column.addWidget(labels.label("What do you want to know?", scale=1.4, bold=True))
        column.addWidget(self.gallery)
        self.resize(1000, column.heightForWidth(1000))
