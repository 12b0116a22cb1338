"""What a value that the user names, by its label or its code, means in a column."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.strays import MOST_LEVELS
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import shortened, split_list
from rocdesk.data.text.natural_order import has_plain_order
from rocdesk.data.text.numbers import category_key, plain_number
from rocdesk.errors import InputError
from rocdesk.options import Option
from rocdesk.results.formats import exact

_MOST_LISTED = 12


def listed_values(column: Column, names: Iterable[str]) -> str:
    """Quoted categories for a message, each with its code if it has one."""
    shown = []
    for name in itertools.islice(names, _MOST_LISTED + 1):
        code = column.labels.code_of(name) if column.labels.is_label(name) else None
        shown.append(f"“{name}”" if code is None else f"“{name}” (code {exact(code)})")
    return shortened(shown, _MOST_LISTED)


def possible_values(column: Column) -> list[str]:
    """The categories that it has, and those that its order or its labels provide for."""
    declared = Cells.of([*column.levels, *(label for label, _ in column.codes)])
    return replace(column, cells=Cells.joined([declared, column.present])).ordered_categories()


def no_such_value(column: Column, text: str) -> InputError:
    owner = f"The column “{column.name}”" if column.name else "What it is compared with"
    values = listed_values(column, possible_values(column))
    return InputError(f"{owner} has no value “{text}”. Its values are {values}.")


def score_of(column: Column, text: str) -> float:
    """Where a category, a code or a number between them lies on an ordered column's scale."""
    scores = {category_key(level): score for level, score in column.scores.items()}
    if (key := category_key(column.labels.label_of(text))) in scores:
        return float(scores[key])
    number = plain_number(text)
    if number is None or not _is_on_scale(number, column):
        raise no_such_value(column, text)
    return number


def _is_on_scale(number: float, column: Column) -> bool:
    """Whether a number that names no category still has one plain meaning."""
    scores = column.scores
    if all(plain_number(level) == score for level, score in scores.items()):
        return True
    are_codes = all(column.labels.code_of(level) == score for level, score in scores.items())
    # Beside the ratings 3, 4a and 4b, a 2 is hardly meant for the second of them.
    has_rival_numbers = bool(column.labels) or any(level[:1].isdigit() for level in scores)
    is_within = min(scores.values()) <= number <= max(scores.values())
    return is_within and (are_codes or not has_rival_numbers)


def with_categories_as_numbers(
    table: Table, settings: Iterable[Option], values: Mapping[str, Any]
) -> dict[str, Any]:
    """The options, with each cut-off that was typed for an ordered column put on its scale."""
    converted = dict(values)
    for option in settings:
        name, given = values.get(option.scale_of), values.get(option.name)
        if not (given and isinstance(name, str)):
            continue
        column = table.whole_column(table.find(name))
        if column.kind == "ordered" and column.levels:
            items = given if isinstance(given, list | tuple) else [given]
            converted[option.name] = [x for item in items for x in _scores(column, option, item)]
    return converted


def _scores(column: Column, option: Option, item: str | float) -> list[float]:
    if not isinstance(item, str):  # the program's own, and so on the scale already
        return [item]
    if category_key(item) in map(category_key, column.levels):
        return [score_of(column, item)]
    try:
        texts = [exact(number) for number in option.parse(item)]
    except InputError:
        texts = list(split_list(item))
    return [score_of(column, text) for text in texts]


def with_order_settled(column: Column) -> Column:
    """An order that was given as codes becomes one of labels; a plain one need not be given."""
    levels = column.labels.labels_of(column.levels)
    if len({category_key(level) for level in levels}) < len(levels):
        raise InputError(
            f"The order of “{column.name}” names a category twice.", column=column.name
        )
    if column.kind == "ordered" and not levels:
        names = column.categories[1]
        if len(names) <= MOST_LEVELS and (column.labels or has_plain_order(names)):
            levels = column.ordered_categories()
    return replace(column, levels=tuple(levels))
