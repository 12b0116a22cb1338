"""Warnings of the `combination` analysis."""

from collections.abc import Mapping, Sequence

import numpy as np

from rocdesk.analyses.combination.text import NAMES
from rocdesk.arrays import Floats
from rocdesk.data.samples.panel import Panel
from rocdesk.data.text.lists import listed
from rocdesk.results import vocabulary
from rocdesk.results.formats import with_interval
from rocdesk.results.tree import Estimate, Note, Suggestion


def _collinear(names: Sequence[str], markers: Floats) -> list[str]:
    """Those that follow exactly from others. With as many markers as subjects, all would."""
    if len(markers) <= len(names) + 1:
        return []
    variances, axes = np.linalg.eigh(markers.T @ markers / len(markers))
    involved = np.square(axes[:, variances < 1e-10]).sum(axis=1) > 1e-6
    return [name for name, flag in zip(names, involved, strict=True) if flag]


def warnings(
    panel: Panel, values: Floats, apparent: Mapping[str, float], markers: Floats
) -> list[Note]:
    names, n = [each.label for each in panel.series], panel.n
    texts = []
    if panel.constant:
        constant = listed([vocabulary.label(name) for name in panel.constant])
        texts.append(f"Left out, for not varying in the rows used: {constant}.")
    centred = values - values.mean(axis=0)
    plain = centred / np.abs(centred).max(axis=0)
    if collinear := _collinear(names, plain) or _collinear(names, markers):
        texts.append(
            f"Some markers follow exactly from others ({listed(collinear)}). The accuracy is "
            "valid, but they share their weight, and no single weight means much."
        )
    if apparent["logistic"] == 1:
        texts.append(
            "The logistic score separates the subjects that it was fitted to perfectly, which is "
            "unlikely to last. Only the penalty keeps its weights finite: do not read them as log "
            "odds ratios."
        )
    fewer = min(("cases", "controls"), key=n.__getitem__)
    if len(names) > n[fewer]:
        texts.append(
            f"There are more markers ({len(names)}) than {fewer} ({n[fewer]}). The cross-validated "
            "accuracy allows for that, but the weights are very uncertain."
        )
    return [Note(text) for text in texts]


def better_score(score: str, estimates: Mapping[str, Estimate]) -> list[Note]:
    """Only where the intervals are apart, which picking the best of three cannot explain."""
    best = max(NAMES, key=lambda name: estimates[f"auc_{name}"].lower or 0)
    if (estimates[f"auc_{best}"].lower or 0) <= (estimates["auc"].upper or 1):
        return []
    text = (
        f"The {NAMES[best]} does far better than the {NAMES[score]}: its cross-validated AUC is "
        f"{with_interval(estimates[f'auc_{best}'])}."
    )
    return [Note(text, Suggestion("Make it the main score", {"score": best}))]
