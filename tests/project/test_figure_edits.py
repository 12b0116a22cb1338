"""Figure edits, the user's own figures, and how both follow a changing project."""

from dataclasses import replace

import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing import edits
from rocdesk.data.subjects import subjects
from rocdesk.errors import InputError
from rocdesk.project.entry import Entry
from rocdesk.project.figures import composed
from rocdesk.project.format import file
from rocdesk.project.history import History
from rocdesk.project.model import Composition, Project, Source
from rocdesk.results import palette
from rocdesk.results.editing import edited, fields_of, figures_of
from rocdesk.results.fields import with_fields_for_numbers
from rocdesk.results.figures import GUIDE, Axis, Band, Figure, Line, Points
from rocdesk.results.tree import NewColumn, Section
from tests.support import figures
from tests.support.projects import dataset_from, plain, texts

_RANDOM = np.random.default_rng(3)
DATA = "x,y,age,sex,status\n" + "".join(
    f"{_RANDOM.normal(i % 2):.3f},{_RANDOM.normal():.3f},{30 + i},{'fm'[i // 2 % 2]},{i % 2}\n"
    for i in range(40)
)
ROLES = {"marker": "x", "status": "status"}


def run(project, key):
    entry = project.entries[key]
    result = entry.analysis.job(subjects(project.dataset_of(entry)), entry.values).run()
    return project.with_entry(key, replace(entry, result=result, out_of_date=False))


def project_of(**entries):
    project = Project({"data": dataset_from(DATA)})
    for key, (name, values) in entries.items():
        project = run(project.with_entry(key, Entry("data", ANALYSES[name], ROLES | values)), key)
    return project


def renamed(project, old, new):
    return project.with_edited("data", edits.rename_column(project.datasets["data"], old, new))


@pytest.fixture(scope="module")
def project():
    both = [Source("a", "roc"), Source("b", "roc")]
    panels = [Source("a", "cdf-cases"), Source("curves"), Source("b", "roc", edits={"title": "Y"})]
    return replace(
        project_of(a=("empirical", {}), b=("empirical", {"marker": "y"})),
        figures={
            "curves": Composition("Both", "curves", both),
            "panels": Composition("All", "panels", panels, 3, {"greyscale": True}),
        },
    )


def test_an_edit_stays_with_its_curve_when_another_goes():
    mine = {"labels": {"B": "Mine"}, "colours": {"B": "#ff0000"}, "shown": {"C": False}}
    before, after = (edited(figures.roc(labels), mine) for labels in ("ABC", "BD"))
    assert [(m.label, m.style) for m in before.named] == [("A", 0), ("Mine", 1)]
    assert [m.style for m in before.marks if isinstance(m, Band)] == [0, 1]
    assert [m.label for m in after.named] == ["Mine", "D"]
    assert (before.look.colours, after.look.colours) == ({1: "#ff0000"}, {0: "#ff0000"})


def test_a_caption_does_not_speak_of_what_is_not_drawn():
    parts = {"caption": "Mean.", "about_bands": "Shaded: 95%.", "about_range": "Off the axis: 1."}
    figure = replace(figures.roc(), **parts)
    assert edited(figure, {"bands": False}).full_caption == "Mean. Off the axis: 1."
    assert edited(figure, {"x_to": 0.5}).full_caption == "Mean. Shaded: 95%."
    assert edited(figure, {"caption": "My band."}).full_caption == "My band."


def name_in(mark):
    return mark.label.partition(": AUC")[0]


def test_a_log_axis_starts_at_the_least_positive_value_and_can_be_undone():
    line = Line(np.array([0.0, 0.5, 80]), np.array([1.0, 2, 3]))
    figure = Figure("", "", Axis("x"), Axis("y", categories="abc"), [line])
    logged = edited(figure, {"x_log": True, "y_log": True})
    assert (logged.x, logged.y) == (Axis("x (log scale)", (0.5, 80), log=True), figure.y)
    assert edited(logged, {"x_log": False}).x == Axis("x", (0.5, 80))


def test_fields_follow_the_curve_and_never_leave_an_old_number():
    def curve(name, auc):
        return Line(np.zeros(2), np.ones(2), name, len(name), fields={"auc": auc, "lower": "0.600"})

    before, after = (
        Figure("", "", Axis(""), Axis(""), curves)
        for curves in (
            [curve("a", "0.731"), curve("bb", "0.824")],
            [curve("a", "0.689"), curve("ccc", "0.5")],
        )
    )
    typed = with_fields_for_numbers("0.73 and 0,824, from 0.600 in v0.731 (0.5)", fields_of(before))
    assert typed == "{auc:a} and {auc:bb}, from 0.600 in v0.731 (0.5)"
    edits = {"caption": typed, "labels": {"a": "{{x} {auc}"}, "notes": [(0, 0, "{auc:a}")]}
    shown = edited(after, edits)
    assert shown.caption.startswith("0.689 and [?],")
    assert (shown.named[0].label, shown.marks[-1].text) == ("{x} 0.689", "0.689")


