"""The per-user installer."""

import contextlib
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from packaging.version import Version

from product import BUNDLE, ICONS, PACKAGING, download
from rocdesk import __version__

SETUP = download("windows", "-setup.exe")
WINDOW = "rocdesk-window"


def version_resource(name: str) -> object:
    from PyInstaller.utils.win32 import versioninfo as info  # it imports only on Windows

    numbers = (*Version(__version__).release, 0)
    texts = {
        "FileDescription": "rocdesk",
        "FileVersion": __version__,
        "OriginalFilename": f"{name}.exe",
        "ProductName": "rocdesk",
        "ProductVersion": __version__,
    }
    english = info.StringTable("040904B0", [info.StringStruct(*each) for each in texts.items()])
    language = info.VarStruct("Translation", [0x0409, 0x04B0])
    return info.VSVersionInfo(
        info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        [info.StringFileInfo([english]), info.VarFileInfo([language])],
    )


def build(
    bundle: Path = BUNDLE, icon: Path = ICONS / "rocdesk.ico", to: Path = SETUP, stub: str = "x86"
) -> list[Path]:
    """`stub` is the installer's own processor. NSIS for Windows comes with no other."""
    compiler = shutil.which("makensis") or r"C:\Program Files (x86)\NSIS\makensis.exe"
    values = {"VERSION": __version__, "BUNDLE": bundle, "ICON": icon, "WINDOW": WINDOW, "OUT": to}
    defined = [f"-D{name}={value}" for name, value in (values | {"STUB": stub}).items()]
    subprocess.run([compiler, "-V2", "-WX", *defined, PACKAGING / "rocdesk.nsi"], check=True)
    return [to]


@contextlib.contextmanager
def installed(folder: Path) -> Iterator[tuple[Path, Path]]:
    """The command line's and the window's executable, installed in earnest and then removed."""
    # NSIS wants these folders last and unquoted, spaces and all.
    subprocess.run(f'"{SETUP}" /S /D={folder}', check=True)
    try:
        yield folder / "rocdesk.exe", folder / f"{WINDOW}.exe"
    finally:
        subprocess.run(f'"{folder / "uninstall.exe"}" /S _?={folder}', check=True)
    if left := {path.name for path in folder.iterdir()} - {"uninstall.exe"}:
        raise RuntimeError(f"The uninstaller left {', '.join(left)}.")
    for key in (r"Classes\.rocdesk", r"Microsoft\Windows\CurrentVersion\Uninstall\rocdesk"):
        if not subprocess.run(
            ["reg", "query", rf"HKCU\Software\{key}"], capture_output=True
        ).returncode:
            raise RuntimeError(f"The uninstaller left the key {key}.")
