"""What is built, and where."""

import platform
import sys
import tomllib
from pathlib import Path

from rocdesk import __version__

PACKAGING = Path(__file__).resolve().parent
ROOT = PACKAGING.parent
BUILD, DIST = ROOT / "build" / sys.platform, ROOT / "dist"
COMPILED, ICONS, LICENCES = BUILD / "compiled", BUILD / "icons", BUILD / "licences"
BUNDLE = BUILD / "rocdesk"
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
DESCRIPTION = PYPROJECT["project"]["description"]
_MOST_BYTES = 150e6


def download(system: str, ending: str) -> Path:
    machine = platform.machine().lower().replace("amd64", "x86_64")
    return DIST / f"rocdesk-{__version__}-{system}-{machine}{ending}"


def check_sizes(downloads: list[Path]) -> None:
    for path in downloads:
        size = path.stat().st_size
        print(f"{path}: {size / 1e6:.0f} MB")
        if size > _MOST_BYTES:
            sys.exit(f"A download must stay under {_MOST_BYTES / 1e6:.0f} MB.")


def data_files() -> list[tuple[Path, Path]]:
    """What the wheel holds beside code: each file, and the folder that it goes to."""
    wheel = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    places = {name: name for name in wheel["only-include"]} | wheel.get("force-include", {})
    return [
        (path, (Path(target) / path.relative_to(ROOT / source)).parent)
        for source, target in places.items()
        for path in (ROOT / source, *sorted((ROOT / source).rglob("*")))
        if path.is_file() and path.suffix not in (".py", ".pyc")
    ]
