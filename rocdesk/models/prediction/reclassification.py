"""How a larger model moves the subjects' risks: the NRI and the IDI (Pencina et al., 2008)."""

import numpy as np

from rocdesk.arrays import Floats, Integers
from rocdesk.models.core.outcomes import Outcomes, Statistic
from rocdesk.models.prediction import logistic


def _groups(scores: Floats, bounds: Floats) -> Integers:
    """A risk at a bound belongs to the group above it."""
    return np.searchsorted(logistic.log_odds(bounds), scores + 1e-12, side="right")


def _moves(scores: Floats, bounds: Floats) -> dict[str, tuple[Floats, int, int]]:
    """For each index: each subject's move, and how the cases' and the controls' means count."""
    groups = _groups(scores, bounds)
    moved = np.sign(groups[1] - groups[0])
    return {
        "nri": (moved, 1, -1),
        "nri_cases": (moved, 1, 0),
        "nri_controls": (moved, 0, -1),
        "nri_continuous": (np.sign((scores[1] - scores[0]).round(10)), 1, -1),
        "idi": (logistic.risks(scores[1]) - logistic.risks(scores[0]), 1, -1),
    }


def indices(scores: Floats, outcomes: Floats, bounds: Floats, counts: Floats) -> dict[str, Floats]:
    """For each resample. `scores` are by model, resample and subject."""
    cases, controls = (
        own / own.sum(axis=1, keepdims=True) for own in (counts * outcomes, counts * (1 - outcomes))
    )
    return {
        name: (moves * (a * cases + b * controls)).sum(axis=1)
        for name, (moves, a, b) in _moves(scores, bounds).items()
    }


def in_new_subjects(scores: Floats, outcomes: Outcomes, bounds: Floats) -> dict[str, Statistic]:
    found = {}
    for name, (moves, a, b) in _moves(scores, bounds).items():
        cases = outcomes.mean(a * moves, outcomes.happened)
        found[name] = cases - outcomes.mean(-b * moves, 1 - outcomes.happened)
    return found


def counts(scores: Floats, bounds: Floats) -> Integers:
    """With a row for each group under the first model, and a column under the second."""
    before, after = _groups(scores, bounds)
    size = bounds.size + 1
    return np.bincount(before * size + after, minlength=size * size).reshape(size, size)
