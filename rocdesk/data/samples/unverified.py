"""Column roles to a validated sample whose true status is wholly or partly unknown."""

from dataclasses import dataclass, field

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.coding import Coding, chosen_coding, completed, has_group_names
from rocdesk.data.samples.covariates import columns_option, read_covariate
from rocdesk.data.samples.roles import (
    SIGNS,
    chosen_columns,
    finite_numbers,
    require_one_role_each,
    role,
)
from rocdesk.data.samples.terms import Terms, terms_of
from rocdesk.data.samples.two_groups import direction_text, exclusion_text
from rocdesk.data.table.table import Table
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import InputError
from rocdesk.options import Categories, as_tuple, option
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted

FEWEST_SUBJECTS, FEWEST_VALUES = 30, 5
# Only covariates make the work grow with the number of subjects.
MOST_WITH_COVARIATES = 50_000
REFERENCE, VERIFIED, COVARIATES = "Imperfect reference test", "Verified subjects", "Covariates"


@dataclass(frozen=True, kw_only=True)
class UnverifiedRoles:
    marker: str | None = role("marker")
    direction: str = role("direction")
    reference: str | None = option(
        "column",
        "Reference test",
        "A second, yes/no test that is sometimes wrong. It must not be derived from the marker.",
        optional=True,
        unset="none",
        group=REFERENCE,
    )
    reference_positive: str | None = option(
        "category",
        "Positive is",
        "The reference test's value that points to disease; plain codings need none.",
        source="reference",
        group=REFERENCE,
    )
    verified: str | None = option(
        "column",
        "Verified status",
        "The true status of the subjects for whom it is known, and empty for the others.",
        optional=True,
        unset="none",
        group=VERIFIED,
    )
    positive: str | tuple[str, ...] | None = role("positive", source="verified", group=VERIFIED)
    negative: str | tuple[str, ...] | None = role("negative", source="verified", group=VERIFIED)
    risk_covariate: tuple[str, ...] = columns_option(
        "For the risk", "Characteristics that change the chance of disease.", COVARIATES
    )
    marker_covariate: tuple[str, ...] = columns_option(
        "For the marker",
        "Characteristics that shift the marker among controls, or among cases.",
        COVARIATES,
    )


@dataclass(frozen=True)
class Verdicts:
    """A yes/no column: 1 for its `positive` value, 0 for a negative, and otherwise -1."""

    column: str
    positive: str
    codes: Integers
    coding: Coding = field(default_factory=Coding)

    @property
    def label(self) -> str:
        return vocabulary.label(self.column)

    def count(self, code: int) -> int:
        return int((self.codes == code).sum())


@dataclass(frozen=True)
class Unverified:
    """The subjects in the table's order; `rows` are their places in the grid."""

    marker: str
    sign: int
    values: Floats
    rows: Integers
    reference: Verdicts | None
    verified: Verdicts | None
    risk_terms: Terms
    marker_terms: Terms
    excluded: int

    @property
    def marker_label(self) -> str:
        return vocabulary.label(self.marker)

    @property
    def size(self) -> int:
        return self.values.size

    @property
    def needed(self) -> str:
        """What a subject must have."""
        covariates = self.risk_terms.columns or self.marker_terms.columns
        return "marker or covariate" if covariates else "marker"

    @property
    def n(self) -> dict[str, int]:
        n = {"subjects": self.size, "excluded": self.excluded}
        if known := self.verified:
            n |= {"verified_controls": known.count(0), "verified_cases": known.count(1)}
        return n

    def describe(self) -> str:
        text = f"{counted(self.size, 'subject')}. {direction_text(self.sign, self.marker)}"
        if test := self.reference:
            text += (
                f" Reference test: {test.label} = {test.positive} is positive ({test.count(1):,} "
                f"of {self.size - test.count(-1):,} tested)."
            )
        if known := self.verified:
            cases, controls = counted(known.count(1), "case"), counted(known.count(0), "control")
            if has_group_names():
                control_name, case_name = vocabulary.groups()
                cases = f"{known.count(1):,} as {case_name}"
                controls = f"{known.count(0):,} as {control_name}"
            text += f" Verified: {cases} ({known.label} = {known.positive}) and {controls}."
            if known.coding.left_out:
                text += f" Taken as not verified: {known.coding.left_out_text(known.column)}."
        return text + exclusion_text(self.needed, self.excluded)


def _verdicts(
    table: Table, name: str, positive: Categories, negative: Categories, keep: Integers
) -> Verdicts:
    column = table.column(name)
    # Only cases, or only controls, may have been verified.
    values = completed(table.categories(name)[1])
    named = [category_key(column.labels.label_of(each)) for each in as_tuple(positive)]
    if len(values) == 1 and category_key(values[0]) in named:
        coding = Coding((), tuple(values))
    else:
        coding = chosen_coding(table, name, positive, negative, values)
    return Verdicts(name, coding.case_value, coding.groups(column)[keep], coding)


def _reference(table: Table, name: str, positive: str | None, keep: Integers) -> Verdicts:
    values = table.categories(name)[1]
    if len(values) != 2:
        raise InputError(
            f"The reference test “{name}” has {counted(len(values), 'different value')}, but "
            "needs exactly two: positive and negative. Leave any doubtful result empty.",
            column=name,
        )
    try:
        return _verdicts(table, name, positive, None, keep)
    except InputError as error:
        raise type(error)(
            f"The reference test “{name}” has the values “{values[0]}” and “{values[1]}”. Choose "
            "the one that points to disease under “Positive is” (--reference-positive)."
        ) from None


def unverified(table: Table, roles: UnverifiedRoles) -> Unverified:
    (marker,) = chosen_columns(table, marker=roles.marker)
    reference, verified = (name and table.find(name) for name in (roles.reference, roles.verified))
    lists = [
        [table.find(name) for name in names]
        for names in (roles.risk_covariate, roles.marker_covariate)
    ]
    uses = {"the marker": marker, "the reference test": reference, "the verified status": verified}
    require_one_role_each(
        [*uses.items(), *(("a covariate", name) for each in lists for name in each)]
    )
    values = finite_numbers(table, marker)
    columns = [{name: read_covariate(table, name, False) for name in names} for names in lists]
    needed = [values, *(column for each in columns for column, _ in each.values())]
    keep = np.flatnonzero(~np.isnan(needed).any(axis=0))
    if keep.size < FEWEST_SUBJECTS:
        raise InputError(
            f"Only {counted(keep.size, 'row')} of “{marker}” can be used. Without a gold standard, "
            f"at least {FEWEST_SUBJECTS} subjects are needed, and usually hundreds.",
            column=marker,
        )
    if any(lists) and keep.size > MOST_WITH_COVARIATES:
        raise InputError(
            f"With covariates, at most {MOST_WITH_COVARIATES:,} subjects can be analysed, and "
            f"there are {keep.size:,}. Leave out the covariates, or take a random part of the data."
        )
    if (distinct := np.unique(values[keep]).size) < FEWEST_VALUES:
        raise InputError(
            f"The marker “{marker}” has only {counted(distinct, 'different value')}. Without a "
            f"gold standard it needs at least {FEWEST_VALUES}.",
            column=marker,
        )
    return Unverified(
        marker,
        SIGNS[roles.direction],
        values[keep],
        table.rows(keep),
        _reference(table, reference, roles.reference_positive, keep) if reference else None,
        _verdicts(table, verified, roles.positive, roles.negative, keep) if verified else None,
        terms_of(columns[0], keep),
        terms_of(columns[1], keep),
        values.size - keep.size,
    )
