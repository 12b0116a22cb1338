"""Installs what `bundle.py` built, and runs every analysis, reader and export through it."""

import argparse
import io
import json
import os
import re
import shutil
import sys
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
import pyreadstat
import rdata

import mishaps
from product import BUILD, ROOT
from rocdesk import manual
from rocdesk.analyses.registry import ANALYSES
from rocdesk.report import export
from rocdesk.report.figures import drawing
from stranger import Failure, Stranger, fresh_install

_SIGNATURES = {
    "pdf": rb"%PDF",
    "docx": rb"PK",
    "xlsx": rb"PK",
    "html": rb"(?i)<!doctype html",
    "svg": rb"<\?xml",
    "eps": rb"%!PS",
    "png": rb"\x89PNG",
    "tiff": rb"II\*",
    "csv": rb".+,.+\r?\n.+,",
}


def _write_prism(frame: pd.DataFrame, path: Path) -> None:
    columns = "".join(
        f"<YColumn><Title>{name}</Title><Subcolumn><d>{'</d><d>'.join(map(str, values))}</d>"
        "</Subcolumn></YColumn>"
        for name, values in frame.items()
    )
    path.write_text(f"<GraphPadPrismFile><Table>{columns}</Table></GraphPadPrismFile>")


def _write_jamovi(frame: pd.DataFrame, path: Path) -> None:
    codes, labels = pd.factorize(frame.status)
    fields = [{"name": "marker", "type": "number"}, {"name": "status", "type": "integer"}]
    facts = {"dataSet": {"rowCount": len(frame), "fields": fields}}
    values = frame.marker.to_numpy("<f8").tobytes() + codes.astype("<i4").tobytes()
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("metadata.json", json.dumps(facts))
        archive.writestr("xdata.json", json.dumps({"status": {"labels": list(enumerate(labels))}}))
        archive.writestr("data.bin", values)


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    "csv": partial(pd.DataFrame.to_csv, index=False, encoding="cp1252"),
    "xlsx": partial(pd.DataFrame.to_excel, index=False),
    "html": partial(pd.DataFrame.to_html, index=False),
    "pzfx": _write_prism,
    "omv": _write_jamovi,
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
    "rds": lambda frame, path: rdata.write_rds(path, frame),
}


def _expect_files(*paths: Path) -> None:
    for path in paths:
        if not re.match(_SIGNATURES[path.suffix[1:]], path.read_bytes()):
            raise Failure(f"{path.name} is not what its name says")


def _run_example(user: Stranger, home: Path, name: str, *more: str | Path) -> None:
    shutil.copytree(ROOT / "resources" / "examples", home / "resources" / "examples")
    command = manual.Topic(ANALYSES[name]).command
    arguments = [each.replace(str(ROOT), str(home)) for each in command]
    result = json.loads(user.run(home, *arguments, "--json", *more))
    if result["analysis"] != name or not result["summary"]:
        raise Failure(f"it gave {result}")


def check_analysis(name: str, user: Stranger, home: Path) -> None:
    reports = [home / f"report.{suffix}" for suffix in export.FORMATS.values()]
    paper = home / "manuscript.docx"
    _run_example(user, home, name, *(f"--report={x}" for x in reports), f"--manuscript={paper}")
    _expect_files(*reports, paper)


def check_reader(suffix: str, user: Stranger, home: Path) -> None:
    frame = pd.DataFrame({"marker": [1.5, 2.25, 4.0], "status": ["mild", "severe", "mild"]})
    _WRITERS[suffix](frame, path := home / f"data.{suffix}")
    shown = user.run(home, "show", path)
    if not pd.read_csv(io.StringIO(shown)).equals(frame):
        raise Failure(f"it read\n{shown}")


def check_window(user: Stranger, home: Path) -> None:
    project = home / "study.rocdesk"
    _run_example(user, home, "dpm", "--save", project, "--draws-csv", home / "draws.csv")
    user.use_window(home, project)
    shutil.copy(home / "window.png", BUILD)
    figures = [f"figure.{format}" for format in drawing.FORMATS]
    _expect_files(*(home / name for name in (*figures, "draws.csv", "data.csv", "data.xlsx")))


CHECKS: dict[str, Callable[[Stranger, Path], None]] = {
    "window": check_window,
    **{each.__name__.replace("_", "-"): each for each in mishaps.CHECKS},
    **{suffix: partial(check_reader, suffix) for suffix in _WRITERS},
    **{name: partial(check_analysis, name) for name in ANALYSES},
}


def passes(user: Stranger, name: str) -> bool:
    try:
        CHECKS[name](user, user.new_home())
    except (Failure, FileNotFoundError) as failure:
        print(f"FAILED {name}: {failure}", flush=True)
        return False
    print(f"ok     {name}", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"only these of: {', '.join(CHECKS)}")
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8")  # a failure quotes paths and output in any script
    names = parser.parse_args().names or CHECKS
    with fresh_install() as user, ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(partial(passes, user), names))
    if not all(outcomes):
        sys.exit(f"{outcomes.count(False)} of {len(outcomes)} checks failed.")


if __name__ == "__main__":
    main()
