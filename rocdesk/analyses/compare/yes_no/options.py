"""The options of `compare-yes-no`, and the counts that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework.analysis import Level
from rocdesk.analyses.framework.settings import Intervals
from rocdesk.analyses.shared.rules.options import PrevalenceOptions
from rocdesk.analyses.shared.several_tests import ResultRoles, read_tests, rules_text
from rocdesk.data.samples.panel import Status
from rocdesk.data.samples.roles import require_one_role_each, role
from rocdesk.data.samples.two_groups import exclusion_text, value_text
from rocdesk.data.samples.verdicts import MISSING, Verdicts
from rocdesk.data.table.cells import Flags
from rocdesk.data.table.table import Table
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.yes_no.two_tests import TwoTests
from rocdesk.options import option
from rocdesk.results.formats import counted

_FOLD = "Non-inferiority"


@dataclass(frozen=True, kw_only=True)
class _Roles:
    marker: tuple[str, ...] = option(
        "columns", "Tests", "Two columns: the new test, and then the other.", default=()
    )
    status: str | None = role("status")
    positive: str | tuple[str, ...] | None = role("positive")
    negative: str | tuple[str, ...] | None = role("negative")
    group: str | None = option(
        "column",
        "Or groups",
        "With one column of results: the column that says which test each subject had.",
        optional=True,
        unset="none",
    )


@dataclass(frozen=True, kw_only=True)
class Options(Intervals, Level, PrevalenceOptions, ResultRoles, _Roles):
    margin: float | None = option(
        "number",
        "Margin",
        "By how much the first test's sensitivity and specificity may fall short, such as 0.05.",
        limits=(1e-4, 0.5),
        unset="none",
        group=_FOLD,
    )
    specificity_margin: float | None = option(
        "number",
        "For specificity",
        "The margin of specificity, if that is another.",
        limits=(1e-4, 0.5),
        unset="the same",
        group=_FOLD,
    )

    @property
    def margins(self) -> dict[str, float]:
        given = {"sensitivity": self.margin, "specificity": self.specificity_margin or self.margin}
        return {name: margin for name, margin in given.items() if margin}


@dataclass(frozen=True)
class Study:
    """Keys have the `names` of the tests or groups, and readers see their `labels`."""

    tests: Sequence[Verdicts]
    names: Sequence[str]
    labels: Sequence[str]
    status: Status
    found: TwoTests

    @property
    def n(self) -> dict[str, int]:
        return self.status.n(*map(int, self.found.counts.sum(axis=(1, 2))))

    def describe(self) -> str:
        n, subjects = self.n, "the same" if self.found.paired else "different"
        return (
            f"{self.status.describe(n['controls'], n['cases'])} {rules_text(self.tests)} The tests "
            f"were done in {subjects} subjects.{exclusion_text('value', n['excluded'])}"
        )


def _groups(table: Table, group: str, used: Sequence[str]) -> dict[str, Flags]:
    require_one_role_each(
        [*(("a test or the status", name) for name in used), ("the group", group)]
    )
    codes, names = table.categories(group)
    if len(names) != 2:
        raise InputError(
            f"“{group}” has {counted(len(names), 'different value')}, but two groups (--group) are "
            "compared. Pick another column, or a subset (--subset).",
            column=group,
        )
    return {x: codes == names.index(x) for x in table.column(group).ordered_categories()}


def prepare(table: Table, options: Options) -> Study:
    if len(options.marker) != (wanted := 1 if options.group else 2):
        raise (ChoiceNeeded if len(options.marker) < wanted else InputError)(
            "Choose two tests (--marker); or one, and the column that divides the subjects into "
            "two groups (--group)."
        )
    status = Status.read(table, options.status, options.positive, options.negative)
    tests = read_tests(table, options, options.marker, status.column)
    members = {each.name: each.codes != MISSING for each in tests}
    labels, counts = [each.label for each in tests], np.zeros((2, 2, 2))
    if options.group:
        group, tests = table.find(options.group), 2 * tests
        members = _groups(table, group, [tests[0].name, status.column])
        labels = [value_text(group, name) for name in members]
    if paired := bool((both := np.all(list(members.values()), axis=0)).any()):
        rows = np.concatenate(status.rows(both, "results of both tests"))
        np.add.at(counts, (status.codes[rows], *(each.codes[rows] for each in tests)), 1)
    else:
        for place, (name, own) in enumerate(members.items()):
            codes = tests[place].codes
            rows = np.concatenate(status.rows(own & (codes != MISSING), f"a result for “{name}”"))
            np.add.at(counts, (status.codes[rows], place, codes[rows]), 1)
    return Study(tests, list(members), labels, status, TwoTests(counts, paired))
