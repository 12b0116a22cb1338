"""What the user has decided about the manuscript, which `report.manuscript` writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

MOST_BOXES = 12


@dataclass(frozen=True)
class Item:
    """The table or figure `key` of the entry `owner`, an own figure `owner`, or the flow."""

    kind: Literal["table", "figure", "flow"]
    owner: str = ""
    key: str = ""


FLOW = Item("flow")


@dataclass(frozen=True)
class Box:
    """A step of the flow diagram that came before the data, or people who left after one."""

    text: str
    count: int
    is_exclusion: bool = False


@dataclass(frozen=True)
class Manuscript:
    """With no `items`, it holds each analysis's main table and figure."""

    title: str = ""
    items: Sequence[Item] = ()
    boxes: Sequence[Box] = ()
