"""Fewer of many values, so that figures stay quick and projects small."""

from collections.abc import Mapping

from rocdesk.arrays import Floats, evenly_spaced

MOST_DRAWS = 10_000


def stride(size: int, most: int) -> int:
    """The shortest step that takes at most `most` of `size` items."""
    return -(-size // most)


def kept_draws(draws: Mapping[str, Floats]) -> dict[str, Floats]:
    """Equally many of each."""
    most = min([MOST_DRAWS, *(each.size for each in draws.values())])
    return {key: each[evenly_spaced(each.size, most)].astype(float) for key, each in draws.items()}
