"""STARD's flow diagram, drawn from a result's counts and the boxes that the user added."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from rocdesk.data.editing.holdout import SETS
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.text.lists import series
from rocdesk.options import as_tuple
from rocdesk.project.entry import Entry
from rocdesk.project.manuscript import Box
from rocdesk.project.model import Project
from rocdesk.report.content.provenance import analysed
from rocdesk.results import vocabulary
from rocdesk.results.figures import GUIDE, Axis, Figure, Line, Look, Mark, Text
from rocdesk.results.tree import Branch, Crosstab, Result

# The diagram is laid out in millimetres, for type of 8 points, and is printed at this width.
WIDTH_MM = 150.0
_LINE, _PADDING, _GAP, _LETTER = 3.5, 1.5, 5.0, 1.55
_STEM, _STEP_WIDTH, _SIDE, _SIDE_WIDTH = 75.0, 62.0, 117.0, 64.0
_ROWS_LEFT_OUT = {
    "rows_marked_excluded": "Excluded by the investigators",
    "rows_filtered_out": "Did not meet the criteria of the analysis",
}


@dataclass(frozen=True)
class Diagram:
    """`entry` is the analysis whose subjects it follows. `warnings` tell of sums that fail."""

    figure: Figure
    entry: Entry
    warnings: list[str]
    is_lone_box: bool


@dataclass
class _Sheet:
    """Heights run downwards from zero."""

    marks: list[Mark] = field(default_factory=list)
    depth: float = 0.0

    def line(self, *points: tuple[float, float]) -> None:
        x, y = np.array(points).T
        self.marks.append(Line(x, -y, style=GUIDE, thin=True))

    def arrow_down(self, x: float, top: float, foot: float) -> None:
        self.line((x, top), (x, foot))
        self.line((x - 0.8, foot - 1.5), (x, foot), (x + 0.8, foot - 1.5))

    def box(self, middle: float, top: float, width: float, texts: Sequence[str]) -> float:
        """Returns its foot."""
        room = int((width - 2 * _PADDING) / _LETTER)
        lines = [line for text in texts for line in textwrap.wrap(text, room)]
        left, right = middle - width / 2, middle + width / 2
        foot = top + len(lines) * _LINE + 2 * _PADDING
        self.line((left, top), (right, top), (right, foot), (left, foot), (left, top), (right, top))
        for place, line in enumerate(lines):
            self.marks.append(Text(middle, -(top + _PADDING + (place + 0.5) * _LINE), line))
        self.depth = max(self.depth, foot)
        return foot

    def fork(
        self, stem: float, top: float, boxes: Sequence[tuple[float, Sequence[str]]], width: float
    ) -> list[float]:
        """Boxes side by side below a stem. Returns their feet."""
        level = top + _GAP / 2
        self.line((stem, top), (stem, level))
        self.line((boxes[0][0], level), (boxes[-1][0], level))
        for middle, _ in boxes:
            self.arrow_down(middle, level, level + _GAP)
        return [self.box(middle, level + _GAP, width, texts) for middle, texts in boxes]


def _n(count: int) -> str:
    return f"n\xa0=\xa0{count:,}"


def _source(project: Project) -> tuple[Entry, Result] | None:
    """The first result with a rule, or else the first with subjects, among those in the paper."""
    ticked = {item.owner for item in project.manuscript.items}
    found = [
        (key, entry, entry.result)
        for key, entry in project.entries.items()
        if entry.result
        and (entry.dataset is not None or entry.result.crosstabs)
        and analysed(entry.result.n)
    ]
    found.sort(
        key=lambda x: (
            x[0] not in ticked,
            x[1].dataset is None,
            not (x[2].crosstabs or x[2].branches),
            x[1].analysis.name == "describe",
        )
    )
    return found[0][1:] if found else None


def _missing(entry: Entry, result: Result) -> str:
    """Why subjects were left out as incomplete."""
    usual = {x for role in ("marker", "status") for x in as_tuple(entry.values.get(role))}
    others = (x for x in entry.analysis.columns(entry.values, False) if x not in usual)
    names = [result.vocabulary.labels.get(name, name) for name in others]
    needs_status = "status" in result.options and "not_verified" not in result.n
    needed = ["test result", *(["reference standard"] if needs_status else []), *names]
    text = f"Missing {series(needed, 'or')}"
    is_split = result.options.get("split_by")
    return f"{text}, or in a group too small to analyse" if is_split and result.warnings else text


def _steps(own: Sequence[Box], entry: Entry, result: Result, dataset: Dataset | None) -> list[Box]:
    """Rows that were left out are counted only where each is a subject."""
    has_subject_rows = dataset is not None and dataset.shape == "subjects"
    reasons = dict(_ROWS_LEFT_OUT) if has_subject_rows else {}
    reasons |= {
        "outside_subset": f"Did not have {result.options.get('subset')}",
        "excluded": _missing(entry, result),
        "other_classes": "Neither a case nor a control",
    }
    left_out = [
        Box(text, result.n[key], True) for key, text in reasons.items() if result.n.get(key)
    ]
    used = analysed(result.n) or 0
    is_whole = has_subject_rows or not any(map(result.n.get, _ROWS_LEFT_OUT))
    start = "Enrolled" if is_whole else "In the rows that were used"
    entered = [Box(start, used + sum(each.count for each in left_out))] if left_out else []
    return [*own, *entered, *left_out, Box("Analysed", used)]


def _wrong_sums(steps: Sequence[Box]) -> Iterator[str]:
    before, remaining = None, 0
    for box in steps:
        if box.is_exclusion:
            remaining -= box.count
            continue
        if before and remaining != box.count:
            yield (
                f"The flow diagram does not add up: “{before.text}” and the exclusions after it "
                f"leave {remaining:,}, but “{box.text}” has {box.count:,}."
            )
        before, remaining = box, box.count


def _draw_steps(sheet: _Sheet, steps: Sequence[Box]) -> None:
    excluded: list[Box] = []
    for box in steps:
        if box.is_exclusion:
            excluded.append(box)
            continue
        top = sheet.depth
        if excluded:
            texts = [f"Excluded ({_n(sum(each.count for each in excluded))})"]
            texts += [f"{each.text} ({_n(each.count)})" for each in excluded]
            foot = sheet.box(_SIDE, top + _GAP / 2, _SIDE_WIDTH, texts)
            level, edge = (top + _GAP / 2 + foot) / 2, _SIDE - _SIDE_WIDTH / 2
            sheet.line((_STEM, level), (edge, level))
            sheet.line((edge - 1.5, level - 0.8), (edge, level), (edge - 1.5, level + 0.8))
        start = sheet.depth + (_GAP / 2 if excluded else _GAP) if sheet.marks else 0.0
        if sheet.marks:
            sheet.arrow_down(_STEM, top, start)
        sheet.box(_STEM, start, _STEP_WIDTH, [f"{box.text} ({_n(box.count)})"])
        excluded = []


def _draw_one_test(sheet: _Sheet, table: Crosstab) -> None:
    """As in STARD's own diagram: by the index test, and then by the reference standard."""
    positive = table.found, table.false
    negative = table.cases - table.found, table.controls - table.false
    middles = _STEM - 34, _STEM + 34
    texts = (
        [f"Index test positive ({_n(sum(positive))})", table.rule],
        [f"Index test negative ({_n(sum(negative))})"],
    )
    feet = sheet.fork(_STEM, sheet.depth, list(zip(middles, texts, strict=True)), 48)
    for middle, foot, counts in zip(middles, feet, (positive, negative), strict=True):
        sheet.line((middle, foot), (middle, max(feet)))
        pairs = zip((middle - 17, middle + 17), vocabulary.stard_groups(), counts, strict=True)
        sheet.fork(middle, max(feet), [(x, [name, f"({_n(n)})"]) for x, name, n in pairs], 31)


