"""The results of a yes/no test, read from a column."""

from dataclasses import dataclass

import numpy as np

from rocdesk.arrays import Integers
from rocdesk.data.samples.coding import completed, plain_positive
from rocdesk.data.table.named_values import listed_values, no_such_value
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import series
from rocdesk.data.text.numbers import category_key
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import Categories, as_tuple
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted

MISSING, NEGATIVE, POSITIVE, INDETERMINATE = -1, 0, 1, 2


@dataclass(frozen=True)
class Verdicts:
    """`rule` says who is positive, such as "Culture = growth". `unclear` are indeterminate."""

    name: str
    rule: str
    codes: Integers
    unclear: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return vocabulary.label(self.name)

    def describe(self) -> str:
        unclear = f" Indeterminate: {series(self.unclear, 'or')}." if self.unclear else ""
        return f"Positive if {self.rule}.{unclear}"


def read_verdicts(
    table: Table, name: str, positive: str | None, remedy: str, indeterminate: Categories = None
) -> Verdicts:
    """`remedy` is for a column of more than two values. All subjects may have the same."""
    codes, names = table.categories(name)
    column = table.whole_column(name)

    def key_of(text: str) -> str:
        return category_key(column.labels.label_of(text))

    unclear = set(map(key_of, as_tuple(indeterminate)))
    clear = [each for each in names if category_key(each) not in unclear]
    if not 1 <= len(clear) <= 2:
        values = f" ({listed_values(column, clear)})" if clear else ""
        raise InputError(
            f"“{name}” has {counted(len(clear), 'different value')}{values}, but a yes/no test has "
            f"two. {remedy if clear else 'Pick another column.'}",
            column=name,
        )
    if len(clear) == 1:
        others = [each for each in column.categories[1] if category_key(each) not in unclear]
        clear = others if len(others) == 2 else completed(clear)
    if not (chosen := positive or plain_positive(clear)):
        raise ChoiceNeeded(
            f"“{name}” has the values {listed_values(column, clear)}. Choose the one that is "
            "positive under “Positive result” (--test-positive)."
        )
    by_key = {category_key(each): each for each in clear}
    if key_of(chosen) not in by_key:
        raise InputError(f"Positive result (--test-positive): {no_such_value(column, chosen)}")
    meanings = dict.fromkeys(unclear, INDETERMINATE) | {key_of(chosen): POSITIVE}
    verdicts = np.array([*(meanings.get(category_key(x), NEGATIVE) for x in names), MISSING])
    return Verdicts(
        name,
        f"{vocabulary.label(name)} = {by_key[key_of(chosen)]}",
        verdicts[codes],
        tuple(each for each in names if category_key(each) in unclear),
    )
