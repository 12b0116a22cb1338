"""The Debian package and the portable archive. They are built on Debian or Ubuntu."""

import contextlib
import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from product import BUILD, BUNDLE, DESCRIPTION, PACKAGING, download
from rocdesk import __version__
from rocdesk.resources import ICON

DEB, ARCHIVE = download("linux", ".deb"), download("linux", ".tar.xz")
# Libraries that a desktop may lack, or have under another name. The rest must be the system's
# own, which match its drivers, fonts and keyboard tables.
_CARRIED = re.compile(
    r"lib(python|bz2|crypto|ffi|lzma|mpdec|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)
# These come with 75 MB of symbols. Stripping can break those that their makers patched.
_STRIPPED = re.compile(r"/(fontTools|kiwisolver|lib-dynload|libpython|llvmlite|pyreadstat|typst)")
# The filter suits machine code, which is most of the bundle.
_XZ = "xz -T0 --x86 --lzma2=preset=6,dict=32MiB"


def _output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, env={**os.environ, "LC_ALL": "C"})


def _packages(names: set[str]) -> list[str]:
    """The installed packages that hold these libraries."""
    if not names:
        return []
    architecture = f"{platform.machine()}-linux-gnu"
    lines = _output("dpkg", "--search", *(f"*/lib/{architecture}/{name}" for name in names))
    return sorted({line.split(":")[0] for line in lines.splitlines() if "diversion" not in line})


def without_desktop_libraries(
    files: list[tuple[str, str, str]],
) -> tuple[list[tuple[str, str, str]], list[str]]:
    """PyInstaller's files that stay, and the system's packages that some of them come from."""
    system = {
        name
        for name, source, kind in files
        if kind == "BINARY" and re.match(r"(/usr)?/lib(64)?/[^/]*-linux-gnu/[^/]*$", source)
    }
    carried = set(filter(_CARRIED.match, system))
    return [each for each in files if each[0] not in system - carried], _packages(carried)


def _libraries() -> list[Path]:
    return [path for path in BUNDLE.rglob("*") if ".so" in path.suffixes]


def _depends() -> list[str]:
    libraries = _libraries()
    headers = _output("objdump", "--private-headers", BUNDLE / "rocdesk", *libraries)
    needed = set(re.findall(r"NEEDED +(\S+)", headers)) - {path.name for path in libraries}
    glibc = max(map(int, re.findall(r" GLIBC_2\.(\d+)", headers)))
    return [f"libc6 (>= 2.{glibc})" if name == "libc6" else name for name in _packages(needed)]


def _build_package() -> None:
    root = BUILD / "deb"
    shutil.rmtree(root, ignore_errors=True)
    shutil.copytree(BUNDLE, root / "opt" / "rocdesk", symlinks=True, copy_function=os.link)
    for source, place in {
        PACKAGING / "rocdesk.desktop": "applications/rocdesk.desktop",
        PACKAGING / "rocdesk-mime.xml": "mime/packages/rocdesk.xml",
        ICON: "icons/hicolor/scalable/apps/rocdesk.svg",
    }.items():
        (root / "usr/share" / place).parent.mkdir(parents=True)
        shutil.copyfile(source, root / "usr/share" / place)
    for link, target in {
        "usr/bin/rocdesk": "/opt/rocdesk/rocdesk",
        "usr/share/doc/rocdesk/licences": "/opt/rocdesk/_internal/licences",
    }.items():
        (root / link).parent.mkdir(parents=True)
        (root / link).symlink_to(target)
    # The last three register the file type, the menu entry and the icon, by dpkg's triggers.
    depends = [*_depends(), "shared-mime-info", "desktop-file-utils", "hicolor-icon-theme"]
    fields = {
        "Package": "rocdesk",
        "Version": __version__,
        "Architecture": _output("dpkg", "--print-architecture").strip(),
        "Maintainer": "The rocdesk developers",
        "Installed-Size": _output("du", "-sk", root).split()[0],
        "Depends": ", ".join(depends),
        "Section": "science",
        "Priority": "optional",
        "Description": DESCRIPTION,
    }
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text("".join(f"{k}: {v}\n" for k, v in fields.items()))
    _output("chmod", "-R", "u=rwX,go=rX", root)
    _output("dpkg-deb", "--root-owner-group", "-Znone", "--build", root, DEB)
    # dpkg reads any xz stream, but cannot be asked to write one with a filter.
    data = BUILD / "data.tar"
    _output("ar", "x", f"--output={BUILD}", DEB, data.name)
    _output(*_XZ.split(), "--force", data)
    _output("ar", "d", DEB, data.name)
    _output("ar", "q", DEB, f"{data}.xz")


def build() -> list[Path]:
    heavy = [path for path in _libraries() if _STRIPPED.search(str(path.relative_to(BUNDLE)))]
    _output("strip", "--strip-unneeded", *heavy)
    _build_package()
    owner = ["--owner=0", "--group=0", "--sort=name"]
    _output("tar", *owner, f"-I{_XZ}", "-cf", ARCHIVE, "-C", BUNDLE.parent, "rocdesk")
    return [DEB, ARCHIVE]


@contextlib.contextmanager
def installed(folder: Path) -> Iterator[tuple[Path, Path]]:
    """The command line's and the window's executable, unpacked where nobody may write."""
    _output("tar", "-Ixz -T0", "-xf", ARCHIVE, "-C", folder)
    _output("chmod", "-R", "a-w", folder)
    try:
        yield folder / "rocdesk" / "rocdesk", folder / "rocdesk" / "rocdesk"
    finally:
        _output("chmod", "-R", "u+w", folder)
