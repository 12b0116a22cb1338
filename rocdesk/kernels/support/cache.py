"""Keeps compiled kernels on disk: those that came with an installer, and the user's own.

Numba's own cache misses a change to a callee in another file. Ours is a folder named after one
digest of every kernel's source, so any change compiles them all anew.
"""

import contextlib
import functools
import hashlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import numba
import platformdirs
from llvmlite import binding  # type: ignore[import-untyped]
from numba.core import caching

from rocdesk.kernels.support.processors import numba_settings, runnable_targets

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_SOURCES = Path(__file__).parents[1]
_OWN = Path(os.environ.get("ROCDESK_CACHE") or platformdirs.user_cache_dir("rocdesk"))


def _adopt_shipped(folder: Path) -> Path | None:
    """The fastest of the installer's sets that this processor can run, which Numba then targets."""
    for target in runnable_targets() if folder.is_dir() else ():
        if (folder / target).is_dir():
            os.environ.update(numba_settings(target))
            numba.config.reload_config()
            return folder / target
    return None


_SHIPPED = _adopt_shipped(_SOURCES.parents[1] / "compiled")


@functools.cache
def _digest() -> str:
    sources = sorted(_SOURCES.rglob("*.py"), key=Path.as_posix)
    texts = [sys.version, numba.__version__, *(each.read_text("utf-8") for each in sources)]
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]


@functools.cache
def _marks() -> str:
    """The folder for what holds only for one processor."""
    return f"{_digest()}/{numba.config.CPU_NAME or binding.get_host_cpu_name()}"


def is_marked(name: str) -> bool:
    # Unlike Path.exists, this is false for a folder that the user may not enter.
    return any(os.access(root / _marks() / name, os.F_OK) for root in (_SHIPPED, _OWN) if root)


def mark(name: str) -> None:
    """Note that the kernels of `name` are all on disk."""
    if not is_marked(name):
        with contextlib.suppress(OSError):  # without a writable cache, each start compiles anew
            (_OWN / _marks()).mkdir(parents=True, exist_ok=True)
            (_OWN / _marks() / name).touch()


def current_folder() -> Path:
    """The part of the user's cache that belongs to today's sources."""
    return _OWN / _digest()


class _Locator(caching.InTreeCacheLocator):
    def __init__(self, function: Callable[..., Any], source: str) -> None:
        super().__init__(function, source)
        self._stamp = f"{_digest()}/{function.__module__.removeprefix('rocdesk.kernels.')}"

    def get_cache_path(self) -> str:
        return str(_OWN / self._stamp)

    def get_source_stamp(self) -> str:
        return self._stamp

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator":
        """Numba's would insist on a folder that can be written to."""
        return cls(function, source)


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _is_whole(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return content[-_CHECKSUM_BYTES:] == _checksum(content[:-_CHECKSUM_BYTES])


class _CheckedFiles(caching.IndexDataCacheFile):
    """A damaged file counts as absent, so that its kernel is compiled and written again.

    Damaged machine code may well load, and then crash or give wrong numbers. So each file ends
    in a checksum, which pickle does not read.
    """

    def save(self, key: Any, code: Any) -> None:
        super().save(key, (key, code))

    def load(self, key: Any) -> Any:
        """An index that was begun anew may name a file that still holds other code."""
        stored_key, code = super().load(key) or (None, None)
        return code if stored_key == key else None

    def _load_index(self) -> Any:
        return super()._load_index() if _is_whole(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_whole(self._data_path(name)) else None

    @contextlib.contextmanager
    def _open_for_write(self, path: str) -> Iterator[IO[bytes]]:
        content = io.BytesIO()
        yield content
        with super()._open_for_write(path) as stream:
            stream.write(content.getvalue() + _checksum(content.getvalue()))


class KernelCache(caching.FunctionCache):
    """Reads the installer's code first, and writes only to the user's folder, if it can."""

    _impl_class = _Storage

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = self._files_in(_OWN)

    def _files_in(self, root: Path) -> _CheckedFiles:
        stamp = self._impl.locator.get_source_stamp()
        return _CheckedFiles(str(root / stamp), self._impl.filename_base, stamp)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """On macOS the triple ends in the system's release, which differs from the builder's."""
        signature, (triple, *processor), code = super()._index_key(signature, codegen)
        return signature, (triple.rstrip("0123456789."), *processor), code

    def _load_overload(self, signature: Any, context: Any) -> Any:
        if _SHIPPED:
            key = self._index_key(signature, context.codegen())
            if code := self._files_in(_SHIPPED).load(key):
                return self._impl.rebuild(context, code)
        return super()._load_overload(signature, context)

    def _guard_against_spurious_io_errors(self) -> contextlib.suppress:
        return contextlib.suppress(OSError)
