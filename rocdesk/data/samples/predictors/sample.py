"""Column roles to subjects with a status and a value of every predictor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.data.samples import splines
from rocdesk.data.samples.covariates import columns_option, read_covariate, require_few_categories
from rocdesk.data.samples.panel import Status
from rocdesk.data.samples.predictors.forms import Predictor, rounded, usual_step
from rocdesk.data.samples.roles import finite_numbers, require_one_role_each, role
from rocdesk.data.samples.two_groups import exclusion_text
from rocdesk.data.table.table import Table, find_name
from rocdesk.data.text.lists import listed
from rocdesk.errors import InputError
from rocdesk.options import Option, option
from rocdesk.results.formats import counted, exact

MOST_TERMS = 60
MOST_VALUES = 20_000_000
FEWEST_EVENTS_A_TERM = 2
_FOLD = "Form of the variables"
_STEP = Option("number", "The step of an odds ratio", "", limits=(1e-100, 1e100), name="per")


@dataclass(frozen=True, kw_only=True)
class PredictorRoles:
    status: str | None = role("status")
    positive: str | tuple[str, ...] | None = role("positive")
    negative: str | tuple[str, ...] | None = role("negative")
    log: tuple[str, ...] = columns_option(
        "By logarithm", "Skewed variables. Their odds ratios are per doubling.", _FOLD
    )
    spline: tuple[str, ...] = columns_option(
        "As a curve",
        "Variables whose effect need not be straight: restricted cubic splines.",
        _FOLD,
    )
    knots: int = option("integer", "Knots", "Of each curve.", default=3, limits=(3, 5), group=_FOLD)
    categorical: tuple[str, ...] = columns_option(
        "Numbers that are categories", "Variables whose numbers are codes, not amounts.", _FOLD
    )
    per: tuple[str, ...] = option(
        "texts",
        "Odds ratios per",
        "Such as “age=10; bmi=5”. If not given, the power of ten that fits between the quartiles.",
        default=(),
        group=_FOLD,
    )


@dataclass(frozen=True)
class Predictors:
    """`values` has a row for each predictor. The order of the subjects is not the file's."""

    predictors: Sequence[Predictor]
    values: Floats
    is_case: np.ndarray
    status: Status

    @property
    def n(self) -> dict[str, int]:
        return self.status.n(int((~self.is_case).sum()), int(self.is_case.sum()))

    def describe(self) -> str:
        n = self.n
        return self.status.describe(n["controls"], n["cases"]) + exclusion_text(
            "value", n["excluded"]
        )

    def terms(self, count: int | None = None, values: Floats | None = None) -> Floats:
        """Of the first `count` predictors, in these subjects or at other `values`."""
        pairs = zip(
            self.predictors[:count], self.values if values is None else values, strict=False
        )
        return np.vstack([predictor.terms(own) for predictor, own in pairs])


def _complete(status: Status, columns: Mapping[str, Floats]) -> Integers:
    kept = np.isnan([*columns.values()]).sum(axis=0) == 0
    rows = np.concatenate(status.rows(kept, f"values of {listed([*columns])}"))
    return rows[np.lexsort([*(each[rows] for each in columns.values()), status.codes[rows]])]


def _require_positive(table: Table, name: str, values: Floats, rows: Integers) -> None:
    if (wrong := np.sort(rows[values[rows] <= 0])).size:
        raise InputError(
            f"“{name}” has no logarithm (--log) in {table.place(wrong)}, where it is "
            f"{exact(values[wrong[0]])}. Use it as it is, or as a curve, or add a constant in a "
            "computed column."
        )


def _forms(table: Table, roles: PredictorRoles, names: Sequence[str]) -> dict[str, str]:
    forms: dict[str, str] = {}
    for flag in ("log", "spline", "categorical"):
        for name in map(table.find, getattr(roles, flag)):
            if name not in names:
                raise InputError(f"“{name}” is given a form (--{flag}), but is not in the model.")
            if forms.setdefault(name, flag) != flag:
                raise InputError(f"“{name}” is given two forms (--{flag}). Choose one.")
    return forms


def _steps(texts: Sequence[str], names: Sequence[str]) -> dict[str, float]:
    steps = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.rpartition("="))
        if not (name and value):
            raise InputError(f"Write “{text}” (--per) as a variable, =, and a step, as in age=10.")
        steps[find_name("The model (--per)", names, name, "variable")] = _STEP.parse(value)
    return steps


def _numeric(name: str, values: Floats, form: str, knots: int, step: float | None) -> Predictor:
    if form == "log":
        return Predictor(name, "log")
    if form != "spline":
        return Predictor(name, "linear", step=step or usual_step(values))
    places = splines.knots_of(values, knots)
    if places.size < knots or np.unique(values).size < knots:
        raise InputError(
            f"“{name}” has too few different values, or too many equal ones, for a curve "
            f"(--spline) with {knots} knots. Use it as it is, or as categories."
        )
    landmarks = rounded(np.quantile(values, [0.025, 0.25, 0.5, 0.75, 0.975]))
    return Predictor(name, "spline", knots=rounded(places), landmarks=landmarks)


