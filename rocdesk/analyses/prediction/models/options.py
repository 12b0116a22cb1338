"""The options of `added-value` and `risk-score`, and the subjects that they ask for."""

from dataclasses import dataclass
from functools import partial

from rocdesk.analyses.framework.analysis import ADVANCED, Level, Seed
from rocdesk.analyses.framework.settings import Design, Intervals
from rocdesk.analyses.shared.figures.decision import threshold_option
from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.predictors.sample import (
    PredictorRoles,
    Predictors,
    predictors,
    predictors_like,
    to_score,
)
from rocdesk.data.samples.sets import Sets, ValidationRoles, sets
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import option

_USE = "Clinical use"
_MOST_GROUPS = 6


@dataclass(frozen=True, kw_only=True)
class _Common(Intervals, Seed, Level, Design, PredictorRoles, ValidationRoles):
    threshold: tuple[float, ...] = threshold_option(_USE)
    replicates: int | None = option(
        "integer",
        "Replicates",
        "Of the bootstrap validation. If not given, 1,000, or fewer beyond 5,000 subjects.",
        limits=(50, 20_000),
        group=ADVANCED,
    )

    def resamples(self, subjects: int) -> int:
        return self.replicates or min(max(50_000 // subjects, 2), 10) * 100

    @property
    def has_risks(self) -> bool:
        """A case-control study gives odds ratios and a ranking, but no risks."""
        return self.design != "case-control"


@dataclass(frozen=True, kw_only=True)
class _Predictors:
    marker: tuple[str, ...] = option(
        "columns", "Predictors", "Markers and clinical variables, categories too.", default=()
    )


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(_Common, _Predictors):
    """Of `risk-score`."""


@dataclass(frozen=True, kw_only=True)
class _Nested:
    base: tuple[str, ...] = option(
        "columns",
        "Already known",
        "The clinical variables and established markers of the base model, categories too.",
        default=(),
    )
    marker: tuple[str, ...] = option(
        "columns", "New markers", "Those whose added value is in question.", default=()
    )


@dataclass(frozen=True, kw_only=True)
class AddedOptions(_Common, _Nested):
    """Of `added-value`."""

    reclassify: tuple[float, ...] = option(
        "numbers",
        "Reclassify at",
        "The risks that divide risk groups, such as 0.1, 0.3. They give reclassification tables, "
        "the NRI and the IDI.",
        default=(),
        limits=(1e-4, 0.9999),
        group=_USE,
    )


Options = ScoreOptions | AddedOptions


@dataclass(frozen=True)
class Study:
    """The first `base` predictors make the base model. `everyone` is as `to_score` gives it."""

    sets: Sets[Predictors]
    base: int
    everyone: tuple[Integers, Floats] | None

    @property
    def n(self) -> dict[str, int]:
        return self.sets.n

    def describe(self) -> str:
        return self.sets.describe()


def _study(table: Table, options: Options, base: tuple[str, ...]) -> Study:
    uses = [*(("a base variable", x) for x in base), *(("a marker", x) for x in options.marker)]
    found = sets(
        table,
        options,
        [name for _, name in uses],
        partial(predictors, roles=options, uses=uses),
        lambda other, like: predictors_like(other, options, like),
    )
    return Study(
        found, len(set(map(table.find, base))), to_score(table, found.derivation.predictors)
    )


def prepare_score(table: Table, options: ScoreOptions) -> Study:
    if not options.marker:
        raise ChoiceNeeded("Choose the predictors (--marker).")
    return _study(table, options, ())


def prepare_added(table: Table, options: AddedOptions) -> Study:
    if not options.base:
        raise ChoiceNeeded("Choose what is already known (--base), such as age and sex.")
    if not options.marker:
        raise ChoiceNeeded("Choose the new markers (--marker).")
    if options.reclassify and not options.has_risks:
        raise InputError("A case-control study gives no risks to reclassify by (--reclassify).")
    if len(options.reclassify) >= _MOST_GROUPS:
        raise InputError(f"Reclassify (--reclassify) into {_MOST_GROUPS} risk groups at most.")
    return _study(table, options, options.base)
