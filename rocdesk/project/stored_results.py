"""What must hold of a result from a file, beyond its types, before it is drawn or exported."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.registry import ANALYSES
from rocdesk.errors import InputError
from rocdesk.project.entry import Entry
from rocdesk.results import figures, tree, vocabulary
from rocdesk.results.editing import ACCEPTS
from rocdesk.results.plain import as_json, json_content

# What unusable content raises when it is put to use.
_UNUSABLE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, InputError)
# Qt holds a slider's position in 32 bits.
_MOST_STEPS = 2**31 - 1
_NOT_REDRAWN = tree.Note(
    "This part cannot be redrawn from the stored result, which may be damaged. "
    "Run the analysis again."
)


class Malformed(ValueError):
    """Its message names the part of the result, such as "a figure"."""


def _require(holds: object, part: str) -> None:
    if not holds:
        raise Malformed(part)


def _are_numbers(*arrays: np.ndarray | None, dimensions: int = 1) -> bool:
    """Those that are given hold numbers, and have one shape."""
    given = [each for each in arrays if each is not None]
    return all(
        each.dtype.kind in "iuf" and each.ndim == dimensions and each.shape == given[0].shape
        for each in given
    )


def _is_index(value: object, count: int) -> bool:
    return isinstance(value, int) and 0 <= value < count


def _is_mark(mark: figures.Mark) -> bool:
    if not isinstance(getattr(mark, "style", 0), int):
        return False
    match mark:
        case figures.Line():
            return (
                _are_numbers(mark.x, mark.y)
                and _are_numbers(mark.cutoffs, dimensions=2)
                and (mark.cutoffs is None or mark.cutoffs.shape == (mark.x.size, 2))
            )
        case figures.Band():
            return _are_numbers(mark.x, mark.lower, mark.upper)
        case figures.Points():
            return _are_numbers(mark.x, mark.y)
        case figures.Bars():
            are_numbers = _are_numbers(mark.edges) and _are_numbers(mark.heights)
            return are_numbers and mark.edges.size == mark.heights.size + 1
        case figures.Rug():
            return _are_numbers(mark.x)
        case figures.Handle():
            return _are_numbers(mark.x, mark.y) and _is_index(mark.index, mark.x.size)
        case figures.Facets():
            return (
                _are_numbers(mark.x, mark.y, dimensions=2)
                and _are_numbers(mark.shades)
                and mark.shades.size == len(mark.x)
            )
        case figures.Text():
            return math.isfinite(mark.angle)


def _is_axis(axis: figures.Axis) -> bool:
    """Limits that are equal or not finite will do: the marks then decide, as in `geometry`."""
    is_pair = isinstance(axis.limits, list | tuple) and len(axis.limits) == 2
    return (axis.limits is None or is_pair) and isinstance(axis.categories, list | tuple)


def _is_figure(figure: figures.Figure) -> bool:
    look = vars(figure.look)
    return (
        all(map(_is_mark, figure.marks))
        and all(map(_is_axis, (figure.x, figure.y)))
        and all(ACCEPTS[name](look[name]) for name in look.keys() & ACCEPTS.keys())
    )


def _is_table(table: tree.Table) -> bool:
    return (
        len(table.columns) > 0
        and all(len(row) == len(table.columns) for row in table.rows)
        and all(
            x.digits in range(2, 5)
            for x in chain(*table.rows, table.sheet)
            if isinstance(x, tree.Notated)
        )
        and len(table.sheet) in (0, len(table.columns))
        and all(_are_numbers(each.values, each.upper, each.looser) for each in table.sheet)
        and len({len(each) for each in table.sheet}) <= 1
    )


def _is_control(control: tree.Slider | tree.Selector | tree.Stepper) -> bool:
    match control:
        case tree.Slider():
            width = control.high - control.low
            return 0 < width < math.inf and control.low <= control.value <= control.high
        case tree.Selector():
            return control.value in control.choices
        case tree.Stepper():
            return _is_index(control.count, _MOST_STEPS) and _is_index(control.value, control.count)


def _is_offer(offer: tree.NewColumn, rows: float) -> bool:
    return (
        _are_numbers(offer.rows, offer.values)
        and offer.rows.dtype.kind in "iu"
        and bool(offer.name and ((offer.rows >= 0) & (offer.rows < rows)).all())
    )


def _check_blocks(blocks: Iterable[tree.Block], rows: float = math.inf) -> None:
    for block in blocks:
        match block:
            case figures.Figure():
                _require(_is_figure(block), "a figure")
            case tree.Table():
                _require(_is_table(block), "a table")
            case tree.NewColumn():
                _require(_is_offer(block, rows), "a column to save")
            case tree.Explorer():
                _require(all(map(_is_control, block.controls)), "a control")
                _check_blocks(block.blocks)


def names_columns(analysis: Analysis, values: Mapping[str, Any]) -> bool:
    """Whether all that the options give for columns is text."""
    return all(isinstance(name, str) for name in analysis.columns(values))


def check_result(entry: Entry, result: tree.Result, rows: int) -> None:
    """Raises `Malformed`. `rows` are those that the entry's dataset now has."""
    _require(result.analysis == entry.analysis.name, "the name of its analysis")
    _require(not result.headline or result.headline in result.estimates, "the headline")
    _require(all(map(_are_numbers, result.draws.values())), "the posterior draws")
    _require(result.vocabulary.digits in range(2, 5), "its digits")
    _require(all(isinstance(count, int) for count in result.n.values()), "a count")
    for section in result.sections:
        _check_blocks(section.blocks, rows if entry.is_fresh else math.inf)
    try:
        as_json(json_content(result))
        for option in entry.analysis.settings:
            option.show(result.options.get(option.name))
        _require(names_columns(entry.analysis, result.options), "its options")
    except _UNUSABLE:
        raise Malformed("its options or details") from None


def explored(
    result: tree.Result, state: Mapping[str, Any], values: Mapping[str, Any]
) -> Sequence[figures.Figure | tree.Table | tree.Note]:
    """An explorer's blocks at its controls' values.

    Only its analysis can tell whether a stored state is sound, and it does so by using it. That
    may need compiled kernels, which opening a project must not wait for.
    """
    explore = ANALYSES[result.analysis].explore
    try:
        with vocabulary.using(result.vocabulary):
            blocks = explore(state, values) if explore else []
        _check_blocks(blocks)
    except _UNUSABLE:
        return [_NOT_REDRAWN]
    return blocks
