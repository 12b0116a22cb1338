"""The value of a formula in every row.

A missing input gives a missing value. A row that cannot be computed, for a stray word or the
root of a negative number, is marked `UNDEFINED`, so that it never passes for a missing one.
"""

import functools
import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.formula.constants import as_held, check, constant_of
from rocdesk.data.table.cells import Cells, Flags
from rocdesk.data.table.column import UNDEFINED, Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.text.dates import parse_date
from rocdesk.data.text.formula_syntax import COMPARISONS, Call, Node, Reference, parse
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import InputError


def _round(x: Floats, digits: Floats | float = 0) -> Floats:
    """Halves go away from zero, as in a spreadsheet."""
    scale = 10.0 ** np.trunc(digits)
    return np.copysign(np.floor(np.round(np.abs(x) * scale, 9) + 0.5), x) / scale


# Each has its function, and its fewest and most arguments.
_ARITHMETIC: dict[str, tuple[Callable[..., Floats], int, float]] = {
    "+": (np.add, 2, 2),
    "-": (np.subtract, 2, 2),
    "*": (np.multiply, 2, 2),
    "/": (np.divide, 2, 2),
    "^": (np.power, 2, 2),
    "<": (np.less, 2, 2),
    "<=": (np.less_equal, 2, 2),
    ">": (np.greater, 2, 2),
    ">=": (np.greater_equal, 2, 2),
    "not": (np.logical_not, 1, 1),
    "negate": (np.negative, 1, 1),
    "keep": (np.positive, 1, 1),
    "log": (np.log, 1, 1),
    "ln": (np.log, 1, 1),
    "log10": (np.log10, 1, 1),
    "log2": (np.log2, 1, 1),
    "exp": (np.exp, 1, 1),
    "sqrt": (np.sqrt, 1, 1),
    "abs": (np.abs, 1, 1),
    "floor": (np.floor, 1, 1),
    "round": (_round, 1, 2),
    "min": (lambda *x: functools.reduce(np.minimum, x), 2, math.inf),
    "max": (lambda *x: functools.reduce(np.maximum, x), 2, math.inf),
}
_OTHERS = {"if": (3, 3), "missing": (1, 1), "cut": (2, math.inf), "recode": (3, math.inf)}
FUNCTIONS = [*itertools.dropwhile("log".__ne__, _ARITHMETIC), *_OTHERS]


@dataclass(frozen=True)
class _Value:
    column: Column
    undefined: Flags

    @property
    def cells(self) -> Cells:
        return self.column.measured if self.column.is_numeric else self.column.present

    @functools.cached_property
    def measured(self) -> Cells:
        """Labelled categories count as their codes, even without an order."""
        column = self.column
        if column.kind == "category" and column.labels:
            return column.labels.coded(column.present)
        return column.measured

    @property
    def numbers(self) -> Floats:
        return self.measured.numbers

    @property
    def unusable(self) -> Flags:
        """Where it has no numeric meaning, and is not simply missing."""
        cells = self.measured
        return self.undefined | (cells.codes > 0) if cells.has_words else self.undefined


def _of_numbers(numbers: Floats, undefined: Flags, kind: str = "continuous") -> _Value:
    return _Value(Column("", Cells.of_numbers(numbers), kind), undefined)


def _arithmetic(name: str, values: list[_Value]) -> _Value:
    inputs = [value.numbers for value in values]
    absent = functools.reduce(np.logical_or, map(np.isnan, inputs))
    outcome = np.where(absent, np.nan, _ARITHMETIC[name][0](*inputs))
    undefined = functools.reduce(np.logical_or, [value.unusable for value in values])
    dated = [value.column.kind == "date" for value in values]
    is_date = {"+": sum(dated) == 1, "-": dated == [True, False]}.get(name, False)
    is_date |= name in ("min", "max") and all(dated)
    undefined = undefined | (np.isnan(outcome) & ~absent)
    return _of_numbers(outcome, undefined, "date" if is_date else "continuous")


def _codes(column: Column) -> Cells:
    return column.measured if column.is_numeric else column.labels.coded(column.present)


def _are_compared_as_codes(left: Column, right: Column) -> bool:
    """A labelled column is, with numbers or with a column that shares none of its labels."""
    if left.labels and right.labels:
        return not any(left.labels.is_label(label) for label, _ in right.codes)
    return bool((left.labels and right.is_numeric) or (right.labels and left.is_numeric))


def _same(left: Column, right: Column) -> Flags:
    if left.is_numeric and right.is_numeric:
        return left.numbers == right.numbers
    if _are_compared_as_codes(left, right):
        return _codes(left).numbers == _codes(right).numbers
    known: dict[str, int] = {}
    first, second = (
        np.array([*(known.setdefault(category_key(name), len(known)) for name in names), -1])[index]
        for index, names in (left.categories, right.categories)
    )
    return (first == second) & (first >= 0)


def _equality(name: str, left: _Value, right: _Value) -> _Value:
    known = left.cells.filled & right.cells.filled
    outcome = np.where(known, _same(left.column, right.column) == (name == "="), np.nan)
    return _of_numbers(outcome, left.undefined | right.undefined)


def _logic(name: str, left: _Value, right: _Value) -> _Value:
    """One false side settles "and", and one true side "or", whatever the other is."""
    verdict = float(name == "or")
    sides = [np.where(v.unusable, np.nan, np.sign(np.abs(v.numbers))) for v in (left, right)]
    settled = (sides[0] == verdict) | (sides[1] == verdict)
    outcome = np.where(settled, verdict, np.where(np.isnan(sum(sides)), np.nan, 1 - verdict))
    return _of_numbers(outcome, (left.unusable | right.unusable) & ~settled)


