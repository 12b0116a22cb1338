"""Several yes/no tests: columns of two values, or markers at their cut-offs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.shared.by_name import by_name
from rocdesk.analyses.shared.rules import wording
from rocdesk.analyses.shared.rules.fixed import fixed_cutoffs
from rocdesk.data.samples.panel import PanelRoles, marker_signs
from rocdesk.data.samples.roles import finite_numbers, role
from rocdesk.data.samples.two_groups import named_levels
from rocdesk.data.samples.verdicts import MISSING, Verdicts, read_verdicts
from rocdesk.data.table.table import Table
from rocdesk.data.text.lists import series
from rocdesk.options import option

FOLD = "Which results are positive"
_REMEDY = (
    "Give a marker its cut-off (--cutoff). Count an equivocal result on one side with a computed "
    "column, or make it a missing code. Correct any stray value."
)


@dataclass(frozen=True, kw_only=True)
class ResultRoles:
    test_positive: tuple[str, ...] = option(
        "texts",
        "Positive result",
        "The value that is positive, such as “reactive”, or for each test, as in “a=yes; b=2”. "
        "Plain codings such as 0/1 need none.",
        default=(),
        unset="as is plain",
        group=FOLD,
    )
    cutoff: tuple[str, ...] = option(
        "texts",
        "Fixed cut-offs",
        "They make yes/no tests of markers, as in “s100b=0.2; wfns=4”. A result that equals its "
        "cut-off is positive.",
        default=(),
        unset="none",
        group=FOLD,
    )
    direction: str = role("direction", group=FOLD)
    opposite: tuple[str, ...] = role("opposite", PanelRoles, group=FOLD)


def read_tests(
    table: Table, roles: ResultRoles, markers: Sequence[str], status: str = ""
) -> list[Verdicts]:
    signs, tests = marker_signs(table, roles, markers, status), []
    cutoffs = fixed_cutoffs(table, list(signs), roles.cutoff)
    positives = by_name(
        roles.test_positive, list(signs), "positive result (--test-positive)", "test"
    )
    for name, sign in signs.items():
        if name not in cutoffs:
            tests.append(read_verdicts(table, name, positives.get(name), _REMEDY))
            continue
        values, cutoff = finite_numbers(table, name), cutoffs[name]
        rule = wording.condition(name, sign, cutoff, cutoff, named_levels(table, name))
        codes = np.where(np.isnan(values), MISSING, sign * values >= sign * cutoff)
        tests.append(Verdicts(name, rule, codes))
    return tests


def rules_text(tests: Sequence[Verdicts]) -> str:
    return f"Positive: {'; '.join(dict.fromkeys(each.rule for each in tests))}."


def methods(tests: Sequence[Verdicts], excluded: int) -> str:
    rules = series(dict.fromkeys(each.rule for each in tests))
    return writeup.paragraph(f"Positive results were {rules}.", writeup.missing(excluded))
