"""Takes the manual's pictures from the real window: `python docs/dev/take_pictures.py`.

Each question's page shows the example of its first method.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from rocdesk import manual
from rocdesk.analyses.registry import by_question
from rocdesk.project.model import Project
from rocdesk.resources import DOCS, EXAMPLES
from ui.data.import_dialog import ImportDialog
from ui.shell import application
from ui.shell.window import MainWindow

PICTURES = DOCS / "manual" / "pictures"


def pause(milliseconds: int) -> None:
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def wait_for(condition: Callable[[], object]) -> None:
    while not condition():
        pause(50)


def take(widget: QWidget, name: str) -> None:
    """With a palette, which makes the file a third of the size."""
    pause(300)
    picture = ImageQt.fromqpixmap(widget.grab()).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        PICTURES / f"{name}.png", optimize=True
    )


def take_all(window: MainWindow) -> None:
    sys.excepthook = sys.__excepthook__  # the window would show a fault in a dialog
    space = window.workspace
    window.resize(1280, 760)
    take(window, "start")
    window.opener.open(EXAMPLES[1].path)
    wait_for(lambda: isinstance(QApplication.activeModalWidget(), ImportDialog))
    preview = QApplication.activeModalWidget()
    assert isinstance(preview, ImportDialog)
    take(preview, "preview")
    preview.ok_button.click()
    wait_for(lambda: space.current)
    take(window, "grid")
    for first, *_ in by_question().values():
        window.document.reset(Project())
        window.help.reader.example_asked.emit(first.name)
        wait_for(lambda: space.current and space.current.entry.result and not window.is_busy)
        take(window, Path(manual.Topic(first).page.name).stem)
        if first.name == "accuracy":
            space.tabs.setCurrentWidget(space.manuscript)
            wait_for(lambda: not window.is_busy)
            take(window, "manuscript")
    window.close_without_asking()


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as state:
        os.environ["ROCDESK_STATE"] = state  # so that no recent file is listed
        sys.exit(application.run(None, take_all))
