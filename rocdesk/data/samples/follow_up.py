"""Column roles to a marker with right-censored times of an event."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples.coding import completed, plain_positive, value_index
from rocdesk.data.samples.panel import PanelRoles, marker_signs
from rocdesk.data.samples.roles import (
    chosen_columns,
    finite_numbers,
    require_one_role_each,
    require_variation,
    role,
)
from rocdesk.data.samples.two_groups import direction_text, exclusion_text
from rocdesk.data.table.column import Column
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import listed, series
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import as_tuple, option
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted, exact

CENSORED, EVENT, COMPETING = range(3)
_MOST_STATUSES = 10


def competing_role(group: str = "") -> Any:
    return option(
        "category",
        "Competing event",
        "A status value that rules the event out, such as death from another cause. Any other "
        "value counts as censored.",
        source="status",
        optional=True,
        unset="none",
        group=group,
    )


@dataclass(frozen=True, kw_only=True)
class FollowUpRoles:
    marker: tuple[str, ...] = role("marker", PanelRoles)
    time: str | None = option(
        "column", "Time", "The column with each subject's time to the event or to censoring."
    )
    status: str | None = option("column", "Status", "The column that says how follow-up ended.")
    positive: str | None = option(
        "category",
        "Event is",
        "The status value that means the event; plain codings such as 0/1 or yes/no need none.",
        source="status",
    )
    competing: str | None = competing_role()
    direction: str = role("direction")
    opposite: tuple[str, ...] = role("opposite", PanelRoles)


@dataclass(frozen=True)
class FollowUp:
    """Subjects in order of time. `ends` has `CENSORED`, `EVENT` or `COMPETING` for each.

    `censored_values` counts the subjects with each status value that was taken for censoring.
    """

    values: Floats
    times: Floats
    ends: Integers
    sign: int
    marker: str
    time: str
    status: str
    event_value: str
    censored_values: dict[str, int]
    competing_value: str | None = None
    excluded: int = 0

    @property
    def marker_label(self) -> str:
        return vocabulary.label(self.marker)

    @property
    def direction(self) -> str:
        return direction_text(self.sign, self.marker, "an earlier event")

    @property
    def event_times(self) -> Floats:
        return self.times[self.ends == EVENT]

    def counts_at(self, time: float) -> tuple[int, int, int, int]:
        """How many were censored before, had the event or a competing one by then, and the rest."""
        ended = (self.times < time) | ((self.times == time) & (self.ends != CENSORED))
        censored, events, competing = np.bincount(self.ends[ended], minlength=3).tolist()
        return censored, events, competing, int(np.count_nonzero(~ended))

    @property
    def n(self) -> dict[str, int]:
        censored, events, competing, _ = self.counts_at(np.inf)
        return {
            "subjects": self.times.size,
            "events": events,
            "censored": censored,
            "competing": competing,
            "excluded": self.excluded,
        }

    def describe(self, directions: str | None = None) -> str:
        """`directions` take the place of the sentence on this marker's."""
        n, status = self.n, vocabulary.label(self.status)
        censored = " or ".join(f"{name} ({size:,})" for name, size in self.censored_values.items())
        parts = [
            f"Events: {status} = {self.event_value} ({n['events']:,}).",
            (
                f"Competing events: {status} = {self.competing_value} ({n['competing']:,})."
                if n["competing"]
                else ""
            ),
            f"Censored: {status} = {censored}." if censored else "Nobody is censored.",
            self.direction if directions is None else directions,
        ]
        excluded = exclusion_text("marker, time or status", self.excluded)
        return " ".join(filter(None, parts)) + excluded

    def check_time(self, time: float) -> None:
        _, events, _, at_risk = self.counts_at(time)
        if events < 2:
            raise InputError(
                f"{'Only one event has' if events else 'No events have'} happened by {self.time} "
                f"= {exact(time)}, and a curve needs two. The second is at "
                f"{exact(self.event_times[1])}: choose a later time (--at), in the units of "
                f"“{self.time}”."
            )
        if at_risk < 2:
            raise InputError(
                f"{'Only one subject' if at_risk else 'Nobody'} is still at risk at "
                f"{self.time} = {exact(time)}, and a curve needs two. Choose a time (--at) before "
                f"{exact(self.times[-2])}, in the units of “{self.time}”."
            )


