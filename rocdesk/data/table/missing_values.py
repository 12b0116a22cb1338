"""Says what the missing values were, once they cost an analysis many of its rows."""

from collections.abc import Sequence

import numpy as np

from rocdesk.data.table.cells import Flags
from rocdesk.data.table.column import Column
from rocdesk.data.text.lists import series, shortened
from rocdesk.results.formats import counted

_NOTABLE_SHARE = 0.1
_MOST_COLUMNS, _MOST_VALUES = 5, 8


def _is_missing(column: Column) -> Flags:
    return ~(column.measured if column.is_numeric else column.present).filled


def _sentence(column: Column, missing: Flags) -> str:
    index, contents = column.cells.part(missing).distinct()
    empty, *counts = np.bincount(index + 1, minlength=len(contents) + 1).tolist()
    texts = [column.labels.caption(column.spell(content)) for content in contents]
    commonest = sorted(zip(texts, counts, strict=True), key=lambda pair: (-pair[1], pair[0]))
    values = [f"“{text}” ({count:,})" for text, count in commonest]
    if empty:
        spellings = series(["empty", *(f"“{word}”" for word in column.emptied)], "or")
        values.insert(0, f"{spellings} ({empty:,})")
    return (
        f"The variable “{column.name}” was missing in {int(missing.sum()):,} of "
        f"{counted(missing.size, 'row')}: {shortened(values, _MOST_VALUES)}."
    )


def missing_remarks(used: Sequence[Column], inputs: Sequence[Column] = ()) -> list[str]:
    """A sentence on each column with gaps, if more than a tenth of the rows lack a `used` one.

    `inputs` are the columns that those are computed from.
    """
    gaps = [(column, _is_missing(column)) for column in used]
    if not gaps or np.any([missing for _, missing in gaps], axis=0).mean() <= _NOTABLE_SHARE:
        return []
    gaps += [(column, _is_missing(column)) for column in inputs]
    gaps = sorted((gap for gap in gaps if gap[1].any()), key=lambda gap: -gap[1].sum())
    remarks = [_sentence(*gap) for gap in gaps[:_MOST_COLUMNS]]
    if others := len(gaps[_MOST_COLUMNS:]):
        remarks.append(f"Values were also missing in {counted(others, 'other variable')}.")
    return remarks
