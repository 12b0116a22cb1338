"""Reports and posterior draws as files. A failure leaves an existing file whole."""

import contextlib
from collections.abc import Collection
from pathlib import Path

from rocdesk.atomic import replacing
from rocdesk.errors import Cancelled, InputError
from rocdesk.project.model import Project
from rocdesk.report.content.house_style import in_house_style
from rocdesk.report.content.outline import outline
from rocdesk.report.content.parts import Report
from rocdesk.report.figures import drawing
from rocdesk.report.file_names import ending
from rocdesk.report.formats import draws
from rocdesk.report.manuscript.paper import manuscript
from rocdesk.report.manuscript.supplement import supplement
from rocdesk.task import Progress

FORMATS = {"PDF": "pdf", "Word document": "docx", "Web page": "html", "Excel workbook": "xlsx"}
MANUSCRIPT_FORMATS = {"Word document": "docx", "PDF": "pdf", "Web page": "html"}


def check_destination(path: Path, suffixes: Collection[str]) -> None:
    """Refuse, before long work, a file that could not be written after it."""
    ending(path, suffixes)
    with contextlib.suppress(Cancelled), replacing(path):
        raise Cancelled


def _written(report: Report, suffix: str, progress: Progress) -> bytes:
    # Each of these imports a large library, which the window must not wait for on opening.
    match suffix:
        case "pdf":
            from rocdesk.report.formats.pdf import write
        case "docx":
            from rocdesk.report.formats.word import write
        case "html":
            from rocdesk.report.formats.web import write
        case _:
            from rocdesk.report.formats.workbook import write
    return write(report, progress)


def export_report(
    project: Project,
    key: str | None,
    name: str,
    path: Path,
    progress: Progress,
    subject_rows: bool = False,
) -> str:
    """The entry of that `key`, or else the whole project under its `name`.

    Single subjects' values are listed only with `subject_rows`. Returns what the user must be told
    about the file, which is usually nothing.
    """
    ending(path, FORMATS.values())
    return _export(outline(project, key, name, progress, subject_rows), project, path, progress)


def export_manuscript(project: Project, path: Path, progress: Progress) -> str:
    """Returns as `export_report` does."""
    ending(path, MANUSCRIPT_FORMATS.values())
    return _export(manuscript(project), project, path, progress)


def export_supplement(project: Project, path: Path, progress: Progress) -> str:
    ending(path, MANUSCRIPT_FORMATS.values())
    return _export(supplement(project, progress), project, path, progress)


def _export(report: Report, project: Project, path: Path, progress: Progress) -> str:
    suffix = ending(path, FORMATS.values())
    if suffix != "xlsx":  # a spreadsheet shows its numbers in the reader's own way
        report = in_house_style(report, project)
    with replacing(path, last_check=progress.check) as stream:
        stream.write(_written(report, suffix, progress))
        drawn = [text for each in report.figures for text in drawing.texts(each.figure)]
        return drawing.notice([*drawn, *report.texts])


def preview(report: Report, project: Project, dpi: float, progress: Progress) -> list[bytes]:
    """The pages of its PDF, as PNG files."""
    from rocdesk.report.formats.pdf import page_pictures

    return page_pictures(in_house_style(report, project), dpi, progress)


def export_draws(project: Project, key: str | None, path: Path, progress: Progress) -> None:
    ending(path, ["csv"])
    if not (columns := draws.by_name(project, key)):
        raise InputError(
            f"{path.name} was not saved: there are no posterior draws. Only Bayesian analyses "
            "have them; run one."
        )
    with replacing(path, last_check=progress.check) as stream:
        draws.write(columns, stream, progress)
