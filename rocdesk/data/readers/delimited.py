"""CSV and other delimited text."""

import codecs
import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import charset_normalizer
import numpy as np
import pandas as pd

from rocdesk.data.readers.headers import filled
from rocdesk.data.readers.import_options import (
    MARK_NAMES,
    SEPARATORS,
    ImportOptions,
    Parsed,
    wrong_encoding,
)
from rocdesk.data.readers.layout import SAMPLE_ROWS, find_layout, table_columns
from rocdesk.data.readers.lines import Body, split, text_lines, unclosed
from rocdesk.data.table import size
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.interpret import emptied_words, guess_kind
from rocdesk.data.text.numbers import is_missing, is_numeral
from rocdesk.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_SAMPLE_BYTES = 2**21
_SAMPLED_CELLS = 1000
_LINE_END = re.compile(b"\n")
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel's way to name the separator


def read(name: str, content: memoryview, options: ImportOptions, path: Path | None) -> Parsed:
    """`path` is the file that the content came from, if any."""
    text, encoding = as_utf_8(name, content, options.encoding)
    path = path if encoding == "utf-8" else None
    try:
        return _parse(name, text, replace(options, encoding=encoding), path)
    except UnicodeError:
        raise wrong_encoding(name) from None
    except (csv.Error, pd.errors.ParserError):
        raise unclosed(name) from None


def as_utf_8(name: str, content: memoryview, encoding: str | None) -> tuple[memoryview, str]:
    """The text without a byte-order mark, and the encoding that it had."""
    if encoding is None:
        sample = _telling_part(content)
        matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1)
        # Text is hardly ever valid UTF-8 by chance, however unusual its characters.
        match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
        if match is None:
            raise wrong_encoding(name)
        encoding = match.encoding.replace("_", "-")
    if encoding != "utf-8":
        try:
            content = memoryview(str(content, encoding).encode())
        except UnicodeError:
            raise wrong_encoding(name) from None
    start = 3 if content[:3] == codecs.BOM_UTF8 else 0
    return content[start:], re.sub("-[lb]e$", "", encoding)


def _lines_from(content: memoryview, start: int) -> bytes:
    """A sample's worth, up to the end of a line."""
    end = _LINE_END.search(content, start + _SAMPLE_BYTES)
    return bytes(content[start : end.end() if end else None])


