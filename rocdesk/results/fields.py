"""Fields such as {auc} in a label or a caption, which follow the result whenever it is rerun."""

import re
from collections.abc import Mapping

# What stands for a field that the result no longer has. An old number must never stay.
GONE = "[?]"
AREA = "AUC {auc} ({lower} to {upper})"
_FIELD = re.compile(r"\{\{|\{((?:auc|lower|upper)(?::[^{}]*)?)\}")
_NUMBER = re.compile(r"(?<![\w.,])\d[.,]\d{2,4}(?![\w]|[.,]\d)")


def literal(text: str) -> str:
    """Text, such as a column's name, that is to stay as it is."""
    return text.replace("{", "{{")


def filled(template: str, fields: Mapping[str, str]) -> str:
    return _FIELD.sub(lambda found: fields.get(found[1], GONE) if found[1] else "{", template)


def with_fields_for_numbers(typed: str, fields: Mapping[str, str]) -> str:
    """What the user typed, with a field in place of each number to which just one rounds."""

    def field_for(found: re.Match[str]) -> str:
        number, half_a_unit = float(found[0].replace(",", ".")), 0.5 / 10 ** (len(found[0]) - 2)
        names = [
            name
            for name, value in fields.items()
            if _NUMBER.fullmatch(value) and abs(float(value) - number) <= 1.001 * half_a_unit
        ]
        return f"{{{names[0]}}}" if len(names) == 1 else found[0]

    return _NUMBER.sub(field_for, typed)
