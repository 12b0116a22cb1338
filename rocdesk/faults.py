"""The text that a user sends with a report of a fault. It holds nothing of their data.

An error's message may quote a value, and a path may name a person. So a fault is told only by
its kinds of error and their places in the code.
"""

import contextlib
import os
import platform
import time
import traceback
from pathlib import Path

import numba
import numpy
import pandas
import scipy
from llvmlite import binding  # type: ignore[import-untyped]

from rocdesk import __version__
from rocdesk.atomic import replacing
from rocdesk.errors import InputError
from rocdesk.project.recovery import state_folder

_MOST_CAUSES, _MOST_PLACES = 4, 30


def _record() -> Path:
    return state_folder() / "last-fault.txt"


def _told(error: BaseException | None) -> str:
    lines = [f"Last fault: {time.strftime('%Y-%m-%d %H:%M')}, in rocdesk {__version__}"]
    for depth in range(_MOST_CAUSES):
        if error is None:
            break
        lines.append(f"{'after ' if depth else ''}{type(error).__qualname__}")
        for frame, line in list(traceback.walk_tb(error.__traceback__))[::-1][:_MOST_PLACES]:
            lines.append(f"  {frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}")
        error = error.__cause__ or error.__context__
    return "\n".join(lines)


def remember(error: BaseException) -> str:
    """Keep it for later starts, if the disk allows. Returns what was to be kept."""
    text = _told(error)
    with contextlib.suppress(OSError, InputError):
        state_folder().mkdir(parents=True, exist_ok=True)
        with replacing(_record()) as stream:
            stream.write(text.encode())
    return text


def _last() -> str:
    try:
        return _record().read_text("utf-8", "replace")
    except OSError:
        return "No fault has been recorded."


def report(toolkit: str = "", fault: str = "") -> str:
    """`toolkit` describes the window's. Without a `fault`, it has the last that was remembered."""
    libraries = (f"{each.__name__} {each.__version__}" for each in (numpy, scipy, pandas, numba))
    shipped = numba.config.CPU_NAME
    lines = [
        f"rocdesk {__version__}",
        f"System: {platform.platform()}",
        f"Processor: {platform.machine()}, {binding.get_host_cpu_name()}, {os.cpu_count()} cores",
        f"Routines: {f'installed, for {shipped}' if shipped else 'compiled on this computer'}",
        ", ".join(filter(None, [f"Python {platform.python_version()}", *libraries, toolkit])),
    ]
    return "\n".join([*lines, "", fault or _last()])
