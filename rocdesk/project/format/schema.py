"""Every record that a project file of the current version can hold, with its fields.

This table is the format. A field's type is that of its class, and one that a file leaves out has
its class's default. docs/dev/project-file.md says which changes need a new version.
"""

from typing import Any, NamedTuple

from rocdesk.data.table.column import Column
from rocdesk.data.table.dataset import Dataset
from rocdesk.project import entry, manuscript, model
from rocdesk.project.saved_columns import SavedColumn
from rocdesk.results import figures, tree
from rocdesk.results.vocabulary import Vocabulary

VERSION = 2


class Record(NamedTuple):
    cls: Any
    fields: list[str]


def _record(cls: type, fields: str) -> Record:
    return Record(cls, fields.split())


RECORDS = {
    "Project": _record(
        model.Project, "datasets entries notes figures saved_columns settings manuscript"
    ),
    "Entry": _record(entry.Entry, "dataset analysis values result out_of_date figure_edits title"),
    "Composition": _record(model.Composition, "name kind sources columns edits"),
    "Source": _record(model.Source, "owner figure curve at edits"),
    "Manuscript": _record(manuscript.Manuscript, "title items boxes"),
    "Item": _record(manuscript.Item, "kind owner key"),
    "Box": _record(manuscript.Box, "text count is_exclusion"),
    "SavedColumn": _record(SavedColumn, "name analysis values offer section filter out_of_date"),
    "Dataset": _record(
        Dataset, "name columns excluded filter shape shape_columns notes import_options"
    ),
    "Column": _record(
        Column,
        "name cells kind label unit missing levels limits formula imported_as codes emptied origin",
    ),
    "Result": _record(
        tree.Result,
        "title summary estimates headline sections warnings details methods findings draws "
        "unshown crosstabs branches analysis coding n options seconds version method_sentences "
        "finding_sentences vocabulary",
    ),
    "Estimate": _record(
        tree.Estimate,
        "label estimate lower upper interval level standard_error p_value ess rhat mcse "
        "probability_positive text limits_text method",
    ),
    "Vocabulary": _record(Vocabulary, "controls cases condition digits percent labels units"),
    "Crosstab": _record(tree.Crosstab, "rule found false cases controls"),
    "Branch": _record(tree.Branch, "text count parts"),
    "Section": _record(tree.Section, "title blocks group n verdict"),
    "Note": _record(tree.Note, "text suggestion is_offer"),
    "Suggestion": _record(tree.Suggestion, "label options analysis"),
    "NewColumn": _record(tree.NewColumn, "label name rows values"),
    "Table": _record(tree.Table, "title columns rows note sheet wide is_summary key"),
    "Number": _record(tree.Number, "value style digits percent"),
    "Interval": _record(tree.Interval, "lower upper style digits percent"),
    "SheetColumn": _record(tree.SheetColumn, "values style upper looser texts digits percent"),
    "Explorer": _record(tree.Explorer, "controls state blocks"),
    "Slider": _record(tree.Slider, "name low high value"),
    "Selector": _record(tree.Selector, "name choices value"),
    "Stepper": _record(tree.Stepper, "name count value"),
    "Figure": _record(
        figures.Figure,
        "key title x y marks caption square look about_bands about_range hint qualifier aspect",
    ),
    "Axis": _record(figures.Axis, "label limits log categories hidden percent"),
    "Look": _record(
        figures.Look, "legend colours dashes font font_size greyscale widths decimal_mark"
    ),
    "Line": _record(
        figures.Line, "x y label style thin cutoffs rule levels legend fields is_summary"
    ),
    "Band": _record(figures.Band, "x lower upper style is_summary"),
    "Points": _record(figures.Points, "x y label style large is_summary"),
    "Bars": _record(figures.Bars, "edges heights is_summary"),
    "Rug": _record(figures.Rug, "x"),
    "Handle": _record(figures.Handle, "control index x y"),
    "Facets": _record(figures.Facets, "x y shades style"),
    "Text": _record(figures.Text, "x y text angle"),
}
NAMES = {record.cls: name for name, record in RECORDS.items()}
