"""Options are declared once, as fields of a frozen dataclass.

The run panel, the command-line flags, validation and the settings table all read these
declarations. A default of None means that the program decides, or that the user has yet to.
"""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, Literal, TypeVar, cast

from rocdesk.errors import InputError

_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,]\d{3})+")

Declared = TypeVar("Declared")
Categories = str | Sequence[str] | None
Kind = Literal[
    "column",
    "columns",
    "category",
    "categories",
    "choice",
    "choices",
    "condition",
    "dataset",
    "integer",
    "number",
    "numbers",
    "order",
    "text",
    "texts",
]


@dataclass(frozen=True)
class Option:
    """One declaration.

    A `column` names a column of the table; a `category` is a value of the column that the
    option `source` names, and an `order` is three of them, as a list typed with commas.
    A `condition` is a formula that rows may meet, and a `dataset` names another of the project's.
    The plural kinds hold tuples, except that `categories` holds a single one as it is.

    `choices` maps stored values to labels. `group` names the fold of the panel under which the
    option hides; `unset` says what None means. An `optional` column may be left unset. A
    `project_wide` option is set for all analyses at once. `numbers` may be typed as categories of
    the column that the option `scale_of` names, if that is ordered. No category can be in both
    this option and the one that it `excludes`. `columns` are picked from those of the option
    `among`, if that has any. Options with a `box`, which names a row and a column, form a table.
    """

    kind: Kind
    label: str
    help: str
    default: Any = None
    choices: Mapping[str, str] = field(default_factory=dict)
    limits: tuple[float, float] = (-math.inf, math.inf)
    source: str = ""
    group: str = ""
    unset: str = "automatic"
    optional: bool = False
    project_wide: bool = False
    scale_of: str = ""
    excludes: str = ""
    among: str = ""
    box: tuple[str, str] | None = None
    name: str = ""

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def repeats(self) -> bool:
        return self.kind in ("categories", "choices", "columns", "numbers", "texts")

    def parse(self, value: Any) -> Any:
        """The stored form of a typed or given value, or a message saying what is allowed."""
        if value is None or value == "":
            return self.default
        match self.kind:
            case "choice":
                return self._choice(value)
            case "categories":
                names = as_tuple(value)
                return names[0] if len(names) == 1 else names or self.default
            case "columns":
                return tuple(dict.fromkeys(_items(value)))
            case "texts":
                parts = (part.strip() for item in _items(value) for part in item.split(";"))
                return tuple(filter(None, parts))
            case "numbers":
                numbers = [each for item in _items(value) for each in self._numbers(str(item))]
                return tuple(dict.fromkeys(numbers)) or self.default
            case "choices":
                picked = {self._choice(part) for item in _items(value) for part in _parts(item)}
                return tuple(name for name in self.choices if name in picked)
            case "integer" | "number":
                return self._number(value)
            case "condition":
                return str(value).strip() or self.default
            case _:
                return str(value)

    def show(self, value: Any) -> str:
        if value is None or (self.kind == "texts" and not value):
            return self.unset
        if isinstance(value, list | tuple):
            return ("; " if self.kind == "texts" else ", ").join(map(self.show, value)) or "none"
        return self.choices.get(value, f"{value:.12g}" if isinstance(value, float) else str(value))

    def _choice(self, value: str) -> str:
        name = value.strip().lower()
        if name not in self.choices:
            raise self._refusal(f"one of {', '.join(self.choices)}", value)
        return name

    def _numbers(self, text: str) -> list[float]:
        """Commas separate numbers, unless semicolons do."""
        if ";" in text:
            return [self._number(part) for part in text.split(";") if part.strip()]
        hint = " Commas separate the numbers, so write decimals with a point."
        has_tight_comma = re.search(r"\d,\d", text)
        # In "1,5 2,5", "0,05" and "1,000" they are hardly meant to.
        if has_tight_comma and (len(text.split()) > 1 or re.search(r",0\d", text)):
            raise InputError(f"{self.label} ({self.flag}) is unclear: “{text}”.{hint}")
        return [self._number(part, hint if has_tight_comma else "") for part in _parts(text)]

    def _number(self, value: Any, hint: str = "") -> float:
        low, high = self.limits
        whole = self.kind == "integer"
        text = str(value).strip()
        if whole and _THOUSANDS.fullmatch(text):
            text = re.sub("[.,]", "", text)
        elif _THOUSANDS.fullmatch(text) and "," in text:
            hint = " Write it without a comma, which could mark thousands or decimals."
        else:
            text = text.replace(",", ".")
        try:
            is_percent = text.endswith("%") and 0 <= low < high <= 1
            number = float(f"{text[:-1].strip()}e-2" if is_percent else text)
        except ValueError:
            number = math.nan
        if not (low <= number <= high and math.isfinite(number)) or (whole and number % 1):
            kind = "a whole number" if whole else "a number"
            span = f" from {_plain(low)} to {_plain(high)}" if math.isfinite(low) else ""
            span = f" from {_plain(low)} up" if span and high > 1e100 else span
            refusal = self._refusal(kind + span, value, hint)
            if (
                self.kind == "number"
                and 0 <= low < high <= 1 < number
                and low <= number / 100 <= high
            ):
                refusal.likely = f"{text}%"
            raise refusal
        return int(number) if whole else number

    def _refusal(self, allowed: str, value: Any, hint: str = "") -> InputError:
        return InputError(f"{self.label} ({self.flag}) must be {allowed}, not “{value}”.{hint}")


def _plain(limit: float) -> str:
    return f"{limit:.12f}".rstrip("0") if 1e-12 <= limit < 1e-4 else f"{limit:,.12g}"


def _items(value: Any) -> Sequence[Any]:
    """A flag may have been given once, or repeated."""
    return value if isinstance(value, list | tuple) else [value]


def as_tuple(categories: Categories) -> tuple[str, ...]:
    """The value of a `categories` option, however many it names."""
    return tuple(dict.fromkeys(str(each) for each in _items(categories) if each not in (None, "")))


def _parts(text: str) -> list[str]:
    return text.replace(",", " ").split()


def option(kind: Kind, label: str, help: str, **details: Any) -> Any:
    """A dataclass field that carries its declaration; `details` are fields of `Option`."""
    declaration = Option(kind, label, help, **details)
    return field(default=declaration.default, metadata={"option": declaration})


@cache
def declared(options_type: Any) -> tuple[Option, ...]:
    """The declarations of an options class: the plain ones first, then each fold's."""
    found = [replace(each.metadata["option"], name=each.name) for each in fields(options_type)]
    groups = list(dict.fromkeys(["", *(each.group for each in found)]))
    return tuple(sorted(found, key=lambda each: groups.index(each.group)))


def build(options_type: type[Declared], values: Mapping[str, Any]) -> Declared:
    """Validated options from raw values. Those left out take their defaults."""
    known = {each.name: each for each in declared(cast(Any, options_type))}
    for name in values.keys() - known.keys():
        raise InputError(f"This analysis has no option “{name}”.")
    return options_type(**{name: known[name].parse(value) for name, value in values.items()})
