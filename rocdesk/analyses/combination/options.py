"""The options of the `combination` analysis, and the panel that they ask for."""

from dataclasses import dataclass, replace

from rocdesk.analyses.framework.analysis import ADVANCED, Level, Seed
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.panel import Panel, PanelRoles, paired
from rocdesk.data.samples.predictors.forms import Predictor
from rocdesk.data.samples.predictors.sample import to_score
from rocdesk.data.samples.sets import Sets, ValidationRoles, sets
from rocdesk.data.samples.two_groups import GROUP_NAMES
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import listed
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import option

SCORES = {
    "logistic": "Logistic score",
    "linear": "AUC-maximising score",
    "mixture": "Mixture likelihood ratio",
}
MOST_MARKERS = 200
MOST_VALUES = 5_000_000
_FEWEST_IN_GROUP = 5


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, Seed, Level, ValidationRoles, PanelRoles):
    score: str = option(
        "choice",
        "Main score",
        "The combination that leads the result and can be saved. All three are shown; choose "
        "before seeing them.",
        default="logistic",
        choices=SCORES,
    )
    transform: str = option(
        "choice",
        "Skewed markers",
        "Whether a marker may enter by its logarithm, and have its wild values held at a limit.",
        default="auto",
        choices={"auto": "Transform where needed", "none": "Use as they are"},
        group=ADVANCED,
    )
    folds: int = option(
        "integer",
        "Folds",
        "The parts of the cross-validation; fewer if a group has fewer subjects.",
        default=10,
        limits=(5, 50),
        group=ADVANCED,
    )
    repeats: int | None = option(
        "integer",
        "Repeats",
        "Of the cross-validation, with new folds. If not given, 5, or fewer beyond 2,000 subjects.",
        limits=(1, 50),
        group=ADVANCED,
    )

    def design(self, panel: Panel) -> tuple[int, int]:
        """The folds and repeats that are used."""
        sizes = [each.size for each in panel.rows]
        return min(self.folds, *sizes), self.repeats or min(max(10_000 // sum(sizes), 1), 5)


@dataclass(frozen=True)
class Study:
    """`everyone` is as `to_score` gives it."""

    sets: Sets[Panel]
    everyone: tuple[Integers, Floats] | None

    @property
    def n(self) -> dict[str, int]:
        return self.sets.n

    def describe(self) -> str:
        return self.sets.describe()


def prepare(table: Table, options: Options) -> Study:
    for name in map(table.find, options.marker):
        if table.column(name).kind == "category" and table.column(name).measured.has_words:
            raise InputError(
                f"“{name}” has categories, and these scores take only numbers. “Derive and "
                "validate a score” (risk-score) and “Added value of markers” (added-value) take "
                "categories too.",
                column=name,
            )
    found = sets(
        table,
        options,
        list(options.marker),
        lambda part: _panel(part, options),
        lambda part, like: paired(part, replace(options, marker=(*like.labels,), opposite=())),
    )
    straight = [Predictor(name, "linear") for name in found.derivation.labels]
    return Study(found, to_score(table, straight))


def _panel(table: Table, options: Options) -> Panel:
    markers = len(set(map(table.find, options.marker)))
    if markers < 2:
        raise ChoiceNeeded("Choose two or more markers (--marker).")
    if markers > MOST_MARKERS or markers * len(table) > MOST_VALUES:
        raise InputError(
            f"There are {markers:,} markers in {len(table):,} rows. A combination takes at most "
            f"{MOST_MARKERS} markers and {MOST_VALUES:,} values. Choose fewer, without looking at "
            "their accuracy in these data."
        )
    panel = paired(table, options, skip_constant=True)
    if len(panel.series) < 2:
        raise InputError(
            "A combination needs two markers that vary, and these do not: "
            f"{listed(panel.constant)}. Choose other markers (--marker)."
        )
    for name, rows in zip(GROUP_NAMES, panel.rows, strict=True):
        if rows.size < _FEWEST_IN_GROUP:
            raise InputError(
                f"Only {rows.size} {name} have all the markers, and cross-validation needs "
                f"{_FEWEST_IN_GROUP} in each group. Add data, or leave out markers with gaps."
            )
    return panel
