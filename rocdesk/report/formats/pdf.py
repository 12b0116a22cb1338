"""A report as PDF. Typst is given the content as data, so no text can act as its markup."""

import base64
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib

from rocdesk.report.content.parts import (
    NARROW_MM,
    PAGE_MM,
    PAPERS_MM,
    FigureRow,
    Heading,
    NumberedTable,
    Paragraph,
    Part,
    Report,
)
from rocdesk.report.figures import drawing
from rocdesk.report.formats import table_layout
from rocdesk.report.formats.pictures import Picture, pictures
from rocdesk.resources import FOLDER
from rocdesk.results.user_text import spelt_out, visible
from rocdesk.task import Progress, in_child

# It imports no package, which is the only thing that makes Typst use the network.
TEMPLATE = FOLDER / "report" / "report.typ"
# For the scripts that Typst's own fonts lack. The system's come after these.
_FONTS = Path(matplotlib.get_data_path()) / "fonts" / "ttf"


def _content(part: Part, drawn: Mapping[str, Picture]) -> dict[str, Any]:
    match part:
        case Heading():
            return {"kind": "heading", "text": visible(part.text), "level": part.level}
        case Paragraph():
            return {"kind": part.kind, "text": part.shown}
        case NumberedTable():
            return {
                "kind": "table",
                "label": part.label,
                "title": visible(part.table.title),
                "note": visible(part.table.note),
                "grids": [
                    vars(grid) | {"indents_em": grid.indents_em}
                    for grid in table_layout.grids(part.table)
                ],
            }
        case FigureRow():
            figures = [
                {"label": f.label, "caption": visible(f.caption), "mm": drawn[f.label].width_mm}
                for f in part.figures
            ]
            return {"kind": "figures", "figures": figures}


def write(report: Report, progress: Progress) -> bytes:
    return _typeset(report, None, progress)


def page_pictures(report: Report, dpi: float, progress: Progress) -> list[bytes]:
    """The same pages, each as a PNG file."""
    return [base64.b64decode(page) for page in _typeset(report, dpi, progress).split()]


def _typeset(report: Report, dpi: float | None, progress: Progress) -> bytes:
    # SVG is as sharp as PDF, and far quicker: matplotlib would subset the fonts for each figure.
    drawn = pictures(report, "svg", progress)
    content = {
        "title": visible(report.title),
        "byline": report.byline,
        "paper_mm": PAPERS_MM[report.paper],
        "text_mm": PAGE_MM,
        "narrow_mm": NARROW_MM,
        "padding_em": table_layout.PADDING_EM,
        "parts": [_content(part, drawn) for part in report.parts],
    }
    # Typst would draw a box, and say nothing.
    codes = {
        ord(each): json.dumps(spelt_out(each))[1:-1] for each in drawing.undrawable(report.texts)
    }
    files = {
        "main.typ": TEMPLATE.read_bytes(),
        "report.json": json.dumps(content, ensure_ascii=False).translate(codes).encode(),
        **{f"{label}.svg": picture.content for label, picture in drawn.items()},
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, data in files.items():
            Path(scratch, name).write_bytes(data)
        request = json.dumps([str(Path(scratch, "main.typ")), str(_FONTS), dpi]).encode()
        child = in_child(
            "rocdesk.report.formats.typesetter", request, progress, "Setting the pages"
        )
    if child.returncode:
        raise RuntimeError(f"Typst failed: {child.stderr.decode(errors='replace')}")
    return child.stdout
