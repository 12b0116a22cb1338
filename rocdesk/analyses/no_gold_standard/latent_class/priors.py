"""The beta priors of `latent-class`, in the user's terms or by their shapes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rocdesk.analyses.no_gold_standard.beliefs import belief
from rocdesk.analyses.shared.by_name import by_name
from rocdesk.analyses.shared.checks.priors import PRIORS_GROUP
from rocdesk.errors import InputError
from rocdesk.models.latent.beliefs import beta_shapes
from rocdesk.options import Option, option

_FOLD = "What you already know"


class Prior(NamedTuple):
    shapes: tuple[float, float]
    told: str

    def __str__(self) -> str:
        name = "Beta({:.4g}, {:.4g})".format(*self.shapes)
        return f"{name}, {self.told}" if self.told else name


UNIFORM, JEFFREYS = Prior((1.0, 1.0), "uniform"), Prior((0.5, 0.5), "Jeffreys's")


def _likely(name: str, example: str) -> Any:
    help = (
        "Your best guess before seeing these data: one for all, or each its own, as in "
        f"“{example}”."
    )
    return option("texts", f"Likely {name}", help, default=(), unset="no opinion", group=_FOLD)


def _bound(name: str) -> Any:
    help = (
        f"You are 95% sure that it does not lie beyond this value. Write it as the likely {name}."
    )
    label = f"{name.capitalize()} bound"
    return option("texts", label, help, default=(), unset="no opinion", group=_FOLD)


def _shapes(name: str, example: str) -> Any:
    help = (
        f"In place of a likely value: the two shapes of a beta prior, as in “{example}=4.4 13.3”."
    )
    label = f"Beta for {name}"
    return option("texts", label, help, default=(), unset="none", group=PRIORS_GROUP)


def _number(name: str, label: str, text: str | None, low: float, high: float) -> Any:
    return Option("number", label, "", limits=(low, high), name=name).parse(text)


def _typed_shapes(name: str, text: str) -> Prior:
    parts = text.replace(", ", " ").split() if " " in text else text.split(",")
    if len(parts) != 2:
        raise InputError(
            f"A beta prior (--{name}-beta) has two shapes, as in “4.4 13.3”, not “{text}”."
        )
    first, second = (_number(f"{name}_beta", "Each shape", x, 0.1, 1e7) for x in parts)
    return Prior((first, second), "")


@dataclass(frozen=True, kw_only=True)
class BeliefOptions:
    likely_sensitivity: tuple[str, ...] = _likely("sensitivity", "stool=0.25; serology=0.8")
    sensitivity_bound: tuple[str, ...] = _bound("sensitivity")
    likely_specificity: tuple[str, ...] = _likely("specificity", "stool=0.95; serology=0.7")
    specificity_bound: tuple[str, ...] = _bound("specificity")
    likely_prevalence: tuple[str, ...] = _likely("prevalence", "north=0.1; south=0.4")
    prevalence_bound: tuple[str, ...] = _bound("prevalence")
    sensitivity_beta: tuple[str, ...] = _shapes("sensitivity", "stool")
    specificity_beta: tuple[str, ...] = _shapes("specificity", "stool")
    prevalence_beta: tuple[str, ...] = _shapes("prevalence", "north")

    def priors(self, name: str, owners: Sequence[str]) -> list[Prior]:
        """Of the prevalence in each population, or of each test's sensitivity or specificity."""
        noun, vague = ("population", UNIFORM) if name == "prevalence" else ("test", JEFFREYS)
        modes, bounds, typed = (
            by_name(getattr(self, x), owners, f"value (--{x.replace('_', '-')})", noun)
            for x in (f"likely_{name}", f"{name}_bound", f"{name}_beta")
        )
        found = []
        for owner in owners:
            whose = f" of “{owner}”" if len(owners) > 1 else ""
            mode = _number(f"likely_{name}", f"Likely {name}", modes.get(owner), 0, 1)
            bound = _number(f"{name}_bound", "The bound", bounds.get(owner), 0.0001, 0.9999)
            if (believed := belief(name, mode, bound, whose)) and owner in typed:
                raise InputError(
                    f"The {name}{whose} has both a likely value and a beta prior (--{name}-beta). "
                    "Clear one."
                )
            if believed:
                found.append(Prior(beta_shapes(believed), str(believed)))
            else:
                found.append(_typed_shapes(name, typed[owner]) if owner in typed else vague)
        return found
