"""Warnings and offers of `added-value` and `risk-score`."""

import numpy as np

from rocdesk.analyses.prediction.models.findings import Findings
from rocdesk.analyses.prediction.models.options import Options, Study
from rocdesk.data.samples.predictors.sample import Predictors
from rocdesk.results import vocabulary
from rocdesk.results.formats import counted, general
from rocdesk.results.tree import Note, Suggestion

_EVENTS_A_TERM, _FEW_TO_VALIDATE = 10, 20
# The upper tail is so many times the lower in a variable that is plainly skewed.
_SKEWED = 4


def _unlike(own: Predictors, other: Predictors) -> list[str]:
    """What suggests that the validation set is not what it seems."""
    if np.array_equal(own.values, other.values):
        return ["The validation set has the very values of the derivation set: it shows nothing."]
    return [
        f"Most values of {vocabulary.label(each.name)} in the validation set lie outside the range "
        f"of the derivation set, {general(seen.min())} to {general(seen.max())}. Check the units."
        for each, seen, new in zip(own.predictors, own.values, other.values, strict=True)
        if not seen.min() <= np.median(new) <= seen.max()
    ]


def warnings(study: Study, found: Findings) -> list[Note]:
    n, terms, texts = study.sets.derivation.n, found.models[-1].spreads.size, []
    if found.models[-1].firth:
        texts.append(
            "Some values of the variables occur only in cases, or only in controls (separation), "
            "so ordinary odds ratios would be infinite. The model has Firth's penalty, which "
            "keeps them finite. Their size is very uncertain."
        )
    fewer = min(("cases", "controls"), key=n.__getitem__)
    if n[fewer] < _EVENTS_A_TERM * terms:
        texts.append(
            f"The model has {counted(terms, 'term')} for {n[fewer]} {fewer}, fewer than "
            f"{_EVENTS_A_TERM} a term. Its odds ratios and risks will be too extreme, and its "
            "tests reject a little too often."
        )
    if other := study.sets.validation:
        fewer = min(("cases", "controls"), key=other.n.__getitem__)
        if other.n[fewer] < _FEW_TO_VALIDATE:
            texts.append(
                f"The validation set has only {other.n[fewer]} {fewer}, too few to show much."
            )
        texts += _unlike(study.sets.derivation, other)
    return list(map(Note, texts))


def offers(study: Study, options: Options) -> list[Note]:
    """They look at no outcome, so taking one up biases nothing."""
    own, skewed = study.sets.derivation, []
    for each, values in zip(own.predictors, own.values, strict=True):
        low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
        if (
            each.form == "linear"
            and values.min() > 0
            and high - middle > _SKEWED * (middle - low) > 0
        ):
            skewed.append(each.name)
    if not skewed or options.per:
        return []
    labels = ", ".join(map(vocabulary.label, skewed))
    text = f"Skewed, so that a few high values have much say: {labels}. Choose by shape, not by p."
    return [
        Note(text, Suggestion("Use logarithms", {"log": [*options.log, *skewed]}), is_offer=True)
    ]
