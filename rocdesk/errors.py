"""The ways in which work ends early without being a fault of the program."""

import re

_FLAG = re.compile(r"--([a-z0-9-]+)")
_IN_BRACKETS = re.compile(r" \(--[a-z0-9-]+(?:, --[a-z0-9-]+)*\)")


class InputError(Exception):
    """The data or options cannot be analysed. The message says why and what to do.

    It may name a command-line flag in brackets, as in "Seed (--seed)". `column` is the one whose
    values or settings are at fault, if there is one. `likely` is what the user probably meant to
    give the option.
    """

    likely = ""

    def __init__(self, message: str, *, column: str | None = None) -> None:
        super().__init__(message)
        self.column = column

    @property
    def advice(self) -> str:
        """The message for the window, without the flags."""
        return _IN_BRACKETS.sub("", str(self))

    @property
    def options(self) -> list[str]:
        """The names of those whose flags it gives."""
        return [flag.replace("-", "_") for flag in _FLAG.findall(str(self))]


class ChoiceNeeded(InputError):
    """Nothing is wrong yet: the user still has to pick something."""


class ImportDoubt(InputError):
    """The file may well be readable under other import options, such as another of `sheets`."""

    def __init__(self, message: str, sheets: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.sheets = sheets


class Cancelled(Exception):
    """The user stopped the work."""
