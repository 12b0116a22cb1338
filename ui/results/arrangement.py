"""Which parts of a result are on show, and where each goes in the page's grid."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from rocdesk.analyses.registry import ANALYSES
from rocdesk.project.stored_results import explored
from rocdesk.results.editing import Edits, dressed, explorer_tag
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Explorer, NewColumn, Note, Result, Section, Table
from ui.common.block_views import (
    Heading,
    HeadingView,
    HeadlineView,
    NewColumnView,
    NoteView,
    TableView,
    WarningView,
)
from ui.figures.view import FigureView
from ui.results.explorer import ExplorerView, Exploring
from ui.results.sheet import SheetView

_NARROW_TABLE_COLUMNS = 4


class Part(NamedTuple):
    view: type
    content: object
    wide: bool = True


class Place(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int


def part_of(block: Block) -> Part:
    match block:
        case NewColumn():
            return Part(NewColumnView, block)
        case Figure():
            return Part(FigureView, block, wide=False)
        case Table() if block.sheet:
            return Part(SheetView, block)
        case Table():
            return Part(TableView, block, block.wide or len(block.columns) > _NARROW_TABLE_COLUMNS)
        case _:
            return Part(NoteView, block, not (isinstance(block, Note) and block.is_offer))


def answering(result: Result) -> set[str]:
    """The titles of the sections that hold the answer, and so start unfolded.

    They are each group's first ones, until there has been a table and a figure, and any with what
    a manuscript takes unasked.
    """
    titles, main = set(), ANALYSES[result.analysis].main
    seen: dict[str, set[type]] = {}
    for section in result.sections:
        kinds = seen.setdefault(section.group, set())
        keys = [x.key or x.title for x in section.blocks if isinstance(x, Table | Figure)]
        if not ({Table, Figure} <= kinds or Explorer in kinds) or {*keys} & {*main}:
            titles.add(section.title)
        kinds.update(map(type, section.blocks))
    return titles


def _section_parts(result: Result, section: Section, edits: Mapping[str, Edits]) -> Iterator[Part]:
    for block in dressed(section.blocks, edits):
        if not isinstance(block, Explorer):
            yield part_of(block)
        elif ANALYSES[result.analysis].explore:
            tag = explorer_tag(result, section)
            yield Part(ExplorerView, Exploring(block, partial(explored, result), edits, tag))


def parts_of(
    result: Result, edits: Mapping[str, Edits], unfolded: set[str], columns: int
) -> list[Part]:
    """The first section needs no heading, unless it may be one group's.

    The headline goes beside a lone first figure.
    """
    headline, warnings = Part(HeadlineView, result), [Part(WarningView, x) for x in result.warnings]
    parts: list[Part] = []
    for place, section in enumerate(result.sections):
        has_heading = place > 0 or any(each.group for each in result.sections)
        is_open = section.title in unfolded or not has_heading
        if has_heading:
            parts.append(Part(HeadingView, Heading(section, is_open)))
        if is_open:
            parts += _section_parts(result, section, edits)
    if (
        columns > 1
        and parts
        and parts[0].view is FigureView
        and (parts[1:2] and parts[1].view is not FigureView)
    ):
        return [*warnings, parts[0], headline._replace(wide=False), *parts[1:]]
    return [headline, *warnings, *parts]


def _is_beside(part: Part) -> bool:
    return not part.wide and part.view is not FigureView


def places_of(parts: Sequence[Part], columns: int) -> list[Place]:
    """Narrow parts go in pairs. Those that follow a figure on the left are stacked beside it."""
    places: list[Place] = []
    row = 0
    while len(places) < len(parts):
        part, *later = parts[len(places) :]
        beside = len(list(takewhile(_is_beside, later))) if part.view is FigureView else 0
        if columns == 1 or part.wide or part.view is NoteView:
            places.append(Place(row, 0, 1, columns))
        elif beside:
            # One more row takes the height that they leave over.
            places.append(Place(row, 0, beside + 1, 1))
            places += [Place(row + step, 1, 1, 1) for step in range(beside)]
            row += beside
        elif later and not later[0].wide:
            places += [Place(row, 0, 1, 1), Place(row, 1, 1, 1)]
        else:
            places.append(Place(row, 0, 1, 1 if part.view is FigureView else columns))
        row += 1
    return places
