"""What calamine does not tell of a sheet: its percentages, and OpenDocument's merged cells."""

import io
import itertools
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from rocdesk.data.readers.headers import Span

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_BUILT_IN_PERCENTAGES = {"9", "10"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].')


@dataclass(frozen=True)
class Formats:
    """`percentages` has the row and column, from 0, of each cell that is shown as one."""

    percentages: list[tuple[int, int]] = field(default_factory=list)
    merged: list[Span] = field(default_factory=list)


def _is_percentage(code: str) -> bool:
    """Only a bare % sign multiplies by 100."""
    return "%" in _LITERALS.sub("", code)


def _attribute(element: Element, name: str) -> str:
    """Whatever its namespace, which differs in Excel's strict format."""
    return next(value for key, value in element.items() if key.rpartition("}")[2] == name)


def _related(archive: ZipFile, part: str) -> Iterator[tuple[str, str, str]]:
    """The id, kind and path of each part that this one refers to."""
    folder, name = posixpath.split(part)
    for link in _xml(archive, posixpath.join(folder, "_rels", f"{name}.rels")):
        path = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        yield link.attrib["Id"], posixpath.basename(link.attrib["Type"]), path


def _part(archive: ZipFile, name: str) -> str | None:
    """Excel ignores the letter case of a part's name."""
    return next((part for part in archive.namelist() if part.lower() == name.lower()), None)


def _xml(archive: ZipFile, part: str) -> Element:
    return ElementTree.fromstring(archive.read(_part(archive, part) or part))


def of_xlsx(archive: ZipFile, sheet: str) -> Formats:
    links = list(_related(archive, "xl/workbook.xml"))
    part = next((path for _, kind, path in links if kind == "styles"), "")
    if not _part(archive, part):
        return Formats()
    styles = _xml(archive, part)
    codes = _BUILT_IN_PERCENTAGES | {
        code.attrib["numFmtId"]
        for code in styles.iterfind("{*}numFmts/{*}numFmt")
        if _is_percentage(code.attrib["formatCode"])
    }
    numbered = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    wanted = {str(index) for index, style in numbered if style.get("numFmtId") in codes}
    if not wanted:
        return Formats()
    sheets = _xml(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
    key = next(_attribute(each, "id") for each in sheets if each.get("name") == sheet)
    part = next(path for link, _, path in links if link == key)
    return Formats([place for place, style in _styled_cells(archive, part) if style in wanted])


def _styled_cells(archive: ZipFile, part: str) -> Iterator[tuple[tuple[int, int], str]]:
    """A row or cell that does not give its address follows the one before."""
    row = 0
    for _, element in ElementTree.iterparse(archive.open(_part(archive, part) or part)):
        if element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 1)), 0
            for cell in element:
                address = 0
                for letter in cell.get("r", "").rstrip("0123456789"):
                    address = 26 * address + int(letter, 36) - 9
                column = address or column + 1
                yield (row - 1, column - 1), cell.get("s", "0")
            element.clear()


def of_ods(archive: ZipFile, sheet: str) -> Formats:
    tables = _xml(archive, "content.xml").iter(f"{_TABLE}table")
    table = next(each for each in tables if each.get(f"{_TABLE}name") == sheet)

    def count(element: Element, what: str) -> int:
        return int(element.get(f"{_TABLE}number-{what}", 1))

    formats, top = Formats(), 0
    for row in table.iter(f"{_TABLE}table-row"):
        rows, left = range(top, top + count(row, "rows-repeated")), 0
        for cell in row:
            columns = range(left, left + count(cell, "columns-repeated"))
            if cell.get(_VALUE_TYPE) == "percentage":
                formats.percentages.extend(itertools.product(rows, columns))
            height, width = count(cell, "rows-spanned"), count(cell, "columns-spanned")
            if height * width > 1:
                formats.merged.append(Span(top, left, top + height - 1, left + width - 1))
            left = columns.stop
        top = rows.stop
    return formats


def of_xls(content: bytes, sheet: str) -> Formats:
    import xlrd  # only this old format needs it

    book = xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        on_demand=True,
        ignore_workbook_corruption=True,  # of the container, which calamine has read
        logfile=io.StringIO(),
    )
    codes = {key for key, code in book.format_map.items() if _is_percentage(code.format_str or "")}
    wanted = {index for index, style in enumerate(book.xf_list) if style.format_key in codes}
    if not wanted:
        return Formats()
    cells = book.sheet_by_name(sheet)
    places = itertools.product(range(cells.nrows), range(cells.ncols))
    return Formats([place for place in places if cells.cell_xf_index(*place) in wanted])
