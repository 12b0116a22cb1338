"""Gives a finished document the project's paper size and decimal mark."""

from collections.abc import Sequence
from dataclasses import replace

from rocdesk.project.model import Project
from rocdesk.report.content.parts import FigureRow, Heading, NumberedTable, Paragraph, Part, Report
from rocdesk.results import formats
from rocdesk.results.decimal_marks import DecimalMark


def _part(part: Part, mark: DecimalMark) -> Part:
    match part:
        case Paragraph(kind="reference" | "notes"):
            return part
        case Heading() | Paragraph():
            return replace(part, text=mark.text(part.text))
        case NumberedTable(table=table):
            table = replace(
                table,
                title=mark.text(table.title),
                columns=[*map(mark.text, table.columns)],
                rows=[[mark.text(formats.cell(cell)) for cell in row] for row in table.rows],
                note=mark.text(table.note),
            )
            return replace(part, table=table)
        case FigureRow():
            return FigureRow(
                [
                    replace(x, caption=mark.text(x.caption), figure=mark.figure(x.figure))
                    for x in part.figures
                ]
            )


def in_house_style(report: Report, project: Project) -> Report:
    report, mark = replace(report, paper=project.chosen.paper), project.decimal_mark
    if mark.mark == ".":
        return report

    def marked(parts: Sequence[Part]) -> list[Part]:
        return [_part(part, mark) for part in parts]

    return replace(
        report,
        opening=marked(report.opening),
        chapters=[replace(each, parts=marked(each.parts)) for each in report.chapters],
        closing=marked(report.closing),
    )
