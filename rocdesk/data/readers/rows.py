"""What a file's rows stand for: summaries and filtered rows are no subjects, and weights are many.

A row that is left out stays in view, marked as excluded, and a note says why.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocdesk.arrays import Floats
from rocdesk.data.table.cells import Cells, Content, Flags
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.text.lists import listed, shortened
from rocdesk.errors import ImportDoubt
from rocdesk.results.formats import counted, exact

# The first kind of label marks a summary alone. The second could be a subject's initials.
_CENTRE = re.compile(
    r"(\w+ )?(mean|average|avg|median|mittelwert|moyenne|promedio)\b.{0,20}"
    r"|(grand |sub-?)?(totals?|sum|summe|gesamt|media|平均值?|合計|合计)( \(.*\))?:?",
    re.IGNORECASE,
)
_SPREAD = re.compile(
    r"(s\.?d|s\.?e\.?m?|st(an)?d(ard)?\.? ?(d?ev|err).*|stabw|standardabweichung|var(iance)?|cv"
    r"|n|count|number|min(imum)?|max(imum)?|range|iqr|q[13]|.*(percentile|quartile)|.*\bci\b.*"
    r"|p|p.?value|t.?test|auc)[ .:=%]*(\(.*\))?",
    re.IGNORECASE,
)
_MOST_SUMMARIES = 12
_MOST_LABELS = 10_000


def _excluded(dataset: Dataset, flags: Flags, reason: str) -> Dataset:
    if not flags.any():
        return dataset
    rows = (np.flatnonzero(flags) + 1).tolist()
    note = f"Excluded {counted(len(rows), 'row')} ({shortened(rows, 12)}) {reason}."
    return replace(dataset, excluded=dataset.excluded | flags, notes=(*dataset.notes, note))


def _labelled(cells: Cells, pattern: re.Pattern[str]) -> Flags:
    """The rows that have such a label. Among very many words, only the last rows' are tried."""
    codes = range(1, len(cells.words))
    tried = codes if len(codes) < _MOST_LABELS else cells.codes[-_MOST_SUMMARIES:].tolist()
    found = [code for code in tried if pattern.fullmatch(cells.words[code])]
    return np.isin(cells.codes, found) if found else np.zeros(len(cells), bool)


def _runs(flags: Flags) -> list[slice]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return [slice(start, end) for start, end in edges.reshape(-1, 2).tolist()]


def _has_digits(content: Content) -> bool:
    return not isinstance(content, str) or any(map(str.isdigit, content))


def _ends_in_spreads(cells: Cells) -> bool:
    """Whether the last labels are such as SD, or Min and Max, with no mean above them."""
    last = [str(cells[row]).lower() for row in range(max(len(cells) - 2, 0), len(cells))]
    return last[-1] in ("sd", "sem") or all(map(_SPREAD.fullmatch, last))


def _with_own_labels(cells: Cells, run: slice) -> slice:
    """Extends a run to the foot, if only a few labels follow it that are unlike subjects' ids."""
    rest = range(run.stop, len(cells))
    if len(rest) < _MOST_SUMMARIES and run.start and _has_digits(cells[run.start - 1]):
        words = [cells[row] for row in rest]
        if not any(map(_has_digits, words)) and len(set(words)) == len(words):
            return slice(run.start, len(cells))
    return run


