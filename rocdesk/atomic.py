"""Replaces a file in one step, so that a crash or a full disk leaves the old one whole."""

import contextlib
import errno
import glob
import os
import secrets
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from rocdesk.errors import InputError
from rocdesk.paths import resolved

# Windows's codes for a file that is open elsewhere: access denied, a sharing and a lock violation.
_IN_USE = (5, 32, 33)
# The seconds before each try. A virus scanner or a cloud folder lets go of a file within them.
_PAUSES = (0, 0.05, 0.1, 0.2, 0.4, 0.8)


class ChangedOnDisk(InputError):
    """Another window or program has written the file since this one read it, or is writing it."""


@contextlib.contextmanager
def replacing(
    path: Path, private: bool = False, last_check: Callable[[], None] = lambda: None
) -> Iterator[IO[bytes]]:
    """A stream whose content becomes `path` at the end. A `private` file is its owner's alone."""
    target = resolved(path)
    prefix = f".{target.name[:50]}.{zlib.crc32(os.fsencode(target.name)):08x}."
    draft = target.with_name(f"{prefix}{secrets.token_hex(4)}.saving")
    try:
        exists = target.exists()
        if exists and not (target.is_file() and os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, "it is read-only, or not a file")
        mode = 0o600 if private or exists else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            # This clears away what a crash left. It also stops a simultaneous save, which could
            # otherwise slip in between our last check and the replacing.
            for other in target.parent.glob(f"{glob.escape(prefix)}*.saving"):
                with contextlib.suppress(OSError):
                    if other != draft and draft.exists():  # one that has lost spares the winner
                        other.unlink()
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if exists and not private:
            with contextlib.suppress(OSError):  # not every file system has permissions
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
        _move_when_free(draft, target, last_check)
        _sync_folder(target.parent)
    except OSError as error:
        raise InputError(
            f"{path.name} was not saved: {(error.strerror or str(error)).lower()}. Any earlier "
            "file of that name is unchanged. Try another folder or disk."
        ) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def _move_when_free(draft: Path, target: Path, last_check: Callable[[], None]) -> None:
    for pause in _PAUSES:
        time.sleep(pause)
        last_check()
        try:
            return _move_into_place(draft, target)
        except PermissionError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
    raise InputError(
        f"{target.name} was not saved, because another program has it open. Close it there and "
        "try again, or choose another name."
    )


def _move_into_place(draft: Path, target: Path) -> None:
    try:
        draft.replace(target)
    except FileNotFoundError:
        if not target.parent.is_dir():
            raise
        raise ChangedOnDisk(
            f"{target.name} was not saved, because another window or program was saving it at the "
            "same moment. Save again, under another name if both versions are wanted."
        ) from None


def _sync_folder(folder: Path) -> None:
    """Makes the renaming survive a power cut, where the system allows it."""
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
