"""Column roles to a validated sample of three ordered classes."""

from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.samples.coding import value_index
from rocdesk.data.samples.roles import SIGNS, chosen_columns, finite_numbers, role
from rocdesk.data.samples.two_groups import (
    Levels,
    TwoGroups,
    direction_text,
    exclusion_text,
    named_levels,
    sorted_groups,
)
from rocdesk.data.table.column import Column
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import listed, split_list
from rocdesk.data.text.numbers import category_key, plain_number
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import option
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted

PLACES = ("first", "second", "third")


@dataclass(frozen=True, kw_only=True)
class ClassRoles:
    marker: str | None = role("marker")
    status: str | None = role("status")
    order: str | None = option(
        "order",
        "Classes",
        "Three values of the status, from the healthiest to the most diseased, such as A,B,C. "
        "Three numeric codes, or an ordered column of three, need none.",
        source="status",
    )
    direction: str = role("direction")


@dataclass(frozen=True)
class ThreeClasses:
    """Marker values in the user's units, sorted. `sign` is -1 if lower indicates disease.

    `excluded` rows lack a marker or a status; `others` belong to classes that were not chosen.
    `levels` are as in `TwoGroups`.
    """

    groups: tuple[Floats, ...]
    sign: int = 1
    marker: str = "marker"
    status: str = "status"
    names: tuple[str, ...] = ("1", "2", "3")
    excluded: int = 0
    others: int = 0
    levels: Levels = ()

    @property
    def marker_label(self) -> str:
        return vocabulary.label(self.marker)

    @property
    def sizes(self) -> list[int]:
        return [group.size for group in self.groups]

    @property
    def oriented(self) -> list[Floats]:
        """Rising, with higher values pointing to disease."""
        return [self.sign * group[:: self.sign] for group in self.groups]

    @property
    def labels(self) -> list[str]:
        """Names that can stand alone, as a numeric code cannot."""
        return self._standing_alone(vocabulary.label(self.status))

    @property
    def keys(self) -> list[str]:
        """As `labels`, but the same whatever the status column's label."""
        return self._standing_alone(self.status)

    def _standing_alone(self, status: str) -> list[str]:
        coded = any(plain_number(name) is not None for name in self.names)
        return [f"{status} {name}" if coded else name for name in self.names]

    def pair(self, milder: int, worse: int) -> TwoGroups:
        groups = self.groups[milder], self.groups[worse]
        return TwoGroups(*groups, self.sign, self.marker, levels=self.levels)

    @property
    def n(self) -> dict[str, int]:
        counts = dict(zip(PLACES, self.sizes, strict=True)) | {"excluded": self.excluded}
        return counts | ({"other_classes": self.others} if self.others else {})

    def describe(self) -> str:
        classes = ", then ".join(
            f"{name} ({size:,})" for name, size in zip(self.names, self.sizes, strict=True)
        )
        is_disease = vocabulary.condition() == "disease"
        order = "healthiest to most diseased" if is_disease else "best to worst outcome"
        return (
            f"From {order}: {vocabulary.label(self.status)} = {classes}. "
            + direction_text(self.sign, self.marker)
            + (f" Left out as another class: {counted(self.others, 'row')}." if self.others else "")
            + exclusion_text("marker or status", self.excluded)
        )


def plain_order(column: Column) -> list[str]:
    """The three classes where codes or a declared order leave no doubt, and otherwise none."""
    names = column.categories[1]
    if len(names) != len(PLACES):
        return []
    if column.levels:
        plain = {*map(category_key, names)} <= {*map(category_key, column.levels)}
    else:
        plain = all(plain_number(name) is not None for name in names)
    return column.ordered_categories() if plain else []


def _chosen_codes(column: Column, order: str | None) -> list[int]:
    status, names = column.name, column.categories[1]
    if len(names) < len(PLACES):
        values = f" ({listed(names)})" if names else ""
        raise InputError(
            f"The status column “{status}” has {counted(len(names), 'different value')}{values}, "
            "but a ROC surface needs three classes. Pick another column, or an analysis of cases "
            "and controls.",
            column=status,
        )
    chosen = column.labels.labels_of(split_list(order)) if order else plain_order(column)
    wanted = "three of them under Classes (--order)"
    codes = list(dict.fromkeys(value_index(column, names, name, wanted) for name in chosen))
    if len(codes) != len(PLACES):
        raise (ChoiceNeeded if len(codes) < len(PLACES) else InputError)(
            f"The status column “{status}” has the values {listed(names)}. Choose three different "
            "ones under Classes (--order), from the healthiest to the most diseased."
        )
    return codes


def three_classes(table: Table, roles: ClassRoles) -> ThreeClasses:
    marker, status = chosen_columns(table, marker=roles.marker, status=roles.status)
    values = finite_numbers(table, marker)
    codes, names = table.categories(status)
    chosen = _chosen_codes(table.column(status), roles.order)
    wanted = {code: f"subject with {status} = {names[code]}" for code in chosen}
    groups = tuple(sorted_groups(marker, values, codes, wanted))
    others = int(np.count_nonzero((codes >= 0) & ~np.isin(codes, chosen)))
    return ThreeClasses(
        groups,
        sign=SIGNS[roles.direction],
        marker=marker,
        status=status,
        names=tuple(names[code] for code in chosen),
        excluded=values.size - others - sum(group.size for group in groups),
        others=others,
        levels=named_levels(table, marker),
    )
