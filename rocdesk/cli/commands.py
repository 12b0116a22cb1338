"""What `list`, `show`, `run` and `report` do."""

import argparse
import contextlib
import io
import os
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from rocdesk import faults, warmup
from rocdesk.analyses.framework.analysis import Rehearsal
from rocdesk.analyses.framework.settings import NAMES
from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import data_flags, parser
from rocdesk.data.editing.export import write_csv
from rocdesk.data.editing.holdout import held_out
from rocdesk.data.samples.sets import VALIDATE_WITH
from rocdesk.data.subjects import outline
from rocdesk.data.table.strays import stray_text
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.paths import resolved, user_path
from rocdesk.project import updating
from rocdesk.project.entry import OUT_OF_DATE, Entry
from rocdesk.project.format import file
from rocdesk.project.history import History
from rocdesk.project.jobs import job_of
from rocdesk.project.model import Project, new_key
from rocdesk.project.saved_columns import out_of_date_text
from rocdesk.report.export import (
    FORMATS,
    MANUSCRIPT_FORMATS,
    check_destination,
    export_draws,
    export_manuscript,
    export_report,
    export_supplement,
)
from rocdesk.results.plain import as_json, as_text, for_terminal, json_content
from rocdesk.results.user_text import without_controls
from rocdesk.task import Progress


class _OutputFailed(Exception):
    """Standard output is closed, or its disk is full."""


def _discard(stream: TextIO) -> None:
    """What is still buffered would fail again, and loudly, when Python exits."""
    with contextlib.suppress(OSError), Path(os.devnull).open("w") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


@contextlib.contextmanager
def _printing() -> Iterator[None]:
    """Goes round all writing to standard output."""
    if sys.stdout is None:
        raise _OutputFailed("it is closed")
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        is_unread = isinstance(error, BrokenPipeError)
        why = "its reader has closed the pipe" if is_unread else error.strerror or str(error)
        raise _OutputFailed(why.lower()) from None


def _list(name: str | None) -> None:
    if name is None:
        lines = [f"{each.name:20}{each.question} {each.method}" for each in ANALYSES.values()]
    else:
        texts = [f"{each.flag:21} {parser.describe(each)}" for each in ANALYSES[name].settings]
        lines = [textwrap.fill(text, 96, subsequent_indent=" " * 22) for text in texts]
    with _printing():
        print("\n".join(lines))


def _tell(notes: Iterable[str]) -> None:
    try:
        for note in filter(None, notes):
            print(for_terminal(note), file=sys.stderr)
    except OSError:  # there is nowhere left to say so
        _discard(sys.stderr)


def _show(arguments: argparse.Namespace) -> None:
    project, key, _ = data_flags.opened(arguments)
    dataset = project.datasets[key]
    with _printing():
        if sys.stdout.isatty():
            write_csv(dataset, table := io.StringIO(), Progress())
            print(for_terminal(table.getvalue()), end="")
        else:
            write_csv(dataset, sys.stdout, Progress())
    _tell([*dataset.notes, *map(stray_text, dataset.columns)])
    if stale := project.stale_columns(key):
        _tell([out_of_date_text(stale)])


def _check_replaceable(path: Path) -> None:
    """--save replaces only a project that this version can read, and never other data."""
    if not file.is_project(path):
        raise InputError(f"The name given to --save must end in {file.SUFFIX}.")
    if path.is_file() and path.stat().st_size:
        _tell(file.load(path).notes)


def _check_exports(arguments: argparse.Namespace, source: Path | None) -> None:
    wanted = [(path, [*FORMATS.values()]) for path in arguments.report]
    papers = [*arguments.manuscript, *arguments.supplement]
    wanted += [(path, [*MANUSCRIPT_FORMATS.values()]) for path in papers]
    if len({resolved(path) for path, _ in wanted}) < len(wanted):
        raise InputError("Two exports have the same name. Give each its own.")
    if arguments.draws_csv:
        wanted.append((arguments.draws_csv, ["csv"]))
    for path, suffixes in wanted:
        check_destination(path, suffixes)
        if source and source.exists() and path.exists() and path.samefile(source):
            raise InputError(f"{path.name} holds the data. Give the export another name.")


def _export(arguments: argparse.Namespace, project: Project, key: str | None, name: str) -> None:
    for path in arguments.report:
        _tell([export_report(project, key, name, path, Progress(), arguments.subject_rows)])
    for path in arguments.manuscript:
        _tell([export_manuscript(project, path, Progress())])
    for path in arguments.supplement:
        _tell([export_supplement(project, path, Progress())])
    if arguments.draws_csv:
        export_draws(project, key, arguments.draws_csv, Progress())


def _load_kernels(rehearsal: Rehearsal) -> None:
    """A child compiles them: code fresh from the compiler rounds otherwise than code from disk."""
    if not warmup.is_compiled(rehearsal):
        if sys.stderr.isatty():
            _tell([warmup.WAIT_TEXT])
        warmup.compile_in_child(rehearsal)
    warmup.load(rehearsal)


