"""For each goal of a study, the power or width that a number of cases gives."""

from collections.abc import Callable
from dataclasses import dataclass

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.analyses.sample_size.options import Options
from rocdesk.analyses.shared.sentences.empirical import SCORE
from rocdesk.arrays import Floats
from rocdesk.errors import InputError
from rocdesk.models.planning import power
from rocdesk.results import formats

_VARIANCE = "Obuchowski's approximation to the variance of an AUC (Obuchowski et al., 2004)"
_CAUTIOUS = (
    "The variance is Obuchowski's, which suits ratings and is cautious for a continuous marker "
    "with an AUC well above 0.5."
)


@dataclass(frozen=True)
class Plan:
    """Each of `outcomes` gives a power or a width from the number of cases; all must be met.

    `remark` is for the page. In a manuscript, `method` follows "The method was".
    """

    aim: str
    remark: str
    method: str
    outcomes: dict[str, Callable[[Floats], Floats]]

    @property
    def n(self) -> dict[str, int]:
        return {}

    def describe(self) -> str:
        return self.remark


def _must_exceed(options: Options, name: str, noun: str) -> None:
    expected, null = getattr(options, name), getattr(options, f"null_{name}")
    if expected <= null:
        raise InputError(
            f"The expected {noun} (--{name}), {expected:g}, must lie above the {noun} to beat "
            f"(--null-{name}), {null:g}. Raise the first or lower the second."
        )


def _tail(options: Options) -> float:
    return options.alpha / 2 if options.sides == "two" else options.alpha


def _test(options: Options) -> str:
    return f"in a {options.sides}-sided test at the {options.alpha:g} level"


def _rates(options: Options) -> str:
    rates = map(writeup.chosen_rate, (options.sensitivity, options.specificity))
    return "a sensitivity of {} and a specificity of {}".format(*rates)


def _auc(options: Options) -> Plan:
    _must_exceed(options, "auc", "AUC")
    auc, null = options.auc, options.null_auc
    return Plan(
        f"to show that an AUC of {auc:g} exceeds {null:g}, {_test(options)}",
        _CAUTIOUS,
        f"a normal test with {_VARIANCE}",
        {"AUC": lambda n: power.auc_power(auc, null, n, options.controls(n), _tail(options))},
    )


def _auc_width(options: Options) -> Plan:
    interval = f"{formats.percent(options.level)} confidence interval"
    return Plan(
        f"for the {interval} of an AUC of {options.auc:g}",
        "The width is that of the empirical analysis's interval at the expected AUC; a study's own "
        "may be wider. " + _CAUTIOUS,
        f"{SCORE} at the expected AUC, with its variance scaled up to {_VARIANCE} where that is "
        f"larger, as is {OWN} practice",
        {"AUC": lambda n: power.auc_width(options.auc, n, options.controls(n), options.level)},
    )


def _two_aucs(options: Options) -> Plan:
    auc, other, correlation = options.auc, options.null_auc, options.correlation
    if auc == other:
        raise InputError(
            f"The expected AUC (--auc) and the AUC to beat (--null-auc) are both {auc:g}. Give "
            "the two values that you expect."
        )

    def difference(n: Floats) -> Floats:
        return power.two_auc_power(auc, other, correlation, n, options.controls(n), _tail(options))

    return Plan(
        f"to tell an AUC of {auc:g} from one of {other:g}, with correlation {correlation:g}, "
        + _test(options),
        f"{_CAUTIOUS} If the tests are done on separate groups, each needs these numbers.",
        f"a normal test with {_VARIANCE}, and the lower AUC for both tests under the null "
        "hypothesis",
        {"Difference": difference},
    )


def _accuracy(options: Options) -> Plan:
    for name in ("sensitivity", "specificity"):
        _must_exceed(options, name, name)
    tail = _tail(options)

    def sensitivity(n: Floats) -> Floats:
        return power.proportion_power(options.sensitivity, options.null_sensitivity, n, tail)

    def specificity(n: Floats) -> Floats:
        return power.proportion_power(
            options.specificity, options.null_specificity, options.controls(n), tail
        )

    return Plan(
        f"to show both that {_rates(options)} exceed "
        f"{writeup.chosen_rate(options.null_sensitivity)} and "
        f"{writeup.chosen_rate(options.null_specificity)}, each {_test(options)}",
        "The tests are exact binomial ones. Their power is saw-toothed, so the size is that from "
        "which on it suffices.",
        "a pair of exact binomial tests",
        {
            "Both": lambda n: sensitivity(n) * specificity(n),
            "Sensitivity": sensitivity,
            "Specificity": specificity,
        },
    )


def _accuracy_width(options: Options) -> Plan:
    level, width = options.level, power.proportion_width
    return Plan(
        f"for the {formats.percent(level)} confidence intervals of {_rates(options)}",
        "The widths are those of Wilson's interval at the expected values.",
        f"based on {writeup.WILSON} at the expected values",
        {
            "Sensitivity": lambda n: width(options.sensitivity, n, level),
            "Specificity": lambda n: width(options.specificity, options.controls(n), level),
        },
    )


def _paired_rate(options: Options, name: str) -> Callable[[Floats], Floats]:
    first, second = getattr(options, name), getattr(options, f"null_{name}")
    if options.margin and first + options.margin <= second + 1e-12:
        raise InputError(
            f"The expected {name} (--{name}), {first:g}, falls short of {second:g} by the margin "
            "(--margin) or more, so non-inferiority cannot be shown."
        )
    if options.correlation > (most := power.most_correlation(first, second)):
        raise InputError(
            f"Tests with a {name} of {first:g} and {second:g} cannot have a correlation "
            f"(--correlation) above {int(100 * most) / 100:g}."
        )
    return lambda n: power.paired_power(
        (first, second),
        options.correlation,
        options.margin,
        n if name == "sensitivity" else options.controls(n),
        _tail(options),
    )


def _two_tests(options: Options) -> Plan:
    """With no margin, a rate that is expected to be equal is not tested."""
    rates = {
        x: (getattr(options, x), getattr(options, f"null_{x}"))
        for x in ("sensitivity", "specificity")
    }
    rates = {name: pair for name, pair in rates.items() if options.margin or pair[0] != pair[1]}
    if not rates:
        raise InputError("The two tests are expected to be alike. Give a margin (--margin).")
    outcomes = {name.capitalize(): _paired_rate(options, name) for name in rates}
    if len(outcomes) > 1:
        first, second = outcomes.values()
        outcomes = {"Both": lambda n: first(n) * second(n), **outcomes}
    told = " and ".join(
        "a {} of {} against {}".format(name, *map(writeup.chosen_rate, pair))
        for name, pair in rates.items()
    )
    shown = f"non-inferiority at a margin of {writeup.chosen_rate(options.margin)}"
    return Plan(
        f"to show {shown if options.margin else 'a difference'} with {told}, in the same subjects "
        f"and with correlation {options.correlation:g}, {_test(options)}",
        "Each subject has both tests.",
        "the score test of paired proportions (Nam, 1997)"
        if options.margin
        else "McNemar's test, by its normal approximation (Connor, 1987)",
        outcomes,
    )


PLANS = {
    "auc": _auc,
    "auc-width": _auc_width,
    "two-aucs": _two_aucs,
    "accuracy": _accuracy,
    "accuracy-width": _accuracy_width,
    "two-tests": _two_tests,
}
AUC_GOALS = ("auc", "auc-width", "two-aucs")
