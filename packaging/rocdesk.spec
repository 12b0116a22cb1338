"""PyInstaller's recipe. `bundle.py` runs it, once the icons and the kernels are ready."""

import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules

sys.path.insert(0, SPECPATH)

import licences
import linux
import macos
import windows
from product import COMPILED, ICONS, LICENCES, PACKAGING, ROOT, data_files
from rocdesk import __version__

UNUSED_MODULES = [
    *("PySide6.QtNetwork", "PySide6.QtUiTools", "PySide6.QtDBus"),
    *("matplotlib.pyplot", "contourpy", "scipy.io", "scipy.signal"),
    *("numba.cuda", "numba.np.ufunc.omppool", "numba.np.ufunc.tbbpool", "numba.pycc"),
    *("lxml.objectify", "lxml.html.diff", "lxml.html._difflib", "lxml.isoschematron", "lxml.sax"),
    *("PIL._avif", "PIL._imagingcms", "PIL._webp"),
    *("curses", "pydoc_data", "readline", "sqlite3", "ssl", "tkinter"),
]
UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?(translations|plugins/(egldevice|generic|network|tls|wayland-graphics|xcbglint))"
    r"|q(gtk3|vnc|eglfs|linuxfb|minimal|vkkhr|pdf|tvirtualkeyboard|direct2d)[^/]*\.(so|dll|dylib)"
    r"|imageformats/(lib)?q(gif|icns|jpeg|tga|tiff|wbmp|webp)"
    r"|Qt6?(Network|EglF|Qml|Quick|Pdf|VirtualKeyboard)|opengl32sw|lxml/includes/"
    r"|mpl-data/(images|sample_data)"
)

analysis = Analysis(
    [str(PACKAGING / "launcher.py")],
    pathex=[str(ROOT), str(PACKAGING)],
    datas=[(str(source), str(to)) for source, to in [*data_files(), (COMPILED, "compiled")]],
    hiddenimports=[
        "window_check",
        "numba._devicearray",  # imported from C, and otherwise found only through numba.cuda
        *collect_submodules("rocdesk"),
        # Compiled kernels name the modules that they came from, and loading imports those.
        *collect_submodules("numba.np"),
        *collect_submodules("numba.cpython"),
        *collect_submodules("pyreadstat"),
    ],
    excludes=[*licences.foreign_modules(), *UNUSED_MODULES],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "PS", "SVG"]}},
    # The cache digests the kernels' source. python-docx finds templates by way of its folders.
    module_collection_mode={"rocdesk.kernels": "pyz+py", "docx": "pyz+py"},
)

files = [
    (name, source, kind)
    for name, source, kind in analysis.binaries + analysis.datas
    if not UNUSED_FILES.search(Path(name).as_posix())
]
carried = []
if sys.platform == "linux":
    files, carried = linux.without_desktop_libraries(files)
licences.collect(carried)
files += Tree(str(LICENCES), prefix="licences")
modules = PYZ(analysis.pure)


def executable(name, console):
    details = {}
    if sys.platform == "win32":
        details = {"icon": str(ICONS / "rocdesk.ico"), "version": windows.version_resource(name)}
    return EXE(
        modules, analysis.scripts, exclude_binaries=True, name=name, console=console, **details
    )


# A Windows program either has a console or has none, so the window gets an executable of its own.
executables = [executable("rocdesk", console=sys.platform != "darwin")]
if sys.platform == "win32":
    executables.append(executable(windows.WINDOW, console=False))
folder = COLLECT(*executables, files, name="rocdesk")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=macos.APP.name,
        icon=str(ICONS / "rocdesk.icns"),
        bundle_identifier=macos.IDENTIFIER,
        version=__version__,
        info_plist=macos.PROPERTIES,
    )
