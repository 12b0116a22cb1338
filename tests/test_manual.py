import re
import tomllib

import pytest

from rocdesk import manual
from rocdesk.analyses.framework import guide
from rocdesk.analyses.framework.analysis import Job
from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.data.subjects import subjects
from rocdesk.resources import DOCS, FOLDER
from rocdesk.results.plain import json_content
from tests.project.test_older_files import released_project
from tests.support import ROOT
from tests.support.analyses import numbers

HEADINGS = ["When to use it", "What it assumes", "Reading the result", "Example"]


def headings(text):
    return re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", text, flags=re.S), re.M)


# Numbers that a page quotes from another analysis, for comparison.
ELSEWHERE = {"binormal": ["0.73"], "detection-limit": ["0.79"]}


def unsupported_numbers(text, result, printed):
    """The decimals of the text to which no number of the result rounds, within simulation error."""
    known = [(float(each), 0) for each in re.findall(r"-?\d+\.\d+", printed.replace("−", "-"))]
    for each in result.estimates.values():
        # Processors round differently, and so draw differently. A limit errs most: by 2.7 mcse.
        errors = [3 * (each.mcse or 0) * factor for factor in (1, 2.7, 2.7)]
        known += [x for x in zip(numbers(each), errors, strict=True) if x[0] is not None]
    return [
        quoted
        for quoted, decimals in re.findall(r"(−?\d+\.(\d+))", text)
        if not any(
            abs(value - float(quoted.replace("−", "-"))) <= 0.5001 / 10 ** len(decimals) + error
            for value, error in known
        )
    ]


def reached(question):
    for answer in question.answers:
        yield from [answer.then] if isinstance(answer.then, str) else reached(answer.then)


@pytest.mark.parametrize("name", ANALYSES)
def test_every_analysis_has_its_page(name):
    page = manual.pages()[manual.page_of(name)]
    assert page.text.startswith("# ") and headings(page.text)[1:] == HEADINGS
    assert all(map(page.section, HEADINGS))
    assert page.example[:2] == ["run", name]


@pytest.mark.parametrize("name", ANALYSES)
def test_every_example_gives_its_numbers_as_the_window_would(name, monkeypatch, tmp_path, capsys):
    page, ran, run = manual.pages()[manual.page_of(name)], [], Job.run
    monkeypatch.setattr(Job, "run", lambda job, *more: ran.append((job, run(job))) or ran[-1][1])
    monkeypatch.chdir(tmp_path)
    assert commands.main(page.example) == 0
    command_job, result = ran[-1]
    example, dataset = manual.load_example(page)
    job = ANALYSES[name].job(None if dataset is None else subjects(dataset), example.options)
    assert (job.options, job.coding) == (command_job.options, command_job.coding)

    quoted = page.section("Example").rpartition("```")[2]
    assert unsupported_numbers(quoted, result, capsys.readouterr().out) == ELSEWHERE.get(name, [])

    if released := released_project().entries.get(name):
        before, now = json_content(released.result), json_content(result)
        for part in ("n", "estimates", "details", "options"):
            assert before[part].keys() <= now[part].keys()


@pytest.mark.parametrize("file", [ROOT / "README.md", *DOCS.rglob("*.md")], ids=lambda f: f.name)
def test_links_lead_somewhere(file):
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", file.read_text("utf-8"))):
        path, _, heading = link.partition("#")
        if "://" not in link:
            target = file.parent / path if path else file
            assert target.exists(), link
            if heading:
                assert heading in map(manual.anchor, headings(target.read_text("utf-8"))), link


def test_the_contents_list_every_page_once():
    listed = [page.name for pages in manual.contents().values() for page in pages]
    assert sorted(listed) == sorted(
        each.relative_to(DOCS).as_posix() for each in DOCS.rglob("*.md")
    )


def test_search_needs_every_word_and_puts_titles_first():
    assert manual.search("DECISION curve")[0].name == "help/decision-curve.md"
    assert manual.search("decision zzzz") == manual.search("(.*") == []


def test_links_out_of_the_manual_become_plain_words():
    page = manual.Page("help/x.md", "[a](https://example.org) [b](../../README.md) [c](../data.md)")
    assert page.offline_text == "a b [c](../data.md)"


def test_the_wheel_puts_the_manual_among_the_resources():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    assert ROOT / wheel["force-include"]["docs"] == FOLDER / "docs"
    assert "docs" not in wheel["only-include"]


def test_the_guide_reaches_every_analysis_and_no_other():
    assert sorted(reached(guide.first_question())) == sorted(ANALYSES)
