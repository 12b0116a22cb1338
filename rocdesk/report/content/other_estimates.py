"""The estimates of a result that none of its tables shows."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from rocdesk.report.content.cells import sheet_rows
from rocdesk.results import formats
from rocdesk.results.tree import Cell, Estimate, Interval, Number, Result, Style, Table

_Content = float | str | None


def _contents(cells: Iterable[Cell]) -> Iterator[_Content]:
    for cell in cells:
        if isinstance(cell, Interval):
            yield from (cell.lower, cell.upper)
        else:
            yield cell if isinstance(cell, str) else cell.value


def _lines(table: Table, most: int) -> Iterator[Sequence[Cell]]:
    """Its rows and columns. A sheet of up to `most` rows counts whole: it lists the estimates."""
    if table.sheet:
        size = len(table.sheet[0])
        yield from sheet_rows(table, range(size)) if size <= most else ()
    else:
        yield from table.rows
        yield from zip(*table.rows, strict=True)


def _known(*values: float | None) -> list[float]:
    return [value for value in values if value is not None and not math.isnan(value)]


def _rule_limits(each: Estimate) -> str:
    """Those of an estimate that has its own text, as a cut-off has."""
    if each.lower is None or each.upper is None:
        return ""
    return formats.cutoff_limits(each.lower, each.upper)


def _unshown(result: Result, tables: Sequence[Table]) -> dict[str, Estimate]:
    """A table shows an estimate if one row or column has its value, limits and p."""
    lines: dict[_Content, set[int]] = defaultdict(set)
    every = (line for table in tables for line in _lines(table, len(result.estimates)))
    for place, line in enumerate(every):
        for content in _contents(line):
            lines[content].add(place)

    def together(*contents: _Content) -> bool:
        return not contents or bool(set.intersection(*(lines[each] for each in contents)))

    def is_shown(each: Estimate) -> bool:
        p = _known(each.p_value)
        if together(*_known(each.estimate, each.lower, each.upper), *p):
            return True
        if each.text is not None:
            return together(each.text, *filter(None, [_rule_limits(each)]), *p)
        worded = (formats.with_interval(each, usual) for usual in (None, "credible"))
        return any(together(text, *p) for text in (*worded, formats.in_units(each)))

    found = {key: each for key, each in result.estimates.items() if not is_shown(each)}
    # "ppv" may be a second name for "ppv[youden]".
    aliases = {(key.partition("[")[0], each) for key, each in found.items() if "[" in key}
    return {key: each for key, each in found.items() if (key, each) not in aliases}


def _names(result: Result) -> dict[str, str]:
    """Each label, with as much of its key as tells it from the others."""
    tagged = {
        key: f"{each.label} {key[key.index('[') :]}" if "[" in key else each.label
        for key, each in result.estimates.items()
    }
    labels = Counter(each.label for each in result.estimates.values())
    tags = Counter(tagged.values())
    return {
        key: each.label
        if labels[each.label] == 1
        else (tagged[key] if tags[tagged[key]] == 1 else f"{each.label} ({key})")
        for key, each in result.estimates.items()
    }


def _style(each: Estimate) -> Style:
    """An estimate does not say whether it is a proportion, so it is judged by its size."""
    if "ratio" in each.label.lower().split():
        return "ratio"
    sizes = [abs(value) for value in _known(each.estimate, each.lower, each.upper)] or [0]
    return "proportion" if max(sizes) == 0 or 0.001 <= max(sizes) <= 1 else "general"


def further_estimates(result: Result, tables: Sequence[Table]) -> Table | None:
    if not (estimates := _unshown(result, tables)):
        return None
    labels = _names(result)
    columns: dict[str, list[Cell]] = defaultdict(list)
    names = {formats.interval_name(each) for each in estimates.values() if each.lower is not None}
    for key, each in estimates.items():
        style = _style(each)
        columns[""].append(labels[key])
        # A cut-off's own text has the digits that keep the rule's meaning.
        columns["Estimate"].append(each.text or Number(each.estimate, style))
        if names:
            heading = "Interval" if len(names) > 1 else next(iter(names))
            limits = Interval(each.lower, each.upper, style)
            columns[heading].append((each.text and _rule_limits(each)) or limits)
        if len(names) > 1:
            columns["Kind"].append("" if each.lower is None else formats.interval_name(each))
        columns["p"].append(Number(each.p_value, "p"))
    if all(each.p_value is None for each in estimates.values()):
        del columns["p"]
    return Table("Further estimates", list(columns), list(zip(*columns.values(), strict=True)))
