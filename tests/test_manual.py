import re

import pytest

from rocdesk import manual
from rocdesk.analyses.framework import guide
from rocdesk.analyses.framework.analysis import Job
from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import commands
from rocdesk.data.subjects import subjects
from rocdesk.resources import DOCS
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
def test_every_analysis_has_its_section(name):
    topic = manual.Topic(ANALYSES[name])
    assert headings(topic.text) == HEADINGS and all(map(topic.section, HEADINGS))
    assert topic.command[:2] == ["run", name]
    assert topic.page.offline_text.count(f"](example:{name})") == 1


@pytest.mark.parametrize("name", ANALYSES)
def test_an_example_uses_the_labels_of_the_window(name):
    steps = manual.Topic(ANALYSES[name]).section("Example").partition("```")[0]
    labels = re.findall(r"\*\*(.+?)\*\*", " ".join(steps.split()))
    settings = ANALYSES[name].settings
    assert {*labels} <= {each.label for each in settings} | {each.group for each in settings}


@pytest.mark.parametrize("name", ANALYSES)
def test_every_example_gives_its_numbers_as_the_window_would(name, monkeypatch, tmp_path, capsys):
    topic, ran, run = manual.Topic(ANALYSES[name]), [], Job.run
    monkeypatch.setattr(Job, "run", lambda job, *more: ran.append((job, run(job))) or ran[-1][1])
    monkeypatch.chdir(tmp_path)
    assert commands.main(topic.command) == 0
    command_job, result = ran[-1]
    example, dataset = topic.load_example()
    job = ANALYSES[name].job(None if dataset is None else subjects(dataset), example.options)
    assert (job.options, job.coding) == (command_job.options, command_job.coding)

    quoted = topic.section("Example").rpartition("```")[2]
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
    listed = [page for pages in manual.contents().values() for page in pages]
    files = [*(DOCS / "manual").rglob("*.md"), *(DOCS / "methods").rglob("*.md")]
    assert sorted(DOCS / page.name for page in listed) == sorted(files)
    assert len({page.title for page in listed}) == len({file.name for file in files}) == len(files)
    assert not [page.name for page in listed if "benchmarks" in page.text]


def test_search_needs_every_word_and_puts_titles_first():
    assert manual.search("POLYA finite")[0].name == "methods/polya-trees.md"
    assert manual.search("decision zzzz") == manual.search("(.*") == []


def test_links_out_of_the_help_become_plain_words():
    text = "[a](https://example.org) [b](../validation/speed.md) [c](data.md)"
    assert manual.Page("manual/x.md", text).offline_text == "a b [c](data.md)"


def test_the_guide_reaches_every_analysis_and_no_other():
    assert sorted(reached(guide.first_question())) == sorted(ANALYSES)
