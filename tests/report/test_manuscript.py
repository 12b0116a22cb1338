"""The manuscript and its supplement, read back from their files."""

import functools
import re
import zipfile
from dataclasses import replace

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.data.editing import edits
from rocdesk.data.readers.reading import read
from rocdesk.data.subjects import subjects
from rocdesk.project.entry import Entry
from rocdesk.project.format import file
from rocdesk.project.history import History
from rocdesk.project.manuscript import FLOW, Box, Item, Manuscript
from rocdesk.project.model import Project
from rocdesk.report import export
from rocdesk.report.content.parts import Heading, NumberedTable, Paragraph
from rocdesk.report.manuscript import flow, items
from rocdesk.report.manuscript.paper import manuscript
from rocdesk.report.manuscript.supplement import supplement
from rocdesk.resources import FOLDER
from rocdesk.results.decimal_marks import DecimalMark
from rocdesk.task import Progress
from tests.project.test_file import analysed, reopened
from tests.project.test_older_files import released_project
from tests.support.analyses import shared_path
from tests.support.projects import plain
from tests.support.reports import pdf_text, text_of

CIRRHOSIS = FOLDER / "examples" / "biliary_cirrhosis.csv"
MARKERS = {"marker": ["bili", "copper"], "status": "died"}
STUDY = {
    "a": ("accuracy", MARKERS),
    "c": ("compare", MARKERS),
    "t": ("describe", {"variable": ["bili", "age", "sex"], "status": "died"}),
}


def run_all(project):
    history = History(project)
    for key, entry in project.entries.items():
        history.record(key, entry.analysis.job(subjects(project.datasets["d"]), entry.values).run())
    return history.project


def project_with(entries, dataset=None, **settings):
    project = Project({"d": read(CIRRHOSIS).dataset if dataset is None else dataset})
    for key, (name, values) in entries.items():
        project = project.with_entry(key, Entry("d", ANALYSES[name], values))
    return run_all(project.with_settings(settings))


@functools.cache
def study():
    return project_with(STUDY, design="cohort")


def written(project, path):
    export.export_manuscript(project, path, Progress())
    return path


def paragraphs(project, kind="body"):
    return [
        x.text for x in manuscript(project).parts if isinstance(x, Paragraph) and x.kind == kind
    ]


def captions(project):
    report = manuscript(project)
    tables = [f"{x.label} {x.table.title}" for x in report.parts if isinstance(x, NumberedTable)]
    return [*tables, *(f"{x.label} {x.caption}" for x in report.figures)]


def test_one_methods_and_one_results_section_say_nothing_twice():
    headings = [x.text for x in manuscript(study()).parts if isinstance(x, Heading)]
    assert headings == ["Methods", "Results", "References"]
    sentences = re.split(r"(?<=\.) (?=[A-Z])", " ".join(paragraphs(study())))
    assert len(set(sentences)) == len(sentences)
    # Copper is missing in 108, so the comparison has subjects of its own.
    assert [x.split()[3] for x in sentences if x.startswith("The analysis included")] == [
        "418",
        "310",
    ]


def test_unasked_it_has_the_flow_table_1_and_each_main_table_and_figure():
    found = captions(study())
    assert [x.split()[2] for x in found] == [
        "Characteristics",
        "Diagnostic",
        "Differences:",
        "Flow",
        found[4].split()[2],
        "ROC",
        "ROC",
    ]
    assert (
        "bili and copper for died = yes (n\xa0=\xa0418)" in found[1]
        and "(n\xa0=\xa0310)" in found[2]
    )


def test_a_figure_that_repeats_another_is_not_taken_unasked():
    pair = {"marker": ["bili", "age"], "status": "died"}
    project = project_with({"a": ("accuracy", pair), "c": ("compare", pair)})
    assert sum("ROC curves" in each for each in captions(project)) == 1


