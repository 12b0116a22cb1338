"""Keeps a bounded, evenly spaced share of a chain's draws."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np


class Draws(Protocol):
    """An array with a row for each draw, or a like container with a static method `joined`."""

    def __len__(self) -> int: ...

    def __getitem__(self, draws: slice, /) -> Any: ...


def joined(parts: Sequence[Any]) -> Any:
    """A new whole of the parts, which frees whatever they were cut from."""
    return np.concatenate(parts) if isinstance(parts[0], np.ndarray) else parts[0].joined(parts)


class Store:
    """Keeps every draw at first, and every second, fourth, ... once there are more than `most`."""

    def __init__(self, most: int) -> None:
        self.parts: list[Any] = []
        self._most, self._seen, self._stride = most, 0, 1

    def add(self, draws: Draws) -> None:
        if (first := -self._seen % self._stride) < len(draws):
            self.parts.append(joined([draws[first :: self._stride]]))
        self._seen += len(draws)
        while self._seen > self._most * self._stride:
            self._stride *= 2
            self.parts = [joined([joined(self.parts)[::2]])]
