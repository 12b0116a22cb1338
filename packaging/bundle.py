"""Builds the one-folder bundle in build/, and from it this system's installers in dist/."""

import argparse
import os
import subprocess
import sys

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from product import BUILD, COMPILED, DIST, ICONS, PACKAGING, check_sizes
from rocdesk.kernels.support.processors import numba_settings, runnable_targets
from rocdesk.resources import ICON
from stranger import SYSTEM


def draw_icons() -> None:
    ICONS.mkdir(parents=True, exist_ok=True)
    image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ICON)).render(painter)
    image.save(str(ICONS / "rocdesk.png"))
    with Image.open(ICONS / "rocdesk.png") as picture:
        for format in ("ico", "icns"):
            picture.save(ICONS / f"rocdesk.{format}")


def compile_kernels() -> None:
    """For each class of processor that this one can stand in for: rehearsing runs the code."""
    if not (targets := runnable_targets()):
        sys.exit("This processor is too old to run the kernels that an installer carries.")
    print(f"Compiling the kernels for {' and '.join(targets)}.", flush=True)
    compilers = [
        subprocess.Popen(
            [sys.executable, PACKAGING / "precompile.py"],
            env=os.environ | numba_settings(target) | {"ROCDESK_CACHE": str(COMPILED / target)},
        )
        for target in targets
    ]
    if any([compiler.wait() for compiler in compilers]):  # noqa: C419 (all must end)
        sys.exit("The kernels did not compile.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder-only", action="store_true", help="build no installers")
    arguments = parser.parse_args()
    draw_icons()
    compile_kernels()
    freeze = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    places = ["--workpath", str(BUILD / "pyinstaller"), "--distpath", str(BUILD)]
    # The installer's own compression does twice as well on modules that are not compressed yet.
    settings = os.environ | {"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"}
    subprocess.run([*freeze, *places, PACKAGING / "rocdesk.spec"], env=settings, check=True)
    DIST.mkdir(exist_ok=True)
    if not arguments.folder_only:
        check_sizes(SYSTEM.build())


if __name__ == "__main__":
    main()
