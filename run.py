"""Sets up rocdesk in .venv, if need be, and starts it. Needs nothing but Python.

python run.py              open the window
python run.py test [ARGS]  run the tests; with --no-skips, also those that need other programs
python run.py check        run ruff, mypy and the import contracts
python run.py bundle       build this system's installers in dist/
python run.py smoke        check what `bundle` built
python run.py wine         on Debian, build and check the Windows installer under Wine
python run.py ARGS         the same as `rocdesk ARGS`
"""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PINS = ROOT / "packaging" / "pins.txt"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")

# What Qt needs from a Linux system, and the Debian or Ubuntu package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
}
# The same for the libraries and programs with which the installers are built and checked.
BUNDLE_TOOLS = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "objdump": "binutils",
    "Xvfb": "xvfb",
    "xz": "xz-utils",
}
WINE_TOOLS = {
    "makensis": "nsis",
    "wine": "wine",
    "/usr/lib/wine/wine64": "wine64",
    "x86_64-w64-mingw32-gcc": "gcc-mingw-w64-x86-64-win32",
}
# The programs and fonts against which tests check our files. Without one, its tests are skipped.
TEST_TOOLS = {
    "Rscript": "r-base-core",
    "localc": "libreoffice-calc",
    "lowriter": "libreoffice-writer",
    "makensis": "nsis",
    "pdftotext": "poppler-utils",
    "/usr/share/fonts/truetype/liberation/LiberationSerif-Regular.ttf": "fonts-liberation",
    "/usr/share/fonts/truetype/wqy/wqy-microhei.ttc": "fonts-wqy-microhei",
}


def call(*command: str | Path) -> None:
    if status := subprocess.call(command):
        sys.exit(status)


def is_installed(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return shutil.which(name) is not None or Path(name).is_file()
    return True


def install_system_packages(wanted: dict[str, str]) -> None:
    missing = {name: package for name, package in wanted.items() if not is_installed(name)}
    if not missing:
        return
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("apt-get"):
        sys.exit(
            f"These are missing from the system: {', '.join(missing)}.\n"
            f"On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
        )
    call("apt-get", "update", "-qq")
    call("apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing.values())


def install_packages(for_development: bool) -> None:
    """For development, the pinned versions. A copy of what was asked for shows when it changes."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes()
    stamps = [VENV / "installed-dev"] + ([] if for_development else [VENV / "installed"])
    if any(stamp.exists() and stamp.read_bytes() == wanted for stamp in stamps):
        return
    print("Installing rocdesk into .venv. This takes a minute or two.", file=sys.stderr)
    call(sys.executable, "-m", "venv", VENV)
    target = [f"{ROOT}[dev]", f"--constraint={PINS}"] if for_development else [str(ROOT)]
    call(SCRIPTS / "python", "-m", "pip", "install", "--quiet", "--editable", *target)
    stamps[-1].write_bytes(wanted)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything checks)
        sys.exit("rocdesk needs Python 3.11 or later.")
    arguments = sys.argv[1:]
    task = arguments[0] if arguments else ""
    for_installers = task in ("bundle", "smoke", "wine")
    if sys.platform == "linux":
        tools = BUNDLE_TOOLS if for_installers else TEST_TOOLS if "--no-skips" in arguments else {}
        install_system_packages(QT_LIBRARIES | tools | (WINE_TOOLS if task == "wine" else {}))
    install_packages(for_development=for_installers or task in ("test", "check"))
    if task == "test":
        os.chdir(ROOT)
        call(
            SCRIPTS / "python",
            "-m",
            "pytest",
            "--numprocesses=auto",
            "--dist=loadfile",
            *arguments[1:],
        )
    elif task == "check":
        os.chdir(ROOT)
        call(SCRIPTS / "ruff", "check")
        call(SCRIPTS / "ruff", "format", "--check")
        call(SCRIPTS / "mypy")
        call(SCRIPTS / "lint-imports")
    elif for_installers:
        call(SCRIPTS / "python", ROOT / "packaging" / f"{task}.py", *arguments[1:])
    else:
        call(SCRIPTS / "python", ROOT / "main.py", *arguments)


if __name__ == "__main__":
    main()
