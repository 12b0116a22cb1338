"""Which value of a status column means disease."""

from rocdesk.data.lists import listed
from rocdesk.data.natural_order import PLAIN_CODINGS
from rocdesk.data.numbers import category_key
from rocdesk.errors import ChoiceNeeded, InputError


def plain_positive(values: list[str]) -> str | None:
    """The value that means disease, where the coding leaves no doubt."""
    by_key = {category_key(value): value for value in values}
    return next((by_key[pair[0]] for pair in PLAIN_CODINGS if set(pair) == set(by_key)), None)


def completed(values: list[str]) -> list[str]:
    """With the other half of a plain coding, where everybody has the same value."""
    key = category_key(values[0]) if len(values) == 1 else None
    return [*values, *next(({*pair} - {key} for pair in PLAIN_CODINGS if key in pair), ())]


def value_index(status: str, values: list[str], value: str, wanted: str = "one of them") -> int:
    """The place of a value that the user named, in whatever spelling."""
    keys = [category_key(each) for each in values]
    if category_key(value) not in keys:
        raise InputError(
            f"The status column “{status}” has no value “{value}”. "
            f"Its values are {listed(values, 10)}: choose {wanted}."
        )
    return keys.index(category_key(value))


def case_index(status: str, values: list[str], positive: str | None) -> int:
    if not values:
        raise InputError(f"The status column “{status}” is empty. Pick another column.")
    if len(values) == 1:
        raise InputError(
            f"The status column “{status}” has one group only ({listed(values)}). "
            "A ROC analysis needs cases and controls: pick a column that has both."
        )
    if len(values) > 2:
        raise InputError(
            f"The status column “{status}” has {len(values):,} different values "
            f"({listed(values)}), but needs exactly two. Pick another column, recode this "
            "one into cases and controls, or declare a value such as “unknown” a missing code "
            "(--missing)."
            + " Three ordered classes call for the ROC surface (surface)."
            * (len(values) == 3)
        )
    positive = positive or plain_positive(values)
    if positive is None:
        raise ChoiceNeeded(
            f"The status column “{status}” has the values {listed(values)}. "
            "Choose the one that means disease under “Cases are” (--positive)."
        )
    return value_index(status, values, positive)
