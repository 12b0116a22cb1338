"""What is left of a result's sections on paper, where nothing can be dragged or clicked."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rocdesk.results import formats
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Explorer, Note, Result, Selector, Slider, Table

Printed = Figure | Table | Note


def _qualified(block: Printed, words: str) -> Printed:
    if isinstance(block, Note) or not words:
        return block
    return replace(block, title=f"{block.title} ({words})" if block.title else words)


def _printed(blocks: Iterable[Block]) -> Iterator[Printed]:
    """Explorers at their stored values, and nothing that is only an offer to do more."""
    for block in blocks:
        match block:
            case Explorer():
                values = [
                    f"{c.name} = {c.value if isinstance(c, Selector) else formats.exact(c.value)}"
                    for c in block.controls
                    if isinstance(c, Slider | Selector)
                ]
                # The controls of a projection only turn it.
                is_projection = any(isinstance(b, Figure) and b.x.hidden for b in block.blocks)
                at = "" if is_projection else ", ".join(values)
                for each in _printed(block.blocks):
                    if at and isinstance(each, Note):
                        each = Note(f"For {at}: {each.text}")
                    yield _qualified(each, at)
            case Note(is_offer=True):
                pass
            case Figure() | Table() | Note():
                yield block


def printed_sections(result: Result) -> Iterator[tuple[str, list[Printed]]]:
    """In a split analysis, each caption names its group."""
    for section in result.sections:
        yield section.title, [_qualified(x, section.group) for x in _printed(section.blocks)]
