"""A report lists single subjects' values only on request.

Every subject has values of nine digits, which no summary would equal by chance.
"""

import functools
import re

import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.subjects import subjects
from rocdesk.project.entry import Entry
from rocdesk.project.format import file
from rocdesk.project.model import Composition, Project, Source
from rocdesk.report.content.outline import outline
from rocdesk.report.content.parts import FigureRow, NumberedTable
from rocdesk.results.figures import Axis, Figure, Line, Points
from rocdesk.results.tree import Section, SheetColumn, Table
from rocdesk.task import Progress
from tests.project.test_file import FIXTURES
from tests.support.projects import dataset_from
from tests.support.reports import every_format, exported, sheets, text_of, with_result

SIZE = 90
_RNG = np.random.default_rng(5)
STATUS = np.arange(SIZE) % 2
MARKER = _RNG.normal(500 + 40 * STATUS, 40).round(6)
AGE = _RNG.uniform(30, 80, SIZE).round(7)
WITH_DATA = [name for name, analysis in ANALYSES.items() if analysis.needs_data]
# Some findings are observed values: each group's median and range of a covariate, and cut-offs
# with their limits (`cutoffs` has six rules, a grey zone and four quintiles).
MOST_QUOTED = {
    "accuracy": 3,
    "dpm": 2,
    "detection-limit": 2,
    "conditional": 6,
    "describe": 18,  # three quartiles of three variables in two groups
    "no-gold-standard": 1,
    "calibration": 2,  # the range of the risks
    "time-dependent": 2,
    "surface": 6,
    "cutoffs": 15,
}


@functools.cache
def planted(name, split_by=None):
    columns = {
        "x": MARKER,
        "age": AGE,
        "s": STATUS,
        "grade": np.digitize(MARKER, [480, 510, 540, 570]),
        "test": (MARKER > 520).astype(int),
        "risk": (MARKER / 1000).round(9),
        "stage": np.arange(SIZE) % 3,
        "site": np.arange(SIZE) // 45,
        "id": [f"patient{row // 3}" for row in range(SIZE)],
    }
    rows = (",".join(map(str, row)) for row in zip(*columns.values(), strict=True))
    dataset, analysis = dataset_from("\n".join([",".join(columns), *rows])), ANALYSES[name]
    wanted = {"marker": "x", "status": "s", "covariate": ["age"], "time": "age", "verified": "s"}
    wanted |= {"prevalence": 0.2, "split_by": split_by}
    wanted |= {
        "added-value": {"base": "age"},
        "calibration": {"marker": "risk", "time": None},
        "decision-curve": {"time": None},
        "ratings": {"marker": "grade"},
        "yes-no": {"marker": "test"},
        "compare-yes-no": {"marker": ["test", "age"], "cutoff": "age=50"},
        "agreement": {"marker": ["test", "age"], "cutoff": "age=50"},
        "latent-class": {"marker": ["test", "age", "s"], "cutoff": "age=50"},
        "clustered": {"subject": "id"},
        "surface": {"status": "stage", "order": "0,1,2"},
        **{n: {"marker": ["x", "age"]} for n in ("compare", "screen", "bivariate", "combination")},
    }.get(name, {})
    values = {each.name: wanted[each.name] for each in analysis.settings if each.name in wanted}
    result = analysis.job(subjects(dataset), values).run()
    return Project({"d": dataset}, {"e": Entry("d", analysis, values, result)})


def revealed(path, values=(*MARKER, *AGE, *MARKER / 1000)):
    """How many of the values stand in a file."""
    numbers = np.array(re.findall(r"\d+\.\d+", text_of(path)), float)
    return sum(np.isclose(numbers, value, rtol=1e-10, atol=0).any() for value in values)


@pytest.mark.parametrize("name", WITH_DATA)
def test_no_workbook_lists_the_subjects(name, tmp_path):
    path = exported(planted(name), tmp_path / "a.xlsx")
    assert revealed(path) <= MOST_QUOTED.get(name, 0)
    assert "patient" not in text_of(path)


@pytest.mark.parametrize("name", WITH_DATA)
def test_no_document_has_a_row_for_each_subject(name):
    """Documents round their numbers, so this counts rows. Every format shares the outline."""
    parts = outline(planted(name), None, "", Progress()).parts
    assert max(len(p.table.rows) for p in parts if isinstance(p, NumberedTable)) < SIZE / 3


@pytest.mark.parametrize("name", ["dpm", "conditional", "small-sample"])
def test_residuals_and_quantiles_are_not_listed(name, tmp_path):
    parts = outline(planted(name), None, "", Progress()).parts
    figures = [each.figure for p in parts if isinstance(p, FigureRow) for each in p.figures]
    clouds = [m.y for f in figures for m in f.marks if isinstance(m, Points) and m.y.size > 40]
    values = np.setdiff1d(np.abs(np.concatenate(clouds)), [np.median(MARKER[g::2]) for g in (0, 1)])
    assert revealed(exported(planted(name), tmp_path / "a.xlsx"), values) == 0
    assert revealed(exported(planted(name), tmp_path / "b.xlsx", None, True), values) >= SIZE - 2


@pytest.mark.parametrize(
    "name", ["empirical", "conditional", "bivariate", "cutoffs", "no-gold-standard", "surface"]
)
def test_the_subjects_are_listed_on_request(name, tmp_path):
    path = exported(planted(name), tmp_path / "a.xlsx", subject_rows=True)
    assert revealed(path, MARKER) == SIZE
    assert "As requested" in text_of(path) and "left out" not in text_of(path)


@every_format
def test_a_table_of_subjects_leaves_a_note_in_its_place(suffix, tmp_path):
    project, note = planted("cutoffs"), "The table “Every cut-off of x” is left out"
    caption = ". Every cut-off of x."
    text = text_of(exported(project, tmp_path / f"a.{suffix}"))
    assert note in text and caption not in text
    text = text_of(exported(project, tmp_path / f"b.{suffix}", subject_rows=True))
    assert note not in text and caption in text


def test_summaries_stay(tmp_path):
    book = sheets(exported(planted("binormal"), tmp_path / "a.xlsx"))
    assert {"Figure 1", "Figure 2", "Figure 3"} <= book.keys()
    assert "Figure 2" not in sheets(exported(planted("empirical"), tmp_path / "b.xlsx"))
    assert "False discovery rate" in text_of(exported(planted("screen"), tmp_path / "c.xlsx"))


def test_what_does_not_say_that_it_is_a_summary_is_left_out(tmp_path):
    figure = Figure("new", "New", Axis(""), Axis(""), [Line(MARKER, AGE)])
    table = Table("New", ["x"], [], sheet=[SheetColumn(MARKER)])
    project = with_result(planted("empirical"), sections=[Section("", [figure, table])])
    assert revealed(exported(project, tmp_path / "a.xlsx")) == 0


def test_split_and_composed_figures_reveal_no_more(tmp_path):
    project = planted("bivariate")
    for kind, key in (("panels", "scatter"), ("curves", "roc")):
        project = project.with_figure(kind, Composition("Mine", kind, [Source("e", key)] * 2))
    project = project.with_entry("f", planted("empirical", "site").entries["e"])
    assert revealed(exported(project, tmp_path / "a.xlsx")) == 0


def test_results_of_an_earlier_version_list_no_coordinates_unasked(tmp_path):
    project = file.load(FIXTURES / "version-1.rocdesk").project
    for subject_rows in (False, True):
        names = sheets(exported(project, tmp_path / "a.xlsx", subject_rows=subject_rows))
        assert any(name.startswith("Figure") for name in names) == subject_rows