def _telling_part(content: memoryview) -> bytes:
    """A large file's first stretch that is not plain ASCII."""
    codes, starts = np.asarray(content), range(0, len(content), _SAMPLE_BYTES)
    start = next((at for at in starts if codes[at : at + _SAMPLE_BYTES].max() > 127), 0)
    part = _lines_from(content, start)
    is_wide = 0 in codes[:100]  # UTF-16 must be cut between pairs of bytes
    return part[: len(part) // 2 * 2] if is_wide else part


def _separator(lines: list[str]) -> str:
    """The one that splits the most lines into the same number of cells.

    Commas also stand in numbers and spaces in names, so those two lose a tie.
    """
    if declared := _DECLARATION.fullmatch(lines[0]):
        return next((name for name, sign in SEPARATORS.items() if sign == declared[1]), "comma")

    def score(name: str) -> float:
        records = [record for record in split(lines[:200], SEPARATORS[name]) if filled(record)]
        widths = Counter(len(record) for record in records if len(record) > 1)
        if not widths:
            return 0
        width, count = widths.most_common(1)[0]
        if name == "space" and not any(all(map(is_numeral, c)) for c in _body(records, width)):
            return 0
        if name == "comma" and _are_decimal_commas(records, lines):
            return 0
        return count / len(records) * {"comma": 0.8, "space": 0.3}.get(name, 1)

    scores = {name: score(name) for name in ("tab", "semicolon", "bar", "comma", "space")}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0.15 else "tab"  # a single column, which may hold commas


def _body(records: list[list[str]], width: int) -> Iterator[tuple[str, ...]]:
    return zip(*[record for record in records if len(record) == width][1:6], strict=True)


def _are_decimal_commas(records: list[list[str]], lines: list[str]) -> bool:
    """Whether this is one named column of numbers such as 1,5."""
    rest = [line for line in lines[1:200] if line.strip()]
    return len(records[0]) == 1 and all(is_numeral(line) or "," not in line for line in rest)


def _has_row_names(records: list[list[str]], header: int, line: str, separator: str) -> bool:
    """Whether every line is one cell longer than the header, as R's write.table has it.

    `line` is the text of the last one. Between commas, a bare number that begins it may be the
    whole part of a decimal, unless such numbers count the rows.
    """
    rows = [record for record in records[header + 1 :] if filled(record)]
    firsts = [row[0] for row in rows]
    is_longer = all(len(row) == len(records[header]) + 1 for row in rows)
    if not is_longer or len(set(firsts)) < len(rows):
        return False
    if 2 * sum(bool(row[-1].strip()) for row in rows) <= len(rows):
        return False  # a separator ends each line
    is_counted = firsts == [str(number + 1) for number in range(len(rows))]
    return separator != "comma" or is_counted or not line[:1].isdigit()


def _head(name: str, content: memoryview) -> list[str]:
    """The first lines, each with its own line end."""
    lines = list(itertools.islice(text_lines(_lines_from(content, 0)), SAMPLE_ROWS))
    if len(content) and not np.asarray(content).min():
        raise InputError(
            f"{name} is in no format that rocdesk reads: it is not text, since it holds a null "
            "character. Save the table as CSV or as an Excel workbook."
        )
    if not any(map(str.strip, lines)):
        raise InputError(f"{name} is empty.")
    return lines


def _text_type(sample: list[list[str]], place: int, kind: str) -> str | None:
    """pandas's type for a column of text, or None for one of numbers."""
    texts = [record[place] for record in sample if len(record) > place]
    has_numerals = any(map(is_numeral, texts))
    if kind == "continuous" and has_numerals and guess_kind(Cells.of(texts)) == "continuous":
        return None
    # "category" is quicker, but turns a column of codes such as 007 into numbers.
    is_words = not has_numerals and any(
        text.isalpha() and not is_missing(text) and text.lower() not in ("true", "false")
        for text in texts
    )
    return "category" if is_words else "object"


def _parse(name: str, content: memoryview, options: ImportOptions, path: Path | None) -> Parsed:
    if re.search(rb"\r[^\n]", content[:_SAMPLE_BYTES]):  # old Macs end a line with this alone
        content = memoryview(bytes(content).replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
        path = None
    lines = _head(name, content)
    separator = options.separator or _separator(lines)
    reader = split(lines, SEPARATORS[separator])
    records, line_counts = [], [0]
    for record in reader:
        records.append(record)
        line_counts.append(reader.line_num)
    if _DECLARATION.fullmatch(lines[0]):
        records[0] = []
    if not any(map(filled, records)):
        raise InputError(f"{name} is empty.")
    size.check_shape(name, 1, max(map(len, records)) - 1)
    layout = find_layout(name, records, options)
    # Headings that are all numbers pass for data, until they are seen to lack a corner.
    header = layout.header_row - 1 if layout.header_row else layout.first_row
    row_notes = []
    if options.header_row != 0 and _has_row_names(records, header, lines[-1], separator):
        records[header].insert(0, "")
        layout = find_layout(name, records, replace(options, header_row=header + 1))
        row_notes.append("Took the first cell of each line, which has no heading, for its name.")
    sample = records[layout.first_row :][: max(20, _SAMPLED_CELLS // len(layout.names))]
    text_types = {
        place: found
        for place, title in enumerate(layout.names)
        if (found := _text_type(sample, place, options.kinds.get(title, "continuous")))
    }
    above = line_counts[layout.first_row]
    start = len("".join(lines[:above]).encode())
    path = path if above <= 1 else None  # pandas and csv may count titles' lines differently
    width, first_rows = len(layout.names), records[layout.first_row :]
    emptied = {
        place: emptied_words(record[place] for record in first_rows if place < len(record))
        for place in range(width)
    }
    body = Body(
        name, content[start:], path, above, width, SEPARATORS[separator], text_types, emptied
    )

    usual = "," if separator == "semicolon" else "."
    texts = [cell for record in first_rows for cell in record]
    spelling = options.spelling(name, texts, usual)
    raw = body.cells(first_rows, spelling.decimal)
    is_settled = options.decimal or spelling.decimal != usual
    if not (is_settled or any(usual in text and is_numeral(text) for text in texts)):
        # The first lines had whole numbers only. Any other mark is among the unparsed words.
        later = itertools.chain(texts, *(cells.words[:SAMPLE_ROWS] for cells in raw))
        if (spelling := options.spelling(name, later, usual)).decimal != usual:
            raw = body.cells(first_rows, spelling.decimal)
    columns, notes = table_columns(name, layout, raw, spelling, options.kinds, emptied)
    understood = {
        "header_row": layout.header_row,
        "header_lines": layout.header_lines,
        "separator": separator,
        "decimal": MARK_NAMES[spelling.decimal],
        "encoding": options.encoding,
        "dates": options.dates,
    }
    return Parsed(columns, understood, (*row_notes, *notes))
