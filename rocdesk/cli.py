"""The command line. It never imports Qt."""

import argparse
import io
import sys
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from rocdesk import cli_data, cli_parser, warmup
from rocdesk.analyses.registry import ANALYSES
from rocdesk.data.export import write_csv
from rocdesk.data.strays import stray_text
from rocdesk.data.subjects import subjects
from rocdesk.errors import InputError
from rocdesk.project import file
from rocdesk.project.model import OUT_OF_DATE, Entry, Project, new_key
from rocdesk.report.export import FORMATS, check_destination, export_draws, export_report
from rocdesk.results.plain import as_json, as_text, for_terminal, json_content
from rocdesk.results.user_text import without_controls
from rocdesk.task import Progress


def _list(name: str | None) -> None:
    if name is None:
        for analysis in ANALYSES.values():
            print(f"{analysis.name:20}{analysis.question} {analysis.method}")
        return
    for option in ANALYSES[name].settings:
        line = f"{option.flag:21} {cli_parser.describe(option)}"
        print(textwrap.fill(line, 96, subsequent_indent=" " * 22))


def _tell(notes: Iterable[str]) -> None:
    for note in filter(None, notes):
        print(for_terminal(note), file=sys.stderr)


def _show(arguments: argparse.Namespace) -> None:
    project, key, _ = cli_data.opened(arguments)
    dataset = project.datasets[key]
    if sys.stdout.isatty():
        write_csv(dataset, table := io.StringIO(), Progress())
        print(for_terminal(table.getvalue()), end="")
    else:
        write_csv(dataset, sys.stdout, Progress())
    _tell([*dataset.notes, *map(stray_text, dataset.columns)])


def _check_replaceable(path: Path) -> None:
    """--save replaces only a project that this version can read, and never other data."""
    if not file.is_project(path):
        raise InputError(f"The name given to --save must end in {file.SUFFIX}.")
    if path.is_file() and path.stat().st_size:
        file.load(path)


def _check_exports(arguments: argparse.Namespace, source: Path | None) -> None:
    wanted = [(path, [*FORMATS.values()]) for path in arguments.report]
    for path, suffixes in wanted + [(arguments.draws_csv, ["csv"])] * bool(arguments.draws_csv):
        check_destination(path, suffixes)
        if source and source.exists() and path.exists() and path.samefile(source):
            raise InputError(f"{path.name} holds the data. Give the export another name.")


def _export(arguments: argparse.Namespace, project: Project, key: str | None, name: str) -> None:
    for path in arguments.report:
        _tell([export_report(project, key, name, path, Progress(), arguments.subject_rows)])
    if arguments.draws_csv:
        export_draws(project, key, arguments.draws_csv, Progress())


def _run(arguments: argparse.Namespace) -> None:
    analysis = ANALYSES[arguments.analysis]
    values = cli_parser.analysis_values(arguments)
    if arguments.save:
        _check_replaceable(arguments.save)
    _check_exports(arguments, arguments.file if analysis.needs_data else None)
    project, key, stamp, table = Project(), None, None, None
    if analysis.needs_data:
        project, key, stamp = cli_data.opened(arguments)
        table = subjects(project.datasets[key])
    job = analysis.job(table, values)
    if job.needs_kernels:
        if sys.stderr.isatty() and not warmup.is_compiled(analysis):
            print(warmup.WAIT_TEXT, file=sys.stderr)
        warmup.load(analysis)
    result = job.run()
    entry, entry_key = Entry(key, analysis, values, result), new_key()
    if table is not None:  # flags may spell a column in another letter case
        for name in analysis.columns(values):
            entry = entry.with_column_renamed(name, table.find(name))
    project = project.with_entry(entry_key, entry)
    _tell(project.datasets[key].notes if key else ())
    try:
        if arguments.save:
            in_place = stamp and arguments.save.resolve() == arguments.file.resolve()
            file.save(project, arguments.save, expected=stamp if in_place else None)
        _export(arguments, project, entry_key, result.title)
    finally:  # a failed save or export must not cost the result of a long run
        print(as_json(json_content(result)) if arguments.json else as_text(result))


def _report(arguments: argparse.Namespace) -> None:
    _check_exports(arguments, arguments.project)
    project = file.load(arguments.project).project
    _export(arguments, project, None, arguments.project.stem)
    objects, texts = [], []
    for entry in project.entries.values():
        if (result := entry.result) is None:
            _tell([f"Not run, and so left out: {' '.join(entry.label.split())}."])
            continue
        dataset = project.dataset_of(entry)
        name = None if dataset is None else dataset.name
        remarks = [OUT_OF_DATE.text] * entry.out_of_date + [f"Data: {name}"] * bool(name)
        texts.append(as_text(result, remarks))
        if entry.out_of_date:
            result = replace(result, warnings=[OUT_OF_DATE, *result.warnings])
        objects.append(json_content(result) | {"dataset": name, "out_of_date": entry.out_of_date})
    print(
        as_json(objects)
        if arguments.json
        else "\n\n\n".join(filter(None, [without_controls(project.notes), *texts]))
    )


def main(argv: Sequence[str]) -> int:
    try:
        arguments = cli_parser.parse(argv)
        if arguments.command == "list":
            _list(arguments.analysis)
        elif arguments.command == "show":
            _show(arguments)
        elif arguments.command == "report":
            _report(arguments)
        else:
            _run(arguments)
    except InputError as error:
        print(for_terminal(f"rocdesk: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 0
    return 0
