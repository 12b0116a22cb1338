"""SPSS, Stata and SAS files, with their labels and missing codes."""

import io
import re
import struct
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

from rocdesk.data.readers.import_options import ImportOptions, Parsed, wrong_encoding
from rocdesk.data.readers.typed import date_column, typed_column, with_value_labels
from rocdesk.data.table import size
from rocdesk.data.table.column import Column
from rocdesk.data.text.lists import listed

_READERS: dict[str, Any] = {
    "sav": pyreadstat.read_sav,
    "por": pyreadstat.read_por,
    "dta": pyreadstat.read_dta,
    "sas7bdat": pyreadstat.read_sas7bdat,
    "xpt": pyreadstat.read_xport,
}
_PROGRAMS = {"sav": "SPSS", "por": "SPSS", "dta": "Stata", "sas7bdat": "SAS", "xpt": "SAS"}
# Dates are converted here, since pyreadstat refuses a whole file for one that is impossible.
# Each program has its first day, counted from 1970, and display formats with their units in a day.
_EPOCHS = {"SPSS": -141_428, "Stata": -3653, "SAS": -3653}
_DATE_FORMATS = {
    "SPSS": {r"([AEJS]?DATE|DATETIME|YMDHMS)[\d.]*": 86_400},
    "Stata": {r"%-?t?d.*": 1, r"%-?t[cC].*": 86_400_000},
    "SAS": {
        r"(DATE|WEEKDAT[EX]|WORDDAT[EX]|(DDMMYY|MMDDYY|YYMMDD)[BCDNPS]?|(IS|E|B)8601DA)[\d.]*": 1,
        r"(DATETIME|DTDATE|DATEAMPM|MDYAMPM|(IS|E|B)8601D[TN])[\d.]*": 86_400,
    },
}
_TIME_FORMAT = re.compile(r"(D?TIME|HHMM|TOD|TIMEAMPM|(IS|E|B)8601TM)[\d.]*|%tcHH:MM(:SS)?")


def _as_typed(series: pd.Series) -> pd.Series:
    """Stata's usual type holds 0.7 as 0.699999988, which would fall short of a cut-off of 0.7."""
    return series.where(series % 1 == 0, series.to_numpy("float32").astype(str).astype(float))


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(abs(seconds), 3), 60)
    text = f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{rest:06.3f}".removesuffix(".000")
    return f"-{text}" if seconds < 0 else text


def _typed(title: str, series: pd.Series, shown: str, form: str, options: ImportOptions) -> Column:
    """`shown` is the column's display format."""
    program = _PROGRAMS[form]
    if series.dtype.kind in "iuf":
        if _TIME_FORMAT.fullmatch(shown):
            seconds = series / 1000 if program == "Stata" else series
            return typed_column(title, seconds.map(_clock, na_action="ignore"), options)
        for pattern, per_day in _DATE_FORMATS[program].items():
            if re.fullmatch(pattern, shown):
                return date_column(
                    title, (series.to_numpy() + _EPOCHS[program] * per_day) / per_day
                )
    return typed_column(title, series, options)


def _column(title: str, series: pd.Series, facts: Any, form: str, options: ImportOptions) -> Column:
    if facts.readstat_variable_types[title] != "string":
        series = series.astype(float)  # whole numbers with gaps arrive as objects
    if facts.readstat_variable_types[title] == "float":
        series = _as_typed(series)
    shown = facts.original_variable_types[title] or ""
    column = _typed(title, series, shown, form, options)
    codes = []
    for span in facts.missing_ranges.get(title, ()):
        ends = [span["lo"], span["hi"]]
        if isinstance(ends[0], str):
            codes.append(ends[0])
        else:
            spelt = _typed(title, pd.Series(ends, dtype=float), shown, form, options).texts()
            codes.append(" to ".join(dict.fromkeys(spelt)))
    label = facts.column_names_to_labels.get(title) or ""
    column = replace(column, label=label, missing=(*column.missing, *codes))
    if options.kinds.get(title) == "continuous":
        return column
    labels = facts.variable_value_labels.get(title, {})
    measure = facts.variable_measure.get(title, "")
    return with_value_labels(options.with_codes(column), labels, measure)


