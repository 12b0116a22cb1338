"""Autosaved copies of unsaved work, and the recent files. Both are private to the user."""

import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

import platformdirs
from filelock import FileLock, Timeout

from rocdesk.atomic import replacing
from rocdesk.errors import InputError
from rocdesk.project.format import file
from rocdesk.project.model import Project, new_key
from rocdesk.task import Progress

_MOST_RECENT = 8


def state_folder() -> Path:
    return Path(os.environ.get("ROCDESK_STATE") or platformdirs.user_state_dir("rocdesk", False))


def _folder() -> Path:
    return state_folder() / "private"


def _made_folder() -> Path:
    try:
        _folder().mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{_folder()} cannot be made: {error.strerror}.") from None
    return _folder()


class Autosave:
    """One window's copy. Its lock, which the system frees on a crash, shows it to be in use."""

    def __init__(self, key: str = "") -> None:
        self.path = _folder() / f"{key or new_key()}{file.SUFFIX}"
        self._lock = FileLock(self.path.with_suffix(".lock"), 0, 0o600, thread_local=False)

    def claim(self) -> bool:
        _made_folder()
        try:
            return self._lock.is_locked or bool(self._lock.acquire())
        except (Timeout, OSError):
            return False

    def write(
        self, project: Project, path: Path | None, stamp: file.Stamp | None, progress: Progress
    ) -> None:
        """`path` and `stamp` are those of the project's own file, if it has one."""
        self.claim()
        name = path.name if path else ", ".join(each.name for each in project.datasets.values())
        origin = {"path": path and str(path), "stamp": stamp, "name": name}
        file.save(project, self.path, progress, origin=origin)

    @property
    def name(self) -> str:
        """That of the project's file, or else of its data, as far as the copy tells."""
        return str(file.origin_of(self.path).get("name", ""))

    @property
    def written(self) -> str:
        return time.strftime("%d %B %Y at %H:%M", time.localtime(self.path.stat().st_mtime))

    def release(self) -> None:
        """Leave the copy for a later window to offer."""
        self._lock.release()

    def discard(self) -> None:
        drafts = self.path.parent.glob(f".{self.path.name}.*")
        with contextlib.suppress(OSError):
            for each in (self.path, *drafts):
                each.unlink(missing_ok=True)
            self.release()
            self.path.with_suffix(".lock").unlink(missing_ok=True)


def abandoned() -> Iterator[Autosave]:
    """The copies that no running window holds, each claimed for the caller."""
    names = (each.name.lstrip(".") for each in _folder().glob("*.*"))
    for key in sorted({name.partition(".")[0] for name in names if "recent" not in name}):
        if (copy := Autosave(key)).claim():
            if copy.path.exists():
                yield copy
            else:
                copy.discard()


def recent_files() -> list[Path]:
    try:
        return [Path(name) for name in json.loads((_folder() / "recent.json").read_bytes())]
    except (OSError, ValueError, TypeError):
        return []


def set_recent_files(paths: list[Path]) -> list[Path]:
    names = list(dict.fromkeys(str(path.absolute()) for path in paths))[:_MOST_RECENT]
    with contextlib.suppress(InputError), replacing(_made_folder() / "recent.json", True) as stream:
        stream.write(json.dumps(names).encode())
    return [Path(name) for name in names]
