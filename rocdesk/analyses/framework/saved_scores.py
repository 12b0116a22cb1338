"""Guards against judging a saved score in the subjects to whom it was fitted."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from rocdesk.data.table.table import Table
from rocdesk.data.text.formula_syntax import inputs_of
from rocdesk.errors import InputError
from rocdesk.results import vocabulary
from rocdesk.results.tree import Note


def _inputs(table: Table, name: str) -> Sequence[str]:
    fitted = table.fitted.get(name)
    names = fitted.inputs if fitted else inputs_of(table.whole_column(name).formula)
    return list(filter(table.has, names))


def _behind(table: Table, name: str) -> list[str]:
    """The column, and all that it is computed from."""
    names = [name]
    for each in names:
        names += [new for new in dict.fromkeys(_inputs(table, each)) if new not in names]
    return names


def _fitted_to(table: Table, name: str) -> int:
    """How many of the table's subjects shaped that column."""
    rows = [table.fitted[each].rows for each in _behind(table, name) if each in table.fitted]
    if not rows:
        return 0
    return int(np.isin(table.rows(np.arange(len(table))), np.concatenate(rows)).sum())


def warnings(table: Table, names: Sequence[str]) -> Iterator[Note]:
    for name in names if table.fitted else ():
        if count := _fitted_to(table, name):
            who = "these same subjects" if count == len(table) else f"{count:,} of these subjects"
            yield Note(
                f"{vocabulary.label(name)} comes from a score that was fitted to {who}, so it "
                "does better here than it will in new ones."
            )


def refuse_nested(table: Table, markers: Sequence[str]) -> None:
    """Tests of a difference in AUC do not hold for nested fits (Demler et al., 2012)."""
    if not table.fitted:
        return
    roots = {x: {root for root in _behind(table, x) if not _inputs(table, root)} for x in markers}
    for larger, smaller in itertools.permutations(markers, 2):
        if roots[smaller] <= roots[larger] and _fitted_to(table, larger):
            raise InputError(
                f"“{larger}” is a score that was fitted to these subjects, and it includes all "
                f"that “{smaller}” is made of. A test of their AUCs would be wrong. Ask “Does the "
                "marker add anything?” (added-value), or compare them in a subset (--subset) "
                "that the score was not fitted to."
            )
