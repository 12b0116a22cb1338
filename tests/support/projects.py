"""Random datasets, edits and projects, and what it means for two to be equal."""

import contextlib
import dataclasses
from collections.abc import Mapping
from functools import partial

import numpy as np
from hypothesis import strategies as st

from rocdesk.analyses.framework.analysis import Analysis
from rocdesk.data.editing import clipboard, edits
from rocdesk.data.editing.search import Search
from rocdesk.data.readers.reading import read
from rocdesk.data.table.cells import Cells
from rocdesk.data.table.column import KINDS
from rocdesk.data.table.dataset import SHAPES
from rocdesk.errors import InputError

MIXED = (
    "x,y,grade,day,status\n1.5,2,low,2020-01-31,0\n<0.5,-4,high,2020-03-01,1\n"
    "3,,None,,0\n4,999,low,2021-01-01 10:30,1\n2,7,high,2019-12-31,1\n"
)


def dataset_from(text, **values):
    return read(text, values).dataset


def texts(dataset, name):
    return dataset.column(name).texts()


def plain(value):
    """A deep copy in built-in types, in which NaN equals NaN and types still count."""
    match value:
        case Cells():
            return [repr(value[row]) for row in range(len(value))]
        case Analysis():
            return value.name
        case np.ndarray():
            return str(value.dtype), value.shape, value.tobytes()
        case np.generic():
            return plain(value.item())
        case Mapping():
            return [(key, plain(item)) for key, item in value.items()]
        case list() | tuple():
            return isinstance(value, tuple), [plain(item) for item in value]
    if dataclasses.is_dataclass(value):
        fields = {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return type(value).__name__, fields
    return repr(value)


_cell = st.sampled_from(["", "1", "2,5", "<1", "low", "NA", "2020-02-30", "inf", "=1"]) | st.text(
    max_size=4
)
_place = st.integers(0, 6)
_name = st.sampled_from(["x", "y", "grade", "day", "status", "z", "a]b c"])
_formula = st.sampled_from(["-log(x)", "y^2", "z+1", "cut(y,0)", 'grade="low"', "day-day", "y>0"])


def _rows(dataset, places):
    return np.unique([place for place in places if place < len(dataset)]).astype(int)


def _with_rows(change):
    return st.lists(_place).map(lambda places: lambda d: change(d, _rows(d, places)))


def _call(change, **arguments):
    return st.fixed_dictionaries(arguments).map(lambda given: partial(change, **given))


changes = st.one_of(
    _call(
        edits.set_block,
        top=_place,
        left=_place,
        block=st.lists(st.lists(_cell, max_size=3), max_size=3),
    ),
    _call(
        clipboard.pasted,
        text=st.text('1,a\t\n"', max_size=9),
        area=st.just((range(1, 3), range(1))),
    ),
    _with_rows(edits.delete_rows),
    _with_rows(edits.exclude_rows),
    _with_rows(lambda d, rows: edits.clear_cells(d, rows, d.names[:2])),
    _place.map(lambda at: lambda d: edits.insert_rows(d, min(at, len(d)), 2)),
    _call(edits.insert_columns, at=st.just(1), count=st.just(1)),
    _call(edits.delete_columns, names=st.lists(_name, max_size=2)),
    _call(edits.sort_rows, name=_name, descending=st.booleans()),
    _call(edits.rename_column, old=_name, new=_name),
    _call(edits.add_computed, name=_name, formula=_formula),
    _call(edits.set_filter, formula=_formula),
    _call(edits.set_shape, shape=st.sampled_from(list(SHAPES)), names=st.lists(_name, max_size=2)),
    _call(
        edits.configure_column,
        name=_name,
        kind=st.sampled_from(list(KINDS)),
        missing=st.lists(_cell.filter(bool), max_size=2).map(tuple),
        levels=st.just(("low", "high")),
        limits=st.sampled_from(["", "extreme", "half"]),
        unit=st.text(max_size=3),
    ),
    st.tuples(_cell, _cell).map(
        lambda pair: lambda d: Search(pair[0], False).replaced(d, pair[1])[0]
    ),
)


def apply_change(history, change):
    """Whether the first dataset took the change; a refusal must be an InputError."""
    key, dataset = next(iter(history.project.datasets.items()))
    with contextlib.suppress(InputError):
        history.apply("Edit", history.project.with_edited(key, change(dataset)))
        return True
    return False