def _with_columns_updated(project: Project, key: str, entry: Entry) -> Project:
    """With the saved columns that the entry needs brought up to date, as Run does in the window."""
    history = History(project)
    while stale := history.project.stale_columns_behind(entry):
        result = updating.result_for(history.project, key, stale[0], Progress(), _load_kernels)
        history.apply("Update column", history.project.with_column_updated(key, stale[0], result))
        _tell([f"{out_of_date_text(stale[:1])} It has been computed anew for this run."])
    return history.project


def _with_names_spelt(entry: Entry, table: Table) -> Entry:
    """Flags may spell a column in another letter case."""
    for name in entry.analysis.columns(entry.values):
        entry = entry.with_column_renamed(name, table.find(name))
    return entry


def _run(arguments: argparse.Namespace) -> int:
    analysis = ANALYSES[arguments.analysis]
    values = parser.analysis_values(arguments)
    if arguments.save:
        _check_replaceable(arguments.save)
    _check_exports(arguments, arguments.file if analysis.needs_data else None)
    if companion := values.get(VALIDATE_WITH.name):
        _check_exports(arguments, user_path(companion))
    project, key, stamp = Project(), None, None
    entry, entry_key = Entry(None, analysis, values), new_key()
    if analysis.needs_data:
        project, key, stamp = data_flags.opened(arguments)
        if VALIDATE_WITH.name in values:
            project, values[VALIDATE_WITH.name] = data_flags.with_companion(project, arguments)
        entry = _with_names_spelt(Entry(key, analysis, values), outline(project.datasets[key]))
        if arguments.holdout and not values.keys() & {"validate_in", "validate_with"}:
            dataset = project.datasets[key]
            if dataset.names[-1] not in analysis.columns(entry.values):  # as a subset may have it
                entry = entry.validated_in(held_out(dataset))
        project = _with_columns_updated(project, key, entry)
    settings, names = parser.settings(arguments), parser.settings(arguments, NAMES)
    project = project.with_entry(entry_key, entry)
    if settings or names:
        history = History(project)  # which puts other results out of date if the choice changes
        history.apply("Settings", project.with_settings(settings).with_group_names(entry, names))
        project = history.project
    entry = project.entries[entry_key]
    job = job_of(project, replace(entry, values={**entry.values, **names}))
    if job.rehearsal:
        _load_kernels(job.rehearsal)
    result = job.run()
    project = project.with_entry(entry_key, replace(entry, result=result, out_of_date=False))
    _tell(project.datasets[key].notes if key else ())
    try:
        if arguments.save:
            in_place = stamp and resolved(arguments.save) == resolved(arguments.file)
            file.save(project, arguments.save, expected=stamp if in_place else None)
        _export(arguments, project, entry_key, result.title)
    except InputError as error:
        _tell([f"rocdesk: {error}"])  # now, since the printing may fail too
        return 2
    finally:  # a failed save or export must not cost the result of a long run
        with _printing():
            print(as_json(json_content(result)) if arguments.json else as_text(result))
    return 0


def _report(arguments: argparse.Namespace) -> None:
    _check_exports(arguments, arguments.project)
    opened = file.load(arguments.project)
    project = opened.project.with_settings(parser.settings(arguments))
    _tell(opened.notes)
    _export(arguments, project, None, arguments.project.stem)
    objects, texts = [], []
    for entry in project.entries.values():
        if (result := entry.result) is None:
            _tell([f"Not run, and so left out: {entry.name}."])
            continue
        dataset = project.dataset_of(entry)
        name = None if dataset is None else dataset.name
        remarks = [OUT_OF_DATE.text] if entry.out_of_date else []
        if name:
            remarks.append(f"Data: {name}")
        texts.append(as_text(result, remarks))
        if entry.out_of_date:
            result = replace(result, warnings=[OUT_OF_DATE, *result.warnings])
        objects.append(json_content(result) | {"dataset": name, "out_of_date": entry.out_of_date})
    text = "\n\n\n".join(filter(None, [without_controls(project.notes), *texts]))
    with _printing():
        print(as_json(objects) if arguments.json else text)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    """argparse would pass over a failure to print --help or --version."""
    said = io.StringIO()
    try:
        with contextlib.redirect_stdout(said):
            return parser.parse(argv)
    finally:
        if text := said.getvalue():
            with _printing():
                sys.stdout.write(text)


def main(argv: Sequence[str]) -> int:
    try:
        arguments = _parse(argv)
        if arguments.command == "list":
            _list(arguments.analysis)
        elif arguments.command == "show":
            _show(arguments)
        elif arguments.command == "details":
            with _printing():
                print(faults.report())
        elif arguments.command == "report":
            _report(arguments)
        else:
            return _run(arguments)
    except InputError as error:
        _tell([f"rocdesk: {error}"])
        return 2
    except KeyboardInterrupt:
        return 130
    except _OutputFailed as why:
        _tell([f"rocdesk: Not all of the output could be written: {why}."])
        return 1
    except Exception as error:
        faults.remember(error)
        raise
    return 0