def test_a_range_or_per_cent_that_no_longer_fits_is_ignored():
    figure = figures.density()
    for senseless in ({"x_from": -1}, {"x_from": 500}, {"x_percent": True}):
        assert edited(figure, senseless).x == figure.x


def test_combined_curves_are_those_of_their_analyses_and_named_by_what_differs(project):
    figure = composed.drawn(project, Source("curves"))
    assert [(name_in(mark), mark.style) for mark in figure.named] == [("x", 0), ("y", 1)]
    assert [mark.style for mark in figure.marks] == [GUIDE, 0, 1] and figure.square
    for mark, key in zip(figure.named, "ab", strict=True):
        own = figures_of(project.entries[key].result)["roc"][0].marks[-1]
        assert mark.x is own.x and mark.y is own.y
    banded = composed.drawn(
        composed.with_edits(project, Source("curves"), {"bands": True}), Source("curves")
    )
    assert "confidence band" in banded.full_caption and "band" not in figure.full_caption


def test_curves_on_other_axes_are_left_out_and_counted(project):
    mixed = Composition("", "curves", [Source("a", "roc"), Source("a", "cdf-cases")])
    project = project.with_figure("mixed", mixed)
    assert composed.count_missing(project, "mixed") == 1
    assert sum(isinstance(m, Line) for m in composed.drawn(project, Source("mixed")).marks) == 2


def test_panels_are_lettered_and_inherit_edits(project):
    project = composed.with_edits(project, Source("a", "cdf-cases"), {"title": "From the result"})
    whole = composed.drawn(project, Source("panels"))
    assert [each.title for each in whole.figures] == ["(a) From the result", "(b) Both", "(c) Y"]
    assert all(each.look.greyscale for each in whole.figures)
    assert whole.caption.startswith("(a) x. ") and "(c) y. " in whole.caption


def test_own_figures_go_out_of_date_follow_a_rerun_and_outlive_a_source(project):
    history = History(project)
    history.apply("", project.with_entry("b", project.entries["b"].changed({"marker": "age"})))
    assert composed.warnings(history.project, "panels")[0].startswith("Out of date")
    rerun = run(history.project, "b")
    assert not composed.warnings(rerun, "panels")
    assert name_in(composed.drawn(rerun, Source("panels")).figures[1].named[1]) == "age"
    for left, missing in ((rerun.without_entry("a"), 2), (rerun.without_dataset("data"), 4)):
        assert composed.count_missing(left, "panels") == missing
        titles = [each.title for each in composed.drawn(left, Source("panels")).figures]
        assert titles == ["(a)", "(b) Both", "(c) Y"]


def test_own_figures_are_saved_and_senseless_ones_refused(project, tmp_path):
    def reopened(changed):
        file.save(changed, tmp_path / "p.rocdesk")
        return file.load(tmp_path / "p.rocdesk").project

    assert plain(reopened(project).figures) == plain(project.figures)
    loop = Composition("", "panels", [Source("loop")])
    for damaged in (
        project.with_figure("loop", loop),
        composed.with_edits(project, Source("curves"), {"colours": {"#0": "red"}}),
    ):
        with pytest.raises(InputError, match="damaged"):
            reopened(damaged)
    with pytest.raises(InputError, match="newer version"):
        reopened(composed.with_edits(project, Source("a", "roc"), {"sparkle": True}))


def test_each_group_of_a_split_explorer_has_its_own_edits():
    project = project_of(a=("cutoffs", {"split_by": "sex"}))
    keys = [key for key in figures_of(project.entries["a"].result) if key.startswith("cutoff-roc@")]
    project = composed.with_edits(project, Source("a", keys[0]), {"title": "Women"})
    assert [composed.drawn(project, Source("a", k)).title for k in keys] == [
        "Women",
        "sex = m: ROC curve",
    ]
    shown = figures_of(project.entries["a"].edited_result).values()
    assert [figure.title for figure, _, _ in shown].count("Women") == 1


