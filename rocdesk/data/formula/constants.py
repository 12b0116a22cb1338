"""The constants that a formula compares a column with: labels, codes and places in an order."""

from dataclasses import replace

from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.named_values import no_such_value, possible_values, score_of
from rocdesk.data.text.dates import parse_date
from rocdesk.data.text.formula_syntax import Call, Node, Reference, quoted
from rocdesk.data.text.numbers import category_key, plain_number
from rocdesk.errors import InputError
from rocdesk.results.formats import exact


def constant_of(node: Node) -> float | str | None:
    """The parser takes a negative number for a call."""
    match node:
        case Call("negate", (float(number),)):
            return -number
        case Call() | Reference():
            return None
    return node


def _text(constant: float | str) -> str:
    return constant if isinstance(constant, str) else exact(constant)


def as_held(constant: float | str, column: Column, comparison: str) -> float | str:
    """The constant as the column holds it: a label for "=" and "<>", and otherwise a number."""
    text = _text(constant)
    if not column.is_numeric and comparison in ("=", "<>"):
        return column.labels.label_of(text) if column.labels else constant
    if column.kind == "ordered" and column.levels:
        try:
            return score_of(column, text)
        except InputError:  # `check` refuses it in a new formula
            return constant
    code = column.labels.code_of(text)
    is_measurement = column.is_numeric and not isinstance(constant, str)
    return constant if code is None or is_measurement or not column.labels else code


def check(constant: float | str, column: Column, comparison: str) -> None:
    """Refuses a constant that the column cannot hold, or that could mean two of its values."""
    text, name = _text(constant), quoted(column.name or "x")
    is_bare_number = not isinstance(constant, str)
    if is_bare_number and not column.is_numeric and (rival := column.labels.rival(text)):
        raise InputError(
            f"In the column “{column.name}”, {text} is a label, but also the code of “{rival}”. "
            f'Write the label that you mean in quotation marks: "{text}" or "{rival}".'
        )
    is_missing_code = replace(column, cells=Cells.of([constant])).coded_missing[0]
    if not text or (is_missing_code and comparison == "="):
        raise InputError(
            f"“{text}” counts as missing, and a missing value equals nothing. "
            f"Write missing({name}) to find such rows."
        )
    if is_missing_code or not column.cells.filled.any():
        return
    if column.is_numeric:
        _check_for_numbers(text, column)
    else:
        _check_for_categories(text, column, comparison)


def _check_for_categories(text: str, column: Column, comparison: str) -> None:
    is_known = category_key(column.labels.label_of(text)) in map(
        category_key, possible_values(column)
    )
    if comparison in ("=", "<>"):
        if not is_known:
            raise no_such_value(column, text)
    elif column.kind == "ordered" and column.levels:
        score_of(column, text)
    elif column.labels.code_of(text) is None:
        if not is_known:
            raise no_such_value(column, text)
        raise InputError(
            f"“{text}” is neither above nor below other categories until its column is Ordered, "
            "under Data > Column settings (--category-order). Or compare with = or <>."
        )


def _check_for_numbers(text: str, column: Column) -> None:
    is_stray = category_key(text) in map(category_key, column.present.words)
    is_numeral = plain_number(text) is not None or parse_date(text) is not None
    if not (is_stray or is_numeral or column.labels.is_label(text)):
        owner = f"The column “{column.name}”" if column.name else "What it is compared with"
        held = "dates" if column.kind == "date" else "numbers"
        raise InputError(f"{owner} holds {held}, and has no value “{text}”.")
