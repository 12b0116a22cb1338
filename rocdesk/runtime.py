"""Every setting that holds for the whole process, each with the reason that it pays."""

import ctypes
import gc
import os
import platform
import sys

_M_ARENA_MAX = -8  # from glibc's malloc.h
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" and platform.libc_ver()[0] == "glibc" else None


def before_numpy() -> None:
    """Chains call OpenBLAS side by side.

    On Windows, its own threads then make it crash, hang or err (NumPy's issues 27036 and 32168).
    """
    if sys.platform == "win32":
        os.environ["OPENBLAS_NUM_THREADS"] = "1"


def before_imports() -> None:
    """Imports make many objects and little garbage, and looking for it slows the start."""
    gc.disable()


def for_command_line() -> None:
    gc.freeze()  # what the imports made need never be looked at again
    gc.enable()


def for_window() -> None:
    # Python collects in whichever thread is busy, and destroying a Qt item there crashes. The
    # window calls `collect_garbage` instead.
    gc.freeze()
    gc.disable()
    # Painting asks for the GIL back hundreds of times a frame, and waits this long each time.
    # Windows waits in whole milliseconds, and would round a shorter wait down to a busy loop.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    if _LIBC:
        # Each thread would get a heap of its own, and what lies free in one is lost to the others.
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def for_worker_thread() -> None:
    """Workers fill every core, so the window's thread goes first. Only Linux does it per thread."""
    if sys.platform == "linux":
        os.nice(10)


def collect_garbage(is_busy: bool) -> None:
    """A full collection can take tens of milliseconds, so it waits for a lull."""
    young, middle, old = gc.get_count()
    if young > (20_000 if is_busy else 2000):
        gc.collect(0 if is_busy or middle < 10 else 1 if old < 10 else 2)


def release_free_memory() -> None:
    """glibc keeps what large results leave behind, so a long session would only ever grow."""
    if _LIBC:
        _LIBC.malloc_trim(0)
