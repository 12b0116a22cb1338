"""The ways in which work ends early without being a fault of the program."""

import re


class InputError(Exception):
    """The data or options cannot be analysed. The message says why and what to do.

    It may name a command-line flag in brackets, as in "Seed (--seed)". `column` is the one whose
    values or settings are at fault, if there is one.
    """

    def __init__(self, message: str, *, column: str | None = None) -> None:
        super().__init__(message)
        self.column = column

    @property
    def advice(self) -> str:
        """The message for the window, without the flags."""
        return re.sub(r" \(--[a-z0-9-]+\)", "", str(self))


class ChoiceNeeded(InputError):
    """Nothing is wrong yet: the user still has to pick something."""


class ImportDoubt(InputError):
    """The file may well be readable under other import options, such as another of `sheets`."""

    def __init__(self, message: str, sheets: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.sheets = sheets


class Cancelled(Exception):
    """The user stopped the work."""