def test_ticked_items_keep_their_order_and_bring_only_their_own_text(tmp_path):
    ticked = [
        Item("figure", "c", "differences"),
        Item("table", "a", "corrected"),
        Item("table", "gone", "x"),
    ]
    project = reopened(replace(study(), manuscript=Manuscript("Mine", ticked)), tmp_path)
    assert [each.item for each in items.chosen(project, items.on_offer(project))] == ticked[:2]
    text = text_of(written(project, tmp_path / "a.html"))
    assert text.startswith("Mine") and text.index("Figure 1.") < text.index("Table 1.")
    assert "Characteristics" not in text and "Flow" not in text


@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_can_be_written_up_in_a_journals_register(name):
    project = analysed(name)
    report, result = manuscript(project), project.entries["e"].result
    text = " ".join(report.texts)
    assert any(isinstance(part, NumberedTable) for part in report.parts)
    assert all(f"Warning: {each.text}" in text for each in result.warnings)
    for each in result.warnings:
        text = text.replace(each.text, "")
    assert not re.findall(r"useless|[Ff]ingerprint\b|\bclick|\bpanel\b|Do not report|\(--|θ", text)


@pytest.mark.parametrize("name", ["time-dependent", "no-gold-standard"])
@pytest.mark.parametrize("ticked", [(), (FLOW,)])
def test_a_study_without_two_known_groups_is_exported(name, ticked, tmp_path):
    """With nobody left out, its flow diagram is one low box, which is taken only if ticked."""
    project = replace(analysed(name), manuscript=Manuscript(items=ticked))
    export.export_manuscript(project, path := tmp_path / "a.html", Progress())
    assert flow.diagram(project).is_lone_box
    assert ("Flow of participants" in text_of(path)) == bool(ticked)


def test_a_project_of_0_2_0_can_be_written_up():
    text = " ".join(manuscript(released_project()).texts)
    assert all(x.result.findings in text for x in released_project().entries.values())


def test_a_warning_or_a_stale_result_cannot_be_lost():
    project = project_with({"a": ("accuracy", {"marker": ["albumin"], "status": "died"})})
    project = replace(project, manuscript=Manuscript(items=[Item("figure", "a", "roc"), FLOW]))
    assert "below 0.5" in paragraphs(project, "warning")[0]
    history = History(project)
    history.apply(
        "", project.with_edited("d", edits.set_block(project.datasets["d"], 0, 7, [["3"]]))
    )
    assert paragraphs(history.project, "stale") and all(
        "out of date" in x for x in captions(history.project)
    )


def test_every_number_follows_four_corrected_values(tmp_path):
    edit = {
        "roc": {
            "caption": "Bilirubin had {auc:bili}.",
            "labels": {"bili": "Mine, {auc} from {lower}"},
        }
    }
    before = study().with_entry("a", replace(study().entries["a"], figure_edits=edit))
    corrected = edits.set_block(before.datasets["d"], 0, 5, [["0.3"], ["20"], ["0.3"], ["0.4"]])
    history = History(before)
    history.apply("Edit", before.with_edited("d", corrected))
    after, afresh = run_all(history.project), project_with(STUDY, corrected, design="cohort")
    afresh = afresh.with_entry("a", replace(afresh.entries["a"], figure_edits=edit))
    assert plain(manuscript(after)) == plain(manuscript(afresh))
    old, new = (
        f"{x.entries['a'].result.estimates['auc[bili]'].estimate:.3f}" for x in (before, after)
    )
    (figure,) = [each for each in manuscript(after).figures if "Bilirubin had" in each.caption]
    assert (
        old != new
        and f"had {new}." in figure.caption
        and f"Mine, {new} from" in figure.figure.named[0].label
    )


def flow_texts(project):
    return " ".join(flow.diagram(project).figure.texts).replace("\xa0", " ").strip()


