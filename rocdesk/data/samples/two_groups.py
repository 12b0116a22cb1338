"""Column roles to a validated two-group sample, and the parts that other samples share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.coding import Coding, read_coding
from rocdesk.data.samples.roles import (
    SIGNS,
    TwoGroupRoles,
    chosen_columns,
    finite_numbers,
    require_variation,
)
from rocdesk.data.table.cells import Flags
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted, exact
from rocdesk.task import Progress, in_parallel

Levels = Sequence[tuple[str, float]]
GROUP_NAMES = ("controls", "cases")


class Sample(Protocol):
    """What every analysis's input can say about itself."""

    @property
    def n(self) -> dict[str, int]:
        """The counts of the JSON output."""

    def describe(self) -> str:
        """The coding and the exclusions, in sentences."""


@dataclass(frozen=True)
class TwoGroups:
    """Marker values in the user's units, sorted. `sign` is -1 if lower indicates disease.

    `levels` pairs the categories of an ordered marker with their values, lowest first.
    """

    controls: Floats
    cases: Floats
    sign: int = 1
    marker: str = "marker"
    status: str = "status"
    coding: Coding = field(default_factory=Coding)
    excluded: int = 0
    levels: Levels = ()

    @property
    def marker_label(self) -> str:
        return vocabulary.label(self.marker)

    @property
    def control_value(self) -> str:
        return self.coding.control_value

    @property
    def case_value(self) -> str:
        return self.coding.case_value

    @property
    def groups(self) -> tuple[Floats, Floats]:
        return self.controls, self.cases

    @property
    def size(self) -> int:
        return self.controls.size + self.cases.size

    @property
    def separated(self) -> bool:
        return bool(self.controls[-1] < self.cases[0] or self.cases[-1] < self.controls[0])

    @property
    def n(self) -> dict[str, int]:
        return self.coding.n(self.controls.size, self.cases.size, self.excluded)

    def describe(self) -> str:
        groups = self.coding.describe(self.status, self.controls.size, self.cases.size)
        excluded = exclusion_text("marker or status", self.excluded)
        return f"{groups} {direction_text(self.sign, self.marker)}{excluded}"

    def members(self, table: Table) -> list[Flags]:
        """Which subjects of the table that this was drawn from are controls, and which cases."""
        groups = self.coding.groups(table.column(self.status))
        return [groups == 0, groups == 1]


def direction_text(sign: int, marker: str, meaning: str = "") -> str:
    side = "Higher" if sign > 0 else "Lower"
    return f"{side} {vocabulary.label(marker)} indicates {meaning or vocabulary.condition()}."


def value_text(column: str, value: str) -> str:
    """Such as "Age = 40 years"."""
    return f"{vocabulary.label(column)} = {vocabulary.with_unit(value, column)}"


def exclusion_text(needed: str, count: int) -> str:
    """A sentence to append, if any row was excluded."""
    return f" Excluded for a missing {needed}: {counted(count, 'row')}." if count else ""


def even_shares(count: int, start: float = 0) -> Floats:
    """Steps of the golden ratio around a circle: evenly spread, in no order, and not random."""
    return (np.arange(count) * 0.6180339887498949 + start) % 1


def named_levels(table: Table, marker: str) -> Levels:
    """None where the categories are their own numbers."""
    column = table.column(marker)
    scores = column.scores if column.kind == "ordered" else {}
    return tuple(scores.items()) if any(name != exact(x) for name, x in scores.items()) else ()


def sorted_groups(
    marker: str, values: Floats, codes: Integers, wanted: Mapping[int, str]
) -> list[Floats]:
    """The values of the subjects with each code. `wanted` words one, as "case (status = 1)"."""
    measured = ~np.isnan(values)

    def sorted_group(code: int) -> Floats:
        members = np.compress(measured & (codes == code), values)
        members.sort()
        return members

    groups = in_parallel(sorted_group, wanted, Progress())
    for subject, members in zip(wanted.values(), groups, strict=True):
        if members.size < 2:
            raise InputError(
                f"{'Only one' if members.size else 'No'} {subject} has a value of “{marker}”. "
                "Each group needs at least two subjects: add data, or check the columns.",
                column=marker,
            )
    require_variation(marker, np.concatenate([members[[0, -1]] for members in groups]))
    return groups


def two_groups_of(
    marker: str, values: Floats, status: str, coding: Coding, codes: Integers
) -> TwoGroups:
    """`codes` are each subject's group, as `Coding.groups` gives them."""
    wanted = {
        0: f"control ({status} = {coding.control_value})",
        1: f"case ({status} = {coding.case_value})",
    }
    controls, cases = sorted_groups(marker, values, codes, wanted)
    excluded = values.size - coding.others - controls.size - cases.size
    return TwoGroups(controls, cases, 1, marker, status, coding, excluded)


def two_groups(table: Table, roles: TwoGroupRoles) -> TwoGroups:
    marker, status = chosen_columns(table, marker=roles.marker, status=roles.status)
    values = finite_numbers(table, marker)
    coding = read_coding(table, status, roles.positive, roles.negative)
    sample = two_groups_of(marker, values, status, coding, coding.groups(table.column(status)))
    return replace(sample, sign=SIGNS[roles.direction], levels=named_levels(table, marker))
