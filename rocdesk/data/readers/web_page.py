"""The tables of a web page, which many laboratory and hospital systems save as ".xls"."""

from dataclasses import replace
from typing import Any

import lxml.html

from rocdesk.data.readers import sheet
from rocdesk.data.readers.delimited import as_utf_8
from rocdesk.data.readers.headers import Span
from rocdesk.data.readers.import_options import ImportOptions, Parsed, offering
from rocdesk.data.table import size
from rocdesk.data.table.cells import Content
from rocdesk.data.text.numbers import is_numeral
from rocdesk.errors import InputError

_WIDEST_CELL = 1000  # as in the HTML standard


def _content(cell: Any) -> Content:
    """Excel and LibreOffice keep a number's full digits beside the rounded text."""
    text = " ".join(cell.text_content().split())
    stored = cell.get("x:num") or cell.get("sdval")
    return float(stored) if stored and is_numeral(text) else text


def _extent(cell: Any, attribute: str, most: int) -> int:
    text = cell.get(attribute, "").strip()
    return min(max(int(text), 1), most) if text.isdecimal() else 1


def _grid(name: str, table: Any) -> tuple[sheet.Grid, list[Span]]:
    # A browser shows the foot last, wherever it is written.
    lines = sorted(table.iter("tr"), key=lambda line: line.getparent().tag == "tfoot")
    rows: list[dict[int, Content]] = [{} for _ in lines]
    merged = []
    for top, line in enumerate(lines):
        left = 0
        for cell in line.iter("td", "th"):
            while left in rows[top]:
                left += 1
            height = _extent(cell, "rowspan", len(lines) - top)
            width = _extent(cell, "colspan", _WIDEST_CELL)
            size.check_shape(name, len(lines), left + width)
            if height * width > 1:
                merged.append(Span(top, left, top + height - 1, left + width - 1))
                for row in rows[top : top + height]:
                    row.update(dict.fromkeys(range(left, left + width), ""))
            rows[top][left] = _content(cell)
    width = 1 + max(max(row, default=0) for row in rows)
    return [[row.get(place, "") for place in range(width)] for row in rows], merged


def read(name: str, content: bytes, options: ImportOptions) -> Parsed:
    """The largest table, unless another is chosen: the small ones lay out the page."""
    text, encoding = as_utf_8(name, memoryview(content), options.encoding)
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True)
    page = lxml.html.document_fromstring(bytes(text), parser)
    for line_break in page.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    found = page.xpath("//table[.//tr and not(.//table)]")
    if not found:
        raise InputError(
            f"{name} is a web page or an XML file with no HTML table in it. Open it in the "
            "program that it was made for, and save the table as .xlsx or CSV."
        )
    tables = {f"Table {number}": table for number, table in enumerate(found, 1)}
    sheets = tuple(tables)
    largest = max(sheets, key=lambda title: len(tables[title].xpath(".//td")))
    chosen = options.sheet_among(name, sheets) or largest
    rows, merged = _grid(name, tables[chosen])
    with offering(sheets):
        layout = sheet.layout_of(name, rows, merged, options)
        notes = sheet.fill_merged(rows, merged, layout.first_row)
        parsed = sheet.parsed(name, rows, layout, options, notes).one_of(sheets, chosen, "table")
    return replace(parsed, understood={**parsed.understood, "encoding": encoding})
