"""Builds and checks the Windows installer on Debian, under Wine.

    wine.py                build it, and run the smoke check on it
    wine.py bundle         only build it
    wine.py smoke [NAMES]  only check it
    wine.py test [ARGS]    run the tests
    wine.py ARGS           run the Windows Python with these arguments

Everything that only Wine needs is here, and none of it goes into the installer.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

import windows
from product import PACKAGING, ROOT, check_sizes
from stranger import virtual_screen

BUILT = ROOT / "build" / "win32"
FOLDER = ROOT / "build" / "wine"
PYTHON, PREFIX = FOLDER / "python", FOLDER / "prefix"
PACKAGES, SYSTEM32 = PYTHON / "Lib" / "site-packages", PREFIX / "drive_c" / "windows" / "system32"
PINS = PACKAGING / "pins.txt"
# Later versions ask WMI about the system, which Wine 8 cannot answer.
_PYTHON_VERSION = "3.11"
# These two of Qt's needs are part of Windows 10, but missing from Wine 8. rocdesk has no use for
# either: they convert legacy encodings, and read the screen's colour profile.
_IDLE_LIBRARIES = {"icuuc": "Qt6Core.dll", "mscms": "plugins/platforms/qwindows.dll"}
_RANDOM_BYTES = """
int __stdcall SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *to, unsigned long size) {
    return SystemFunction036(to, size) & 1;
}
"""


def _call(*command: str | Path) -> None:
    if status := subprocess.call(command):
        sys.exit(status)


def _wine(*command: str | Path) -> None:
    """Wine's programs take a terminal for a console of their own, so they get pipes."""
    with subprocess.Popen(
        ["wine", *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=ROOT,
    ) as program:
        assert program.stdout
        relay = subprocess.Popen(["cat"], stdin=program.stdout)
    subprocess.run(["wineserver", "--kill"])  # its helpers hold the pipe open
    subprocess.run(["wineserver", "--wait"])
    relay.wait()
    if program.returncode:
        sys.exit(program.returncode)


def _as_windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def _gather_licences() -> None:
    """Into one file, as the Python of python.org has for itself and its libraries."""
    texts = []
    for record in sorted(PYTHON.glob("conda-meta/*.json")):
        folder = Path(json.loads(record.read_bytes())["extracted_package_dir"], "info", "licenses")
        files = filter(Path.is_file, sorted(folder.rglob("*")))
        texts += [f"{record.stem}\n\n".encode() + each.read_bytes() for each in files]
    (PYTHON / "LICENSE.txt").write_bytes(b"\n\n".join(texts))


def _install_python() -> None:
    if not shutil.which("micromamba"):
        sys.exit("The Windows Python comes from conda-forge. Install micromamba first.")
    source = ["--platform=win-64", "--override-channels", "--channel=conda-forge"]
    _call("micromamba", "create", "-qy", f"--prefix={PYTHON}", *source, f"python={_PYTHON_VERSION}")
    shutil.rmtree(PYTHON / "lib")  # pip, in Linux's layout; Wine would mistake the folder for Lib
    _gather_licences()
    wheels = ["--platform=win_amd64", f"--python-version={_PYTHON_VERSION}", "--only-binary=:all:"]
    pinned = ["--no-deps", f"--requirement={PINS}", f"--target={PACKAGES}", "--no-compile"]
    _call(sys.executable, "-m", "pip", "install", "-qq", *wheels, *pinned)
    (PACKAGES / "rocdesk.pth").write_text(_as_windows_path(ROOT))


def _stand_in(name: str, code: str) -> None:
    compiler = ["x86_64-w64-mingw32-gcc", "-shared", "-nostdlib", "-e0", "-xc", "-", "-ladvapi32"]
    subprocess.run([*compiler, "-o", SYSTEM32 / f"{name}.dll"], input=code, text=True, check=True)


def _imported(user: Path, library: str) -> list[str]:
    headers = subprocess.check_output(["objdump", "--private-headers", user], text=True)
    table = headers.partition(f"DLL Name: {library}.dll")[2].partition("\n\n")[0]
    return re.findall(r"^\s+[0-9a-f]+\s.*\s(\w+)$", table, re.MULTILINE)


def _share_file_type() -> None:
    """Windows looks up a file's type among the user's own too. Wine 8 needs links to them."""
    with (PREFIX / "system.reg").open("a") as registry:
        for key in (".rocdesk", "rocdesk.project"):
            target = rf"\Registry\User\S-1-5-21-0-0-0-1000\Software\Classes\{key}"
            value = target.encode("utf-16-le").hex(",")
            registry.write(rf"[Software\\Classes\\{key}]")
            registry.write(f'\n#link\n"SymbolicLinkValue"=hex(6):{value}\n\n')


def _set_font() -> None:
    """Wine's default is no real font, so Qt would take the first in the alphabet."""
    font = struct.pack("<5l8x64s", -12, 0, 0, 0, 400, "DejaVu Sans".encode("utf-16-le")).hex()
    key = r"HKCU\Control Panel\Desktop\WindowMetrics"
    for use in ("MessageFont", "MenuFont", "StatusFont"):
        _wine("reg", "add", key, "/v", use, "/t", "REG_BINARY", "/d", font, "/f")


def _prepare_windows() -> None:
    _wine("wineboot", "--init")
    _wine("winecfg", "-v", "win10")
    _set_font()
    _share_file_type()
    for library, user in _IDLE_LIBRARIES.items():
        names = _imported(PACKAGES / "PySide6" / user, library)
        _stand_in(library, "".join(f"__declspec(dllexport) int {x}() {{return 0;}}" for x in names))
    _stand_in("bcryptprimitives", _RANDOM_BYTES)  # for the libraries written in Rust
    # Wine's C runtime lacks some of NumPy's mathematics. Windows has its own, so none is bundled.
    (PYTHON / "ucrtbase.dll").replace(SYSTEM32 / "ucrtbase.dll")
    for forwarder in PYTHON.rglob("api-ms-win-*.dll"):
        forwarder.unlink()


def set_up() -> None:
    """Anew, whenever the pins or this file have changed."""
    os.environ.update(
        WINEPREFIX=str(PREFIX),
        WINEDEBUG="-all",
        WINEPATH=_as_windows_path(PYTHON / "Library" / "bin"),
        # No .NET or browser to download, and no debugger to wait in after a crash.
        WINEDLLOVERRIDES="ucrtbase,mscms=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=d",
        LC_ALL="C.UTF-8",
    )
    stamp, wanted = FOLDER / "set-up", PINS.read_bytes() + Path(__file__).read_bytes()
    if not (stamp.exists() and stamp.read_bytes() == wanted):
        print("Setting up Windows's Python under Wine.", flush=True)
        shutil.rmtree(FOLDER, ignore_errors=True)
        _install_python()
        _prepare_windows()
        stamp.write_bytes(wanted)


def _python(*arguments: str) -> None:
    _wine(PYTHON / "python.exe", "-u", *arguments)


def _bundle() -> None:
    """Debian's NSIS makes the installer, with 64 bits, since Wine alone runs no other."""
    _python("packaging/bundle.py", "--folder-only")
    check_sizes(windows.build(BUILT / "rocdesk", BUILT / "icons" / "rocdesk.ico", stub="amd64"))


def main() -> None:
    with virtual_screen() as screen:
        os.environ.update(screen)
        set_up()
        match sys.argv[1:]:
            case []:
                _bundle()
                _python("packaging/smoke.py")
            case ["bundle"]:
                _bundle()
            case ["smoke", *names]:
                _python("packaging/smoke.py", *names)
            case ["test", *arguments]:
                _python("-m", "pytest", "--numprocesses=auto", "--dist=loadfile", *arguments)
            case arguments:
                _python(*arguments)


if __name__ == "__main__":
    main()
