"""The options of `latent-class`, and the counts that they ask for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from rocdesk.analyses.framework.analysis import Level, Seed
from rocdesk.analyses.no_gold_standard.latent_class.priors import UNIFORM, BeliefOptions, Prior
from rocdesk.analyses.shared.checks.priors import PriorOptions
from rocdesk.analyses.shared.rules.tables import RATES
from rocdesk.analyses.shared.sampling import ChainOptions
from rocdesk.analyses.shared.several_tests import ResultRoles, read_tests, rules_text
from rocdesk.arrays import Integers
from rocdesk.data.samples.panel import MOST_COMPARED
from rocdesk.data.samples.roles import require_one_role_each
from rocdesk.data.samples.two_groups import GROUP_NAMES, exclusion_text, value_text
from rocdesk.data.samples.verdicts import Verdicts
from rocdesk.data.table.table import Table, find_name
from rocdesk.errors import ChoiceNeeded, InputError
from rocdesk.models.latent.classes.design import Design
from rocdesk.options import option
from rocdesk.results.formats import counted

MOST_TESTS, FEWEST_SUBJECTS = 10, 10
_FOLD = "Dependence between tests"


@dataclass(frozen=True, kw_only=True)
class _Roles:
    marker: tuple[str, ...] = option(
        "columns", "Tests", f"The results of 2 to {MOST_TESTS} yes/no tests.", default=()
    )
    group: str | None = option(
        "column",
        "Populations",
        "Groups that differ in prevalence, while each test is as accurate in all of them.",
        optional=True,
        unset="one",
    )
    dependent: tuple[str, ...] = option(
        "columns",
        "Err together",
        "Two or more tests that tend to be wrong in the same subjects, as do tests of "
        "one principle.",
        default=(),
        among="marker",
        group=_FOLD,
    )
    dependence: str = option(
        "choice",
        "Its strength is",
        "Whether those tests are as closely related in the diseased as in the healthy.",
        default="common",
        choices={"common": "The same in both classes", "by-class": "Different in each class"},
        group=_FOLD,
    )


@dataclass(frozen=True, kw_only=True)
class Options(PriorOptions, ChainOptions, Seed, Level, BeliefOptions, ResultRoles, _Roles):
    """No column says who has the disease."""


@dataclass(frozen=True)
class Parameter:
    key: str
    label: str
    prior: Prior


@dataclass(frozen=True)
class Study:
    """`populations` has each one's label by its name, unless there is only one."""

    tests: Sequence[Verdicts]
    populations: Mapping[str, str]
    parameters: Sequence[Parameter]
    design: Design
    excluded: int

    @property
    def n(self) -> dict[str, int]:
        return {"subjects": int(self.design.counts.sum()), "excluded": self.excluded}

    def describe(self) -> str:
        where = f" in {len(self.populations)} populations" if self.populations else ""
        return (
            f"{counted(self.n['subjects'], 'subject')}{where}. {rules_text(self.tests)}"
            f"{exclusion_text('value', self.excluded)}"
        )


def _populations(table: Table, group: str, complete: Integers) -> tuple[Integers, dict[str, str]]:
    codes, names = table.categories(group)
    present = {names[code] for code in np.unique(codes[complete & (codes >= 0)])}
    if not 2 <= len(present) <= MOST_COMPARED:
        raise InputError(
            f"“{group}” has {counted(len(present), 'different value')} in the subjects with all "
            f"results, but there can be 2 to {MOST_COMPARED} populations (--group).",
            column=group,
        )
    places = {
        x: i
        for i, x in enumerate(x for x in table.column(group).ordered_categories() if x in present)
    }
    labels = {name: value_text(group, name) for name in places}
    return np.array([*(places.get(name, -1) for name in names), -1])[codes], labels


def _parameters(
    tests: Sequence[Verdicts], populations: Mapping[str, str], options: Options
) -> list[Parameter]:
    priors = options.priors("prevalence", [*populations] or ["all"])
    found = [
        Parameter(f"prevalence[{name}]", f"Prevalence, {label}", prior)
        for (name, label), prior in zip(populations.items(), priors, strict=False)
    ] or [Parameter("prevalence", "Prevalence", priors[0])]
    for rate in RATES:
        own = zip(tests, options.priors(rate, [each.name for each in tests]), strict=True)
        found += [
            Parameter(f"{rate}[{x.name}]", f"{rate.capitalize()} of {x.label}", p) for x, p in own
        ]
    if options.dependent and options.dependence == "common":
        found.append(Parameter("correlation", "Latent correlation", UNIFORM))
    elif options.dependent:
        for name in GROUP_NAMES[::-1]:
            found.append(
                Parameter(f"correlation[{name}]", f"Latent correlation in the {name}", UNIFORM)
            )
    return found


def prepare(table: Table, options: Options) -> Study:
    if not 2 <= len(names := list(dict.fromkeys(map(table.find, options.marker)))) <= MOST_TESTS:
        raise (ChoiceNeeded if len(names) < 2 else InputError)(
            f"Choose 2 to {MOST_TESTS} tests (--marker)."
        )
    tests = read_tests(table, options, names)
    results = np.array([each.codes for each in tests])
    complete, places = results.min(axis=0) >= 0, np.zeros(len(table), int)
    populations: dict[str, str] = {}
    if options.group:
        group = table.find(options.group)
        require_one_role_each([*(("a test", name) for name in names), ("the population", group)])
        places, populations = _populations(table, group, complete)
    if (complete := complete & (places >= 0)).sum() < FEWEST_SUBJECTS:
        raise InputError(
            f"Fewer than {FEWEST_SUBJECTS} subjects have results of all the tests (--marker)."
        )
    for test, own in zip(tests, results[:, complete], strict=True):
        if not np.ptp(own):
            raise InputError(
                f"“{test.name}” gives every subject the same result, so it cannot help to tell the "
                "classes apart. Leave it out (--marker)."
            )
    shape = (len(populations) or 1, *[2] * len(tests))
    cells = np.ravel_multi_index((places[complete], *results[:, complete]), shape)
    counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape[0], -1)
    dependent = {find_name("This analysis", names, name, "test") for name in options.dependent}
    if len(dependent) == 1:
        raise ChoiceNeeded("Choose at least two tests that err together (--dependent), or none.")
    parameters = _parameters(tests, populations, options)
    shapes, correlations = (
        np.array([x.prior.shapes for x in parameters]),
        len(parameters) - shape[0] - 2 * len(tests),
    )
    means = (shapes[:, 0] / shapes.sum(axis=1))[shape[0] :][: 2 * len(tests)]
    if means.sum() < len(tests):
        raise InputError(
            "By the priors (--likely-sensitivity, --likely-specificity), the tests are worse than "
            "tossing a coin. Check them, and which results are positive."
        )
    design = Design(counts, shapes, np.isin(names, [*dependent]), correlations)
    return Study(tests, populations, parameters, design, int((~complete).sum()))
