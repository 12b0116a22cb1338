"""Small projects to report, and readers of a report that are not the programs that wrote it."""

import html.parser
import shutil
import subprocess
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from python_calamine import CalamineWorkbook

from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.editing import edits
from rocdesk.data.subjects import subjects
from rocdesk.project.entry import Entry
from rocdesk.project.history import History
from rocdesk.project.model import Project
from rocdesk.report.export import FORMATS, export_report
from rocdesk.task import Progress
from tests.support.analyses import csv_of

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
every_format = pytest.mark.parametrize("suffix", FORMATS.values())
DATA = csv_of([1, 2, 4, 5, ""], [3, 3.5, 6, 7, 100, 0.5])


def project_of(dataset, name="empirical", **values):
    values = {"marker": "marker", "status": "status", **values}
    result = ANALYSES[name].job(subjects(dataset), values).run()
    return Project({"d": dataset}, {"e": Entry("d", ANALYSES[name], values, result)})


def with_result(project, **changes):
    entry = project.entries["e"]
    return project.with_entry("e", replace(entry, result=replace(entry.result, **changes)))


def gone_stale(project):
    history = History(project)
    changed = edits.set_block(project.datasets["d"], 0, 0, [["1.25"]])
    history.apply("Edit", project.with_edited("d", changed))
    return history.project


def exported(project, path, key=None, subject_rows=False):
    export_report(project, key, "Study", path, Progress(), subject_rows)
    return path


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def converted(paths, suffix, folder, *flags):
    """By LibreOffice, with a profile of its own."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program("soffice"), profile, "--headless", *flags, "--convert-to", suffix]
    subprocess.run(
        [*command, "--outdir", folder / "converted", *paths],
        check=True,
        capture_output=True,
        timeout=600,
    )
    return [folder / "converted" / f"{path.stem}.{suffix}" for path in paths]


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.texts, self.tags = [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag != "style":
            self.texts.append(data)


def sheets(path):
    with CalamineWorkbook.from_path(path) as book:
        return {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in book.sheet_names
        }


def pdf_text(path, *flags):
    command = [program("pdftotext"), *flags, path, "-"]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def text_of(path):
    """With single spaces for any white space."""
    match path.suffix:
        case ".pdf":
            pieces = [pdf_text(path, "-raw")]
        case ".html":
            pieces = Page(path.read_text("utf-8")).texts
        case ".docx":
            with zipfile.ZipFile(path) as archive:
                body = ElementTree.fromstring(archive.read("word/document.xml"))
            pieces = ["".join(each.itertext()) for each in body.iter(f"{_WORD}p")]
        case _:
            pieces = [str(cell) for rows in sheets(path).values() for row in rows for cell in row]
    return " ".join(" ".join(pieces).split())
