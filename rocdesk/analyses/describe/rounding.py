"""A variable's summaries as text, no finer than its values were recorded."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from rocdesk.models.descriptive.summaries import Summary, recorded_decimals
from rocdesk.results import formats

# Beyond these, a number is written with an exponent.
_MOST_DECIMALS, _LARGEST = 8, 1e12
# A scale is coarse if an interquartile range spans fewer of its steps.
_COARSE_STEPS = 5


def _place(value: float, digits: int) -> int:
    """The decimals that give a positive number so many significant digits."""
    return digits - 1 - math.floor(math.log10(value) + 1e-9)


def _quartiles(summaries: Sequence[Summary]) -> list[float]:
    return [x for each in summaries if each.n for x in (each.q1, each.median, each.q3)]


def decimals(summaries: Sequence[Summary], recorded: int, takes_mean: bool) -> int:
    """The decimals of a whole row, for values that have `recorded` decimals.

    A median has those, and a mean one more. On a coarse scale, quartiles such as 2.5 and 1.25 are
    written in full. But no row has more than it takes to write its smallest spread as 50 to 500
    units of the last digit, and to give a positive variable's smallest summary two digits.
    """
    if takes_mean:
        spreads, places = [x.sd for x in summaries], [x.mean for x in summaries if x.n]
    else:
        spreads, places = [x.q3 - x.q1 for x in summaries], _quartiles(summaries)
    spread = min((each for each in spreads if each > 0), default=0.0)
    finest = recorded + int(takes_mean)
    if not takes_mean and spread < _COARSE_STEPS * 10.0**-recorded:
        finest = max(recorded, min(recorded_decimals(np.array(places)), recorded + 2))
    sizes = [abs(each) for each in places if each]
    if not spread:
        return min(finest, max(_place(min(sizes, default=1.0), 4), 0))
    needed = _place(2 * spread, 3)
    if sizes and min(places) >= 0:
        needed = max(needed, _place(min(sizes), 2))
    return min(finest, max(needed, 0))


def rounded(value: float, places: int) -> str:
    """A half goes away from zero, as by hand: medians often end in one."""
    if math.isnan(value):
        return formats.ABSENT
    if abs(value) >= _LARGEST or (places > _MOST_DECIMALS and abs(value) < 1e-4):
        return formats.significant(value)
    step = Decimal(1).scaleb(-min(places, _MOST_DECIMALS))
    return f"{Decimal(f'{value:.14g}').quantize(step, ROUND_HALF_UP):zf}"


def summary_text(summary: Summary, places: int, takes_mean: bool) -> str:
    if not summary.n:
        return formats.ABSENT
    if takes_mean:
        return f"{rounded(summary.mean, places)} ({rounded(summary.sd, places)})"
    median, q1, q3 = (rounded(x, places) for x in (summary.median, summary.q1, summary.q3))
    return f"{median} ({q1} to {q3})"
