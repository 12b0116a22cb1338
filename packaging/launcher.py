"""The bundle's executable: `main.py`, and a stand-in for `python -m`."""

import os
import runpy
import sys
import traceback

import platformdirs

import main
from rocdesk import runtime

# The program's own child processes, and the check of an installed copy.
_MODULES = (
    "rocdesk.warmup",
    "rocdesk.data.readers.binary",
    "rocdesk.report.formats.typesetter",
    "window_check",
)

# PyInstaller's temporary folder would have matplotlib list the system's fonts at every start.
os.environ["MPLCONFIGDIR"] = str(platformdirs.user_cache_path("rocdesk") / "matplotlib")

if sys.platform == "linux":
    # The system's programs must not load our libraries. Our own children set the path anew.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original

match sys.argv[1:]:
    case ["-m", module, *arguments] if module in _MODULES:
        if module == "window_check":
            runtime.before_imports()  # it starts the window as `main` does
        sys.argv[1:] = arguments
        try:
            runpy.run_module(module, run_name="__main__")
        except SystemExit:
            raise
        except BaseException:  # PyInstaller would show a dialog, while the parent waits
            traceback.print_exc()
            sys.exit(1)
    case _:
        sys.exit(main.main())
