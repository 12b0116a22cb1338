"""R's .rds and .RData files. They are parsed as data; nothing in them is run."""

import warnings
import zoneinfo
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from rdata.parser import CharFlags, RObjectType

from rocdesk.arrays import Floats
from rocdesk.data.readers.import_options import ImportOptions, Parsed, offering, wrong_encoding
from rocdesk.data.readers.r import objects
from rocdesk.data.readers.typed import (
    FIRST_DAY,
    LAST_DAY,
    category_column,
    date_column,
    typed_column,
    with_value_labels,
)
from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import unique_names
from rocdesk.errors import InputError

_VECTORS = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)
# Classes that are converted here, or whose stored values are what R shows.
_KNOWN_CLASSES = {
    *("factor", "Date", "POSIXct", "integer64", "difftime", "haven_labelled", "labelled"),
    *("AsIs", "ts", "table", "numeric", "integer", "character", "logical"),
}
_DAY = 86_400


def _floats(values: Any) -> Floats:
    """R's NA is a signalling NaN, of which NumPy would warn at each sum."""
    numbers = np.ma.filled(np.ma.asarray(values).astype(float), np.nan)
    return np.where(np.isnan(numbers), np.nan, numbers)


@dataclass(frozen=True)
class _Object:
    """A parsed object, of which only the parts that are asked for are converted.

    `encoding` is that of the text that R has not marked.
    """

    node: Any
    encoding: str

    def text(self, letters: Any) -> str:
        flags = letters.info.gp
        encoding = "cp1252" if flags & CharFlags.LATIN1 else self.encoding
        return (letters.value or b"").decode("utf-8" if flags & CharFlags.UTF8 else encoding)

    def named(self) -> Iterator[tuple[str, "_Object"]]:
        """The links of a chain, such as a workspace or an object's attributes."""
        link = self.node
        while link is not None and link.info.type == RObjectType.LIST and link.tag:
            symbol = link.tag.referenced_object or link.tag
            yield self.text(symbol.value), replace(self, node=link.value[0])
            link = link.value[1]

    def attribute(self, name: str) -> "_Object | None":
        return dict(replace(self, node=self.node.attributes).named()).get(name)

    def list_of(self, name: str) -> list[Any]:
        """The values of an attribute; none if it is absent or no plain vector."""
        found = self.attribute(name)
        return found.series().tolist() if found and found.node.info.type in _VECTORS else []

    def series(self) -> pd.Series:
        kind, values = self.node.info.type, self.node.value
        if kind == RObjectType.STR:
            return pd.Series(list(map(self.text, values)), dtype=object)
        if kind == RObjectType.LGL:
            flags = np.ma.getdata(values), np.ma.getmaskarray(values)
            return pd.Series(pd.arrays.BooleanArray(*flags))
        return pd.Series(_floats(values))


def _local_days(seconds: Floats, zone: str) -> Floats:
    """As the clock read in that zone."""
    days = seconds / _DAY
    try:
        clock = zoneinfo.ZoneInfo(zone or "UTC")
    except (zoneinfo.ZoneInfoNotFoundError, ValueError):
        warnings.warn(f"the time zone {zone} is unknown, so times are in UTC", stacklevel=1)
        return days
    is_real = (days > FIRST_DAY + 1) & (days < LAST_DAY - 1)
    moments = pd.to_datetime(seconds[is_real].astype(np.int64), unit="s", utc=True)
    shifts = moments.tz_convert(clock).tz_localize(None) - moments.tz_localize(None)
    days[is_real] = (seconds[is_real] + shifts.total_seconds().to_numpy()) / _DAY
    return days


def _large_integers(stored: Floats) -> pd.Series:
    """bit64 keeps each in the bits of a double, and NA as the lowest."""
    values = stored.view(np.int64)
    is_missing = values == np.iinfo(np.int64).min
    if (np.abs(values[~is_missing]) > 2**53).any():  # identifiers, whose digits must be kept
        return pd.Series(values.astype(str)).mask(is_missing)
    return pd.Series(values).mask(is_missing)


def _typed(name: str, vector: _Object, options: ImportOptions) -> Column:
    classes, series = vector.list_of("class"), vector.series()
    if "factor" in classes:
        index = series.fillna(0).to_numpy(np.int64) - 1
        return category_column(name, vector.list_of("levels"), index, "ordered" in classes)
    if series.dtype.kind == "f":
        if "Date" in classes:
            return date_column(name, series.to_numpy())
        if "POSIXct" in classes:
            zone = next(iter(vector.list_of("tzone")), "")
            return date_column(name, _local_days(series.to_numpy(), zone))
        if "integer64" in classes:
            series = _large_integers(np.ma.getdata(vector.node.value))
    return typed_column(name, series, options)


def _column(name: str, vector: _Object, options: ImportOptions) -> Column:
    """With the labels, unit and missing codes that haven, Hmisc and others attach."""
    column = _typed(name, vector, options)
    codes = list(map(column.spell, vector.list_of("na_values")))
    if ends := vector.list_of("na_range"):
        codes.append(" to ".join(map(column.spell, ends)))
    label, unit = (" ".join(map(str, vector.list_of(key))) for key in ("label", "units"))
    column = replace(column, label=label, unit=unit, missing=(*column.missing, *codes))
    labels = vector.attribute("labels")
    if labels is None or column.levels or options.kinds.get(name) == "continuous":
        return column
    pairs = zip(vector.list_of("labels"), labels.list_of("names"), strict=False)
    named = {code: label for code, label in pairs if not pd.isna(code)}
    return with_value_labels(options.with_codes(column), named)


def _table(frame: _Object, options: ImportOptions) -> Parsed:
    titles = frame.list_of("names")
    vectors = [replace(frame, node=node) for node in frame.node.value]
    row_names = frame.attribute("row.names")
    if row_names and row_names.node.info.type == RObjectType.STR:
        titles, vectors = ["rownames", *titles], [row_names, *vectors]
    columns, notes = [], []
    for title, vector in zip(unique_names(titles), vectors, strict=True):
        kind = vector.node.info.type
        if kind == RObjectType.VEC or np.prod(vector.list_of("dim")[1:]) != 1:
            notes.append(f"Skipped “{title}”, which holds more than one value in a row.")
        elif kind not in _VECTORS:
            notes.append(f"Skipped “{title}”, which holds neither real numbers nor text.")
        else:
            columns.append(_column(title, vector, options))
            if (classes := vector.list_of("class")) and _KNOWN_CLASSES.isdisjoint(classes):
                notes.append(
                    f"“{title}” is of the class {classes[0]}, which rocdesk does not know. Check "
                    "its values: they are as R stores them, which may not be as it shows them."
                )
    return Parsed(columns, {"encoding": options.encoding}, tuple(notes))


def read(name: str, content: bytes, options: ImportOptions) -> Parsed:
    """Columns are converted one by one. The library's own way with a whole file stumbles over a
    fitted model in it, and loses a column whose name repeats.
    """
    parsed = objects.parse(name, content)
    top = _Object(parsed.object, options.encoding or parsed.extra.encoding or "utf-8")
    try:
        frames = {
            key: found
            for key, found in (dict(top.named()) or {"data": top}).items()
            if found.node.info.type == RObjectType.VEC and "data.frame" in found.list_of("class")
        }
        if not frames:
            raise InputError(f"{name} holds no data frame. Make one with as.data.frame in R.")
        sheets = tuple(frames)
        sheet = options.sheet_among(name, sheets) or sheets[0]
        with offering(sheets):
            return _table(frames[sheet], options).one_of(sheets, sheet, "data frame")
    except UnicodeError:
        raise wrong_encoding(name) from None
