"""Markers or risks against an outcome that is either yes or no, or an event by a given time."""

from dataclasses import dataclass

from rocdesk.data.samples.follow_up import FollowUpRoles, FollowUps, competing_role, follow_ups
from rocdesk.data.samples.panel import Panel, PanelRoles, paired
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import as_tuple, option
from rocdesk.results.formats import general

_FOLD = "Censored times"


@dataclass(frozen=True, kw_only=True)
class HorizonRoles:
    time: str | None = option(
        "column",
        "Time",
        "If subjects were followed for an event: the time to it, or to censoring. “Cases are” then "
        "names the event.",
        optional=True,
        unset="none",
        group=_FOLD,
    )
    at: float | None = option(
        "number",
        "Horizon",
        "The time by which the event is predicted, in the units of the time column.",
        limits=(0, 1e150),
        unset="none",
        group=_FOLD,
    )
    competing: str | None = competing_role(_FOLD)


def panel_or_follow_up(table: Table, roles: PanelRoles, when: HorizonRoles) -> Panel | FollowUps:
    if not when.time:
        if when.at is not None or when.competing:
            raise ChoiceNeeded("A horizon or a competing event needs the time column (--time).")
        return paired(table, roles)
    if roles.negative or len(as_tuple(roles.positive)) > 1:
        raise InputError(
            "With times, name the one status value that means the event (--positive), and no "
            "controls (--negative): every other value is censored, or the competing event."
        )
    followed = FollowUpRoles(
        marker=roles.marker,
        time=when.time,
        status=roles.status,
        positive=next(iter(as_tuple(roles.positive)), None),
        competing=when.competing,
        direction=roles.direction,
        opposite=roles.opposite,
    )
    markers = follow_ups(table, followed)
    if when.at is None:
        raise ChoiceNeeded("Give the horizon (--at): the time by which the event is predicted.")
    markers[0].check_time(when.at)
    return FollowUps(markers)


def require_risks(name: str, low: float, high: float, otherwise: str = "") -> None:
    """`otherwise` is a further remedy."""
    if low >= 0 and high <= 1:
        return
    remedy = "Correct that"
    if low >= 0 and high <= 100:
        remedy = "If these are per cent, add a computed column that divides them by 100"
    raise InputError(
        f"A risk lies from 0 to 1, but “{name}” runs from {general(low)} to {general(high)}. "
        f"{remedy}{otherwise}.",
        column=name,
    )