def _labelled_summaries(columns: Sequence[Column], place: int) -> Flags:
    """The runs of rows that this column calls Mean, SD and the like."""
    cells, rows = columns[place].cells, len(columns[place].cells)
    found, centres = np.zeros(rows, bool), _labelled(cells, _CENTRE)
    is_lone_foot = not place and np.count_nonzero(cells.codes == cells.codes[-1]) == 1
    centres[-1] |= is_lone_foot and _ends_in_spreads(cells)
    if not centres.any():
        return found
    spreads = _labelled(cells, _SPREAD)
    labels = centres | spreads
    others = cells.codes[~labels & (cells.codes > 0)]
    # Among categories, "average" or "total" may be one more; not so among numbers or names.
    is_margin = columns[place].kind == "continuous" or np.unique(others).size == others.size
    if not (is_margin or is_lone_foot or spreads.any()):
        return found
    # A label to the right of a subject's numbers belongs to a small table beside the data.
    is_beside = np.any([found, *(~np.isnan(each.cells.numbers) for each in columns[:place])], 0)
    has_only_labels = not cells.filled[~labels].any()
    figures = [each.cells for each in columns if each.kind == "continuous"]
    for labelled in _runs(labels):
        run = _with_own_labels(cells, labelled) if is_margin else labelled
        is_foot, words = run.stop == rows, cells.codes[run]
        is_block = spreads[run].any() and np.unique(words).size == words.size
        is_summary = centres[run].any() and (is_margin or is_block or (is_foot and is_lone_foot))
        is_apart = not is_beside[run].any() or (is_foot and (has_only_labels or is_block))
        if is_summary and is_apart and run.start:
            # A row of labels alone may have its figures beneath it, and is left to be noticed.
            found[run] = any(
                each.part(run).filled.any() and each[run.start] != cells[run.start]
                for each in figures
            )
    return found if found.sum() < rows - 1 else np.zeros(rows, bool)


def _is_mean(numbers: Floats, row: int) -> bool:
    """Whether that value is the mean of those above, to more decimals than they have."""
    value, recent = numbers[row], numbers[max(row - 50, 0) : row]
    recent = recent[np.isfinite(recent)]
    if recent.size < 3 or not np.isfinite(value):
        return False
    decimals = max(len(exact(each).partition(".")[2]) for each in recent.tolist())
    is_finer = len(exact(value).partition(".")[2]) > decimals + 1
    return is_finer and bool(np.isclose(value, np.nanmean(numbers[:row]), rtol=1e-9, atol=0))


def _unlabelled_summaries(dataset: Dataset, labelled: Flags) -> Flags:
    """The last rows, from one that holds a column's mean, as a spreadsheet's formula gives it."""
    found = np.zeros(len(dataset), bool)
    measured = [column.cells.numbers for column in dataset.columns if column.kind == "continuous"]
    for row in range(max(len(dataset) - 4, 0), len(dataset)):
        if not labelled[row] and any(_is_mean(numbers, row) for numbers in measured[:50]):
            found[row:] = True
    return found


def without_summaries(dataset: Dataset) -> Dataset:
    """Excludes such rows as Mean, SD and Total."""
    found = np.zeros(len(dataset), bool)
    for place, column in enumerate(dataset.columns):
        if len(dataset) and column.cells.has_words and not column.levels:
            found |= _labelled_summaries(dataset.columns, place)
    found |= _unlabelled_summaries(dataset, found)
    return _excluded(dataset, found, "as a summary of the others")


def filtered(dataset: Dataset, filters: Sequence[str]) -> Dataset:
    """Excludes the rows that the file's own filters leave out."""
    if not filters:
        return dataset
    failing = np.any([dataset.column(name).numbers != 1 for name in filters], axis=0)
    return _excluded(dataset, failing, f"by the file's own {listed(filters)}")


def weighted(dataset: Dataset, name: str, choice: str | None) -> Dataset:
    """Takes the file's case weights for counts. As in SPSS, a row with no weight is left out."""
    weighting = f"{dataset.name} weights its cases by “{name}”"
    if choice == "ignore":
        return replace(dataset, notes=(*dataset.notes, f"{weighting}. That was ignored."))
    weights = dataset.column(name).numbers
    if (fractions := np.flatnonzero(np.floor(weights) < weights)).size:
        raise ImportDoubt(
            f"{weighting}, which is {exact(weights[fractions[0]])} in row {fractions[0] + 1:,}. "
            "rocdesk takes weights only as whole numbers of subjects. To count each row once, "
            "set the case weights to ignore (--case-weights)."
        )
    note = f"{weighting}, so each row counts as that many subjects."
    dataset = replace(
        dataset, shape="frequency", shape_columns=(name,), notes=(*dataset.notes, note)
    )
    return _excluded(dataset, ~(weights >= 0), "for a missing or negative weight")
