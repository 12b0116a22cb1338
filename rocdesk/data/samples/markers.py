"""Column roles to several markers, each in all the subjects who have it, and in their subgroups."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.data.samples import panel
from rocdesk.data.samples.panel import MOST_COMPARED, Panel, PanelRoles, Status
from rocdesk.data.samples.roles import finite_numbers
from rocdesk.data.samples.two_groups import TwoGroups, exclusion_text, named_levels, two_groups_of
from rocdesk.data.table.cells import Flags
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError


@dataclass(frozen=True)
class Markers:
    """`samples` and `subgroups` are by marker. `n` counts the subjects who have any of them,
    and `n_in_subgroups` those of them who have a subgroup too.
    """

    samples: Mapping[str, TwoGroups]
    status: Status
    n: dict[str, int]
    subgroups: Mapping[str, Panel]
    n_in_subgroups: dict[str, int]

    @property
    def signs(self) -> dict[str, int]:
        return {name: sample.sign for name, sample in self.samples.items()}

    @property
    def are_complete(self) -> bool:
        """Whether every marker was measured in the same subjects."""
        return all(
            each.size == self.n["cases"] + self.n["controls"] for each in self.samples.values()
        )

    def describe(self) -> str:
        groups = self.status.describe(self.n["controls"], self.n["cases"])
        text = f"{groups} {panel.directions_text(self.signs)}"
        text += exclusion_text("value", self.n["excluded"])
        return text if self.are_complete else f"{text} Each marker uses all the rows that have it."


def markers(table: Table, roles: PanelRoles, group: str | None) -> Markers:
    if not roles.marker:
        raise ChoiceNeeded("Choose one or more markers (--marker).")
    if len(roles.marker) > MOST_COMPARED:
        raise InputError(
            f"There are {len(roles.marker):,} markers, and one table takes {MOST_COMPARED}. To "
            f"make "
            "a shortlist, use “Rank many markers” (screen)."
        )
    status = Status.read(table, roles.status, roles.positive, roles.negative)
    signs = panel.marker_signs(table, roles, roles.marker, status.column)
    samples, subgroups, has_any = {}, {}, np.zeros(status.codes.size, bool)
    for name, sign in signs.items():
        values = finite_numbers(table, name)
        has_any |= ~np.isnan(values)
        sample = two_groups_of(name, values, status.column, status.coding, status.codes)
        samples[name] = replace(sample, sign=sign, levels=named_levels(table, name))
        if group:
            alone = replace(
                roles, marker=(name,), opposite=(), direction="higher" if sign > 0 else "lower"
            )
            subgroups[name] = panel.by_group(table, alone, group)

    def n_of(rows: Flags) -> dict[str, int]:
        return status.n(*np.bincount(status.codes[rows] + 1, minlength=3).tolist()[1:])

    placed = n_of(has_any & (table.categories(table.find(group))[0] >= 0)) if group else {}
    return Markers(samples, status, n_of(has_any), subgroups, placed)
