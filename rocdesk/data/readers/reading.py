"""From a file, or from pasted text, to a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rocdesk.data.editing.edits import configure_column
from rocdesk.data.readers import binary, delimited, rows
from rocdesk.data.readers.import_options import ImportOptions, Parsed
from rocdesk.data.subjects import subjects
from rocdesk.data.table import size
from rocdesk.data.table.column import KINDS, Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.data.table.table import Table, find_name
from rocdesk.errors import InputError
from rocdesk.options import build
from rocdesk.results.formats import counted
from rocdesk.task import Progress

SUFFIXES = {
    "Text tables": "csv tsv txt dat",
    "Workbooks": "xlsx xlsm xls ods",
    "Web pages": "html htm",
    "SPSS, Stata and SAS": "sav zsav por dta sas7bdat xpt",
    "R data": "rds rda RData",
    "Prism and jamovi": "pzfx omv",
}


@dataclass(frozen=True)
class Reading:
    """`understood` and `sheets` are those of `Parsed`."""

    dataset: Dataset
    understood: Mapping[str, object]
    sheets: tuple[str, ...]


def _content(path: Path) -> memoryview:
    try:
        size.check_bytes(path.name, path.stat().st_size)
        return np.fromfile(path, np.uint8).data  # in huge pages: thrice as fast as read_bytes
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None


def _catalogue(path: Path) -> Path | None:
    """The SAS catalogue named after the file, or with SAS's usual name, or the only one near."""
    beside = (each for each in path.parent.glob("*") if each.suffix.lower() == ".sas7bcat")
    found = {each.stem.lower(): each for each in beside}
    only = next(iter(found.values())) if len(found) == 1 else None
    return found.get(path.stem.lower()) or found.get("formats") or only


def _parsed(name: str, source: Path | str, options: ImportOptions, progress: Progress) -> Parsed:
    progress.report(None, f"Reading {name}")
    if isinstance(source, str):
        content = memoryview(source.encode(errors="replace"))
        return delimited.read(name, content, replace(options, encoding="utf-8"), None)
    content = _content(source)
    if form := binary.binary_form(name, content):
        catalogue = _catalogue(source.absolute()) if form in ("sas7bdat", "xpt") else None
        return binary.read(name, bytes(content), options, form, progress, catalogue)
    return delimited.read(name, content, options, source.absolute())


def _check_lengths(name: str, columns: list[Column]) -> None:
    first = columns[0]
    for column in columns:
        if len(column.cells) != len(first.cells):
            raise InputError(
                f"{name} cannot be read as a table: “{first.name}” has "
                f"{counted(len(first.cells), 'row')}, but “{column.name}” has "
                f"{len(column.cells):,}. Save it anew from the program that made it."
            )
    size.check_shape(name, len(first.cells), len(columns))


def read(
    source: Path | str, values: Mapping[str, Any] | None = None, progress: Progress | None = None
) -> Reading:
    """`source` is a file or pasted text; `values` are `ImportOptions` by name."""
    name = source.name if isinstance(source, Path) else "Pasted table"
    given = {key: value for key, value in (values or {}).items() if value not in (None, "", [], ())}
    options = build(ImportOptions, given)
    for title, kind in options.kinds.items():
        if kind not in KINDS:
            raise InputError(f"The type of “{title}” must be one of {', '.join(KINDS)}.")
    parsed = _parsed(name, source, options, progress or Progress())
    if not (names := [column.name for column in parsed.columns]):
        raise InputError(f"{name} has no columns.")
    if options.kinds.keys() - names:  # the readers know a column only by its exact name
        exactly = (f"{find_name(name, names, title)}={k}" for title, k in options.kinds.items())
        options = replace(options, column_type=tuple(exactly))
        parsed = _parsed(name, source, options, progress or Progress())
    _check_lengths(name, parsed.columns)
    columns = list(map(options.with_codes, parsed.columns))
    dataset = Dataset.of(name, columns, notes=parsed.notes, import_options=given)
    for title, kind in options.kinds.items():
        dataset = configure_column(dataset, title, kind=kind)
    dataset = rows.filtered(rows.without_summaries(dataset), parsed.filters)
    if not parsed.weight:
        return Reading(dataset, parsed.understood, parsed.sheets)
    dataset = rows.weighted(dataset, parsed.weight, options.case_weights)
    understood = {**parsed.understood, "case_weights": options.case_weights or "use"}
    return Reading(dataset, understood, parsed.sheets)


def read_table(path: Path, **values: Any) -> Table:
    return subjects(read(path, values).dataset)
