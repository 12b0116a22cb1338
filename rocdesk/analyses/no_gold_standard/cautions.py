"""What a result without a gold standard rests on, and what speaks against it."""

from collections.abc import Mapping, Sequence

import numpy as np

from rocdesk.analyses.no_gold_standard.text import grounds, named
from rocdesk.analyses.shared import cautions
from rocdesk.data.samples.unverified import Unverified
from rocdesk.data.text.lists import series
from rocdesk.models.intervals.credible import limits
from rocdesk.models.latent.status import LatentFit
from rocdesk.results import formats, vocabulary
from rocdesk.results.tree import Estimate, Note

# Prior and data conflict where the posterior mean lies outside this much of the prior.
_CONFLICT = 0.99
# How wrong the priors on a reference test might well be, and the least effect worth telling.
_MISJUDGED, _NOTICEABLE = 0.03, 0.005
# The share of subjects at one end of the marker among whom somebody should be verified.
_UNSEEN = 1 / 3


def _amount(change: float, is_rate: bool = True) -> str:
    if is_rate and vocabulary.current().percent:
        return formats.counted(round(100 * abs(change)), "percentage point")
    return f"{abs(change):.2f}"


def _leaning(fit: LatentFit) -> str:
    """How the estimates follow the reference test's accuracy, by regression over the draws."""
    if fit.basis.verified or not fit.basis.reference:
        return ""
    draws = fit.run.traces.reshape(4, -1).T
    draws = draws - draws.mean(axis=0)
    auc, prevalence = _MISJUDGED * np.linalg.lstsq(draws[:, 2:], draws[:, :2])[0].sum(axis=0)
    moves = [
        f"the {name} would be about {_amount(change, name != 'AUC')} "
        + ("higher" if change > 0 else "lower")
        for name, change in (("AUC", auc), ("prevalence", prevalence))
        if abs(change) > _NOTICEABLE
    ]
    return (
        (
            "The estimates rest partly on the priors for the reference test: if its sensitivity "
            f"and specificity were each {_amount(_MISJUDGED)} higher, {series(moves)}."
        )
        if moves
        else ""
    )


def _unseen(sample: Unverified, fit: LatentFit) -> list[str]:
    if not sample.verified or not fit.basis.verified or fit.basis.reference:
        return []
    seen = sample.values[sample.verified.codes >= 0]
    return [
        f"None of the {count:,} subjects with {sample.marker_label} {side} "
        f"{vocabulary.with_unit(formats.exact(end), sample.marker)} was verified, so the share of "
        "cases among them is extrapolated from the classes' shapes."
        for side, end, count in (
            ("below", seen.min(), (sample.values < seen.min()).sum()),
            ("above", seen.max(), (sample.values > seen.max()).sum()),
        )
        if count > _UNSEEN * sample.size
    ]


def assumptions(sample: Unverified, fit: LatentFit) -> list[str]:
    """Sentences on what the data cannot check, for the page and for a manuscript alike."""
    shapes = (
        (
            f"The classes were identified only by {grounds(sample, fit.basis)}. The result holds "
            f"if {vocabulary.condition()} alone is behind that, and if the classes have no long "
            "tails hidden under each other. These data can check neither."
        )
        if not (fit.basis.verified or fit.basis.reference)
        else ""
    )
    return [text for text in (shapes, _leaning(fit), *_unseen(sample, fit)) if text]


def warnings(
    sample: Unverified, fit: LatentFit, watched: Mapping[str, Estimate], unmoved: Sequence[str]
) -> list[Note]:
    notes = []
    if main := [named(each.label) for each in list(watched.values())[:2] if each.label in unmoved]:
        text = (
            f"The data add little to the prior for {series(main)}. What is shown is "
            "largely the prior: do not report it as a finding of this study."
        )
        notes.append(Note(text))
    for each, prior in list(zip(watched.values(), fit.prior, strict=True))[1:]:
        low, high = limits(prior, _CONFLICT)
        if high - low < 0.9 and not low <= (each.estimate or 0) <= high:
            text = (
                f"The data contradict your prior on {named(each.label)}. The estimates are a "
                "compromise between the two; check the prior and the coding."
            )
            notes.append(Note(text))
    if (watched["auc"].upper or 1) < 0.5:
        other = cautions.other_direction(sample.sign)
        text = f"The AUC is below 0.5: cases tend to have {other} values of {sample.marker_label}."
        notes.append(Note(text, cautions.reversal(sample.sign)))
    return notes
