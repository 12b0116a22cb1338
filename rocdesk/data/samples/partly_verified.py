"""Everyone who was tested, in a study where only some had the reference standard."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.covariates import require_few_categories
from rocdesk.data.samples.roles import finite_numbers, require_one_role_each
from rocdesk.data.samples.two_groups import Levels, Sample, exclusion_text
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import series
from rocdesk.errors import InputError
from rocdesk.options import as_tuple, option
from rocdesk.results.formats import counted, exact

Verified = TypeVar("Verified", bound=Sample)
UNVERIFIED = -1
MOST_STEPS = 1000
METHODS = {
    "doubly-robust": "Doubly robust",
    "mean-score": "Mean score imputation",
    "full-imputation": "Full imputation",
    "inverse-weights": "Inverse probability weights",
}
_FOLD = "Unverified subjects"
_MOST_COVARIATES = 10
# If so many at one end of a marker have no status, a model would only guess at theirs.
_LONG_RUN, _LONG_SHARE = 20, 0.25
_OR_IGNORE = "To describe the verified subjects alone, choose “Left out” (--verification ignored)."


@dataclass(frozen=True, kw_only=True)
class VerificationRoles:
    verification: str = option(
        "choice",
        "With no status",
        "Leaving out those with no status biases accuracy if the test decided who was verified. "
        "Automatic corrects for that where the data clearly show it.",
        default="auto",
        choices={"auto": "Automatic", "corrected": "Corrected for", "ignored": "Left out"},
        group=_FOLD,
    )
    verification_covariate: tuple[str, ...] = option(
        "columns",
        "Also decided by",
        "Whatever else decided who was verified, such as age or symptoms.",
        default=(),
        group=_FOLD,
    )
    verification_method: str = option(
        "choice",
        "Correction",
        "Doubly robust needs only one of two models to be right: of who is verified, or of who "
        "has the disease. Within categories all four are the same.",
        default="doubly-robust",
        choices=METHODS,
        group=_FOLD,
    )
    sampling_weight: str | None = option(
        "column",
        "Or sampling weights",
        "In a two-phase design: how many tested subjects each verified one stands for.",
        optional=True,
        unset="none",
        group=_FOLD,
    )

    @property
    def asks_correction(self) -> bool:
        named = self.verification_covariate or self.sampling_weight
        return self.verification == "corrected" or bool(named and self.verification == "auto")


@dataclass(frozen=True)
class Predictor:
    """A marker or a covariate. `steps` has each subject's, and rises with `sign` × the value.

    `lowest` and `highest` are each step's ends, also multiplied by `sign`. Steps with no order
    have `categories` as their names. `levels` are as in `TwoGroups`.
    """

    name: str
    steps: Integers
    lowest: Floats
    highest: Floats
    sign: int = 1
    levels: Levels = ()
    categories: Sequence[str] = ()

    @staticmethod
    def of_categories(name: str, codes: Integers, names: Sequence[str]) -> "Predictor":
        places = np.arange(float(len(names)))
        return Predictor(name, codes, places, places, categories=names)

    @staticmethod
    def of_numbers(
        name: str, values: Floats, sign: int = 1, levels: Levels = (), cutoffs: Iterable[float] = ()
    ) -> "Predictor":
        """Past `MOST_STEPS` values, neighbours share a step, but never across one of `cutoffs`."""
        distinct, places, counts = np.unique(sign * values, return_inverse=True, return_counts=True)
        starts = np.ones(distinct.size + 1, bool)
        if distinct.size > MOST_STEPS:
            starts[1:-1] = np.diff((counts.cumsum() - counts) * MOST_STEPS // values.size) > 0
            starts[np.searchsorted(distinct, sign * np.array([*cutoffs]))] = True
        steps = starts.cumsum()[places] - 1
        return Predictor(name, steps, distinct[starts[:-1]], distinct[starts[1:]], sign, levels)

    @property
    def size(self) -> int:
        return self.lowest.size

    @property
    def is_grouped(self) -> bool:
        return bool((self.lowest < self.highest).any())


@dataclass(frozen=True)
class PartlyVerified(Generic[Verified]):
    """`verified` is the analysis's usual sample, of those who have a status.

    `classes` count up from the healthiest. After the `size` that are reported may come one for
    every other status. With `weights`, the arrays hold the verified subjects alone.
    """

    verified: Verified
    markers: Sequence[Predictor]
    covariates: Sequence[Predictor]
    classes: Integers
    size: int
    weights: Floats | None = None
    not_verified: int = 0
    excluded: int = 0

    @property
    def predictors(self) -> list[Predictor]:
        return [*self.markers, *self.covariates]

    @property
    def n(self) -> dict[str, int]:
        return self.verified.n | {"excluded": self.excluded, "not_verified": self.not_verified}

    def describe(self) -> str:
        return (
            f"{self.verified.describe()} Not verified: {self.not_verified:,}."
            f"{exclusion_text('value', self.excluded)}"
        )


def plain_values(table: Table, name: str) -> Floats:
    """Numbers, or else the codes of categories; NaN where missing."""
    if table.is_numeric(name):
        return table.numbers(name)
    codes = table.categories(name)[0]
    return np.where(codes < 0, np.nan, codes)


def alike(columns: Iterable[Integers]) -> tuple[Integers, Integers, Integers]:
    """Of the distinct rows, in rising order: the first subject, each subject's, and the counts."""
    places: Any = 0
    for each in columns:
        keys = places * (each.max() + 2) + each + 1
        _, first, places, counts = np.unique(keys, True, True, True)
    return first, places, counts


