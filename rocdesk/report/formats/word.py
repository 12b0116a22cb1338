"""A report as a Word document, with real styles, tables and caption numbers."""

import copy
import datetime
import io
from collections.abc import Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.run import Run

from rocdesk.report.content.parts import (
    NARROW_MM,
    PAGE_MM,
    PAPERS_MM,
    FigureRow,
    Heading,
    NumberedTable,
    Paragraph,
    Report,
)
from rocdesk.report.formats import table_layout
from rocdesk.report.formats.pictures import Picture, pictures
from rocdesk.results.user_text import LEFT_TO_RIGHT_MARK, by_direction, visible
from rocdesk.task import Progress

_FACE = "Times New Roman"
_W = nsdecls("w")
_SVG_EXTENSION = "{96DAC541-7B7A-43D3-8B79-37D633B846F1}"
_SVG_NAMESPACE = "http://schemas.microsoft.com/office/drawing/2016/SVG/main"
# Size, bold, space before and space after, in points.
_STYLES = {
    "Normal": (11, False, 0, 6),
    "Title": (18, True, 0, 4),
    "Byline": (9, False, 0, 12),
    "Heading 1": (15, True, 0, 8),
    "Heading 2": (13, True, 14, 4),
    "Heading 3": (11, True, 12, 4),
    "Lead": (11, False, 0, 6),
    "Notes": (11, False, 0, 6),
    "Headline": (13, True, 0, 6),
    "Warning": (11, False, 4, 8),
    "Stale": (12, True, 4, 8),
    "Reference": (10, False, 0, 3),
    "Caption": (10, False, 10, 4),
    "Table Text": (9, False, 1, 1),
    "Table Note": (9, False, 4, 8),
    "Footer": (9, False, 0, 0),
}
_SHADES = {"Warning": "FFF4DC", "Stale": "FDE7E7"}
_INKS = {"Stale": "A40000", "Byline": "5A5A5A"}


def _match_complex_scripts(font: Any) -> None:
    """Word sets right-to-left text by a face, a weight and a size of its own."""
    properties = font.element.get_or_add_rPr()
    font.cs_bold = font.bold
    if font.name:
        properties.rFonts.set(qn("w:cs"), font.name)
    if font.size:
        for each in properties.findall(qn("w:szCs")):
            properties.remove(each)
        properties.sz.addnext(parse_xml(f'<w:szCs {_W} w:val="{round(2 * font.size.pt)}"/>'))


