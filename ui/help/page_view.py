"""Shows the manual's Markdown. It follows no link by itself, and loads only pictures."""

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import (
    QFont,
    QImage,
    QPalette,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QFrame, QTextBrowser

from rocdesk import manual
from rocdesk.resources import DOCS
from ui.common import theme

_Feature, _Role = QTextDocument.MarkdownFeature, QPalette.ColorRole
_HEADING_SCALES = {1: 1.75, 2: 1.35}
_PICTURE_WIDTH, _SCROLL_BAR = 800, 20


class PageView(QTextBrowser):
    def __init__(self, margin: int = 24) -> None:
        super().__init__(openLinks=False)
        self._markdown, self._words = "", list[str]()
        self.folder = DOCS  # of the page, from which its pictures' paths start
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.document().setDocumentMargin(margin)
        self.document().setIndentWidth(22)
        self.document().setUndoRedoEnabled(False)
        font = self.font()
        font.setPointSizeF(1.1 * font.pointSizeF())
        self.setFont(font)

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        """Scaled here, since Qt's own scaling of a picture in text is coarse."""
        picture, ratio = QImage(str(self.folder / QUrl(name).path())), self.devicePixelRatio()
        if not picture.isNull():
            room = self.viewport().width() - 2 * self.document().documentMargin()
            width = round(min(_PICTURE_WIDTH, room - _SCROLL_BAR) * ratio)
            picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
        return picture

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._markdown:
            place = self.verticalScrollBar().value()
            self.display(self._markdown)
            self.mark(self._words)
            self.verticalScrollBar().setValue(place)

    def display(self, markdown: str) -> None:
        self._markdown, document = markdown, self.document()
        document.setMarkdown(markdown, _Feature.MarkdownDialectGitHub | _Feature.MarkdownNoHTML)
        editing = QTextCursor(document)
        editing.beginEditBlock()
        for block in self._blocks():
            self._style(block)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style_table(frame)
        editing.endEditBlock()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)

    def _blocks(self) -> list[QTextBlock]:
        document = self.document()
        return [document.findBlockByNumber(number) for number in range(document.blockCount())]

    def _style(self, block: QTextBlock) -> None:
        cursor, layout = QTextCursor(block), block.blockFormat()
        level = layout.headingLevel()
        if layout.hasProperty(layout.Property.BlockCodeLanguage):
            layout.setNonBreakableLines(False)
            layout.setBackground(theme.colour(_Role.Window))
        elif not cursor.currentTable():
            layout.setTopMargin(18 if level > 1 else 0 if level else 3 if block.textList() else 9)
            layout.setBottomMargin(3 if level or block.textList() else 9)
            is_picture = any(run.format.isImageFormat() for run in block.textFormats())
            layout.setLineHeight(
                100 if is_picture else 112, layout.LineHeightTypes.ProportionalHeight.value
            )
        cursor.setBlockFormat(layout)
        size = self.font().pointSizeF()
        for run in block.textFormats():
            style = QTextCharFormat(run.format)
            if level:
                style.clearProperty(style.Property.FontSizeAdjustment)
                style.setFontPointSize(size * _HEADING_SCALES.get(level, 1.05))
                style.setFontWeight(QFont.Weight.DemiBold)
            elif style.fontFixedPitch():
                style.setFontPointSize(0.92 * size)
            if style.isAnchor():
                style.setForeground(theme.colour(_Role.Link))
            cursor.setPosition(block.position() + run.start)
            cursor.setPosition(cursor.position() + run.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.setCharFormat(style)

    def go_to(self, anchor: str) -> None:
        for block in self._blocks():
            if block.blockFormat().headingLevel() and manual.anchor(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top) - 12)
                return

    def mark(self, words: list[str]) -> None:
        """Highlight each place of these words, and bring the first into view."""
        self._words, marks = words, []
        for word in words:
            found = self.document().find(word)
            while not found.isNull():
                mark = QTextBrowser.ExtraSelection()
                mark.cursor = found
                mark.format.setBackground(theme.mark_colour(4, 110))
                marks.append((found.selectionStart(), mark))
                found = self.document().find(word, found)
        self.setExtraSelections([mark for _, mark in marks])
        if marks:
            cursor = self.textCursor()
            cursor.setPosition(min(start for start, _ in marks))
            self.setTextCursor(cursor)
            bar = self.verticalScrollBar()
            bar.setValue(bar.value() + self.cursorRect().top() - self.height() // 3)


def _style_table(table: QTextTable) -> None:
    style = table.format()
    style.setBorder(1)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderBrush(theme.colour(_Role.Mid))
    style.setBorderCollapse(True)
    style.setCellPadding(5)
    style.setCellSpacing(0)
    style.setTopMargin(6)
    style.setBottomMargin(10)
    table.setFormat(style)
    for row in range(table.rows()):
        for column in range(table.columns()):
            cell = table.cellAt(row, column)
            own = cell.format().toTableCellFormat()
            own.setBorder(1)
            own.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            own.setBorderBrush(theme.colour(_Role.Mid))
            if not row:
                own.setBackground(theme.colour(_Role.Window))
            cell.setFormat(own)
