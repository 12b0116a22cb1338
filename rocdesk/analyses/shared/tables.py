"""Tables of estimates, and long tables that scroll and sort."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress

import numpy as np

from rocdesk.analyses.framework import interval_methods
from rocdesk.arrays import evenly_spaced
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Estimate, Interval, Number, SheetColumn, Style, Table

# A longer table is printed as an excerpt.
MOST_PRINTED = 1000
_EXCERPT_ROWS = 100


def interval_columns(
    estimates: Collection[Estimate], cells: Sequence[Cell] = (), of: str = ""
) -> dict[str, Sequence[Cell]]:
    """The heading names the kind of interval, or a further column does if there are both kinds.

    Without `cells`, the limits are proportions. `of` ends the heading.
    """
    cells = cells or [Interval(each.lower, each.upper) for each in estimates]
    kinds = [
        "" if formats.cell(cell) == formats.ABSENT else each.interval
        for each, cell in zip(estimates, cells, strict=True)
    ]
    first = [*compress(estimates, kinds), *estimates][0]
    if {*kinds} <= {"", first.interval}:
        return {formats.interval_name(first) + of: cells}
    return {f"{formats.percent(first.level)} interval{of}": cells, "Kind": kinds}


def rate_limits(estimates: Iterable[Estimate]) -> list[Cell]:
    """The `cells` of `interval_columns`, for rates."""
    return [Interval(each.lower, each.upper, "rate") for each in estimates]


def p_column(estimates: Collection[Estimate]) -> dict[str, Sequence[Cell]]:
    """Nothing, if none of them has a test."""
    if all(each.p_value is None for each in estimates):
        return {}
    return {"p": [Number(each.p_value, "p") for each in estimates]}


def by_label(estimates: Mapping[str, Estimate]) -> dict[str, Estimate]:
    return {each.label: each for each in estimates.values()}


def estimates_table(
    rows: Mapping[str, Estimate],
    note: str,
    title: str = "Area under the curve",
    styles: Mapping[str, Style] | None = None,
    key: str = "",
) -> Table:
    """Proportions need no style. A title that holds a name or a number needs a `key`."""
    estimates = rows.values()
    styled = [(each, (styles or {}).get(name, "proportion")) for name, each in rows.items()]
    limits = [Interval(each.lower, each.upper, style) for each, style in styled]
    columns: dict[str, Sequence[Cell]] = {
        "": list(rows),
        "Estimate": [Number(each.estimate, style) for each, style in styled],
        **interval_columns(estimates, limits),
        **p_column(estimates),
    }
    return by_columns(title, columns, with_methods(note, estimates), key)


def with_methods(note: str, estimates: Iterable[Estimate]) -> str:
    """A table's note, ending in the names of its intervals."""
    return f"{note} {interval_methods.note(estimates)}".strip()


def by_columns(
    title: str, columns: Mapping[str, Sequence[Cell]], note: str, key: str = ""
) -> Table:
    return Table(title, list(columns), list(zip(*columns.values(), strict=True)), note, key=key)


def long_table(
    title: str,
    columns: Sequence[tuple[str, SheetColumn]],
    note: str,
    ranked: bool = False,
    key: str = "",
) -> Table:
    """An excerpt has the first rows if they are `ranked`, and otherwise evenly spaced ones."""
    names, sheet = zip(*columns, strict=True)
    size = len(sheet[0])
    shown = size if size <= MOST_PRINTED else _EXCERPT_ROWS
    picks = np.arange(shown) if ranked else evenly_spaced(size, shown)
    rows = [[formats.column_cell(column, row) for column in sheet] for row in picks.tolist()]
    if shown < size:
        which = f"the first {shown:,}" if ranked else f"{shown:,} evenly spaced ones"
        note += f" Of all {size:,} entries, printed output has {which}."
    return Table(title, names, rows, note, sheet, key=key)