@dataclass(frozen=True)
class FollowUps:
    """Several markers of the same subjects."""

    markers: list[FollowUp]

    @property
    def n(self) -> dict[str, int]:
        return self.markers[0].n

    def describe(self) -> str:
        return self.markers[0].describe(" ".join(each.direction for each in self.markers))


def _event_index(column: Column, names: list[str], positive: str | None) -> int:
    status = column.name
    if not 0 < len(names) <= _MOST_STATUSES:
        raise InputError(
            f"The status column “{status}” has {counted(len(names), 'different value')}. Pick the "
            "column that says whether each subject had the event or was censored.",
            column=status,
        )
    event = positive or plain_positive(completed(names))
    if event is None:
        raise ChoiceNeeded(
            f"The status column “{status}” has the values {listed(sorted(names))}. "
            "Choose the one that means the event under “Event is” (--positive).",
            column=status,
        )
    if not positive and event not in names:
        raise InputError(f"There are no events: “{status}” is always “{names[0]}”.", column=status)
    return value_index(column, names, event)


def _times(table: Table, column: str) -> Floats:
    if table.column(column).kind == "date":
        raise InputError(
            f"“{column}” holds dates, but the time must be a length of follow-up. Add a computed "
            "column that subtracts the date of entry from it.",
            column=column,
        )
    if table.column(column).has_limits and not table.column(column).limits:
        raise InputError(
            f"“{column}” has times written with < or >. Give each as a plain number: the status "
            "column says whether it is censored.",
            column=column,
        )
    times = finite_numbers(table, column)
    if (rows := np.flatnonzero(times < 0)).size:
        raise InputError(
            f"The column “{column}” has a negative time, {exact(times[rows[0]])}, in "
            f"{table.place(rows)}. Correct it, or declare it a missing code (--missing).",
            column=column,
        )
    return times


def follow_ups(table: Table, roles: FollowUpRoles) -> list[FollowUp]:
    """One for each marker, all of the same subjects in the same order."""
    markers = as_tuple(roles.marker)
    marker, time, status = chosen_columns(
        table, marker=next(iter(markers), None), time=roles.time, status=roles.status
    )
    signs = marker_signs(table, roles, markers, status)
    require_one_role_each([*(("a marker", name) for name in signs), ("the time", time)])
    columns, times = {name: finite_numbers(table, name) for name in signs}, _times(table, time)
    codes, names = table.categories(status)
    column = table.column(status)
    event, kinds = _event_index(column, names, roles.positive), np.full(len(names), CENSORED)
    competing = value_index(column, names, roles.competing) if roles.competing else None
    if competing == event:
        raise InputError(f"“{names[event]}” cannot be both the event and the competing event.")
    kinds[event] = EVENT
    if competing is not None:
        kinds[competing] = COMPETING
    rows = np.flatnonzero(~np.isnan([times, *columns.values()]).any(axis=0) & (codes >= 0))
    keys = [sign * columns[name][rows] for name, sign in signs.items()]
    rows = rows[np.lexsort([*keys[::-1], kinds[codes[rows]], times[rows]])]
    sizes = np.bincount(codes[rows], minlength=len(names))
    if sizes[event] < 2:
        raise InputError(
            f"Fewer than two subjects with the event ({status} = {names[event]}) have values of "
            f"{series(f'“{name}”' for name in (*signs, time))}. Add data, or check the columns.",
            column=marker,
        )
    for name, values in columns.items():
        require_variation(name, values[rows])
    censored = {names[i]: int(sizes[i]) for i in np.flatnonzero((kinds == CENSORED) & (sizes > 0))}
    sample = FollowUp(
        columns[marker][rows],
        times[rows],
        kinds[codes[rows]],
        sign=signs[marker],
        marker=marker,
        time=time,
        status=status,
        event_value=names[event],
        censored_values=dict(sorted(censored.items())),
        competing_value=None if competing is None else names[competing],
        excluded=times.size - rows.size,
    )
    if sample.event_times[1] >= sample.times[-2]:
        raise InputError(
            f"There is no value of “{time}” by which two subjects have had the event while two "
            "are still at risk. Check the time and status columns.",
            column=time,
        )
    return [replace(sample, marker=x, sign=signs[x], values=columns[x][rows]) for x in signs]