def _covariate(table: Table, name: str) -> Predictor:
    if table.is_numeric(name) and table.column(name).shown_kind not in ("binary", "category"):
        return Predictor.of_numbers(name, finite_numbers(table, name))
    codes, names = table.categories(name)
    require_few_categories(name, len(names))
    return Predictor.of_categories(name, codes, names)


def _weights(table: Table, name: str) -> Floats:
    weights = finite_numbers(table, name)
    if (wrong := np.flatnonzero(~(weights > 0))).size:
        raise InputError(
            f"Each verified subject needs a sampling weight (--sampling-weight) above 0, but "
            f"“{name}” has none in {table.place(wrong)}.",
            column=name,
        )
    return weights


def _require_strata(predictors: Sequence[Predictor], is_verified: Integers) -> None:
    first, places, counts = alike(each.steps for each in predictors)
    for empty in np.flatnonzero(np.bincount(places, is_verified) == 0)[:1]:
        who = series(f"{x.name} {x.categories[x.steps[first[empty]]]}" for x in predictors)
        fewer = "Merge categories, or use fewer covariates. " if len(predictors) > 1 else ""
        raise InputError(
            f"Nobody with {who} was verified "
            f"({counted(int(counts[empty]), 'subject')}), so nothing "
            f"shows how many of them have the disease. {fewer}{_OR_IGNORE}"
        )


def _require_both_ends(marker: Predictor, is_verified: Integers) -> None:
    seen = marker.steps[is_verified]
    ends = (
        (marker.steps < seen.min(), marker.lowest[seen.min()], marker.sign),
        (marker.steps > seen.max(), marker.highest[seen.max()], -marker.sign),
    )
    for beyond, edge, side in ends:
        if beyond.sum() >= _LONG_RUN and beyond.mean() >= _LONG_SHARE:
            raise InputError(
                f"Nobody with {marker.name} {'below' if side > 0 else 'above'} "
                f"{exact(marker.sign * edge)} was verified ({beyond.sum():,} subjects), so nothing "
                f"shows how many of them have the disease. {_OR_IGNORE}"
            )


def _require_coverage(predictors: Sequence[Predictor], is_verified: Integers) -> None:
    """Every kind of subject must have had some chance of being verified."""
    for each in predictors:
        if each.categories:
            _require_strata([each], is_verified)
        else:
            _require_both_ends(each, is_verified)
    if all(each.categories for each in predictors):
        _require_strata(predictors, is_verified)


def _extra_columns(table: Table, roles: VerificationRoles, used: Sequence[str]) -> list[str]:
    """The covariates. A marker among them is left out, since it always counts."""
    covariates = [x for x in map(table.find, roles.verification_covariate) if x not in used[1:]]
    if covariates and roles.sampling_weight:
        raise InputError(
            "Sampling weights (--sampling-weight) already say how the subjects were chosen. Clear "
            "them, or the covariates (--verification-covariate)."
        )
    if len(covariates) > _MOST_COVARIATES:
        raise InputError(
            f"Choose {_MOST_COVARIATES} covariates (--verification-covariate) at most."
        )
    weight = roles.sampling_weight and table.find(roles.sampling_weight)
    require_one_role_each(
        [
            *(("the status or a marker", name) for name in used),
            *(("a covariate", name) for name in covariates),
            ("the sampling weight", weight),
        ]
    )
    return covariates


# From everyone's rows, the verified sample and the options: each class's values, and the markers.
Grading = Callable[[Table, Any, Any], tuple[Sequence[Sequence[str]], Sequence[Predictor]]]


def partly_verified(
    table: Table, options: Any, prepare: Callable[[Table, Any], Verified], grade: Grading
) -> PartlyVerified[Verified]:
    """`options` are `VerificationRoles` with a status and markers, as `prepare` takes them."""
    status, *markers = map(table.find, [options.status, *as_tuple(options.marker)])
    covariates = _extra_columns(table, options, [status, *markers])
    complete = ~np.any([np.isnan(plain_values(table, x)) for x in (*markers, *covariates)], axis=0)
    known = table.categories(status)[0] >= 0
    with_status = table.subset(complete & known)
    verified, weight = prepare(with_status, options), options.sampling_weight
    tested = with_status if weight else table.subset(complete)
    values, graded = grade(tested, verified, options)
    codes, names = tested.categories(status)
    places = {name: place for place, own in enumerate(values) for name in own}
    classes = np.array([*(places.get(x, len(values)) for x in names), UNVERIFIED])[codes]
    others = [_covariate(tested, name) for name in covariates]
    _require_coverage([*graded, *others], classes != UNVERIFIED)
    weights = _weights(tested, table.find(weight)) if weight else None
    counts = int((complete & ~known).sum()), int((~complete).sum())
    return PartlyVerified(verified, graded, others, classes, len(values), weights, *counts)
