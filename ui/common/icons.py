"""The one set of icons. Their colours suit both themes, so a change of theme leaves them alone."""

import tomllib
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from rocdesk.resources import ICON_SET

ACCENT, QUIET, ALERT = "#2f86c9", "#868b93", "#cf7f00"
# In the screen's own pixels, so that each use is sharp at 100% and at 200%.
_SIZES = (16, 20, 32, 40, 64, 96)
_DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><path d="{path}" fill="none" '
    'stroke="{colour}" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"/></svg>'
)


@cache
def _paths() -> dict[str, str]:
    return tomllib.loads(ICON_SET.read_text("utf-8"))


@cache
def icon(name: str, colour: str = ACCENT) -> QIcon:
    drawing = QSvgRenderer(_DRAWING.format(path=_paths()[name], colour=colour).encode())
    made = QIcon()
    for size in _SIZES:
        picture = QPixmap(size, size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            drawing.render(painter)
        made.addPixmap(picture)
        made.addPixmap(picture, QIcon.Mode.Selected)
    return made
