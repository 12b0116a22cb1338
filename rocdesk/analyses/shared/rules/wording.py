"""A cut-off in the user's units or categories, rounded only as far as keeps its meaning."""

import numpy as np

from rocdesk.data.samples.two_groups import Levels, TwoGroups
from rocdesk.models.decisions.rules import Rules, positives
from rocdesk.results import formats, vocabulary


def level_name(levels: Levels, sign: int, cutoff: float) -> str | None:
    """The first category of an ordered marker that is positive at this cut-off."""
    return next((name for name, value in levels[::sign] if sign * value >= sign * cutoff), None)


def cutoff_text(levels: Levels, sign: int, cutoff: float, looser: float) -> str:
    return level_name(levels, sign, cutoff) or formats.cutoff(cutoff, looser)


def looser_value(sample: TwoGroups, cutoff: float) -> float:
    """The nearest observed value on the healthy side of a cut-off."""
    nearest = -np.inf
    for values in sample.groups:
        negatives = values.size - int(positives(values, sample.sign, np.array([cutoff]))[0])
        if negatives:
            nearest = max(nearest, sample.sign * values[:: sample.sign][negatives - 1])
    return float(sample.sign * nearest)


def looser_of(rules: Rules, corner: int) -> float:
    """How far a corner's cut-off may be rounded: a model's must not pass a subject either."""
    looser, sign = float(rules.cutoffs[corner + 1]), rules.sample.sign
    if rules.draws:
        return sign * max(sign * looser, sign * looser_value(rules.sample, rules.cutoffs[corner]))
    return looser


def edge_text(sample: TwoGroups, cutoff: float) -> str:
    return cutoff_text(sample.levels, sample.sign, cutoff, looser_value(sample, cutoff))


def limits_text(sample: TwoGroups, lower: float, upper: float) -> str:
    """Those of a cut-off. An ordered marker's end at its lowest and highest category."""
    if not (levels := sample.levels):
        return formats.cutoff_limits(lower, upper)
    ends = np.clip([lower, upper], levels[0][1], levels[-1][1])
    return " to ".join(cutoff_text(levels, sample.sign, end, end) for end in ends)


def relation(sign: int, is_strict: bool = False) -> str:
    return ("><" if is_strict else "≥≤")[sign < 0]


def value_text(marker: str, levels: Levels, text: str) -> str:
    """A category goes without the marker's unit."""
    return text if levels else vocabulary.with_unit(text, marker)


def condition(marker: str, sign: int, cutoff: float, looser: float, levels: Levels = ()) -> str:
    """Such as "S100B ≥ 0.22 µg/L"."""
    if np.isinf(cutoff):
        return "nobody" if cutoff * sign > 0 else "everybody"
    value = value_text(marker, levels, cutoff_text(levels, sign, cutoff, looser))
    return f"{vocabulary.label(marker)} {relation(sign)} {value}"


def rule_text(marker: str, sign: int, cutoff: float, looser: float, levels: Levels = ()) -> str:
    text = condition(marker, sign, cutoff, looser, levels)
    return f"{text.capitalize()} is positive" if np.isinf(cutoff) else f"Positive if {text}"


def _rule_at(rules: Rules, corner: int) -> tuple[str, int, float, float, Levels]:
    sample = rules.sample
    cutoff = -sample.sign * np.inf if corner == rules.fpr.size - 1 else rules.cutoffs[corner]
    return sample.marker, sample.sign, cutoff, looser_of(rules, corner), sample.levels


def condition_at(rules: Rules, corner: int) -> str:
    return condition(*_rule_at(rules, corner))


def corner_text(rules: Rules, corner: int) -> str:
    return rule_text(*_rule_at(rules, corner))
