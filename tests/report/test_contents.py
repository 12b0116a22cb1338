"""What a report says besides its numbers."""

import re
from dataclasses import replace

import numpy as np
import pytest

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing import edits
from rocdesk.data.subjects import subjects
from rocdesk.project.format import file
from rocdesk.project.model import Composition, Source
from rocdesk.report.content.outline import outline
from rocdesk.report.content.parts import NumberedTable
from rocdesk.report.content.provenance import fingerprint
from rocdesk.results import references
from rocdesk.task import Progress
from tests.project.test_file import FIXTURES, analysed
from tests.support.projects import dataset_from
from tests.support.reports import (
    DATA,
    every_format,
    exported,
    gone_stale,
    project_of,
    sheets,
    text_of,
)


def table_rows(project, title):
    parts = outline(project, None, "", Progress()).parts
    (table,) = [p.table for p in parts if isinstance(p, NumberedTable) and title in p.table.title]
    return {row[0]: row[1] for row in table.rows}


@every_format
def test_a_report_holds_all_that_a_reader_needs(suffix, tmp_path):
    project = project_of(dataset_from(DATA), "bayesian-bootstrap", seed=4711, direction="lower")
    entry = replace(project.entries["e"], figure_edits={"roc": {"caption": "My own caption."}})
    project = replace(project.with_entry("e", entry), notes="First note.\n\nSecond note.")
    result, text = entry.result, text_of(exported(project, tmp_path / f"a.{suffix}"))
    wanted = [result.coding, result.methods, result.findings, result.warnings[0].text]
    wanted += [references.known()["Rubin, 1981"], "First note.", "Second note.", "My own caption."]
    wanted += ["Pasted table", "Table 1. Flow", "Figure 1. ROC", "4711", "Lower indicates disease"]
    wanted += [fingerprint(subjects(project.datasets["d"]), ["marker", "status"])]
    squeezed = text.replace(" ", "")
    assert [each for each in wanted if each.replace(" ", "") not in squeezed] == []
    assert "out of date" not in text.lower()


def test_the_flow_accounts_for_every_row():
    dataset = edits.set_filter(dataset_from(DATA), "marker < 50 or missing(marker)")
    flow = table_rows(project_of(edits.exclude_rows(dataset, np.array([0, 5]))), "Flow")
    assert [count.value for count in flow.values()] == [11, 2, 1, 1, 7, 3, 4]


@pytest.mark.parametrize("name", [name for name in ANALYSES if ANALYSES[name].needs_data])
def test_every_flow_adds_up(name):
    flow = {step: count.value for step, count in table_rows(analysed(name), "Flow").items()}
    excluded = sum(count for step, count in flow.items() if step.startswith("Excluded"))
    assert flow["Rows read"] == excluded + flow["Analysed"]
    assert flow["Analysed"] > 0


def test_the_fingerprint_follows_the_analysed_values_alone():
    def of(text, *names):
        return fingerprint(subjects(dataset_from(text)), list(names))

    first = of("x,s,z\n1,a,5\n-0,b,6\n,b,7\n", "x", "s")
    assert first == of("y;t\n1,0;a\n0;b\nNA;b\n", "y", "t")
    assert first != of("x,s\n1.0000000001,a\n0,b\n,b\n", "x", "s")
    assert first != of("x,s\n1,b\n0,a\n,a\n", "x", "s")


@every_format
def test_a_stale_result_is_marked_and_claims_no_fingerprint(suffix, tmp_path):
    project = gone_stale(project_of(dataset_from(DATA)))
    text = text_of(exported(project, tmp_path / f"a.{suffix}"))
    assert 0 < text.index("Out of date:") < text.index("AUC")
    assert "ROC curve (out of date)" in text and "Area under the curve (out of date)" in text
    assert not re.search("[0-9a-f]{32}", text)
    assert "Rows read" not in text


@every_format
def test_a_whole_project_has_the_users_own_figures(suffix, tmp_path):
    sources = [Source("e", "roc")] * 2
    project = project_of(dataset_from(DATA)).with_figure(
        "f", Composition("Mine", "panels", sources)
    )
    path = exported(gone_stale(project), tmp_path / f"a.{suffix}")
    assert "Figure 4. Mine (out of date)." in text_of(path)
    assert suffix != "xlsx" or {"Figure 4a", "Figure 4b"} <= sheets(path).keys()
    assert "Mine" not in text_of(exported(project, tmp_path / "one.html", "e"))


def test_a_project_of_the_first_release_is_reported_whole(tmp_path):
    project = file.load(FIXTURES / "version-1.rocdesk").project
    text = text_of(exported(project, tmp_path / "a.html")).replace(" ", "")
    results = [entry.result for entry in project.entries.values() if entry.result]
    assert results and all(result.summary.replace(" ", "") in text for result in results)


def test_the_options_are_those_that_played_a_part():
    dataset = dataset_from(DATA)
    assert "Replicates" not in table_rows(project_of(dataset), "Options")
    resampled = project_of(dataset, bootstrap=["percentile"])
    assert table_rows(resampled, "Options")["Replicates"] == "2000"
    plan = table_rows(analysed("sample-size"), "Options")
    assert "Expected AUC" in plan and "Expected sensitivity" not in plan


def test_a_caption_loses_only_the_programs_advice_for_the_screen(tmp_path):
    project, mine = analysed("cutoffs"), "Drag the slide across."
    entry = replace(project.entries["e"], figure_edits={"cutoff-roc@": {"caption": mine}})
    text = text_of(exported(project.with_entry("e", entry), tmp_path / "a.html"))
    assert mine in text and "Drag it" not in text
