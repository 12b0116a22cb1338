"""The commands and flags of the command line."""

import argparse
import re
from collections.abc import Sequence
from typing import Any, NoReturn

from rocdesk import __version__
from rocdesk.analyses.framework.settings import DESIGN, NAMES, SETTINGS, Page
from rocdesk.analyses.registry import ANALYSES
from rocdesk.cli import data_flags
from rocdesk.errors import InputError
from rocdesk.options import Option, declared
from rocdesk.paths import user_path


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See “{self.prog} --help”.")


class _Once(argparse.Action):
    """argparse would keep the last of two values and drop the first in silence."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        found: argparse.Namespace,
        value: object,
        flag: str | None = None,
    ) -> None:
        if getattr(found, self.dest) not in (None, value):
            parser.error(f"{flag} is given twice, but takes one value")
        setattr(found, self.dest, value)


def _plain(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def describe(option: Option) -> str:
    text = option.help
    if option.choices:
        text += f" {'Any' if option.repeats else 'One'} of: {', '.join(option.choices)}."
    if option.kind == "categories":
        text += " Repeat it for several."
    return text if option.default in (None, ()) else f"{text} Default: {_plain(option.default)}."


def _add_options(parser: argparse._ActionsContainer, options: Sequence[Option]) -> None:
    for option in options:
        parser.add_argument(
            option.flag,
            action="append" if option.repeats else _Once,
            help=describe(option).replace("%", "%%"),
        )


def _add_file(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=user_path, metavar="FILE", help="a data file or a project")
    _add_options(parser.add_argument_group("reading and preparing the data"), data_flags.FLAGS)


def _add_exports(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--report",
        action="append",
        default=[],
        type=user_path,
        metavar="OUT",
        help="write a report: OUT.pdf, OUT.docx, OUT.html or OUT.xlsx; repeats",
    )
    for flag, what in (("--manuscript", "the short paper"), ("--supplement", "its supplement")):
        parser.add_argument(
            flag,
            action="append",
            default=[],
            type=user_path,
            metavar="OUT",
            help=f"write {what}, of the whole project: OUT.docx, OUT.pdf or OUT.html; repeats",
        )
    parser.add_argument(
        "--subject-rows",
        action="store_true",
        help="let reports list single subjects' values, which they otherwise leave out",
    )
    parser.add_argument(
        "--draws-csv",
        action=_Once,
        type=user_path,
        metavar="OUT.csv",
        help="write the posterior draws",
    )


def _with_dashes_attached(argv: Sequence[str]) -> list[str]:
    """argparse would take a value such as "-99,-1" or "-,+,++" for a flag."""
    words: list[str] = []
    for word in argv:
        if words and re.fullmatch(r"--[\w-]+", words[-1]) and re.match(r"-[\d.,;]", word):
            words[-1] += f"={word}"
        else:
            words.append(word)
    return words


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="rocdesk", description="With no command, or a FILE, opens the window.")
    parser.add_argument("--version", action="version", version=f"rocdesk {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    listing = commands.add_parser("list", help="the analyses, or one's options")
    listing.add_argument("analysis", nargs="?", choices=ANALYSES)
    _add_file(commands.add_parser("show", help="the table as it was read, as plain CSV"))
    commands.add_parser("details", help="versions and the last fault, for a report of it")
    running = commands.add_parser("run", help="run an analysis")
    analyses = running.add_subparsers(dest="analysis", required=True)
    for analysis in ANALYSES.values():
        own = analyses.add_parser(analysis.name, help=analysis.method, allow_abbrev=False)
        if analysis.needs_data:
            _add_file(own)
        _add_options(own, [each for each in analysis.settings if not each.project_wide])
        _add_options(own.add_argument_group("for the whole project"), SETTINGS)
        _add_options(own.add_argument_group("for all analyses of these groups"), NAMES)
        own.add_argument("--json", action="store_true", help="print one JSON object")
        own.add_argument(
            "--save", type=user_path, metavar="OUT.rocdesk", help="save it as a project"
        )
        _add_exports(own)
    reporting = commands.add_parser("report", help="a project's stored results, not recomputed")
    reporting.add_argument("project", type=user_path, metavar="PROJECT.rocdesk")
    reporting.add_argument("--json", action="store_true", help="print a list of JSON objects")
    _add_exports(reporting)
    _add_options(reporting, declared(Page))
    found = parser.parse_args(_with_dashes_attached(argv))
    if str(getattr(found, "prevalence", "")).strip().casefold() == "sample":
        if DESIGN.parse(found.design) == "case-control":
            parser.error("--prevalence sample needs a cohort, not --design case-control")
        found.prevalence, found.design = None, "cohort"
    return found


def settings(arguments: argparse.Namespace, wanted: Sequence[Option] = SETTINGS) -> dict[str, Any]:
    """The project's settings that a command gives."""
    return {x.name: given for x in wanted if (given := getattr(arguments, x.name, None))}


def analysis_values(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that a `run` command gives its analysis."""
    return {
        option.name: option.parse(value) if option.kind == "categories" else value
        for option in ANALYSES[arguments.analysis].settings
        if not option.project_wide and (value := getattr(arguments, option.name)) is not None
    }
