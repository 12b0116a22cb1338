"""Reads every format but delimited text in a child process.

Their libraries hold the GIL, cannot be cancelled, and may abort on a damaged or enormous file.
None of that may reach a window with unsaved work. The pickles pass between our own processes.
"""

import contextlib
import importlib
import pickle
import re
import sys
import warnings
from dataclasses import replace
from pathlib import Path

from rocdesk.data.readers.import_options import ImportOptions, Parsed, locked
from rocdesk.errors import InputError
from rocdesk.task import Progress, in_child

_MOST_MEMORY = 8 * 2**30
_MOST_WARNINGS = 5
_DEEPEST_CALLS = 50_000  # each object of an R workspace is nested in the one before
_SIGNATURES = {b"PK\x03\x04": "workbook", b"\xd0\xcf\x11\xe0": "workbook", b"$FL": "sav"}
_SUFFIXES = {
    **{suffix: suffix for suffix in ("por", "dta", "sas7bdat", "xpt", "pzfx", "omv")},
    **dict.fromkeys(("rds", "rda", "rdata"), "r"),
}
_MODULES = {
    "workbook": "workbook",
    "r": "r.frames",
    "html": "web_page",
    "pzfx": "prism",
    "omv": "jamovi",
}
_MARKUP = re.compile(
    rb"[\s\x80-\xff]*<(\?xml|!doctype|!--|(html|head|meta|style|body|div|table|h\d|p)[\s>])", re.I
)
# Formats that look like one that is read, with the way out of each.
_UNREAD = {
    b"**COMPRESSED**": "was made by SAS's PROC CPORT, which only SAS reads. Save it as .sas7bdat",
    b"PCFFGRA4": "is in Prism's binary format. Save it from Prism as .pzfx",
    b"MIME-Version": "is a single-file web page. Open it in Excel and save it as .xlsx",
}


def binary_form(name: str, content: memoryview) -> str | None:
    """A workbook is known by its content: many an ".xls" is really text or a web page."""
    head, suffix = bytes(content[:1000]), name.rpartition(".")[2].lower()
    for start, advice in _UNREAD.items():
        if head.startswith(start):
            raise InputError(f"{name} {advice}.")
    if head[8:17] == b"ENCRYPTED":  # SPSS
        raise locked(name)
    if suffix == "sas7bcat":
        raise InputError(f"{name} holds only value labels. Open the SAS data file beside it.")
    if suffix in ("omv", "pzfx"):
        return suffix
    if _MARKUP.match(head.replace(b"\0", b"")):
        return "pzfx" if b"<GraphPadPrismFile" in head else "html"
    signed = (form for start, form in _SIGNATURES.items() if head.startswith(start))
    return next(signed, _SUFFIXES.get(suffix))


def _parse(
    name: str, content: bytes, options: ImportOptions, form: str, catalogue: Path | None
) -> Parsed:
    """Each reader is imported only when needed, since its library is slow to load."""
    if module := _MODULES.get(form):
        return importlib.import_module(f"{__package__}.{module}").read(name, content, options)
    from rocdesk.data.readers import labelled

    return labelled.read(name, content, options, form, catalogue)


def read_here(
    name: str, content: bytes, options: ImportOptions, form: str, catalogue: Path | None = None
) -> Parsed:
    """What a library warns of becomes a note."""
    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
        parsed = _parse(name, content, options, form, catalogue)
    texts = list(dict.fromkeys(str(each.message).rstrip(". ") for each in caught))
    notes = [f"Reading it gave a warning: {text}." for text in texts[:_MOST_WARNINGS]]
    return replace(parsed, notes=(*parsed.notes, *notes))


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name} cannot be read: its reader stopped, most likely because the table is too large "
        "for the memory. Delete any stray cells far from the table, or save it as CSV."
    )


def read(
    name: str,
    content: bytes,
    options: ImportOptions,
    form: str,
    progress: Progress,
    catalogue: Path | None = None,
) -> Parsed:
    """`catalogue` is a file of SAS's value labels."""
    request = pickle.dumps((name, content, options, form, catalogue))
    child = in_child(__name__, request, progress, f"Reading {name}")
    if child.returncode:
        raise _too_large(name)
    outcome = pickle.loads(child.stdout)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    sys.setrecursionlimit(_DEEPEST_CALLS)
    name, *request = pickle.load(sys.stdin.buffer)
    outcome: Parsed | InputError
    try:
        with contextlib.redirect_stdout(sys.stderr):
            outcome = read_here(name, *request)
    except InputError as error:
        outcome = error
    except MemoryError:
        outcome = _too_large(name)
    except Exception as error:  # each library has its own ways to say that the bytes make no sense
        outcome = InputError(
            f"{name} cannot be read ({str(error).rstrip('.') or type(error).__name__}). It may be "
            "damaged. Open it in the program that made it, and save the table anew or as CSV."
        )
    pickle.dump(outcome, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
