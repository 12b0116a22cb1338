"""A report as one HTML file, which loads nothing and runs nothing."""

import base64
import html
from collections.abc import Mapping, Sequence

from rocdesk.report.content.cells import numeric_columns, shown
from rocdesk.report.content.parts import (
    PAGE_MM,
    FigureRow,
    Heading,
    NumberedFigure,
    NumberedTable,
    Paragraph,
    Part,
    Report,
)
from rocdesk.report.formats.pictures import Picture, pictures
from rocdesk.resources import FOLDER
from rocdesk.results.tree import Cell
from rocdesk.task import Progress

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def _text(content: Cell) -> str:
    return html.escape(shown(content))


def _table(part: NumberedTable) -> str:
    table = part.table
    sides = [(' class="number"' if each else "") for each in numeric_columns(table)]

    def row(tag: str, cells: Sequence[Cell]) -> str:
        pairs = zip(sides, cells, strict=True)
        return (
            f"<tr>{''.join(f'<{tag}{side}>{_text(cell)}</{tag}>' for side, cell in pairs)}</tr>\n"
        )

    note = f'<p class="note">{_text(table.note)}</p>' if table.note else ""
    return (
        f'<figure class="table"><figcaption><b>{part.label}.</b> {_text(table.title)}</figcaption>'
        f'<div class="scroll"><table><thead>{row("th", table.columns)}</thead>'
        f"<tbody>{''.join(row('td', each) for each in table.rows)}</tbody></table></div>"
        f"{note}</figure>"
    )


def _figure(each: NumberedFigure, picture: bytes) -> str:
    source = f"data:image/svg+xml;base64,{base64.b64encode(picture).decode()}"
    return (
        f'<figure style="width: {each.width_mm / PAGE_MM:.1%}">'
        f'<img alt="{_text(each.figure.title)}" src="{source}">'
        f"<figcaption><b>{each.label}.</b> {_text(each.caption)}</figcaption></figure>"
    )


def _part(part: Part, drawn: Mapping[str, Picture]) -> str:
    match part:
        case Heading():
            return f"<h{part.level + 1}>{_text(part.text)}</h{part.level + 1}>"
        case Paragraph():
            return f'<p class="{part.kind}">{html.escape(part.shown)}</p>'
        case NumberedTable():
            return _table(part)
        case FigureRow():
            figures = "".join(_figure(each, drawn[each.label].content) for each in part.figures)
            return f'<div class="row">{figures}</div>'


def write(report: Report, progress: Progress) -> bytes:
    drawn = pictures(report, "svg", progress)
    lines = [
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{_text(report.title)}</title>",
        f"<style>\n{(FOLDER / 'report' / 'report.css').read_text('utf-8')}</style></head><body>",
        f'<h1>{_text(report.title)}</h1>\n<p class="byline">{report.byline}</p>',
        *(_part(part, drawn) for part in report.parts),
        "</body></html>\n",
    ]
    return "\n".join(lines).encode()
