"""What must hold of a project that was read from a file. A breach raises `ValueError`."""

from collections.abc import Sequence

from rocdesk.analyses.framework.settings import Settings
from rocdesk.data.table import size
from rocdesk.data.table.column import KINDS
from rocdesk.data.table.dataset import SHAPES, Dataset
from rocdesk.data.table.detection import TREATMENTS
from rocdesk.data.text.formula_syntax import inputs_of
from rocdesk.errors import InputError
from rocdesk.options import build
from rocdesk.project.figures.composed import MOST_SOURCES
from rocdesk.project.format import codec
from rocdesk.project.manuscript import MOST_BOXES
from rocdesk.project.model import Project
from rocdesk.project.saved_columns import SavedColumn
from rocdesk.project.stored_results import names_columns
from rocdesk.results.editing import ACCEPTS


def check_project(project: Project) -> None:
    try:
        build(Settings, project.settings)
    except InputError:
        raise codec.Unknown("a setting") from None
    for dataset in project.datasets.values():
        _check_dataset(dataset)
    for key, saved in project.saved_columns.items():
        _check_saved(project.datasets[key], saved)
    for key, entry in project.entries.items():
        project.inputs(key)  # fails unless its dataset exists and its options are usable
        has_its_data = entry.analysis.needs_data == (entry.dataset is not None)
        if not (has_its_data and names_columns(entry.analysis, entry.values)):
            raise ValueError("an analysis disagrees with itself")
    _check_figures(project)
    if len(project.manuscript.boxes) > MOST_BOXES:
        raise ValueError("the flow diagram has too many boxes")


def _check_saved(dataset: Dataset, saved: Sequence[SavedColumn]) -> None:
    ordinary = {column.name for column in dataset.columns if not column.formula}
    for each in saved:
        each.inputs(dataset)  # fails unless its options and its filter are usable
        if each.name not in ordinary or not each.analysis.needs_data:
            raise ValueError("a saved column disagrees with its dataset")
        ordinary.remove(each.name)


def _check_figures(project: Project) -> None:
    edits = [each for entry in project.entries.values() for each in entry.figure_edits.values()]
    for figure in project.figures.values():
        edits += [figure.edits, *(source.edits for source in figure.sources)]
        nested = {
            project.figures[s.owner].kind for s in figure.sources if s.owner in project.figures
        }
        if not (
            0 < len(figure.sources) <= MOST_SOURCES
            and figure.columns in range(1, MOST_SOURCES + 1)
            and isinstance(figure.columns, int)
            and not nested & {"panels", figure.kind}
        ):
            raise ValueError("a figure disagrees with itself")
    for name, value in (pair for each in edits for pair in each.items()):
        if name not in ACCEPTS:
            raise codec.Unknown(f"the figure edit {name}")
        if not ACCEPTS[name](value):
            raise ValueError("a figure's edit makes no sense")


def _check_dataset(dataset: Dataset) -> None:
    columns = dataset.columns
    size.check_shape(dataset.name, len(dataset), len(columns))
    formulas = [dataset.filter, *(column.formula for column in columns)]
    named = {*dataset.shape_columns, *(name for each in formulas for name in inputs_of(each))}
    if not (
        0 < len(columns) == len(dataset.by_name)
        and dataset.excluded.dtype == bool
        and dataset.excluded.ndim == 1
        and dataset.shape in SHAPES
        and (dataset.shape == "subjects") != bool(dataset.shape_columns)
        and named <= dataset.by_name.keys()
        and all(len(column.cells) == len(dataset) for column in columns)
        and all(column.kind in KINDS and column.limits in ("", *TREATMENTS) for column in columns)
    ):
        raise ValueError("a dataset disagrees with itself")
