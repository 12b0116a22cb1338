"""The options of `agreement`, and the table of counts that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework.analysis import Level, Seed
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared.several_tests import ResultRoles, read_tests, rules_text
from rocdesk.arrays import Integers
from rocdesk.data.samples.two_groups import exclusion_text
from rocdesk.data.samples.verdicts import Verdicts
from rocdesk.data.table.column import Column
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import listed
from rocdesk.data.text.numbers import category_key, plain_number
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import option
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted

MOST_CATEGORIES = 12


@dataclass(frozen=True, kw_only=True)
class _Roles:
    marker: tuple[str, ...] = option(
        "columns",
        "Tests",
        "Two columns: the new test or reader, and then the comparator.",
        default=(),
    )
    scale: str = option(
        "choice",
        "Results are",
        "Automatic takes them for categories if both columns have more than two values.",
        default="auto",
        choices={"auto": "Automatic", "yes-no": "Positive or negative", "ratings": "Categories"},
    )


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, Seed, Level, ResultRoles, _Roles):
    """Neither test is taken to be right."""


@dataclass(frozen=True)
class Pairs:
    """`counts` has a row for each of the first's `categories`, and a column for the second's.

    Yes/no `tests` have the positive result first.
    """

    names: Sequence[str]
    categories: Sequence[str]
    counts: Integers
    excluded: int
    tests: Sequence[Verdicts] = ()
    is_ordered: bool = False

    @property
    def labels(self) -> list[str]:
        return list(map(vocabulary.label, self.names))

    @property
    def n(self) -> dict[str, int]:
        return {"subjects": int(self.counts.sum()), "excluded": self.excluded}

    def describe(self) -> str:
        order = (
            f"Categories{', in order' if self.is_ordered else ''}: {', '.join(self.categories)}."
        )
        return (
            f"{counted(self.n['subjects'], 'subject')}; the comparator is {self.labels[1]}. "
            f"{rules_text(self.tests) if self.tests else order}"
            f"{exclusion_text('result', self.excluded)}"
        )


def _categories(columns: Sequence[Column]) -> tuple[list[str], bool]:
    """Those of either column, and whether they have an order."""
    used = {category_key(x): x for column in columns for x in column.ordered_categories()}
    if len(used) > MOST_CATEGORIES:
        raise InputError(
            f"The tests have {len(used):,} different values ({listed(list(used.values()))}), and "
            f"kappa takes {MOST_CATEGORIES} at most. Give each marker its cut-off (--cutoff)."
        )
    orders = {tuple(map(category_key, x.levels)): x.levels for x in columns if x.kind == "ordered"}
    if orders:
        longest = max(orders, key=len)
        is_alike = all([*own] == [x for x in longest if x in own] for own in orders)
        if not (is_alike and used.keys() <= {*longest}):
            raise InputError(
                "The two columns have other categories, or another order. Give both the same.",
                column=columns[1].name,
            )
        return list(orders[longest]), True
    if None in map(plain_number, used.values()):
        return sorted(used.values(), key=str.casefold), False
    return sorted(used.values(), key=lambda name: plain_number(name) or 0), True


def _crossed(codes: Sequence[Integers], size: int) -> tuple[Integers, int]:
    """The counts, and how many subjects lack a result."""
    known = (codes[0] >= 0) & (codes[1] >= 0)
    if known.sum() < 2:
        raise InputError("Fewer than two subjects have results of both tests (--marker).")
    cells = np.bincount(size * codes[0][known] + codes[1][known], minlength=size * size)
    return cells.reshape(size, size), int((~known).sum())


def prepare(table: Table, options: Options) -> Pairs:
    if len(names := list(dict.fromkeys(map(table.find, options.marker)))) != 2:
        raise (ChoiceNeeded if len(names) < 2 else InputError)(
            "Choose two tests (--marker): the new one, and then the comparator."
        )
    read = [table.categories(name) for name in names]
    are_many = all(len(values) > 2 for _, values in read)
    is_yes_no = options.cutoff or options.test_positive or not are_many
    if options.scale == "yes-no" or (options.scale == "auto" and is_yes_no):
        tests = read_tests(table, options, names)
        counts, excluded = _crossed([each.codes for each in tests], 2)
        return Pairs(names, ["Positive", "Negative"], counts[::-1, ::-1], excluded, tests)
    categories, is_ordered = _categories([table.column(name) for name in names])
    if len(categories) < 2:
        raise InputError("Both tests give every subject the same result. Pick other columns.")
    keys = list(map(category_key, categories))
    places = [
        np.array([*map(keys.index, map(category_key, own)), -1])[codes] for codes, own in read
    ]
    return Pairs(names, categories, *_crossed(places, len(keys)), is_ordered=is_ordered)