def test_the_flow_diagram_counts_the_data_and_checks_the_users_boxes():
    dataset = edits.set_filter(read(CIRRHOSIS).dataset, "id <= 400")
    project = project_with(
        {"a": ("accuracy", {"marker": ["copper"], "status": "died", "cutoff": "100"})}, dataset
    )
    table = subjects(dataset)
    copper, died = table.numbers("copper"), [x == "yes" for x in table.column("died").texts()]
    cells = [
        sum((copper >= 100 if is_high else copper < 100) & [x == has for x in died])
        for is_high in (1, 0)
        for has in (1, 0)
    ]
    counts = [int(each) for each in re.findall(r"n = (\d+)", flow_texts(project))]
    assert counts == [418, 108, 18, 90, 310, sum(cells[:2]), sum(cells[2:]), *cells]
    boxes = [Box("Screened", 500), Box("Declined", 82, True)]
    project = replace(project, manuscript=Manuscript(boxes=boxes))
    assert flow_texts(project).startswith("Screened (n = 500) Excluded (n = 82) Declined")
    assert not paragraphs(project, "warning")
    (warning,) = paragraphs(replace(project, manuscript=Manuscript(boxes=boxes[:1])), "warning")
    assert "leave 500, but “Enrolled” has 418" in warning


def test_typed_counts_have_a_flow_diagram():
    boxes = ("true_positives", "false_positives", "false_negatives", "true_negatives")
    entry = Entry(None, ANALYSES["two-by-two"], dict(zip(boxes, (40, 7, 10, 93), strict=True)))
    history = History(Project().with_entry("a", entry))
    history.record("a", entry.analysis.job(None, entry.values).run())
    counts = re.findall(r"n = (\d+)", flow_texts(history.project))
    assert list(map(int, counts)) == [150, 47, 103, 40, 7, 10, 93]


def test_a_paper_on_agreement_claims_no_accuracy():
    values = {"marker": ["bili", "copper"], "cutoff": ["bili=2", "copper=80"]}
    assert manuscript(project_with({"a": ("agreement", values)})).title.startswith("Agreement of")


def test_a_caution_that_opens_the_results_is_not_repeated():
    dataset = read(shared_path("hepatic_verification.csv")).dataset
    values = {"marker": "test", "status": "disease", "verification": "ignored"}
    project = project_with({"a": ("yes-no", values)}, dataset)
    assert " ".join(paragraphs(project) + paragraphs(project, "warning")).count("are biased") == 1


def test_the_supplement_has_the_checklist_and_what_the_paper_leaves_out():
    report = supplement(replace(study(), notes="Private"), Progress())
    checklist, text = next(iter(report.parts)), " ".join(report.texts)
    where = {number: place for number, _, place in checklist.table.rows}
    assert checklist.label == "Table S1" and len(where) == 34
    assert where["19"] == "The flow diagram" and where["18"] == where["6"] == "For the authors"
    assert "Data fingerprint" in text and "z² k V(θ)" in text and "Private" not in text


def test_word_has_each_figure_as_vectors_too(tmp_path):
    with zipfile.ZipFile(written(study(), tmp_path / "a.docx")) as archive:
        body, links = (
            archive.read(f"word/{x}").decode() for x in ("document.xml", "_rels/document.xml.rels")
        )
        used = re.findall(r'svgBlip[^>]*embed="(\w+)"', body)
        assert len(used) == len(manuscript(study()).figures)
        for link in used:
            target = re.search(rf'Id="{link}"[^>]*Target="([^"]+)"', links)[1]
            assert b"<svg" in archive.read(f"word/{target}")


def test_words_and_style_reach_the_page(tmp_path):
    dataset = edits.configure_column(
        read(CIRRHOSIS).dataset, "bili", label="Bilirubin 2.0", unit="mg/dL"
    )
    style = {"rates": "percent", "digits": "2", "decimal_mark": "comma", "paper": "letter"}
    project = project_with(STUDY, dataset, design="cohort", condition="outcome", **style)
    names = {"cases_name": "Died", "controls_name": "Survived"}
    project = run_all(project.with_group_names(project.entries["a"], names))
    path = written(project, tmp_path / "a.docx")
    text = text_of(path).partition("References")[0]
    # 117 of the 161 who died have a bilirubin of 1.8 or more.
    assert "Bilirubin 2.0 ≥ 1,8 mg/dL had a sensitivity of 73% (65% to 79%)" in text
    assert "Died / Survived" in text and not re.findall(r"\bbili\b|[Dd]isease|Cases|Controls", text)
    assert set(re.findall(r"\d+\.\d[\d.]*\d|\d\.\d", text)) == {"2.0", "0.3.0"}
    assert docx.Document(path).sections[0].page_width.inches == pytest.approx(8.5, abs=1e-3)
    assert 'width="612.0' in pdf_text(written(project, tmp_path / "a.pdf"), "-bbox")


