"""Gives a finished document the project's paper size and decimal mark."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from rocdesk.project.model import Project
from rocdesk.report.content.parts import FigureRow, Heading, NumberedTable, Paragraph, Part, Report
from rocdesk.results import formats
from rocdesk.results.decimal_marks import DecimalMark

_MINUS = re.compile(r"(?:^|(?<=[ (\n]))-(?=\d)")


def _part(part: Part, mark: DecimalMark, written: Callable[[str], str]) -> Part:
    match part:
        case Paragraph(kind="reference" | "notes"):
            return part
        case Heading() | Paragraph():
            return replace(part, text=written(part.text))
        case NumberedTable(table=table):
            table = replace(
                table,
                title=written(table.title),
                columns=[*map(written, table.columns)],
                rows=[[written(formats.cell(cell)) for cell in row] for row in table.rows],
                note=written(table.note),
            )
            return replace(part, table=table)
        case FigureRow():
            return FigureRow(
                [
                    replace(x, caption=written(x.caption), figure=mark.figure(x.figure))
                    for x in part.figures
                ]
            )


def in_house_style(report: Report, project: Project) -> Report:
    report, mark = replace(report, paper=project.chosen.paper), project.decimal_mark
    if mark.mark == "." and not report.is_final:
        return report

    def written(text: str) -> str:
        return mark.text(_MINUS.sub("−", text) if report.is_final else text)

    def marked(parts: Sequence[Part]) -> list[Part]:
        return [_part(part, mark, written) for part in parts]

    return replace(
        report,
        opening=marked(report.opening),
        chapters=[replace(each, parts=marked(each.parts)) for each in report.chapters],
        closing=marked(report.closing),
    )
