"""Column roles to the characteristics of controls and cases, each with its own missing values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.covariates import MOST_CATEGORIES
from rocdesk.data.samples.panel import Status
from rocdesk.data.samples.roles import finite_numbers, require_one_role_each, role
from rocdesk.data.samples.two_groups import exclusion_text
from rocdesk.data.table import detection
from rocdesk.data.table.column import Column
from rocdesk.data.table.strays import MOST_LEVELS
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import shortened
from rocdesk.data.text.numbers import plain_number
from rocdesk.errors import InputError
from rocdesk.options import option
from rocdesk.results import vocabulary
from rocdesk.results.formats import general

# Why a column that the user did not choose is passed over.
DATE, IDENTIFIER, COUNTS = "dates", "an identifier", "counts of subjects"
MANY, CONSTANT, EMPTY = "too many categories", "one value only", "no values"
UNREADABLE = "values that cannot be read"

_IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|identifier|mrn)|id .*|(p|pt|pat|u?subj|case|record|row|study|sample) ?(id|no|nr)"
    r"|(patient|subject|participant) ?(id|no|nr|number|code)?|(case|record|row|study) number"
)
_SHORTEST_NUMBERING = 10
_MOST_LISTED = 12


@dataclass(frozen=True, kw_only=True)
class CharacteristicRoles:
    variable: tuple[str, ...] = option(
        "columns",
        "Variables",
        "The columns to describe, in order. If none is chosen, every suitable column is.",
        default=(),
        optional=True,
        unset="every suitable column",
    )
    status: str | None = role("status")
    positive: str | tuple[str, ...] | None = role("positive")
    negative: str | tuple[str, ...] | None = role("negative")
    categorical: tuple[str, ...] = option(
        "columns",
        "Numbers that are categories",
        "Variables such as a grade from 1 to 5, to be given as n (%) for each value.",
        default=(),
    )
    summary: str = option(
        "choice",
        "Summary",
        "How continuous variables are given. The median suits skewed ones too.",
        default="median",
        choices={"median": "Median (IQR)", "mean": "Mean (SD)"},
    )
    other_summary: tuple[str, ...] = option(
        "columns",
        "Use the other summary for",
        "These take the mean (SD) if the summary is the median (IQR), and the reverse.",
        default=(),
    )


@dataclass(frozen=True)
class Continuous:
    """`groups` are the controls' and the cases' values, sorted. Either may be empty.

    `beyond_limits` counts the values that stand in for a result such as "<0.01".
    """

    name: str
    groups: tuple[Floats, ...]
    takes_other_summary: bool = False
    beyond_limits: int = 0

    @property
    def sizes(self) -> list[int]:
        return [values.size for values in self.groups]


@dataclass(frozen=True)
class Categorical:
    """`counts` has a row for the controls and one for the cases, and a column for each level."""

    name: str
    levels: Sequence[str]
    counts: Integers

    @property
    def sizes(self) -> list[int]:
        return self.counts.sum(axis=1).tolist()


Variable = Continuous | Categorical


@dataclass(frozen=True)
class Characteristics:
    """`sizes` count the controls and the cases, whatever values they lack.

    The rest concern columns that the user did not name. `passed_over` has the reason why each is
    not described, `faults` say what is wrong with the unreadable ones, and `remarks` are what a
    reader must know of the others. `repeated` are identifiers that several rows share.
    """

    variables: Sequence[Variable]
    status: Status
    sizes: tuple[int, int]
    passed_over: Mapping[str, str]
    faults: Sequence[str]
    remarks: Sequence[str]
    repeated: Sequence[str]

    @property
    def n(self) -> dict[str, int]:
        return self.status.n(*self.sizes)

    def describe(self) -> str:
        text = self.status.describe(*self.sizes) + exclusion_text("status", self.n["excluded"])
        if self.passed_over:
            reasons = [f"{vocabulary.label(x)} ({why})" for x, why in self.passed_over.items()]
            text += f" Columns passed over: {shortened(reasons, _MOST_LISTED)}."
        return " ".join([text, *self.remarks])


def _has_many_words(column: Column) -> bool:
    """Quick to tell, whereas merging the spellings of a column of names is slow."""
    return len(column.present.words) > MOST_LEVELS


def _shortened_numbers(levels: list[str]) -> list[str]:
    """A computed 0.30000000000000004 as 0.3, if seven digits still tell the categories apart."""
    short = [x if (number := plain_number(x)) is None else general(number, 7) for x in levels]
    return short if len(set(short)) == len(levels) else levels


def _categorical(table: Table, name: str, rows: Sequence[Integers]) -> Categorical | None:
    """None if it has too many categories. One that nobody in `rows` has is dropped."""
    if (whole := table.whole_column(name)).limits == "missing":
        table = table.with_settings(name, cells=whole.measured)
    column = table.column(name)
    if _has_many_words(column):
        return None
    if column.kind == "ordered" and column.levels:
        table.numbers(name)  # refuses a category that has no place in the order
    index, names = table.categories(name)
    counts = np.array([np.bincount(index[own] + 1, minlength=len(names) + 1)[1:] for own in rows])
    places = {names[place]: place for place in np.flatnonzero(counts.any(axis=0))}
    if len(places) > MOST_CATEGORIES:
        return None
    levels = [level for level in column.ordered_categories() if level in places]
    counts = counts[:, [places[level] for level in levels]]
    if column.is_numeric:
        levels = _shortened_numbers([column.labels.label_of(level) for level in levels])
    return Categorical(name, levels, counts)


def _continuous(table: Table, name: str, rows: Sequence[Integers], other: bool) -> Continuous:
    values, column = finite_numbers(table, name), table.column(name)
    measured = [own[~np.isnan(values[own])] for own in rows]
    beyond_limits = 0
    if column.has_limits:
        sides = detection.bounds(column.present)[1]
        beyond_limits = sum(int(np.count_nonzero(sides[own])) for own in measured)
    return Continuous(name, tuple(np.sort(values[own]) for own in measured), other, beyond_limits)


def _has_two_values_at_most(variable: Continuous) -> bool:
    values = np.concatenate(variable.groups)
    return not values.size or bool(((values == values.min()) | (values == values.max())).all())


def _read(
    table: Table, name: str, rows: Sequence[Integers], as_categories: bool, other: bool
) -> Variable | None:
    """None if it has too many categories."""
    column = table.column(name)
    if column.kind == "date":
        raise InputError(
            f"The column “{name}” holds dates, which Table 1 does not describe. Compute an age or "
            "a duration from it, and choose that.",
            column=name,
        )
    if other and (as_categories or not column.is_numeric):
        raise InputError(
            f"“{name}” has categories, and so neither a mean nor a median. Remove it from "
            "“Use the other summary for” (--other-summary).",
            column=name,
        )
    if as_categories or not column.is_numeric:
        return _categorical(table, name, rows)
    variable = _continuous(table, name, rows, other)
    if other or column.has_limits or not _has_two_values_at_most(variable):
        return variable
    return _categorical(table, name, rows)


def _chosen(name: str, variable: Variable | None) -> Variable:
    """The variable of a column that the user named, if it can be described."""
    if variable is None:
        raise InputError(
            f"The column “{name}” has more than {MOST_CATEGORIES} categories, too many for a "
            "table. If it identifies subjects, remove it; otherwise merge some categories, or "
            "describe it as a continuous variable.",
            column=name,
        )
    if not any(variable.sizes):
        raise InputError(
            f"No case or control has a value of “{name}”. Remove it from the variables.",
            column=name,
        )
    return variable


def _is_identifier(column: Column) -> bool:
    """By its name, or because it numbers the rows, or has another word in each."""
    cells = column.present
    numbers = cells.numbers[~np.isnan(cells.numbers)]
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", column.name).strip().casefold()
    if _IDENTIFIER_NAME.fullmatch(words):
        return np.unique(numbers).size + len(cells.words) - 1 > 2
    if not column.is_numeric:
        distinct = len(cells.words) - 1 if _has_many_words(column) else len(column.categories[1])
        return column.kind == "category" and distinct == cells.filled.sum() > 2
    if numbers.size < _SHORTEST_NUMBERING or np.abs(numbers).max() > 2**53:
        return False
    return bool(np.ptp(numbers) == numbers.size - 1 and (np.diff(np.sort(numbers)) == 1).all())


def _counts_subjects(table: Table, name: str) -> bool:
    """Whether it says how many subjects each row of the grid stands for."""
    if table.picks is None or not table.is_numeric(name):
        return False
    rows = table.rows(np.arange(len(table)))
    copies = np.bincount(rows)[rows]
    return bool(copies.max() > 1 and (table.column(name).numbers == copies).all())


def _unsuitable_column(table: Table, name: str) -> str:
    column = table.whole_column(name)
    if column.kind == "date":
        return DATE
    if _counts_subjects(table, name):
        return COUNTS
    return IDENTIFIER if _is_identifier(column) else ""


def _unsuitable_values(variable: Variable | None, everybody: int) -> str:
    if variable is None:
        return MANY
    if not any(variable.sizes):
        return EMPTY
    # With gaps it may be a tick box, whose one value still tells something.
    is_constant = isinstance(variable, Categorical) and len(variable.levels) == 1
    return CONSTANT if is_constant and sum(variable.sizes) == everybody else ""


def _repeats(column: Column, rows: Integers) -> bool:
    index = column.present.distinct()[0][rows]
    return bool(np.bincount(index[index >= 0], minlength=1).max() > 1)


def _among(table: Table, given: Sequence[str], variables: Sequence[str], option: str) -> list[str]:
    names = [table.find(name) for name in given]
    for name in names:
        if name not in variables:
            raise InputError(
                f"“{name}” is listed under {option}, but is not among the variables. Add it to "
                "them, or remove it there.",
                column=name,
            )
    return names


def characteristics(table: Table, roles: CharacteristicRoles) -> Characteristics:
    """With no variables chosen, every suitable column is one. A named one is never passed over."""
    status = Status.read(table, roles.status, roles.positive, roles.negative)
    rows = status.rows(status.codes >= 0, "a row in the data")
    everybody = np.concatenate(rows)
    chosen = list(dict.fromkeys(map(table.find, roles.variable)))
    require_one_role_each([("the status", status.column), *(("a variable", x) for x in chosen)])
    names = chosen or [name for name in table.columns if name != status.column]
    coded = _among(table, roles.categorical, names, "“Numbers that are categories” (--categorical)")
    others = _among(
        table, roles.other_summary, names, "“Use the other summary for” (--other-summary)"
    )
    named = {*chosen, *coded, *others}
    variables: list[Variable] = []
    passed_over, faults, remarks = {}, [], []
    for name in names:
        if name in named:
            variables.append(_chosen(name, _read(table, name, rows, name in coded, name in others)))
            continue
        if reason := _unsuitable_column(table, name):
            passed_over[name] = reason
            continue
        try:
            variable = _read(table, name, rows, as_categories=False, other=False)
        except InputError as fault:
            passed_over[name] = UNREADABLE
            faults.append(fault.advice)
            continue
        if reason := _unsuitable_values(variable, everybody.size):
            passed_over[name] = reason
        elif variable:
            variables.append(variable)
            remarks += table.column(name).remarks()
    if not variables:
        reasons = [f"“{name}” ({why})" for name, why in passed_over.items()]
        cause = f" Passed over: {shortened(reasons, _MOST_LISTED)}." if reasons else ""
        start = f"{table.name} has no column to describe beside the status.{cause}"
        raise InputError(" ".join([start, *faults[:1]]))
    repeated = [
        name
        for name, reason in passed_over.items()
        if reason == IDENTIFIER and _repeats(table.column(name), everybody)
    ]
    sizes = rows[0].size, rows[1].size
    return Characteristics(variables, status, sizes, passed_over, faults, remarks, repeated)
