"""A damaged kernel cache, an output that cannot be written, and two saves at once."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from rocdesk.kernels.support import cache
from rocdesk.kernels.support.jit import kernel
from rocdesk.project.format import file
from rocdesk.project.model import Project
from rocdesk.task import Progress
from tests.project.test_file import analysed
from tests.support import ROOT


def _twice(x):
    return 2 * x


def _with_a_byte_flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.fixture
def cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_OWN", tmp_path)
    monkeypatch.setattr(cache, "_digest", lambda: "digest")
    return tmp_path / "digest" / __name__


def _loads(x):
    """How often a new dispatcher, which is all that a new process has, found its code on disk."""
    twice = kernel(_twice)
    assert twice(x) == 2 * x
    return len(twice.stats.cache_hits)


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("spoil", [lambda b: b"", lambda b: b[: len(b) // 2], _with_a_byte_flipped])
def test_a_damaged_kernel_is_compiled_again_once(cache_folder, pattern, spoil):
    assert [_loads(1.5), _loads(1.5)] == [0, 1]
    (path,) = cache_folder.glob(pattern)
    path.write_bytes(spoil(path.read_bytes()))
    assert [_loads(1.5), _loads(1.5)] == [0, 1]


def test_the_code_for_other_types_is_never_loaded(cache_folder):
    assert [_loads(1.5), _loads(3)] == [0, 0]
    for_floats, for_integers = sorted(cache_folder.glob("*.nbc"))
    for_floats.write_bytes(for_integers.read_bytes())
    assert _loads(1.5) == 0


def _rocdesk(arguments, output):
    command = [sys.executable, "main.py", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, stdout=output, stderr=subprocess.PIPE, text=True)
    return done.returncode, done.stderr.splitlines()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["list", "--version", "show", "run", "report"])
def test_a_full_disk_gives_one_line(command, tmp_path):
    data = tmp_path / "a.csv"
    data.write_text("x,s\n" + "".join(f"{i},{i % 2}\n" for i in range(3000)))
    rest = {
        "show": [data],
        "run": ["empirical", data, "--marker", "x", "--status", "s"],
        "report": [ROOT / "tests" / "fixtures" / "version-1.rocdesk"],
    }
    with Path("/dev/full").open("w") as full:
        outcome = _rocdesk([command, *rest.get(command, [])], full)
    message = "rocdesk: Not all of the output could be written: no space left on device."
    assert outcome == (1, [message])


@pytest.mark.skipif(os.name != "posix", reason="Windows words it otherwise")
def test_a_closed_pipe_gives_one_line():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        code, (line,) = _rocdesk(["list"], pipe)
    assert code == 1 and "closed the pipe" in line


@pytest.mark.skipif(os.name != "posix", reason="on Windows one save cannot stop another")
def test_the_loser_of_two_simultaneous_saves_is_told_so(tmp_path):
    path, project = tmp_path / "a.rocdesk", analysed("empirical")

    class OtherWindow(Progress):
        def report(self, fraction, text):
            file.save(Project(notes="the winner's"), path)

    with pytest.raises(file.ChangedOnDisk, match="another window or program was saving it"):
        file.save(project, path, OtherWindow())
    assert file.load(path).project.notes == "the winner's"
    assert list(tmp_path.iterdir()) == [path]
