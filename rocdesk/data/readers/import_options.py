"""What a user can tell a reader, in the preview or on the command line, and what it returns."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from rocdesk.data.table.column import Column
from rocdesk.data.table.interpret import Spelling
from rocdesk.data.table.table import find_name
from rocdesk.data.text.lists import split_list
from rocdesk.data.text.numbers import decimal_mark
from rocdesk.errors import ImportDoubt, InputError
from rocdesk.options import option

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
MARK_NAMES = {mark: name for name, mark in DECIMAL_MARKS.items()}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}


def wrong_encoding(name: str) -> ImportDoubt:
    return ImportDoubt(
        f"{name} has text that is not in the expected encoding. Choose its encoding (--encoding): "
        "a file from Western Europe or the Americas is most often Western (Windows), cp1252."
    )


def locked(name: str) -> InputError:
    return InputError(f"{name} is protected by a password. Save a copy without one, and open that.")


@contextmanager
def offering(sheets: tuple[str, ...]) -> Iterator[None]:
    """Lets the preview offer the file's other tables if there is a doubt about this one."""
    try:
        yield
    except ImportDoubt as doubt:
        doubt.sheets = sheets
        raise


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    sheet: str | None = option("category", "Sheet", "The sheet, table or R data frame to read.")
    header_row: int | None = option(
        "integer",
        "Header row",
        "The row of the file that holds the columns' names; 0 if none does.",
        limits=(0, 900),
    )
    header_lines: int | None = option(
        "integer",
        "Header lines",
        "How many rows make up the names: 2 for “CRP” above “Day 1” and “Day 3”.",
        limits=(1, 3),
    )
    separator: str | None = option(
        "choice",
        "Separator",
        "What stands between the cells of a line.",
        choices={name: name.capitalize() for name in SEPARATORS},
    )
    decimal: str | None = option(
        "choice",
        "Decimal mark",
        "The mark before the decimals.",
        choices={"point": "Point: 1.5", "comma": "Comma: 1,5"},
    )
    encoding: str | None = option(
        "choice", "Encoding", "Change it if accented letters look wrong.", choices=ENCODINGS
    )
    dates: str | None = option(
        "choice",
        "Dates",
        "The order of day and month in a date such as 01/02/2024.",
        choices={"dmy": "Day first", "mdy": "Month first"},
    )
    percent: str | None = option(
        "choice",
        "Percentages",
        "The number that a workbook's cell stands for if it is shown as a percentage.",
        choices={"shown": "50% is 50", "fraction": "50% is 0.5"},
    )
    case_weights: str | None = option(
        "choice",
        "Case weights",
        "What to do if an SPSS or jamovi file is set to weight its cases.",
        choices={"use": "Count as subjects", "ignore": "Ignore"},
    )
    missing: tuple[str, ...] = option(
        "texts",
        "Missing codes",
        "Values that mean missing, such as 999, -1. Those that a file declares always count.",
        default=(),
        unset="no further ones",
    )
    column_type: tuple[str, ...] = option(
        "columns",
        "Column types",
        "COLUMN=TYPE, where the type is continuous, ordered, category or date.",
        default=(),
    )

    def with_codes(self, column: Column) -> Column:
        codes = [code for text in self.missing for code in split_list(text)]
        return replace(column, missing=tuple(dict.fromkeys([*column.missing, *codes])))

    def spelling(self, name: str, texts: Iterable[str], usual: str = ".") -> Spelling:
        """With the chosen decimal mark, or else the one that the texts show."""
        decimal = DECIMAL_MARKS[self.decimal] if self.decimal else decimal_mark(name, texts, usual)
        return Spelling(decimal, self.dates, not self.decimal)

    def sheet_among(self, name: str, sheets: tuple[str, ...]) -> str | None:
        try:
            return self.sheet and find_name(name, sheets, self.sheet, "sheet")
        except InputError as error:
            raise ImportDoubt(str(error), sheets) from None

    @property
    def kinds(self) -> dict[str, str]:
        pairs = (each.rpartition("=") for each in self.column_type)
        return {name.strip(): kind.strip().lower() for name, _, kind in pairs}


@dataclass(frozen=True)
class Parsed:
    """`understood` has the value used for each option that applies to the format.

    `weight` names the column by which the file weights its rows, and `filters` those that are 1
    in the rows that it uses.
    """

    columns: list[Column]
    understood: Mapping[str, object] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    weight: str = ""
    filters: tuple[str, ...] = ()

    def one_of(self, sheets: tuple[str, ...], sheet: str, noun: str) -> "Parsed":
        """As the chosen one of a file's tables."""
        notes = self.notes
        if len(sheets) > 1:
            notes = (f"Read the {noun} “{sheet}”, one of {len(sheets)}.", *notes)
        understood = {**self.understood, "sheet": sheet}
        return replace(self, understood=understood, notes=notes, sheets=sheets)
