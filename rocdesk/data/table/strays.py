"""Text that does not fit a column's type, and what the column's settings can offer for it."""

from dataclasses import dataclass, replace

from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.remedies import holds_ratings
from rocdesk.data.text.numbers import parse_limit

MOST_LEVELS = 200


def stray_text(column: Column) -> str:
    """A sentence on the text that does not fit the column's type, if it has any."""
    rows = column.strays
    if not rows.size:
        return ""
    shown = [f"“{column.text(row)}” in row {row + 1:,}" for row in rows[:3]]
    more = f" and {rows.size - 3:,} more" if rows.size > 3 else ""
    fault = {"continuous": "not a number", "date": "not a date", "ordered": "not in its order"}
    what = "no value" if column.failures.size else f"text that is {fault[column.kind]}"
    return f"{column.name} has {what}: {', '.join(shown)}{more}."


@dataclass(frozen=True)
class Choices:
    """What a column's settings can offer: an order to confirm, and treatments of stray text."""

    levels: list[str]
    has_too_many: bool
    has_limits: bool
    stray_text: str
    stray_words: list[str]
    holds_ratings: bool


def choices(dataset: Dataset, name: str) -> Choices:
    column = dataset.column(name)
    parts = [dataset.column(each).present for each in (name, *dataset.alongside(name))]
    pooled = replace(column, cells=Cells.joined([Cells.of(column.levels), *parts]))
    has_too_many = len(pooled.categories[1]) > MOST_LEVELS
    strays = column.cells.take(column.strays).distinct()[1][:MOST_LEVELS]
    return Choices(
        levels=[] if has_too_many else pooled.ordered_categories(),
        has_too_many=has_too_many,
        has_limits=any(map(parse_limit, pooled.cells.words)),
        stray_text=stray_text(column),
        stray_words=[text for text in map(column.spell, strays) if not parse_limit(text)],
        holds_ratings=holds_ratings(column),
    )
