"""The roles that a column can play in an analysis, and what every analysis asks of them."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.table.size import LARGEST_VALUE
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import option
from rocdesk.results.formats import exact

SIGNS = {"higher": 1, "lower": -1}


@dataclass(frozen=True, kw_only=True)
class TwoGroupRoles:
    marker: str | None = option("column", "Marker", "The column with the test's results.")
    status: str | None = option("column", "Status", "The column that says who has the disease.")
    positive: str | tuple[str, ...] | None = option(
        "categories",
        "Cases are",
        "The status values that mean disease; plain codings such as 0/1 or yes/no need none.",
        source="status",
        excludes="negative",
    )
    negative: str | tuple[str, ...] | None = option(
        "categories",
        "Controls are",
        "The status values that mean no disease, if the status has more than two. A value that "
        "is neither a case nor a control is left out.",
        source="status",
        excludes="positive",
        optional=True,
    )
    direction: str = option(
        "choice",
        "Direction",
        "Which values of the marker point to disease. It is never guessed from the data.",
        default="higher",
        choices={"higher": "Higher indicates disease", "lower": "Lower indicates disease"},
    )


def role(name: str, owner: Any = TwoGroupRoles, **changes: Any) -> Any:
    """A role as `owner` declares it, so that its value survives a change of method."""
    declaration = next(each for each in fields(owner) if each.name == name)
    return option(**vars(declaration.metadata["option"]) | changes)


def chosen_columns(table: Table, **roles: str | None) -> list[str]:
    """The column of each role, as the table names it."""
    if missing := [f"the {role} column (--{role})" for role in roles if roles[role] is None]:
        raise ChoiceNeeded(f"Choose {' and '.join(missing)}.")
    columns = {f"the {role}": table.find(name or "") for role, name in roles.items()}
    require_one_role_each(columns.items())
    return list(columns.values())


def require_one_role_each(uses: Iterable[tuple[str, str | None]]) -> None:
    """`uses` pair a role, such as "the marker", with its column if it has one."""
    seen: dict[str, str] = {}
    for role, column in uses:
        if column and seen.setdefault(column, role) != role:
            raise InputError(
                f"“{column}” is used in two roles, as both {seen[column]} and {role}. "
                "Pick a column for each.",
                column=column,
            )


def finite_numbers(table: Table, column: str) -> Floats:
    """A column's numbers, NaN where missing; infinite values are refused."""
    values = table.numbers(column)
    rows = np.flatnonzero(np.abs(values) > LARGEST_VALUE)
    if rows.size:
        kind = "an infinite value" if np.isinf(values[rows[0]]) else "an impossibly large value"
        raise InputError(
            f"The column “{column}” has {kind}, {exact(values[rows[0]])}, in "
            f"{table.place(rows)}. This often comes from the logarithm of zero. Correct it, or "
            "use the untransformed values.",
            column=column,
        )
    return values


def require_variation(marker: str, values: Floats, where: str = "") -> None:
    """`where` is such as " in the rows used"."""
    if np.ptp(values) == 0:
        raise InputError(
            f"The marker “{marker}” does not vary{where}: every value is {exact(values[0])}. "
            "It cannot tell subjects apart; pick another column.",
            column=marker,
        )
