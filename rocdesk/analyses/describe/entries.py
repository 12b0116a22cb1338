"""Each variable with its numbers: what the table, the plots and the paragraphs all read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.describe.options import Options
from rocdesk.data.samples.characteristics import Categorical, Characteristics, Continuous, Variable
from rocdesk.data.samples.two_groups import GROUP_NAMES
from rocdesk.models.descriptive import differences
from rocdesk.models.descriptive.differences import Test
from rocdesk.models.descriptive.summaries import Summary, summarise
from rocdesk.results import vocabulary
from rocdesk.results.tree import Estimate

# The table's columns, as the estimates' keys name them.
COLUMNS = ("all", *GROUP_NAMES)
_STATISTICS = {
    "median": "Median",
    "q1": "Lower quartile",
    "q3": "Upper quartile",
    "mean": "Mean",
    "sd": "SD",
}


@dataclass(frozen=True)
class Entry:
    """`known` and `missing` count subjects. Like `summaries`, they follow `COLUMNS`.

    Only a continuous variable has summaries. A comparison is None unless it was asked for and the
    data define it.
    """

    variable: Variable
    known: Sequence[int]
    missing: Sequence[int]
    summaries: Sequence[Summary]
    takes_mean: bool
    test: Test | None
    difference: float | None

    @property
    def label(self) -> str:
        return vocabulary.label(self.variable.name)

    @property
    def is_compared(self) -> bool:
        return self.test is not None or self.difference is not None

    def categories(self) -> Iterator[tuple[str, list[int]]]:
        """Each category with its counts, by `COLUMNS`."""
        if isinstance(self.variable, Categorical):
            counts = self.variable.counts.T.tolist()
            yield from zip(self.variable.levels, map(with_total, counts), strict=True)


def with_total(counts: Sequence[int]) -> list[int]:
    return [sum(counts), *counts]


def entry_of(variable: Variable, sample: Characteristics, options: Options) -> Entry:
    summaries, takes_mean, test, difference = [], False, None, None
    if isinstance(variable, Continuous):
        summaries = [summarise(x) for x in (np.concatenate(variable.groups), *variable.groups)]
        takes_mean = options.takes_mean(variable)
        if options.comparison == "standardised":
            difference = differences.standardised_means(*summaries[1:])
        elif options.comparison == "tests" and takes_mean:
            test = differences.welch(*summaries[1:])
        elif options.comparison == "tests":
            test = differences.mann_whitney(*variable.groups)
    elif options.comparison == "standardised":
        difference = differences.standardised_shares(variable.counts)
    elif options.comparison == "tests":
        test = differences.association(variable.counts)
    known = with_total(variable.sizes)
    missing = [size - own for size, own in zip(with_total(sample.sizes), known, strict=True)]
    return Entry(variable, known, missing, summaries, takes_mean, test, difference)


def estimates_of(entry: Entry, comparison: str) -> dict[str, Estimate]:
    name, label, found = entry.variable.name, entry.label, {}
    groups = ("All", *vocabulary.groups())
    for place, (column, group) in enumerate(zip(COLUMNS, groups, strict=True)):
        known = entry.known[place]
        found[f"n[{name},{column}]"] = Estimate(f"Number with {label} known: {group}", known)
        found[f"missing[{name},{column}]"] = Estimate(
            f"Number with {label} missing: {group}", entry.missing[place]
        )
        for statistic, words in _STATISTICS.items() if entry.summaries else ():
            value = getattr(entry.summaries[place], statistic)
            found[f"{statistic}[{name},{column}]"] = Estimate(
                f"{words} of {label}: {group}", None if math.isnan(value) else value
            )
        for level, counts in entry.categories():
            key, words = f"[{name}={level},{column}]", f"with {label} = {level}: {group}"
            percent = 100 * counts[place] / known if known else None
            found[f"count{key}"] = Estimate(f"Number {words}", counts[place])
            found[f"percent{key}"] = Estimate(f"Per cent {words}", percent)
    if comparison == "tests":
        p = entry.test.p_value if entry.test else None
        found[f"p_value[{name}]"] = Estimate(f"p for {label}", p, p_value=p)
    elif comparison == "standardised":
        found[f"standardised_difference[{name}]"] = Estimate(
            f"Standardised difference in {label}", entry.difference
        )
    return found


def unshown_of(entry: Entry) -> list[str]:
    """The keys of the estimates that the table does not print."""
    name, statistics = entry.variable.name, ["n"]
    if entry.summaries:
        statistics += ["median", "q1", "q3"] if entry.takes_mean else ["mean", "sd"]
    if not entry.missing[0]:
        statistics.append("missing")
    return [f"{statistic}[{name},{column}]" for statistic in statistics for column in COLUMNS]
