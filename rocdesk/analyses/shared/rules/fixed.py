"""Cut-offs of several markers that were fixed in advance."""

from collections.abc import Sequence
from typing import Any

from rocdesk.analyses.shared.by_name import by_name
from rocdesk.data.table.named_values import score_of
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.options import Option, option

_NUMBER = Option("number", "A fixed cut-off", "", name="cutoff")


def fixed_cutoffs_option(group: str = "") -> Any:
    return option(
        "texts",
        "Fixed cut-offs",
        "Cut-offs that were fixed before seeing these data, such as “s100b=0.2; wfns=4”. With one "
        "marker, the value alone will do.",
        default=(),
        unset="none",
        group=group,
    )


def fixed_cutoffs(table: Table, names: Sequence[str], texts: Sequence[str]) -> dict[str, float]:
    for text in texts:
        name, _, value = (part.strip() for part in text.rpartition("="))
        if name.endswith(("<", ">")) or (not name and any(sign in value for sign in "<>≤≥")):
            raise InputError(
                f"Write the cut-off “{text}” (--cutoff) as a marker, =, and a value. The marker's "
                "direction says which side of it is positive."
            )
    fixed = {}
    for name, value in by_name(texts, names, "fixed cut-off (--cutoff)", "marker", False).items():
        column = table.whole_column(name)
        fixed[name] = score_of(column, value) if column.kind == "ordered" else _NUMBER.parse(value)
    return fixed
