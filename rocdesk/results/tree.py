"""What an analysis returns: unrounded numbers, sentences and descriptions of figures.

Every string is plain text. No renderer may read one as markup.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from rocdesk.arrays import Floats, Integers
from rocdesk.results.figures import Figure
from rocdesk.results.vocabulary import Vocabulary, current

IntervalKind = Literal["confidence", "credible"]
# How an estimate's limits were found. `analyses.framework.interval_methods` words each.
Method = Literal[
    "",
    "equal-tailed",
    "scaled-score",
    "scaled-score-clusters",
    "scaled-score-weighted",
    "scaled-score-cross-validated",
    "scaled-score-volume",
    "newcombe",
    "delong",
    "obuchowski",
    "wald",
    "probit-wald",
    "percentile",
    "expanded-percentile",
    "bca",
    "partial-score",
    "partial-score-clusters",
    "curve-point",
    "delong-t",
    "obuchowski-t",
    "margin-t",
    "mover",
    "mover-partial",
    "wilson",
    "wilson-corrected",
    "wilson-simulation",
    "mover-ratio",
    "bayes-mover",
    "clopper-pearson",
    "log-ratio",
    "bayes-logit",
    "cutoff-score",
    "cutoff-percentile",
    "precision-union",
    "precision-cautious",
    "mover-benefit",
    "mover-accuracy",
    "woolf",
    "bonett-wright",
    "profile",
    "optimism",
    "wilson-effective",
    "padded-wald",
    "weighted-t",
    "paired-score",
    "unpaired-score",
    "mover-scores",
    "mover-predictive",
    "kappa-dirichlet",
    "kappa-wald",
    "melded",
    "cutoff-verified",
    "scaled-score-verified",
    "rstar",
    "likelihood-ratio",
    "exact",
]


@dataclass(frozen=True)
class Estimate:
    """As a headline, one that is not a proportion is worded by `text` and `limits_text`."""

    label: str
    estimate: float | None
    lower: float | None = None
    upper: float | None = None
    interval: IntervalKind = "confidence"
    level: float = 0.95
    standard_error: float | None = None
    p_value: float | None = None
    ess: float | None = None
    rhat: float | None = None
    mcse: float | None = None
    probability_positive: float | None = None
    text: str | None = None
    limits_text: str | None = None
    method: Method = ""


Style = Literal[
    "proportion",
    "rate",
    "p",
    "count",
    "tenths",
    "thousandths",
    "fixed",
    "general",
    "significant",
    "ratio",
]


@dataclass(frozen=True, kw_only=True)
class Notated:
    """Keeps the way of writing numbers that held when it was made."""

    digits: int = field(default_factory=lambda: current().digits)
    percent: bool = field(default_factory=lambda: current().percent)


@dataclass(frozen=True)
class Number(Notated):
    """A table cell. `style` names its format in `results.formats`."""

    value: float | None
    style: Style = "general"


@dataclass(frozen=True)
class Interval(Notated):
    """A table cell with two limits."""

    lower: float | None
    upper: float | None
    style: Style = "proportion"


Cell = str | Number | Interval


@dataclass(frozen=True)
class SheetColumn(Notated):
    """One column of a long table: `texts`, or numbers in `values`.

    With `upper`, each cell is an interval from its value. With `looser`, it is a cut-off, as in
    `formats.cutoff`.
    """

    values: Floats | None = None
    style: Style = "proportion"
    upper: Floats | None = None
    looser: Floats | None = None
    texts: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.texts if self.values is None else self.values)


@dataclass(frozen=True)
class Table:
    """A long table has all its rows in `sheet`, to scroll and sort; `rows` may be an excerpt.

    Unless it `is_summary`, a sheet has a row for each subject or for each observed value. A
    manuscript finds it by its `key`, or else by its title.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    sheet: Sequence[SheetColumn] = ()
    wide: bool = False  # needs the page's width however few its columns
    is_summary: bool = False
    key: str = ""


