"""The subjects in whom a rule is derived, and any others in whom it is then validated."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from rocdesk.data.formula.conditions import verdicts
from rocdesk.data.samples.two_groups import GROUP_NAMES, Sample
from rocdesk.data.table.table import Table
from rocdesk.errors import InputError
from rocdesk.options import declared, option
from rocdesk.results.formats import counted

Drawn = TypeVar("Drawn", bound=Sample)


@dataclass(frozen=True, kw_only=True)
class ValidationRoles:
    validate_in: str | None = option(
        "condition",
        "Validate in rows",
        'The rows to hold out, such as set = "validation" or year >= 2020. The rule is derived in '
        "the others, and applied to these unchanged.",
        unset="none",
        group="Validation",
    )
    validate_with: str | None = option(
        "dataset",
        "Or in the data",
        "Other data with the same columns, to which the rule is applied unchanged: a dataset of "
        "the project or, on the command line, a file.",
        unset="none",
        optional=True,
        group="Validation",
    )


VALIDATE_IN, VALIDATE_WITH = declared(ValidationRoles)


@dataclass(frozen=True)
class Sets(Generic[Drawn]):
    """`source` says who is in the validation set. `others` counts subjects who are in neither set,
    or who come from other data.
    """

    derivation: Drawn
    validation: Drawn | None = None
    source: str = ""
    others: dict[str, int] = field(default_factory=dict)

    @property
    def n(self) -> dict[str, int]:
        if self.validation is None:
            return self.derivation.n
        total = Counter(self.derivation.n)
        total.update(self.validation.n)
        total.update(self.others)
        for name, sample in (("derivation", self.derivation), ("validation", self.validation)):
            total.update({f"{name}_{group}": sample.n[group] for group in GROUP_NAMES})
        return dict(total)

    def describe(self) -> str:
        if self.validation is None:
            return self.derivation.describe()
        return (
            f"Derivation set. {self.derivation.describe()} {self.source} "
            f"{self.validation.describe()}"
        )


def divided(table: Table, condition: str | None) -> tuple[Table, Table | None]:
    """The subjects for derivation and for validation."""
    if not condition:
        return table, table.companion
    held = verdicts(table, VALIDATE_IN, condition)
    for verdict, (who, purpose) in enumerate((("Every", "derivation"), ("No", "validation"))):
        if not (held == verdict).any():
            hint = " Both sets lie within the subset." if "outside_subset" in table.left_out else ""
            raise InputError(
                f"{who} subject has {condition} (--validate-in), so the {purpose} set is "
                f"empty.{hint}"
            )
    return table.subset(held == 0), table.subset(held == 1)


def _check_same_scales(first: Table, second: Table, names: list[str]) -> None:
    for name in names:
        own, other = first.whole_column(name), second.whole_column(second.find(name))
        if own.scores != other.scores and "ordered" in (own.kind, other.kind):
            raise InputError(
                f"“{name}” has other categories, or another order, than in {first.name}."
            )
        if own.unit and other.unit and own.unit != other.unit:
            raise InputError(f"“{name}” is in {other.unit}, but in {own.unit} in {first.name}.")


def sets(
    table: Table,
    roles: ValidationRoles,
    inputs: list[str],
    read: Callable[[Table], Drawn],
    read_like: Callable[[Table, Drawn], Drawn] | None = None,
) -> Sets[Drawn]:
    """`inputs` are the rule's columns. `read_like` reads the second set in the first's terms."""
    if roles.validate_in and roles.validate_with:
        raise InputError(
            "Validate either in some of these rows (--validate-in) or in other data "
            "(--validate-with), not both."
        )
    first, second = divided(table, roles.validate_in)
    derivation = read(first)
    if second is None:
        return Sets(derivation)
    try:
        _check_same_scales(first, second, list(map(first.find, inputs)))
        validation = read_like(second, derivation) if read_like else read(second)
    except InputError as error:
        flag = (VALIDATE_IN if roles.validate_in else VALIDATE_WITH).flag
        raise InputError(f"In the validation set ({flag}): {error}") from None
    if not roles.validate_in:
        remarks = [*second.remarks, *second.remarks_on(list(map(second.find, inputs)))]
        source = " ".join([f"The validation set was the dataset “{second.name}”.", *remarks])
        return Sets(derivation, validation, source, {"external": len(second)})
    source = f"The validation set had the subjects with {roles.validate_in}."
    if unplaced := len(table) - len(first) - len(second):
        source += f" A missing value left {counted(unplaced, 'subject')} in neither set."
    return Sets(derivation, validation, source, {"excluded": unplaced})
