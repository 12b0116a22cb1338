"""The disk image."""

import contextlib
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from product import BUILD, download
from rocdesk import __version__

APP, IMAGE = BUILD / "rocdesk.app", download("macos", ".dmg")
IDENTIFIER = "org.rocdesk.rocdesk"
PROPERTIES = {
    "CFBundleVersion": __version__,
    "LSMinimumSystemVersion": "14.0",  # that of the wheels of Qt, NumPy and SciPy
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "rocdesk project",
            "CFBundleTypeRole": "Editor",
            "CFBundleTypeIconFile": "rocdesk.icns",
            "LSHandlerRank": "Owner",
            "LSItemContentTypes": [f"{IDENTIFIER}.project"],
        }
    ],
    "UTExportedTypeDeclarations": [
        {
            "UTTypeIdentifier": f"{IDENTIFIER}.project",
            "UTTypeDescription": "rocdesk project",
            "UTTypeConformsTo": ["public.data", "public.content"],
            "UTTypeTagSpecification": {"public.filename-extension": ["rocdesk"]},
        }
    ],
}


def build() -> list[Path]:
    content = BUILD / "dmg"
    shutil.rmtree(content, ignore_errors=True)
    content.mkdir()
    subprocess.run(["ditto", APP, content / APP.name], check=True)
    (content / "Applications").symlink_to("/Applications")
    settings = ["-volname", "rocdesk", "-fs", "HFS+", "-format", "ULMO", "-ov"]
    subprocess.run(["hdiutil", "create", *settings, "-srcfolder", content, IMAGE], check=True)
    return [IMAGE]


@contextlib.contextmanager
def installed(folder: Path) -> Iterator[tuple[Path, Path]]:
    """The command line's and the window's executable, on the mounted image."""
    settings = ["-readonly", "-nobrowse", "-mountpoint", str(folder)]
    subprocess.run(["hdiutil", "attach", IMAGE, *settings], check=True)
    try:
        program = folder / APP.name / "Contents" / "MacOS" / "rocdesk"
        yield program, program
    finally:
        subprocess.run(["hdiutil", "detach", "-force", folder], check=True)
