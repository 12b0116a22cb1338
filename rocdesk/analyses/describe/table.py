"""Table 1 itself."""

from collections.abc import Iterator, Sequence

import numpy as np

from rocdesk.analyses.describe import rounding, text
from rocdesk.analyses.describe.entries import Entry, with_total
from rocdesk.analyses.describe.options import Options
from rocdesk.data.samples.characteristics import Characteristics, Continuous
from rocdesk.models.descriptive.summaries import recorded_decimals
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Cell, Number, Table

KEY = "table-1"
# No format collapses or trims these spaces.
INDENT = "\N{NO-BREAK SPACE}" * 4
_COMPARISONS = {"none": [], "tests": ["p"], "standardised": ["Standardised difference"]}


def _share(count: int, known: int) -> str:
    if not known:
        return formats.ABSENT
    return f"{count:,} ({formats.cell(Number(count / known, 'rate', percent=True))})"


def _comparison(entry: Entry) -> Cell:
    if entry.test:
        p = entry.test.p_value
        return ">0.999" if p > 0.999 else Number(p, "p")
    return formats.ABSENT if entry.difference is None else rounding.rounded(entry.difference, 2)


def _rows(entry: Entry, names_summary: bool, is_compared: bool) -> Iterator[list[Cell]]:
    """The variable's own row, one for each category, and one for any missing values."""
    variable, name = entry.variable, vocabulary.label_and_unit(entry.variable.name)
    cells = [""] * len(entry.known)
    if isinstance(variable, Continuous):
        recorded = recorded_decimals(np.concatenate(variable.groups))
        places = rounding.decimals(entry.summaries, recorded, entry.takes_mean)
        cells = [rounding.summary_text(each, places, entry.takes_mean) for each in entry.summaries]
    if names_summary:
        name += f", {text.summary_name(entry)}"
    yield [name, *cells, *([_comparison(entry)] if is_compared else [])]
    blank, levels = [""] if is_compared else [], set()
    for level, counts in entry.categories():
        levels.add(level.casefold())
        yield [INDENT + level, *map(_share, counts, entry.known), *blank]
    if entry.missing[0]:
        word = "Missing (no value)" if "missing" in levels else "Missing"
        yield [INDENT + word, *(Number(count, "count") for count in entry.missing), *blank]


def table_one(sample: Characteristics, entries: Sequence[Entry], options: Options) -> Table:
    groups = zip(("All", *text.group_names(sample)), with_total(sample.sizes), strict=True)
    compared = _COMPARISONS[options.comparison]
    is_mixed = len({entry.takes_mean for entry in entries if entry.summaries}) > 1
    return Table(
        text.title(sample),
        ["Characteristic", *(f"{name} (n = {size:,})" for name, size in groups), *compared],
        [row for entry in entries for row in _rows(entry, is_mixed, bool(compared))],
        text.table_note(sample, entries, options),
        wide=True,
        is_summary=True,
        key=KEY,
    )