def _draw_groups(sheet: _Sheet, result: Result) -> None:
    """By the reference standard, with how many of each group every index test calls positive."""
    tables, sizes = result.crosstabs, (result.n["cases"], result.n["controls"])
    middles = _STEM - 34, _STEM + 34
    boxes = [
        (x, [f"{name} ({_n(n)})"])
        for x, name, n in zip(middles, vocabulary.stard_groups(), sizes, strict=True)
    ]
    feet = sheet.fork(_STEM, sheet.depth, boxes, 62)
    counts = [(x.found, x.cases) for x in tables], [(x.false, x.controls) for x in tables]
    for middle, foot, own in zip(middles, feet, counts, strict=True) if tables else ():
        texts = [f"{x.rule}: {k:,}\xa0of\xa0{n:,}" for x, (k, n) in zip(tables, own, strict=True)]
        sheet.arrow_down(middle, foot, max(feet) + _GAP)
        sheet.box(middle, max(feet) + _GAP, 62, ["Index tests positive", *texts])


def _sets(result: Result) -> Iterator[Branch]:
    for name in SETS:
        sizes = result.n[f"{name}_cases"], result.n[f"{name}_controls"]
        parts = dict(zip(vocabulary.stard_groups(), sizes, strict=True))
        yield Branch(f"{name.capitalize()} set", sum(sizes), parts)


def _draw_branches(sheet: _Sheet, branches: Sequence[Branch]) -> None:
    step, width = (68, 62) if len(branches) < 3 else (50, 48)
    boxes = [
        (
            _STEM + step * (place - (len(branches) - 1) / 2),
            [f"{text} ({_n(n)})" for text, n in ((each.text, each.count), *each.parts.items())],
        )
        for place, each in enumerate(branches)
    ]
    sheet.fork(_STEM, sheet.depth, boxes, width)


def diagram(project: Project) -> Diagram | None:
    """None, until an analysis of data has run."""
    if not (source := _source(project)):
        return None
    (entry, result), sheet = source, _Sheet()
    steps = _steps(project.manuscript.boxes, entry, result, project.dataset_of(entry))
    _draw_steps(sheet, steps)
    unforked = sheet.depth
    with vocabulary.using(result.vocabulary):
        if "validation_cases" in result.n:
            _draw_branches(sheet, list(_sets(result)))
        elif result.branches:
            _draw_branches(sheet, result.branches)
        elif len(result.crosstabs) == 1:
            _draw_one_test(sheet, result.crosstabs[0])
        elif {"cases", "controls"} <= result.n.keys():
            _draw_groups(sheet, result)
    height = sheet.depth + 1
    figure = Figure(
        "flow",
        "Flow of participants",
        Axis("", (0, WIDTH_MM), hidden=True),
        Axis("", (-height + 0.5, 0.5), hidden=True),
        sheet.marks,
        look=Look(colours={GUIDE: "#000000"}),
        aspect=height / WIDTH_MM,
    )
    return Diagram(
        figure, entry, list(_wrong_sums(steps)), len(steps) == 1 and sheet.depth == unforked
    )
