"""Keeps a posterior from showing certainty where groups merely fail to overlap in the sample."""

from collections.abc import Iterable
from dataclasses import replace

from rocdesk.data.samples.two_groups import TwoGroups
from rocdesk.models.intervals import scaled_score
from rocdesk.models.intervals.scaled_score import Design
from rocdesk.results.tree import Estimate

FEWEST_MISCLASSIFIED = 5


def few_misclassified(wrong_shares: Iterable[float], sizes: Iterable[int]) -> bool:
    """Whether the Bayesian bootstrap's intervals are too narrow.

    Its draws only reweight the subjects, so all of its doubt comes from those on the wrong side.
    """
    counts = (round(share * size) for share, size in zip(wrong_shares, sizes, strict=True))
    return min(counts) < FEWEST_MISCLASSIFIED


def few_out_of_order(area: Estimate, sizes: Iterable[int]) -> bool:
    """The same for an area or a volume, which is a share of the smallest group."""
    share = area.estimate or 0
    return few_misclassified([min(share, 1 - share)], [min(sizes)])


def is_certain(lower: float, upper: float, subjects: int) -> bool:
    """Whether limits are closer together than a tenth of one subject's share."""
    return upper - lower < 0.1 / subjects


def without_false_certainty(area: Estimate, pair: TwoGroups, separated: bool = False) -> Estimate:
    """An area or volume from draws, with Newcombe's score limits for the sizes of `pair` if they
    are wider, and its own show certainty, or both lie at 0 or 1, or its groups are `separated`.
    """
    if area.interval == "confidence" and area.method != "expanded-percentile":  # it stands in
        return area
    sizes, lower, upper = (pair.controls.size, pair.cases.size), area.lower or 0, area.upper or 0
    at_an_end = min(upper, 1 - lower) <= 0.001
    if not (separated or at_an_end or is_certain(lower, upper, min(sizes))):
        return area
    value = round(area.estimate or 0, 0 if at_an_end else 13)
    score = scaled_score.estimate(value, 0.0, Design(*sizes), area.level)
    if (score.upper or 0) - (score.lower or 0) <= upper - lower:
        return area
    return replace(
        area, lower=score.lower, upper=score.upper, interval="confidence", method="newcombe"
    )