def test_combined_curves_say_at_which_value_or_in_which_group():
    regression = {"covariate": "age", "model": "linear", "at": "40,55"}
    project = project_of(a=("conditional", regression), b=("empirical", {"split_by": "sex"}))
    for sources, expected in (
        ([("a", "roc-age=40"), ("a", "roc-age=55")], ["age = 40", "age = 55"]),
        ([("b", "roc[sex=f]"), ("b", "roc[sex=m]")], ["sex = f", "sex = m"]),
        ([("a", "roc-age=40"), ("b", "roc[sex=m]")], ["age = 40", "sex = m"]),
    ):
        own = project.with_figure("f", Composition("", "curves", [Source(*s) for s in sources]))
        labels = [name_in(mark) for mark in composed.drawn(own, Source("f")).named]
        assert [label.rpartition(", ")[2] for label in labels] == expected


def test_a_pooled_curve_is_not_called_adjusted_in_a_legend():
    project = project_of(
        a=("conditional", {"covariate": "age", "model": "linear"}), b=("empirical", {})
    )
    both = Composition("", "curves", [Source("a", "roc-adjusted"), Source("b", "roc")])
    labels = [*map(name_in, composed.drawn(project.with_figure("f", both), Source("f")).named)]
    assert labels[:2] == ["ROC regression, Adjusted", "ROC regression, Pooled"]


def test_a_renamed_covariate_is_followed_into_options_edits_and_panels():
    options = {"covariate": ["age", "sex"], "model": "linear", "contrast": "Age = 40, 60"}
    project = project_of(a=("conditional", {**options, "at": "sex=f; age=40,55"}))
    project = composed.with_edits(project, Source("a", "auc-by-age"), {"title": "Mine"})
    sources = [Source("a", "auc-by-age"), Source("a", "roc-explorer@", at={"age": 44.0})]
    project = renamed(project.with_figure("f", Composition("", "panels", sources)), "age", "years")
    values = project.entries["a"].values
    assert (values["at"], values["contrast"]) == ("sex=f; years=40,55", "years = 40, 60")
    for each, name in ((project, "age"), (run(project, "a"), "years")):
        first, second = composed.drawn(each, Source("f")).figures
        assert first.title == "(a) Mine" and f"{name} = 44" in second.title
    entry = replace(project.entries["a"], values={**values, "at": ("years=1", "sex=years")})
    assert entry.with_column_renamed("years", "t").values["at"] == ["t=1", "sex=years"]


@pytest.mark.parametrize(
    ("header", "given", "old", "cases"),
    [("A,B", "B", "B", "New"), ("A,B", "B", "A", "B"), ("Controls,Cases", None, "Cases", "New")],
)
def test_a_renamed_group_stays_the_cases(header, given, old, cases):
    dataset = edits.set_shape(
        dataset_from(f"{header}\n1,3\n2,5\n4,6\n"), "groups", header.split(",")
    )
    entry = (
        Entry("data", ANALYSES["empirical"]).following(None, dataset).changed({"positive": given})
    )
    project = run(renamed(Project({"data": dataset}, {"a": entry}), old, "New"), "a")
    assert f"Cases: Group = {cases} " in project.entries["a"].result.coding
    assert project.entries["a"].result.estimates["auc"].estimate == pytest.approx(8 / 9)


@pytest.mark.parametrize(
    "change",
    [
        lambda dataset: edits.sort_rows(dataset, "y"),
        lambda dataset: edits.insert_rows(dataset, 0, 1),
        lambda dataset: edits.delete_rows(dataset, np.array([0])),
    ],
)
def test_a_new_column_is_refused_once_rows_have_moved(project, change):
    offer = NewColumn("Add", "x", np.array([2, 0]), np.array([0.5, 0.25]))
    history = History(project)
    history.record("a", replace(project.entries["a"].result, sections=[Section("", [offer])]))
    history.apply("", history.project.with_edited("data", change(project.datasets["data"])))
    with pytest.raises(InputError, match="data have changed"):
        history.project.with_new_column("a", offer)
    history.undo()
    history.apply("", history.project.with_new_column("a", offer))
    assert texts(history.project.datasets["data"], "x (2)")[:4] == ["0.25", "", "0.5", ""]
    assert history.project.entries["a"].is_fresh


def test_panels_of_one_title_say_how_they_differ(project):
    panels = [Source("a", "roc"), Source("b", "roc"), Source("b", "roc", edits={"title": "Y"})]
    project = project.with_figure("panels", replace(project.figures["panels"], sources=panels))
    first, second, third = (f.title for f in composed.drawn(project, Source("panels")).figures)
    assert first.startswith("(a) ROC curve, ") and second.startswith("(b) ROC curve, ")
    assert first[3:] != second[3:] and third == "(c) Y"


def test_a_figure_s_largest_cloud_sets_the_size_of_its_dots():
    few, many = (Points(np.zeros(size), np.zeros(size)) for size in (200, 400))
    assert palette.dot(few, [few, many]) == palette.dot(many) != palette.dot(few)