def _without_labels(value: _Value) -> _Value:
    if not value.column.labels:
        return value
    return _Value(Column("", _codes(value.column)), value.undefined)


def _chosen(choices: list[tuple[Flags, _Value]], undefined: Flags) -> _Value:
    """In each row, the first value whose flag is set. Beside numbers, labels give their codes."""
    if any(value.column.kind == "continuous" and value.cells.filled.any() for _, value in choices):
        choices = [(flags, _without_labels(value)) for flags, value in choices]
    cells, failed = Cells.blank(len(undefined)), np.zeros(len(undefined), bool)
    for flags, value in reversed(choices):
        cells = cells.put(flags, value.cells.part(flags))
        failed = np.where(flags, value.undefined, failed)
    cells = cells.compact()
    kinds = {value.column.kind for _, value in choices if value.column.cells.filled.any()}
    if kinds == {"date"}:
        kind = "date"
    else:
        kind = "category" if cells.has_words and kinds - {"continuous", "date"} else "continuous"
    return _Value(Column("", cells, kind), undefined | failed)


def _recode(source: _Value, *rest: _Value) -> _Value:
    pairs = zip(rest[::2], rest[1::2], strict=False)
    choices = [(_same(source.column, old.column), new) for old, new in pairs]
    others = (source.column.present.filled, rest[-1] if len(rest) % 2 else source)
    return _chosen([*choices, others], source.undefined)


def _cut(source: _Value, *bounds: _Value) -> _Value:
    edges = [float(bound.column.numbers[0]) for bound in bounds if len(bound.undefined)]
    varies = any((b.column.numbers != e).any() for b, e in zip(bounds, edges, strict=False))
    if varies or sorted(set(edges)) != edges:
        raise InputError("cut needs fixed numbers in rising order, as in cut(age, 40, 60).")
    if not edges:
        return source
    texts = [source.column.spell(edge) for edge in edges]
    between = [f"{low} to <{high}" for low, high in itertools.pairwise(texts)]
    levels = (f"under {texts[0]}", *between, f"{texts[-1]} and over")
    numbers = source.numbers
    index = np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers, side="right"))
    return _Value(
        Column("", Cells.of(levels).take(index), "ordered", levels=levels), source.unusable
    )


def _constant(node: float | str, rows: int) -> _Value:
    days = parse_date(node) if isinstance(node, str) else None
    kind = "date" if days is not None else "category" if isinstance(node, str) else "continuous"
    cells = Cells.of([node if days is None else days]).take(np.zeros(rows, np.int64))
    return _Value(Column("", cells, kind), np.zeros(rows, bool))


def _compared_places(call: Call) -> list[tuple[int, int]]:
    """The place of each argument that is compared with another, and the place of that one."""
    if call.name == "recode":
        return [(place, 0) for place in range(1, len(call.arguments) - 1, 2)]
    return [(0, 1), (1, 0)] if call.name in COMPARISONS else []


def _call(call: Call, dataset: Dataset, is_new: bool) -> _Value:
    name = call.name
    counts = _ARITHMETIC[name][1:] if name in _ARITHMETIC else _OTHERS.get(name, (2, 2))
    if name not in (*_ARITHMETIC, *_OTHERS, *COMPARISONS, "and", "or"):
        raise InputError(f"There is no function “{name}”. There are {', '.join(FUNCTIONS)}.")
    if not counts[0] <= len(call.arguments) <= counts[1]:
        amount = "few" if len(call.arguments) < counts[0] else "many"
        raise InputError(f"{name} is given too {amount} values. Write decimals with a point.")
    values = [_value(node, dataset, is_new) for node in call.arguments]
    if name in COMPARISONS and (values[0].column.kind == "date") != (
        values[1].column.kind == "date"
    ):
        raise InputError('Compare a date with a date, in quotation marks: "2024-12-31".')
    comparison = "=" if name == "recode" else name
    for place, other in _compared_places(call):
        constant, column = constant_of(call.arguments[place]), values[other].column
        if constant is None or constant_of(call.arguments[other]) is not None:
            continue
        if is_new:
            check(constant, column, comparison)
        values[place] = _constant(as_held(constant, column, comparison), len(dataset))
    match name:
        case "=" | "<>":
            return _equality(name, *values)
        case "and" | "or":
            return _logic(name, *values)
        case "missing":
            return _of_numbers(1.0 - values[0].cells.filled, values[0].undefined)
        case "if":
            test = values[0].numbers
            branches = [(np.abs(test) > 0, values[1]), (test == 0, values[2])]
            return _chosen(branches, values[0].unusable)
        case "recode":
            return _recode(*values)
        case "cut":
            return _cut(*values)
    return _arithmetic(name, values)


def _value(node: Node, dataset: Dataset, is_new: bool) -> _Value:
    if isinstance(node, Call):
        return _call(node, dataset, is_new)
    if isinstance(node, Reference):
        column = dataset.column(node.name)
        undefined = np.zeros(len(dataset), bool)
        undefined[column.failures] = True
        return _Value(column, undefined)
    return _constant(node, len(dataset))


def evaluate(formula: str, dataset: Dataset, is_new: bool = True) -> Column:
    """An unnamed column of the outcome.

    A formula that `is_new` may compare a column only with values that it can hold. An older one
    is not held to that, or deleting a category's last row would be refused.
    """
    with np.errstate(all="ignore"):
        value = _value(parse(formula), dataset, is_new)
    column, cells = value.column, value.cells
    if value.undefined.any():
        cells = cells.put(value.undefined, Cells.of([UNDEFINED]))
    return Column("", cells, column.kind, levels=column.levels, formula=formula, codes=column.codes)
