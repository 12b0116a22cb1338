"""Runs the installed program as a new user would: no privileges, no Python, nothing cached."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import linux
import macos
import windows

SYSTEM = {"linux": linux, "darwin": macos, "win32": windows}[sys.platform]
_NOBODY = 65534
_IS_ROOT = sys.platform != "win32" and os.geteuid() == 0
_PATIENCE_SECONDS = 120
_TRACE = "compilation.json"


class Failure(Exception):
    pass


@contextlib.contextmanager
def _screen() -> Iterator[dict[str, str]]:
    """The settings that give a program a screen; on Linux, a virtual one of its own."""
    if sys.platform == "win32":
        import desktop

        with desktop.without_intruders():
            yield {}
    elif sys.platform == "darwin":
        yield {}
    else:
        with virtual_screen() as settings:
            yield settings


@contextlib.contextmanager
def virtual_screen() -> Iterator[dict[str, str]]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24"]
    with subprocess.Popen([*command, "-noreset"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield {"DISPLAY": f":{int(server.stdout.readline())}"}
        finally:
            server.terminate()


@dataclass(frozen=True)
class Stranger:
    command_line: Path
    window: Path
    scratch: Path
    screen: dict[str, str]

    def new_home(self) -> Path:
        return self.own(Path(tempfile.mkdtemp(prefix="Zoë's home ", dir=self.scratch)))

    @staticmethod
    def own(folder: Path) -> Path:
        if _IS_ROOT:
            shutil.chown(folder, _NOBODY, _NOBODY)
        return folder

    def start(
        self,
        home: Path,
        *arguments: str | Path,
        program: Path | None = None,
        language: str = "C.UTF-8",
    ) -> subprocess.Popen[str]:
        settings = {
            **{name: os.environ[name] for name in ("SYSTEMROOT", "WINDIR") if name in os.environ},
            **dict.fromkeys(("PATH", "HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
            **self.screen,
            "LANG": language,
            "ROCDESK_CACHE": str(home / "kernels"),
            "ROCDESK_STATE": str(home / "state"),
            "NUMBA_CHROME_TRACE": str(home / _TRACE),
        }
        how: dict[str, Any] = {}
        if sys.platform == "win32":  # a console of its own, which is not shown
            how = {"creationflags": subprocess.CREATE_NO_WINDOW}
        elif _IS_ROOT:
            how = {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        return subprocess.Popen(
            [program or self.command_line, *arguments],
            cwd=self.command_line.parent,
            env=settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            **how,
        )

    def outputs(
        self, home: Path, *arguments: str | Path, status: int = 0, **how: Any
    ) -> tuple[str, str]:
        """What it prints, and what it complains of. It fails on any other exit `status`."""
        with self.start(home, *arguments, **how) as process:
            try:
                printed, complaint = process.communicate(timeout=_PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                raise Failure(f"it had not ended after {_PATIENCE_SECONDS} s") from None
        if process.returncode != status:
            raise Failure(f"exit status {process.returncode}\n{complaint}")
        return printed, complaint

    def run(self, home: Path, *arguments: str | Path, **how: Any) -> str:
        """Its output. It fails on an error, a Python warning or any compilation."""
        printed, complaint = self.outputs(home, *arguments, **how)
        if "Warning: " in complaint or "Traceback" in complaint:
            raise Failure(complaint)
        trace = home / _TRACE
        if (home / "kernels").exists() or (trace.exists() and "run_pass" in trace.read_text()):
            compiled = sorted(path.stem for path in home.glob("kernels/*/*/*.nbi"))
            raise Failure(f"it compiled what no `rehearse` calls: {', '.join(compiled)}")
        return printed

    def use_window(self, home: Path, *project: Path) -> dict[str, tuple[float, float]]:
        """Wall and CPU seconds from the start until it is "ready", and to its first "result"."""
        start = time.time()
        self.run(home, "-m", "window_check", home, *project, program=self.window)
        times = json.loads((home / "times.json").read_text())
        return {step: (moment - start, cpu) for step, (moment, cpu) in times.items()}


@contextlib.contextmanager
def fresh_install() -> Iterator[Stranger]:
    """The program and the homes lie in a folder whose name fits no legacy code page."""
    with tempfile.TemporaryDirectory(prefix="Ζωή 李 ") as name:
        scratch = Path(name).resolve()
        scratch.chmod(0o755)
        (folder := scratch / "installed here").mkdir()
        with SYSTEM.installed(folder) as (command_line, window), _screen() as screen:
            yield Stranger(command_line, window, scratch, screen)
