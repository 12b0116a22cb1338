"""What can be checked without building the bundle. `python run.py smoke` checks the rest."""

import functools
import os
import platform
import shutil
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from llvmlite import binding

from rocdesk.kernels.support import processors
from tests.support import ROOT

# From the x86-64 psABI's table of microarchitecture levels, in LLVM's spelling.
LEVEL_2 = "cx16 sahf popcnt sse3 sse4.1 sse4.2 crc32 ssse3"
LEVEL_3 = f"{LEVEL_2} avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
LEVEL_4 = f"{LEVEL_3} avx512f avx512bw avx512cd avx512dq avx512vl"


@pytest.fixture
def scripts(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "packaging")


def test_the_wheel_and_the_bundle_hold_the_same_data_and_the_wheel_all_code(tmp_path, scripts):
    import product

    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    code = [ROOT / "main.py", *ROOT.glob("rocdesk/**/*.py"), *ROOT.glob("ui/**/*.py")]
    data = {(folder / path.name).as_posix() for path, folder in product.data_files()}
    assert names == data | {path.relative_to(ROOT).as_posix() for path in code}
    assert {"resources/icons/rocdesk.svg", "resources/docs/manual/pictures/start.png"} <= data


@pytest.mark.parametrize(
    ("features", "targets"),
    [
        (LEVEL_4, ["x86-64-v4", "x86-64-v3"]),
        (LEVEL_3, ["x86-64-v3"]),
        (f"{LEVEL_3} avx512f avx512cd", ["x86-64-v3"]),
        (LEVEL_3.replace(" fma", ""), []),
        (f"{LEVEL_2} avx", []),
    ],
)
def test_a_processor_is_offered_only_code_that_it_can_run(features, targets, monkeypatch):
    present = {name: name in features.split() for name in LEVEL_4.split()}
    monkeypatch.setattr(platform, "machine", lambda: "AMD64")
    monkeypatch.setattr(binding, "get_host_cpu_features", lambda: present)
    assert processors.runnable_targets() == targets


@pytest.fixture
def toy_kernels(tmp_path):
    """A copy of the package whose only kernel, `twice`, calls a helper in another folder."""
    kernels = tmp_path / "rocdesk" / "kernels"
    shutil.copytree(ROOT / "rocdesk" / "kernels" / "support", kernels / "support")
    for package in (kernels, kernels.parent):
        (package / "__init__.py").touch()
    decorator = "from rocdesk.kernels.support.jit import kernel\n@kernel\n"
    (kernels / "support" / "factor.py").write_text(f"{decorator}def factor():\n    return 2")
    (kernels / "toy.py").write_text(
        f"from .support.factor import factor\n{decorator}def twice(x):\n    return factor() * x"
    )
    return kernels


def call_toy(folder, calls, first="pass", **settings):
    """What the calls print in a new process, then how often code was loaded and compiled."""
    report = f"print({calls}, len(twice.stats.cache_hits), len(twice.stats.cache_misses))"
    command = [
        sys.executable,
        "-B",
        "-c",
        f"{first}; from rocdesk.kernels.toy import twice; {report}",
    ]
    return subprocess.check_output(command, cwd=folder, env=os.environ | settings).split()


def test_a_kernel_is_compiled_again_when_a_helper_in_another_file_changes(tmp_path, toy_kernels):
    run = functools.partial(call_toy, tmp_path, "twice(1.5)", ROCDESK_CACHE=str(tmp_path / "own"))
    assert [run(), run()] == [[b"3.0", b"0", b"1"], [b"3.0", b"1", b"0"]]
    helper = toy_kernels / "support" / "factor.py"
    helper.write_text(helper.read_text().replace("return 2", "return 3"))
    assert run() == [b"4.5", b"0", b"1"]


@pytest.mark.skipif(not processors.runnable_targets(), reason="installers lack this processor")
def test_shipped_kernels_load_and_others_compile_though_nothing_can_be_written(
    tmp_path, toy_kernels
):
    run = functools.partial(call_toy, tmp_path)
    target = processors.runnable_targets()[-1]
    shipped = tmp_path / "compiled" / target
    run("twice(1.5)", **processors.numba_settings(target), ROCDESK_CACHE=str(shipped))
    files = sorted(shipped.rglob("*"))
    below_a_file = str(toy_kernels / "toy.py" / "cache")  # unwritable even for root
    assert run("twice(1.5), twice(2j)", ROCDESK_CACHE=below_a_file) == [b"3.0", b"4j", b"1", b"1"]
    assert sorted(shipped.rglob("*")) == files


def test_kernels_from_one_release_of_macos_load_on_another(tmp_path, toy_kernels):
    """Numba's key starts with LLVM's triple, which on a Mac ends in the kernel's release."""

    def loads_and_compilations(triple):
        first = (
            "from numba.core.codegen import CPUCodegen as c; own = c.magic_tuple; "
            f"c.magic_tuple = lambda self: ({triple!r}, *own(self)[1:])"
        )
        return call_toy(tmp_path, "twice(1.5)", first, ROCDESK_CACHE=str(tmp_path / "own"))[1:]

    assert loads_and_compilations("arm64-apple-darwin23.6.0") == [b"0", b"1"]
    assert loads_and_compilations("arm64-apple-darwin25.1.0") == [b"1", b"0"]
    assert loads_and_compilations("x86_64-apple-darwin25.1.0") == [b"0", b"1"]


@pytest.mark.skipif(not shutil.which("makensis"), reason="NSIS is not installed")
def test_the_windows_installer_compiles_without_a_warning(tmp_path, scripts):
    from PIL import Image

    import windows

    Image.new("RGBA", (32, 32)).save(tmp_path / "icon.ico")
    (tmp_path / "bundle" / "_internal").mkdir(parents=True)
    (tmp_path / "bundle" / "_internal" / "library").write_text("content")
    (setup,) = windows.build(tmp_path / "bundle", tmp_path / "icon.ico", tmp_path / "out.exe")
    assert b'level="asInvoker"' in setup.read_bytes()  # it asks for no administrator