def _check_terms(sample: Predictors) -> None:
    owners = [each.name for each in sample.predictors for _ in each.basis]
    size, n = len(owners), sample.n
    if size > MOST_TERMS or size * sample.is_case.size > MOST_VALUES:
        raise InputError(
            f"The model has {size:,} terms for {sample.is_case.size:,} subjects. It may have "
            f"{MOST_TERMS} terms, and {MOST_VALUES:,} values in all. Use fewer variables."
        )
    fewer = min(("cases", "controls"), key=n.__getitem__)
    if n[fewer] < FEWEST_EVENTS_A_TERM * size:
        raise InputError(
            f"The model has {counted(size, 'term')}, more than {n[fewer]} {fewer} allow: each term "
            f"needs at least {FEWEST_EVENTS_A_TERM}, and should have 10. Use fewer variables, "
            "categories or knots."
        )
    terms = sample.terms()
    terms -= terms.mean(axis=1, keepdims=True)
    terms /= np.abs(terms).max(axis=1, keepdims=True).clip(1e-300)
    left = np.abs(np.diagonal(np.linalg.qr(terms.T, "r")))
    if (aliased := np.flatnonzero(left <= 1e-4 * np.linalg.norm(terms, axis=1))).size:
        name = owners[aliased[0]]
        raise InputError(
            f"“{name}” follows from the variables before it, so its effect cannot be told apart. "
            "Remove one of them.",
            column=name,
        )


def predictors(table: Table, roles: PredictorRoles, uses: Sequence[tuple[str, str]]) -> Predictors:
    """`uses` pair each predictor's role, such as "a marker", with its column."""
    status = Status.read(table, roles.status, roles.positive, roles.negative)
    uses = [(use, table.find(name)) for use, name in uses]
    require_one_role_each([*uses, ("the status", status.column)])
    names = list(dict.fromkeys(name for _, name in uses))
    forms, steps = _forms(table, roles, names), _steps(roles.per, names)
    read = {
        name: (finite_numbers(table, name), [])
        if forms.get(name) in ("log", "spline") or name in steps
        else read_covariate(table, name, name in forms)
        for name in names
    }
    rows = _complete(status, {name: values for name, (values, _) in read.items()})
    found, columns = [], []
    for name, (values, levels) in read.items():
        present, places = np.unique(values[rows], return_inverse=True)
        if present.size == 1:
            raise InputError(f"“{name}” is the same in all the rows used. Remove it.", column=name)
        if name in steps and name in forms:
            raise InputError(
                f"Only a variable that is used as it is has a step (--per), not “{name}”."
            )
        if forms.get(name) == "log":
            _require_positive(table, name, values, rows)
        if levels:
            require_few_categories(name, present.size)
            found.append(Predictor(name, "category", [levels[int(x)] for x in present]))
        else:
            found.append(
                _numeric(name, values[rows], forms.get(name, ""), roles.knots, steps.get(name))
            )
        columns.append(places if levels else values[rows])
    sample = Predictors(found, np.array(columns, float), status.codes[rows] == 1, status)
    _check_terms(sample)
    return sample


def predictors_like(table: Table, roles: PredictorRoles, like: Predictors) -> Predictors:
    """Other subjects, in the terms of a model that has been derived."""
    status, columns = Status.read(table, roles.status, roles.positive, roles.negative), {}
    for each in like.predictors:
        name = table.find(each.name)
        columns[name] = table.categories(name)[0] if each.levels else finite_numbers(table, name)
        if each.levels:
            columns[name] = np.where(columns[name] < 0, np.nan, columns[name])
    rows, values = _complete(status, columns), []
    for each, name in zip(like.predictors, columns, strict=True):
        if each.form == "log":
            _require_positive(table, name, columns[name], rows)
        values.append(each.values_in(table.column(name))[rows])
        if (unseen := np.sort(rows[np.isnan(values[-1])])).size:
            codes, texts = table.categories(name)
            raise InputError(
                f"“{name}” is “{texts[codes[unseen[0]]]}” in {table.place(unseen)}. Nobody in the "
                "derivation set has that category, so the model has no weight for it. Merge it "
                "with another, or leave it out with a subset."
            )
    order = np.lexsort([*values, status.codes[rows]])
    return replace(
        like, values=np.array(values)[:, order], is_case=status.codes[rows] == 1, status=status
    )


def to_score(table: Table, wanted: Sequence[Predictor]) -> tuple[Integers, Floats] | None:
    """The rows of the grid that a model of them can score, even if left out, and their values."""
    if (everyone := table.to_score([each.name for each in wanted])) is None:
        return None
    values = np.array([each.values_in(everyone.column(each.name)) for each in wanted])
    kept = np.flatnonzero(~np.isnan(values).any(axis=0))
    return everyone.rows(kept), values[:, kept]
