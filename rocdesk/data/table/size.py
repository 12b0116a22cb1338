"""The largest input that rocdesk takes."""

from rocdesk.errors import InputError

MOST_ROWS = 5_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 250_000_000
MOST_BYTES = 2**31
# Squares of larger values overflow.
LARGEST_VALUE = 1e150


def check_shape(name: str, rows: int, columns: int) -> None:
    for count, most, noun in (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
    ):
        if count > most:
            raise InputError(f"{name} has more than {most:,} {noun}, the most that rocdesk takes.")


def check_bytes(name: str, size: int, verb: str = "is") -> None:
    if size > MOST_BYTES:
        raise InputError(f"{name} {verb} more than 2 GB, the most that rocdesk reads.")
