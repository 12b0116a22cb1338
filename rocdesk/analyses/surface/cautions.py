"""Warnings of the `surface` analysis."""

import numpy as np

from rocdesk.analyses.shared import cautions
from rocdesk.analyses.surface import figures
from rocdesk.data.samples.classes import ThreeClasses
from rocdesk.models.three_classes import surface
from rocdesk.models.three_classes.fits import SurfaceFit
from rocdesk.models.three_classes.surface import PAIRS
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Note, Suggestion

_USE_EMPIRICAL = Suggestion("Use the empirical surface", {"method": "empirical"})


def order_warning(sample: ThreeClasses, shares: surface.Shares) -> list[Note]:
    """From the ranks alone. A pair must fall a useless test's standard error short of chance."""
    milder, worse = np.array([sample.sizes[:2], sample.sizes[1:]], float)
    errors = np.sqrt((milder + worse + 1) / (12 * milder * worse))
    wrong = np.flatnonzero(surface.areas(shares.below)[:2] < 0.5 - errors)
    other = cautions.other_direction(sample.sign)
    backwards = float(surface.volumes(shares.below[::-1]))
    if backwards > max(float(surface.volumes(shares.below)), surface.CHANCE) + 1e-9:
        text = (
            f"The more severe classes tend to have {other} values of {sample.marker_label}. If "
            f"{other} values are known to indicate {vocabulary.condition()}, change the direction; "
            f"the empirical volume then becomes {formats.proportion(backwards)}."
        )
        return [Note(text, cautions.reversal(sample.sign))]
    return [
        Note(
            f"The values of {sample.marker_label} tend to be {other} in {sample.labels[i + 1]} "
            f"than in {sample.labels[i]}, against the order that was given. Check the order of the "
            "classes."
        )
        for i in wrong
    ]


def warnings(sample: ThreeClasses, shares: surface.Shares, scored: bool) -> list[Note]:
    notes = order_warning(sample, shares)
    names = figures.pair_names(sample.labels)
    if apart := [names[i] for i in range(2) if sample.pair(*PAIRS[i]).separated]:
        text = f"Some classes do not overlap in this sample ({'; '.join(apart)}), but may well do "
        notes.append(Note(text + "so in the population."))
    if scored:
        text = (
            "Where classes do not overlap, this method leaves too little doubt, and Newcombe's "
            "score interval is shown instead."
        )
        notes.append(Note(text))
    return notes


def misfit(fit: SurfaceFit, sample: ThreeClasses, shares: surface.Shares) -> list[Note]:
    """If the ranks contradict a model's volume."""
    if not fit.modelled:
        return []
    ranked = surface.volume_estimate(shares, sample, fit.volume.level)
    allowed = max(0.375 * ((ranked.upper or 0) - (ranked.lower or 0)), 0.02)  # 1.5 errors
    text = (
        "This model fits the data poorly: its volume is far from the empirical volume of "
        f"{formats.proportion(ranked.estimate or 0)}."
    )
    far = abs((fit.volume.estimate or 0) - (ranked.estimate or 0)) > allowed
    return [Note(text, _USE_EMPIRICAL)] if far else []
