"""What a user of Windows would see: the windows on the screen, and the text in a console."""

import contextlib
import ctypes
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from typing import NamedTuple

assert sys.platform == "win32"

import msvcrt  # noqa: E402
from ctypes import wintypes  # noqa: E402

_USER, _KERNEL = ctypes.windll.user32, ctypes.windll.kernel32
_CLOSE = 0x10
# The classes of a console, and of the system's dialogs, such as PyInstaller's after a crash.
_UNWANTED = ("ConsoleWindowClass", "WineConsoleClass", "CASCADIA_HOSTING_WINDOW_CLASS", "#32770")


class Window(NamedTuple):
    handle: int
    kind: str
    title: str

    def close(self) -> None:
        _USER.PostMessageW(wintypes.HWND(self.handle), _CLOSE, 0, 0)


def visible_windows() -> set[Window]:
    found = set()

    @ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)
    def note(handle: int, _: int) -> bool:
        kind, title = ctypes.create_unicode_buffer(256), ctypes.create_unicode_buffer(256)
        if _USER.IsWindowVisible(window := wintypes.HWND(handle)):
            _USER.GetClassNameW(window, kind, len(kind))
            _USER.GetWindowTextW(window, title, len(title))
            found.add(Window(handle, kind.value, title.value))
        return True

    _USER.EnumWindows(note, 0)
    return found


@contextlib.contextmanager
def without_intruders() -> Iterator[None]:
    """Fails at the end if a console or a dialog appeared."""
    before, intruders, done = {each.handle for each in visible_windows()}, set(), threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            for window in visible_windows():
                if window.kind in _UNWANTED and window.handle not in before:
                    intruders.add(f"{window.title} ({window.kind})")

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
    if intruders:
        raise RuntimeError(f"These windows appeared: {', '.join(intruders)}.")


def _shown_in_console(code_page: int, command: list[str]) -> str:
    """The screen's text after `command` has run in this process's console."""
    _KERNEL.SetConsoleCP(code_page)
    _KERNEL.SetConsoleOutputCP(code_page)
    console = os.open("CONOUT$", os.O_RDWR)
    subprocess.run(command, stdout=console, stderr=console, check=True)
    text, length = ctypes.create_unicode_buffer(2000), wintypes.DWORD()
    handle = wintypes.HANDLE(msvcrt.get_osfhandle(console))
    _KERNEL.ReadConsoleOutputCharacterW(handle, text, len(text) - 1, 0, ctypes.byref(length))
    return text.value


if __name__ == "__main__":
    sys.stdout.buffer.write(_shown_in_console(int(sys.argv[1]), sys.argv[2:]).encode())
