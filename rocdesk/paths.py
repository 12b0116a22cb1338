"""The paths that users give, in a form that the system accepts."""

import ntpath
import sys
from pathlib import Path

# Windows stops at 260 characters unless a path is marked. A save's draft has a longer name still.
_LONGEST_UNMARKED = 220


def marked_if_long(absolute: str) -> str:
    """A Windows path, with the prefix that lifts the limit on its length if it comes near that."""
    if len(absolute) <= _LONGEST_UNMARKED or absolute.startswith("\\\\?\\"):
        return absolute
    is_share = absolute.startswith("\\\\")
    return "\\\\?\\UNC" + absolute[1:] if is_share else "\\\\?\\" + absolute


def user_path(name: str) -> Path:
    if sys.platform == "win32" and (marked := marked_if_long(full := ntpath.abspath(name))) != full:
        return Path(marked)
    return Path(name)


def resolved(path: Path) -> Path:
    """With its links followed, where the drive can tell. Some virtual ones on Windows cannot."""
    try:
        return user_path(str(path.resolve()))  # a mapped drive becomes a longer name
    except OSError:
        return path.absolute()
