"""The fit, words and counts that every corrected result has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from rocdesk.analyses.framework import writeup
from rocdesk.analyses.framework.interval_methods import OWN
from rocdesk.data.samples.partly_verified.predictors import MOST_STEPS
from rocdesk.data.samples.partly_verified.sample import PartlyVerified
from rocdesk.data.text.lists import series
from rocdesk.models.ranks.resampling import REPLICATES
from rocdesk.models.verification.accuracy import Corrected, correct
from rocdesk.models.verification.masses import Cells
from rocdesk.results import vocabulary
from rocdesk.results.figures import Figure
from rocdesk.results.tree import Block, Branch, Note, Result
from rocdesk.task import Progress

CORRECTED, UNCORRECTED = "Corrected", "Verified only"
NOTE = (
    "The corrected estimates are for all who were tested. Those from the verified alone are for "
    "comparison, and are biased if the test decided who was verified."
)
_ESTIMATORS = {
    "doubly-robust": "the doubly robust (semiparametric efficient) estimator",
    "mean-score": "mean score imputation",
    "full-imputation": "full imputation",
    "inverse-weights": "inverse probability weighting",
}
_HEAVY_SHARE = 0.1


def fits(
    sample: PartlyVerified[Any], options: Any, progress: Progress, replicates: int | None = None
) -> list[Corrected]:
    method, count = options.verification_method, replicates or REPLICATES
    return correct(sample, method, options.level, count, options.seed, progress)


def _models(cells: Cells, names: str) -> str:
    models = {vocabulary.condition(): cells.disease, "verification": cells.selection}
    used = {name: model for name, model in models.items() if model}
    curves = [
        f"{writeup.labels(x.curved)} in the model of {name}" for name, x in used.items() if x.curved
    ]
    return (
        f"The {'chances' if len(used) > 1 else 'chance'} of {' and of '.join(used)} came from "
        f"logistic regression on {names}. By a rule that is {OWN}, BIC decided whether a marker "
        "also needed its normal score, a restricted cubic spline of that or, for verification, a "
        f"threshold; {'this held for ' + series(curves) if curves else 'none did'}."
    )


def _methods(sample: PartlyVerified[Any], fit: Corrected, weight: str | None) -> str:
    names, kind = writeup.labels(each.name for each in sample.predictors), fit.cells.kind
    assumed = f"This assumes that, given {names}, verification did not depend on the true status."
    if weight:
        how = (
            "For the two-phase design, each verified subject was weighted by "
            f"{vocabulary.label(weight)} (Horvitz and Thompson, 1952), taken as known."
        )
        if fit.cells.sizes_by_status is not None:
            how += " Since the weights followed the status, each class was a sample of its own."
    elif kind == "weights":
        how = "Every subject was verified, so the correction for verification changed no estimate."
    elif kind == "strata":
        how = (
            f"Verification bias was corrected within the categories of {names} (Begg and Greenes, "
            f"1983). {assumed}"
        )
    else:
        source = "Alonzo and Pepe, 2005" if sample.size == 2 else "To Duc et al., 2016"
        how = writeup.inseparable(
            f"Verification bias was corrected by {_ESTIMATORS[kind]} ({source}).",
            _models(fit.cells, names),
            assumed,
        )
    grouped = writeup.labels(each.name for each in sample.predictors if each.is_grouped)
    return writeup.paragraph(
        writeup.missing(sample.excluded, "marker or covariate"),
        how,
        grouped and f"For this, {grouped} was grouped at {MOST_STEPS:,} quantiles.",
        fit.masses.min() < 0
        and "Rates were made monotone in the cut-off by isotonic regression (Fluss et al., 2009).",
        f"The correction was repeated in {fit.replicates.shape[2]:,} replicates.",
    )


def _heavy_weight(sample: PartlyVerified[Any], cells: Cells) -> list[Note]:
    if not cells.selection:
        return []
    most = float(cells.inverse_chances(cells.counts[None]).max())
    text = (
        f"One verified subject stands for {most:,.0f} of the {sample.classes.size:,} who were "
        "tested, so the correction is unsteady. Compare it with mean score imputation."
    )
    return [Note(text)] if most > max(_HEAVY_SHARE * sample.classes.size, 10) else []


def _captioned(block: Block) -> Block:
    if isinstance(block, Figure) and not block.title.startswith(CORRECTED):
        return replace(block, caption=f"Corrected for verification. {block.caption}".strip())
    return block


def _branches(sample: PartlyVerified[Any], names: Sequence[str]) -> list[Branch]:
    sizes = np.bincount(sample.classes + 1)[1 : sample.size + 1].tolist()
    verified = Branch("Reference standard", sum(sizes), dict(zip(names, sizes, strict=True)))
    return [verified, Branch("No reference standard", sample.not_verified)]


def finished(
    result: Result,
    sample: PartlyVerified[Any],
    fit: Corrected,
    options: Any,
    names: Sequence[str] = (),
) -> Result:
    """With what was corrected, and how. `names` are those of three classes."""
    verified = int((sample.classes >= 0).sum())
    if weight := options.sampling_weight:
        ending, studied = "with sampling weights", f"{verified:,} verified subjects were weighted"
    else:
        ending = "corrected for verification"
        studied = (
            f"Of {verified + sample.not_verified:,} subjects who were tested, {verified:,} "
            "were verified"
        )
    branches = _branches(sample, names or vocabulary.stard_groups()[::-1])
    sizes = list(branches[0].parts.values())
    groups = "; ".join(f"{name}, n = {n:,}" for name, n in branches[0].parts.items())
    studied = (
        f"{studied} ({groups if names else writeup.group_sizes(*sizes[::-1])})"
        f"{writeup.excluded(sample.excluded)}."
    )
    return replace(
        result,
        title=f"{result.title}, {ending}",
        summary=f"{result.summary} {studied}",
        sections=[replace(x, blocks=[*map(_captioned, x.blocks)]) for x in result.sections],
        warnings=[*result.warnings, *_heavy_weight(sample, fit.cells)],
        details={**result.details, "verification": fit.cells.kind},
        methods=writeup.paragraph(result.methods, _methods(sample, fit, weight)),
        findings=writeup.paragraph(studied, result.findings),
        branches=result.branches or (branches if sample.not_verified else ()),
    )