def _add_styles(document: Any) -> None:
    styles = document.styles
    for name, (size, bold, before, after) in _STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        # The template's theme fonts would override any face that is named here.
        for each in style.element.xpath("w:rPr/w:rFonts | w:pPr/w:pBdr | w:rPr/w:spacing"):
            each.getparent().remove(each)
        if name in _SHADES:
            shade = parse_xml(f'<w:shd {_W} w:val="clear" w:fill="{_SHADES[name]}"/>')
            style.element.get_or_add_pPr().append(shade)
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.bold = _FACE, Pt(size), bold
        _match_complex_scripts(font)
        font.color.rgb = RGBColor.from_string(_INKS.get(name, "000000"))
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    styles["Heading 1"].paragraph_format.page_break_before = True
    for name in ("Lead", "Stale"):
        styles[name].paragraph_format.keep_with_next = True
    styles["Heading 3"].font.italic = True
    hanging = styles["Reference"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(6), Mm(-6)


def _add_field(paragraph: Any, code: str, text: str, bold: bool = False) -> None:
    run = f"<w:r>{'<w:rPr><w:b/></w:rPr>' if bold else ''}<w:t>{text}</w:t></w:r>"
    paragraph._p.append(parse_xml(f'<w:fldSimple {_W} w:instr="{code}">{run}</w:fldSimple>'))


def _new_document(report: Report) -> Any:
    document = docx.Document()
    _add_styles(document)
    page = document.sections[0]
    width, height = PAPERS_MM[report.paper]
    page.page_width, page.page_height = Mm(width), Mm(height)
    page.left_margin = page.right_margin = Mm((width - PAGE_MM) / 2)
    page.top_margin = page.bottom_margin = Mm(22)
    footer = page.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    _add_field(footer, "PAGE", "1")
    about = document.core_properties
    about.title, about.author, about.comments = visible(report.title)[:255], "", ""
    about.created = about.modified = datetime.datetime.now(datetime.UTC)
    # The template is of Word 2010's kind, which later versions open in compatibility mode.
    for each in document.settings.element.iter(qn("w:compatSetting")):
        if each.get(qn("w:name")) == "compatibilityMode":
            each.set(qn("w:val"), "15")
    return document


def _fill_caption(paragraph: Any, label: str, text: str) -> None:
    """The number is a field, which Word renumbers when it is moved into a manuscript."""
    opening = label.rstrip("0123456789")
    noun, number = label.split()[0], label.removeprefix(opening)
    paragraph.add_run(opening).bold = True
    _add_field(paragraph, f"SEQ {noun} \\* ARABIC", number, bold=True)
    paragraph.add_run(".").bold = True
    paragraph.add_run(f" {visible(text)}")


def _rule(side: str, eighths: int) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>'


def _row_xml(grid: table_layout.Grid, texts: Sequence[str], is_header: bool, keep: bool) -> str:
    bold, keep_next = "<w:b/>" if is_header else "", "<w:keepNext/>" if keep else ""
    font = f'<w:rPr>{bold}<w:sz w:val="{round(2 * grid.size_pt)}"/></w:rPr>'
    below = (
        f'<w:tcBorders>{_rule("bottom", 4)}</w:tcBorders><w:vAlign w:val="bottom"/>'
        if is_header
        else ""
    )
    opening = '<w:t xml:space="preserve">'
    cells = []
    columns = zip(texts, grid.right, grid.widths_mm, grid.indents_em, strict=True)
    for text, right, width, indent in columns:
        words = escape(text).replace("\n", f"</w:t><w:br/>{opening}")
        cells.append(
            f'<w:tc><w:tcPr><w:tcW w:w="{Mm(width).twips}" w:type="dxa"/>{below}</w:tcPr>'
            f'<w:p><w:pPr><w:pStyle w:val="TableText"/>{keep_next}'
            f'<w:ind w:left="{Pt(indent * grid.size_pt).twips}"/>'
            f'<w:jc w:val="{"right" if right else "left"}"/>{font}</w:pPr>'
            f"<w:r>{font}{opening}{words}</w:t></w:r></w:p></w:tc>"
        )
    repeat = "<w:tblHeader/>" if is_header else ""
    return f"<w:tr><w:trPr><w:cantSplit/>{repeat}</w:trPr>{''.join(cells)}</w:tr>"


def _table_xml(grid: table_layout.Grid, has_note: bool) -> str:
    """Written as XML: python-docx would take seconds over a table of a thousand rows."""
    padding = Pt(table_layout.PADDING_EM * grid.size_pt).twips
    margins = "".join(f'<w:{side} w:w="{padding}" w:type="dxa"/>' for side in ("left", "right"))
    columns = "".join(f'<w:gridCol w:w="{Mm(width).twips}"/>' for width in grid.widths_mm)
    rows = [
        _row_xml(grid, row, False, has_note if place == len(grid.rows) else grid.whole)
        for place, row in enumerate(grid.rows, 1)
    ]
    return (
        f'<w:tbl {_W}><w:tblPr><w:tblW w:w="{Mm(sum(grid.widths_mm)).twips}" w:type="dxa"/>'
        '<w:jc w:val="center"/>'
        f"<w:tblBorders>{_rule('top', 6)}{_rule('bottom', 6)}</w:tblBorders>"
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{columns}</w:tblGrid>{_row_xml(grid, grid.header, True, True)}"
        f"{''.join(rows)}</w:tbl>"
    )


def _add_gap(document: Any) -> None:
    """Word would join two tables that have no paragraph between them."""
    spacing = document.add_paragraph().paragraph_format
    spacing.line_spacing, spacing.space_after = Pt(6), 0


def _narrow(paragraph: Any, width_mm: float) -> None:
    """To the width of the centred table or figure that it belongs to."""
    edges = paragraph.paragraph_format
    edges.left_indent = edges.right_indent = Mm((PAGE_MM - width_mm) / 2)


def _add_table(document: Any, part: NumberedTable) -> None:
    grids, note = table_layout.grids(part.table), visible(part.table.note)
    for grid in grids:
        caption = document.add_paragraph(style="Caption")
        caption.paragraph_format.keep_with_next = True
        _narrow(caption, sum(grid.widths_mm))
        if grid is grids[0]:
            _fill_caption(caption, part.label, part.table.title)
        else:
            caption.add_run(f"{part.label}.").bold = True
            caption.add_run(" Continued: further columns.")
        caption._p.addnext(parse_xml(_table_xml(grid, bool(note) and grid is grids[-1])))
    if note:
        _narrow(document.add_paragraph(note, "Table Note"), sum(grids[-1].widths_mm))
    else:
        _add_gap(document)


def _add_vectors(document: Any, picture: Any, svg: bytes) -> None:
    """Word 2016 and later draw the SVG, and older readers the PNG ([MS-ODRAWXML], svgBlip)."""
    package = document.part.package
    part = Part(package.next_partname("/word/media/figure%d.svg"), "image/svg+xml", svg, package)
    link = document.part.relate_to(part, RELATIONSHIP_TYPE.IMAGE)
    (blip,) = picture._inline.xpath(".//a:blip")
    blip.append(
        parse_xml(
            f'<a:extLst {nsdecls("a", "r")}><a:ext uri="{_SVG_EXTENSION}">'
            f'<asvg:svgBlip xmlns:asvg="{_SVG_NAMESPACE}" r:embed="{link}"/></a:ext></a:extLst>'
        )
    )


def _add_figures(
    document: Any, row: FigureRow, drawn: Mapping[str, Picture], vectors: Mapping[str, Picture]
) -> None:
    """A borderless table holds figures side by side, each above its caption."""
    table = document.add_table(1, len(row.figures))
    table.autofit = False
    table.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:cantSplit {_W}/>"))
    for cell, each in zip(table.rows[0].cells, row.figures, strict=True):
        frame, caption = cell.paragraphs[0], cell.add_paragraph(style="Caption")
        frame.alignment, frame.paragraph_format.space_after = WD_ALIGN_PARAGRAPH.CENTER, 0
        # A cell's own margins take 4 mm.
        width = Mm(min(drawn[each.label].width_mm, PAGE_MM / len(row.figures) - 4))
        picture = frame.add_run().add_picture(io.BytesIO(drawn[each.label].content), width)
        if vectors:
            _add_vectors(document, picture, vectors[each.label].content)
        # LibreOffice would otherwise leave 3 mm at each side, and push it out of its cell.
        picture._inline.attrib.update({"distL": "0", "distR": "0"})
        picture._inline.docPr.set("descr", visible(each.figure.title))
        caption.paragraph_format.space_before = Pt(3)
        if len(row.figures) == 1:
            _narrow(caption, max(each.width_mm, NARROW_MM))
        _fill_caption(caption, each.label, each.caption)
    _add_gap(document)


def _mark_right_to_left(document: Any) -> None:
    """Word takes a phrase's direction from its run, not its letters (ECMA-376, annex I.7)."""
    for whole in document.element.xpath(f".//w:r[contains(., '{LEFT_TO_RIGHT_MARK}')]"):
        for piece, is_right_to_left in by_direction(whole.text):
            run = Run(copy.deepcopy(whole), document)
            run.text = piece
            if is_right_to_left:
                run.font.rtl = True
                _match_complex_scripts(run.font)
            whole.addprevious(run.element)
        whole.getparent().remove(whole)


def write(report: Report, progress: Progress) -> bytes:
    drawn = pictures(report, "png", progress)
    vectors = pictures(report, "svg", progress) if report.is_final else {}
    document = _new_document(report)
    document.add_paragraph(visible(report.title), "Title")
    if report.byline:
        document.add_paragraph(report.byline, "Byline")
    for part in report.parts:
        progress.check()
        match part:
            case Heading():
                document.add_heading(visible(part.text), part.level)
            case Paragraph():
                style = None if part.kind == "body" else part.kind.capitalize()
                document.add_paragraph(part.shown, style)
            case NumberedTable():
                _add_table(document, part)
            case FigureRow():
                _add_figures(document, part, drawn, vectors)
    _mark_right_to_left(document)
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()