def _sav_weight(content: bytes, numeric: list[str]) -> str:
    """The header numbers the weight's record, which pyreadstat does not pass on.

    The layout is that of "System File Format" in the PSPP Developers Guide.
    """
    order = "<" if content[64] else ">"
    (records,), at, numbers_seen = struct.unpack_from(f"{order}i", content, 76), 176, 0
    for _ in range(records):
        width, has_label, missing_codes = struct.unpack_from(f"{order}3i", content, at + 4)
        at += 32
        if has_label:
            at += 4 + (struct.unpack_from(f"{order}i", content, at)[0] + 3) // 4 * 4
        at += 8 * abs(missing_codes)
        numbers_seen += width == 0
    return numeric[numbers_seen - 1] if numbers_seen else ""


def _weight(content: bytes, facts: Any, form: str) -> str:
    numeric = [title for title, kind in facts.readstat_variable_types.items() if kind != "string"]
    if form == "por":  # the record "6" names the weight, just before the first variable's "7"
        head = re.sub(rb"[\r\n]", b"", content[:2000]).decode("latin-1")
        return next((title for title in numeric if f"/6{len(title)}/{title}7" in head), "")
    return _sav_weight(content, numeric) if form == "sav" else ""


def _format_name(shown: str) -> str:
    """Without the width: a name of SAS's never ends in a digit."""
    return shown.rstrip("0123456789.").upper()


def _add_catalogue(facts: Any, catalogue: Path, how: Mapping[str, Any]) -> list[str]:
    """Gives SAS's columns the value labels of their formats, and returns a note."""
    try:
        stream = io.BytesIO(catalogue.read_bytes())
        formats = pyreadstat.read_sas7bcat(stream, **how)[1].value_labels
    except (OSError, UnicodeError, pyreadstat.ReadstatError) as error:
        return [f"The value labels in {catalogue.name} cannot be read ({error})."]
    by_name = {_format_name(shown): labels for shown, labels in formats.items()}
    for title, shown in facts.original_variable_types.items():
        if shown and (labels := by_name.get(_format_name(shown))):
            facts.variable_value_labels[title] = labels
    if not (titles := list(facts.variable_value_labels)):
        return []
    return [f"Took the value labels of {listed(titles)} from {catalogue.name}."]


def _frame(name: str, content: bytes, form: str, how: dict[str, Any]) -> tuple[pd.DataFrame, Any]:
    _, facts = _READERS[form](io.BytesIO(content), metadataonly=True, **how)
    size.check_shape(name, facts.number_rows or 0, facts.number_columns)
    # Stata's and SAS's lettered missing values arrive as plain missing ones.
    how = how | {"user_missing": True} if form == "sav" else how
    return _READERS[form](io.BytesIO(content), disable_datetime_conversion=True, **how)


def read(
    name: str, content: bytes, options: ImportOptions, form: str, catalogue: Path | None
) -> Parsed:
    how = {}
    if options.encoding and form != "por":
        how["encoding"] = options.encoding.replace("mac-roman", "macintosh")  # iconv's name
    try:
        frame, facts = _frame(name, content, form, how)
    except (UnicodeError, pyreadstat.ReadstatError):
        if form == "por":
            raise
        # Bad text and damage raise the same error. Only damage fails where any byte is a letter.
        _frame(name, content, form, {"encoding": "latin1"})
        raise wrong_encoding(name) from None
    notes = _add_catalogue(facts, catalogue, how) if catalogue else []
    columns = [_column(title, series, facts, form, options) for title, series in frame.items()]
    understood = {} if form == "por" else {"encoding": options.encoding}
    return Parsed(columns, understood, tuple(notes), weight=_weight(content, facts, form))
