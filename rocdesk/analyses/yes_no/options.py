"""The options of `yes-no`, and the counts that they ask for."""

from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.analysis import Seed
from rocdesk.analyses.yes_no.counts import CountOptions, has_both_groups
from rocdesk.arrays import Integers
from rocdesk.data.samples.panel import Status
from rocdesk.data.samples.partly_verified.sample import VerificationRoles
from rocdesk.data.samples.roles import role
from rocdesk.data.samples.two_groups import exclusion_text
from rocdesk.data.samples.verdicts import MISSING, Verdicts, read_verdicts
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import series
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.options import option

_REMEDY = (
    "Name any that mean neither under “Indeterminate” (--indeterminate). For a graded result, use "
    "the analysis of cut-offs."
)


@dataclass(frozen=True, kw_only=True)
class Roles:
    marker: str | None = role("marker")
    test_positive: str | None = option(
        "category", "Positive result", "The test's value that points to disease.", source="marker"
    )
    indeterminate: str | tuple[str, ...] | None = option(
        "categories",
        "Indeterminate",
        "The test's values that are neither positive nor negative, if it has any.",
        source="marker",
        excludes="test_positive",
        optional=True,
    )
    status: str | None = role("status")
    positive: str | tuple[str, ...] | None = role("positive")
    negative: str | tuple[str, ...] | None = role("negative")


@dataclass(frozen=True, kw_only=True)
class Options(Seed, CountOptions, VerificationRoles, Roles):
    """Only the correction for verification has a use for the seed."""


@dataclass(frozen=True)
class Tested:
    test: Verdicts
    status: Status

    @property
    def counts(self) -> Integers:
        """By verdict, and then controls and cases."""
        known = (self.test.codes != MISSING) & (self.status.codes >= 0)
        cells = 2 * self.test.codes[known] + self.status.codes[known]
        return np.bincount(cells, minlength=6).reshape(3, 2)

    @property
    def n(self) -> dict[str, int]:
        return self.status.n(*self.counts.sum(axis=0).tolist())

    def describe(self) -> str:
        n = self.n
        groups = self.status.describe(n["controls"], n["cases"])
        return f"{groups} {self.test.describe()}{exclusion_text('value', n['excluded'])}"

    def design(self) -> str:
        """How the methods start."""
        unclear = series((f"“{each}”" for each in self.test.unclear), "or")
        return writeup.paragraph(
            writeup.coding(self.status),
            f"The test was positive when {self.test.rule}"
            + (f", and indeterminate with {unclear}." if unclear else "."),
        )


def verdicts(table: Table, options: Options) -> Verdicts:
    marker = table.find(options.marker or "")
    return read_verdicts(table, marker, options.test_positive, _REMEDY, options.indeterminate)


def prepare(table: Table, options: Options) -> Tested:
    if options.marker is None:
        raise ChoiceNeeded("Choose the column with the test's results (--marker).")
    status = Status.read(table, options.status, options.positive, options.negative)
    if (marker := table.find(options.marker)) == status.column:
        raise InputError(f"“{marker}” is both the marker and the status. Pick two columns.")
    test = verdicts(table, options)
    status.rows(test.codes != MISSING, f"a value of “{marker}”")
    if not has_both_groups((sample := Tested(test, status)).counts):
        raise InputError(f"In the cases or in the controls, “{marker}” is always indeterminate.")
    return sample
