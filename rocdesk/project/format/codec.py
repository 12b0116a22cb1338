"""A project as JSON and a list of arrays, and back. docs/dev/project-file.md specifies both."""

import collections.abc
import functools
import math
import types
import typing
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.table.cells import Cells
from rocdesk.project.format.schema import NAMES, RECORDS


class Unknown(Exception):
    """The file names something that this release does not have."""


def encode(value: Any, store: Callable[[np.ndarray], str]) -> Any:
    """`store` keeps an array and returns its name."""
    match value:
        case np.generic():
            return encode(value.item(), store)
        case float() if not math.isfinite(value):
            return {"type": "float", "value": str(value)}
        case None | bool() | int() | float() | str():
            return value
        case np.ndarray():
            return {"type": "array", "value": store(value)}
        case list() | range():
            return [encode(item, store) for item in value]
        case tuple():
            return {"type": "tuple", "value": encode(list(value), store)}
        case Mapping():
            return {"type": "map", "value": [encode([*pair], store) for pair in value.items()]}
        case Analysis():
            return {"type": "analysis", "value": value.name}
        case Cells():
            return {"type": "cells", "value": _encoded_cells(value.compact(), store)}
    if (kind := NAMES.get(type(value))) is None:
        raise TypeError(f"A project cannot hold a {type(value).__name__}.")
    fields = {name: encode(getattr(value, name), store) for name in RECORDS[kind].fields}
    return {"type": kind, "value": fields}


def _encoded_cells(cells: Cells, store: Callable[[np.ndarray], str]) -> dict[str, Any]:
    """Compacted cells: a word that the user overwrote, such as a name, must not be saved."""
    parts: dict[str, Any] = {}
    if not cells.has_words or not np.isnan(cells.numbers).all():
        parts["numbers"] = store(cells.numbers)
    if cells.has_words:
        parts |= {"codes": store(cells.codes), "words": list(cells.words)}
    return parts


def _numbers(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind != "f" or array.ndim != 1:
        raise ValueError("cells hold no numbers")
    return array


def _decoded_cells(parts: Mapping[str, Any], fetch: Callable[[str], np.ndarray]) -> Cells:
    if "codes" not in parts:
        return Cells.of_numbers(_numbers(fetch(parts["numbers"])))
    codes, words = fetch(parts["codes"]), tuple(parts["words"])
    numbers = _numbers(fetch(parts["numbers"]) if "numbers" in parts else codes * np.nan)
    if (
        codes.dtype.kind != "i"
        or codes.shape != numbers.shape
        or words[0] != ""
        or not all(isinstance(word, str) for word in words)
        or ((codes < 0) | (codes >= len(words))).any()
    ):
        raise ValueError("cells and their words disagree")
    return Cells(np.asarray(numbers, float), np.asarray(codes, np.int32), words)


def decode(stored: Any, fetch: Callable[[str], np.ndarray]) -> Any:
    if isinstance(stored, list):
        return [decode(item, fetch) for item in stored]
    if not isinstance(stored, dict):
        return stored
    kind, value = stored["type"], stored["value"]
    match kind:
        case "float":
            return float(value)
        case "array":
            return fetch(value)
        case "tuple":
            return tuple(decode(value, fetch))
        case "map":
            return dict(decode(value, fetch))
        case "cells":
            return _decoded_cells(value, fetch)
        case "analysis" if value in ANALYSES:
            return ANALYSES[value]
    if kind not in RECORDS:
        raise Unknown(value if kind == "analysis" else kind)
    hints = _hints(kind)
    fields = {name: decode(item, fetch) for name, item in value.items()}
    for name, item in fields.items():
        is_choice = typing.get_origin(hints.get(name)) is typing.Literal and isinstance(item, str)
        if name not in hints or (is_choice and not _conforms(item, hints[name])):
            raise Unknown(f"{kind}.{name}")
        if not _conforms(item, hints[name]):
            raise ValueError(f"{kind}.{name} has the wrong type")
    return RECORDS[kind].cls(**fields)


@functools.cache
def _hints(kind: str) -> dict[str, Any]:
    hints = typing.get_type_hints(RECORDS[kind].cls)
    return {name: hints[name] for name in RECORDS[kind].fields}


def _conforms(value: Any, hint: Any) -> bool:
    """Lenient where analyses are: any sequence for another, and any number for another."""
    origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin in (types.UnionType, typing.Union):
        return any(_conforms(value, each) for each in arguments)
    if origin is typing.Literal:
        return value in arguments
    if origin in (int, float, bool):
        return isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63)
    if origin is tuple and len({*arguments} - {...}) > 1:
        is_sequence = isinstance(value, list | tuple) and len(value) == len(arguments)
        return is_sequence and all(map(_conforms, value, arguments))
    if origin in (tuple, list, collections.abc.Sequence):
        return isinstance(value, list | tuple | np.ndarray) and all(
            _conforms(item, arguments[0] if arguments else Any) for item in value
        )
    if origin in (dict, collections.abc.Mapping):
        return isinstance(value, dict) and all(
            _conforms(key, arguments[0]) and _conforms(item, arguments[1])
            for key, item in value.items()
        )
    return origin is Any or not isinstance(origin, type) or isinstance(value, origin)