def test_the_names_of_the_groups_stay_with_their_outcome(tmp_path):
    path, common = str(tmp_path / "a.rocdesk"), ["--marker", "bili", "--status"]
    for source, flags in (
        (str(CIRRHOSIS), ["died", "--cases-name", "Died"]),
        (path, ["sex", "--positive", "m"]),
        (path, ["died", "--positive", "no"]),
        (path, ["died", "--positive", "YES"]),
    ):
        assert commands.main(["run", "accuracy", source, *common, *flags, "--save", path]) == 0
    project = file.load(tmp_path / "a.rocdesk").project
    assert [x.result.vocabulary.cases for x in project.entries.values()] == ["Died", "", "", "Died"]
    key, entry = next(iter(project.entries.items()))
    turned = project.with_entry(key, entry.changed({"positive": "no"}))
    assert "cases_name" not in turned.entries[key].values


def texts_of(project):
    return [each.text for each in manuscript(project).parts if isinstance(each, Paragraph)]


def test_a_method_is_told_again_after_another():
    usual = {"marker": ["bili"], "status": "died"}
    other = usual | {"method": "binormal", "positive_if": "beyond"}
    entries = {"a": usual, "b": other, "c": usual | {"cutoff": "2"}}
    third = texts_of(project_with({k: ("accuracy", x) for k, x in entries.items()}))[2]
    assert "from the empirical curve" in third and "at or beyond the cut-off" in third


def test_a_caption_counts_the_subjects_of_its_own_table():
    """The file has 374 women and 44 men, and 412 patients with a stage."""

    def counts(**values):
        project = project_with({"a": ("accuracy", {"marker": ["bili"], "status": "died"} | values)})
        tables = (x.table for x in manuscript(project).parts if isinstance(x, NumberedTable))
        return [int(re.search(r"=\s(\d+)\)", each.title)[1]) for each in tables]

    assert counts(split_by="sex") == [418, 374, 44]
    assert counts(group="stage") == [418, 412]


def test_the_flow_diagram_names_any_column_that_may_be_missing():
    values = {"marker": ["bili"], "status": "died", "split_by": "stage"}
    figure = flow.diagram(project_with({"a": ("accuracy", values)})).figure
    assert "reference standard or stage" in " ".join(figure.texts)


@given(st.floats(-1e7, 1e7), st.integers(0, 4))
def test_a_decimal_comma_keeps_the_number(number, digits):
    text = f"{number:,.{digits}f}"
    marked = DecimalMark(",").text(f"({text}, 3).")
    assert marked == f"({text.replace(',', chr(160)).replace('.', ',')}, 3)."


def test_the_segfr_study_with_age_fits_four_pages(tmp_path):
    project, paper = str(tmp_path / "a.rocdesk"), tmp_path / "a.pdf"
    roles = ["--marker", "marker", "--status", "status", "--direction", "lower", "--save", project]
    assert (
        commands.main(
            ["run", "accuracy", str(shared_path("segfr_lung.csv")), "--method", "dpm", *roles]
        )
        == 0
    )
    assert (
        commands.main(
            [
                "run",
                "describe",
                project,
                "--variable",
                "marker",
                "--variable",
                "age",
                *roles[2:4],
                *roles[6:],
            ]
        )
        == 0
    )
    flags = [
        "--covariate",
        "age",
        "--manuscript",
        str(paper),
        "--supplement",
        str(tmp_path / "s.html"),
    ]
    assert commands.main(["run", "conditional", project, *roles, *flags]) == 0
    assert pdf_text(paper).count("\f") <= 4 and "STARD" in text_of(tmp_path / "s.html")
    assert len(file.load(tmp_path / "a.rocdesk").project.entries) == 3
