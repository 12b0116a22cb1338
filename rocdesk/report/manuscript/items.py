"""The tables and figures that a manuscript can hold, and those that it does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.project.entry import Entry
from rocdesk.project.figures import composed
from rocdesk.project.manuscript import FLOW, Item
from rocdesk.project.model import Project, Source
from rocdesk.report.content.printed import printed_sections
from rocdesk.report.content.provenance import analysed
from rocdesk.report.content.subject_rows import without_subject_tables
from rocdesk.report.manuscript import flow
from rocdesk.results.figures import GUIDE, Figure, Line, Panels
from rocdesk.results.tree import Table

Content = Table | Figure | Panels


@dataclass(frozen=True)
class Exhibit:
    """An item as it now is. One that `is_main` is taken unasked. It describes `subjects` many."""

    item: Item
    content: Content
    is_main: bool = False
    subjects: int | None = None


def _main(blocks: Sequence[Table | Figure], wanted: Sequence[str]) -> list[Table | Figure]:
    """Of one kind: those that the analysis names, or else the first."""
    # In a split result, a figure's key ends in its group.
    named = [x for x in blocks if (x.key.partition("[")[0] or x.title.partition(" (")[0]) in wanted]
    return named or [*blocks[:1]]


def _of_entry(owner: str, entry: Entry) -> Iterator[Exhibit]:
    if not (result := entry.edited_result):
        return
    by_group: dict[str, list[Table | Figure]] = {}
    sizes: dict[int, int | None] = {}
    for section, (title, printed) in zip(result.sections, printed_sections(result), strict=True):
        for block in without_subject_tables(printed):
            if isinstance(block, Table | Figure):
                titled = replace(block, title=block.title or title)
                by_group.setdefault(section.group, []).append(titled)
                sizes[id(titled)] = analysed(section.n or result.n)
    for group, blocks in by_group.items():
        tables: list[Table | Figure] = [each for each in blocks if isinstance(each, Table)]
        figures: list[Table | Figure] = [each for each in blocks if isinstance(each, Figure)]
        main = [*_main(tables, entry.analysis.main), *_main(figures, entry.analysis.main)]
        for block in (*tables, *figures):
            if isinstance(block, Figure):
                item = Item("figure", owner, block.key)
            else:
                item = Item(
                    "table", owner, f"{block.key} {group}".strip() if block.key else block.title
                )
            yield Exhibit(item, block, any(block is each for each in main), sizes[id(block)])


def _curves(content: Content) -> frozenset[bytes]:
    marks = content.marks if isinstance(content, Figure) else ()
    return frozenset(
        np.append(x.x, x.y).tobytes() for x in marks if isinstance(x, Line) and x.style != GUIDE
    )


def on_offer(project: Project) -> list[Exhibit]:
    """In the order of a paper: the flow of subjects, who they were, and then what was found."""
    diagram = flow.diagram(project)
    exhibits = [Exhibit(FLOW, diagram.figure, not diagram.is_lone_box)] if diagram else []
    entries = sorted(project.entries.items(), key=lambda pair: pair[1].analysis.name != "describe")
    drawn: set[frozenset[bytes]] = set()
    for owner, entry in entries:
        for each in _of_entry(owner, entry):
            curves = _curves(each.content) if each.is_main else frozenset()
            # An earlier figure may draw just the same curves.
            exhibits.append(replace(each, is_main=False) if curves and curves in drawn else each)
            drawn.add(curves)
    for owner in project.figures:
        exhibits.append(
            Exhibit(Item("figure", owner), composed.drawn(project, Source(owner)), True)
        )
    return exhibits


def chosen(project: Project, offered: Sequence[Exhibit]) -> list[Exhibit]:
    by_item = {each.item: each for each in offered}
    ticked = [by_item[item] for item in project.manuscript.items if item in by_item]
    return ticked or [each for each in offered if each.is_main]


def lost(project: Project, offered: Sequence[Exhibit]) -> list[Entry]:
    """The analyses that no longer have something that was ticked, or have yet to run."""
    there = {each.item for each in offered}
    owners = [x.owner for x in project.manuscript.items if x not in there]
    if not project.manuscript.items:
        owners = [key for key, x in project.entries.items() if not (x.result or x.is_blank)]
    return [project.entries[key] for key in dict.fromkeys(owners) if key in project.entries]
