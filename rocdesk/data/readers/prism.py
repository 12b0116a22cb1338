"""The data tables of GraphPad Prism's XML files (.pzfx)."""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rocdesk.data.readers.import_options import ImportOptions, Parsed
from rocdesk.data.table import size
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.dataset import unique_names
from rocdesk.data.table.interpret import Spelling, imported_column
from rocdesk.data.text.lists import shortened
from rocdesk.data.text.numbers import is_numeral
from rocdesk.errors import ImportDoubt, InputError
from rocdesk.results.formats import counted

# What the subcolumns hold, where they are not replicates.
_SUMMARIES = {
    "SD": ("mean", "SD"),
    "SE": ("mean", "SEM"),
    "CV": ("mean", "CV"),
    "SDN": ("mean", "SD", "N"),
    "SEN": ("mean", "SEM", "N"),
    "CVN": ("mean", "CV", "N"),
    "low-high": ("mean", "plus error", "minus error"),
    "upper-lower-limits": ("mean", "upper limit", "lower limit"),
    "error": ("value", "error"),
}


def _text(element: Element | None) -> str:
    return "" if element is None else "".join(element.itertext()).strip()


def _subcolumns(table: Element) -> Iterator[tuple[str, Element]]:
    """Each with its name. An X column of dates holds elapsed time; its twin has the dates."""
    x_format, y_format = table.get("XFormat", ""), table.get("YFormat", "")
    has_dates = x_format == "date" and table.find("{*}XAdvancedColumn") is not None
    for tag, untitled, contents in (
        ("RowTitlesColumn", "Row title", ""),
        ("XAdvancedColumn" if has_dates else "XColumn", "X", x_format),
        ("YColumn", "", y_format),
    ):
        for number, column in enumerate(table.iterfind(f"{{*}}{tag}"), 1):
            title = _text(column.find("{*}Title")) or untitled or f"Group {number}"
            parts = column.findall("{*}Subcolumn")
            suffixes = dict(enumerate(_SUMMARIES.get(contents, ())))
            for place, part in enumerate(parts):
                if _text(part):
                    suffix = suffixes.get(place, place + 1)
                    yield f"{title} {suffix}" if len(parts) > 1 else title, part


def _table(name: str, table: Element, options: ImportOptions) -> Parsed:
    titles, parts = zip(*_subcolumns(table), strict=True)
    height = max(map(len, parts))
    size.check_shape(name, height, len(parts))
    columns, notes, spelling = [], [], Spelling(".", options.dates)
    for title, part in zip(unique_names(titles), parts, strict=True):
        texts, struck = [""] * height, []
        for row, cell in enumerate(part):
            text = _text(cell)
            if cell.get("Excluded") == "1":
                struck.append(f"{text} in row {row + 1:,}")
            else:  # Prism writes the user's own decimal mark, and none for thousands
                pointed = text.replace(",", ".")
                texts[row] = pointed if is_numeral(pointed) else text
        if struck:
            notes.append(
                f"Left out {counted(len(struck), 'value')} of “{title}”, excluded in Prism: "
                f"{shortened(struck, 6)}."
            )
        columns.append(imported_column(title, Cells.of(texts), spelling, options.kinds.get(title)))
    if table.get("YFormat") in _SUMMARIES:
        notes.append("This table holds means, not the values of subjects.")
    elif table.get("TableType") == "OneWay":
        notes.append("If each column is a group, say so under Data > Table shape.")
    elif table.get("TableType") == "Contingency":
        notes.append("This is a table of counts. Say so under Data > Table shape.")
    return Parsed(columns, {"dates": options.dates}, tuple(notes))


def read(name: str, content: bytes, options: ImportOptions) -> Parsed:
    root = ElementTree.fromstring(content)
    found = [each for each in root if each.tag.rpartition("}")[2] in ("Table", "HugeTable")]
    sheets = tuple(unique_names(_text(table.find("{*}Title")) or "Data" for table in found))
    tables = {
        title: table for title, table in zip(sheets, found, strict=True) if any(_subcolumns(table))
    }
    if not tables:
        raise InputError(f"{name} holds no table with data.")
    chosen = options.sheet_among(name, sheets) or next(iter(tables))
    if chosen not in tables:
        raise ImportDoubt(f"That table of {name} is empty. Choose another (--sheet).", sheets)
    return _table(name, tables[chosen], options).one_of(sheets, chosen, "table")