@dataclass(frozen=True)
class Suggestion:
    """One click that changes this analysis's options, or starts `analysis` with them."""

    label: str
    options: Mapping[str, object]
    analysis: str | None = None


@dataclass(frozen=True)
class Note:
    """If it `is_offer`, it only invites its suggestion, and has no place in a report."""

    text: str
    suggestion: Suggestion | None = None
    is_offer: bool = False


@dataclass(frozen=True)
class Slider:
    name: str
    low: float
    high: float
    value: float


@dataclass(frozen=True)
class Selector:
    name: str
    choices: Sequence[str]
    value: str


@dataclass(frozen=True)
class Stepper:
    """Picks one of `count` positions, by its own slider or by dragging a figure's `Handle`."""

    name: str
    count: int
    value: int


@dataclass(frozen=True)
class Explorer:
    """Blocks that follow controls without a rerun; `blocks` are those at the controls' values.

    `state` is all that the analysis's `explore` needs. It holds only arrays, and what JSON
    can hold, so that it can be stored with the result.
    """

    controls: Sequence[Slider | Selector | Stepper]
    state: Mapping[str, Any]
    blocks: Sequence[Figure | Table | Note]


@dataclass(frozen=True)
class NewColumn:
    """Values that one click adds to the dataset. `rows` are their places in the grid."""

    label: str
    name: str
    rows: Integers
    values: Floats


Block = Figure | Table | Note | Explorer | NewColumn
Explore = Callable[[Mapping[str, Any], Mapping[str, Any]], Sequence[Figure | Table | Note]]


@dataclass(frozen=True)
class Section:
    """In a split result, `group` is the one that the section describes, such as "sex = f".

    `n` counts its subjects, where they are not all those of the result.
    Diagnostics have a `verdict` of a few words, which the window shows while they are folded.
    """

    title: str
    blocks: Sequence[Block]
    group: str = ""
    n: Mapping[str, int] = field(default_factory=dict)
    verdict: str = ""


@dataclass(frozen=True)
class Crosstab:
    """How the rule that a result reports for one marker classes the subjects who have it."""

    rule: str
    found: int
    false: int
    cases: int
    controls: int


@dataclass(frozen=True)
class Branch:
    """Some of the subjects who were analysed, and the `parts` that they fall into."""

    text: str
    count: int
    parts: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """`headline` is the key of the estimate to show first; `summary` explains it.

    `methods` and `findings` are paragraphs for a manuscript, which cite works by their labels in
    `results.references`. `draws` are posterior draws, by the estimates' keys. `Job.run` thins
    them to one length, and fills in the fields from `analysis` on. `unshown` are the keys of
    estimates that are for JSON alone, such as another interval of one that is shown.
    `crosstabs`, or up to three `branches`, are for the flow diagram. The paragraphs are kept by
    sentence too, for merging.
    """

    title: str
    summary: str
    estimates: Mapping[str, Estimate]
    headline: str | None
    sections: Sequence[Section]
    warnings: Sequence[Note] = ()
    details: Mapping[str, object] = field(default_factory=dict)
    methods: str = ""
    findings: str = ""
    draws: Mapping[str, Floats] = field(default_factory=dict)
    unshown: Sequence[str] = ()
    crosstabs: Sequence[Crosstab] = ()
    branches: Sequence[Branch] = ()
    analysis: str = ""
    coding: str = ""
    n: Mapping[str, int] = field(default_factory=dict)
    options: Mapping[str, object] = field(default_factory=dict)
    seconds: float = 0.0
    version: str = ""
    method_sentences: Sequence[str] = ()
    finding_sentences: Sequence[str] = ()
    vocabulary: Vocabulary = field(default_factory=Vocabulary)

    @property
    def shown_estimates(self) -> list[Estimate]:
        return [each for key, each in self.estimates.items() if key not in self.unshown]
