"""Which of an analysis's options a column or a problem belongs to."""

from collections.abc import Mapping, Sequence
from typing import Any

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.data.table.column import Column
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import Option, as_tuple

_MAIN_LISTS = ("marker", "variable", "covariate", "base")


def roles_of(analysis: Analysis) -> list[Option]:
    """The options that take the columns which the analysis is about."""
    return [
        each
        for each in analysis.settings
        if (each.kind == "column" and not each.optional)
        or (each.kind == "columns" and each.name in _MAIN_LISTS)
    ]


def wanting(analysis: Analysis, values: Mapping[str, Any]) -> list[str]:
    """The options that must still be given a column."""
    return [x.name for x in roles_of(analysis) if not (x.optional or values.get(x.name))]


def placed(
    analysis: Analysis, values: Mapping[str, Any], columns: Sequence[Column]
) -> dict[str, Any]:
    """The changes that put each column where the user most likely wants it.

    One of categories is the status, if that is wanted and markers are not categories too. Others
    fill the first empty role, or else join the last list, or else replace the marker.
    """
    roles, changes = roles_of(analysis), dict[str, Any]()
    has_text_marker = any(each.name == "test_positive" for each in analysis.settings)

    def is_empty(role: Option) -> bool:
        fewest = 2 if has_text_marker and role.repeats else 1  # yes/no tests come in pairs
        return len(as_tuple(changes.get(role.name) or values.get(role.name))) < fewest

    for column in columns if roles else ():
        empty = list(filter(is_empty, roles))
        statuses = [each for each in empty if each.name == "status"]
        others = [each for each in empty if each.name != "status"]
        lists = [each for each in reversed(roles) if each.repeats]
        is_status = column.shown_kind in ("binary", "category") and not (has_text_marker and others)
        role = [*(statuses if is_status else ()), *others, *lists, *statuses, *roles][0]
        if role.repeats:
            changes.setdefault(role.name, list(as_tuple(values.get(role.name)))).append(column.name)
        else:
            changes[role.name] = column.name
    return {name: list(as_tuple(x)) if isinstance(x, list) else x for name, x in changes.items()}


def option_at_fault(analysis: Analysis, values: Mapping[str, Any], problem: InputError) -> str:
    """The one that the problem names, that holds its column, or that is still empty; or none."""
    names = [each.name for each in analysis.settings]
    holders = (
        each.name
        for each in analysis.settings
        if each.kind in ("column", "columns") and problem.column in as_tuple(values.get(each.name))
    )
    waiting = wanting(analysis, values) if isinstance(problem, ChoiceNeeded) else ()
    return next(iter([*(x for x in problem.options if x in names), *holders, *waiting]), "")
