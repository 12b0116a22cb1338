"""Which values of a status column mean disease, which mean none, and which are left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from rocdesk.arrays import Integers
from rocdesk.data.table.column import Column
from rocdesk.data.table.named_values import listed_values, possible_values
from rocdesk.data.table.strays import MOST_LEVELS
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import listed, series, shortened
from rocdesk.data.text.natural_order import PLAIN_CODINGS
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import Categories, as_tuple
from rocdesk.results import vocabulary

_MOST_VALUES = 20


@dataclass(frozen=True)
class Coding:
    """The status values of each group. `left_out` counts the rows with each other value."""

    controls: tuple[str, ...] = ("0",)
    cases: tuple[str, ...] = ("1",)
    left_out: Mapping[str, int] = field(default_factory=dict)

    @property
    def control_value(self) -> str:
        return series(self.controls, "or")

    @property
    def case_value(self) -> str:
        return series(self.cases, "or")

    @property
    def others(self) -> int:
        return sum(self.left_out.values())

    def n(self, controls: int, cases: int, excluded: int) -> dict[str, int]:
        """The counts of the JSON output. `excluded` rows lack a value."""
        n = {"controls": controls, "cases": cases, "excluded": excluded}
        return n | {"other_classes": self.others} if self.others else n

    def groups(self, column: Column) -> Integers:
        """For each row, 0 for a control, 1 for a case, and -1 if it is missing or left out."""
        index, names = column.categories
        group = dict.fromkeys(self.controls, 0) | dict.fromkeys(self.cases, 1)
        return np.array([*(group.get(name, -1) for name in names), -1])[index]

    def describe(self, status: str, controls: int, cases: int) -> str:
        label, (control_name, case_name) = vocabulary.label(status), vocabulary.groups()
        text = (
            f"{case_name}: {label} = {self.case_value} ({cases:,}). "
            f"{control_name}: {label} = {self.control_value} ({controls:,})."
        )
        return f"{text} Left out: {self.left_out_text(status)}." if self.left_out else text

    def left_out_text(self, status: str) -> str:
        values = [f"{name} ({count:,})" for name, count in self.left_out.items()]
        return f"{vocabulary.label(status)} = {shortened(values, _MOST_VALUES)}"


def has_group_names() -> bool:
    """Whether the user has named the cases or the controls."""
    words = vocabulary.current()
    return bool(words.cases or words.controls)


def plain_positive(values: list[str]) -> str | None:
    """The value that means disease, where the coding leaves no doubt."""
    by_key = {category_key(value): value for value in values}
    return next((by_key[pair[0]] for pair in PLAIN_CODINGS if set(pair) == set(by_key)), None)


def completed(values: list[str]) -> list[str]:
    """With the other half of a plain coding, where everybody has the same value."""
    key = category_key(values[0]) if len(values) == 1 else None
    return [*values, *next(({*pair} - {key} for pair in PLAIN_CODINGS if key in pair), ())]


def value_index(column: Column, values: list[str], value: str, wanted: str = "one of them") -> int:
    """The place among a status column's `values` of one named by its label or its code."""
    keys = [category_key(each) for each in values]
    if (key := category_key(column.labels.label_of(value))) not in keys:
        raise InputError(
            f"The status column “{column.name}” has no value “{value}”. "
            f"Its values are {listed_values(column, values)}: choose {wanted}.",
            column=column.name,
        )
    return keys.index(key)


def _named(whole: Column, values: list[str], names: Sequence[str]) -> list[str]:
    """Those of `values` that are named. Of several names, some may be absent from these rows."""
    known = values if len(names) == 1 else possible_values(whole)
    wanted = "one of them"
    if any("," in name for name in names):
        wanted += ", and repeat the flag for several"
    keys = {category_key(known[value_index(whole, known, name, wanted)]) for name in names}
    return [value for value in values if category_key(value) in keys]


def _undecided(column: Column, values: list[str]) -> InputError:
    if len(values) == 2:
        return ChoiceNeeded(
            f"The status column “{column.name}” has the values {listed_values(column, values)}. "
            "Choose the one that means disease under “Cases are” (--positive).",
            column=column.name,
        )
    start = (
        f"The status column “{column.name}” has {len(values):,} different values "
        f"({listed_values(column, values)})"
    )
    if len(values) > _MOST_VALUES:
        return InputError(
            f"{start}, too many for cases and controls. Pick another column, or compute one such "
            "as if(score >= 10, 1, 0)."
        )
    text = (
        f"{start}. Choose one or more under “Cases are” (--positive) and under “Controls are” "
        "(--negative); any other is left out. If one means “not verified”, make it a missing code."
    )
    if len(values) == 3:
        text += " Three ordered classes call for the ROC surface (surface)."
    return ChoiceNeeded(text)


def chosen_coding(
    table: Table, status: str, positive: Categories, negative: Categories, values: list[str]
) -> Coding:
    """Sorts a status column's `values` into groups. It pools or leaves out only when told to."""
    column, whole = table.column(status), table.whole_column(status)
    if not values:
        raise InputError(
            f"The status column “{status}” is empty. Pick another column.", column=status
        )
    if len(values) == 1:
        raise InputError(
            f"The status column “{status}” has one group only ({listed(values)}). "
            "A ROC analysis needs cases and controls: pick a column that has both.",
            column=status,
        )
    if not (positive or negative):
        positive = plain_positive(values)
    cases, controls = (_named(whole, values, as_tuple(names)) for names in (positive, negative))
    if both := [value for value in cases if value in controls]:
        raise InputError(
            f"{listed(both)} cannot be under both “Cases are” (--positive) and “Controls are” "
            "(--negative)."
        )
    rest = [value for value in values if value not in cases and value not in controls]
    if len(rest) == 1 and not negative:
        controls, rest = rest, []
    elif len(rest) == 1 and not positive:
        cases, rest = rest, []
    elif rest and not (positive and negative):
        raise _undecided(column, values)
    for group, members in (("cases", cases), ("controls", controls)):
        if not members:
            raise InputError(
                f"No value of “{status}” is left for the {group}. Its values are "
                f"{listed_values(column, values)}.",
                column=status,
            )
    index, names = column.categories
    sizes = dict(zip(names, np.bincount(index + 1)[1:].tolist(), strict=True)) if rest else {}
    return Coding(
        tuple(controls), tuple(cases), {name: sizes[name] for name in rest if name in sizes}
    )


def read_coding(table: Table, status: str, positive: Categories, negative: Categories) -> Coding:
    """As `chosen_coding`, of the values that the subjects have."""
    names = table.categories(status)[1]
    is_few = len(names) <= MOST_LEVELS
    values = table.column(status).ordered_categories() if is_few else names
    return chosen_coding(table, status, positive, negative, values)
