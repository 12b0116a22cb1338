"""The data of a jamovi file (.omv), with its labels, missing values, filters and weights."""

import json
import operator
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rocdesk.data.readers import archives
from rocdesk.data.readers.import_options import ImportOptions, Parsed
from rocdesk.data.readers.typed import category_column, typed_column, with_value_labels
from rocdesk.data.table import size
from rocdesk.data.table.column import Column
from rocdesk.data.text.numbers import plain_number
from rocdesk.errors import InputError

Field = Mapping[str, Any]
_MISSING_INTEGER = -(2**31)
_RULE = re.compile(r"\s*([=!]=|[<>]=?)\s*(.*?)\s*")
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _missing_codes(name: str, field: Field, values: Mapping[str, Any]) -> tuple[str, ...]:
    """Those of the column's values that meet a rule such as "== 99", "< 0" or "== 'lost'".

    `values` has the text of each distinct value, and what a rule can compare it by.
    """
    codes = []
    for rule in field.get("missingValues", ()):
        if not (found := _RULE.fullmatch(rule)):
            raise InputError(
                f"In {name}, the missing values of “{field['name']}” have a rule that rocdesk "
                f"does not know: {rule}. Export the data from jamovi as CSV."
            )
        compare, number = _COMPARISONS[found[1]], plain_number(found[2])
        for text, (value, label) in values.items():
            if number is None:
                is_met = compare(label, found[2].strip("'\""))
            else:
                is_met = value is not None and compare(value, number)
            if is_met:
                codes.append(text)
    return tuple(dict.fromkeys(codes))


def _column(
    name: str, field: Field, stored: Any, levels: list[Any], strings: bytes, options: ImportOptions
) -> Column:
    """Each of `levels` has a stored value and its label, and then the text that it was read as."""
    title, measure = field["name"], field.get("measureType", "").lower()
    series = pd.Series(stored, dtype=float).mask(stored == _MISSING_INTEGER)
    labels = {level[0]: level[1] for level in levels if level[1] != str(level[0])}
    if field["type"] == "string":
        texts = [strings[at : strings.index(0, at)].decode() if at >= 0 else "" for at in stored]
        column, labels = typed_column(title, pd.Series(texts, dtype=object), options), {}
    elif field.get("dataType") == "Text" or measure == "nominaltext":
        index = pd.Index([level[0] for level in levels]).get_indexer(stored)
        names = [level[1] for level in levels]
        column, labels = category_column(title, names, index, measure == "ordinal"), {}
    else:
        column = typed_column(title, series, options)
    if field.get("missingValues"):
        values = {
            text: (number := plain_number(text), labels.get(number, text))
            for text in column.categories[1]
        }
        column = replace(column, missing=(*column.missing, *_missing_codes(name, field, values)))
    column = replace(column, label=field.get("description", ""))
    if field.get("columnType") == "Filter" or options.kinds.get(title) == "continuous":
        return column
    return with_value_labels(options.with_codes(column), labels, measure)


def read(name: str, content: bytes, options: ImportOptions) -> Parsed:
    """data.bin holds one column after another, as doubles or as 32-bit integers."""
    archive = archives.opened(name, content)
    facts, parts = json.loads(archive.read("metadata.json"))["dataSet"], archive.namelist()
    size.check_shape(name, facts["rowCount"], len(facts["fields"]))
    extras = json.loads(archive.read("xdata.json")) if "xdata.json" in parts else {}
    strings = archive.read("strings.bin") if "strings.bin" in parts else b""
    values, at, columns, filters = archive.read("data.bin"), 0, [], []
    for field in facts["fields"]:
        number_type = "<f8" if field["type"] == "number" else "<i4"
        stored = np.frombuffer(values, number_type, facts["rowCount"], at)
        at += stored.nbytes
        levels = extras.get(field["name"], {}).get("labels", [])
        columns.append(_column(name, field, stored, levels, strings, options))
        if field.get("columnType") == "Filter" and field.get("active", True):
            filters.append(field["name"])
    weight = facts.get("weights") or ""
    return Parsed(columns, {"dates": options.dates}, weight=weight, filters=tuple(filters))
