"""Everyone who was tested, in a study where only some had the reference standard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.covariates import require_few_categories
from rocdesk.data.samples.partly_verified.positivity import require_positivity
from rocdesk.data.samples.partly_verified.predictors import Predictor, plain_values
from rocdesk.data.samples.roles import finite_numbers, require_one_role_each
from rocdesk.data.samples.two_groups import Sample, exclusion_text
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import listed
from rocdesk.errors import InputError
from rocdesk.options import as_tuple, option

Verified = TypeVar("Verified", bound=Sample)
UNVERIFIED = -1
METHODS = {
    "doubly-robust": "Doubly robust",
    "mean-score": "Mean score imputation",
    "full-imputation": "Full imputation",
    "inverse-weights": "Inverse probability weights",
}
_FOLD = "Unverified subjects"
_MOST_COVARIATES = 10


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


def _require_none_left_out(status: str, left_out: Sequence[str]) -> None:
    if left_out:
        raise InputError(
            f"Every subject has a value of “{status}”, so nobody is unverified. If that is what "
            f"{listed(left_out)} means, make it a missing code (--missing) under Column settings. "
            "Otherwise there is nothing to correct (--verification).",
            column=status,
        )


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
    everyone = table.subset(complete)
    values, graded = grade(everyone, verified, options)
    others = [_covariate(everyone, name) for name in covariates]
    require_positivity(graded, others, known[complete])
    tested = with_status if weight else everyone
    graded = grade(tested, verified, options)[1] if weight else graded
    codes, names = tested.categories(status)
    places = {name: place for place, own in enumerate(values) for name in own}
    classes = np.array([*(places.get(x, len(values)) for x in names), UNVERIFIED])[codes]
    if known[complete].all() and not weight:
        _require_none_left_out(status, [x for x in names if x not in places])
    weights = _weights(tested, table.find(weight)) if weight else None
    counts = int((complete & ~known).sum()), int((~complete).sum())
    return PartlyVerified(verified, graded, others, classes, len(values), weights, *counts)
