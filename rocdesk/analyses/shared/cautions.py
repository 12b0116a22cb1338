"""Warnings that several analyses give: about the direction, separation and a poor fit."""

from collections.abc import Collection
from dataclasses import replace

from rocdesk.data.samples.panel import Series
from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.intervals.separation import FEWEST_MISCLASSIFIED
from rocdesk.models.ranks import empirical
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Estimate, Note, Suggestion

# With fewer subjects in a group, a result warns that it rests on few.
SMALL_GROUP = 15
FEW_OUT_OF_ORDER = (
    f"Where fewer than {FEWEST_MISCLASSIFIED} subjects' worth of the smallest group lay out of "
    f"order, "
    "the Bayesian bootstrap's limits would have been too narrow, and the empirical confidence "
    "limits "
    "took their place."
)
POOR_FIT = "The model's {0} was far from the empirical {0}, which indicates a poor fit."


def other_direction(sign: int) -> str:
    return "lower" if sign > 0 else "higher"


def reversal(sign: int) -> Suggestion:
    other = other_direction(sign)
    return Suggestion(
        f"{other.capitalize()} indicates {vocabulary.condition()}", {"direction": other}
    )


def is_reversed(sample: TwoGroups, margin: float = 0.0) -> bool:
    """By the ranks: one wild value can drag a model's AUC below one half."""
    return empirical.area_and_variance(empirical.segments(sample))[0] < 0.5 - margin


def direction(sample: TwoGroups, auc: Estimate) -> list[Note]:
    if (auc.estimate or 0) >= 0.5 or not is_reversed(sample):
        return []
    other = other_direction(sample.sign)
    text = (
        f"The AUC is below 0.5: cases tend to have {other} values of {sample.marker_label} than "
        f"controls. If {other} values are known to indicate {vocabulary.condition()}, change the "
        f"direction; the AUC then becomes {formats.proportion(1 - (auc.estimate or 0))}."
    )
    return [Note(text, reversal(sample.sign))]


def reversed_series(series: Series, opposite: Collection[str] | None) -> Note:
    """`opposite` are the markers now turned round; None if this one cannot be turned alone."""
    text = f"The area for {series.label} is below that of a useless test. Check its direction."
    if opposite is None:
        return Note(text)
    turned = {"opposite": sorted({*opposite} ^ {series.name})}
    return Note(text, replace(reversal(series.sample.sign), options=turned))


def separation(sample: TwoGroups, scored: bool = False) -> list[Note]:
    """If `scored`, a model's interval showed too little doubt and was replaced."""
    how = "do not" if sample.separated else "hardly"
    text = f"The groups {how} overlap in this sample, but may well do so in the population."
    if scored:
        text += (
            " This method cannot allow for that: the AUC is shown with Newcombe's score "
            "interval instead, and the curve's band is too narrow."
        )
    return [Note(text)] if sample.separated or scored else []


def misfit(auc: Estimate, sample: TwoGroups, curve: empirical.Segments, advice: Note) -> list[Note]:
    """If the ranks of the data contradict a model's area. Findings must then add `POOR_FIT`."""
    area, variance = empirical.area_and_variance(curve)
    error = max(variance**0.5, 0.5 * (auc.standard_error or 0))
    allowed = max(1.5 * error, 0.02)
    if sample.separated:
        score = empirical.area_estimate(curve, auc.level)
        allowed = max(allowed, (score.upper or 0) - (score.lower or 0))
    if abs((auc.estimate or 0) - area) <= allowed:
        return []
    text = (
        "This model fits the data poorly: its AUC is far from the empirical AUC of "
        f"{formats.proportion(area)}. {advice.text}"
    )
    return [replace(advice, text=text)]
