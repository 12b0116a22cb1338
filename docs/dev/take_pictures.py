"""Takes the manual's pictures from the real window: `python docs/dev/take_pictures.py`.

Each question's page shows the example of its first method. To review the design, give a folder: it
gets every method, in light and in dark. `QT_SCALE_FACTOR=2` gives them at 200%.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from rocdesk import manual
from rocdesk.analyses.registry import by_question
from rocdesk.project.model import Project
from rocdesk.resources import DOCS, EXAMPLES
from ui.analysis.gallery import GalleryDialog
from ui.common import theme
from ui.data.import_dialog import ImportDialog
from ui.shell import application
from ui.shell.window import MainWindow

Dialog = TypeVar("Dialog", bound=QWidget)
PICTURES = DOCS / "manual" / "pictures"
SMALL_SCREEN = 1366, 700  # what 768 leaves, after a title bar and a task bar


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_for(condition: Callable[[], object]) -> None:
    while not condition():
        pause(50)


def take(widget: QWidget, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    pause(300)
    picture = ImageQt.fromqpixmap(widget.grab()).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        path, optimize=True
    )


def dialog(kind: type[Dialog]) -> Dialog:
    while not isinstance(shown := QApplication.activeModalWidget(), kind):
        pause(50)
    return shown


def scenes(window: MainWindow, every_method: bool) -> Iterator[tuple[QWidget, str]]:
    space = window.workspace
    window.document.reset(Project())
    yield window, "start"
    window.opener.open(EXAMPLES[1].path)
    yield (preview := dialog(ImportDialog)), "preview"
    preview.ok_button.click()
    wait_for(space.has_data)
    yield window, "grid"
    window.starter.show_gallery()
    yield (gallery := dialog(GalleryDialog)), "gallery"
    gallery.close()
    for methods in by_question().values():
        for analysis in methods if every_method else methods[:1]:
            window.document.reset(Project())
            window.help.reader.example_asked.emit(analysis.name)
            wait_for(lambda: space.current and space.current.entry.result and not window.is_busy)
            page = Path(manual.Topic(analysis).page.name).stem
            yield window, analysis.name if every_method else page
            if analysis.name == "accuracy":
                space.tabs.setCurrentWidget(space.manuscript)
                wait_for(lambda: not window.is_busy)
                yield window, "manuscript"


def take_all(window: MainWindow) -> None:
    sys.excepthook = sys.__excepthook__  # the window would show a fault in a dialog
    window.resize(*SMALL_SCREEN)
    review = Path(sys.argv[1]) if sys.argv[1:] else None
    for ending in ("", "-dark") if review else ("",):
        theme.apply(dark=bool(ending))
        for widget, name in scenes(window, every_method=bool(review)):
            take(widget, (review or PICTURES) / f"{name}{ending}.png")
    window.close_without_asking()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as state:
        os.environ["ROCDESK_STATE"] = state  # so that no recent file is listed
        sys.exit(application.run(None, take_all))
